"""One room, loaded in a borrowed player."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.errors import InputError
from crewplan.core.things import Point, Scene, Thing
from crewplan.envs.household.ai2thor.film import Film
from crewplan.envs.household.ai2thor.mirror import Mirror
from crewplan.envs.household.ai2thor.player import Player
from crewplan.envs.household.ai2thor.settings import MOST_AGENTS, ThorSettings
from crewplan.envs.household.scenes.ithor.scene import scene_from_metadata

#: The parts of ids and names that would tell a planner where something is.
_ID_PARTS = re.compile(r"(\|[-+]?\d+\.\d+)+|_[0-9a-f]{8}\b")


class Session:
    def __init__(self, settings: ThorSettings, name: str, agents: int) -> None:
        if agents > MOST_AGENTS:
            raise InputError(
                f"AI2-THOR has at most {MOST_AGENTS} agents, not {agents}. Use fewer, or --env household"
            )
        self.settings = settings
        #: What had to be forced, in words, until the step's report takes it.
        self.forced: list[str] = []
        self.film: Film | None = None
        self._player: Player | None = Player.borrow(settings)
        try:
            self._start = self._load(self._player, self._player.room_name(name), agents)
        except BaseException:
            self.close()
            raise
        self._mirror = Mirror(self._start, self.views[0].metadata["objects"])

    @property
    def views(self) -> list[Any]:
        """The latest event of each agent."""
        return list(self._event.events)

    @property
    def things(self) -> dict[str, Thing]:
        return self._mirror.things

    @property
    def scene(self) -> Scene:
        return replace(self._start, things=tuple(self.things.values()))

    def send(self, action: str, agent: int = 0, **arguments: object) -> str | None:
        """Why AI2-THOR refused the action, if it did."""
        reply = self._step(action, agent, arguments)
        if not reply["lastActionSuccess"]:
            return (
                _ID_PARTS.sub("", reply["errorMessage"].strip().partition("\n")[0])[:200] or "no reason given"
            )
        holders = {
            held["objectId"]: robot
            for robot, view in zip(ROBOT_NAMES, self.views, strict=False)
            for held in view.metadata["inventoryObjects"]
        }
        into = str(arguments["objectId"]) if action == "PutObject" else None
        self._mirror.refresh(reply["objects"], holders, into)
        if self.film:
            self.film.add(self.views)
        return None

    def annotate(self, things: Iterable[Thing]) -> None:
        """Keep their details, such as a note, which AI2-THOR has no place for."""
        now = self.things
        self._mirror.things = now | {each.id: replace(now[each.id], details=each.details) for each in things}

    def ask(self, query: str, agent: int = 0, **arguments: object) -> Any:
        """A query's answer, or an empty list."""
        return self._step(query, agent, arguments)["actionReturn"] or []

    def reachable(self, agent: int = 0) -> list[Point]:
        return [(cell["x"], cell["z"]) for cell in self.ask("GetReachablePositions", agent)]

    def close(self) -> None:
        if self._player:
            self._player.give_back()
            self._player = None

    def _step(self, action: str, agent: int, arguments: dict[str, object]) -> Any:
        if self._player is None:
            raise InputError("this episode has been closed")
        self._event = self._player.step(action, agentId=agent, **arguments)
        return self._event.metadata

    def _load(self, player: Player, name: str, agents: int) -> Scene:
        self._event = player.load(name, agents)
        if len(self.views) != agents:
            raise InputError(
                f"AI2-THOR gave {name} {len(self.views)} of the {agents} agents that were asked for. "
                "Use fewer robots"
            )
        if name not in player.rooms:
            objects = self.views[0].metadata["objects"]
            if all(entry["objectType"] != "Floor" for entry in objects):
                raise InputError(f"AI2-THOR lists no Floor in {name}, so it is no room that crewplan can use")
            player.rooms[name] = scene_from_metadata(name, objects, self.reachable())
        return player.rooms[name]
