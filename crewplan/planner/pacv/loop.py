"""`pacv`: plan, act, correct, verify."""

from collections.abc import Mapping

from crewplan.core.actions import DONE, Action
from crewplan.core.briefing import Briefing
from crewplan.core.errors import GiveUpError, InputError
from crewplan.core.observations import Observation
from crewplan.planner.pacv.model_actor import ask_for_actions
from crewplan.planner.pacv.model_source import ModelSeat
from crewplan.planner.pacv.plan_source import ReaderSeat, Seat
from crewplan.planner.pacv.roles import Outlook, Team, make_team


class Pacv:
    """Code acts, corrects and verifies; a model, or the offline reader, supplies language and common sense.

    `thorough` opens every container when asked for "all". The other settings are ablations: without
    `corrector` failures are ignored, without `verifier` work is taken on trust, and without `skills`
    the model chooses every action.
    """

    def __init__(
        self, thorough: bool = False, corrector: bool = True, verifier: bool = True, skills: bool = True
    ) -> None:
        self._thorough, self._corrects, self._verifies, self._skills = thorough, corrector, verifier, skills
        self.needs_model = not skills

    def reset(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._team = self._make_team(briefing)
        self._seat = self._fill_seat(briefing)
        self._planned = False

    def act(self, observations: Mapping[str, Observation]) -> Mapping[str, Action]:
        team, seat = self._team, self._seat
        team.observe(observations)
        plan = None if self._planned else seat.plan(team)
        self._planned = True
        while True:  # a seat gives a bounded number of plans
            if plan is not None:
                team.adopt(plan)
            outlook = team.review()
            if plan := seat.on_news(team, outlook):
                continue
            if actions := self._choose(outlook):
                return actions
            problems = [*outlook.problems, *(f"cannot {job}" for job in outlook.open_jobs)]
            if problems and not (self._corrects and (plan := seat.advise(team, outlook))):
                raise GiveUpError("; ".join(dict.fromkeys(problems)))
            if not problems and not (self._verifies and (plan := seat.judge(team))):
                team.wrap_up()
                return dict.fromkeys(observations, DONE)

    def _make_team(self, briefing: Briefing) -> Team:
        return make_team(briefing, thorough=self._thorough, corrects=self._corrects, verifies=self._verifies)

    def _fill_seat(self, briefing: Briefing) -> Seat:
        return ReaderSeat() if briefing.model is None else ModelSeat(briefing, briefing.model)

    def _choose(self, outlook: Outlook) -> Mapping[str, Action]:
        if self._skills:
            return self._team.act(outlook)
        if self._briefing.model is None:
            raise InputError("pacv[skills=false] needs a model to choose its actions")
        return ask_for_actions(self._briefing, self._briefing.model, self._team, outlook)
