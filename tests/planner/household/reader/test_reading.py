import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import crewplan
from crewplan.core.errors import RefusalError
from crewplan.core.things import WHOLE_OF
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.planner.household.plan_checks import check_plan
from crewplan.planner.household.reader import read
from tests.support.plan_text import plan_text

LINES = Path(__file__).with_name("orders.txt").read_text(encoding="utf-8").splitlines()[1:]
ORDERS = dict(zip(LINES[::2], map(str.strip, LINES[1::2]), strict=True))
PORTABLE = [kind for kind, abilities in VOCABULARY.kinds.items() if "pickup" in abilities]


def plan_of(text):
    return read(text, VOCABULARY).plan


def test_everyday_orders_are_read_as_labelled():
    assert {text: plan_text(plan_of(text)) for text in ORDERS} == ORDERS


def test_every_type_is_known_by_its_own_name():
    for kind in set(PORTABLE) - WHOLE_OF.keys():
        assert kind in plan_of(f"Put the {kind} on the Desk").groups[0].kinds


@pytest.mark.parametrize(
    ("text", "passed_over"),
    [
        ("put the mug in the sink", []),
        ("Could you please open the fridge? Thanks!", ["Could you", "please", "Thanks"]),
        ("gently put the red mug on my wooden table", ["gently", "red", "my", "wooden"]),
        ("slice the bread with a knife", ["with a knife"]),
    ],
)
def test_what_is_passed_over_is_listed(text, passed_over):
    sentences = read(text, VOCABULARY).assumptions
    assert [sentence.split('"')[1] for sentence in sentences] == passed_over


def test_what_is_passed_over_reaches_the_result():
    result = crewplan.run("put the red apple in the fridge")
    assert result.status == "done"
    assert any('Passed over "red"' in sentence for sentence in result.assumptions)


@pytest.mark.parametrize("text", ["throw away the mug", "smash the mug", "empty the mug on the desk"])
def test_what_cannot_be_undone_never_settles_for_another_type(text):
    assert plan_of("wash the mug on the desk").groups[1].kinds == ["Mug", "Cup"]
    assert all(len(group.kinds) == 1 for group in plan_of(text).groups)


def insertions(text, words):
    parts = text.split()
    return [" ".join([*parts[:at], words, *parts[at:]]) for at in range(len(parts) + 1)]


@settings(max_examples=200)
@given(
    st.sampled_from(list(ORDERS)),
    st.text("bcdfgjkqvxz", min_size=4, max_size=8)
    | st.sampled_from([
        "rotten", "only", "later", "almost", "half", "Bob", "\u274c", "in case of fire",
        "when I say so", "for ten minutes", "under the sink", ", actually no,",
        ". The baby is asleep.", ", but stay away from the stove,", "(not really)",
    ]),
)  # fmt: skip
def test_unknown_words_are_refused_wherever_they_stand(text, words):
    for changed in insertions(text, words):
        with pytest.raises(RefusalError):
            plan_of(changed)


@settings(max_examples=200)
@given(st.sampled_from(list(ORDERS)), st.sampled_from(["kindly", "slowly", "purple", "as soon as possible"]))
def test_words_that_may_be_passed_over_are_refused_or_listed(text, words):
    for changed in insertions(text, words):
        with contextlib.suppress(RefusalError):
            assert f'"{words}"' in " ".join(read(changed, VOCABULARY).assumptions), changed


@settings(max_examples=200)
@given(st.sampled_from(list(ORDERS)), st.sampled_from(["not", "never", ", don't break the window,"]))
def test_a_denial_is_never_lost(text, words):
    for changed in insertions(text, words):
        if "but not" not in changed:  # it means the same as "but"
            with contextlib.suppress(RefusalError):
                assert plan_of(changed) != plan_of(text), changed


@pytest.mark.parametrize(
    ("text", "waits"),
    [
        ("slice the apple and open the safe", [[], []]),
        ("slice the apple, then open the safe", [[], [0]]),
        ("put the keys in the box and put the box on the sofa", [[], [0]]),
        ("put the egg in the microwave and start it", [[], [0]]),
        ("fill the cup and turn off the tap afterwards", [[], [0]]),
        ("put the pot in the sink and turn on the tap", [[], [0]]),
    ],
)
def test_subtasks_wait_only_where_the_order_needs_it(text, waits):
    assert [subtask.after for subtask in plan_of(text).subtasks] == waits


@pytest.mark.parametrize(
    ("things", "kinds"),
    [
        ("a mug", ["Mug", "Cup"]),
        ("both mugs", ["Mug"]),
        ("two cups", ["Cup", "Mug"]),
        ("two glasses", ["Cup"]),
        ("all the cups", ["Cup"]),
    ],
)
def test_a_number_is_made_up_only_with_sorts_of_the_thing(things, kinds):
    assert plan_of(f"put {things} in the sink").groups[0].kinds == kinds


def test_a_thing_brought_in_twice_is_two_things():
    plan = plan_of("put a pen on the desk and a pen on the bed")
    assert [plan.groups[subtask.what].another for subtask in plan.subtasks] == [False, True]


def test_a_pronoun_shares_its_group():
    wash, put = plan_of("wash a mug and put it on the shelf").subtasks
    assert wash.what == put.what


@pytest.mark.parametrize(
    "text",
    [
        "PUT THE MUG IN THE SINK AND DON\u2019T TOUCH THE VASE!!",
        "\ufeff  put the\u00a0mug in the sink\r\nDon't touch the vase\r\n",
        "1. Put the mug in the sink\n2. Don't touch the vase",
        '"put the mug in the sink - dont touch the vase"',
    ],
)
def test_the_way_it_is_typed_changes_nothing(text):
    assert plan_text(plan_of(text)) == "Mug > SinkBasin; never touch Vase"


@given(
    st.sampled_from([kind for kind in PORTABLE if kind not in WHOLE_OF]),
    st.sampled_from(["except the {}", "but don't move the {}", "and leave the {} alone"]),
)
def test_an_exception_is_always_honoured(kind, wording):
    plan = plan_of(f"move everything to the sofa {wording.format(kind)}")
    assert kind in plan.groups[0].but_not


@settings(max_examples=150)
@given(
    st.sampled_from(list(ORDERS)),
    st.sampled_from(list(ORDERS)),
    st.integers(0, 15),
    st.integers(0, 15),
    st.text("ab7(),.:'-\u00e9\u00b2\x1b\n", max_size=4),
)
def test_garbled_orders_give_a_sound_plan_or_a_refusal(first, second, end, start, noise):
    for middle in ([], [noise]):
        with contextlib.suppress(RefusalError):
            plan = plan_of(" ".join(first.split()[:end] + middle + second.split()[start:]))
            assert plan.subtasks
            check_plan(plan, VOCABULARY, seen=())
