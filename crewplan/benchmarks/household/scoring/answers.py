"""Whether a team's answer to a question is right. An answer's first word counts; the rest explains it."""

import re

from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.selection import Selection
from crewplan.core.goals.clauses import HowMany, Question, Where


def is_answered(
    question: Question, answer: str, truth: bool | None, history: History, selection: Selection
) -> bool:
    """`truth` is whether the clause of a `whether` held at the start."""
    said = re.split(r"[\W_]+", answer.strip().casefold())[0]
    start = history.moments[0].things
    if not isinstance(question, HowMany | Where):
        return said == ("yes" if truth else "no")
    subject = question.how_many if isinstance(question, HowMany) else question.where
    things = [thing for thing in selection.fitting([subject], 0, {}) if not thing.cut_up]
    if isinstance(question, HowMany):
        return said == str(len(things))
    places = {start[thing.place].kind if thing.place else "Floor" for thing in things}
    return said in map(str.casefold, places or {"nowhere"})
