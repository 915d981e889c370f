"""The true state of a room's things, and what a team has seen of them."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from crewplan.core.actions import ActionFailedError
from crewplan.core.briefing import Vocabulary
from crewplan.core.steps import Discovery
from crewplan.core.things import CONTAINERS, Point, Scene, Thing, changed_ids, with_contents
from crewplan.envs.household.effects import Progress, advance, settle
from crewplan.envs.household.events import Events, in_words
from crewplan.envs.household.hand import Hand
from crewplan.envs.household.handling import handle
from crewplan.envs.household.robot import Attempt, HazardError, Robot
from crewplan.envs.household.room import room_of
from crewplan.envs.household.sensing.gaze import views_along
from crewplan.envs.household.sensing.names import Names, unknown_name
from crewplan.envs.household.sensing.vision import Vision, carrier, closed_around
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.geometry.sight import Floats, Ints
from crewplan.safety.hazards import Hazards

GONE = "it is no longer where it was seen"
SLICED = "it has been sliced; its pieces have names of their own"

#: By the `id` of the scene, which is slow to hash.
_first_visions: dict[int, Vision] = {}


class Sight(NamedTuple):
    """A camera's work in one step."""

    #: x, z, heading and pitch, and the tick of each.
    views: Floats
    ticks: Ints
    #: The ids of what it showed, each with the first tick.
    things: dict[str, int]


def _position(thing: Thing) -> tuple[object, ...]:
    return thing.place, thing.on_top, thing.box


def _first_vision(scene: Scene) -> Vision:
    """The sight lines at a scene's start. Episodes in one scene share them, for as long as it is kept."""
    if (vision := _first_visions.get(id(scene))) is None:
        vision = _first_visions[id(scene)] = Vision(
            room_of(scene), {thing.id: thing for thing in scene.things}
        )
        weakref.finalize(scene, _first_visions.pop, id(scene), None)
    return vision


