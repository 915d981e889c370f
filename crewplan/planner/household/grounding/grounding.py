"""Finding the objects that a goal's groups stand for, and telling what must still be looked for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crewplan.core.observations import Sighting
from crewplan.planner.belief import Belief
from crewplan.planner.household.grounding.choosing import Chooser
from crewplan.planner.household.grounding.inquiry import Inquiry
from crewplan.planner.household.grounding.matching import Matcher
from crewplan.planner.household.grounding.selection import is_of
from crewplan.planner.household.plan.subtasks import Group
from crewplan.planner.household.search.lexicon import usual_places
from crewplan.planner.household.search.search import Finder, Want


@dataclass(frozen=True)
class Found:
    """A group's objects. `want` says what the team must still look for, if anything."""

    names: tuple[str, ...]
    want: Want | None = None
    #: Whether the search is over with too few found.
    short: bool = False


class Grounding:
    def __init__(
        self, matcher: Matcher, chooser: Chooser, finder: Finder, inquiry: Inquiry, belief: Belief
    ) -> None:
        self.matcher, self._chooser, self._finder, self._belief = matcher, chooser, finder, belief
        self._inquiry, self._kept = inquiry, chooser.choices.kept
        self._found: dict[int, Found] = {}
        #: For each group to be taken from somewhere, all that has been seen on its surfaces.
        self._lying: defaultdict[int, set[str]] = defaultdict(set)

    def refresh(self) -> None:
        """Take in a new step."""
        done = [seen.last_action for seen in self._belief.robots.values() if seen.success]
        used = {action.args[0] for action in done if action and action.args and action.verb != "NavigateTo"}
        groups = self.matcher.groups
        for group_id, found in self._found.items():
            acted_on = [name for name in found.names if name in used]
            self.keep(group_id, acted_on)
            if acted_on and (source := groups[group_id].on) in self._found:
                self.keep(source, self._found[source].names)
        labelled = ((groups[key].label, found.names) for key, found in self._found.items())
        self.matcher.selection.bound = {label: names for label, names in labelled if label}
        self._found = {}
        self.matcher.refresh()

    def keep(self, group_id: int, names: Sequence[str]) -> None:
        """Let a choice stand."""
        self._kept[group_id].update(names)

    def find(self, group_id: int) -> Found:
        if group_id not in self._found:
            self._found[group_id] = self._allowing_for_mislaid(self.matcher.groups[group_id])
        return self._found[group_id]

    def choices(self) -> dict[int, tuple[str, ...]]:
        return {key: found.names for key, found in self._found.items() if found.names}

    def defer_to(self, choices: Mapping[int, Sequence[str]]) -> None:
        """Choose as another robot has: a place always, and a thing unless work on another has begun."""
        self._chooser.choices.agreed.update(choices)

    def arrival_kinds(self, group: Group) -> Sequence[str]:
        """Return the closed places that need no search, as what is in them is where it should be."""
        uses = self.matcher.work[group.id]
        if len(uses) != 1 or uses[0].do != "put" or uses[0].relation not in ("in", "inside", "away"):
            return ()
        if uses[0].to is None:
            return [place for kind in self.matcher.kinds[group.id] for place in usual_places(kind)[:1]]
        places, selection = self.matcher.groups[uses[0].to], self.matcher.selection
        any_will_do = places.count == "any" and not uses[0].apart and selection.are_types(places.selectors)
        return self.matcher.kinds[places.id][:1] if any_will_do or not self.matcher.exact else ()

    def _allowing_for_mislaid(self, group: Group) -> Found:
        found, kinds = self._find(group), self.matcher.kinds[group.id]
        if not any(is_of(thing, kinds) for thing in self._belief.missing.values()):
            return found
        enough = group.count != "all" and not (found.want or found.short)
        if enough and all(is_of(self._belief.things[name], kinds[:1]) for name in found.names):
            return found
        if want := self._finder.for_mislaid(kinds):
            return Found(found.names if group.count == "all" else (), want)
        return Found(found.names, found.want, found.short or group.count == "all")

    def _find(self, group: Group) -> Found:
        if group.on is not None:
            return self._find_lying(group, self.find(group.on))
        if want := self._inquiry.to_compare(group.selectors):
            return Found((), want)
        kinds, things = self.matcher.kinds[group.id], self.matcher.matches(group.id)
        if isinstance(group.count, int):
            return self._find_some(group, group.count)
        if group.count == "all":
            return self._find_all(group, things)
        if not self.matcher.exact and len(group.selectors) == 1 and group.is_typed:
            if not (self._belief.looked_round or any(is_of(thing, kinds[:1]) for thing in things)):
                return Found((), Want(kinds))
            things = self._of_best_type(group, things)
        usable = any(not self._chooser.is_barred(group, thing) for thing in things)
        want = None if usable else self._finder.for_named(kinds, group.likely)
        return Found(_names(things), want, short=not things and not want)

    def _of_best_type(self, group: Group, things: list[Sighting]) -> list[Sighting]:
        if self.matcher.selection.objects_named(group.selectors):
            return things
        of_each = (
            [thing for thing in things if is_of(thing, [kind])] for kind in self.matcher.kinds[group.id]
        )
        return next(filter(None, of_each), [])

    def _with_strays(self, group: Group, things: list[Sighting]) -> list[Sighting]:
        """Whoever says "all that is on the table" also means what someone puts there meanwhile."""
        matcher = self.matcher
        sources = matcher.selection.sources(group.sources)
        puts = (
            each for each in matcher.subtasks if each.to and not sources.isdisjoint(matcher.names(each.to))
        )
        brought = {name for each in puts for name in matcher.names(each.what)}
        strays, matched = self._lying[group.id], set(_names(things))
        there = {name for name, thing in self._belief.things.items() if thing.place in sources}
        if not (others := (strays | there - brought) - matched):
            return things
        alike = [thing for thing in matcher.wherever_from(group.id) if thing.name in others]
        strays.update(_names(alike))
        return [*things, *alike]

    def _find_lying(self, group: Group, source: Found) -> Found:
        """Find what lies, or lay, directly in or on some surfaces. What it holds goes with it."""
        belief = self._belief
        surfaces = {*source.names, *(t.name for t in belief.things.values() if _is_part_of(t, source.names))}
        loose = [t for t in belief.things.values() if "pickup" in t.abilities and not belief.pieces(t.name)]
        self._lying[group.id].update(thing.name for thing in loose if thing.place in surfaces)
        things = [thing for thing in loose if thing.name in self._lying[group.id]] if surfaces else []
        want = source.want or self._finder.within(self.matcher.kinds[group.id], source.names)
        return Found(_names(things), want, source.short)

    def _find_all(self, group: Group, things: list[Sighting]) -> Found:
        matcher, kinds = self.matcher, self.matcher.kinds[group.id]
        if (named := matcher.selection.objects_named(group.selectors)) is not None:
            want = self._finder.for_named(kinds, group.likely) if len(things) < named else None
            return Found(_names(things), want, short=len(things) < named and not want)
        if group.sources:
            things = things if matcher.exact else self._with_strays(group, things)
            want = self._inquiry.to_see_within(kinds, group.sources)
            nothing = not (things or want) and (
                group.is_typed or not matcher.selection.sources(group.sources)
            )
            return Found(_names(things), want, short=nothing and not matcher.exact)
        want = self._finder.for_all(kinds, group.likely, skip=self.arrival_kinds(group))
        nothing = not things and not matcher.has_any(group.id)
        if nothing and not want:
            want = self._finder.for_named(kinds, group.likely)
        return Found(_names(things), want, short=nothing and not want and not matcher.exact)

    def _find_some(self, group: Group, count: int) -> Found:
        """From words, prefer the first type and the place named, and settle for less only after a search."""
        matcher, kinds = self.matcher, self.matcher.kinds[group.id]
        fitting = self._unclaimed(group, matcher.matches(group.id), count)
        inside = matcher.selection.kinds(group.sources)
        if matcher.exact or not group.is_typed:
            free = [thing for thing in fitting if not self._chooser.is_barred(group, thing)]
            want = self._finder.for_named(kinds, [*inside, *group.likely]) if len(free) < count else None
            chosen = self._chooser.best(group, free if want else fitting, count)
            return Found(chosen, want, short=len(fitting) < count and not want)
        if any(each.off == group.id for each in matcher.subtasks) and not self._belief.looked_round:
            return Found((), Want(kinds))
        # Whoever has a thing taken to a room means one that is elsewhere, if the house has one.
        rooms = {each.room for each in matcher.work[group.id] if each.room}
        if rooms and not self._belief.looked_round:
            began = (matcher.selection.room_of(self._belief.first[thing.name]) for thing in fitting)
            if sum(room not in rooms for room in began) < count:
                return Found((), Want(kinds))
        things = self._unclaimed(group, matcher.wherever_from(group.id), count) if inside else fitting
        for rank in range(len(kinds)):
            wanted = kinds[: rank + 1]
            right_type = [thing for thing in things if is_of(thing, wanted)]
            good = [thing for thing in fitting if is_of(thing, wanted)]
            if len(good) >= count:
                return Found(self._chooser.best(group, good, count))
            if len(right_type) >= count:
                want, things = self._finder.for_all(wanted, (), only=inside), right_type
            else:
                want = self._finder.for_named(wanted, [*inside, *group.likely], len(things) >= count)
            if want:
                return Found(self._chooser.best(group, good, count), want)
        return Found(self._chooser.best(group, things, count), short=len(things) < count)

    def _unclaimed(self, group: Group, things: list[Sighting], count: int) -> list[Sighting]:
        """Leave out the objects of rival groups. The group with the least choice has the first pick."""
        rivals = self.matcher.rivals[group.id]
        earlier = [key for key in rivals if self._pick_order(key) < self._pick_order(group.id)]
        taken = {name for key in earlier for name in self.find(key).names}
        things = [thing for thing in things if thing.name not in taken or self._can_share(group, thing)]
        begun = {name for key in rivals for name in self._kept[key]} - self._kept[group.id]
        others = [thing for thing in things if thing.name not in begun]
        return others if len(others) >= count else things

    def _can_share(self, group: Group, thing: Sighting) -> bool:
        """Slices can be in two places. So can a last object, if one place turns out to be in the other."""
        if group.label:
            return False
        if len(self._belief.pieces(thing.name)) > 1:
            return True
        is_only = len(self.matcher.matches(group.id)) == 1
        return is_only and not self._finder.for_named(self.matcher.kinds[group.id], group.likely)

    def _pick_order(self, group_id: int) -> tuple[bool, int, int]:
        return self.matcher.groups[group_id].count != "all", len(self.matcher.matches(group_id)), group_id


def _is_part_of(thing: Sighting, fixtures: Sequence[str]) -> bool:
    return thing.place in fixtures and "pickup" not in thing.abilities


def _names(things: Sequence[Sighting]) -> tuple[str, ...]:
    return tuple(thing.name for thing in things)
