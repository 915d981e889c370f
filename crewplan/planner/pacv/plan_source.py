"""Where plans come from: the offline reader, a language model, or a goal that was told."""

from abc import ABC, abstractmethod

from crewplan.core.errors import GiveUpError
from crewplan.core.observations import Message
from crewplan.planner.pacv.team import Status, Team


class PlanSource(ABC):
    """Gives the first plan, in the form that the team adopts. Only a model gives later ones."""

    @abstractmethod
    def plan(self, team: Team) -> object:
        """Return the first plan, or raise `RefusalError`."""

    def on_order(self, order: Message) -> object | None:
        """Return the plan for an order that the person gives midway, if that changes anything."""
        raise GiveUpError("the person changed the order, and reading a change needs a model")

    def on_news(self) -> object | None:
        """Return a new plan if what the robots have just seen calls for one."""
        return None

    def advise(self, status: Status) -> object | None:
        """Return another plan when work is left that the corrector cannot save."""
        return None


class GoalSource(PlanSource):
    def __init__(self, goal: object) -> None:
        self._goal = goal

    def plan(self, team: Team) -> object:
        return self._goal

    def on_order(self, order: Message) -> object | None:
        return order.data


class ReaderSource(PlanSource):
    def plan(self, team: Team) -> object:
        return team.read()
