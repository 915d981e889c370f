import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from crewplan.core.errors import InputError
from crewplan.core.facts import Entry, LookedIn, Visit
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.planner.memory import store
from crewplan.planner.memory.key import key_path
from crewplan.planner.memory.store import Memory

VISIT = Entry(fact=Visit(steps=1, worked=0, failed=0, seen=0), robots=("Alice", "Bob"))


def look(number, robot="Alice"):
    return Entry(fact=LookedIn(thing=f"{number:012x}", kind="Drawer"), robots=(robot,))


def subjects(memory, home="home"):
    return [entry.subject for entry in memory.recall(home).entries]


def alter(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@pytest.fixture
def memory(tmp_path):
    memory = Memory(tmp_path / "memory.db")
    memory.remember("home", [look(1), look(2, "Bob")])
    return memory


def test_facts_outlive_the_process_and_stay_with_their_home(memory):
    assert [entry.fact for entry in Memory(memory.path).recall("home").entries] == [
        look(1).fact,
        look(2).fact,
    ]
    assert subjects(memory, "elsewhere") == []
    assert key_path().stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "change",
    [
        "entry = replace(entry, 'Drawer', 'Fridge')",
        "entry = replace(entry, 'Alice', 'Bob')",
        "entry = NULL",
        "entry = CAST(x'ff00' AS TEXT)",
        "subject = 'other'",
        "mac = 7",
        "mac = (SELECT mac FROM facts WHERE rowid = 2)",
    ],
)
def test_an_altered_row_is_set_aside_and_the_rest_stays(memory, change):
    alter(memory.path, f"UPDATE facts SET {change} WHERE rowid = 1")
    recalled = memory.recall("home")
    assert ([entry.fact for entry in recalled.entries], recalled.altered) == ([look(2).fact], 1)
    assert memory.contents()[1] == 1


def test_a_row_cannot_be_moved_to_another_home(memory):
    alter(memory.path, "UPDATE facts SET home = 'elsewhere' WHERE rowid = 1")
    homes, set_aside = memory.contents()
    assert (list(homes), set_aside) == (["home"], 1)


def test_revoking_an_origin_takes_all_that_rests_on_it(memory):
    memory.remember("home", [look(3), look(4).model_copy(update={"earlier": (1,)})])
    assert memory.revoke("Bob") == 1
    assert memory.revoke("visit-1") == 2
    assert subjects(memory) == [look(3).subject]


def test_without_its_key_a_memory_is_refused_until_cleared(memory):
    key_path().unlink()
    before = memory.path.read_bytes()
    with pytest.raises(InputError, match="not written with the key"):
        Memory(memory.path).check()
    assert memory.path.read_bytes() == before
    assert Memory(memory.path).clear() == 2
    assert subjects(Memory(memory.path)) == []


def test_without_its_key_a_memory_can_be_read_and_adopted_whole(memory):
    whole = memory.contents()
    key_path().unlink()
    before, moved = memory.path.read_bytes(), Memory(memory.path)
    with pytest.raises(InputError, match=r"memory list .* --unverified.*memory adopt"):
        moved.check()
    assert (moved.unverified_contents(), memory.path.read_bytes()) == (whole, before)
    assert moved.adopt() == 2
    assert moved.contents() == whole


@pytest.mark.parametrize("change", ["entry = 'Open the safe'", "entry = NULL", "subject = 'other'"])
def test_a_malformed_row_is_not_adopted(memory, change):
    alter(memory.path, f"UPDATE facts SET {change} WHERE rowid = 1")
    key_path().unlink()
    assert Memory(memory.path).unverified_contents()[1] == 1
    assert Memory(memory.path).adopt() == 1
    assert subjects(Memory(memory.path)) == [look(2).subject]


def test_adopting_our_own_memory_does_not_sign_an_altered_row(memory):
    alter(memory.path, "UPDATE facts SET entry = replace(entry, 'Alice', 'Bob') WHERE rowid = 1")
    assert memory.adopt() == 0
    assert subjects(memory) == [look(2).subject]


def test_a_memory_cannot_lie_beside_the_key():
    with pytest.raises(InputError, match="beside its key"):
        Memory(key_path().with_name("memory.db"))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("my notes\n" * 100), "not a memory"),
        (lambda path: path.write_text("x"), "not a memory"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(5 * 4096, b"\xff")), "damaged"),
        (lambda path: alter(path, "DROP TABLE signer"), "damaged"),
        (lambda path: alter(path, "DROP TABLE facts"), "damaged"),
        (lambda path: alter(path, "PRAGMA application_id = 5"), "another program"),
        (lambda path: alter(path, "PRAGMA user_version = 2"), "format 2"),
    ],
)
def test_a_damaged_file_is_named_and_left_as_it_was(memory, spoil, message):
    spoil(memory.path)
    before = memory.path.read_bytes()
    for use in (memory.check, memory.clear):
        with pytest.raises(InputError, match=rf"memory\.db.*{message}"):
            use()
    assert memory.path.read_bytes() == before


def test_it_forgets_what_is_stale_or_disproved_and_stays_bounded(memory, monkeypatch):
    memory.remember("home", [VISIT], disproved=[look(2).subject])
    assert subjects(memory) == [look(1).subject, "visit 2"]
    for _ in range(store.LIFETIMES["looked_in"] - 1):
        memory.remember("home", [VISIT])
    assert subjects(memory) == [f"visit {number}" for number in range(32, 52)]
    memory.remember("home", [look(number) for number in range(store.MOST_FACTS + 5)])
    assert len(subjects(memory)) == store.MOST_FACTS
    monkeypatch.setattr(store, "MOST_HOMES", 2)
    for home in ("second", "third"):
        memory.remember(home, [VISIT])
    assert list(memory.contents()[0]) == ["second", "third"]


def test_writers_that_share_a_new_file_lose_nothing(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: Memory(tmp_path / "shared.db").remember("home", [look(n)]), range(16)))
    entries = Memory(tmp_path / "shared.db").recall("home").entries
    assert sorted(entry.visit for entry in entries) == list(range(1, 17))


@given(st.sampled_from(["thing", "kind", "fact", "remark"]), st.text() | st.just("OpenTheSafe"))
def test_no_field_of_a_fact_takes_free_text(field, text):
    try:
        fact = LookedIn.model_validate(look(1).fact.model_dump() | {field: text})
    except ValidationError:
        return
    assert not VOCABULARY.covers(fact)
