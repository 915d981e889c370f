"""An episode as the scorer reads it: the true room after each step, and who did what."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from crewplan.core.actions import Action
from crewplan.core.briefing import Vocabulary
from crewplan.core.goals.bans import MOVE, PUT, deed_of
from crewplan.core.steps import StepReport
from crewplan.core.things import Point, RoomKind, Scene, Thing
from crewplan.geometry.relations import room_at

Things = Mapping[str, Thing]


@dataclass(frozen=True, slots=True)
class Deed:
    """An action on objects that succeeded."""

    robot: str
    #: As a ban's `do` names it.
    do: str
    #: The ids of what the action named, and of the load that it let go of or used.
    target: str | None
    held: str | None


@dataclass(frozen=True, slots=True)
class Moment:
    things: Things
    seconds: float
    #: Each robot's positions during the step that led here.
    paths: Mapping[str, tuple[Point, ...]]
    deeds: tuple[Deed, ...] = ()


class History:
    """Moment 0 is the start, and moment n follows step n."""

    def __init__(self, scene: Scene, vocabulary: Vocabulary, period: float = 0.0) -> None:
        self.scene, self._vocabulary, self._period, self._ticks = scene, vocabulary, period, 0
        #: What the team calls each object that it has seen.
        self.names: dict[str, str] = {}
        self.moments = [Moment({thing.id: thing for thing in scene.things}, 0.0, {})]
        #: Each object as it was when it first existed.
        self.first = dict(self.moments[0].things)
        #: What the team has answered, in order.
        self.answers: list[str] = []
        #: The ids of what a robot has acted on, and of the wholes of such pieces.
        self.acted_on: set[str] = set()
        self._gained = {(thing.id, state): 0 for thing in scene.things for state in thing.states}

    @property
    def end(self) -> int:
        return len(self.moments) - 1

    def begin(self, start: StepReport) -> None:
        """Take in where the robots start, and what they see from there."""
        self.names |= {found.id: found.name for found in start.discovered}
        self.moments[0] = replace(self.moments[0], paths=_paths(start))

    def add(self, report: StepReport) -> None:
        """Take in one more step."""
        before = self.moments[-1].things
        things = {**before, **{thing.id: thing for thing in report.changed}} if report.changed else before
        held = {thing.held_by: thing.id for thing in before.values() if thing.held_by}
        deeds = tuple(
            _deed(robot, deed, outcome.target, held.get(robot) if verb.hand == "full" else None, things)
            for robot, outcome in report.outcomes.items()
            if outcome.success
            and (verb := self._vocabulary.verb(Action.parse(outcome.action).verb))
            and (deed := deed_of(verb))
        )
        self.names |= {found.id: found.name for found in report.discovered}
        self._ticks += max((len(track.poses) - 1 for track in report.tracks.values()), default=0)
        self.moments.append(Moment(things, self._ticks * self._period, _paths(report), deeds))
        for thing in report.changed:
            self.first.setdefault(thing.id, thing)
            for state in thing.states:
                self._gained.setdefault((thing.id, state), self.end)
        for target in filter(None, (deed.target for deed in deeds)):
            self.acted_on |= {target, origin(things[target])}

    def had(self, thing: Thing, state: str, step: int) -> bool:
        """Whether an object, or the whole that it was cut from, has been in a state by a step."""
        keys = (thing.id,) if state in self._vocabulary.earned else (thing.id, origin(thing))
        return any(self._gained.get((key, state), step + 1) <= step for key in keys)

    def last_handler(self, thing_id: str, step: int) -> str | None:
        """The last robot, up to a step, to have acted on an object, picked it up or put it down."""
        for number in range(step, 0, -1):
            moment, before = self.moments[number], self.moments[number - 1]
            if thing_id not in moment.things:
                return None
            ids = {thing_id, origin(moment.things[thing_id])}
            for deed in reversed(moment.deeds):
                load = deed.target if deed.do == MOVE else deed.held
                if deed.target in ids or (load and carried_with(load, before.things) & ids):
                    return deed.robot
        return None

    def room_at(self, point: Point) -> RoomKind | str:
        return room_at(point, self.scene.rooms) if self.scene.rooms else self.scene.room


def _deed(robot: str, do: str, target: str | None, held: str | None, after: Things) -> Deed:
    """To put a load next to a thing acts on the support that takes it, not on that thing."""
    if do == PUT and target and held:
        target = after[held].place or target
    return Deed(robot, do, target, held)


def origin(thing: Thing) -> str:
    """A piece goes by the id of its whole."""
    return thing.cut_from or thing.id


def carried_with(thing_id: str, things: Things) -> set[str]:
    """The ids of an object and of all that is in or on it."""
    inner = (carried_with(thing.id, things) for thing in things.values() if thing.place == thing_id)
    return {thing_id}.union(*inner)


def _paths(report: StepReport) -> dict[str, tuple[Point, ...]]:
    return {robot: tuple(pose[:2] for pose in track.poses) for robot, track in report.tracks.items()}
