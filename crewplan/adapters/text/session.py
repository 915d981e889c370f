"""What one MCP client does: an episode at a time, each kept as an ordinary run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crewplan.adapters.source import AGENT, EpisodeSource, Opened, Seeds, for_agents
from crewplan.adapters.text.episode import TextEpisode
from crewplan.core.errors import InputError
from crewplan.core.files import check_arguments, check_data
from crewplan.core.records import EpisodeRecord
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.loop import EpisodeLoop, Watcher
from crewplan.episodes.models import connect
from crewplan.episodes.planner_spec import choose_planner
from crewplan.episodes.registry import bare_case, check_conditions, env_of_scene, world_of
from crewplan.episodes.run import check_order, play_and_keep
from crewplan.episodes.run_folder import fresh_folder
from crewplan.episodes.settings import EpisodeSettings
from crewplan.planner.llm.settings import ModelSettings

_PLANNER = "pacv"


@dataclass(frozen=True)
class OneScene:
    """A scene with no suite. The client brings the instruction, and there is no score."""

    scene: str | None
    robots: int
    conditions: Conditions

    @classmethod
    def checked(cls, scene: str | None, robots: int, options: dict[str, Any]) -> "OneScene":
        """Raises `InputError` now for what would fail every episode."""
        conditions = check_data(Conditions, {"env": env_of_scene(scene)} | options).with_world_file()
        check_conditions(conditions := for_agents(conditions, text=True))
        source = cls(scene, robots, conditions)
        source.open(0, "wait").env.close()
        return source

    def open(self, seed: int, instruction: str) -> Opened:
        case = bare_case(world_of(self.conditions), self.conditions, self.scene, instruction=instruction)
        fixed = {"case": case, "conditions": self.conditions, "robots": self.robots, "seed": seed}
        return Opened.of(check_arguments(EpisodeSettings, planner=AGENT, **fixed))


class Session:
    def __init__(
        self, source: EpisodeSource | OneScene, model: ModelSettings | None, out: Path, max_episodes: int
    ) -> None:
        self.source, self._model, self._out, self._most = source, model, out, max_episodes
        self._planner = choose_planner(_PLANNER)
        self._client = connect(model, [self._planner])  # One for the session, so that a budget bounds it all.
        self._seeds, self._begun = Seeds(), 0
        self._episode: TextEpisode | None = None

    def start(self, seed: int | None, which: Any) -> str:
        """`which` is an episode's id in a suite, and otherwise the instruction."""
        self._episode = episode = TextEpisode(self._open(seed, which))
        return f"{episode.rules()}\n\n{episode.situation()}"

    def act(self, actions: dict[str, str]) -> str:
        if (episode := self._episode) is None:
            raise InputError("no episode is under way. Call start first")
        episode.step(actions)
        text = episode.situation()
        return f"{text}\n{self.leave()}" if episode.ending else text

    def order(self, seed: int | None, which: Any, instruction: str | None = None) -> str:
        """Have `pacv` play an episode, with `instruction` in place of its own if one is given."""
        if instruction is not None:
            check_order(instruction, None)
        opened = self._open(seed, which)
        opened.env.close()
        case = opened.settings.case
        case = case.model_copy(update={"instruction": instruction or case.instruction})
        settings = opened.settings.model_copy(update={"planner": _PLANNER, "case": case})
        return self._keep(EpisodeLoop(settings, self._planner, self._client, Watcher()), self._model)

    def leave(self) -> str:
        """End the episode that is under way, if any, and keep its record."""
        episode, self._episode = self._episode, None
        if episode is None:
            return ""
        played = episode.ending is not None or episode.steps > 0
        episode.end("The agent left.")
        return self._keep(episode.loop(), None) if played else ""

    def _open(self, seed: int | None, which: Any) -> Opened:
        if self._begun >= self._most:
            raise InputError(f"this server's {self._most} episodes are used up. Raise its --max-episodes")
        opened = self.source.open(self._seeds.next(seed), which)
        self.leave()
        self._begun += 1
        return opened

    def _keep(self, loop: EpisodeLoop, model: ModelSettings | None) -> str:
        folder = self._out / f"{fresh_folder().name}-{self._begun}"
        record, _ = play_and_keep(loop, model, folder)
        return "\n".join([*_in_words(record), f"Record: {folder}"])


def _in_words(record: EpisodeRecord) -> list[str]:
    """How it went. The result's `unmet` is left out, since it spells the goal."""
    result = record.result
    lines = [f"Status: {result.status}, after {result.steps} steps", *filter(None, [result.reason])]
    lines += [f"Assumed: {each}" for each in result.assumptions]
    lines += [note.text for note in record.closing_notes if note.kind == "report"]
    lines += [f"Answer: {result.answer}"] * bool(result.answer)
    if result.late:
        return [*lines, "Score: 0.00, since the deadline was missed"]
    return lines + ([] if result.transport_rate is None else [f"Score: {result.transport_rate:.2f}"])
