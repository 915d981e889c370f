"""Whether one effect can be brought about in a room at all."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from crewplan.benchmarks.household.scoring.effects import is_able
from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.means import Lack, Means
from crewplan.benchmarks.household.scoring.placing import home_of
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.benchmarks.household.scoring.selection import Selection
from crewplan.core.actions import ActionFailedError
from crewplan.core.goals import clauses
from crewplan.core.goals.goal import selectors_of
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.words import Words
from crewplan.core.things import CONTAINERS, HOLDERS, HOLLOW, PIECES_OF, WHOLE_OF, State, Thing
from crewplan.envs.household.hand import Hand
from crewplan.envs.household.handling import cut
from crewplan.envs.household.putting import put_next_to
from crewplan.envs.household.setup import receptacles_in


class Prospects:
    """The room with all that could come to be in it: what the set-up adds later, and slices."""

    def __init__(self, start: GoalScorer, to_come: Sequence[Thing]) -> None:
        self._start, scene, vocabulary = start, start.history.scene, start.history.vocabulary
        real = {thing.id: thing for thing in (*scene.things, *to_come)}
        self._means, self._real = Means(real, vocabulary), real.keys()
        uncut = (thing for thing in real.values() if thing.kind in PIECES_OF and not thing.cut_up)
        pieces = (piece for whole in uncut for piece in cut(whole, vocabulary)[1:])
        history = History(replace(scene, things=(*real.values(), *pieces)), vocabulary)
        self.things, self.selection = history.first, Selection(history, start.selection.labels)
        self.words = Words(self.selection.labels)

    def named(self, selectors: Sequence[Selector]) -> list[Thing]:
        return self.selection.things(selectors, 0, {})

    def obstacles(self, clause: clauses.Effect) -> Iterator[str]:
        """Why the effect cannot be brought about, whatever else is asked."""
        others = [(keys[0], each) for keys, each in selectors_of(clause) if keys[0] not in ("put", "make")]
        for key in dict(others):
            named = [each for other, each in others if other == key]
            if not (found := self.named(named)):
                yield f"the room has no {self.words.any_of(named)}"
            elif key in ("in", "inside", "on_top", "clear", "using") and not receptacles_in(
                found, self.things
            ):
                yield f"{self.words.any_of(named)} cannot hold things"
            elif key == "hold" and not any("pickup" in thing.abilities for thing in found):
                yield f"{self.words.any_of(named)} cannot be picked up"
        if isinstance(clause, clauses.Put | clauses.Make):
            for subject in clause.subjects:
                yield from self._of_subject(clause, subject)
        yield from self._of_means(clause)
        if isinstance(clause, clauses.Put):
            yield from self._of_places(clause)

    def _of_means(self, clause: clauses.Effect) -> Iterator[str]:
        """Yield a reason for each selector none of whose objects can be made as the clause wants it."""
        for keys, selector in selectors_of(clause):
            wanted: list[tuple[State, str | None]] = [
                (state, None) for state in (*selector.state, *selector.was)
            ]
            named = self.named([selector])
            if isinstance(clause, clauses.Make) and keys[0] == "make":
                wanted.append((clause.state, clause.liquid))
                named = [thing for thing in named if is_able(thing, clause, self.things)]
            lacks = [self._lack(thing, wanted) for thing in named]
            if lacks and all(lacks):
                yield f"the room has no {' or '.join(lacks[0])} to do that with"

    def _lack(self, thing: Thing, wanted: Sequence[tuple[State, str | None]]) -> Lack:
        uncut = thing.cut_from and thing.id not in self._real
        lacks = [self._means.to_slice(WHOLE_OF[thing.kind])] if uncut else []
        return next(filter(None, [*lacks, *(self._means.lack(thing, *each) for each in wanted)]), ())

    def _of_subject(self, clause: clauses.Put | clauses.Make, subject: Selector) -> Iterator[str]:
        name, named = self.words.thing(subject), self.named([subject])
        able = [thing for thing in named if is_able(thing, clause, self.things)]
        if named and not able and subject.type:
            yield f"{name} cannot be {'picked up' if isinstance(clause, clauses.Put) else clause.state}"
        if clause.count != "all" and len(able) < clause.count:
            yield f"the goal needs {clause.count} {name}, and the room has {len(able) or 'none'}"
        for state in (*subject.state, *subject.was):
            asked = clauses.Make(make=(subject,), state=state)
            if able and not any(is_able(thing, asked, self.things) for thing in able):
                yield f"{' or '.join(subject.type) or 'that'} cannot be {state}"
        if able and isinstance(clause, clauses.Put) and clause.relation in ("in", "inside", "on_top"):
            places = receptacles_in(self.named(clause.places), self.things)
            if not any(_takes(place, thing, clause.relation) for place in places for thing in able):
                where = "" if clause.relation == "in" else f" {clause.relation.replace('_', ' ')}"
                yield f"{self.words.any_of(clause.places)} cannot hold {name}{where}"

    def _of_places(self, clause: clauses.Put) -> Iterator[str]:
        scene = self._start.history.scene
        if clause.room and clause.room not in ({str(room.kind) for room in scene.rooms} or {scene.room}):
            yield f"there is no {clause.room}"
        if clause.relation == "next_to" and not self._start.judge.holds(clause, {}, 0):
            portable = [thing for thing in self.named(clause.subjects) if "pickup" in thing.abilities]
            marks = self.named(clause.places)
            if portable and marks and not any(self._can_lie_beside(portable, mark) for mark in marks):
                yield f"there is no surface next to {self.words.any_of(clause.places)}"
        loads = self.named(clause.subjects)
        if clause.away and loads and not any(home_of(load, self.things) for load in loads):
            yield f"the room has no usual place for {self.words.any_of(clause.subjects)}"
        if clause.apart:
            things = len(
                self._start.judge.parts(clause.model_copy(update={"within": None, "for_": None}), {}, 0)
            )
            if things > (places := len(self.named(clause.places))):
                yield f"{things} things cannot be apart in {places} {self.words.any_of(clause.places)}"

    def _can_lie_beside(self, loads: Sequence[Thing], mark: Thing) -> bool:
        """A small thing can be moved to where there is room. A fixture needs a surface at its height."""
        if "pickup" in mark.abilities:
            return True
        fixtures = {key: thing for key, thing in self.things.items() if "pickup" not in thing.abilities}
        for load in {load.kind: load for load in loads}.values():
            things = fixtures | {load.id: replace(load, place=None, held_by="anyone")}
            with suppress(ActionFailedError):
                put_next_to(Hand("anyone", mark.box.ground, things), mark)
                return True
        return False


def _takes(place: Thing, thing: Thing, relation: str) -> bool:
    if relation == "inside" and place.kind not in HOLLOW:
        return False
    if relation == "on_top" and place.kind in HOLLOW:
        return place.kind in CONTAINERS and place.id != thing.id
    taken = HOLDERS.get(place.kind)
    # What a burner does not take can go on it in a pot.
    if taken is None or (place.kind == "StoveBurner" and "pickup" in thing.abilities):
        return place.id != thing.id
    return thing.kind in taken or PIECES_OF.get(thing.kind) in taken
