"""Sort a goal's clauses as its instruction mentions them, since a model cannot learn an arbitrary order."""

import re

from crewplan.core.briefing import Vocabulary
from crewplan.core.goals.goal import Goal, selectors_of
from crewplan.core.goals.syntax import GoalModel
from crewplan.planner.household.reader.words import load_nouns

_LONGEST_NOUN = 4


def in_order_of_mention(goal: Goal, instruction: str, vocabulary: Vocabulary) -> Goal:
    """Sort `goal` by where each clause's subject is first named. Those that are never named come last."""
    if goal.labels():  # Clauses that share a label read best as they were written.
        return goal
    first = _first_mentions(instruction, vocabulary)

    def position(clause: GoalModel) -> int:
        subjects = [selector.type for _, selector in selectors_of(clause)][:1]
        found = (first[kind] for kinds in subjects for kind in kinds if kind in first)
        return min(found, default=len(instruction))

    return goal.model_copy(update={"goal": tuple(sorted(goal.goal, key=position))})


def _first_mentions(instruction: str, vocabulary: Vocabulary) -> dict[str, int]:
    """Map each type to the first word that names it. The longest noun counts, so a tissue box is no box."""
    nouns, words = load_nouns(tuple(vocabulary.kinds)), re.findall(r"\w+", instruction.lower())
    first: dict[str, int] = {}
    at = 0
    while at < len(words):
        size = next((n for n in range(_LONGEST_NOUN, 0, -1) if "".join(words[at : at + n]) in nouns), 1)
        if name := nouns.get("".join(words[at : at + size])):
            first = dict.fromkeys(name.kinds, at) | first
        at += size
    return first
