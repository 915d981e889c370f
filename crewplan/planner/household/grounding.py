"""Finding the objects that a plan's groups stand for, and telling what must still be looked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from crewplan.core.observations import Sighting
from crewplan.planner.belief import Belief
from crewplan.planner.household.choosing import Chooser
from crewplan.planner.household.lexicon import usual_places
from crewplan.planner.household.matching import Matcher, is_of
from crewplan.planner.household.plan import Condition, Group
from crewplan.planner.household.search import Finder, Want

#: "All the mugs by the sink" takes in those that are this much further off than the nearest.
_ABOUT_AS_NEAR = 0.75


@dataclass(frozen=True)
class Found:
    """A group's objects. `want` says what the team must still look for, if anything."""

    names: tuple[str, ...]
    want: Want | None = None
    #: Whether the search is over with too few found.
    short: bool = False


class Grounding:
    def __init__(self, matcher: Matcher, chooser: Chooser, finder: Finder, belief: Belief) -> None:
        self.matcher, self._chooser, self._finder, self._belief = matcher, chooser, finder, belief
        self._found: dict[int, Found] = {}
        self._strays: dict[int, set[str]] = {group_id: set() for group_id in matcher.groups}

    def refresh(self) -> None:
        """Take in a new step."""
        done = [seen.last_action for seen in self._belief.robots.values() if seen.success]
        used = {action.args[0] for action in done if action and action.args and action.verb != "NavigateTo"}
        for group_id, found in self._found.items():
            acted_on = [name for name in found.names if name in used]
            self._chooser.keep(group_id, acted_on)
            if acted_on and (source := self.matcher.groups[group_id].on) in self._found:
                self._chooser.keep(source, self._found[source].names)
        self._found = {}
        self.matcher.refresh()

    def find(self, group_id: int) -> Found:
        if group_id not in self._found:
            self._found[group_id] = self._allowing_for_mislaid(self.matcher.groups[group_id])
        return self._found[group_id]

    def choices(self) -> dict[int, tuple[str, ...]]:
        return {key: found.names for key, found in self._found.items() if found.names}

    def defer_to(self, choices: Mapping[int, Sequence[str]]) -> None:
        """Choose as another robot has: a place always, and a thing unless work on another has begun."""
        self._chooser.agreed.update(choices)

    def decide(self, condition: Condition) -> bool | Want:
        """Whether the condition holds, or what must be seen to tell."""
        group = self.matcher.groups[condition.what]
        things = self.near_landmark(group, self.matcher.matches(group.id))
        place = group.on if condition.on is None else condition.on
        if place is not None:
            things = self.matcher.lying_on(things, self.matcher.names(place))
        if any(condition.state in (None, *self._belief.first[thing.name].states) for thing in things):
            return not condition.negate
        inside = None if place is None else self.matcher.kinds[place]
        return self._finder.for_all(self.matcher.kinds[group.id], group.likely, inside) or condition.negate

    def _allowing_for_mislaid(self, group: Group) -> Found:
        found, kinds = self._find(group), self.matcher.kinds[group.id]
        mislaid = [
            thing
            for thing in self._belief.missing.values()
            if is_of(thing, kinds) and (not group.names or thing.name in group.names)
        ]
        if not mislaid:
            return found
        enough = group.count != "all" and not (found.want or found.short)
        if enough and all(is_of(self._belief.things[name], kinds[:1]) for name in found.names):
            return found
        if want := self._finder.for_mislaid(kinds):
            return Found(found.names if group.count == "all" else (), want)
        return Found(found.names, found.want, found.short or group.count == "all")

    def _find(self, group: Group) -> Found:
        kinds, things = self.matcher.kinds[group.id], self.matcher.matches(group.id)
        if group.names:
            count = group.count if isinstance(group.count, int) else len(things)
            return Found(self._chooser.best(group, things, count), short=len(things) < max(count, 1))
        if (group.which or group.near is not None) and not self._belief.looked_round:
            return Found((), Want(kinds))
        if group.another:
            earlier = takewhile(lambda key: key != group.id, self.matcher.groups)
            taken = {name for key in earlier if key != group.on for name in self.find(key).names}
            things = [thing for thing in things if thing.name not in taken]
        if isinstance(group.count, int):
            return self._find_some(group, things, group.count)
        if group.count == "all":
            return self._find_all(group, things)
        want = None if things else self._finder.for_named(kinds, group.likely)
        return Found(_names(self.near_landmark(group, things)), want, short=not things and not want)

    def _find_all(self, group: Group, things: list[Sighting]) -> Found:
        kinds = self.matcher.kinds[group.id]
        if group.on is not None:
            source = self.find(group.on)
            were_there = self.matcher.lying_on(things, source.names)
            brought = self._bound_for(group.on)
            # What someone else put there belongs to the group too, and stays in it once it is picked up.
            self._strays[group.id] |= {t.name for t in things if t.place in source.names} - brought
            things = [t for t in things if t in were_there or t.name in self._strays[group.id]]
            want = source.want or self._finder.within(kinds, source.names)
            return Found(_names(things), want, source.short or bool(group.kinds and not (things or want)))
        want = self._finder.for_all(kinds, group.likely, skip=self.arrival_kinds(group))
        nothing = not things and not self.matcher.has_any(group.id)
        if nothing and not want:
            want = self._finder.for_named(kinds, group.likely)
        return Found(_names(self.near_landmark(group, things)), want, short=nothing and not want)

    def _find_some(self, group: Group, things: list[Sighting], count: int) -> Found:
        """Prefer the first type, in the place named; settle for less only when a search finds no better."""
        kinds = self.matcher.kinds[group.id]
        if sources := [thing for thing in things if self.matcher.taken_from(group.id, thing)]:
            if not self._belief.looked_round:
                return Found((), Want(kinds))
            things = sources
        inside = () if group.on is None else self.matcher.kinds[group.on]
        for rank in range(len(kinds)) if group.kinds else [len(kinds)]:
            wanted = kinds[: rank + 1]
            right_type = [thing for thing in things if is_of(thing, wanted)]
            good = right_type
            if group.on is not None:
                good = self.matcher.lying_on(right_type, self.matcher.names(group.on))
            if len(good) >= count:
                return Found(self._chooser.best(group, good, count))
            if len(right_type) >= count:
                want, things = self._finder.for_all(wanted, (), only=inside), right_type
            else:
                want = self._finder.for_named(wanted, [*inside, *group.likely], len(things) >= count)
            if want:
                return Found(self._chooser.best(group, good, count), want)
        return Found(self._chooser.best(group, things, count), short=len(things) < count)

    def _bound_for(self, place: int) -> set[str]:
        """What the plan may put in a place of this type, and so must not clear out of it again."""
        kinds = self.matcher.kinds
        puts = [
            s for s in self.matcher.plan.subtasks if s.to is not None and kinds[s.to][:1] == kinds[place][:1]
        ]
        return {name for subtask in puts for name in self.matcher.names(subtask.what)}

    def arrival_kinds(self, group: Group) -> Sequence[str]:
        """Closed places that need no search, as whatever is in them is already where it should be."""
        uses = [subtask for subtask in self.matcher.plan.subtasks if subtask.what == group.id]
        if len(uses) != 1 or uses[0].do != "put":
            return ()
        if uses[0].to is not None:
            return self.matcher.kinds[uses[0].to][:1]
        return [place for kind in self.matcher.kinds[group.id] for place in usual_places(kind)[:1]]

    def near_landmark(self, group: Group, things: list[Sighting]) -> list[Sighting]:
        if group.near is None:
            return things
        gaps = [self.matcher.nearness(group, thing) for thing in things]
        limit = min(gaps, default=0) + _ABOUT_AS_NEAR
        return [thing for thing, gap in zip(things, gaps, strict=True) if gap <= limit]


def _names(things: Sequence[Sighting]) -> tuple[str, ...]:
    return tuple(thing.name for thing in things)
