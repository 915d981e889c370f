"""Each robot's next action, from the open errands."""

import math

from crewplan.core.things import CONTAINERS
from tests.support.scripted.situation import kind_of

VERB_FOR = {
    "open": "OpenObject", "closed": "CloseObject", "on": "ToggleObjectOn", "off": "ToggleObjectOff",
    "sliced": "SliceObject", "clean": "CleanObject", "broken": "BreakObject",
    "filled": "FillObjectWithLiquid",
}  # fmt: skip


def next_actions(situation, errands, explore):
    """Whoever holds a thing delivers it; the other errands go to the nearest free robots."""
    actions = {}
    for robot in situation.robots:
        for errand in errands:
            if errand.thing == robot.holding:
                actions[robot.name] = _next_move(situation, robot, errand)
    free = [errand for errand in errands if not situation.things[errand.thing].held]
    pairs = [(robot, errand) for robot in situation.robots for errand in free]
    pairs.sort(key=lambda pair: _trouble(situation, *pair))
    for robot, errand in pairs:
        if robot.name not in actions and errand in free:
            free.remove(errand)
            actions[robot.name] = _next_move(situation, robot, errand)
    return {
        robot.name: actions.get(robot.name, "Explore" if explore else "Done") for robot in situation.robots
    }


def blind_actions(errand):
    """The whole errand, for a program that cannot look before it acts."""
    if not errand.places:
        return [f"NavigateTo({errand.thing})", f"{VERB_FOR[errand.state]}({errand.thing})"]
    place = errand.places[0]
    opening = [f"OpenObject({place})"] if kind_of(place) in CONTAINERS else []
    fetching = [f"NavigateTo({errand.thing})", f"PickupObject({errand.thing})"]
    return [*fetching, f"NavigateTo({place})", *opening, f"PutObject({place})"]


def _trouble(situation, robot, errand):
    failures = sum(name == errand.thing for _, name in situation.failures)
    distance = math.dist(robot.at, situation.position(errand.thing))
    return failures // 2, bool(errand.seeking), errand.thing not in robot.reach, distance


def _next_move(situation, robot, errand):
    def on(name, verb):
        return f"{verb if name in robot.reach else 'NavigateTo'}({name})"

    def is_shut(name):
        return (
            kind_of(name) in CONTAINERS
            and name in situation.things
            and "closed" in situation.things[name].states
        )

    if errand.places and robot.holding == errand.thing:
        place = min(errand.places, key=lambda name: situation.failures.count(("PutObject", name)))
        return on(place, "OpenObject" if is_shut(place) else "PutObject")
    if robot.holding and errand.places:
        return "DropHandObject"
    for support in filter(is_shut, situation.supports(errand.thing)):
        return on(support, "OpenObject")
    return on(errand.thing, "PickupObject" if errand.places else VERB_FOR[errand.state])
