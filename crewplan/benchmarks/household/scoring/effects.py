"""Whether a clause about one moment holds, object by object."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from crewplan.benchmarks.household.scoring.history import History, Things, origin
from crewplan.benchmarks.household.scoring.placing import is_placed
from crewplan.benchmarks.household.scoring.selection import Binding, Selection, has_state
from crewplan.core.goals.clauses import Clear, Effect, Hold, Make, Put, Visit
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import PIECES_OF, Thing, can_be, hosts, supports
from crewplan.envs.household.vocabulary import REACH
from crewplan.geometry.relations import to_box

#: Whether an object, given by its id, does its part after a step.
Test = Callable[[str, int], bool]


@dataclass(frozen=True, slots=True)
class Finding:
    """How one object stands with a clause."""

    #: The object's id, or its type while there is no such object.
    subject: str
    holds: bool
    #: The test that it was put to, if there is such an object.
    test: Test | None = None


class Effects:
    def __init__(self, history: History, selection: Selection, binding: Binding) -> None:
        self._history, self._selection, self._binding = history, selection, binding

    def findings(self, clause: Effect, step: int) -> list[Finding]:
        """Where a count leaves a choice of objects, those that have come furthest are taken."""
        match clause:
            case Put(together=True):
                options = [
                    self._counted(clause, step, place.id) for place in self._things(clause.places, step)
                ]
                return max(options or [self._counted(clause, step)], key=lambda o: sum(f.holds for f in o))
            case Put(apart=True):
                return self._apart(clause, step)
            case Put() | Make():
                return self._counted(clause, step)
            case Clear():
                return self._cleared(clause, step)
        assert isinstance(clause, Hold | Visit)
        subject = clause.hold if isinstance(clause, Hold) else clause.visit
        return self._best(self._tested(subject, self._reaching(clause, subject), step), subject, 1)

    def _things(self, selectors: Sequence[Selector], step: int) -> list[Thing]:
        return self._selection.things(selectors, step, self._binding)

    def _counted(self, clause: Put | Make, step: int, only: str | None = None) -> list[Finding]:
        findings = []
        for subject in clause.subjects:
            found = self._tested(subject, self._test(clause, subject, only), step, clause)
            findings += self._best(found, subject, self._wanted(clause, subject, found, step))
        return findings

    def _wanted(self, clause: Put | Make, subject: Selector, found: Sequence[Finding], step: int) -> int:
        if clause.count != "all":
            return clause.count
        return len(found) or len(wholes_of(subject, self._history.moments[step].things))

    def _tested(
        self, subject: Selector, test: Test, step: int, clause: Put | Make | None = None
    ) -> list[Finding]:
        things = self._history.moments[step].things
        # "All the books" takes in one that cannot be lifted, though no team can then meet the goal.
        every = isinstance(clause, Put) and clause.count == "all" and subject.type
        able = (t for t in self._things([subject], step) if not clause or every or is_able(t, clause, things))
        return [Finding(thing.id, test(thing.id, step), test) for thing in able]

    def _best(self, found: list[Finding], subject: Selector, wanted: int) -> list[Finding]:
        found = sorted(found, key=lambda f: (f.holds, f.subject in self._history.acted_on), reverse=True)
        label = self._selection.labels.of(subject)
        name = " or ".join((self._selection.labels[label] if label else subject).type) or "object"
        return found[:wanted] + [Finding(name, holds=False)] * (wanted - len(found))

    def _test(self, clause: Put | Make, subject: Selector, only: str | None) -> Test:
        def itself(thing: Thing, step: int) -> bool:
            if isinstance(clause, Make):
                done = has_state(thing, clause.state) and clause.liquid in (None, thing.liquid)
            else:
                places = self._selection.fitting(clause.places, step, self._binding)
                places = [place for place in places if only in (None, place.id)]
                done = is_placed(thing, clause, places, self._history, step)
            return done and self._selection.satisfies(thing, subject, step)

        def with_pieces(key: str, step: int) -> bool:
            things = self._history.moments[step].things
            if (thing := things.get(key)) is None:
                return False
            if not thing.cut_up or (isinstance(clause, Make) and clause.state in ("sliced", "broken")):
                return itself(thing, step)
            pieces = (itself(piece, step) for piece in things.values() if piece.cut_from == key)
            return all(pieces) if clause.count == "all" else any(pieces)

        return self._as_ordered(clause, with_pieces)

    def _as_ordered(self, clause: Effect, plain: Test) -> Test:
        """The test, and that it came true through the robot and the appliance that the clause names."""
        using = clause.using if isinstance(clause, Make) else ()
        if not (clause.by or using):
            return plain

        def test(key: str, step: int) -> bool:
            if not plain(key, step):
                return False
            since = next((number + 1 for number in range(step - 1, -1, -1) if not plain(key, number)), 0)
            things = self._history.moments[since].things
            parts = [thing for thing in things.values() if key in (thing.id, thing.cut_from)]
            handlers = {self._history.last_handler(part.id, since) for part in parts}
            around = {host.id for part in parts for host in hosts(part, things)}
            used = any(host.id in around for host in self._things(using, since))
            return since == 0 or ((not clause.by or clause.by in handlers) and (used or not using))

        return test

    def _apart(self, clause: Put, step: int) -> list[Finding]:
        """Objects are matched to places, so that as many as possible have one to themselves."""
        from scipy.optimize import linear_sum_assignment

        things = self._history.moments[step].things
        # An object in a bowl in a cabinet takes up the bowl, where both are places.
        places = sorted(self._things(clause.places, step), key=lambda p: -len(list(supports(p, things))))
        slots: list[dict[str, Finding]] = []
        spare: list[Finding] = []
        for subject in clause.subjects:
            found = self._tested(subject, self._test(clause, subject, None), step, clause)
            tests = {place.id: self._test(clause, subject, place.id) for place in places}
            homes = {
                f: next(key for key, test in tests.items() if test(f.subject, step)) for f in found if f.holds
            }
            for best in self._best(found, subject, self._wanted(clause, subject, found, step)):
                slots.append({key: f for f, key in homes.items() if clause.count != "all" or f is best})
                spare.append(Finding(best.subject, False, best.test))
        if slots and places:
            fits = [[place.id in slot for place in places] for slot in slots]
            for row, column in zip(*linear_sum_assignment(fits, maximize=True), strict=True):
                spare[row] = slots[row].get(places[column].id, spare[row])
        return spare

    def _cleared(self, clause: Clear, step: int) -> list[Finding]:
        def lying(number: int) -> set[str]:
            return lying_on(self._things([clause.clear], number), self._history.moments[number].things)

        test = self._as_ordered(clause, lambda key, number: key not in lying(number))
        return [Finding(key, test(key, step), test) for key in sorted(lying(0) | lying(step))]

    def _reaching(self, clause: Hold | Visit, subject: Selector) -> Test:
        def robots(thing: Thing, step: int) -> Iterator[str]:
            moment = self._history.moments[step]
            holding = isinstance(clause, Hold)
            near = clause.near if isinstance(clause, Hold) else ()
            marks = self._selection.fitting(near, step, self._binding) if holding else [thing]
            for robot, path in moment.paths.items():
                close = any(to_box(path[-1], box) <= REACH for mark in marks for box in mark.shape)
                if (thing.held_by == robot and (close or not near)) if holding else close:
                    yield robot

        def test(key: str, step: int) -> bool:
            things = self._history.moments[step].things.values()
            parts = (thing for thing in things if key in (thing.id, thing.cut_from) and not thing.cut_up)
            fitting = (part for part in parts if self._selection.satisfies(part, subject, step))
            return any(clause.by in (None, robot) for part in fitting for robot in robots(part, step))

        return test


def lying_on(surfaces: Sequence[Thing], things: Things) -> set[str]:
    """The ids of what could be picked up from some surfaces. Pieces go by their whole's id."""
    ids = {surface.id for surface in surfaces}
    loose = (thing for thing in things.values() if "pickup" in thing.abilities)
    return {origin(thing) for thing in loose if any(support.id in ids for support in supports(thing, things))}


def wholes_of(subject: Selector, things: Things) -> list[Thing]:
    """What slicing would turn into pieces of the selector's types."""
    names = {name.casefold() for name in subject.type}
    return [thing for thing in things.values() if PIECES_OF.get(thing.kind, "").casefold() in names]


def is_able(thing: Thing, clause: Put | Make, things: Things) -> bool:
    """Whether a clause can be about an object: "open every cabinet" does not mean those with no door."""
    if isinstance(clause, Put):
        return "pickup" in thing.abilities or thing.cut_up
    if can_be(thing, clause.state) or clause.state in thing.states:
        return True
    if clause.state in ("on", "off"):
        return any(switch.controls == thing.id for switch in things.values())
    return clause.state == "cooked" and thing.kind in ("Bread", "Egg")  # Their pieces cook.
