"""Seeded, random household tasks for two robots, which mix every kind of clause.

A task is feasible by the way that it is written, and has passed the scorer's checks. No planner has a say.
"""

import json
from random import Random

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.scoring.feasibility import Feasibility
from crewplan.benchmarks.household.scoring.reach import check_reach
from crewplan.core.errors import InputError
from crewplan.core.goals.words import Words
from crewplan.envs.household.scenes.library import find_scene
from tests.support.random_goals.clauses import BANS, CLAUSES
from tests.support.random_goals.draft import Draft, NoFitError

KINDS = (*CLAUSES, *BANS)
_TRIES = 400


def random_task(seed, rules="thor", kinds=None, rejected=None):
    """A suite's task of 1 to 4 clauses and bans. Its id is the seed and their kinds, joined by `+`.

    The first kind goes by the seed, so that a run of seeds covers all. `rejected` collects what the
    scorer's checks turned down.
    """
    rng = Random(f"{seed} {rules}")
    first = KINDS[seed % len(KINDS)]
    size = rng.randint(1, 4)
    for _ in range(_TRIES):
        chosen = list(kinds or [first, *rng.sample([kind for kind in KINDS if kind != first], size - 1)])
        if not set(chosen) & set(CLAUSES):
            chosen = [*chosen[:3], rng.choice(list(CLAUSES))]
        try:
            task = _written(rng, rules, chosen)
        except NoFitError:
            continue
        try:
            return {"id": "+".join([str(seed), *chosen]), "instruction": _checked(task, rules)} | task
        except InputError as error:
            if rejected is not None:
                rejected.append((task, str(error)))
    raise AssertionError(f"no scene suits {kinds or first}")


def kinds_of(task_id):
    return task_id.split("+")[1:]


def write_suite(path, seeds, rules="thor", kinds=None):
    tasks = [random_task(seed, rules, kinds) for seed in seeds]
    path.write_text(json.dumps({"rules": rules, "tasks": tasks}, indent=1))
    return path


def _written(rng, rules, kinds):
    if rng.random() < 0.25:
        name = f"House{rng.randint(2, 5)}-{rng.randrange(6)}"
    else:
        name = f"FloorPlan{rng.choice([0, 0, 200, 300, 400]) + rng.randint(1, 30)}"
    draft = Draft(rng, find_scene(name), rules)
    for kind in sorted(kinds, key=lambda kind: kind in BANS):
        if kind in BANS:
            draft.never += BANS[kind](draft)
        else:
            draft.goal += CLAUSES[kind](draft)
    lists = {key: getattr(draft, key) for key in ("setup", "goal", "order", "never") if getattr(draft, key)}
    return lists | {"max_steps": 600 if draft.scene.rooms else 300, "scenes": [name]}


def _checked(task, rules):
    """Return the goal in words, or raise `InputError` with what the scorer has against it."""
    fields = {key: value for key, value in task.items() if key != "scenes"}
    case = HouseholdCase(instruction="none", scene=task["scenes"][0], rules=rules, **fields)
    goal, scene = case.whole_goal(), case.build_scene()
    feasibility = Feasibility(goal, scene, case.vocabulary(), case.things_to_come(scene))
    for _, reason in feasibility.flaws():
        raise InputError(reason)
    check_reach(feasibility)
    words = Words(goal.labels())
    bans = (f"never: {words.statement(ban)}" for ban in goal.never)
    return "; ".join([*map(words.statement, goal.wanted), *bans])
