"""`pacv` with no coordinator: each robot runs the loop on its own belief, and they talk by radio."""

from collections.abc import Mapping
from dataclasses import replace

from crewplan.core.actions import DONE, Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.errors import GiveUpError, RefusalError
from crewplan.core.observations import Observation
from crewplan.planner.household.peer import Peer
from crewplan.planner.pacv.loop import Pacv


class _OnBoard(Pacv):
    """The loop on one robot."""

    def _make_team(self, briefing: Briefing) -> Peer:
        self.peer = Peer(briefing, thorough=self._thorough, corrects=self._corrects, verifies=self._verifies)
        return self.peer


class Decentralised:
    """Hands each robot its own observation, and nothing else. The settings are those of `pacv`."""

    def __init__(self, thorough: bool = False, corrector: bool = True, verifier: bool = True) -> None:
        self._settings = thorough, corrector, verifier

    def reset(self, briefing: Briefing) -> None:
        if briefing.vocabulary.world != "household":
            raise RefusalError(
                f"the decentralised planner has no skills for the {briefing.vocabulary.world} world"
            )
        noted: set[Note] = set()

        def note_once(note: Note) -> None:
            if note not in noted or note.robot:
                noted.add(note)
                briefing.note(note)

        self._robots = {robot: _OnBoard(*self._settings) for robot in briefing.robots}
        for on_board in self._robots.values():
            on_board.reset(replace(briefing, note=note_once))

    def act(self, observations: Mapping[str, Observation]) -> Mapping[str, Action]:
        actions, despair = {}, None
        for robot, observation in observations.items():
            on_board = self._robots[robot]
            try:
                action = on_board.act({robot: observation})[robot]
            except GiveUpError as error:
                action, despair = DONE, error
            actions[robot] = replace(action, say=on_board.peer.bulletin())
        if despair and all(action == DONE for action in actions.values()):
            raise despair
        return actions
