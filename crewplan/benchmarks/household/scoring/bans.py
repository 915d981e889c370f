"""Whether a step broke a ban on an action or a room."""

from collections.abc import Iterator
from itertools import pairwise

from crewplan.benchmarks.household.scoring.history import Deed, History, carried_with, origin
from crewplan.benchmarks.household.scoring.selection import Binding, Selection
from crewplan.core.goals.bans import DEED_FOR_STATE, MOVE, POUR, PUT, THROW, TOUCH, Ban, KeepOut
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import Thing, supports


def breaks(ban: Ban | KeepOut, history: History, selection: Selection, binding: Binding, step: int) -> bool:
    if step == 0:
        return False
    moment = history.moments[step]
    if isinstance(ban, KeepOut):
        paths = (path for robot, path in moment.paths.items() if ban.by in (None, robot))
        rooms = (pairwise(map(history.room_at, path)) for path in paths)
        return any(before != after == ban.enter for each in rooms for before, after in each)

    def covers(selectors: tuple[Selector, ...], things: list[Thing]) -> bool:
        named = {thing.id for thing in selection.things((s.as_filter() for s in selectors), step, binding)}
        return any(not selectors or not named.isdisjoint((thing.id, origin(thing))) for thing in things)

    for deed in (part for each in moment.deeds for part in _parts_of(each, history, step)):
        if ban.by in (None, deed.robot) and ban.do in (TOUCH, *_words_for(deed, history, step)):
            things, places = _objects_of(deed, history, step)
            if covers(ban.what, things + places[:1] * (ban.do == TOUCH)) and (
                not ban.to or covers(ban.to, places)
            ):
                return True
    return False


def _parts_of(deed: Deed, history: History, step: int) -> Iterator[Deed]:
    """The deed, and the plainer ones that a throw or a pour amounts to."""
    yield deed
    if deed.do not in (THROW, POUR) or deed.held is None:
        return
    if deed.do == THROW:
        yield Deed(deed.robot, PUT, None, deed.held)
    before, things = history.moments[step - 1].things, history.moments[step].things
    for key in (*carried_with(deed.held, before), *filter(None, [deed.target])):
        gained = things[key].states - before.get(key, things[key]).states
        yield from (
            Deed(deed.robot, DEED_FOR_STATE[state], key, None) for state in gained & DEED_FOR_STATE.keys()
        )


def _words_for(deed: Deed, history: History, step: int) -> Iterator[str]:
    """To crack an egg is both to slice it and to break it."""
    yield deed.do
    states = history.moments[step].things[deed.target].states if deed.target else frozenset()
    if deed.do in ("slice", "break") and states >= {"sliced", "broken"}:
        yield from ("slice", "break")


def _objects_of(deed: Deed, history: History, step: int) -> tuple[list[Thing], list[Thing]]:
    """What the deed was done to and, for a put, what that came to be in or on, from the innermost."""
    before, things = history.moments[step - 1].things, history.moments[step].things
    if deed.do == PUT and deed.held:
        place = things[deed.target] if deed.target else next(t for t in things.values() if t.kind == "Floor")
        return [things[key] for key in carried_with(deed.held, before)], [place, *supports(place, things)]
    if deed.do in (THROW, POUR):
        return [things[key] for key in (deed.held, deed.target) if key], []
    if deed.target is None:
        return [], []
    if deed.do == MOVE:
        return [things[key] for key in carried_with(deed.target, things)], []
    target = things[deed.target]
    return [target, *([things[target.controls]] if target.controls else [])], []