class HouseholdState:
    """The true state of the objects. Another engine replaces `look`, `_carry_out` and `update`."""

    _measures_room = True

    def __init__(self, scene: Scene, hazards: Hazards | None, vocabulary: Vocabulary = VOCABULARY) -> None:
        self.vocabulary = vocabulary
        self._vision = _first_vision(scene)
        self.room = self._vision.room
        self.things: dict[str, Thing] = {}
        #: The robot that holds each thing, by the thing's id; and the ids of the things that bear a note.
        self.holders: dict[str, str] = {}
        self.noted: set[str] = set()
        self._take_up({thing.id: thing for thing in scene.things})
        self.names = Names(scene.name, vocabulary.kinds)
        self._hazards = hazards
        self._expected: tuple[Vision, dict[str, Thing], Vision] | None = None
        #: Things that someone has moved, as the team last saw them.
        self.displaced: dict[str, Thing] = {}
        self.progress: Progress = {}
        self.events = Events(scene)

    @property
    def vision(self) -> Vision:
        if self._vision.things is not self.things:
            self._vision = Vision(self.room, self.things, self._vision)
        return self._vision

    @property
    def expected(self) -> Vision:
        """Sight lines to where the team thinks that things are. Routes use them, to give nothing away."""
        if not self.displaced:
            return self.vision
        if self._expected is None or self._expected[:2] != (self.vision, self.displaced):
            expected = Vision(self.room, self.things | self.displaced, self.vision)
            self._expected = self.vision, dict(self.displaced), expected
        return self._expected[2]

    def update(self, things: dict[str, Thing]) -> None:
        self._take_up(dict(things))

    def displace(self, moved: Sequence[Thing]) -> None:
        """Move or change things behind the team's back."""
        for thing in moved:
            if (
                thing.id in self.names.of
                and not thing.cut_up
                and _position(thing) != _position(self.things[thing.id])
            ):
                self.displaced.setdefault(thing.id, self.things[thing.id])
        self.update(settle(self.things | {thing.id: thing for thing in moved}, self.vocabulary))

    def elapse(self, seconds: float) -> list[str]:
        """Let time pass, in which appliances do their work. Return what befell the team, in words."""
        done, self.progress = advance(self.things, self.progress, seconds, self.vocabulary)
        if done:
            self.update(self.things | {thing.id: thing for thing in done})
        befell = []
        for change in self.events.due(seconds):
            if changed := self.events.changed_by(change, self.things):
                befell.append(in_words(change))
                self.displace(changed)
        return befell

    def held_by(self, robot: str) -> Thing | None:
        return next((self.things[key] for key, holder in self.holders.items() if holder == robot), None)

    def target(self, name: str, robot: str) -> Thing:
        """The thing that a robot means by a name, if it is there to be acted on."""
        thing_id = self.names.id_of(name)
        if thing_id is None:
            raise unknown_name(name, self.names.of.values())
        thing = self.things[thing_id]
        if thing.cut_up:
            raise ActionFailedError(SLICED)
        if (holder := carrier(thing, self.things)) not in (None, robot):
            raise ActionFailedError(f"{holder} is carrying it")
        return self.displaced.get(thing_id, thing)

    def act(self, robot: str, front: Point, verb: str, target: Thing | None, *extra: str) -> list[str]:
        """Carry out an action on a thing in reach. Returns the ids of what the robot sees by doing it."""
        if target is not None and target.id in self.displaced:
            raise ActionFailedError(GONE)
        if target is not None and closed_around(target, self.things):
            raise ActionFailedError("it is inside something closed")
        hand = Hand(robot, front, self.things, self.vocabulary, self._measures_room)
        held = hand.held
        after = handle(hand, verb, target, *extra)
        dropped = held.id if held and verb in ("DropHandObject", "ThrowObject") else None
        if self._hazards and (hazard := self._hazards.check(self.things, after, dropped)):
            raise HazardError(hazard)
        after = self._carry_out(hand, verb, target, extra, after)
        touched = [thing.id for thing in (target, held) if thing is not None]
        before = self.things
        moved = [
            k for k in changed_ids(before, after) if k not in before or after[k].place != before[k].place
        ]
        self.update(after)
        return [*moved, *(shown for key in touched for shown in self.close_look(key))]

    def _take_up(self, things: dict[str, Thing]) -> None:
        for key in changed_ids(self.things, things):
            self.holders.pop(key, None)
            if robot := things[key].held_by:
                self.holders[key] = robot
            (self.noted.add if "note" in things[key].details else self.noted.discard)(key)
        self.things = things

    def _carry_out(
        self, hand: Hand, verb: str, target: Thing | None, extra: Sequence[str], foreseen: dict[str, Thing]
    ) -> dict[str, Thing]:
        """The things after an action that the rules allow."""
        return foreseen

    def look(
        self, team: Sequence[Robot], attempts: Sequence[Attempt], poses: Sequence[Floats]
    ) -> list[Sight]:
        """What each robot's camera shows as it goes through its poses."""
        sights = []
        for robot, attempt, track in zip(team, attempts, poses, strict=True):
            views, ticks = views_along(track, robot.pitch, attempt.gaze.sweeps)
            sights.append(Sight(views, ticks, self.vision.first_sights(views, ticks)))
        return sights

    def close_look(self, thing_id: str) -> list[str]:
        """What a look at a thing shows: itself, unless hidden, and what is in it if it is not a surface."""
        if thing_id in self.displaced:
            return []
        host = self.things[thing_id]
        if hider := closed_around(host, self.things):
            return [hider.id]
        if host.kind not in CONTAINERS and not host.abilities >= {"pickup", "receptacle"}:
            return [thing_id]
        things, inside = self.things, with_contents([thing_id], self.things) - {thing_id}
        return [
            thing_id,
            *(k for k in filter(inside.__contains__, things) if not closed_around(things[k], things)),
        ]

    def take_in(
        self, sights: Mapping[str, Mapping[str, int]], taken_for: Callable[[Thing], str]
    ) -> list[Discovery]:
        """Given each robot's sights with their ticks, name what is new or was mistaken for another type."""
        found, news = {}, []
        sure = self.names.right - self.displaced.keys() if self.displaced else self.names.right
        for robot, seen in sights.items():
            if not sure.issuperset(seen):
                news += [(tick, robot, key) for key, tick in seen.items() if key not in sure]
        for tick, robot, thing_id in sorted(news, key=itemgetter(0)):
            self.displaced.pop(thing_id, None)
            thing, known_as = self.things[thing_id], self.names.kinds.get(thing_id)
            if known_as != thing.kind and thing_id not in found:
                kind = taken_for(thing)
                if known_as is None or kind == thing.kind:
                    found[thing_id] = Discovery(thing_id, self.names.add(thing, kind), robot, tick)
        return list(found.values())

    def with_supports(self, sights: dict[str, int]) -> dict[str, int]:
        """Add to the sights whatever each seen thing lies on."""
        shown, things = dict(sights), self.things
        for thing_id, tick in sights.items():
            place = things[thing_id].place
            while place is not None and shown.get(place, tick + 1) > tick:
                shown[place], place = tick, things[place].place
        return shown
