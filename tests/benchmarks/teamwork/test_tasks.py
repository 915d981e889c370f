"""The generator of the teamwork suite, and its stored solutions."""

import re
from dataclasses import replace
from itertools import combinations

import pytest

from crewplan.benchmarks.teamwork.design import FACTORS, HELD_OUT, SPLITS, TIERS, design_of, size_of
from crewplan.benchmarks.teamwork.replay import UnsolvedError, replay
from crewplan.benchmarks.teamwork.solutions import stored_solution
from crewplan.benchmarks.teamwork.solving import first_solved
from crewplan.benchmarks.teamwork.source import load_task
from crewplan.benchmarks.teamwork.tasks import make_task
from crewplan.benchmarks.teamwork.wording import noun, voices
from crewplan.core.errors import InputError
from crewplan.episodes.fingerprint import cases_digest

#: Of version 2. A change to any task needs a new VERSION, new solutions and a new digest.
DIGEST = "c7b1a9f2421ec9a8"
each_tier = pytest.mark.parametrize("tier", TIERS)


def index_of(tier, family):
    return family * len(TIERS) + TIERS.index(tier)


@pytest.fixture(scope="module")
def designs():
    return {split: [design_of(split, index) for index in range(size_of(split))] for split in SPLITS}


def test_the_tasks_are_those_of_this_version():
    """A task of each family of the test split, and every tier, with a few of the other splits."""
    cases = [load_task("test", index_of(TIERS[family % len(TIERS)], family)) for family in range(40)]
    cases += [load_task(split, index) for split in SPLITS[:2] for index in (0, 25, 517)]
    # A reference is measured in the simulator, and is no part of the task.
    timings = (case.timing.model_copy(update={"reference_s": None}) for case in cases)
    bare = (case.model_copy(update={"timing": timing}) for case, timing in zip(cases, timings, strict=True))
    assert cases_digest(bare) == DIGEST


def test_the_splits_are_large_and_have_every_team_size(designs):
    assert [len(designs[split]) for split in SPLITS] == [20_800, 520, 520]
    for split in SPLITS:
        assert {each.robots for each in designs[split]} == set(range(2, 9))
        assert all(20 <= each.parts <= 60 for each in designs[split] if each.tier == "long")


@pytest.mark.parametrize("pair", list(combinations(SPLITS, 2)))
def test_splits_share_no_scene_or_phrasing(designs, pair):
    one, other = ({each.scene for each in designs[split]} for split in pair)
    assert not one & other
    one, other = ({text for voice in voices()[s] for texts in voice.values() for text in texts} for s in pair)
    assert not one & other


@pytest.mark.parametrize("pair", HELD_OUT)
def test_some_combinations_are_only_in_test(designs, pair):
    assert [s for s in SPLITS if any(each.factors >= set(pair) for each in designs[s])] == ["test"]


def test_a_task_that_must_ask_has_a_clear_twin():
    clear, gap = (load_task("train", index_of(tier, 1)) for tier in ("plain", "ask"))
    assert (gap.goal, gap.setup) == (clear.goal, clear.setup)
    [open_clause] = [clause for clause in gap.told if clause.ask]
    assert len(open_clause.places) > 1
    assert len(gap.person.knows) == 1
    assert not clear.person.knows


@each_tier
def test_the_words_name_all_that_the_goal_needs(tier):
    case = load_task("train", index_of(tier, 2))
    words = " ".join([case.instruction, *(order.says for order in case.new_orders)])
    sentences = re.split(r"(?<=[.?!]) ", words.lower())
    for clause in (each for each in case.goal if hasattr(each, "put")):
        thing, place = (noun(each[0].type[0]).lower() for each in (clause.put, clause.places))
        assert any(thing.split()[-1] in sentence and place in sentence for sentence in sentences)
    assert f"{case.timing.deadline_s:g}" in words


@each_tier
@pytest.mark.parametrize("split", ["train", "test"])
def test_a_stored_solution_replays_between_the_bound_and_the_deadline(split, tier):
    index = index_of(tier, TIERS.index(tier) * (100 if split == "train" else 1))
    solution = stored_solution(split, index)
    task = make_task(design_of(split, index), solution.attempt)
    makespan = replay(task, solution.routes or task.schedule.routes)
    assert task.case.timing.lower_bound_s <= makespan <= task.case.timing.deadline_s
    assert makespan == pytest.approx(solution.makespan_s, rel=0.05)


@pytest.mark.parametrize("split", SPLITS)
def test_every_task_has_a_solution(split):
    assert all(stored_solution(split, index).makespan_s > 2 for index in range(size_of(split)))


def test_a_draw_that_is_not_solved_is_thrown_away():
    index = next(n for n in range(size_of("train")) if stored_solution("train", n).unsolved)
    design = design_of("train", index)
    thrown = make_task(design)
    with pytest.raises(UnsolvedError):
        replay(thrown, thrown.schedule.routes)
    assert first_solved(design)[1] == stored_solution("train", index)
    assert load_task("train", index).setup != thrown.case.setup


@pytest.mark.parametrize("robots", [2, 3, 4])
def test_a_load_for_two_gets_a_pair_that_can_lift_it(robots):
    design = replace(design_of("train", 13), robots=robots, factors=frozenset({"joint", "skills"}))
    assert first_solved(design)[1].unsolved == 0


def test_many_parts_are_made_beside_every_factor():
    design = replace(design_of("train", index_of("all", 2)), parts=30, factors=frozenset(FACTORS))
    assert sum(clause.count for clause in make_task(design).case.goal if hasattr(clause, "put")) == 30


def test_a_schedule_that_leaves_work_out_is_not_a_solution():
    task = make_task(design_of("train", 0))
    first, *others = task.schedule.routes
    with pytest.raises(UnsolvedError, match="should be"):
        replay(task, [first[:-1], *others])


def test_the_solver_shortens_a_schedule():
    pytest.importorskip("ortools")
    from crewplan.benchmarks.teamwork.solver import improved

    task = make_task(design_of("train", index_of("hidden", 13)))
    better = improved(task.work, task.schedule)
    assert better.makespan < task.schedule.makespan
    assert replay(task, better.routes) <= task.case.timing.deadline_s


def test_a_task_that_its_scene_cannot_hold_is_refused():
    design = replace(design_of("train", index_of("appliances", 0)), scene="FloorPlan301")
    with pytest.raises(InputError, match=r"FloorPlan301 cannot hold .* no Microwave in reach"):
        make_task(design)


def test_an_index_past_the_end_is_refused():
    with pytest.raises(InputError, match="0 to 519, not 520"):
        load_task("test", 520)


def test_a_task_too_crowded_for_the_whole_team_is_solved_by_a_part_of_it():
    design = design_of("train", index_of("long", 1420))
    task = make_task(design, first_attempt=10)
    assert (design.robots, sum(map(bool, task.schedule.routes))) == (8, 4)
    assert replay(task, task.schedule.routes) <= task.case.timing.deadline_s
