"""A language model as the plan source. Its prompts hold our own text, the instruction and typed facts."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Literal, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from crewplan.core.briefing import Briefing, Note
from crewplan.core.errors import GiveUpError, RefusalError
from crewplan.core.model import Model
from crewplan.planner.pacv.plan_source import PlanSource
from crewplan.planner.pacv.team import ModelTeam, Status, Team
from crewplan.planner.prompts import Part, build_prompt, guidance, instruction_part, trusted

#: A plan with less confidence than this is put to the user, or to the verifier's model.
SURE_ENOUGH = 0.5
_MOST_NEWS = 3
_MOST_ADVICE = 2
_MOST_CHECKS = 3
_PROHIBITIONS = ("leave_alone", "never")
#: The fields of a reply that are not its work.
_REMARKS = {*_PROHIBITIONS, "depends_on_room", "confidence", "refusal"}

_ADVISE = guidance("""
The robots are stuck on the obstacles listed. If another way still does what the person asked, plan it. If\
 not, give no subtasks: they will report what could not be done.
""")

_SECOND_OPINION = guidance("""
Another planner was unsure of the draft shown. Give the plan that you believe is right, or refuse if the \
instruction is too unclear to act on.
""")

_JUDGE = guidance("""
A team of robots believes that it has finished. The facts below were observed and are certain. \
Judge whether the work does all that the instruction asks, as far as robots can by moving things and \
changing their states, and ask for nothing beyond it. If it is unfinished, list under overlooked the names \
or types of the objects that still need work.
""")


class PlanReply(Protocol):
    """What the loop needs of a model's plan, in any world."""

    subtasks: Sequence[object]
    leave_alone: Sequence[str]
    #: Whether to plan again after a look round.
    depends_on_room: bool
    confidence: float
    #: Why there is no plan. It is shown to the user and never enters a prompt.
    refusal: str | None

    def in_words(self) -> list[str]: ...

    def model_copy(self, *, update: Mapping[str, Any]) -> Self: ...

    def model_dump_json(self, *, exclude: set[str], exclude_defaults: bool) -> str: ...


@cache
def _reply_type(plan_type: type[BaseModel]) -> type[Any]:
    no_work: dict[str, Any] = {
        key: [] for key, field in plan_type.model_fields.items() if field.is_required()
    }

    def refusal_is_enough(cls: type, reply: Any) -> Any:
        return no_work | reply if isinstance(reply, dict) and reply.get("refusal") else reply

    validators: dict[str, Any] = {"refusal_is_enough": model_validator(mode="before")(refusal_is_enough)}
    refusal: Any = str | None, Field(None, max_length=300)
    return create_model("PlanReply", __base__=plan_type, __validators__=validators, refusal=refusal)


class Verdict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    verdict: Literal["finished", "unfinished"]
    #: The objects, by name or type, that the work has overlooked.
    overlooked: list[str] = Field([], max_length=20)


