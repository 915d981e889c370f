"""A plain sentence for each part of a goal that failed, with the step that decided it."""

from collections.abc import Iterator

from crewplan.benchmarks.household.scoring.history import History, bodies
from crewplan.benchmarks.household.scoring.parts import Finding, Part
from crewplan.benchmarks.household.scoring.placing import home_of
from crewplan.benchmarks.household.scoring.selection import has_state
from crewplan.core.goals.bans import Ban, KeepOut
from crewplan.core.goals.clauses import OVERRUN_S, BaseClause, Effect, Make, Put, Visit
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.words import Words
from crewplan.core.things import PERSON, Thing
from crewplan.geometry.relations import is_inside


def sentence(part: Part, history: History, words: Words) -> str:
    """It ends with "(step N)". Where no step made the part fail, that is the last."""
    if part.finding and isinstance(part.clause, Effect):
        text, step = _of_object(part.finding, part.clause, history, words)
    elif part.finding:
        text = f"nothing was to be done, but {_name(part.finding.subject, history)} was disturbed"
        step = _last_change(part.finding.subject, history)
    else:
        text, step = _of_clause(part, words), part.step
    text = f"none of the choices was met; the nearest: {text}" if part.one_choice else text
    return f"{text[0].upper()}{text[1:]} (step {history.end if step is None else step})"


def _of_clause(part: Part, words: Words) -> str:
    clause = part.clause
    if isinstance(clause, Ban | KeepOut):
        who = f"{clause.by} was not" if clause.by else "nobody was"
        return f"{who} to {words.act(clause)}, but {part.instead.removeprefix(f'{clause.by} ')}"
    assert isinstance(clause, BaseClause)
    said, earlier = words.statement(clause), words.statement(part.earlier) if part.earlier else ""
    match part.fault:
        case "never":
            return f'"{said}" never came true' + (f' after "{earlier}"' if earlier else "")
        case "late":
            untimed = words.statement(clause.model_copy(update={"within": None}))
            return f'"{untimed}" took {part.instead}, and the deadline was {clause.within:g} s'
        case "early" | "order":
            return f'"{said}" came true too soon: it was to follow "{earlier}"'
        case "duration" if isinstance(clause, Effect) and clause.for_:
            state = words.statement(clause.model_copy(update={"within": None, "for_": None}))
            span = f"{clause.for_:g} to {clause.for_ + OVERRUN_S:g} s"
            return f'"{state}" was to last {span} and then end, but it {part.instead}'
        case "forbidden":
            return f'"{said}" was forbidden, but came true'
        case "answer":
            return f"{said.replace('says', 'was to say', 1)}, but {part.instead}"
    return f'"{said}" is not true'


def _of_object(finding: Finding, clause: Effect, history: History, words: Words) -> tuple[str, int | None]:
    key, test, selector, end = finding.subject, finding.test, finding.selector or Selector(), history.end
    if test is None:
        lack = "no" if getattr(clause, "count", 1) in (1, "all") else "no further"
        return f'there is {lack} {key} for "{words.statement(clause)}"', None
    things = history.moments[end].things
    pieces = bodies(things[key], things)
    shown = next((piece for piece in pieces if not test(piece.id, end)), pieces[0])
    aims = [*selector.state, words.aim(clause)]
    if isinstance(clause, Put) and clause.away and (home := home_of(things[key], things)):
        aims[-1] += f", in or on {home}"
    wanted = f"{_name(key, history)} should be {' and '.join(aims)}"
    wanted += f", having been {' and '.join(selector.was)}" if selector.was else ""
    wanted += f", by {clause.by}" if clause.by else ""
    facts = " and ".join(dict.fromkeys(_facts(shown, clause, selector, history)))
    found = f"{wanted}, but {'it' if shown.id == key else _name(shown.id, history)} {facts}"
    if test(key, end):
        return f"{found}, and has no place to itself", _last_change(key, history)
    held = next((step for step in range(end - 1, -1, -1) if test(key, step)), None)
    if held is not None:
        return f"{found}; it had been right, and that was undone", held + 1
    return found, None if isinstance(clause, Visit) else _last_change(shown.id, history)


def _facts(thing: Thing, clause: Effect, selector: Selector, history: History) -> Iterator[str]:
    """How the object ends, in those respects that the clause asks about. Each follows "it"."""
    if isinstance(clause, Visit):
        yield "is out of reach"
    elif not isinstance(clause, Make):
        about_rooms = isinstance(clause, Put) and clause.room and thing.place
        room = f" in the {history.room_at(thing.box.ground)}" if about_rooms else ""
        yield f"is {_whereabouts(thing, history)}{room}"
    elif not has_state(thing, clause.state):
        yield _lacking(thing, clause.state, history)
    elif clause.liquid not in (None, thing.liquid):
        yield f"holds {thing.liquid or 'something else'}"
    elif clause.using:
        yield f"became {clause.state} elsewhere"
    yield from (_lacking(thing, state, history) for state in selector.state if not has_state(thing, state))
    yield from (f"was never {state}" for state in selector.was if not history.had(thing, state, history.end))
    if clause.by and not isinstance(clause, Visit):
        handler = history.last_handler(thing, history.end)
        if handler != clause.by:
            yield f"was last handled by {handler}" if handler else "was never handled"


def _lacking(thing: Thing, state: str, history: History) -> str:
    opposite = history.vocabulary.states.get(state)
    return f"is {opposite}" if opposite in thing.states else f"is not {state}"


def _whereabouts(thing: Thing, history: History) -> str:
    if thing.place is None:
        return f"held by {thing.held_by}" if thing.held_by else "where it began"
    things = history.moments[-1].things
    place = things[thing.place]
    word = "in" if is_inside(thing, place) else "on top of" if thing.on_top else "on"
    word = "with" if place.kind == PERSON else word
    carried = f", which {place.held_by} holds" if place.held_by else ""
    return f"{word} {history.names.get(place.id) or f'some {place.kind}'}{carried}"


def _name(key: str, history: History) -> str:
    return history.names.get(key) or f"an unseen {history.first[key].kind}"


def _last_change(key: str, history: History) -> int | None:
    versions = [moment.things.get(key) for moment in history.moments]
    return next((step for step in range(history.end, 0, -1) if versions[step] != versions[step - 1]), None)
