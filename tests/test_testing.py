import re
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


def test_the_guides_planners_and_tests_run(pytestconfig, tmp_path, monkeypatch):
    guide = (pytestconfig.rootpath / "docs" / "writing-a-planner.md").read_text()
    files = dict(re.findall(r"```python\n# (\w+\.py)\n(.*?)```", guide, re.DOTALL))
    assert len(files["opener.py"].splitlines()) < 30
    for name, source in files.items():
        (tmp_path / name).write_text(source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    run = crewplan.bench(
        "map-thor", planners="opener.py:Opener", tasks="all-drawers-open", scenes="FloorPlan1", jobs=1
    )
    assert [(result.status, result.success) for result in run.results] == [("done", True)]

    tests = {}
    exec(files["test_mine.py"], tests)
    tests["test_opener_keeps_the_contract"]()
    tests["test_a_type_that_does_not_exist_is_repaired"]()
