"""An episode as the scorer reads it: the true room after each step, and who did what."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import itemgetter

from crewplan.benchmarks.household.scoring.deeds import Deed, Things, deeds_in
from crewplan.core.briefing import Vocabulary
from crewplan.core.steps import StepReport, Track
from crewplan.core.things import Point, RoomKind, Scene, Thing
from crewplan.geometry.relations import room_at


@dataclass(frozen=True, slots=True)
class Moment:
    things: Things
    #: Each robot's motion during the step that led here.
    tracks: Mapping[str, Track]
    deeds: tuple[Deed, ...] = ()
    #: The last step, up to this one, in which any object changed or was acted on.
    changed_at: int = 0

    def position(self, robot: str) -> Point:
        return self.tracks[robot].poses[-1][:2]


class History:
    """Moment 0 is the start, and moment n follows step n."""

    def __init__(self, scene: Scene, vocabulary: Vocabulary, period: float = 0.0) -> None:
        self.scene, self.vocabulary, self._period = scene, vocabulary, period
        #: The ticks up to each moment. Few goals ask for them, so they are counted late.
        self._ticks = [0]
        #: What the team calls each object that it has seen.
        self.names: dict[str, str] = {}
        self.moments = [Moment({thing.id: thing for thing in scene.things}, {})]
        #: Each object as it was when it first existed.
        self.first = dict(self.moments[0].things)
        #: What the team has answered, in order.
        self.answers: list[str] = []
        #: The ids of what a robot has acted on, and of the wholes of such pieces.
        self.acted_on: set[str] = set()
        self._gained = {(thing.id, state): 0 for thing in scene.things for state in thing.states}
        #: By object: each step, and turn within it, at which a robot handled it.
        self._handled: defaultdict[str, list[tuple[int, int, str]]] = defaultdict(list)

    @property
    def end(self) -> int:
        return len(self.moments) - 1

    def begin(self, start: StepReport) -> None:
        """Take in where the robots start, and what they see from there."""
        self.names |= {found.id: found.name for found in start.discovered}
        self.moments[0] = replace(self.moments[0], tracks=start.tracks)

    def add(self, report: StepReport) -> None:
        """Take in one more step."""
        last, step = self.moments[-1], self.end + 1
        things = {**last.things, **{t.id: t for t in report.changed}} if report.changed else last.things
        deeds = tuple(deeds_in(report.outcomes, last.things, things, self.vocabulary))
        self.names |= {found.id: found.name for found in report.discovered}
        changed_at = step if report.changed or deeds else last.changed_at
        self.moments.append(Moment(things, report.tracks, deeds, changed_at))
        for thing in report.changed:
            self.first.setdefault(thing.id, thing)
            for state in thing.states:
                self._gained.setdefault((thing.id, state), step)
        for turn, deed in enumerate(deeds):
            self.acted_on |= {deed.target, origin(things[deed.target])} if deed.target else set()
            for key in deed.objects:
                self._handled[key].append((step, turn, deed.robot))

    def had(self, thing: Thing, state: str, step: int) -> bool:
        """Whether an object, or the whole that it was cut from, has been in a state by a step."""
        keys = (thing.id,) if state in self.vocabulary.earned else (thing.id, origin(thing))
        return any(self._gained.get((key, state), step + 1) <= step for key in keys)

    def last_handler(self, thing: Thing, step: int) -> str | None:
        """The last robot, up to a step, to have acted on an object or its whole, or carried it."""
        lists = (self._handled.get(key, []) for key in (thing.id, origin(thing)))
        latest = [each[n - 1] for each in lists if (n := bisect_right(each, step, key=itemgetter(0)))]
        return max(latest)[2] if latest else None

    def earlier_self(self, thing: Thing, step: int) -> Thing | None:
        """An object as it was after a step, when it may still have been part of its whole."""
        things = self.moments[step].things
        return things.get(thing.id) or things.get(origin(thing))

    def seconds_between(self, first: int, last: int) -> float:
        ticks = self._ticks
        for moment in self.moments[len(ticks) : max(first, last) + 1]:
            ticks.append(
                ticks[-1] + max((len(track.poses) - 1 for track in moment.tracks.values()), default=0)
            )
        return round(ticks[last] * self._period - ticks[first] * self._period, 6)

    def disturbed(self, step: int) -> list[str]:
        """The ids of the objects that are in another place or state than at the start."""
        now = self.moments[step].things
        # A lit burner is its knob's doing, and a running basin its tap's.
        switched = {thing.controls for thing in now.values()}
        return [
            key
            for key, before in self.moments[0].things.items()
            if key not in switched and _standing(before) != _standing(now[key])
        ]

    def room_at(self, point: Point) -> RoomKind | str:
        return room_at(point, self.scene.rooms) if self.scene.rooms else self.scene.room


def _standing(thing: Thing) -> tuple[object, ...]:
    return thing.place, thing.on_top, thing.held_by, thing.states


def origin(thing: Thing) -> str:
    """A piece goes by the id of its whole."""
    return thing.cut_from or thing.id


def bodies(thing: Thing, things: Things) -> list[Thing]:
    """The object itself or, once it is cut up, the pieces that stand for it."""
    return (thing.cut_up and [piece for piece in things.values() if piece.cut_from == thing.id]) or [thing]
