from itertools import count

import pytest

import crewplan
from crewplan.testing import check_planner


def planner_that(act):
    methods = {"reset": lambda self, briefing: None, "act": lambda self, observations: act(observations)}
    return type("Faulty", (), methods)


def refuse(observations):
    raise crewplan.RefusalError("no")


NUMBERS = count()


@pytest.mark.parametrize(
    ("planner", "said"),
    [
        (object, "needs reset"),
        (planner_that(lambda robots: ["Done"]), "must return a dict"),
        (planner_that(lambda robots: {"Alice": "Done"}), "each of .*Bob"),
        (planner_that(lambda robots: dict.fromkeys(robots)), "Action or text"),
        (planner_that(lambda robots: dict.fromkeys(robots, "Fly")), "no such action"),
        (planner_that(lambda robots: dict.fromkeys(robots, f"SendMessage({next(NUMBERS)})")), "two ways"),
        (planner_that(refuse), "never acted"),
    ],
)
def test_the_conformance_check_catches_each_breach(planner, said):
    with pytest.raises(AssertionError, match=said):
        check_planner(planner, steps=1)
