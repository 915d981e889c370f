"""`pacv` with no coordinator: each robot runs the loop on its own belief, and they talk by radio."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from crewplan.core.actions import DONE, Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.errors import GiveUpError, RefusalError
from crewplan.core.observations import Observation
from crewplan.planner.household.decentralised.peer import Peer
from crewplan.planner.pacv.loop import Pacv
from crewplan.planner.pacv.parts import PartChoice
from crewplan.planner.pacv.team import TeamSettings


class _OnBoard(Pacv):
    """The loop on one robot."""

    def _make_team(self, briefing: Briefing, settings: TeamSettings) -> Peer:
        self.peer = Peer(briefing, settings)
        return self.peer


class Decentralised(Pacv):
    """Runs a `pacv` on each robot, and hands it that robot's observation alone."""

    decentralised = True

    def __init__(
        self,
        thorough: bool = False,
        corrector: PartChoice = True,
        verifier: PartChoice = True,
        search: PartChoice = True,
        ask: bool = True,
    ) -> None:
        super().__init__(thorough, corrector, verifier, search=search, ask=ask)

    def reset(self, briefing: Briefing) -> None:
        if briefing.vocabulary.world != "household":
            raise RefusalError(
                f"the decentralised planner has no skills for the {briefing.vocabulary.world} world"
            )
        noted: set[Note] = set()

        ask_once = briefing.ask and cache(briefing.ask)

        def note_once(note: Note) -> None:
            if note not in noted or note.robot:
                noted.add(note)
                briefing.note(note)

        settings: dict[str, Any] = {"corrector": self._corrects, "verifier": self._verifies, **self.parts}
        self._robots = {
            robot: _OnBoard(self._thorough, ask=self._asks, **settings) for robot in briefing.robots
        }
        for on_board in self._robots.values():
            on_board.reset(replace(briefing, note=note_once, ask=ask_once))

    def act(self, observations: Mapping[str, Observation]) -> Mapping[str, Action]:
        actions, gave_up = {}, None
        for robot, observation in observations.items():
            on_board = self._robots[robot]
            try:
                action = on_board.act({robot: observation})[robot]
            except GiveUpError as error:
                action, gave_up = DONE, error
            actions[robot] = replace(action, say=on_board.peer.message())
        if gave_up and all(action == DONE for action in actions.values()):
            raise gave_up
        return actions
