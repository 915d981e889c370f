"""A language model as the plan source. Its prompts hold our own text, the instruction and typed facts."""

from collections.abc import Iterable
from dataclasses import replace

from crewplan.core.briefing import Briefing, Note
from crewplan.core.errors import RefusalError
from crewplan.core.model import Model, Prompt
from crewplan.core.observations import Message
from crewplan.core.questions import NO, YES, Question
from crewplan.planner.asking import settle
from crewplan.planner.pacv.plan_source import PlanSource
from crewplan.planner.pacv.replies import PlanReply
from crewplan.planner.pacv.team import ModelTeam, Status, Team
from crewplan.planner.prompts import Part, build_prompt, instruction_part, trusted, with_new_order

#: A plan with less confidence than this is put to the user, or to the verifier's model.
SURE_ENOUGH = 0.5
_MOST_NEWS = 3
_MOST_ADVICE = 2

_AGAIN = Part("", "Give a whole plan for what is still to do.", "sealed")
_ADVISE = Part(
    "",
    "The robots are stuck on the obstacles listed. If another way still does what the person asked, plan it. "
    "If not, give no work: they will report what could not be done.",
    "sealed",
)
_SECOND_OPINION = Part(
    "",
    "Another planner was unsure of the draft shown. Give the plan that you believe is right, or refuse if "
    "the instruction is too unclear to act on.",
    "sealed",
)


class ModelSource(PlanSource):
    def __init__(self, briefing: Briefing, model: Model, team: ModelTeam) -> None:
        self._briefing, self._model, self._team = briefing, model, team
        self._news_left, self._advice_left = _MOST_NEWS, _MOST_ADVICE
        self._kinds_known: set[str] = set()
        #: Whether the last plan was asked for before the look round had ended.
        self._asked_early = True
        #: The plan in force, and the latest one of all, which has every ban so far.
        self._current: PlanReply
        self._latest: PlanReply | None = None
        #: The option that settled each question, by the question's options.
        self._settled: dict[frozenset[str], str] = {}

    def plan(self, team: Team) -> object:
        reply = self._ask_for_plan("planner")
        if reply.refusal:
            raise _refused("the model refused", reply)
        self._current = self._make_sure(self._settle(reply))
        self._note_assumptions()
        return self._current.plan

    def on_order(self, order: Message) -> object | None:
        instruction = with_new_order(self._briefing.instruction, order.text)
        self._briefing = replace(self._briefing, instruction=instruction)
        reply = self._ask_again("planner")
        if reply.refusal:
            raise _refused("the model refused", reply)
        return self._replace_plan("planner", self._settle(reply))

    def on_news(self) -> object | None:
        if not (self._current.looks_first and self._news_left and self._team.belief.looked_round):
            return None
        news = sorted(_kinds_seen(self._team) - self._kinds_known)
        if not (news or self._asked_early):
            return None
        self._news_left -= 1
        reply = self._ask_again("planner", trusted("Newly seen types", [" ".join(news)]))
        if reply.refusal:  # The plan so far was only a beginning, so to finish it would not be "done".
            raise _refused("the model refused", reply)
        return self._replace_plan("planner", self._settle(reply))

    def advise(self, status: Status) -> object | None:
        if not self._advice_left:
            return None
        self._advice_left -= 1
        obstacles = _latest([*status.problems, *self._team.dead_ends()])
        reply = self._ask_again("corrector", trusted("Obstacles", obstacles), _ADVISE)
        if reply.refusal:
            self._briefing.note(Note("report", f"the corrector gave no new plan: {reply.refusal}"))
            return None
        reply = self._settle(reply)
        return None if reply.is_idle else self._replace_plan("corrector", reply)

    def _ask_again(self, role: str, *occasion: Part) -> PlanReply:
        return self._ask_for_plan(role, trusted("The plan so far", _lines(self._current)), *occasion, _AGAIN)

    def _replace_plan(self, role: str, reply: PlanReply) -> object | None:
        if _lines(reply) == _lines(self._current):
            self._current = reply
            self._note_assumptions()
            return None
        self._briefing.note(Note("report", f"the {role} made a new plan"))
        self._current = self._make_sure(reply)
        self._note_assumptions()
        return self._current.plan

    def _note_assumptions(self) -> None:
        for sentence in self._current.assumed():
            self._briefing.note(Note("assumed", sentence))

    def _settle(self, reply: PlanReply) -> PlanReply:
        """Get an answer to the reply's question. Nobody is asked the same thing twice."""
        question = reply.open_question()
        if question is None:
            return reply
        options = frozenset(question.options)
        if options not in self._settled:
            self._settled[options] = settle(self._briefing, question)
        return reply.answered(self._settled[options])

    def _make_sure(self, reply: PlanReply) -> PlanReply:
        if reply.confidence >= SURE_ENOUGH or not reply.work():
            return reply
        question = Question(f"The model is not sure of this plan: {'; '.join(reply.in_words())}. Go ahead?")
        answer = self._briefing.ask(question) if self._briefing.ask else None
        if answer == YES:
            return reply
        if answer == NO:
            raise RefusalError("you turned the plan down; say more exactly what should be done")
        second = self._ask_for_plan("verifier", trusted("Draft", _lines(reply)), _SECOND_OPINION)
        if second.refusal:
            raise _refused("the planner was unsure, and the verifier refused", second)
        self._briefing.note(Note("report", "the planner was unsure, so the verifier gave a second opinion"))
        return self._settle(second)

    def _ask_for_plan(self, role: str, *occasion: Part) -> PlanReply:
        team = self._team
        self._kinds_known, self._asked_early = _kinds_seen(team), not team.belief.looked_round
        may_be_empty = role == "corrector" or bool(team.work_done())

        def check(reply: PlanReply) -> None:
            if reply.refusal:
                return
            if reply.refusal_kind:
                raise ValueError("refusal_kind goes with a refusal, which gives the reason")
            team.check(reply)
            will_look = reply.looks_first and not team.belief.looked_round
            if not (reply.work() or reply.open_question() or will_look or may_be_empty):
                raise ValueError("the plan is empty. Say what is to be done, or refuse")

        reply = self._model.ask(self._prompt(role, occasion), team.reply_type, check)
        if not reply.refusal:
            self._latest = reply = reply.with_bans_of(self._latest) if self._latest else reply
        return reply

    def _prompt(self, role: str, occasion: Iterable[Part]) -> Prompt:
        team = self._team
        known = {
            "Done and seen to be done": team.work_done(),
            "Settled with the person": self._settled.values(),
        }
        parts = [
            *team.how_to_plan(),
            instruction_part(self._briefing.instruction),
            *team.surroundings(),
            *(trusted(title, _latest(lines)) for title, lines in known.items() if lines),
            *occasion,
        ]
        return build_prompt(role, parts)


def _lines(reply: PlanReply) -> list[str]:
    return [*reply.work(), *reply.bans()]


def _refused(who: str, reply: PlanReply) -> RefusalError:
    return RefusalError(f"{who}: {reply.refusal}", reply.refusal_kind or "unclear")


def _kinds_seen(team: Team) -> set[str]:
    return {thing.kind for thing in team.belief.things.values() if thing.cut_from is None}


def _latest(lines: Iterable[str]) -> list[str]:
    """Keep the last 40 distinct lines, so that no prompt grows with the episode."""
    return list(dict.fromkeys(lines))[-40:]
