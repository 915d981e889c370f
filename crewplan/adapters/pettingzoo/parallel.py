"""PettingZoo's parallel interface, over any `Environment`."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from crewplan.adapters.pettingzoo.action_table import ActionTable
from crewplan.adapters.pettingzoo.features import Features
from crewplan.adapters.pettingzoo.known import Known
from crewplan.adapters.pettingzoo.map_picture import map_picture
from crewplan.adapters.pettingzoo.packed import Info, PackedBox
from crewplan.adapters.pettingzoo.trial import Trial
from crewplan.adapters.source import Seeds
from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.observations import Observation
from crewplan.core.steps import StepReport
from crewplan.episodes.isolation import own_observations

ByAgent = dict[str, Any]


class TeamEnv(ParallelEnv):  # type: ignore[misc]
    """`draw` makes a trial from a seed. All of its trials must have the same robots and verbs.

    It is copied and pickled as its seed and actions, and then played again to the same point.
    """

    metadata: dict[str, Any] = {
        "name": "crewplan_v0",
        "render_modes": ["rgb_array", "ansi"],
        "render_fps": 2,
        "is_parallelizable": True,
    }

    def __init__(
        self, draw: Callable[[int], Trial], max_objects: int, render_mode: str | None = None
    ) -> None:
        if render_mode is not None and render_mode not in self.metadata["render_modes"]:
            raise UnknownNameError("render mode", render_mode, self.metadata["render_modes"])
        self.render_mode = render_mode
        self._draw, self._slots, self._seeds = draw, max_objects, Seeds()
        #: The latest episode's seed, and its actions.
        self._seed: int | None = None
        self._taken: list[dict[str, Action]] = []
        self._trial = draw(0)
        self._trial.env.close()
        env = self._trial.env
        self.possible_agents = list(env.robots)
        self.agents: list[str] = []
        self._table = ActionTable(env.vocabulary, max_objects)
        self._features = Features(env.vocabulary, env.robots, max_objects)
        self._known = Known(max_objects)
        self._observations: dict[str, Observation] = {}
        self.action_spaces: ByAgent = {name: spaces.Discrete(self._table.size) for name in env.robots}
        self.observation_spaces = {name: self._observation_space() for name in env.robots}

    def __reduce__(self) -> tuple[Any, ...]:
        state = self._seeds, self._seed, self._taken, bool(self.agents)
        return type(self), (self._draw, self._slots, self.render_mode), state

    def __setstate__(self, state: tuple[Seeds, int | None, list[dict[str, Action]], bool]) -> None:
        seeds, seed, taken, under_way = state
        if seed is not None:
            self.reset(seed)
            for actions in taken:
                self.step(actions)
        if not under_way:
            self.close()
        self._seeds = seeds

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def action_text(self, number: int) -> str:
        """What a number means now, such as `PickupObject(Mug_1)`."""
        return str(self._read(number))

    def reset(self, seed: int | None = None, options: ByAgent | None = None) -> tuple[ByAgent, ByAgent]:
        """Start an episode. The default seed is the one after the last, and the first is random."""
        self.close()
        seed = self._seeds.next(seed)
        self._trial, self._seed, self._taken = self._draw(seed), seed, []
        self.agents = list(self.possible_agents)
        self._known, self._observations, self._steps, self._failures = Known(self._slots), {}, 0, 0
        self._features.reset()
        self._things = {thing.id: thing for thing in self._trial.env.scene.things}
        self._seen: set[str] = set()
        observations, start = self._trial.env.start()
        self._trial.begin(start)
        return self._take_in(observations, start)

    def step(self, actions: Mapping[str, object]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """An action is a number, an `Action` or its text. A robot that is left out idles.

        A broken robot's action is ignored, since TorchRL goes on sending one.
        """
        if not self.agents:
            raise InputError("no episode is under way. Call reset() first")
        for name in actions:
            if name not in self.action_spaces:
                raise UnknownNameError("agent", str(name), self.agents)
        chosen = {name: self._read(actions.get(name, IDLE)) for name in self.agents}
        # A busy agent's choice is ignored, unless it is an `Action` that redirects.
        chosen |= {n: IDLE for n in chosen if self._observations[n].busy and not chosen[n].redirect}
        before = self._progress
        working, report = self._trial.env.step(chosen)
        self._taken.append(chosen)
        self._steps = report.steps_used or self._steps + 1
        self._trial.update(report)
        observations, infos = self._take_in(working, report)
        ended = self._progress == 1 or self._late or all(action == DONE for action in chosen.values())
        at_limit = (seen for seen in working.values() if seen.step >= self._trial.max_steps)
        finishing = report.steps_used and all(seen.busy for seen in at_limit)
        cut_off = not (ended or finishing) and self._steps >= self._trial.max_steps
        if limit := self._trial.max_failures:
            self._failures += sum(not outcome.success for outcome in report.outcomes.values())
            cut_off |= not ended and self._failures >= limit
        rewards = dict.fromkeys(chosen, self._progress - before)
        terminations = {name: ended or name not in working for name in chosen}
        truncations = {name: cut_off and name in working for name in chosen}
        if ended or cut_off or not working:
            self.close()
        else:
            self.agents = list(working)
        return observations, rewards, terminations, truncations, infos

    def render(self) -> NDArray[np.uint8] | str | None:
        if self.render_mode is None:
            return None
        if not self._observations:
            raise InputError("there is nothing to render yet. Call reset() first")
        team = self._observations.values()
        if self.render_mode == "rgb_array":
            return map_picture(self._trial.env, self._things.values(), self._seen, team)
        heading = f"Step {self._steps}: {self._progress:.0%} of the goal holds"
        return "\n".join([heading, *map(_in_words, team)])

    def close(self) -> None:
        if self.agents:
            self.agents = []
            self._trial.env.close()

    def _observation_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self._table.size,), np.int8)
        return spaces.Dict({"observation": PackedBox(self._features.layout), "action_mask": mask})

    def _read(self, action: object) -> Action:
        if isinstance(action, Action):
            return action
        if isinstance(action, str):
            return Action.parse(action)
        try:
            number = -1 if isinstance(action, bool) else operator.index(action)  # type: ignore[arg-type]
        except TypeError:
            number = -1
        if not 0 <= number < self._table.size:
            raise InputError(
                f"an action is text, or a number from 0 to {self._table.size - 1}, not {action!r:.80}"
            )
        return self._table.action(number, self._known)

    def _take_in(self, observations: dict[str, Observation], report: StepReport) -> tuple[ByAgent, ByAgent]:
        # A robot that has broken down reports nothing, so its last observation stands.
        self._observations.update(observations)
        new = self._known.take_in(observations.values())
        if report.discovered:
            self._seen.update(found.id for found in report.discovered)
        if report.changed:
            self._things.update((thing.id, thing) for thing in report.changed)
        timing = self._trial.timing
        self._late = timing is not None and timing.is_missed(report.time_s or 0.0)
        self._progress = 0.0 if self._late else self._trial.progress(self._things)
        features = self._features.of_team(self._observations, self._known, new)
        arrays, infos = {}, {}
        for name, own in own_observations({name: self._observations[name] for name in self.agents}).items():
            arrays[name] = {"observation": features[name], "action_mask": self._table.mask(own, self._known)}
            infos[name] = info = Info(progress=self._progress)
            info.others = {"instruction": self._trial.instruction, "observation": own}
        return arrays, infos


def _in_words(robot: Observation) -> str:
    x, z = robot.position
    last = f", after {robot.last_action}{' (failed)' * (robot.success is False)}" if robot.last_action else ""
    return f"{robot.robot} at ({x:.2f}, {z:.2f}) holds {robot.holding or 'nothing'}{last}"
