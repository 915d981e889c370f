"""Where a thing may be put, for a subtask that names a place and for one that does not."""

from collections import defaultdict
from collections.abc import Sequence

from crewplan.core.actions import Action
from crewplan.core.goals.goal import Path
from crewplan.core.observations import Sighting
from crewplan.core.things import CONTAINERS, HOLLOW
from crewplan.geometry.relations import between
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.grounding.grounding import Found, Grounding
from crewplan.planner.household.grounding.placement import lies
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.plan.subtasks import Subtask
from crewplan.planner.household.search.lexicon import usual_places
from crewplan.planner.household.search.search import Want
from crewplan.planner.household.skills.placing import can_hold

_VERBS = {"on_top": "PutOnTop", "next_to": "PutNextTo"}


def improves_on(job: Job, done: Job | None, belief: Belief) -> bool:
    """Whether the job puts a thing away in a more usual type of place than a finished one did."""
    if done is None or not (job.places and done.places):
        return False
    usual = (*usual_places(belief.things[job.thing].kind), "Floor")
    new, old = (usual.index(each.places[0].rpartition("_")[0]) for each in (job, done))
    return new < old


class Destinations:
    """The answers of one review, in which things that must be apart take their places in turn."""

    def __init__(self, belief: Belief, grounding: Grounding, failures: Failures) -> None:
        self._belief, self._grounding, self._failures = belief, grounding, failures
        self._matcher = grounding.matcher
        self._taken: defaultdict[Path, set[str]] = defaultdict(set)
        self._suitable: dict[tuple[tuple[str, ...], str, str], tuple[str, ...]] = {}

    def for_thing(self, subtask: Subtask, thing: Sighting) -> Found:
        if subtask.room:
            return Found(())
        if subtask.to is None:
            return self._usual(subtask, thing) if subtask.do == "put" else Found(())
        named, matcher = self._grounding.find(subtask.to), self._matcher
        places = tuple(place for place in named.names if place != thing.name)
        if subtask.do == "hold" or subtask.relation == "next_to":
            return Found(self._open_to(subtask, thing, places) or places, named.want, named.short)
        spills = matcher.groups[subtask.to].count == 1 and not (matcher.work[subtask.to] or matcher.exact)
        if places and spills and all(map(self._failures.doubts, places)):
            kind = self._belief.things[places[0]].kind  # another shelf will do, but not a desk
            places = tuple(other.name for other in matcher.matches(subtask.to) if other.kind == kind)
        if not matcher.exact and (sources := matcher.groups[subtask.what].sources):
            began_in = {each.name for each in self._belief.first_supports(thing.name)}
            taken_from = matcher.selection.sources(sources) & began_in
            places = tuple(place for place in places if place not in taken_from) or places
        places = self._receptacles(subtask, thing, places)
        usable = self._open_to(subtask, thing, places)
        if subtask.apart:
            usable = places = self._of_its_own(subtask, thing, usable)
        if not usable and not self._belief.looked_round:
            return Found((), named.want or Want(matcher.kinds[subtask.to]))
        return Found(usable or places, named.want, named.short or not (places or named.want))

    def _receptacles(self, subtask: Subtask, thing: Sighting, places: Sequence[str]) -> tuple[str, ...]:
        """Put a sink's basin for the sink, and prefer places that suit the thing and need not be clear."""
        key = tuple(places), thing.kind, subtask.relation
        if key not in self._suitable:
            basins = {t.place: t for t in self._belief.of_kinds(("SinkBasin", "BathtubBasin")) if t.place}
            found = [basins.get(name) or self._belief.things[name] for name in places]
            clear = [s.off for s in self._matcher.subtasks if s.off is not None and s.lasts == "end"]
            barred = {name for group in clear for name in self._grounding.find(group).names}
            suitable = [p for p in found if _suits(p, thing, subtask.relation) and p.name not in barred]
            self._suitable[key] = tuple(place.name for place in suitable or found)
        if (chosen := self._suitable[key]) == key[0]:
            return chosen
        is_in = (name for name in places if lies(thing.name, subtask.relation, [name], self._belief.things))
        return tuple(dict.fromkeys([*chosen, *is_in]))

    def _of_its_own(self, subtask: Subtask, thing: Sighting, places: Sequence[str]) -> tuple[str, ...]:
        assert subtask.apart is not None
        things, first, taken = self._belief.things, self._belief.first, self._taken[subtask.apart]
        alike = (each for each in self._matcher.subtasks if each.apart == subtask.apart)
        others = [name for each in alike for name in self._grounding.find(each.what).names]

        def rank(place: str) -> tuple[float, ...]:
            gap = between(first[thing.name].box, things[place].box)
            is_there = lies(thing.name, subtask.relation, [place], things)
            return not is_there, self._failures.wariness(place), is_shut(things[place]), gap

        def is_free(place: str) -> bool:
            inside = [name for name in others if lies(name, subtask.relation, [place], things)]
            return place not in taken and (not inside or thing.name in inside)

        chosen = sorted(filter(is_free, places), key=rank)[:1]
        taken.update(chosen)
        return tuple(chosen)

    def _usual(self, subtask: Subtask, thing: Sighting) -> Found:
        matcher, things = self._matcher, self._belief.things
        sources = () if matcher.exact else matcher.groups[subtask.what].sources
        avoided = matcher.selection.sources(sources)
        if subtask.off is not None:
            clearing = (each.off for each in matcher.subtasks if each.off is not None)
            avoided.update(name for group in clearing for name in self._grounding.find(group).names)
            is_off = not (self._belief.carrier(thing.name) or lies(thing.name, "in", avoided, things))
            if thing.place and is_off:
                return Found((thing.place,))
        for kind in (*usual_places(thing.kind), "Floor"):
            if matcher.bans.on_deed("put", thing.kind, kind):
                continue
            places = [
                place.name
                for place in self._belief.of_kinds([kind])
                if can_hold(place, thing) and place.name not in avoided
                if not (avoided and lies(place.name, "in", avoided, things))
            ]
            if usable := self._open_to(subtask, thing, places):
                return Found(usable)
            if not self._belief.looked_round and not subtask.timer:
                return Found((), Want((kind,)))
        return Found((), short=True)

    def _open_to(self, subtask: Subtask, thing: Sighting, places: Sequence[str]) -> tuple[str, ...]:
        if not (self._failures.dead_ends or self._matcher.bans.all):
            return tuple(places)
        return tuple(place for place in places if not self._is_barred(subtask, thing, place))

    def _is_barred(self, subtask: Subtask, thing: Sighting, place: str) -> bool:
        things = self._belief.things
        if subtask.do == "put" and lies(thing.name, subtask.relation, [place], things):
            return False
        verb = "NavigateTo" if subtask.do == "hold" else _VERBS.get(subtask.relation, "PutObject")
        around = [*([things[place]] if verb == "PutObject" else ()), *self._belief.hosts(place)]
        script = [
            *(Action("OpenObject", (door.name,)) for door in around if is_shut(door)),
            Action(verb, (place,)),
        ]
        robot = subtask.robot or self._belief.carrier(thing.name)
        banned = self._matcher.bans.on_script(script, thing.name, robot)
        return bool(banned or self._failures.dead_end_in(script, thing.name))


def _suits(place: Sighting, thing: Sighting, relation: str) -> bool:
    if relation == "on_top":
        return place.kind in CONTAINERS or place.kind not in HOLLOW
    return can_hold(place, thing) and (relation != "inside" or place.kind in HOLLOW)
