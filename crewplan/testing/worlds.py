"""The conformance check for worlds."""

import gc
import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from crewplan.adapters.pettingzoo.action_table import ActionTable
from crewplan.adapters.pettingzoo.known import Known
from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.errors import InputError
from crewplan.core.observations import Observation
from crewplan.core.steps import Environment, StepReport
from crewplan.core.things import Scene, Thing
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.registry import bare_case, check_opened, make_world, world_of
from crewplan.episodes.settings import Case, EpisodeSettings
from crewplan.episodes.world import Listening, Scored, World

_SLOTS = 512
_TRUTH = (Case, EpisodeSettings, Scene, StepReport, Thing)


def check_world(
    world: str | type,
    *,
    scene: str | None = None,
    robots: tuple[int, ...] = (1, 2),
    steps: int = 20,
    **case: Any,
) -> None:
    """Raise `AssertionError` unless the world (a class, or what `--env` takes) keeps the contract.

    Teams of each size act at random, and once wrongly. The world must account for every robot, fail the
    wrong actions without raising, show no true state, score from 0 to 1, and do the same again with the
    same seed. `case` gives fields of its case, such as a goal.
    """
    try:
        conditions = Conditions(env=world if isinstance(world, str) else world.__name__).with_world_file()
        subject = world_of(conditions) if isinstance(world, str) else make_world(world, world.__name__)
        made = bare_case(subject, conditions, scene, **{"instruction": "do the task"} | case)
        stored = subject.case_type.model_validate_json(made.model_dump_json(by_alias=True))
        require(stored == made, "the case does not come back the same from JSON, so a record would lose it")
        for size in robots:
            settings = EpisodeSettings(
                case=made, conditions=conditions, planner="random", robots=size, seed=1
            )
            require(
                list(_play(subject, settings, steps)) == list(_play(subject, settings, steps)),
                f"the same episode went two ways (robots={size}). "
                "Keep all state in the environment, and seed randomness from settings.seed",
            )
    except InputError as error:
        raise AssertionError(str(error)) from error


def _play(world: World[Any], settings: EpisodeSettings[Any], steps: int) -> Iterator[object]:
    """Yield all that the episode shows and records."""
    env = world.open(settings, omniscient=False)
    check_opened(world, settings, env)
    with closing(env):
        require(len(env.robots) == settings.robots, f"it has {len(env.robots)} robots, not {settings.robots}")
        require(len(env.scene.outline) > 2, "the scene's outline needs three points or more")
        require(env.period > 0 and env.radius > 0, "period and radius must be above 0")
        for needed in (IDLE, DONE):
            require(env.vocabulary.fault_in(needed) is None, f"the vocabulary lacks the verb {needed}")
        yield _stored(Scene, env.scene)
        scorer = world.scorer(settings.case, env.scene) if isinstance(world, Scored) else None
        table, known, luck = ActionTable(env.vocabulary, _SLOTS), Known(_SLOTS), random.Random(0)
        observations, report = env.start()
        yield _checked(env, {}, observations, report)
        if isinstance(scorer, Listening):
            scorer.begin(report)
        for step in range(steps):
            known.take_in(observations.values())
            allowed = {name: np.flatnonzero(table.mask(each, known)) for name, each in observations.items()}
            actions = {name: table.action(luck.choice(allowed[name].tolist()), known) for name in allowed}
            if step == 1:
                actions = dict.fromkeys(actions, Action("NoSuchVerb", ("Nothing_1",)))
            try:
                observations, report = env.step(actions)
            except Exception as error:
                shown = ", ".join(map(str, actions.values()))
                raise AssertionError(f"step raised {error!r} for {shown}. A bad action only fails") from error
            yield _checked(env, actions, observations, report)
            if scorer is not None:
                scorer.update(report)
                yield (progress := scorer.progress())
                require(0 <= progress <= 1, f"the scorer's progress must be from 0 to 1, not {progress}")


def _checked(
    env: Environment, actions: Mapping[str, Action], observations: dict[str, Observation], report: StepReport
) -> object:
    placed = {robot for robot, track in report.tracks.items() if track.poses}
    require(placed == set(env.robots), "a report needs a track, of one pose or more, for every robot")
    for robot, observation in observations.items():
        require(observation.robot == robot and robot in placed, f"{robot} has another robot's observation")
        if action := actions.get(robot):
            require(robot in report.outcomes, f"the report has no outcome for {robot}")
            malformed = env.vocabulary.fault_in(action)
            require(not (malformed and report.outcomes[robot].success), f"{action} must fail: {malformed}")
        try:
            hash(observation)  # It leaves out `details`, which the planner gets a copy of.
        except TypeError as error:
            raise AssertionError(f"use tuples and frozensets in an observation ({error})") from None
    for each in reachable([observations, env.vocabulary]):
        require(
            each is not env and not isinstance(each, _TRUTH),
            f"an observation or the vocabulary holds a {type(each).__name__}, which planners must not see",
        )
    return _stored(StepReport, replace(report, tracks=dict(report.tracks))), repr(observations)


def _stored(form: type, value: object) -> bytes:
    adapter = TypeAdapter[Any](form)
    try:
        adapter.validate_json(text := adapter.dump_json(value, warnings=False))
    except ValueError as error:
        raise AssertionError(f"a record could not keep this {form.__name__}: {error}") from None
    return text


def reachable(root: object) -> Iterator[object]:
    """Every object that attributes, items and closures lead to. Classes and modules are code, not data."""
    modules = (each for each in list(sys.modules.values()) if type(each) is ModuleType)
    met, waiting = {id(vars(module)) for module in modules}, [root]
    while waiting:
        each = waiting.pop()
        if id(each) not in met and not isinstance(each, type | ModuleType):
            met.add(id(each))
            yield each
            waiting += gc.get_referents(each)


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise AssertionError(fault)
