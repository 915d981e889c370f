"""Whether a step broke a ban on an action or a room."""

from collections.abc import Iterable
from itertools import pairwise

from crewplan.benchmarks.household.scoring.history import History, origin
from crewplan.benchmarks.household.scoring.selection import Binding, Selection
from crewplan.core.goals.bans import TOUCH, Ban, KeepOut
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import BASINS


def breach(ban: Ban | KeepOut, history: History, selection: Selection, binding: Binding, step: int) -> str:
    """Who broke the ban in the step, and how, in words. Empty if nobody did."""
    moment = history.moments[step]
    if isinstance(ban, KeepOut):
        for robot, track in moment.tracks.items():
            rooms = (history.room_at(pose[:2]) for pose in track.poses)
            if ban.by in (None, robot) and any(old != new == ban.enter for old, new in pairwise(rooms)):
                return f"{robot} did"
        return ""

    def covers(selectors: tuple[Selector, ...], ids: Iterable[str]) -> bool:
        named = {thing.id for thing in selection.things((s.as_filter() for s in selectors), step, binding)}
        return not selectors or any(named & {key, origin(moment.things[key])} for key in ids)

    for deed in moment.deeds:
        if ban.by in (None, deed.robot) and ban.do in (TOUCH, *deed.words):
            # To put a thing down is to touch what takes it, and a basin is part of its sink.
            in_basin = deed.places and moment.things[deed.places[0]].kind in BASINS
            touched = deed.places[: 2 if in_basin else 1] if ban.do == TOUCH else ()
            if covers(ban.what, (*deed.objects, *touched)) and covers(ban.to, deed.places):
                return f"{deed.robot} did, with {deed.action}"
    return ""
