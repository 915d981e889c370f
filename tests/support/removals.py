"""Play the oracle's solutions again with one action left out.

An action is needed if, without it, some plain fact that the goal names and the solution brought about is
never true. The facts are read off the goal's text and the simulator, with no help from the scorer.
"""

import json
from typing import NamedTuple

import crewplan
from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.world import WORLD
from crewplan.core.actions import IDLE, Action
from crewplan.core.things import supports
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.scoring import stored_case
from crewplan.episodes.settings import EpisodeSettings
from tests.support.brute_force.scorer import mappings
from tests.support.random_goals import write_suite

_NOT_WORK = ("NavigateTo", "Explore", "Move", "Rotate", "LookUp", "LookDown", "Idle", "Done")


class Removal(NamedTuple):
    task: str
    action: str
    needed: bool
    success: bool


def removals(folder, seeds, rules):
    """One for each action on an object, and each wait, in each task that the oracle solves."""
    folder.mkdir()
    suite = write_suite(folder / "suite.json", seeds, rules)
    tasks = {task["id"]: task for task in json.loads(suite.read_text())["tasks"]}
    crewplan.bench(suite, planners="oracle", jobs=1, out=folder / "run")
    for record in map(crewplan.load_record, sorted((folder / "run" / "episodes").iterdir())):
        if not record.result.success:
            continue
        success, facts = _replayed(record, rules, None)
        assert success, f"{record.result.task} does not replay"
        named = facts & set(_named_facts(tasks[record.result.task]["goal"]))
        for number, step in enumerate(record.steps):
            for robot, outcome in step.report.outcomes.items():
                if outcome.success and Action.parse(outcome.action).verb not in _NOT_WORK:
                    success, facts = _replayed(record, rules, (number, robot))
                    yield Removal(record.result.task, outcome.action, not named <= facts, success)


def _named_facts(goal):
    """Each is a type, with `held`, a state, or the type of a place."""
    labels = {each["as"]: each["type"] for each in mappings(goal) if "as" in each}

    def kinds(value):
        if isinstance(value, list):
            return [kind for each in value for kind in kinds(each)]
        return kinds(value["type"]) if isinstance(value, dict) else [labels.get(value, value)]

    for part in mappings(goal):
        subjects = next((part[key] for key in ("put", "bring", "hold", "make", "type") if key in part), [])
        facts = [part[key] for key in ("in", "inside", "on_top", "state", "was", "liquid") if key in part]
        facts += ["Person"] * ("bring" in part) + ["held"] * bool(part.keys() & {"put", "bring", "hold"})
        yield from ((kind, fact) for kind in kinds(subjects) for fact in kinds(facts))


def _facts(things):
    for thing in things.values():
        places = (place.kind for place in supports(thing, things))
        yield from (
            (thing.kind, each) for each in (*thing.states, *places, thing.liquid, thing.held_by and "held")
        )


def _replayed(record, rules, left_out):
    """The scorer's verdict, and every fact that was ever true."""
    case, seed = stored_case(record, HouseholdCase), record.result.seed
    settings = EpisodeSettings(
        case=case, conditions=Conditions(rules=rules), robots=2, seed=seed, planner="oracle"
    )
    env = WORLD.open(settings, omniscient=True)
    scorer, things = WORLD.scorer(case, env.scene), {thing.id: thing for thing in env.scene.things}
    scorer.begin(env.start()[1])
    scorer.hear([*(note for step in record.steps for note in step.notes), *record.closing_notes])
    facts = set(_facts(things))
    for number, step in enumerate(record.steps):
        outcomes = step.report.outcomes.items()
        _, report = env.step(
            {r: IDLE if (number, r) == left_out else Action.parse(o.action) for r, o in outcomes}
        )
        scorer.update(report)
        things |= {thing.id: thing for thing in report.changed}
        facts.update(_facts(things) if report.changed else ())
    env.close()
    return scorer.progress() == 1, facts
