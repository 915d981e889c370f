"""Finding the goals that no team could meet, or that need no work, before any is tried."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from math import prod

from crewplan.benchmarks.household.scoring.contradictions import against_bans, between_clauses
from crewplan.benchmarks.household.scoring.effects import is_able
from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.means import Lack, Means
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.core.actions import ActionFailedError
from crewplan.core.briefing import Vocabulary
from crewplan.core.goals import clauses
from crewplan.core.goals.goal import Goal, Path, selectors_of
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.words import Words
from crewplan.core.things import CONTAINERS, HOLDERS, HOLLOW, PIECES_OF, WHOLE_OF, Scene, State, Thing
from crewplan.envs.household.hand import Hand
from crewplan.envs.household.handling import cut
from crewplan.envs.household.putting import put_next_to
from crewplan.envs.household.setup import receptacles_in

#: Where in the goal, and why.
Flaw = tuple[Path, str]

#: The most ways to bind the labels of one clause.
MOST_BINDINGS = 50_000


def find_flaw(goal: Goal, scene: Scene, vocabulary: Vocabulary, to_come: Sequence[Thing] = ()) -> Flaw | None:
    """The first reason why a well-formed goal cannot be scored in a scene."""
    return next(Feasibility(goal, scene, vocabulary, to_come).flaws(), None)


class Feasibility:
    def __init__(
        self, goal: Goal, scene: Scene, vocabulary: Vocabulary, to_come: Sequence[Thing] = ()
    ) -> None:
        """`to_come` are the objects that the set-up adds during the episode."""
        self._vocabulary = vocabulary
        self.start = GoalScorer(goal, History(scene, vocabulary))
        real = {thing.id: thing for thing in (*scene.things, *to_come)}
        self._means, self._real = Means(real, vocabulary), real.keys()
        uncut = (thing for thing in real.values() if thing.kind in PIECES_OF and not thing.cut_up)
        pieces = (piece for whole in uncut for piece in cut(whole, vocabulary)[1:])
        #: The room with the pieces that slicing could add to it.
        self._all = GoalScorer(goal, History(replace(scene, things=(*real.values(), *pieces)), vocabulary))
        self._things, self._selection = self._all.history.first, self._all.selection
        self._words = Words(self._selection.labels)

    def flaws(self) -> Iterator[Flaw]:
        goal, judge = self.start.goal, self.start.judge
        for key in ("goal", "order"):
            for index, clause in enumerate(getattr(goal, key)):
                yield from self._of_clause(clause, (key, index))
        needed = list(self.required())
        yield from self._of_labels(needed)
        ends = [(path, clause) for path, clause, at_end in needed if at_end]
        for (_, first), (path, second) in combinations(ends, 2):
            if reason := between_clauses(first, second, self._selection, self._things, self._vocabulary):
                yield path, reason
        for path, clause, _ in needed:
            if not judge.holds(clause, {}, 0) and (
                reason := against_bans(clause, self.start, self._vocabulary)
            ):
                yield path, reason
        idles = any(isinstance(part, clauses.Nothing) for _, part in goal.walk())
        if not idles and all(part.holds for part in self.start.parts()):
            yield ("goal",), "the goal is already true at the start. Add a setup that makes it false"
        if goal.order and judge.holds(goal.order[0], {}, 0):
            yield ("order", 0), "this is true at the start"
        for index, forbidden in enumerate(goal.never):
            if not judge.kept(forbidden, {}).holds:
                yield ("never", index), "this is true at the start"

    def required(self) -> Iterator[tuple[Path, clauses.Effect, bool]]:
        """The effects that every solution brings about, and whether each must hold at the end."""

        def inside(
            clause: clauses.Clause, path: Path, at_end: bool
        ) -> Iterator[tuple[Path, clauses.Effect, bool]]:
            if isinstance(clause, clauses.Effect):
                yield path, clause, at_end and clause.for_ is None
            elif not isinstance(clause, clauses.Either):
                lasting = at_end and not isinstance(clause, clauses.Once | clauses.Order)
                for keys, child in self._to_be_met(clause):
                    yield from inside(child, path + keys, lasting)

        for key in ("goal", "order"):
            for index, clause in enumerate(getattr(self.start.goal, key)):
                yield from inside(clause, (key, index), key == "goal")

    def _to_be_met(self, clause: clauses.Clause) -> list[tuple[Path, clauses.Clause]]:
        """The nested clauses that are asked for: no condition or event, and only the branch that is taken."""
        idle = {"if", "when", "whether"}
        if isinstance(clause, clauses.If):
            idle.add("else" if self.start.judge.holds(clause.if_, {}, 0) else "then")
        return [(keys, child) for keys, child in clause.children if keys[0] not in idle]

    def _of_clause(self, clause: clauses.Clause, path: Path) -> Iterator[Flaw]:
        if isinstance(clause, clauses.Effect):
            yield from ((path, reason) for reason in self._of_effect(clause))
        found = [list(self._of_clause(child, path + keys)) for keys, child in self._to_be_met(clause)]
        if all(found) or not isinstance(clause, clauses.Either):
            yield from (flaw for flaws in found for flaw in flaws)

    def _of_effect(self, clause: clauses.Effect) -> Iterator[str]:
        others = [(keys[0], each) for keys, each in selectors_of(clause) if keys[0] not in ("put", "make")]
        for key in dict(others):
            named = [each for other, each in others if other == key]
            if not (found := self._named(named)):
                yield f"the room has no {self._words.any_of(named)}"
            elif key in ("in", "inside", "on_top", "clear", "using") and not receptacles_in(
                found, self._things
            ):
                yield f"{self._words.any_of(named)} cannot hold things"
            elif key == "hold" and not any("pickup" in thing.abilities for thing in found):
                yield f"{self._words.any_of(named)} cannot be picked up"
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
            named = self._named([selector])
            if isinstance(clause, clauses.Make) and keys[0] == "make":
                wanted.append((clause.state, clause.liquid))
                named = [thing for thing in named if is_able(thing, clause, self._things)]
            lacks = [self._lack(thing, wanted) for thing in named]
            if lacks and all(lacks):
                yield f"the room has no {' or '.join(lacks[0])} to do that with"

    def _lack(self, thing: Thing, wanted: Sequence[tuple[State, str | None]]) -> Lack:
        uncut = thing.cut_from and thing.id not in self._real
        lacks = [self._means.to_slice(WHOLE_OF[thing.kind])] if uncut else []
        return next(filter(None, [*lacks, *(self._means.lack(thing, *each) for each in wanted)]), ())

    def _of_subject(self, clause: clauses.Put | clauses.Make, subject: Selector) -> Iterator[str]:
        name, named = self._words.thing(subject), self._named([subject])
        able = [thing for thing in named if is_able(thing, clause, self._things)]
        if named and not able and subject.type:
            yield f"{name} cannot be {'picked up' if isinstance(clause, clauses.Put) else clause.state}"
        if clause.count != "all" and len(able) < clause.count:
            yield f"the goal needs {clause.count} {name}, and the room has {len(able) or 'none'}"
        for state in (*subject.state, *subject.was):
            asked = clauses.Make(make=(subject,), state=state)
            if able and not any(is_able(thing, asked, self._things) for thing in able):
                yield f"{' or '.join(subject.type) or 'that'} cannot be {state}"
        if able and isinstance(clause, clauses.Put) and clause.relation in ("in", "inside", "on_top"):
            places = receptacles_in(self._named(clause.places), self._things)
            if not any(_takes(place, thing, clause.relation) for place in places for thing in able):
                where = "" if clause.relation == "in" else f" {clause.relation.replace('_', ' ')}"
                yield f"{self._words.any_of(clause.places)} cannot hold {name}{where}"

    def _of_places(self, clause: clauses.Put) -> Iterator[str]:
        scene = self.start.history.scene
        if clause.room and clause.room not in ({str(room.kind) for room in scene.rooms} or {scene.room}):
            yield f"there is no {clause.room}"
        if clause.relation == "next_to" and not self.start.judge.holds(clause, {}, 0):
            loads = [thing for thing in self._named(clause.subjects) if "pickup" in thing.abilities]
            marks = self._named(clause.places)
            if loads and marks and not any(self._can_lie_beside(loads, mark) for mark in marks):
                yield f"there is no surface next to {self._words.any_of(clause.places)}"
        if clause.apart:
            things = len(self.start.judge.parts(clause.model_copy(update={"within": None}), {}, 0))
            if things > (places := len(self._named(clause.places))):
                yield f"{things} things cannot be apart in {places} {self._words.any_of(clause.places)}"

    def _can_lie_beside(self, loads: Sequence[Thing], mark: Thing) -> bool:
        """A small thing can be moved to where there is room. A fixture needs a surface at its height."""
        if "pickup" in mark.abilities:
            return True
        fixtures = {key: thing for key, thing in self._things.items() if "pickup" not in thing.abilities}
        for load in {load.kind: load for load in loads}.values():
            things = fixtures | {load.id: replace(load, place=None, held_by="anyone")}
            with suppress(ActionFailedError):
                put_next_to(Hand("anyone", mark.box.ground, things), mark)
                return True
        return False

    def _of_labels(self, needed: Sequence[tuple[Path, clauses.Effect, bool]]) -> Iterator[Flaw]:
        labels = self._selection.labels
        pools = {label: set(self._selection.picked(selector)) for label, selector in labels.items()}
        for _, _, used in self.start.units:
            if prod(len(pools[label]) + 1 for label in used) > MOST_BINDINGS:
                listed = ", ".join(used)
                yield (
                    ("goal",),
                    f"the labels {listed} have too many objects to choose from. Describe them more closely",
                )
        where = {label: path for path, clause, _ in needed for label in labels.used_in(clause)}
        for label, path in where.items():
            if (rivals := sum(pools[other] <= pools[label] for other in where)) > len(pools[label]):
                name = " or ".join(labels[label].type) or "objects"
                yield path, f"the goal needs {rivals} different {name}, and the room has {len(pools[label])}"

    def _named(self, selectors: Sequence[Selector]) -> list[Thing]:
        return self._selection.things(selectors, 0, {})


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
