"""`pacv`: the loop that plans, acts, corrects and verifies."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from crewplan.core.actions import DONE, Action
from crewplan.core.briefing import Briefing
from crewplan.core.errors import CrewplanError, GiveUpError, InputError, RefusalError
from crewplan.core.goals.goal import Goal
from crewplan.core.model import BadReplyError, ModelServerError
from crewplan.core.observations import Observation
from crewplan.core.questions import by_confirming
from crewplan.core.things import PERSON
from crewplan.planner.pacv.model_actor import ask_for_actions
from crewplan.planner.pacv.model_source import ModelSource
from crewplan.planner.pacv.parts import PartChoice, check_team, choose_part
from crewplan.planner.pacv.plan_source import GoalSource, PlanSource, ReaderSource
from crewplan.planner.pacv.short_source import ShortSource
from crewplan.planner.pacv.team import Status, Team, TeamSettings, for_a_model
from crewplan.planner.pacv.under_way import carry_on, redirect, wind_down
from crewplan.planner.pacv.worlds import make_team


class Pacv:
    """A model or the offline reader plans, and code acts, corrects and verifies.

    `allocator`, `corrector`, `verifier` and `search` each take a part of your own (see `roles.py`): a class,
    an instance, `file.py:Class` or an entry point's name. `thorough` opens every container for "all".
    With `corrector=False` failures are ignored, with `verifier=False` work is taken on trust, and with
    `skills=False` the model chooses every action. With `ask=False` the person is asked nothing.
    `short_prompt` leaves out all guidance, for a model that has been tuned on `crewplan export`'s data.
    """

    def __init__(
        self,
        thorough: bool = False,
        corrector: PartChoice = True,
        verifier: PartChoice = True,
        skills: bool = True,
        allocator: PartChoice = True,
        search: PartChoice = True,
        ask: bool = True,
        short_prompt: bool = False,
    ) -> None:
        choices = {"allocator": allocator, "corrector": corrector, "verifier": verifier, "search": search}
        chosen = {role: choose_part(role, choice) for role, choice in choices.items()}
        #: The user's own parts, by role.
        self.parts = {role: part for role, part in chosen.items() if not isinstance(part, bool)}
        self._corrects, self._verifies = bool(chosen["corrector"]), bool(chosen["verifier"])
        self._thorough, self._skills, self._asks = thorough, skills, ask
        self._short_prompt = short_prompt
        self.needs_model = short_prompt or not skills
        if "allocator" in self.parts and not skills:
            raise InputError("with skills=false the model shares out the work, so no allocator can be set")

    def reset(self, briefing: Briefing) -> None:
        parts = {role: make_part() for role, make_part in self.parts.items()}
        ask = (briefing.ask or by_confirming(briefing.confirm)) if self._asks else None
        self._briefing = briefing = replace(briefing, ask=ask)
        settings = TeamSettings(self._thorough, self._corrects, self._verifies, **parts)
        self._team = self._make_team(briefing, settings)
        check_team(self._team, parts, briefing.vocabulary.world)
        self._source = self._make_source(briefing)
        self._plan: object = None
        #: Why no later plan could be had. It ends the episode once the team has tidied up.
        self._failure: CrewplanError | None = None

    def act(self, observations: Mapping[str, Observation]) -> Mapping[str, Action]:
        team, source = self._team, self._source
        team.observe(observations)
        if self._corrects:
            team.correct()
        if self._plan is None:
            self._adopt(source.plan(team))
        heard = next(iter(observations.values())).messages
        for order in (message for message in heard if message.sender == PERSON):
            self._replan(partial(source.on_order, order))
        while True:  # A source gives a bounded number of plans.
            status = team.verify()
            if self._replan(source.on_news):
                continue
            if actions := team.act(status) if self._skills else self._ask_model(status):
                return (redirect if self._skills else carry_on)(actions, observations)
            if actions := wind_down(observations) or {}:
                return actions
            if self._failure:
                raise self._failure
            problems = [*status.problems, *(f"cannot {job}" for job in status.open_jobs)]
            if problems and self._corrects and (plan := source.advise(status)):
                self._adopt(plan)
                continue
            team.report(status)
            if problems:
                raise GiveUpError("; ".join(dict.fromkeys(problems)))
            return dict.fromkeys(observations, DONE)

    @property
    def label(self) -> str:
        """The planner's name in results, with each setting that is not the default."""
        flags = {
            "corrector": self._corrects,
            "verifier": self._verifies,
            "skills": self._skills,
            "ask": self._asks,
        }
        settings = [f"{role}={part.name}" for role, part in self.parts.items()]
        settings += ["thorough=true"] * self._thorough + ["short_prompt=true"] * self._short_prompt
        settings += [f"{name}=false" for name, on in flags.items() if not on]
        name = "pacv" if type(self) is Pacv else type(self).__name__
        return f"{name}[{','.join(settings)}]" if settings else name

    def _replan(self, ask: Callable[[], object | None]) -> bool:
        """Adopt a later plan if there is one. If that fails, the empty goal switches off what is running."""
        try:
            if self._failure or (plan := ask()) is None:
                return False
            self._adopt(plan)
        except (RefusalError, GiveUpError, BadReplyError, ModelServerError) as error:
            goes_on_later = isinstance(error, ModelServerError) and self._briefing.resumable
            if goes_on_later or not (self._skills and isinstance(self._plan, Goal)):
                raise
            self._failure = error
            self._adopt(Goal())
        return True

    def _adopt(self, plan: object) -> None:
        if isinstance(plan, Goal) and (hazard := self._briefing.hazard_in(plan)):
            raise RefusalError(f"{hazard}. Ask for something safer", "unsafe")
        self._team.adopt(plan)
        self._plan = plan

    def _make_team(self, briefing: Briefing, settings: TeamSettings) -> Team:
        return make_team(briefing, settings)

    def _make_source(self, briefing: Briefing) -> PlanSource:
        if briefing.goal is not None:
            return GoalSource(briefing.goal)
        if briefing.model is None:
            return ReaderSource()
        source = ShortSource if self._short_prompt else ModelSource
        return source(briefing, briefing.model, for_a_model(self._team, briefing))

    def _ask_model(self, status: Status) -> Mapping[str, Action]:
        briefing = self._briefing
        if briefing.model is None:
            raise InputError("pacv[skills=false] needs a model to choose its actions")
        team = for_a_model(self._team, briefing)
        return team.guard(ask_for_actions(briefing, briefing.model, team, status), status)
