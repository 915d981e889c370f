"""Where the objects found fall short of what a plan says: stand-ins, and what was missed or left out."""

from collections.abc import Iterator, Sequence

from crewplan.core.observations import Sighting
from crewplan.planner.belief import Belief
from crewplan.planner.household.grounding import Grounding
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.lexicon import hiding_places
from crewplan.planner.household.matching import is_of
from crewplan.planner.household.search import Finder


def cannot_be_undone(job: Job, belief: Belief) -> bool:
    thing = belief.things[job.thing]
    return (
        job.state in ("sliced", "broken", "cooked", "empty")
        or (job.state == "hot" and "cook" in thing.abilities)
        or (job.liquid is not None and "filled" in thing.states)
        or any(belief.things[place].kind == "GarbageCan" for place in job.places)
    )


class Caveats:
    def __init__(self, grounding: Grounding, finder: Finder, belief: Belief) -> None:
        self._grounding, self._finder, self._belief = grounding, finder, belief
        self._matcher = grounding.matcher

    def guesses(self, group_id: int, names: Sequence[str]) -> Iterator[str]:
        """Say how these objects, chosen for a group, are the best match but not quite what it says."""
        matcher, group = self._matcher, self._matcher.groups[group_id]
        alike = sum(room.kind == group.room for room in matcher.rooms)
        if alike > 1 and len(matcher.matches(group_id)) > 1:
            yield f"the house has {alike} {group.room}s, and no one of them was singled out"
        if group.on is not None and group.count == "all":
            yield from self.guesses(group.on, self._grounding.find(group.on).names)
        elif group.on is not None:
            things = [self._belief.things[name] for name in names]
            right = matcher.lying_on(things, matcher.names(group.on))
            for thing in (thing for thing in things if thing not in right):
                yield f"{thing.name} was not on what the plan said, but it is the only match"
        for name in names if isinstance(group.count, int) and group.kinds else ():
            if not is_of(self._belief.things[name], group.kinds[:1]):
                yield f"took {name} to be what is meant, for want of a fitting {group.kinds[0]}"

    def shortfall(self, group_id: int) -> str:
        """Say what a search for the group failed to find."""
        group, find = self._matcher.groups[group_id], self._grounding.find
        if group.on is not None and group.count == "all" and find(group.on).short:
            return self.shortfall(group.on)
        kinds = self._matcher.kinds[group_id]
        if mislaid := [name for name, thing in self._belief.missing.items() if is_of(thing, kinds)]:
            return f"{' and '.join(mislaid)} went missing"
        wanted = " ".join(
            filter(None, (group.state, " or ".join(group.names or group.kinds) or "such thing"))
        )
        if found := len(find(group_id).names):
            return f"only {found} of {group.count} {wanted} found"
        where = f"in the {group.room or 'house'}" if self._matcher.rooms else "in this room"
        barred = dict.fromkeys(self._finder.barred(kinds).values())
        unseen = f" ({'; '.join(barred)})" if barred else ""
        return f"no {wanted} was found {where if group.on is None else 'there'}{unseen}"

    def fixed(self, group_id: int) -> list[Sighting]:
        """Return what "all" takes in, but is fixed in place and lacks an ability that the plan needs."""
        group = self._matcher.groups[group_id]
        things = self._matcher.fixed(group_id) if group.count == "all" else []
        if things and group.on is not None:
            things = self._matcher.lying_on(things, self._grounding.find(group.on).names)
        if things and group.near is not None:
            near = self._grounding.near_landmark(group, [*things, *self._matcher.matches(group_id)])
            things = [thing for thing in things if thing in near]
        return things

    def unsearched(self, group_id: int) -> dict[str, str]:
        """Return the containers that "all" calls for a look in but cannot be opened, each with the cause."""
        group, kinds = self._matcher.groups[group_id], self._matcher.kinds[group_id]
        if group.count != "all" or group.names or not (barred := self._finder.barred(kinds)):
            return {}
        if group.on is not None:
            return {name: barred[name] for name in self._grounding.find(group.on).names if name in barred}
        usual = {*group.likely, *(place for kind in kinds for place in hiding_places(kind))}
        usual.difference_update(self._grounding.arrival_kinds(group))
        return {name: why for name, why in barred.items() if self._belief.things[name].kind in usual}
