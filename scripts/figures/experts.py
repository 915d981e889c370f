"""Replay the plans of ALFRED's experts, to test our rooms, rules and scorer against theirs."""

import json
import math
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from crewplan.benchmarks.household.world import WORLD
from crewplan.benchmarks.outside.alfred_case import alfred_case, kind_of, pivot_of
from crewplan.benchmarks.outside.trajectories import list_trajectory
from crewplan.core.actions import Action
from crewplan.core.errors import InputError
from crewplan.core.things import Thing
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import EpisodeSettings

_RULES = Conditions(rules="alfred", hazards=False)


@dataclass(frozen=True)
class Replay:
    success: bool
    #: Why it was not run, else its first failed action, else what it left unmet.
    cause: str = ""
    played: bool = True


def replay(file: Path) -> Replay:
    """Take the expert's actions on objects, each after a `NavigateTo` in place of the expert's own moves."""
    try:
        case = alfred_case(list_trajectory(file).read(), "replay", _RULES)
        settings = EpisodeSettings(case=case, conditions=_RULES, planner="expert", robots=1, seed=0)
        env = WORLD.open(settings, omniscient=True)
    except InputError as error:
        return Replay(False, str(error), played=False)
    scorer, robot, failures = WORLD.scorer(case, env.scene), env.robots[0], []
    assert scorer is not None
    with closing(env):
        _, start = env.start()
        scorer.begin(start)
        names = {found.id: found.name for found in start.discovered}
        for step in json.loads(file.read_bytes())["plan"]["low_actions"]:
            if "objectId" not in (given := step["api_action"]):
                continue
            target = _ours(given.get("receptacleObjectId", given["objectId"]), env.scene.things, names)
            for verb in ("NavigateTo", given["action"]):
                _, report = env.step({robot: Action(verb, (target,))})
                scorer.update(report)
                names |= {found.id: found.name for found in report.discovered}
                if not (outcome := report.outcomes[robot]).success:
                    failures.append(f"{outcome.action}: {outcome.reason}")
    if scorer.progress() == 1:
        return Replay(True)
    return Replay(False, [*failures, *scorer.figures()["unmet"]][0])


def _ours(object_id: str, things: tuple[Thing, ...], names: dict[str, str]) -> str:
    """Our name for their object: the nearest of its type, or the piece of that with the same number."""
    whole, _, _, _, *part = object_id.split("|")
    kind, pivot = kind_of(part[0] if part and "Basin" in part[0] else whole), pivot_of(object_id)

    def distance(thing: Thing) -> float:
        own = math.inf if "added" in thing.id else math.dist(pivot_of(thing.id), pivot)
        return own if own < 0.1 else 0.1 + math.dist(thing.box.centre, pivot)

    nearest = min((thing for thing in things if thing.kind == kind), key=distance, default=None)
    if nearest is None:
        return kind
    pieces = sorted(key for key in names if key.startswith(f"{nearest.id}|"))
    if part and "Basin" not in part[0] and pieces:
        return names[pieces[int(part[0].rpartition("_")[2]) % len(pieces)]]
    return names[nearest.id]
