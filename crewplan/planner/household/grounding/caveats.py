"""Where the objects found fall short of what a goal says: stand-ins, and what was missed or left out."""

from collections.abc import Iterator, Sequence

from crewplan.core.goals.goal import Labels
from crewplan.core.goals.words import Words
from crewplan.core.observations import Sighting
from crewplan.core.things import FOR_GOOD
from crewplan.planner.belief import Belief
from crewplan.planner.household.grounding.grounding import Grounding
from crewplan.planner.household.grounding.selection import is_of
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.search.lexicon import hiding_places
from crewplan.planner.household.search.search import Finder


def cannot_be_undone(job: Job, belief: Belief) -> bool:
    thing = belief.things[job.thing]
    return (
        job.state in FOR_GOOD
        or (job.state == "hot" and "cook" in thing.abilities)
        or (job.liquid is not None and "filled" in thing.states)
        or any(belief.things[place].kind == "GarbageCan" for place in job.places)
    )


class Caveats:
    def __init__(self, grounding: Grounding, finder: Finder, belief: Belief) -> None:
        self._grounding, self._finder, self._belief = grounding, finder, belief
        self._matcher, self._selection = grounding.matcher, grounding.matcher.selection

    def guesses(self, group_id: int, names: Sequence[str]) -> Iterator[str]:
        """Say how these objects, chosen for a group, are the best match but not quite what was said."""
        matcher, group = self._matcher, self._matcher.groups[group_id]
        if group_id not in matcher.loose:
            return
        for room in dict.fromkeys(each.room for selector in group.selectors for each in selector.walk()):
            alike = sum(area.kind == room for area in self._selection.rooms)
            if alike > 1 and len(matcher.matches(group_id)) > 1:
                yield f"the house has {alike} {room}s, and no one of them was singled out"
        if group.on is not None:
            yield from self.guesses(group.on, self._grounding.find(group.on).names)
        if group.count == "all" or len(group.selectors) > 1:
            return
        fitting = matcher.names(group_id) if group.sources else ()
        for name in (name for name in names if group.sources and name not in fitting):
            yield f"{name} was not on what the plan said, but it is the only match"
        if group.is_typed and self._selection.objects_named(group.selectors) is None:
            best = matcher.kinds[group_id][0]
            for name in (name for name in names if not is_of(self._belief.things[name], [best])):
                yield f"took {name} to be what is meant, for want of a fitting {best}"

    def shortfall(self, group_id: int) -> str:
        """Say what a search for the group failed to find."""
        group, find = self._matcher.groups[group_id], self._grounding.find
        if group.on is not None:
            return self.shortfall(group.on)
        kinds = self._matcher.kinds[group_id]
        if mislaid := [name for name, thing in self._belief.missing.items() if is_of(thing, kinds)]:
            return f"{' and '.join(mislaid)} went missing"
        no_source = group.count == "all" and group.sources and not self._selection.sources(group.sources)
        selectors = group.sources if no_source else group.selectors
        wanted = Words(Labels()).any_of(s.model_copy(update={"room": None, "from_": ()}) for s in selectors)
        if found := len(find(group_id).names):
            return f"only {found} of {group.count} {wanted} found"
        where = f"in the {selectors[0].room or 'house'}" if self._selection.rooms else "in this room"
        barred = dict.fromkeys(self._finder.barred(kinds).values())
        unseen = f" ({'; '.join(barred)})" if barred else ""
        return f"no {wanted} was found {'there' if selectors[0].from_ else where}{unseen}"

    def fixed(self, group_id: int) -> list[Sighting]:
        """Return what "all" takes in, but is fixed in place and lacks an ability that the work needs."""
        group = self._matcher.groups[group_id]
        return self._matcher.fixed(group_id) if group.count == "all" and group.is_typed else []

    def unsearched(self, group_id: int) -> dict[str, str]:
        """Return the containers that "all" calls for a look in but cannot be opened, each with the cause."""
        group, kinds = self._matcher.groups[group_id], self._matcher.kinds[group_id]
        by_name = self._selection.objects_named(group.selectors) is not None
        if group.count != "all" or by_name or not (barred := self._finder.barred(kinds)):
            return {}
        if group.on is not None or group.sources:
            sources = (
                self._grounding.find(group.on).names if group.on else self._selection.sources(group.sources)
            )
            return {name: why for name, why in barred.items() if name in sources}
        usual = {*group.likely, *(place for kind in kinds for place in hiding_places(kind))}
        usual.difference_update(self._grounding.arrival_kinds(group))
        return {name: why for name, why in barred.items() if self._belief.things[name].kind in usual}