class ModelSource(PlanSource):
    def __init__(self, briefing: Briefing, model: Model, team: ModelTeam) -> None:
        self._briefing, self._model, self._team = briefing, model, team
        self._news_left, self._advice_left, self._checks_left = _MOST_NEWS, _MOST_ADVICE, _MOST_CHECKS
        self._kinds_known: set[str] = set()
        #: Whether the last plan was asked for before the look round had ended.
        self._asked_early = True
        self._prohibitions: dict[str, list[object]] = {}
        self._current: PlanReply

    def plan(self, team: Team) -> PlanReply:
        reply = self._ask_for_plan("planner")
        if reply.refusal:
            raise RefusalError(f"the model refused: {reply.refusal}")
        return self._adopt(reply)

    def on_news(self) -> PlanReply | None:
        if not (self._current.depends_on_room and self._news_left and self._team.belief.looked_round):
            return None
        news = sorted(_kinds_seen(self._team) - self._kinds_known)
        if not (news or self._asked_early):
            return None
        self._news_left -= 1
        return self._plan_again("planner", trusted("Newly seen types", [" ".join(news)]))

    def advise(self, status: Status) -> PlanReply | None:
        if not self._advice_left:
            return None
        self._advice_left -= 1
        obstacles = [*status.problems, *self._team.dead_ends()]
        return self._plan_again("corrector", _ADVISE, trusted("Obstacles", _latest(obstacles)))

    def judge(self) -> PlanReply | None:
        known = {*self._team.belief.things, *self._briefing.vocabulary.kinds}

        def check(verdict: Verdict) -> None:
            if not known.issuperset(verdict.overlooked):
                raise ValueError("overlooked may list only the names of objects seen, or types")

        prompt = build_prompt("verifier", [_JUDGE, *self._situation()])
        verdict = self._model.ask(prompt, Verdict, check)
        overlooked = f" (overlooked: {', '.join(verdict.overlooked)})" if verdict.overlooked else ""
        self._briefing.note(Note("report", f"the model's closing check: {verdict.verdict}{overlooked}"))
        if verdict.verdict == "finished":
            return None
        self._checks_left -= 1
        occasion = trusted("A check found these overlooked", verdict.overlooked)
        if self._checks_left and (plan := self._plan_again("planner", occasion)):
            return plan
        raise GiveUpError(f"the closing check finds the work unfinished{overlooked}")

    def _plan_again(self, role: str, *occasion: Part) -> PlanReply | None:
        reply = self._ask_for_plan(role, *occasion, _plan_part("The plan so far", self._current))
        if reply.refusal and not self._current.subtasks:
            raise RefusalError(f"the model refused: {reply.refusal}")
        if reply.refusal:
            self._briefing.note(Note("report", f"the {role} gave no new plan: {reply.refusal}"))
        no_advice = role == "corrector" and not reply.subtasks
        if reply.refusal or no_advice or _work(reply) == _work(self._current):
            self._current = self._current.model_copy(update={"depends_on_room": reply.depends_on_room})
            return None
        self._briefing.note(Note("report", f"the {role} made a new plan"))
        return self._adopt(reply)

    def _adopt(self, reply: PlanReply) -> PlanReply:
        if reply.subtasks and reply.confidence < SURE_ENOUGH:
            reply = self._make_sure(reply)
        self._current = reply
        return reply

    def _make_sure(self, reply: PlanReply) -> PlanReply:
        if confirm := self._briefing.confirm:
            if confirm(f"The model is not sure of this plan: {'; '.join(reply.in_words())}. Go ahead?"):
                return reply
            raise RefusalError("you turned the plan down; say more exactly what should be done")
        second = self._ask_for_plan("verifier", _SECOND_OPINION, _plan_part("Draft", reply))
        if second.refusal:
            raise RefusalError(f"the planner was unsure, and the verifier refused: {second.refusal}")
        self._briefing.note(Note("report", "the planner was unsure, so the verifier gave a second opinion"))
        return second

    def _ask_for_plan(self, role: str, *occasion: Part) -> PlanReply:
        self._kinds_known, self._asked_early = _kinds_seen(self._team), not self._team.belief.looked_round
        may_be_empty = role == "corrector" or self._team.belief.looked_round or bool(self._team.work_done())

        def check(reply: PlanReply) -> None:
            if reply.refusal:
                return
            self._team.check(self._with_prohibitions(reply))
            if not (reply.subtasks or reply.depends_on_room or may_be_empty):
                raise ValueError("give at least one subtask, set depends_on_room, or refuse")

        parts = [*self._team.how_to_plan(), *self._situation(), *occasion]
        reply: PlanReply = self._model.ask(
            build_prompt(role, parts), _reply_type(self._team.plan_type), check
        )
        if not reply.refusal:
            reply = self._with_prohibitions(reply)
            self._prohibitions = {key: getattr(reply, key) for key in _PROHIBITIONS if hasattr(reply, key)}
        return reply

    def _with_prohibitions(self, reply: PlanReply) -> PlanReply:
        """Carry earlier prohibitions over: they are the user's, so no later plan may lift them."""
        merged = {
            key: [*earlier, *(each for each in getattr(reply, key) if each not in earlier)]
            for key, earlier in self._prohibitions.items()
        }
        return reply.model_copy(update=merged)

    def _situation(self) -> list[Part]:
        done = _latest(self._team.work_done())
        return [
            instruction_part(self._briefing.instruction),
            self._team.surroundings(),
            *([trusted("Done and seen to be done", done)] if done else []),
        ]


def _kinds_seen(team: Team) -> set[str]:
    return {thing.kind for thing in team.belief.things.values() if thing.cut_from is None}


def _latest(lines: Iterable[str]) -> list[str]:
    """Keep the last 40 distinct lines, so that no prompt grows with the episode."""
    return list(dict.fromkeys(lines))[-40:]


def _plan_part(title: str, plan: PlanReply) -> Part:
    return trusted(title, [_work(plan)])


def _work(plan: PlanReply) -> str:
    return plan.model_dump_json(exclude=_REMARKS, exclude_defaults=True)
