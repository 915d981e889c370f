"""Finding the objects that a plan's groups stand for, among those seen so far."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from crewplan.core.briefing import Vocabulary
from crewplan.core.observations import Sighting
from crewplan.core.things import ABILITY_FOR, WHOLE_OF, Ability, Point
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.corrector import Corrector
from crewplan.planner.household.distances import between, to_box
from crewplan.planner.household.plan import Condition, Group, Plan, Subtask, Which
from crewplan.planner.household.search import Search, Want


@dataclass(frozen=True)
class Found:
    """A group's objects. `want` says what the team must still look for, if anything."""

    names: tuple[str, ...]
    want: Want | None = None
    #: Whether the search is over with too few found.
    short: bool = False


class Grounding:
    def __init__(
        self,
        plan: Plan,
        vocabulary: Vocabulary,
        belief: Belief,
        search: Search,
        corrector: Corrector,
        middle: Point,
    ) -> None:
        self._plan, self._vocabulary, self._belief = plan, vocabulary, belief
        self._search, self._corrector, self._middle = search, corrector, middle
        self.groups = {group.id: group for group in plan.groups}
        self._found: dict[int, Found] = {}
        #: A choice stands once a robot has acted on it.
        self._kept: dict[int, list[str]] = {group.id: [] for group in plan.groups}

    def refresh(self) -> None:
        robots = self._belief.robots.values()
        used = {
            seen.last_action.args[0]
            for seen in robots
            if seen.success
            and seen.last_action
            and seen.last_action.args
            and seen.last_action.verb != "NavigateTo"
        }
        for key, found in self._found.items():
            self._kept[key] += [name for name in found.names if name in used and name not in self._kept[key]]
        self._found = {}

    def find(self, group_id: int) -> Found:
        if group_id not in self._found:
            self._found[group_id] = self._find(self.groups[group_id])
        return self._found[group_id]

    def spare_places(self, group_id: int) -> tuple[str, ...]:
        """Every object that the group could have meant, for when the chosen one takes no more."""
        return tuple(thing.name for thing in self._matches(self.groups[group_id]))

    def is_acted_on(self, group_id: int) -> bool:
        return any(subtask.what == group_id for subtask in self._plan.subtasks)

    def misplaced(self, group_id: int) -> list[str]:
        """The group's objects that were found somewhere other than the plan says."""
        source, names = self.groups[group_id].on, self.find(group_id).names
        if source is None:
            return []
        places = self.spare_places(source)
        return [name for name in names if not self._lying_on([self._belief.things[name]], places)]

    def shortfall(self, group_id: int) -> str:
        """What a search for the group failed to find, in words."""
        group = self.groups[group_id]
        if group.on is not None and self.find(group.on).short and group.count == "all":
            return self.shortfall(group.on)
        wanted = " ".join(
            filter(None, (group.state, " or ".join(group.names or group.kinds) or "such thing"))
        )
        found = len(self.find(group_id).names)
        return (
            f"only {found} of {group.count} {wanted} found"
            if found
            else f"no {wanted} was found in this room"
        )

    def decide(self, condition: Condition) -> bool | Want:
        """Whether the condition holds, or what must be seen to tell."""
        group = self.groups[condition.what]
        things = self._narrowed(group, self._matches(group))
        if condition.on is not None:
            things = self._lying_on(things, self.spare_places(condition.on))
        if any(
            condition.state is None or condition.state in self._belief.first[t.name].states for t in things
        ):
            return not condition.negate
        inside = self._kinds(self.groups[condition.on]) if condition.on is not None else None
        return self._search.for_all(self._kinds(group), group.likely, only=inside) or condition.negate

    def _find(self, group: Group) -> Found:
        kinds = self._kinds(group)
        things = self._matches(group)
        if group.names:
            count = group.count if isinstance(group.count, int) else len(things)
            return Found(self._best(group, things, count), short=len(things) < max(count, 1))
        if (group.which or group.near is not None) and not self._belief.looked_round:
            return Found((), Want(kinds))
        if isinstance(group.count, int):
            return self._find_some(group, things, group.count)
        return self._find_any(group, things) if group.count == "any" else self._find_all(group, things)

    def _find_any(self, group: Group, things: list[Sighting]) -> Found:
        want = None if things else self._search.for_named(self._kinds(group), group.likely)
        return Found(tuple(thing.name for thing in things), want, short=not things and not want)

    def _find_all(self, group: Group, things: list[Sighting]) -> Found:
        kinds, inside = self._kinds(group), None
        if group.on is not None:
            source = self.find(group.on)
            things = self._lying_on(things, source.names)
            want = source.want or self._search.within(kinds, source.names)
            return Found(tuple(thing.name for thing in things), want, short=source.short)
        things = self._narrowed(group, things)
        want = self._search.for_all(kinds, group.likely, only=inside, skip=self._arrival_kinds(group))
        nothing = not any(thing.kind in kinds for thing in self._belief.things.values())
        if nothing and not want:
            want = self._search.for_named(kinds, group.likely)
        return Found(tuple(thing.name for thing in things), want, short=nothing and not want)

    def _find_some(self, group: Group, things: list[Sighting], count: int) -> Found:
        """Prefer the first type, in the place named; settle for less only when a search finds no better."""
        kinds = self._kinds(group)
        if holding := self._holding_contents(group, things):
            if not self._belief.looked_round:
                return Found((), Want(kinds))
            things = holding
        placed = things if group.on is None else self._lying_on(things, self.spare_places(group.on))
        inside = () if group.on is None else self._kinds(self.groups[group.on])
        for rank in range(len(kinds)) if group.kinds else [len(kinds)]:
            wanted = kinds[: rank + 1]
            good = [thing for thing in placed if self._kind_of(thing, kinds) in wanted]
            if len(good) >= count:
                return Found(self._best(group, good, count))
            has_fallback = len(things) >= count
            seek = self._search.for_all if has_fallback else self._search.for_named
            if want := seek(wanted, [*inside, *group.likely]):
                return Found(self._best(group, good, count), want)
        return Found(self._best(group, things, count), short=len(things) < count)

    def _kinds(self, group: Group) -> tuple[str, ...]:
        if group.kinds:
            return tuple(kind for kind in group.kinds if kind not in group.but_not)
        needs = self._needs(group) or {"pickup"}
        return tuple(
            kind
            for kind, abilities in self._vocabulary.kinds.items()
            if (group.names or needs <= abilities) and kind not in group.but_not
        )

    def _needs(self, group: Group) -> set[Ability]:
        needs: set[Ability] = set()
        for subtask in self._plan.subtasks:
            if subtask.to == group.id:
                needs.add("receptacle")
            if subtask.what == group.id and subtask.do != "visit":
                needs.add(ABILITY_FOR[subtask.state] if subtask.state else "pickup")
        # An egg is cooked once cracked, by the ability of its piece.
        return needs - {"cook"} if "slice" in needs else needs

    def _kind_of(self, thing: Sighting, kinds: Sequence[str]) -> str:
        """Pieces stand for their whole if it was cut before anyone saw it."""
        return (
            WHOLE_OF.get(thing.kind, thing.kind)
            if thing.kind not in kinds and not thing.cut_from
            else thing.kind
        )

    def _matches(self, group: Group) -> list[Sighting]:
        kinds, needs, first = self._kinds(group), self._needs(group), self._belief.first
        spared = self._plan.leave_alone if self.is_acted_on(group.id) else ()
        return [
            thing
            for thing in self._belief.things.values()
            if self._kind_of(thing, kinds) in kinds
            and (not group.names or thing.name in group.names)
            and (group.kinds or group.names or thing.cut_from is None)
            and thing.kind not in spared
            and needs - ({"slice"} if "sliced" in thing.states else set()) <= thing.abilities
            and (group.state is None or group.state in first[thing.name].states)
        ]

    def _lying_on(self, things: list[Sighting], places: Sequence[str]) -> list[Sighting]:
        return [t for t in things if any(s.name in places for s in self._belief.first_supports(t.name))]

    def _holding_contents(self, group: Group, things: list[Sighting]) -> list[Sighting]:
        """For a surface that things are taken from: those that have any, the fullest first."""
        contents = [t for inner in self._plan.groups if inner.on == group.id for t in self._matches(inner)]
        return [thing for thing in things if self._lying_on(contents, [thing.name])]

    def _arrival_kinds(self, group: Group) -> tuple[str, ...]:
        """Closed places that need no search, as whatever is in them is already where it should be."""
        uses = [subtask for subtask in self._plan.subtasks if subtask.what == group.id]
        if len(uses) != 1 or uses[0].do != "put":
            return ()
        return (
            self._search.usual_kinds(self._kinds(group))
            if uses[0].to is None
            else self._kinds(self.groups[uses[0].to])
        )

    def _narrowed(self, group: Group, things: list[Sighting]) -> list[Sighting]:
        """All that are as near to the landmark as the nearest, give or take an arm's length."""
        if group.near is None or not things:
            return things
        nearest = min(self._nearness(group, thing) for thing in things)
        return [thing for thing in things if self._nearness(group, thing) <= nearest + 0.75]

    def _nearness(self, group: Group, thing: Sighting) -> float:
        marks = () if group.near is None else self.spare_places(group.near)
        box = self._belief.first[thing.name].box
        return min((between(box, self._belief.first[m].box) for m in marks if m != thing.name), default=0.0)

    def _best(self, group: Group, things: list[Sighting], count: int) -> tuple[str, ...]:
        if len(things) > count:
            kept = self._kept[group.id]
            score = self._by_word(group.which)
            things = sorted(
                things,
                key=lambda t: (
                    t.name not in kept,
                    score(t),
                    self._nearness(group, t),
                    self._trouble(group, t),
                ),
            )
        return tuple(thing.name for thing in things[:count])

    def _by_word(self, which: Which | None) -> Callable[[Sighting], float]:
        scores: dict[Which | None, Callable[[Sighting], float]] = {
            None: lambda thing: 0.0,
            "middle": lambda thing: math.dist(thing.box.ground, self._middle) / min(*thing.box.size[::2], 1),
            "largest": lambda thing: -thing.box.size[0] * thing.box.size[2],
            "smallest": lambda thing: thing.box.size[0] * thing.box.size[2],
            "highest": lambda thing: -round(thing.box.centre[1], 1),
            "lowest": lambda thing: round(thing.box.centre[1], 1),
        }
        return scores[which]

    def _trouble(self, group: Group, thing: Sighting) -> float:
        """About how many steps it costs to choose this object, less those that it saves."""
        belief = self._belief
        trouble = 3.0 * self._corrector.doubts(thing.name) + 2 * sum(
            map(is_shut, belief.supports(thing.name))
        )
        trouble += min(to_box(robot.position, thing.box) for robot in belief.robots.values()) / 100
        trouble -= 0.5 * any(thing.name in robot.in_reach for robot in belief.robots.values())
        for inner in self._plan.groups:
            if inner.on == group.id:
                trouble -= 10 * len(self._lying_on(self._matches(inner), [thing.name]))
        for subtask in self._plan.subtasks:
            if subtask.to == group.id:
                trouble += self._trouble_as_place(subtask, thing)
            elif subtask.what == group.id and self._was_so_already(subtask, thing):
                trouble += 10  # whoever asks for a change means one that needs it
        return trouble

    def _trouble_as_place(self, subtask: Subtask, place: Sighting) -> float:
        group = self.groups[subtask.what]
        cargo = self._matches(group)
        if group.on is not None and self._lying_on(cargo, [place.name]):
            return 50.0  # not back to where they are taken from
        gaps = [between(thing.box, place.box) for thing in cargo]
        return (
            is_shut(place) + (fmean(gaps) / 2 if gaps else 0) - 4 * bool(self._lying_on(cargo, [place.name]))
        )

    def _was_so_already(self, subtask: Subtask, thing: Sighting) -> bool:
        if subtask.to is not None:
            kinds = self._kinds(self.groups[subtask.to])
            return any(support.kind in kinds for support in self._belief.first_supports(thing.name))
        return subtask.state in self._belief.first[thing.name].states
