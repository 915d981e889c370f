"""Which of the objects seen so far fit a group's description."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import shapely

from crewplan.core.briefing import Vocabulary
from crewplan.core.observations import Sighting
from crewplan.core.things import PIECES_OF, WHOLE_OF, Ability, Area, Point, RoomKind, ability_for
from crewplan.geometry.relations import between
from crewplan.planner.belief import Belief
from crewplan.planner.household.bans import Bans
from crewplan.planner.household.plan import Ban, Group, Plan, Subtask


class Matcher:
    """An instruction describes things as they were before the work began, so first sightings are used."""

    def __init__(
        self, plan: Plan, vocabulary: Vocabulary, belief: Belief, bans: Bans, rooms: Sequence[Area] = ()
    ) -> None:
        self.plan, self._belief, self.bans, self.rooms = plan, belief, bans, rooms
        self._matches: dict[int, list[Sighting]] = {}
        self._fixed: dict[int, list[Sighting]] = {}
        self.groups = {group.id: group for group in plan.groups}
        self._needs = {group.id: self._abilities_needed(group) for group in plan.groups}
        #: The types that each group may have, the likeliest first.
        self.kinds = {group.id: self._kinds(group, vocabulary) for group in plan.groups}
        self._spared = {group.id: self._exceptions(group) for group in plan.groups}

    def refresh(self) -> None:
        """Take in a new step."""
        self._matches = {}

    def matches(self, group_id: int) -> list[Sighting]:
        """What fits by type, name, ability, state and room, whatever it lies on."""
        if group_id not in self._matches:
            able = self._matches[group_id] = []
            fixed = self._fixed[group_id] = []
            for thing in self._described(group_id):
                needs = self._needs[group_id] - ({"slice"} if "sliced" in thing.states else set())
                if needs <= thing.abilities:
                    able.append(thing)
                elif "pickup" not in thing.abilities:
                    fixed.append(thing)
        return self._matches[group_id]

    def fixed(self, group_id: int) -> list[Sighting]:
        """What cannot be lifted, and would match but for an ability."""
        self.matches(group_id)
        return self._fixed[group_id]

    def _described(self, group_id: int) -> list[Sighting]:
        group, kinds, first = self.groups[group_id], self.kinds[group_id], self._belief.first
        pieces = [PIECES_OF[kind] for kind in kinds if kind in PIECES_OF]
        return [
            thing
            for thing in self._belief.of_kinds([*kinds, *pieces])
            if is_of(thing, kinds)
            and (not group.names or thing.name in group.names)
            and (group.kinds or group.names or thing.cut_from is None)
            and not is_of(thing, self._spared[group_id])
            and (group.state is None or group.state in first[thing.name].states)
            and self._in_its_room(group, thing)
        ]

    def ban_on(self, subtask: Subtask, kind: str) -> Ban | None:
        return self.bans.on_subtask(subtask, kind, () if subtask.to is None else self.kinds[subtask.to])

    def _exceptions(self, group: Group) -> set[str]:
        """Return the types that bans take out of a group, as in "all the food, but don't move the eggs"."""
        work = [each for each in self.plan.subtasks if each.what == group.id and each.do != "visit"]
        if not (work and self.bans.all) or group.names:
            return set()
        kinds = set(self.kinds[group.id])
        spared = {kind for kind in kinds if all(self.ban_on(subtask, kind) for subtask in work)}
        return set() if spared == kinds else spared

    def has_any(self, group_id: int) -> bool:
        """Whether anything of the group's types has been seen in its room, fitting or not."""
        group, kinds = self.groups[group_id], self.kinds[group_id]
        return any(is_of(t, kinds) and self._in_its_room(group, t) for t in self._belief.things.values())

    def _in_its_room(self, group: Group, thing: Sighting) -> bool:
        if not (group.room and self.rooms):
            return True
        if thing.kind == "Floor":  # it is one object, for the whole house
            return False
        return _room_at(self._belief.first[thing.name].box.ground, tuple(self.rooms)) == group.room

    def names(self, group_id: int) -> tuple[str, ...]:
        return tuple(thing.name for thing in self.matches(group_id))

    def is_acted_on(self, group_id: int) -> bool:
        return any(subtask.what == group_id for subtask in self.plan.subtasks)

    def lying_on(self, things: Sequence[Sighting], places: Collection[str]) -> list[Sighting]:
        return [t for t in things if any(s.name in places for s in self._belief.first_supports(t.name))]

    def taken_from(self, group_id: int, place: Sighting) -> list[Sighting]:
        """What the plan would take from a place, if the group stood for it."""
        inner = [group.id for group in self.plan.groups if group.on == group_id]
        return self.lying_on([thing for key in inner for thing in self.matches(key)], [place.name])

    def nearness(self, group: Group, thing: Sighting) -> float:
        """The distance to the group's landmark."""
        first, marks = self._belief.first, () if group.near is None else self.names(group.near)
        gaps = (between(first[thing.name].box, first[mark].box) for mark in marks if mark != thing.name)
        return min(gaps, default=0.0)

    def _kinds(self, group: Group, vocabulary: Vocabulary) -> tuple[str, ...]:
        needs = set() if group.names else self._needs[group.id] or {"pickup"}
        kinds = group.kinds or [kind for kind, abilities in vocabulary.kinds.items() if needs <= abilities]
        return tuple(kind for kind in kinds if kind not in group.but_not)

    def _abilities_needed(self, group: Group) -> set[Ability]:
        needs: set[Ability] = set()
        for subtask in self.plan.subtasks:
            if subtask.to == group.id:
                needs.add("receptacle")
            if subtask.what == group.id and subtask.do != "visit":
                needs.add(ability_for(subtask.state) if subtask.state else "pickup")
        # An egg is cooked once cracked, by the ability of its piece.
        return needs - {"cook"} if "slice" in needs else needs


@lru_cache(maxsize=4096)
def _room_at(point: Point, rooms: tuple[Area, ...]) -> RoomKind:
    return min(rooms, key=lambda room: shapely.Polygon(room.outline).distance(shapely.Point(point))).kind


def is_of(thing: Sighting, kinds: Collection[str]) -> bool:
    """Pieces stand for their whole if it was cut before anyone saw it."""
    return thing.kind in kinds or (thing.cut_from is None and WHOLE_OF.get(thing.kind) in kinds)
