"""A goal's `never` list as rules about actions. A forbidden state bans whatever would bring it about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from crewplan.core.errors import RefusalError
from crewplan.core.goals import clauses
from crewplan.core.goals.bans import MOVE, PUT, TOUCH, Ban, Forbidden, KeepOut
from crewplan.core.goals.clauses import Clause, Relation
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.words import Words
from crewplan.core.things import WHOLE_OF, RoomKind
from crewplan.planner.household.grounding.selection import Selection

ENTER = "enter"


@dataclass(frozen=True)
class Rule:
    #: As in a ban, or `enter`, or `become` and a state.
    do: str
    #: The rule in words, as the cause of a refusal.
    reason: str
    #: Empty: anything, and anywhere.
    what: tuple[Selector, ...] = ()
    to: tuple[Selector, ...] = ()
    relation: Relation = "in"
    room: RoomKind | None = None
    by: str | None = None
    #: It applies only while all of these hold.
    during: tuple[Clause, ...] = ()


def becoming(state: str, liquid: str | None = None) -> str:
    return f"become {state} with {liquid}" if liquid else f"become {state}"


def rules_of(forbidden: Forbidden, selection: Selection) -> list[Rule]:
    words = Words(selection.labels)
    if isinstance(forbidden, Ban | KeepOut):
        said = f"you said {f'that {forbidden.by} is ' if forbidden.by else ''}not to"
        if isinstance(forbidden, KeepOut):
            return [Rule(ENTER, f"{said} enter the {forbidden.enter}", room=forbidden.enter, by=forbidden.by)]
        where = f" in/on {words.any_of(forbidden.to)}" if forbidden.to else ""
        reason = (
            f"{said} {forbidden.do.replace('_', ' ')} {words.any_of(forbidden.what) or 'anything'}{where}"
        )
        return [Rule(forbidden.do, reason, forbidden.what, forbidden.to, by=forbidden.by)]
    base = Rule(TOUCH, f"you said that it must never be that {words.statement(forbidden)}")
    return list(_against(forbidden, base, selection))


def _against(clause: Clause, rule: Rule, selection: Selection) -> Iterator[Rule]:
    rule = replace(rule, by=getattr(clause, "by", None))
    match clause:
        case clauses.Make():
            yield from _on_subjects(clause.subjects, replace(rule, do=becoming(clause.state, clause.liquid)))
        case clauses.Put():
            places = (Selector(room=clause.room),) if clause.room else clause.places
            yield from _on_subjects(
                clause.subjects, replace(rule, do=PUT, to=places, relation=clause.relation)
            )
        case clauses.Hold():
            yield from _on_subjects((clause.hold,), replace(rule, do=MOVE))
        case clauses.Clear():
            yield replace(rule, do=MOVE, what=(Selector(from_=(clause.clear,)),))
        case clauses.Exists():
            wholes = tuple(WHOLE_OF[kind] for kind in selection.kinds([clause.exists]) if kind in WHOLE_OF)
            yield from [replace(rule, do=becoming("sliced"), what=(Selector(type=wholes),))] if wholes else []
            for state in (*clause.exists.state, *clause.exists.was):
                yield replace(rule, do=becoming(state), what=(_whatever_state(clause.exists),))
        case clauses.Either() | clauses.Once():
            for _, each in clause.children:
                yield from _against(each, rule, selection)
        case clauses.All():
            for each in clause.all:
                others = tuple(other for other in clause.all if other is not each)
                yield from _against(each, replace(rule, during=(*rule.during, *others)), selection)
        case clauses.Order():
            yield from _against(clause.order[-1], replace(rule, during=clause.order[:-1]), selection)
        case _:
            raise RefusalError(f"{rule.reason}, and pacv cannot see to that. Ban an action or a room instead")


def _on_subjects(subjects: tuple[Selector, ...], rule: Rule) -> Iterator[Rule]:
    """Of "no dirty mug in the cabinet", the state counts as it is at the time."""
    for subject in subjects:
        state = (clauses.Exists(exists=subject),) if subject.state or subject.was else ()
        yield replace(rule, what=(_whatever_state(subject),), during=(*rule.during, *state))


def _whatever_state(selector: Selector) -> Selector:
    return selector.model_copy(update={"state": (), "was": ()})
