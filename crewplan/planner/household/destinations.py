"""Where a thing may be put, for a subtask that names a place and for one that does not."""

from collections.abc import Sequence

from crewplan.core.actions import Action
from crewplan.core.observations import Sighting
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.grounding import Found, Grounding
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.lexicon import usual_places
from crewplan.planner.household.placing import can_hold
from crewplan.planner.household.plan import Subtask
from crewplan.planner.household.search import Want


def improves_on(job: Job, done: Job | None, belief: Belief) -> bool:
    """Whether the job puts a thing away in a more usual type of place than a finished one did."""
    if done is None or not (job.places and done.places):
        return False
    usual = usual_places(belief.things[job.thing].kind)
    new, old = (usual.index(each.places[0].rpartition("_")[0]) for each in (job, done))
    return new < old


class Destinations:
    def __init__(self, belief: Belief, grounding: Grounding, failures: Failures) -> None:
        self._belief, self._grounding, self._failures = belief, grounding, failures
        self._matcher = grounding.matcher

    def for_thing(self, subtask: Subtask, thing: Sighting) -> Found:
        if subtask.to is None:
            return self._usual(subtask, thing)
        named = self._grounding.find(subtask.to)
        places = named.names
        spills = self._matcher.groups[subtask.to].count == 1 and not self._matcher.is_acted_on(subtask.to)
        if places and spills and all(map(self._failures.doubts, places)):
            kind = self._belief.things[places[0]].kind  # another shelf will do, but not a desk
            places = tuple(other.name for other in self._matcher.matches(subtask.to) if other.kind == kind)
        places = tuple(place for place in places if place != thing.name)
        return Found(self._open_to(thing, places) or places, named.want, named.short)

    def _usual(self, subtask: Subtask, thing: Sighting) -> Found:
        source = self._matcher.groups[subtask.what].on
        taken_from = () if source is None else self._grounding.find(source).names
        for kind in usual_places(thing.kind):
            if self._matcher.bans.on_deed("put", thing.kind, kind):
                continue
            places = [
                place.name
                for place in self._belief.of_kinds([kind])
                if place.name not in taken_from and can_hold(place, thing)
            ]
            if usable := self._open_to(thing, places):
                return Found(usable)
            if not self._belief.looked_round:
                return Found((), Want((kind,)))
        return Found((), short=True)

    def _open_to(self, thing: Sighting, places: Sequence[str]) -> tuple[str, ...]:
        if not (self._failures.dead_ends or self._matcher.bans.all):
            return tuple(places)
        return tuple(place for place in places if not self._is_barred(thing, place))

    def _is_barred(self, thing: Sighting, place: str) -> bool:
        around = [self._belief.things[place], *self._belief.hosts(place)]
        script = [Action("OpenObject", (door.name,)) for door in around if is_shut(door)]
        script.append(Action("PutObject", (place,)))
        is_there = any(support.name == place for support in self._belief.supports(thing.name))
        banned = not is_there and self._matcher.bans.on_script(script, thing.name)
        return bool(banned or self._failures.dead_end_in(script, thing.name))
