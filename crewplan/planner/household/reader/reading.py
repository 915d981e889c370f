"""From text to plan: tokens, clauses, steps, bans."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import RefusalError
from crewplan.core.things import RoomKind
from crewplan.planner.household.plan import Plan
from crewplan.planner.household.reader.bans import enforce
from crewplan.planner.household.reader.clauses import parse
from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.discourse import Discourse
from crewplan.planner.household.reader.guesses import second_guesses
from crewplan.planner.household.reader.planning import essential, to_plan
from crewplan.planner.household.reader.rooms import check_rooms, is_room
from crewplan.planner.household.reader.tokens import tokenize
from crewplan.planner.household.reader.words import load_words

#: In characters.
LONGEST_INSTRUCTION = 1000


@dataclass(frozen=True)
class Reading:
    plan: Plan
    #: Words that were accepted but have no effect, such as "red" and "gently".
    ignored: tuple[str, ...] = ()
    #: Each misspelling, with the word that it was read as.
    respelt: tuple[tuple[str, str], ...] = ()


def read(text: str, vocabulary: Vocabulary, house: Collection[RoomKind] = ()) -> Reading:
    """What `text` asks for. Raises `RefusalError` if it is unclear or impossible.

    No scene is consulted, apart from the kinds of room in a `house`.
    """
    if len(text) > LONGEST_INSTRUCTION:
        raise RefusalError(f"the instruction has {len(text)} characters; the most is {LONGEST_INSTRUCTION}")
    words = load_words(tuple(vocabulary.kinds))
    tokens = tokenize(text, words)
    try:
        return _interpret(Cursor(tokens, words), vocabulary, house)
    except RefusalError:
        readings = []
        for guess in second_guesses(tokens, words):
            with suppress(RefusalError):
                reading = _interpret(Cursor(guess, words), vocabulary, house)
                # A guess that only lets words be passed over has mended nothing.
                if all((t.typed, t.word) in reading.respelt for t in guess if t not in tokens):
                    readings.append(reading)
        if not readings or any(reading.plan != readings[0].plan for reading in readings):
            raise
        return readings[0]


def _interpret(cursor: Cursor, vocabulary: Vocabulary, house: Collection[RoomKind]) -> Reading:
    said = " ".join(token.word for token in cursor.tokens)
    discourse = Discourse(vocabulary, cursor.words.surfaces, in_house=bool(house))
    discourse.read(parse(cursor))
    steps = essential(discourse.steps)
    if not steps or (discourse.excuse and all(step.do == "visit" for step in steps)):
        raise discourse.excuse or RefusalError(
            'the instruction asks for nothing that the robots can do; give an order such as "open the fridge"'
        )
    plan, rooms = to_plan(steps, enforce(discourse.bans, steps))
    ignored = [*map(cursor.as_typed, _merged(cursor.passed)), *discourse.ignored]
    if house:
        check_rooms(said, rooms, house)
        if any(group.room and "Floor" in group.kinds for group in plan.groups):
            raise RefusalError("I cannot tell one room's floor from another's. Name a piece of furniture")
        ignored = [phrase for phrase in ignored if not is_room(phrase)]
    passed = {index for span in cursor.passed for index in span}
    respelt = [(t.typed, t.word) for index, t in enumerate(cursor.tokens) if t.typed and index not in passed]
    return Reading(plan, tuple(dict.fromkeys(filter(None, ignored))), tuple(dict.fromkeys(respelt)))


def _merged(spans: list[range]) -> list[range]:
    merged: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(span.stop, merged[-1].stop))
        else:
            merged.append(span)
    return merged
