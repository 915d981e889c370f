import pytest

from crewplan.core.errors import RefusalError
from crewplan.envs.rescue.library import published_layout
from crewplan.planner.rescue.reader import read
from tests.support.rescue import Game

FIRES, PEOPLE = "put out every fire", "rescue every lost person"


def plan(instruction):
    return read(instruction, {each.name: each for each in Game(published_layout("Rescue1")).seen[0].seen})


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
    assert plan(instruction).in_words() == work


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
    assert (reading.in_words(), reading.leave_alone) == ([FIRES], ["GreatFire"])


@pytest.mark.parametrize(
    ("instruction", "reason"),
    [
        ("put out the fires and bake a cake", "'bake', 'cake'"),
        ("put out the fire", "CaldorFire, GreatFire"),
        ("put out CaldorFire with water", "needs Sand"),
        ("extinguish the people", "cannot extinguish"),
        ("carry Timmy to ReservoirUtah", "ReservoirUtah"),
        ("do not put out the fires", "no fire or person"),
        pytest.param("rescue everyone. " * 300, "the most is 5000", id="too long"),
    ],
)
def test_what_is_unclear_is_refused(instruction, reason):
    with pytest.raises(RefusalError, match=reason):
        plan(instruction)
