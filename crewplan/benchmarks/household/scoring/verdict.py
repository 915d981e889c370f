"""Each part of a goal, met or not, with its sentence, its objects and the step that decided it."""

from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.parts import Part
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.benchmarks.household.scoring.unmet import sentence
from crewplan.core.goals.bans import Ban, KeepOut
from crewplan.core.goals.clauses import Effect
from crewplan.core.goals.words import Words
from crewplan.episodes.verdict import JudgedPart


def verdict(scorer: GoalScorer) -> list[JudgedPart]:
    words = Words(scorer.selection.labels)
    return list(dict.fromkeys(_judged(part, scorer.history, words) for part in scorer.parts()))


def _judged(part: Part, history: History, words: Words) -> JudgedPart:
    things = (part.finding.subject,) if part.finding and part.finding.subject in history.first else ()
    rule = part.fault in ("forbidden", "order", "early")
    if part.holds:
        text, step = _met(part, history, words)
        return JudgedPart(text[0].upper() + text[1:], True, step, things, rule)
    text, _, decided = sentence(part, history, words).rpartition(" (step ")
    return JudgedPart(text, False, int(decided.removesuffix(")")), things, rule)


def _met(part: Part, history: History, words: Words) -> tuple[str, int]:
    clause, finding, step = part.clause, part.finding, history.end if part.step is None else part.step
    if finding and finding.test and isinstance(clause, Effect):
        thing = history.first[finding.subject]
        while step and thing.id in history.moments[step - 1].things and finding.test(thing.id, step - 1):
            step -= 1
        return f"{history.names.get(thing.id, thing.kind)} is {words.aim(clause)}", step
    if isinstance(clause, Ban | KeepOut):
        return f"{f'{clause.by} was not' if clause.by else 'nobody was'} to {words.act(clause)}", step
    if part.fault == "forbidden":
        return f'"{words.statement(clause)}" was never true', step
    after = f', after "{words.statement(part.earlier)}"' if part.earlier else ""
    return words.statement(clause) + after, step
