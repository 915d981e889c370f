"""A plain sentence for each part of a goal that failed, with the step that decided it."""

from crewplan.benchmarks.household.scoring.clauses import Part
from crewplan.benchmarks.household.scoring.effects import Finding
from crewplan.benchmarks.household.scoring.history import History
from crewplan.core.goals.bans import Ban
from crewplan.core.goals.clauses import Effect, Make
from crewplan.core.goals.words import Words
from crewplan.geometry.relations import is_inside


def sentence(part: Part, history: History, words: Words) -> str:
    """It ends with "(step N)"."""
    text, step = _account(part, history, words)
    return f"{text[0].upper()}{text[1:]} (step {history.end if step is None else step})"


def _account(part: Part, history: History, words: Words) -> tuple[str, int | None]:
    said = words.statement(part.clause)
    earlier = words.statement(part.earlier) if part.earlier else ""
    if part.fault == "changed" and part.finding:
        key = part.finding.subject
        return f"nothing was to be done, but {_name(key, history)} was disturbed", _last_change(key, history)
    if part.finding and isinstance(part.clause, Effect):
        return _of_object(part.finding, part.clause, history, words)
    broken = said.replace(" is to ", " was not to ", 1) + ", but did"
    return {
        "false": f"it is not so that {said}",
        "never": f"it never came about that {said}" + (f", after {earlier}" if earlier else ""),
        "late": f"the deadline was missed: {said}",
        "early": f"too early, {said}; that was to wait until {earlier}",
        "duration": f"it did not last as long as asked and then end: {said}",
        "order": f"out of order, {said}; that was to wait until {earlier}",
        "forbidden": broken if isinstance(part.clause, Ban) else f"it was forbidden, but {said}",
        "answer": f"no right answer was given: {said}",
    }[part.fault], part.step


def _of_object(finding: Finding, clause: Effect, history: History, words: Words) -> tuple[str, int | None]:
    key, test = finding.subject, finding.test
    if test is None:
        return f"there is no {key} for this: {words.statement(clause)}", None
    subjects = [each for each in getattr(clause, "subjects", ()) if each.state or each.was]
    wanted = f"{_name(key, history)} should be {words.aim(clause)}" + (
        f", by {clause.by}" if clause.by else ""
    )
    wanted += f", as {words.any_of(subjects)}" if subjects else ""
    found = f"{wanted}, but it is {_standing(key, clause, bool(subjects), history)}"
    held = next((step for step in range(history.end - 1, -1, -1) if test(key, step)), None)
    if held is not None and not test(key, history.end):
        return f"{found}: that was undone", held + 1
    return found, _last_change(key, history)


def _standing(key: str, clause: Effect, with_states: bool, history: History) -> str:
    """How the object ends, and who last handled it if that matters."""
    things = history.moments[-1].things
    thing = things[key]
    if thing.cut_up:
        where = "in pieces"
    elif thing.place:
        where = f"{'in' if is_inside(thing, things[thing.place]) else 'on'} {_name(thing.place, history)}"
    else:
        where = f"held by {thing.held_by}" if thing.held_by else "where it was"
    states = ", ".join(sorted(thing.states)) or "not"
    text = (
        states
        if isinstance(clause, Make)
        else f"{where} and {states}"
        if with_states and thing.states
        else where
    )
    handler = clause.by and history.last_handler(key, history.end)
    return f"{text}, last handled by {handler}" if handler else text


def _name(key: str, history: History) -> str:
    return history.names.get(key) or f"an unseen {history.first[key].kind}"


def _last_change(key: str, history: History) -> int | None:
    versions = [moment.things.get(key) for moment in history.moments]
    return next((step for step in range(history.end, 0, -1) if versions[step] != versions[step - 1]), None)
