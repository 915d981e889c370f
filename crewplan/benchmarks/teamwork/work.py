"""A task as a scheduling problem: legs of work, each begun and ended with an empty hand.

Times are in tenths of a second.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from crewplan.benchmarks.teamwork.chores import STATES, Chore
from crewplan.benchmarks.teamwork.stage import Stage
from crewplan.core.builds import Build
from crewplan.core.things import CONTAINERS, Thing
from crewplan.envs.household.execution import ARM_SECONDS
from crewplan.envs.household.rules import RULES
from crewplan.geometry.routes import Floats, Ints

#: What a drive takes beyond its length at top speed: to speed up, to stop and to turn.
_DRIVE_OVERHEAD_S = 0.7
#: What a second robot adds to a carry: it takes hold, and both must find room at the end.
_PAIR_OVERHEAD_S = 2.0


class Gate(NamedTuple):
    """The end of a stop of another leg, and the time that must pass after it."""

    leg: int
    stop: int
    delay: int = 0


@dataclass(frozen=True)
class Stop:
    #: What the robot drives to, and where it then stands.
    at: Thing
    cell: int
    #: Each verb, with the id of its target.
    actions: tuple[tuple[str, str], ...]
    gates: tuple[Gate, ...] = ()

    @property
    def duration(self) -> int:
        return tenths(len(self.actions) * ARM_SECONDS)


@dataclass(frozen=True)
class Leg:
    stops: tuple[Stop, ...]
    #: The robots that can do it, and how many it takes at once.
    able: tuple[int, ...]
    hands: int = 1
    #: The time before which nobody knows of it.
    release: int = 0


class Work:
    """A leg's gates name only earlier legs. `starts` has each robot's cell. Only `working` ones get legs."""

    def __init__(
        self,
        stage: Stage,
        chores: Sequence[Chore],
        builds: Sequence[Build],
        starts: Sequence[int],
        working: Sequence[int],
    ) -> None:
        self._stage, self.starts, self.speeds = stage, starts, [build.speed for build in builds]
        self._builds = {robot: builds[robot] for robot in working}
        self.legs: list[Leg] = []
        #: The legs that the person asks for only once the order has changed.
        self._late: list[int] = []
        self._opened: dict[str, Gate] = {}
        self._out_of_fridge: tuple[Gate, ...] = ()
        treated = self._treat([chore for chore in chores if chore.appliance])
        ordered: tuple[Gate, ...] = ()
        for chore in chores:
            if chore.role != "dropped":
                done = self._deliver(chore, treated.get(chore), ordered if chore.role == "ordered" else ())
                ordered = (done,) if chore.role == "ordered" else ordered
                self._late += [done.leg] if chore.role in ("redirected", "added") else []

    @cached_property
    def drives(self) -> tuple[Ints, Ints]:
        """By robot, the time to each leg from each start and each leg's end, and that along each leg."""
        stage, firsts = self._stage, [leg.stops[0] for leg in self.legs]
        origins = [*self.starts, *(leg.stops[-1].cell for leg in self.legs)]
        trips = np.array([stage.metres(origins, stop.cell, stop.at) for stop in firsts]).T
        ends = ((leg.stops[0].cell, leg.stops[-1]) for leg in self.legs)
        carries = np.concatenate([stage.metres([cell], last.cell, last.at) for cell, last in ends])

        def timed(metres: Floats) -> Ints:
            seconds = [np.where(metres > 0, metres / speed + _DRIVE_OVERHEAD_S, 0) for speed in self.speeds]
            rounded: Ints = np.floor(np.round(10 * np.array(seconds), 3) + 0.5).astype(np.intp)
            return rounded

        pairs = np.array([leg.hands - 1 for leg in self.legs])
        return timed(trips), timed(carries) + tenths(_PAIR_OVERHEAD_S) * pairs

    def announce_change(self, at: int) -> None:
        for index in self._late:
            self.legs[index] = replace(self.legs[index], release=at)

    def shut_at_the_end(self, fridge: Thing) -> None:
        uses = (
            Gate(index, number)
            for index, leg in enumerate(self.legs)
            for number, stop in enumerate(leg.stops)
            if any(target == fridge.id for _, target in stop.actions)
        )
        self._operate(fridge, ["CloseObject"], *uses, *self._out_of_fridge)

    def _treat(self, chores: Sequence[Chore]) -> dict[Chore, Gate]:
        """Have things washed, chilled or heated, and return when each is ready. A microwave runs once."""
        treated: dict[Chore, Gate] = {}
        for appliance in dict.fromkeys(chore.appliance for chore in chores if chore.appliance):
            batch = [chore for chore in chores if chore.appliance == appliance]
            loads = [
                self._carry(c.thing, c.thing, self._source(c), "PutObject", appliance, ()) for c in batch
            ]
            delay = tenths(max(treatment_seconds(chore, appliance.kind) for chore in batch))
            if appliance.kind == "Fridge":
                ready = [gate._replace(delay=delay) for gate in loads]
            elif appliance.kind == "Microwave":
                run = self._operate(appliance, ["CloseObject", "ToggleObjectOn"], *loads)._replace(
                    delay=delay
                )
                ready = [self._operate(appliance, ["ToggleObjectOff", "OpenObject"], run)] * len(batch)
            else:
                tap = self._stage.switch_of(appliance)
                ready = [self._operate(tap, ["ToggleObjectOn", "ToggleObjectOff"], *loads)] * len(batch)
            treated.update(zip(batch, ready, strict=True))
        return treated

    def _deliver(self, chore: Chore, treated: Gate | None, after: tuple[Gate, ...]) -> Gate:
        thing, goal = chore.thing, chore.mark or chore.place
        verb = "PutNextTo" if chore.mark else "PutOnTop" if chore.role == "on_top" else "PutObject"
        if not (chore.appliance and treated):
            return self._carry(thing, thing, self._source(chore), verb, goal, after)
        done = self._carry(thing, chore.appliance, None, verb, goal, after, treated)
        if chore.appliance.kind == "Fridge":
            self._out_of_fridge += (done._replace(stop=0),)
        return done

    def _source(self, chore: Chore) -> Thing:
        return self._stage.things[str(chore.thing.place)]

    def _carry(
        self,
        thing: Thing,
        at: Thing,
        source: Thing | None,
        verb: str,
        goal: Thing,
        after: tuple[Gate, ...],
        *ready: Gate,
    ) -> Gate:
        """Fetch a thing from beside `at`, out of `source` if that may be shut, and set it down."""
        first = self._stop(at, self._stage.stand(at), ("PickupObject", thing.id), source, ready)
        door = goal if verb == "PutObject" else None
        last = self._stop(goal, self._stage.stand(goal, first.cell), (verb, goal.id), door, after)
        if able := self._lifting(thing.mass):
            return self._add(Leg((first, last), able))
        # Any two of a leg's robots must manage, so a lone strong one has one fixed partner.
        strong = self._lifting(thing.mass / 2)
        partner = [robot for robot in self._builds if robot not in strong][: 2 - len(strong[:2])]
        return self._add(Leg((first, last), (*strong, *partner), hands=2))

    def _lifting(self, mass: float) -> tuple[int, ...]:
        return tuple(robot for robot, build in self._builds.items() if build.payload >= mass)

    def _stop(
        self, at: Thing, cell: int, action: tuple[str, str], door: Thing | None, gates: tuple[Gate, ...]
    ) -> Stop:
        """Where every robot can open doors, the one that comes does. Otherwise that is a leg of its own."""
        if not (door and door.kind in CONTAINERS and "closed" in self._stage.things[door.id].states):
            return Stop(at, cell, (action,), gates)
        if not any(build.lacks("open") for build in self._builds.values()):
            return Stop(at, cell, (("OpenObject", door.id), action), gates)
        if door.id not in self._opened:
            self._opened[door.id] = self._operate(door, ["OpenObject"])
        return Stop(at, cell, (action,), (*gates, self._opened[door.id]))

    def _operate(self, target: Thing, verbs: Sequence[str], *gates: Gate) -> Gate:
        stop = Stop(target, self._stage.stand(target), tuple((verb, target.id) for verb in verbs), gates)
        skills = [RULES["real"].skill_for(verb) for verb in verbs]
        able = (robot for robot, build in self._builds.items() if not any(map(build.lacks, skills)))
        return self._add(Leg((stop,), tuple(able)))

    def _add(self, leg: Leg) -> Gate:
        self.legs.append(leg)
        return Gate(len(self.legs) - 1, len(leg.stops) - 1)


def tenths(seconds: float) -> int:
    return round(10 * seconds)


def treatment_seconds(chore: Chore, host: str | None = None) -> float:
    """Return how long the chore's treatment takes in a type of appliance, or in the quickest."""
    treatments = RULES["real"].treatments_for(STATES[chore.role], chore.thing.kind) if chore.appliance else []
    return min((each.seconds for each in treatments if host in (None, *each.hosts)), default=0.0)
