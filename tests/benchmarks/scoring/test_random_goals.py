import pytest

from crewplan.benchmarks.household.suite import read_cases
from crewplan.core.files import Document
from crewplan.episodes.conditions import Conditions
from tests.support.random_goals import KINDS, kinds_of, random_task, write_suite


@pytest.mark.parametrize("rules", ["thor", "real"])
def test_random_tasks_cover_every_kind_and_load_as_a_suite(rules, tmp_path):
    path = write_suite(tmp_path / "suite.json", range(len(KINDS)), rules)
    cases = read_cases(Document.read(path), Conditions(rules=rules))
    assert {kind for case in cases for kind in kinds_of(case.task)} == set(KINDS)
    assert [case.flaw for case in cases if case.flaw] == []
    assert {case.scene[:5] for case in cases} == {"Floor", "House"}


def test_a_seed_fixes_the_task():
    assert random_task(7) == random_task(7) != random_task(7 + len(KINDS))
