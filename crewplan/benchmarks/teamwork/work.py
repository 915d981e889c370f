"""A task as a scheduling problem: legs of work, each begun and ended with an empty hand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from crewplan.benchmarks.teamwork.chores import STATES, Chore
from crewplan.benchmarks.teamwork.stage import Stage
from crewplan.core.builds import Build
from crewplan.core.things import CONTAINERS, Thing
from crewplan.envs.household.execution import ARM_SECONDS
from crewplan.envs.household.rules import RULES

#: What a drive takes beyond its length at top speed: to speed up, to stop and to turn.
_DRIVE_OVERHEAD_S = 0.7


class Gate(NamedTuple):
    """The end of a stop of another leg, and the seconds that must pass after it."""

    leg: int
    stop: int
    delay: float = 0.0


@dataclass(frozen=True)
class Stop:
    cell: int
    #: Each verb, with the id of its target.
    actions: tuple[tuple[str, str], ...]
    gates: tuple[Gate, ...] = ()

    @property
    def seconds(self) -> float:
        return len(self.actions) * ARM_SECONDS


@dataclass(frozen=True)
class Leg:
    stops: tuple[Stop, ...]
    #: The robots that can do it, and how many it takes at once.
    able: tuple[int, ...]
    hands: int = 1
    #: The second before which nobody knows of it.
    release: float = 0.0


class Work:
    """A leg's gates name only earlier legs. `starts` has each robot's cell."""

    def __init__(
        self, stage: Stage, chores: Sequence[Chore], builds: Sequence[Build], starts: Sequence[int]
    ) -> None:
        self._stage, self._builds, self.starts = stage, builds, starts[: len(builds)]
        self.legs: list[Leg] = []
        #: The legs that the person asks for only once the order has changed.
        self._late: list[int] = []
        self._opened: dict[str, Gate] = {}
        self._microwave_free: tuple[Gate, ...] = ()
        self._out_of_fridge: tuple[Gate, ...] = ()
        ordered: tuple[Gate, ...] = ()
        for chore in chores:
            if chore.role != "dropped":
                done = self._add_chore(chore, ordered if chore.role == "ordered" else ())
                ordered = (done,) if chore.role == "ordered" else ordered
                self._late += [done.leg] if chore.role in ("redirected", "added") else []

    def drive(self, start: int, end: int) -> float:
        """Return the seconds from one cell to another."""
        return 0.0 if start == end else round(float(self._stage.routes(start)[end]) + _DRIVE_OVERHEAD_S, 1)

    def announce_change(self, at_s: float) -> None:
        for index in self._late:
            self.legs[index] = replace(self.legs[index], release=at_s)

    def shut_at_the_end(self, fridge: Thing) -> None:
        uses = (
            Gate(index, number)
            for index, leg in enumerate(self.legs)
            for number, stop in enumerate(leg.stops)
            if any(target == fridge.id for _, target in stop.actions)
        )
        self._operate(fridge, ["CloseObject"], *uses, *self._out_of_fridge)

    def _add_chore(self, chore: Chore, after: tuple[Gate, ...]) -> Gate:
        thing, appliance = chore.thing, chore.appliance
        source = self._stage.things[str(thing.place)]
        verb = "PutNextTo" if chore.mark else "PutOnTop" if chore.role == "on_top" else "PutObject"
        goal = chore.mark or chore.place
        if appliance is None:
            return self._carry(thing, thing, source, verb, goal, after)
        ready = self._microwave_free if appliance.kind == "Microwave" else ()
        gate = self._carry(thing, thing, source, "PutObject", appliance, ready)
        seconds = treatment_seconds(chore, appliance.kind)
        if appliance.kind == "Microwave":
            gate = self._operate(appliance, ["CloseObject", "ToggleObjectOn"], gate)
            gate = self._operate(appliance, ["ToggleObjectOff", "OpenObject"], gate._replace(delay=seconds))
        elif appliance.kind == "Fridge":
            gate = gate._replace(delay=seconds)
        else:
            gate = self._operate(
                self._stage.switch_of(appliance), ["ToggleObjectOn", "ToggleObjectOff"], gate
            )
        done = self._carry(thing, appliance, None, verb, goal, after, gate)
        if appliance.kind == "Microwave":
            self._microwave_free = (done._replace(stop=0),)
        elif appliance.kind == "Fridge":
            self._out_of_fridge += (done._replace(stop=0),)
        return done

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
        first = self._stop(self._stage.stand(at), ("PickupObject", thing.id), source, ready)
        door = goal if verb == "PutObject" else None
        last = self._stop(self._stage.stand(goal, first.cell), (verb, goal.id), door, after)
        if able := self._lifting(thing.mass):
            return self._add(Leg((first, last), able))
        strong = self._lifting(thing.mass / 2)
        return self._add(Leg((first, last), strong if len(strong) > 1 else self._lifting(0), hands=2))

    def _lifting(self, mass: float) -> tuple[int, ...]:
        return tuple(robot for robot, build in enumerate(self._builds) if build.payload >= mass)

    def _stop(self, cell: int, action: tuple[str, str], door: Thing | None, gates: tuple[Gate, ...]) -> Stop:
        """Where every robot can open doors, the one that comes does. Otherwise that is a leg of its own."""
        if not (door and door.kind in CONTAINERS and "closed" in self._stage.things[door.id].states):
            return Stop(cell, (action,), gates)
        if not any(build.lacks("open") for build in self._builds):
            return Stop(cell, (("OpenObject", door.id), action), gates)
        if door.id not in self._opened:
            self._opened[door.id] = self._operate(door, ["OpenObject"])
        return Stop(cell, (action,), (*gates, self._opened[door.id]))

    def _operate(self, target: Thing, verbs: Sequence[str], *gates: Gate) -> Gate:
        stop = Stop(self._stage.stand(target), tuple((verb, target.id) for verb in verbs), gates)
        skills = [RULES["real"].skill_for(verb) for verb in verbs]
        able = (robot for robot, build in enumerate(self._builds) if not any(map(build.lacks, skills)))
        return self._add(Leg((stop,), tuple(able)))

    def _add(self, leg: Leg) -> Gate:
        self.legs.append(leg)
        return Gate(len(self.legs) - 1, len(leg.stops) - 1)


def treatment_seconds(chore: Chore, host: str | None = None) -> float:
    """Return how long the chore's treatment takes in a type of appliance, or in the quickest."""
    treatments = RULES["real"].treatments_for(STATES[chore.role], chore.thing.kind) if chore.appliance else []
    return min((each.seconds for each in treatments if host in (None, *each.hosts)), default=0.0)
