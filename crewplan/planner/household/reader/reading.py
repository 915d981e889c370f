"""From text to goal. Every word is used, or listed as passed over, or else the order is refused."""

from collections.abc import Collection
from dataclasses import dataclass

from crewplan.core.briefing import Vocabulary
from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.goals.goal import Goal
from crewplan.core.things import RoomKind
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.discourse import Meaning, interpret
from crewplan.planner.household.reader.planning import to_goal
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.sentences import parse
from crewplan.planner.household.reader.words import Lexicon

#: In characters.
LONGEST_INSTRUCTION = 1000


@dataclass(frozen=True)
class Reading:
    goal: Goal
    #: A sentence for each thing that was passed over, and each choice that the words left open.
    assumptions: tuple[str, ...] = ()


def read(
    text: str, vocabulary: Vocabulary, house: Collection[RoomKind] = (), robots: Collection[str] = ROBOT_NAMES
) -> Reading:
    """Work out what `text` asks for. Raise `RefusalError` if it is unclear or impossible.

    No scene is consulted, apart from the kinds of room in a `house`.
    """
    meaning = meaning_of(text, vocabulary, house, robots)
    return Reading(to_goal(meaning, text), tuple(dict.fromkeys(meaning.assumptions)))


def meaning_of(
    text: str, vocabulary: Vocabulary, house: Collection[RoomKind] = (), robots: Collection[str] = ROBOT_NAMES
) -> Meaning:
    if len(text) > LONGEST_INSTRUCTION:
        raise refusal("too_long", text, length=len(text), most=LONGEST_INSTRUCTION)
    lexicon = Lexicon(vocabulary)
    cursor = Cursor(text, lexicon, house)
    meaning = interpret(parse(cursor, robots), lexicon)
    if not (meaning.steps or meaning.questions):
        raise refusal("no_order", text)
    meaning.assumptions[:0] = cursor.assumptions
    return meaning
