"""Whether a clause about one moment holds, object by object."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache

from crewplan.benchmarks.household.scoring.deeds import Things
from crewplan.benchmarks.household.scoring.history import History, bodies, origin
from crewplan.benchmarks.household.scoring.parts import Finding, Test
from crewplan.benchmarks.household.scoring.placing import is_placed, robots_near
from crewplan.benchmarks.household.scoring.selection import Binding, Selection, has_state
from crewplan.benchmarks.household.scoring.timelines import Timelines
from crewplan.core.goals.clauses import Clear, Effect, Hold, Make, Put, Visit
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import PIECES_OF, Thing, can_be, hosts, supports

#: Whether an object that is not cut up, or a piece of one, does its part after a step.
_BodyTest = Callable[[Thing, int], bool]


class Effects:
    def __init__(
        self, history: History, selection: Selection, timelines: Timelines, binding: Binding
    ) -> None:
        self._history, self._selection, self._timelines, self._binding = (
            history,
            selection,
            timelines,
            binding,
        )

    def findings(self, clause: Effect, step: int) -> list[Finding]:
        """Where a count leaves a choice of objects, those that have come furthest are taken."""
        match clause:
            case Put(together=True):
                options = [self._counted(clause, step, at.id) for at in self._things(clause.places, step)]
                return max(options or [self._counted(clause, step)], key=lambda o: sum(f.holds for f in o))
            case Put(apart=True):
                return self._apart(clause, step)
            case Put() | Make():
                return self._counted(clause, step)
            case Clear():
                return self._cleared(clause, step)
        assert isinstance(clause, Hold | Visit)
        subject = clause.hold if isinstance(clause, Hold) else clause.visit
        test = self._of_bodies(self._reaching(clause, subject), every=False)
        found = [Finding(it.id, test(it.id, step), test, subject) for it in self._things([subject], step)]
        return self._best(found, subject, 1)

    def _things(self, selectors: Sequence[Selector], step: int) -> list[Thing]:
        return self._selection.things(selectors, step, self._binding)

    def _fitting(self, selectors: Sequence[Selector], step: int) -> list[Thing]:
        return self._selection.fitting(selectors, step, self._binding)

    def _counted(self, clause: Put | Make, step: int, only: str | None = None) -> list[Finding]:
        findings = []
        for subject in clause.subjects:
            test = self._of_bodies(self._meeting(clause, subject, only), clause.count == "all")
            found = self._tested(clause, subject, test, step)
            findings += self._best(found, subject, self._wanted(clause, subject, found, step))
        return findings

    def _wanted(self, clause: Put | Make, subject: Selector, found: Sequence[Finding], step: int) -> int:
        if clause.count != "all":
            return clause.count
        return len(found) or len(wholes_of(subject, self._history.moments[step].things))

    def _tested(self, clause: Put | Make, subject: Selector, test: Test, step: int) -> list[Finding]:
        things = self._history.moments[step].things
        # "All the books" takes in one that cannot be lifted, though no team can then meet the goal.
        every = isinstance(clause, Put) and clause.count == "all" and subject.type
        able = (thing for thing in self._things([subject], step) if every or is_able(thing, clause, things))
        return [Finding(thing.id, test(thing.id, step), test, subject) for thing in able]

    def _best(self, found: list[Finding], subject: Selector, wanted: int) -> list[Finding]:
        found = sorted(found, key=lambda f: (f.holds, f.subject in self._history.acted_on), reverse=True)
        label = self._selection.labels.of(subject)
        name = " or ".join((self._selection.labels[label] if label else subject).type) or "object"
        return found[:wanted] + [Finding(name, False, selector=subject)] * (wanted - len(found))

    def _of_bodies(self, test: _BodyTest, every: bool) -> Test:
        """A whole that is cut up passes if every piece does, or else if any does."""

        def passes(key: str, step: int) -> bool:
            things = self._history.moments[step].things
            enough = all if every else any
            return key in things and enough(test(body, step) for body in bodies(things[key], things))

        return passes

    def _meeting(self, clause: Put | Make, subject: Selector, only: str | None = None) -> _BodyTest:
        """With `only`, the thing must be at that one of the clause's places."""

        def is_so(thing: Thing, step: int, only: str | None = None) -> bool:
            if isinstance(clause, Put):
                places = [place for place in self._fitting(clause.places, step) if only in (None, place.id)]
                return is_placed(thing, clause, places, self._history, step)
            if clause.state == "broken" and thing.cut_from:  # A cracked egg is a broken one.
                thing = self._history.moments[step].things.get(thing.cut_from, thing)
            return has_state(thing, clause.state) and clause.liquid in (None, thing.liquid)

        def complies(thing: Thing, step: int) -> bool:
            return is_so(thing, step) and self._selection.satisfies(thing, subject, step)

        def test(thing: Thing, step: int) -> bool:
            return (
                complies(thing, step)
                and (only is None or is_so(thing, step, only))
                and self._by_the_robot(clause, subject, complies, thing, step)
                and (isinstance(clause, Put) or self._in_the_appliance(clause, is_so, thing, step))
            )

        return test

    def _came_to(self, clause: Effect, aspect: Hashable, test: _BodyTest, thing: Thing, step: int) -> int:
        """The step since which a thing has passed a test that it passes after `step`."""

        def truth(number: int) -> bool:
            then = self._history.earlier_self(thing, number)
            return then is not None and test(then, number)

        line = self._timelines.of(clause, (aspect, thing.id), self._binding, range(step + 1), truth)
        return line.since(step) or 0

    def _by_the_robot(self, clause: Effect, name: Selector, test: _BodyTest, thing: Thing, step: int) -> bool:
        since = self._came_to(clause, name, test, thing, step) if clause.by else 0
        return since == 0 or self._history.last_handler(thing, since) == clause.by

    def _in_the_appliance(self, clause: Make, test: _BodyTest, thing: Thing, step: int) -> bool:
        since = self._came_to(clause, "using", test, thing, step) if clause.using else 0
        if since == 0 or (then := self._history.earlier_self(thing, since)) is None:
            return True
        around = {host.id for host in hosts(then, self._history.moments[since].things)}
        return any(host.id in around for host in self._fitting(clause.using, since))

    def _apart(self, clause: Put, step: int) -> list[Finding]:
        """Objects are matched to places, so that as many as possible have one to themselves."""
        from scipy.optimize import linear_sum_assignment

        things = self._history.moments[step].things
        # An object in a bowl in a cabinet takes up the bowl, where both are places.
        places = sorted(self._things(clause.places, step), key=lambda p: -len(list(supports(p, things))))
        slots: list[dict[str, Finding]] = []
        spare: list[Finding] = []
        for subject in clause.subjects:
            anywhere = self._of_bodies(self._meeting(clause, subject), every=True)
            found = self._tested(clause, subject, anywhere, step)
            tests = {at.id: self._of_bodies(self._meeting(clause, subject, at.id), True) for at in places}
            homes = [(f, next((at for at in tests if tests[at](f.subject, step)), "")) for f in found]
            for best in self._best(found, subject, self._wanted(clause, subject, found, step)):
                slots.append({home: f for f, home in homes if clause.count != "all" or f is best})
                spare.append(replace(best, holds=False))
        if slots and places:
            fits = [[place.id in slot for place in places] for slot in slots]
            for row, column in zip(*linear_sum_assignment(fits, maximize=True), strict=True):
                spare[row] = slots[row].get(places[column].id, spare[row])
        return spare

    def _cleared(self, clause: Clear, step: int) -> list[Finding]:
        moments = self._history.moments

        @cache
        def surfaces(number: int) -> list[Thing]:
            return self._things([clause.clear.as_filter()], number)

        def is_off(thing: Thing, number: int) -> bool:
            return not any(place in surfaces(number) for place in supports(thing, moments[number].things))

        def taken_off(thing: Thing, number: int) -> bool:
            return is_off(thing, number) and self._by_the_robot(clause, clause.clear, is_off, thing, number)

        test = self._of_bodies(taken_off, every=True)
        keys = {key for number in (0, step) for key in lying_on(surfaces(number), moments[number].things)}
        return [Finding(key, test(key, step), test) for key in sorted(keys)]

    def _reaching(self, clause: Hold | Visit, subject: Selector) -> _BodyTest:
        def test(thing: Thing, step: int) -> bool:
            moment = self._history.moments[step]
            if isinstance(clause, Visit):
                robots = robots_near([thing], moment)
            else:
                robots = {thing.held_by} if thing.held_by else set()
                if robots and clause.near:
                    robots &= robots_near(self._fitting(clause.near, step), moment)
            by_them = clause.by in robots if clause.by else bool(robots)
            return by_them and self._selection.satisfies(thing, subject, step)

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
