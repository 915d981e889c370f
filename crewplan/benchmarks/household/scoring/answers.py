"""Whether a team's answer to a question is right. An answer's first word counts; the rest explains it."""

import re

from crewplan.benchmarks.household.scoring.history import History, origin
from crewplan.benchmarks.household.scoring.parts import Part
from crewplan.benchmarks.household.scoring.selection import Selection
from crewplan.core.goals.clauses import HowMany, Question, Where
from crewplan.core.things import supports


def answered(question: Question, turn: int, truth: bool, history: History, selection: Selection) -> Part:
    """`turn` counts the goal's questions. `truth` is whether the clause of a `whether` held at the start."""
    right = _right_answers(question, truth, history, selection)
    word = re.search(r"[^\W_]{1,40}", history.answers[turn]) if turn < len(history.answers) else None
    said = f"it said {word[0]!r}" if word else "it gave no answer"
    holds = bool(word and word[0].casefold() in map(str.casefold, right))
    return Part(question, holds, "answer", instead=f"{said}; the right answer is {' or '.join(right)}")


def _right_answers(question: Question, truth: bool, history: History, selection: Selection) -> list[str]:
    if isinstance(question, HowMany):
        named = {thing.id for thing in selection.things([question.how_many], 0, {})}
        found = selection.fitting([question.how_many], 0, {})
        return [str(len({thing.id if thing.id in named else origin(thing) for thing in found}))]
    if isinstance(question, Where):
        start = history.moments[0].things
        chains = (list(supports(thing, start)) for thing in selection.fitting([question.where], 0, {}))
        kinds = (kind for chain in chains for kind in [place.kind for place in chain] or ["Floor"])
        return list(dict.fromkeys(kinds)) or ["nowhere"]
    return ["yes" if truth else "no"]
