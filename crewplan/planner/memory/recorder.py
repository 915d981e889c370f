"""Derive a visit's facts from observations. Nothing else enters the memory, whichever planner runs.

It is never shown the instruction, a model's reply or a message, so none of them can be stored.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from crewplan.core.briefing import Vocabulary
from crewplan.core.facts import DeadEnd, Entry, LookedIn, ObjectAt, Visit
from crewplan.core.observations import Observation, Sighting
from crewplan.core.things import CONTAINERS, Point
from crewplan.planner.belief import Belief, is_shut

#: Failures in a row that are worth remembering, and that show a place to have no room.
_SUSPICIOUS, _CERTAIN = 2, 6
#: How far in front of an object to stand, in metres.
_STAND_OFF = 0.6

#: A verb, the name of its object and, for a put, of what was held.
_Attempt = tuple[str, str, str | None]


@dataclass
class _Failures:
    robots: list[str] = field(default_factory=list)
    hazard: bool = False
    contents: tuple[str, ...] = ()


class Recorder:
    def __init__(self, vocabulary: Vocabulary, recalled: Sequence[Entry]) -> None:
        self._vocabulary, self._belief = vocabulary, Belief()
        self._recalled = {entry.subject: entry for entry in recalled}
        #: By name: who saw each object first and last, and from where.
        self._first: dict[str, tuple[str, Point]] = {}
        self._last: dict[str, tuple[str, Point]] = {}
        self._opened: dict[str, str] = {}
        self._failing: dict[_Attempt, _Failures] = {}
        self._worked: set[_Attempt] = set()
        self._slipped = False
        self._tally = Counter[bool]()

    def observe(self, observations: Mapping[str, Observation]) -> None:
        before, kinds = self._belief.robots, self._vocabulary.kinds
        # A scene's own word for a type is untrusted text, so such a thing goes unnoticed.
        observations = {
            robot: replace(each, seen=tuple(thing for thing in each.seen if thing.kind in kinds))
            for robot, each in observations.items()
        }
        self._belief.update(observations)
        for robot, observation in observations.items():
            for thing in observation.seen:
                self._last[thing.name] = robot, observation.position
                self._first.setdefault(thing.name, self._last[thing.name])
                if thing.kind in CONTAINERS and "open" in thing.states:
                    self._opened[thing.name] = robot
            if robot in before:
                self._judge(before[robot], observation)

    def entries(self) -> list[Entry]:
        things = self._belief.things
        visit = Visit(
            steps=self._belief.step, worked=self._tally[True], failed=self._tally[False], seen=len(things)
        )
        looks = (
            Entry(fact=LookedIn(thing=things[name].id, kind=things[name].kind), robots=(robot,))
            for name, robot in self._opened.items()
        )
        summary = Entry(fact=visit, robots=tuple(self._belief.robots))
        return [*self._whereabouts(), *looks, *self._dead_ends(), summary]

    def disproved(self) -> list[str]:
        """The subjects of the recalled entries that the robots have seen to be out of date."""
        ids = {name: thing.id for name, thing in self._belief.things.items()}
        seen, opened = set(ids.values()), {ids[name] for name in self._opened}
        worked = {(verb, ids.get(name), ids.get(held or "")) for verb, name, held in self._worked}

        def is_wrong(fact: object) -> bool:
            if isinstance(fact, ObjectAt):
                looked = fact.inside in opened if fact.inside else self._belief.looked_round
                return looked or fact.thing in seen
            return isinstance(fact, DeadEnd) and (fact.verb, fact.thing, fact.held) in worked

        return [subject for subject, entry in self._recalled.items() if is_wrong(entry.fact)]

    def _judge(self, before: Observation, after: Observation) -> None:
        action, things = after.last_action, self._belief.things
        if action is None or not action.args or action.args[0] not in things:
            return
        name, driving = action.args[0], action.verb == "NavigateTo"
        attempt = action.verb, name, before.holding if action.verb == "PutObject" else None
        self._tally[bool(after.success)] += not (driving and after.success)
        if after.success:
            self._slipped |= self._failing.pop(attempt, None) is not None and not driving
            self._worked.add(attempt)
        elif driving or (name in before.in_reach and not (attempt[2] and is_shut(things[name]))):
            failures = self._failing.setdefault(attempt, _Failures())
            failures.robots.append(after.robot)
            failures.hazard = after.hazard
            failures.contents = contents_of(name, self._belief) if attempt[2] else ()

    def _whereabouts(self) -> Iterator[Entry]:
        belief = self._belief
        for name, now in belief.things.items():
            first = belief.first[name]
            if first.cut_from or first.held_by:
                continue
            found = _sighted("found", first, belief.first_supports(name), *self._first[name])
            yield self._with_habit(found)
            if now.place not in (None, first.place):
                yield _sighted("left", now, belief.supports(name), *self._last[name])

    def _with_habit(self, entry: Entry) -> Entry:
        """Mark a thing that someone has put back where it was found before."""
        fact = entry.fact
        assert isinstance(fact, ObjectAt)
        found, left = (self._recalled.get(f"{when} {fact.thing}") for when in ("found", "left"))
        if not (found and left and isinstance(found.fact, ObjectAt) and found.fact.place == fact.place):
            return entry
        robots = tuple(dict.fromkeys((*entry.robots, *found.robots[:1], *left.robots)))
        earlier = tuple(sorted({found.visit, left.visit}))
        return Entry(fact=fact.model_copy(update={"returns": True}), robots=robots, earlier=earlier)

    def _dead_ends(self) -> Iterator[Entry]:
        things, verbs = self._belief.things, {verb.name for verb in self._vocabulary.verbs}
        for (verb, name, held), failures in self._failing.items():
            tries = len(failures.robots)
            if verb not in verbs or name not in things or not (failures.hazard or tries >= _SUSPICIOUS):
                continue
            # Where arms have been seen to slip, a run of failures proves nothing about the place.
            full = held and tries >= _CERTAIN and not self._slipped
            why = "unreachable" if verb == "NavigateTo" else "no_room" if full else "kept_failing"
            fact = DeadEnd(
                verb=verb,
                thing=things[name].id,
                kind=things[name].kind,
                held=things[held].id if held in things else None,
                contents=failures.contents,
                why="hazard" if failures.hazard else why,
            )
            yield Entry(fact=fact, robots=tuple(dict.fromkeys(failures.robots)))


def contents_of(name: str, belief: Belief) -> tuple[str, ...]:
    """The ids of what is known to be in or on a place."""
    return tuple(sorted(thing.id for thing in belief.things.values() if thing.place == name))[:100]


def _sighted(
    when: Literal["found", "left"], thing: Sighting, supports: list[Sighting], robot: str, seen_from: Point
) -> Entry:
    # A point on the viewer's side, since the nearest floor may lie behind a wall.
    (x, z), (from_x, from_z) = thing.box.ground, seen_from
    share = _STAND_OFF / max(math.dist((x, z), seen_from), _STAND_OFF)
    around = [outer for inner, outer in pairwise([thing, *supports]) if not inner.on_top]
    fact = ObjectAt(
        fact=when,
        thing=thing.id,
        kind=thing.kind,
        place=supports[0].id if supports else None,
        place_kind=supports[0].kind if supports else None,
        inside=next((host.id for host in reversed(around) if host.kind in CONTAINERS), None),
        spot=(round(x + share * (from_x - x), 2), round(z + share * (from_z - z), 2)),
    )
    return Entry(fact=fact, robots=(robot,))
