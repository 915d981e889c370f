"""Who understands the instruction: a language model, or the offline reader in its seat."""

from abc import ABC, abstractmethod

from crewplan.planner.pacv.roles import Outlook, Plan, Team


class Seat(ABC):
    """Gives the first plan. Only a model has anything to add after that."""

    @abstractmethod
    def plan(self, team: Team) -> Plan:
        """The first plan. Raises `RefusalError` if there can be none."""

    def on_news(self, team: Team, outlook: Outlook) -> Plan | None:
        """A new plan, if what the robots have just seen calls for one."""
        return None

    def advise(self, team: Team, outlook: Outlook) -> Plan | None:
        """Another way, now that the rules have run out."""
        return None

    def judge(self, team: Team) -> Plan | None:
        """What is left to do, if the finished work does not answer the instruction."""
        return None


class ReaderSeat(Seat):
    def plan(self, team: Team) -> Plan:
        return team.read()
