"""What the published planners have in common."""

from crewplan.core.briefing import Briefing
from crewplan.core.errors import RefusalError
from crewplan.planner.published.logbook import Logbook

#: Said to every role that picks actions, so that no planner is better briefed than another.
HOW_TO_ACT = """
Write an action as under Actions, with names exactly as listed under Objects seen.
An object that is not listed has not been seen: explore, or open what may hide it. When the instruction \
covers all things of some sort, explore until nothing is unexplored.
Go to an object before acting on it, unless it is in that robot's reach.
Give robots different objects to work on, and touch nothing that the instruction does not need.
At the end, close what the team opened, unless it is meant to stay open.
After a failure, remove its cause or try something else.
A robot with nothing left to do says Done; it can still act in a later step.
"""


class Published:
    """The base of the published planners. `pictures` attaches camera views, if there are any."""

    needs_model = True

    def __init__(self, pictures: bool = True) -> None:
        self.pictures = pictures

    def reset(self, briefing: Briefing) -> None:
        if briefing.model is None:
            raise RefusalError("this planner needs a language model: name one with --model")
        self._log = Logbook(briefing, self.pictures)
