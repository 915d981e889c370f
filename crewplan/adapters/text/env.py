"""`crewplan.agent_env`: a suite's episodes, with text in and text out."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from crewplan.adapters.source import EpisodeSource, Seeds
from crewplan.adapters.text.episode import TextEpisode
from crewplan.core.actions import Action
from crewplan.core.errors import InputError
from crewplan.episodes.run import Episode, play_and_keep


def agent_env(
    suite: str | Path,
    *,
    task: str | Sequence[str] | None = None,
    scene: str | Sequence[str] | None = None,
    robots: int | None = None,
    **options: Any,
) -> "AgentEnv":
    """Make an environment of a suite's episodes, from the tasks and scenes named.

    It also takes `tier`, `data`, `split`, `sample` and any field of `Conditions`.
    """
    return AgentEnv(EpisodeSource(suite, task, scene, robots, text=True, **options))


class AgentEnv:
    """Plays one episode at a time. Copies share nothing that changes, and it pickles."""

    def __init__(self, source: EpisodeSource) -> None:
        self._source, self._seeds = source, Seeds()
        self._episode: TextEpisode | None = None

    @property
    def episodes(self) -> list[str]:
        """The ids that `reset` takes, each `TASK.SCENE`."""
        return list(self._source.by_id)

    @property
    def robots(self) -> tuple[str, ...]:
        return self._current.robots

    @property
    def rules(self) -> str:
        """The part of the first text that never changes. It suits a system message."""
        return self._current.rules()

    @property
    def text(self) -> str:
        """The situation now, without the rules."""
        return self._current.situation()

    @property
    def seed(self) -> int:
        return self._current.settings.seed

    @property
    def steps(self) -> int:
        return self._current.steps

    @property
    def done(self) -> bool:
        return self._current.ending is not None

    @property
    def turns(self) -> int:
        """How many replies it has taken. Under the free clock, `steps` is only the busiest robot's count."""
        return self._current.turns

    @property
    def progress(self) -> float:
        """The share of the goal that holds now, by the true state. An agent should not see it."""
        return self._current.progress or 0.0

    @property
    def score(self) -> float:
        """The progress, or 0 once the task's deadline has passed."""
        return self._current.score or 0.0

    def reset(self, seed: int | None = None, episode: str | None = None) -> str:
        """Start an episode, and return the rules and the situation. With no `episode`, the seed draws one."""
        opened = self._source.open(self._seeds.next(seed), episode)
        self.close()
        self._episode = TextEpisode(opened)
        return f"{self.rules}\n\n{self.text}"

    def step(self, reply: str | Mapping[str, str | Action]) -> tuple[str, float, bool]:
        """Return the situation, the reward, and whether the episode is over.

        The reward is the score at the step that ends the episode, and 0 at every other.
        """
        if self.done:
            return self.text, 0.0, True
        self._current.step(reply)
        return self.text, self.score if self.done else 0.0, self.done

    def result(self, out: str | Path | None = None) -> Episode:
        """The episode so far, as `crewplan.run` would return it. A folder in `out` keeps it as a run."""
        record, path = play_and_keep(self._current.loop(), None, out)
        return Episode(**dict(record.result), record=record, path=path)

    def copy(self) -> "AgentEnv":
        """An environment at the same point, which goes on by itself."""
        return deepcopy(self)

    def fresh(self) -> "AgentEnv":
        """An environment of the same episodes, with none begun."""
        return AgentEnv(self._source)

    def close(self) -> None:
        if self._episode:
            self._episode.end("It was closed.")

    @property
    def _current(self) -> TextEpisode:
        if self._episode is None:
            raise InputError("no episode is under way. Call reset() first")
        return self._episode
