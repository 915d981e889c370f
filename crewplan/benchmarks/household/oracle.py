"""`oracle`: `pacv`, given the goal and every object. A yardstick, not a contestant."""

from dataclasses import replace

from crewplan.core.briefing import Briefing
from crewplan.core.goals.goal import Goal
from crewplan.planner.pacv.loop import Pacv


class Oracle(Pacv):
    """Run it in an environment that shows every object at the start."""

    def __init__(self, goal: Goal) -> None:
        super().__init__()
        self._goal = goal

    def reset(self, briefing: Briefing) -> None:
        super().reset(replace(briefing, goal=self._goal))
        self._team.belief.knows_all = True
