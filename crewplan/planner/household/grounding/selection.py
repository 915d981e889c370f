"""Which of the objects seen so far a selector picks out. First sightings stand for the start."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from crewplan.core.briefing import Vocabulary
from crewplan.core.goals.goal import Labels
from crewplan.core.goals.selectors import Selector
from crewplan.core.observations import Sighting
from crewplan.core.things import PIECES_OF, WHOLE_OF, Area, Point, RoomKind
from crewplan.geometry.relations import ABOUT_AS_NEAR, between, rank_by, room_at
from crewplan.planner.belief import Belief
from crewplan.planner.household.grounding.placement import has_state


class Selection:
    """A name in a selector is a type, a name such as `Mug_1`, or a type and a `Sighting.id` as `Mug|id`."""

    def __init__(
        self,
        belief: Belief,
        vocabulary: Vocabulary,
        rooms: Sequence[Area] = (),
        middle: Point = (0.0, 0.0),
        exact: bool = True,
    ) -> None:
        self._exact = exact
        self._belief, self.rooms, self._middle = belief, tuple(rooms), middle
        self._spelling = {kind.casefold(): kind for kind in vocabulary.kinds}
        self.labels = Labels()
        #: The object that the team has chosen for each label.
        self.bound: Mapping[str, Sequence[str]] = {}
        self._picked: dict[Selector, list[Sighting]] = {}
        #: For a list of names: the types to go through, those that are named, and the objects that are.
        self._parsed: dict[tuple[str, ...], tuple[set[str], set[str], set[str]]] = {}

    def adopt(self, labels: Labels) -> None:
        """Take in a new goal."""
        self.labels, self.bound, self._picked = labels, {}, {}

    def refresh(self) -> None:
        """Take in a new step."""
        self._picked = {}

    def described(self, selector: Selector) -> Selector:
        """Return the selector that gives the label which this one names, or else this one."""
        return self.labels[label] if (label := self.labels.of(selector)) else selector

    def kinds(self, selectors: Iterable[Selector]) -> tuple[str, ...]:
        """Return the types that the selectors name, in order."""
        names = (name for selector in selectors for name in self.described(selector).type)
        return tuple(dict.fromkeys(map(self._kind_of, names)))

    def is_type(self, name: str) -> bool:
        return name.casefold() in self._spelling

    def are_types(self, selectors: Iterable[Selector]) -> bool:
        """Whether the selectors name types and nothing more."""
        return all(
            _only_names(each) and all(map(self.is_type, each.type)) and not self.labels.of(each)
            for each in selectors
        )

    def objects_named(self, selectors: Sequence[Selector]) -> int | None:
        """Return how many objects the selectors name, if they do nothing but name objects."""
        names = {name for each in selectors for name in each.type}
        return None if any(map(self.is_type, names)) or not all(map(_only_names, selectors)) else len(names)

    def things(self, selectors: Iterable[Selector]) -> list[Sighting]:
        return list({thing.name: thing for each in selectors for thing in self.picked(each)}.values())

    def names(self, selectors: Iterable[Selector]) -> set[str]:
        """Return what the selectors pick out when `state` describes, as in a ban or another selector."""
        found: set[str] = set()
        for selector in selectors:
            bound = self.bound.get(self.labels.of(selector) or "")
            found.update(bound or (thing.name for thing in self.picked(selector.as_filter())))
        return found

    def sources(self, selectors: Iterable[Selector]) -> set[str]:
        """Return the places that `from` names. From words, a later type only stands in for an absent one."""
        found: set[str] = set()
        for selector in selectors:
            names = self.names([selector])
            if not self._exact and selector.type[1:] and all(map(self.is_type, selector.type)):
                kinds = self.kinds([selector])[: None if self._belief.looked_round else 1]
                of_each = (
                    {name for name in names if self._belief.first[name].kind == kind} for kind in kinds
                )
                names = next(filter(None, of_each), set())
            found |= names
        return found

    def picked(self, selector: Selector) -> list[Sighting]:
        if (things := self._picked.get(selector)) is None:
            things = self._picked[selector] = self._pick(self.described(selector))
        return things

    def began(self, thing: Sighting) -> Sighting:
        """A piece began as its whole."""
        first = self._belief.first
        return first.get(thing.cut_from or "") or first[thing.name]

    def room_of(self, thing: Sighting) -> RoomKind | None:
        """In a house, the kind of room that a thing is in. The floor is one object, and in none."""
        return room_at(thing.box.ground, self.rooms) if self.rooms and thing.kind != "Floor" else None

    def gap_to(self, marks: Sequence[Selector], thing: Sighting) -> float | None:
        """Return how far a thing began from the nearest landmark, if one has been seen."""
        first, box = self._belief.first, self.began(thing).box
        return min((between(box, first[mark].box) for mark in self.names(marks) - {thing.name}), default=None)

    def _kind_of(self, name: str) -> str:
        if kind := self._spelling.get(name.casefold()):
            return kind
        kind = name.partition("|")[0] if "|" in name else name.rpartition("_")[0]
        return self._spelling.get(kind.casefold(), kind)

    def _pick(self, selector: Selector) -> list[Sighting]:
        things = self._narrowed(self._named(selector), selector)
        if selector.near:
            gaps = [(self.gap_to(selector.near, thing), thing) for thing in things]
            limit = min((gap for gap, _ in gaps if gap is not None), default=0.0) + ABOUT_AS_NEAR
            things = [thing for gap, thing in gaps if gap is not None and gap <= limit]
        if selector.which and things:
            ranks = [rank_by(selector.which, self.began(thing).box, self._middle) for thing in things]
            things = [thing for thing, rank in zip(things, ranks, strict=True) if rank == min(ranks)]
        return things

    def _named(self, selector: Selector) -> list[Sighting]:
        if not selector.type:
            return [thing for thing in self._belief.things.values() if thing.cut_from is None]
        if (parsed := self._parsed.get(selector.type)) is None:
            kinds = self.kinds([selector])
            parsed = self._parsed[selector.type] = (
                {*kinds, *(PIECES_OF[kind] for kind in kinds if kind in PIECES_OF)},
                {self._kind_of(name) for name in selector.type if self.is_type(name)},
                {name.rpartition("|")[2].casefold() for name in selector.type if not self.is_type(name)},
            )
        sought, types, objects = parsed
        return [
            thing
            for thing in self._belief.of_kinds(sought)
            if is_of(thing, types) or thing.id in objects or thing.name.casefold() in objects
        ]

    def _narrowed(self, things: list[Sighting], selector: Selector) -> list[Sighting]:
        for state in selector.began:
            things = [thing for thing in things if has_state(self.began(thing), state)]
        if materials := {material.title() for material in selector.material}:
            things = [thing for thing in things if materials & thing.materials]
        if selector.room and self.rooms:
            things = [thing for thing in things if self.room_of(self.began(thing)) == selector.room]
        if selector.from_:
            sources, supports = self.sources(selector.from_), self._belief.first_supports
            placed = (thing for thing in things if self.began(thing).place)
            things = [t for t in placed if any(s.name in sources for s in supports(self.began(t).name))]
        if selector.except_ and things:
            spared = self.names(selector.except_)
            things = [thing for thing in things if spared.isdisjoint((thing.name, thing.cut_from))]
        return things


def _only_names(selector: Selector) -> bool:
    states = selector.state or selector.was or selector.began
    others = selector.from_ or selector.near or selector.except_
    return bool(selector.type) and not (
        states or others or selector.material or selector.room or selector.which
    )


def is_of(thing: Sighting, kinds: Collection[str]) -> bool:
    """Pieces stand for their whole if it was cut before anyone saw it."""
    return thing.kind in kinds or (thing.cut_from is None and WHOLE_OF.get(thing.kind) in kinds)


def is_relative(selector: Selector) -> bool:
    """Whether an object that fits may cease to once another is seen, as with "the largest"."""
    return bool(selector.which or selector.near) or any(
        map(is_relative, (*selector.from_, *selector.except_))
    )
