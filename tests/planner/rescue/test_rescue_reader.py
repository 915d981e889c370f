import contextlib

import pytest

from crewplan.core.errors import RefusalError
from crewplan.envs.rescue.library import published_layout
from crewplan.planner.rescue.reader import read
from tests.support.rescue import Game

FIRES, PEOPLE = "put out every fire", "rescue every lost person"


SEEN = {each.name: each for each in Game(published_layout("Rescue1")).seen[0].seen}


def in_words(plan):
    return list(map(str, plan.subtasks))


def plan(instruction):
    return read(instruction, SEEN)[0]


@pytest.mark.parametrize(
    ("instruction", "work"),
    [
        ("Extinguish all the fires and rescue everyone.", [FIRES, PEOPLE]),
        ("put the fires out and get everyone to safety", [FIRES, PEOPLE]),
        ("Find and put out every fire, and bring every lost person to DepositFacility.", [FIRES, PEOPLE]),
        ("please douse the Caldor fire with sand", ["put out CaldorFire"]),
        ("put out greatfire", ["put out GreatFire"]),
        ("Put out the fires CaldorFire and GreatFire", ["put out CaldorFire", "put out GreatFire"]),
        ("Find Timmy and carry him to the deposit", ["rescue Timmy"]),
        ("Find Timmy and carry the person home", ["rescue Timmy"]),
        ("find the lost person and carry to the deposit", ["rescue 1 lost person"]),
        ("rescue two survivors", ["rescue 2 lost persons"]),
        ("locate LostPersonZoe", ["find LostPersonZoe"]),
        ("put out the chemical fires", [f"{FIRES} that needs Sand"]),
        ("put out all fires except the chemical fires", [f"{FIRES} that needs Water"]),
        ("rescue everyone but ignore the fires", [PEOPLE]),
    ],
)
def test_everyday_orders(instruction, work):
    assert in_words(plan(instruction)) == work


@pytest.mark.parametrize(
    "instruction",
    [
        "rescue everyone, then put out the fires",
        "put out the fires after you rescue everyone",
        "Before putting out the fires, rescue everyone",
        "put out the fires, but rescue everyone first",
    ],
)
def test_an_order_of_work_is_kept(instruction):
    assert [(str(each), each.after) for each in plan(instruction).subtasks] == [(PEOPLE, []), (FIRES, [0])]


@pytest.mark.parametrize("ending", ["except GreatFire", "but GreatFire", "but do not touch GreatFire"])
def test_an_exception_is_kept(ending):
    reading = plan(f"put out every fire {ending}")
    assert (in_words(reading), reading.leave_alone) == ([FIRES], ["GreatFire"])


@pytest.mark.parametrize(
    ("instruction", "reason"),
    [
        ("put out the fires and bake a cake", "'bake', 'cake'"),
        ("put out the fire", "CaldorFire, GreatFire"),
        ("put out the fires but don't use water", "'use'"),
        ("put out the fires with sand", "only its own supply"),
        ("rescue the injured people", "'injured'"),
        ("stop putting out the fires", '"stop putting out the fires"'),
        ("put out the fires?", "no questions"),
        ("CaldorFire out", '"CaldorFire out"'),
        ("put out all the fires except one fire", '"except one fire"'),
        (
            "rescue everyone. Don't put out the fires before you rescue Timmy",
            "\"don't put out the fires before",
        ),
        ("carry Timmy to ReservoirUtah", "ReservoirUtah"),
        ("do not put out the fires", "no fire or person"),
        pytest.param("rescue everyone. " * 300, "the most is 5000", id="too long"),
    ],
)
def test_what_is_unclear_is_refused(instruction, reason):
    with pytest.raises(RefusalError, match=reason) as caught:
        plan(instruction)
    assert caught.value.kind == "unclear"
    assert "--model" in str(caught.value)


@pytest.mark.parametrize(
    ("instruction", "reason"),
    [
        ("put out CaldorFire with water", "needs Sand"),
        ("put out CaldorFire (non-chemical)", "needs Sand"),
        ("extinguish the people", "cannot extinguish"),
        ("rescue everyone and put out the fires. Leave the fires alone", "forbids it"),
    ],
)
def test_what_cannot_be_done_is_refused(instruction, reason):
    with pytest.raises(RefusalError, match=reason) as caught:
        plan(instruction)
    assert caught.value.kind == "impossible"


def test_what_is_passed_over_is_listed():
    _, assumptions = read("Could you rescue everyone quickly?", SEEN)
    assert [sentence.split('"')[1] for sentence in assumptions] == ["could you", "quickly"]


@pytest.mark.parametrize("words", ["flurb", "if you must", "at 5", "with", "don't"])
def test_no_stray_word_is_dropped(words):
    order = "find and put out every fire except GreatFire , then bring two lost people to the deposit"
    parts, unchanged = order.split(), plan(order)
    for at in range(len(parts) + 1):
        with contextlib.suppress(RefusalError):
            assert plan(" ".join([*parts[:at], words, *parts[at:]])) != unchanged, at
