"""The episodes that an outside agent can play, chosen by seed or by id."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from crewplan.benchmarks.sweep.experiment import Experiment, ExperimentFile, load_experiment
from crewplan.core.errors import InputError, as_listed
from crewplan.core.files import check_arguments
from crewplan.core.steps import Environment
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.registry import is_built_in, open_environment, world_of
from crewplan.episodes.settings import Case, EpisodeSettings
from crewplan.episodes.world import Scored, Scorer

#: The planner's name in results.
AGENT = "agent"
#: How many episodes a seed tries, where some cannot be played.
_DRAWS = 50
#: The step between a copy's seeds. Copies are often seeded 0, 1, 2..., and must not follow each other.
_COPY_STRIDE = 1_000_003
_SEEDS = 2**63
_FOR_BENCH = ("model", "planner", "planners", "seeds", "time_limit")


@dataclass(frozen=True)
class Opened:
    """One episode, not yet started."""

    settings: EpisodeSettings[Any]
    env: Environment
    #: None where the case has no goal.
    scorer: Scorer | None

    @classmethod
    def of(cls, settings: EpisodeSettings[Any]) -> "Opened":
        if settings.case.flaw:
            raise InputError(settings.case.flaw)
        env, world = open_environment(settings, omniscient=False), world_of(settings.conditions)
        return cls(
            settings, env, world.scorer(settings.case, env.scene) if isinstance(world, Scored) else None
        )


class EpisodeSource:
    """A suite's episodes for one size of team. It never changes, and it pickles as its arguments."""

    def __init__(
        self,
        suite: str | Path,
        task: str | Sequence[str] | None = None,
        scene: str | Sequence[str] | None = None,
        robots: int | None = None,
        text: bool = False,
        **options: Any,
    ) -> None:
        self._make_again = partial(EpisodeSource, suite, task, scene, robots, text, **options)
        if unused := [key for key in _FOR_BENCH if key in options]:
            raise InputError(f"{unused[0]} is for bench, and does nothing for this agent. Leave it out")
        chosen = {"tasks": task, "scenes": scene, "tiers": options.pop("tier", None)}
        experiment = _for_team(load_experiment(suite, **chosen | options), robots)
        self.conditions, self.robots = for_agents(experiment.conditions, text), experiment.settings.robots[0]
        self._cases = experiment.cases
        if experiment.settings.sample:
            self._cases = tuple({id(case): case for _, case in experiment.seeded_cases()}.values())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._make_again, ()

    def __deepcopy__(self, memo: object) -> "EpisodeSource":
        return self

    @cached_property
    def by_id(self) -> dict[str, Case]:
        return {f"{c.task}.{c.scene}" + f"-{c.variant}" * (c.variant > 1): c for c in self._cases}

    def open(self, seed: int, episode: str | None = None) -> Opened:
        """Open the episode named, or else one that the seed draws among those that can be played."""
        if episode is not None:
            return self._open(self._named(str(episode)), seed)
        luck = random.Random(seed)
        for _ in range(min(_DRAWS, 10 * (len(self._cases) - 1))):
            try:
                return self._open(luck.choice(self._cases), seed)
            except InputError:
                continue
        return self._open(luck.choice(self._cases), seed)

    def _named(self, episode: str) -> Case:
        """A task's id will do, if it has only one scene."""
        if episode in self.by_id:
            return self.by_id[episode]
        cases = [case for case in self._cases if case.task == episode]
        return cases[0] if len(cases) == 1 else self.by_id[as_listed("episode", episode, self.by_id)]

    def _open(self, case: Case, seed: int) -> Opened:
        fixed = {"case": case, "conditions": self.conditions, "robots": self.robots, "seed": seed}
        opened = Opened.of(check_arguments(EpisodeSettings, planner=AGENT, **fixed))
        if opened.scorer is None:
            opened.env.close()
            raise InputError(f"the task {case.task} has no goal that its world can give a reward for")
        return opened


def _for_team(experiment: Experiment, robots: int | None) -> Experiment:
    """Set the team's size. Where tasks bring their own teams, keep those of that size."""
    if robots is None:
        return experiment
    size, *others = check_arguments(ExperimentFile, suite=experiment.settings.suite, robots=robots).robots
    if others:
        raise InputError(f"robots: should be one number (found {robots!r:.40})")
    if not (cases := tuple(case for case in experiment.cases if case.robots in (None, size))):
        sizes = ", ".join(map(str, sorted({case.robots or 0 for case in experiment.cases})))
        raise InputError(f"robots: these tasks bring their own teams, of {sizes}. None has {size}")
    return replace(
        experiment, cases=cases, settings=experiment.settings.model_copy(update={"robots": [size]})
    )


def for_agents(conditions: Conditions, text: bool) -> Conditions:
    """Refuse the conditions that would be ignored. In `text`, a failed action tells its reason by default."""
    for key in ("memory", "tell", "think", *["pictures"] * text):
        if getattr(conditions, key) != Conditions.model_fields[key].default:
            raise InputError(f"{key} is for planners, and does nothing for this agent. Leave it out")
    if text and "feedback" not in conditions.model_fields_set and is_built_in(conditions.env):
        return conditions.model_copy(update={"feedback": "reason"})
    return conditions


class Seeds:
    """The seed of each reset: the one given, or else the one after the last. The first is random.

    A copy starts afresh and counts in other steps, so that parallel copies play different episodes.
    """

    def __init__(self, stride: int = 1) -> None:
        self._stride = stride
        self._last: int | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Seeds, (_COPY_STRIDE,)

    def next(self, given: Any = None) -> int:
        if given is None:
            given = secrets.randbits(31) if self._last is None else (self._last + self._stride) % _SEEDS
        if isinstance(given, bool) or not hasattr(given, "__index__") or not 0 <= given < _SEEDS:
            raise InputError(f"seed: should be a whole number from 0 to 2**63 - 1 (found {given!r:.40})")
        self._last = int(given)
        return self._last
