"""Setting a thing down: choosing among places, making room, and finding a spot for what is in the way."""

import math
from collections.abc import Collection

from crewplan.core.actions import Action
from crewplan.core.goals.clauses import Relation
from crewplan.core.observations import Sighting
from crewplan.core.things import CONTAINERS, HOLDERS, HOLLOW, PERSON, RoomKind
from crewplan.geometry.relations import between
from crewplan.planner.belief import is_shut
from crewplan.planner.household.skills.handling import Handling
from crewplan.planner.household.skills.method import Method, on

#: Two things this close can usually be reached from one spot.
SAME_SPOT = 0.8
#: Where a thing can be left for the time being.
_WORKTOPS = ("CoffeeTable", "CounterTop", "Desk", "DiningTable", "Dresser", "SideTable", "TVStand")
#: A place is taken to be full once a put has failed this often in a row. Fewer failures may be slips.
_FULL_AFTER = 3
#: The most things that are taken out of one place on a guess that it is full.
_MOST_TAKEN_OUT = 4


def can_hold(place: Sighting, thing: Sighting) -> bool:
    return "receptacle" in place.abilities and thing.kind in HOLDERS.get(place.kind, (thing.kind,))


class Placing:
    def __init__(self, hands: Handling) -> None:
        self._hands, self._belief, self._failures = hands, hands.belief, hands.failures
        #: What is to be taken out of the way, each with the put that failed because of it, if one did.
        self._to_move: dict[str, Action | None] = {}
        self._moved: dict[str, Action | None] = {}

    def refresh(self) -> None:
        """Give a place a fresh start once something has been taken out of it."""
        for name, failed in self._to_move.items():
            if name in self._belief.things and self._belief.things[name].held_by:
                self._moved[name] = failed
                if failed:
                    self._failures.forget(failed)
        self._to_move = {name: failed for name, failed in self._to_move.items() if name not in self._moved}

    def put(
        self, thing: Sighting, places: Collection[str], relation: Relation = "in", borrow: bool = False
    ) -> Method:
        """Put a thing in the handiest place. With `borrow`, even what the plan put there makes way."""
        known = [self._belief.things[name] for name in places if name in self._belief.things]
        if not known:
            return Method(tuple(self._hands.fetch(thing)))
        if not (fitting := [place for place in known if _allows(place, relation)]):
            return Method(lack=f"{known[0].name} has no {'top' if relation == 'on_top' else 'inside'}")
        place = min(fitting, key=lambda p: self._effort(thing, p, relation)) if fitting[1:] else fitting[0]
        if blocker := self._occupant(thing, place, relation, borrow):
            return self.take_away(blocker, thing).as_a_means(place.name)
        method = self._put_in(thing, place, relation)
        if blocker := self._crowding(thing, place, method.actions[-1]):
            return self.take_away(blocker, thing, method.actions[-1]).as_a_means(place.name)
        return method

    def put_in_room(self, thing: Sighting, room: RoomKind) -> Method:
        """Put a thing on a worktop in the room or, once there is known to be none, on other furniture."""
        belief = self._belief
        places = [top for top in belief.of_kinds(_WORKTOPS) if belief.is_in_room(top.name, room)]
        if not any(self._takes(thing, top) for top in places) and belief.looked_round:
            fixed = (each for each in belief.things.values() if "pickup" not in each.abilities)
            furniture = (each for each in fixed if each.kind not in (PERSON, "Floor", "GarbageCan"))
            places = [
                each for each in furniture if can_hold(each, thing) and belief.is_in_room(each.name, room)
            ]
        places = [place for place in places if place.name != thing.place]
        if usable := [place for place in places if self._takes(thing, place)]:
            return self.put(thing, [place.name for place in usable])
        if places and belief.looked_round:
            return self.put(thing, [place.name for place in places])
        return Method(tuple(self._hands.fetch(thing)), unseen=_WORKTOPS)

    def take_away(self, blocker: Sighting, load: Sighting, failed: Action | None = None) -> Method:
        """Move a thing out of the way of a load. A hand that holds the load is freed first."""
        self._to_move[blocker.name] = failed
        return self.set_aside(load if load.held_by else blocker).as_a_means()

    def set_aside(self, thing: Sighting) -> Method:
        return self._put_in(thing, self.spare_place(thing), "in")

    def spare_place(self, thing: Sighting) -> Sighting:
        """Return the handiest worktop that takes the thing or, failing that, the floor."""
        tops = (top for top in self._belief.of_kinds(_WORKTOPS) if top.name != thing.place)
        ranked = sorted(tops, key=lambda top: self._effort(thing, top, "in"))
        usable = (top for top in ranked if self._takes(thing, top))
        return next(usable, None) or self._belief.of_kinds(["Floor"])[0]

    def home_of(self, thing: Sighting) -> Sighting | None:
        """Return where a thing came from, unless it was in the way there, or that would undo work on it."""
        origin = self._belief.things.get(self._belief.first[thing.name].place or "")
        if origin is None or thing.name in self._moved or self._occupant(thing, origin, "in", True):
            return None
        gained = thing.states - self._belief.first[thing.name].states
        around = [origin, *self._belief.hosts(origin.name)]
        spoils = any(self.undoes(host, thing, state) for host in around for state in gained)
        return origin if not spoils and self._takes(thing, origin) else None

    def undoes(self, host: Sighting, thing: Sighting, state: str) -> bool:
        """Whether an appliance, left as it is, would take a thing in it out of a state."""
        vocabulary = self._hands.vocabulary
        return any(
            host.kind in each.hosts and each.host_state in (None, *host.states)
            for each in vocabulary.treatments_for(vocabulary.states.get(state) or "", thing.kind)
        )

    def _takes(self, thing: Sighting, place: Sighting) -> bool:
        barred = self._hands.obstacle(self._put_in(thing, place, "in").actions, thing.name)
        return not (barred or self._failures.doubts(place.name))

    def _put_in(self, thing: Sighting, place: Sighting, relation: Relation) -> Method:
        verb = _verb(place, relation)
        fetch, opening = self._hands.fetch(thing), self._hands.uncover(place)
        opening += self._hands.make(place, "open") if is_shut(place) and verb == "PutObject" else []
        actions = (*fetch, *(action for action in opening if action not in fetch), on(verb, place))
        return Method(actions, ends=True, load=thing.name)

    def _effort(self, thing: Sighting, place: Sighting, relation: Relation) -> float:
        """About how many steps, or seconds, it adds to choose this place."""
        holder = self._belief.robots.get(thing.held_by or "")
        gap = between(thing.box, place.box)
        near = place.name in holder.in_reach if holder else gap < SAME_SPOT
        shut = is_shut(place) and _verb(place, relation) == "PutObject"
        taken = self._occupant(thing, place, relation, True) is not None
        seconds = self._hands.seconds_between(thing, place)
        drive = float(not near) if seconds is None else seconds
        return drive + 2 * shut + 3 * taken + 4 * self._failures.wariness(place.name) + gap / 100

    def _occupant(
        self, thing: Sighting, place: Sighting, relation: Relation, borrow: bool
    ) -> Sighting | None:
        """Return what is plainly in the way: the one thing that a holder takes, or the place itself."""
        if place.place and thing in self._belief.supports(place.name):
            return place
        if place.kind not in HOLDERS or relation == "next_to" or not can_hold(place, thing):
            return None
        inside = (each for each in self._lying_in(place) if each.name != thing.name)
        return next((each for each in inside if borrow or self._may_move(each)), None)

    def _crowding(self, thing: Sighting, place: Sighting, put: Action) -> Sighting | None:
        """After failures, return the largest thing that can make way, or a landmark with no room by it."""
        if self._failures.tries(put, thing.name) < _FULL_AFTER:
            return None
        if put.verb == "PutNextTo":
            movable = "pickup" in place.abilities and place.name not in self._moved and self._may_move(place)
            return place if movable else None
        if sum(failed == put for failed in self._moved.values()) >= _MOST_TAKEN_OUT:
            return None
        level = (each for each in self._lying_in(place) if each.on_top == (put.verb == "PutOnTop"))
        others = [each for each in level if each.name not in self._moved and self._may_move(each)]
        return max(others, key=lambda each: math.prod(each.box.size), default=None)

    def _lying_in(self, place: Sighting) -> list[Sighting]:
        things = self._belief.things.values()
        return [each for each in things if each.place == place.name and "pickup" in each.abilities]

    def _may_move(self, thing: Sighting) -> bool:
        placed = any(job.do == "put" and job.thing == thing.name for job in self._hands.finished)
        return not (placed or self._hands.obstacle(self._hands.fetch(thing)))


def _verb(place: Sighting, relation: Relation) -> str:
    if relation == "next_to":
        return "PutNextTo"
    return "PutOnTop" if relation == "on_top" and place.kind in CONTAINERS else "PutObject"


def _allows(place: Sighting, relation: Relation) -> bool:
    if relation == "inside":
        return place.kind in HOLLOW
    return relation != "on_top" or place.kind in CONTAINERS or place.kind not in HOLLOW
