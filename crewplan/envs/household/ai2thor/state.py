"""The household's state, with AI2-THOR deciding what happens and what is seen."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.things import Scene, Thing
from crewplan.envs.household.ai2thor import following, staging
from crewplan.envs.household.ai2thor.agents import Agents, Stance
from crewplan.envs.household.ai2thor.arms import Arms, Shift
from crewplan.envs.household.ai2thor.session import Session
from crewplan.envs.household.hand import Hand
from crewplan.envs.household.robot import Attempt, Robot
from crewplan.envs.household.state import HouseholdState, Sight
from crewplan.geometry.sight import Floats
from crewplan.safety.hazards import Hazards

_Glance = tuple[int, Stance, list[str]]


class ThorState(HouseholdState):
    """A household state that AI2-THOR changes and renders."""

    _measures_room = False

    def __init__(self, session: Session, scene: Scene, hazards: Hazards | None, shift: Shift) -> None:
        super().__init__(scene, hazards)
        self._session = session
        self.agents = Agents(session, self.room.floor.cells)
        self._arms = Arms(session, self.agents, shift)
        #: For each agent whose arm has worked in this step, the ids of what it handled.
        self.handled: dict[int, list[str]] = {}

    def update(self, things: dict[str, Thing]) -> None:
        """Repeat in AI2-THOR the moves that a fault has made, and read the state back."""
        now = self._session.things
        for key, thing in things.items():
            if thing.place != now[key].place:
                staging.move(self._session, thing)
        super().update(self._session.things)

    def look(
        self, team: Sequence[Robot], attempts: Sequence[Attempt], poses: Sequence[Floats]
    ) -> list[Sight]:
        glances = self._follow(team, attempts, poses)
        if self._session.things is not self.things:
            super().update(self._session.things)
        sights = []
        for robot, attempt in zip(team, attempts, strict=True):
            seen: dict[str, int] = {}
            for tick, _, keys in glances[robot.index]:
                seen.update({key: seen.get(key, tick) for key in keys})
            if attempt.action:
                handled = self.handled.pop(robot.index, [])
                attempt.shows = [key for key in attempt.shows if key in seen or key in handled]
            views = [
                (*self.agents.cells[at.cell], at.heading, at.horizon) for _, at, _ in glances[robot.index]
            ]
            sights.append(Sight(np.array(views), np.array([each[0] for each in glances[robot.index]]), seen))
        return sights

    def _carry_out(
        self, hand: Hand, verb: str, target: Thing | None, extra: Sequence[str], foreseen: dict[str, Thing]
    ) -> dict[str, Thing]:
        agent = ROBOT_NAMES.index(hand.robot)
        self.handled[agent] = []
        self._arms.use(agent, verb, target, extra)
        after = self._session.things
        self.handled[agent] += [key for key in after if key not in self.things]
        self.handled[agent] += [thing.id for thing in (target, hand.held) if thing]
        return after

    def _follow(
        self, team: Sequence[Robot], attempts: Sequence[Attempt], poses: Sequence[Floats]
    ) -> dict[int, list[_Glance]]:
        """Move the agents along their tracks in order of time, and return what each saw."""
        agents, glances = self.agents, defaultdict[int, list[_Glance]](list)
        tracks = list(zip(team, attempts, poses, strict=True))
        ends = [following.at_the_end(agents, *each, self._aim_of(each[1])) for each in tracks]
        stops = [
            (tick, each[0].index, at) for each in tracks for tick, at in following.on_the_way(agents, *each)
        ]
        for tick, agent, stance in sorted(stops):
            if agents.take(agent, stance) is None:
                glances[agent].append((tick, stance, agents.in_view(agent)))
        for agent, stance in enumerate(ends):
            agents.insist(agent, stance)
        if not self._session.views[0].metadata["isSceneAtRest"]:
            self._session.send("Pass")
        for agent, stance in enumerate(ends):
            glances[agent].append((len(poses[agent]) - 1, stance, agents.in_view(agent)))
        return glances

    def _aim_of(self, attempt: Attempt) -> Thing | None:
        return self.displaced.get(attempt.target, self.things[attempt.target]) if attempt.target else None
