"""Clauses that cannot hold together, or that a ban rules out."""

from collections.abc import Sequence

from crewplan.benchmarks.household.scoring.deeds import Things
from crewplan.benchmarks.household.scoring.effects import is_able
from crewplan.benchmarks.household.scoring.prospects import Prospects
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.core.briefing import Vocabulary
from crewplan.core.goals.bans import MOVE, PUT, TOUCH, Ban, KeepOut
from crewplan.core.goals.clauses import Clear, Effect, Hold, Make, Put
from crewplan.core.goals.deeds import deed_of
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.words import Words
from crewplan.core.things import PIECES_OF, supports

_WITHIN = ("in", "inside", "on_top")


def between_clauses(first: Effect, second: Effect, room: Prospects, vocabulary: Vocabulary) -> str | None:
    """Why two clauses cannot both hold: they ask for the same objects in two states, or in two places."""
    selection, things, words = room.selection, room.things, room.words

    def ids(selectors: Sequence[Selector]) -> set[str]:
        return {key for selector in selectors for key in selection.picked(selector)}

    if isinstance(first, Clear | Hold):
        first, second = second, first
    if isinstance(second, Hold) and isinstance(first, Put):
        held = ids([second.hold])
        clash = len(held) == 1 and any(ids([each]) == held for each in first.subjects)
        clash = clash and things[min(held)].kind not in PIECES_OF
        return f"the goal both holds {words.thing(second.hold)} and puts it down" if clash else None
    if isinstance(second, Clear) and isinstance(first, Put) and first.relation in _WITHIN:
        # Labels leave a choice: one desk can be cleared on to another.
        sure = not selection.labels.of(second.clear) or len(ids([second.clear])) == 1
        clash = sure and ids(first.places) <= ids([second.clear.as_filter()])
        return f"the goal both clears {words.thing(second.clear)} and puts things there" if clash else None
    if isinstance(first, Make) and isinstance(second, Make):
        liquids = {first.liquid, second.liquid} - {None}
        exclusive = vocabulary.states[first.state] == second.state or len(liquids) > 1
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


def against_bans(clause: Effect, start: GoalScorer) -> str | None:
    """Why a clause that does not hold at the start cannot be brought about within the goal's bans."""
    for ban in start.goal.never:
        if isinstance(ban, KeepOut):
            clash = isinstance(clause, Put) and clause.room == ban.enter
        else:
            clash = _bars(ban, clause, start) if isinstance(ban, Ban) else ban == clause
        if clash and getattr(ban, "by", None) in (None, clause.by):
            words = Words(start.selection.labels)
            return f"this cannot be done unless {words.statement(ban)}, which is forbidden"
    return None


def _bars(ban: Ban, clause: Effect, start: GoalScorer) -> bool:
    selection = start.selection

    def covers(banned: Sequence[Selector], wanted: Sequence[Selector]) -> bool:
        named = {thing.id for thing in selection.things(wanted, 0, {})}
        # A ban on a label covers one object, so it is sure to bite only where the label has no choice.
        sure = (s for s in banned if not selection.labels.of(s) or len(selection.picked(s)) == 1)
        barred = selection.things((each.as_filter() for each in sure), 0, {})
        return not banned or (bool(named) and named <= {thing.id for thing in barred})

    if isinstance(clause, Hold):
        return ban.do in (TOUCH, MOVE) and covers(ban.what, [clause.hold])
    if isinstance(clause, Make):
        verb = start.history.vocabulary.verb_for(clause.state)
        key, barring = "make", ban.do in (TOUCH, verb and deed_of(verb))
    elif isinstance(clause, Put):
        marks = selection.things(clause.next_to, 0, {})
        if ban.what and any("pickup" in mark.abilities for mark in marks):
            return False  # The mark can be brought to the thing.
        placing = ban.do == PUT and covers(ban.to, clause.places if clause.relation in _WITHIN else ())
        key, barring = "put", placing or ban.do in (TOUCH, MOVE)
    else:
        return False
    return barring and any(
        covers(ban.what, [subject])
        and not start.judge.holds(clause.model_copy(update={key: (subject,)}), {}, 0)
        for subject in clause.subjects
    )
