"""Clauses that cannot hold together, or that a ban rules out."""

from collections.abc import Sequence

from crewplan.benchmarks.household.scoring.deeds import Things
from crewplan.benchmarks.household.scoring.effects import is_able
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.benchmarks.household.scoring.selection import Selection
from crewplan.core.briefing import Vocabulary
from crewplan.core.goals.bans import MOVE, PUT, TOUCH, Ban, KeepOut, deed_of
from crewplan.core.goals.clauses import Clear, Effect, Hold, Make, Put
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.words import Words
from crewplan.core.things import PIECES_OF, supports

_WITHIN = ("in", "inside", "on_top")


def between_clauses(
    first: Effect, second: Effect, selection: Selection, things: Things, vocabulary: Vocabulary
) -> str | None:
    """Why two clauses cannot both hold: they ask for the same objects in two states, or in two places."""
    words = Words(selection.labels)

    def ids(selectors: Sequence[Selector]) -> set[str]:
        return {thing.id for thing in selection.things(selectors, 0, {})}

    if isinstance(first, Clear):
        first, second = second, first
    if isinstance(second, Clear) and isinstance(first, Put) and first.relation in _WITHIN:
        clash = ids(first.places) <= ids([second.clear])
        return f"the goal both clears {words.thing(second.clear)} and puts things there" if clash else None
    if isinstance(first, Make) and isinstance(second, Make):
        exclusive = vocabulary.states[first.state] == second.state
    elif isinstance(first, Put) and isinstance(second, Put):
        exclusive = _are_elsewhere(first, second, [ids(first.places), ids(second.places)], things)
    else:
        return None
    pairs = [(one, other) for one in first.subjects for other in second.subjects] if exclusive else []
    for one, other in pairs:
        pools = [
            {key for key in ids([subject]) if is_able(things[key], clause, things)}
            for subject, clause in ((one, first), (other, second))
        ]
        counts = first.count, second.count
        wanted = sum(
            len(pool) if count == "all" else count for pool, count in zip(pools, counts, strict=True)
        )
        label = selection.labels.of(one)
        too_few = wanted > len(pools[0] | pools[1]) or (label and label == selection.labels.of(other))
        # Under a number one piece stands for its whole, so slices can be in two places.
        divisible = "all" not in counts and any(things[key].kind in PIECES_OF for key in pools[0])
        if all(pools) and too_few and not divisible:
            return f"two clauses of the goal ask for {words.thing(one)} in ways that cannot both hold"
    return None


def _are_elsewhere(first: Put, second: Put, places: list[set[str]], things: Things) -> bool:
    if first.room and second.room:
        return first.room != second.room
    if not {first.relation, second.relation} <= {*_WITHIN}:
        return False
    if any("pickup" in things[key].abilities for key in places[0] | places[1]):
        return False  # One place can be carried into the other.
    around = [each | {outer.id for key in each for outer in supports(things[key], things)} for each in places]
    return around[0].isdisjoint(around[1]) or {first.relation, second.relation} == {"inside", "on_top"}


def against_bans(clause: Effect, start: GoalScorer, vocabulary: Vocabulary) -> str | None:
    """Why a clause that does not hold at the start cannot be brought about within the goal's bans."""
    selection = start.selection

    def covers(banned: Sequence[Selector], wanted: Sequence[Selector]) -> bool:
        named = {thing.id for thing in selection.things(wanted, 0, {})}
        barred = selection.things((each.as_filter() for each in banned), 0, {})
        return not banned or (bool(named) and named <= {thing.id for thing in barred})

    verb = vocabulary.verb_for(clause.state) if isinstance(clause, Make) else None
    deeds = {TOUCH, deed_of(verb) if verb else None} if isinstance(clause, Make) else {TOUCH, MOVE}
    subjects = (
        clause.subjects
        if isinstance(clause, Put | Make)
        else [clause.hold]
        if isinstance(clause, Hold)
        else []
    )
    for ban in start.goal.never:
        if isinstance(ban, KeepOut):
            clash = isinstance(clause, Put) and clause.room == ban.enter
        elif isinstance(ban, Ban):
            placing = isinstance(clause, Put) and ban.do == PUT and covers(ban.to, clause.places)
            clash = bool(subjects) and (ban.do in deeds or placing) and covers(ban.what, subjects)
        else:
            clash = ban == clause
        if clash and getattr(ban, "by", None) in (None, clause.by):
            return f"this cannot be done unless {Words(selection.labels).statement(ban)}, which is forbidden"
    return None
