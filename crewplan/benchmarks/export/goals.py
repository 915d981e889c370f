"""Instruction to goal: what `pacv` asks a model, answered with the task's own goal. Nothing is played."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate

from crewplan.benchmarks.export.example import Example, UnfitError
from crewplan.benchmarks.export.mentions import in_order_of_mention
from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.telling import told_goal
from crewplan.core.briefing import Briefing, Vocabulary
from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.errors import RefusalError
from crewplan.core.goals.goal import Goal
from crewplan.core.goals.syntax import to_line
from crewplan.core.model import Prompt
from crewplan.core.records import EpisodeRecord
from crewplan.core.things import Scene
from crewplan.envs.household.scenes.library import find_scene
from crewplan.episodes.settings import EpisodeSettings
from crewplan.planner.belief import Belief
from crewplan.planner.household.language.offline import read_order
from crewplan.planner.household.language.prompts import plan_parts
from crewplan.planner.household.language.reply import GoalReply
from crewplan.planner.household.language.situation import situation_parts
from crewplan.planner.llm.exchange import Answer
from crewplan.planner.llm.replies import read_reply
from crewplan.planner.pacv.short_source import short_prompt
from crewplan.planner.prompts import build_prompt, instruction_part, with_new_order

#: One short prompt in this many is that of a team which has looked round, so that a model learns both.
_LOOKED_ROUND = 3
_LISTS = ("goal", "order", "never")


def goal_examples(settings: EpisodeSettings, short: bool, plan: GoalReply | None = None) -> list[Example]:
    """One episode's examples. A bare instruction gets a model's `plan`, or else the offline reader's."""
    case = settings.case
    if not isinstance(case, HouseholdCase):
        raise UnfitError("a task that cannot be played" if case.flaw else "not a household task")
    scene = find_scene(case.file or case.scene, case.extension)
    robots, deadline_s = ROBOT_NAMES[: settings.robots], case.timing.deadline_s if case.timing else None
    briefing = Briefing(case.instruction, robots, case.vocabulary(), rooms=scene.rooms, deadline_s=deadline_s)
    try:
        if case.goal:
            replies = dict(_as_told(case, scene, briefing.vocabulary))
        else:
            replies = {case.instruction: plan or _reply(read_order(briefing).goal)}
        for reply in replies.values():
            reply.check(briefing.vocabulary, (), briefing.robots)
    except RefusalError:
        raise UnfitError("an instruction that the offline reader refuses") from None
    except ValueError:
        raise UnfitError("a goal that a model may not give, such as one with an object's id") from None
    if not short:  # A later long prompt tells of the work so far, which only playing would show.
        return [Example.of(_long(briefing), replies[case.instruction])]
    kinds = [thing.kind for thing in scene.things]
    return [Example.of(_short(said, briefing.vocabulary, kinds), reply) for said, reply in replies.items()]


def models_plan(record: EpisodeRecord) -> GoalReply | None:
    """The first plan that `pacv` accepted from a model in this episode, if any."""
    for call in record.model_calls:
        if call.role == "planner" and call.reply and not call.error:
            with suppress(ValueError):
                return read_reply(Answer(text=call.reply), GoalReply)
    return None


def _as_told(case: HouseholdCase, scene: Scene, vocabulary: Vocabulary) -> Iterator[tuple[str, GoalReply]]:
    """Yield all that has been said and its goal, at the start and after each new order.

    The scored goal would teach a model to guess at answers and changes of mind that it has not heard.
    """
    later = sorted(case.new_orders, key=lambda order: order.at_s)
    texts = accumulate((order.says for order in later), with_new_order, initial=case.instruction)
    for said, clauses in zip(texts, [case.told, *(order.told for order in later)], strict=True):
        yield said, _reply(in_order_of_mention(told_goal(case, scene, clauses), said, vocabulary))


def _reply(goal: Goal) -> GoalReply:
    return GoalReply.model_validate({key: list(map(to_line, getattr(goal, key))) for key in _LISTS})


def _short(said: str, vocabulary: Vocabulary, kinds: Iterable[str]) -> Prompt:
    has_looked = zlib.crc32(said.encode()) % _LOOKED_ROUND == 0
    return short_prompt("planner", said, vocabulary, kinds if has_looked else ())


def _long(briefing: Briefing) -> Prompt:
    situation = situation_parts(briefing, Belief(briefing.rooms))
    return build_prompt(
        "planner", [*plan_parts(briefing), instruction_part(briefing.instruction), *situation]
    )
