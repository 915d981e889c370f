"""Random episodes in a tiny house. Hands follow the simulator's rules, and robots jump to their targets."""

from dataclasses import dataclass, field, replace

from crewplan.core.actions import ActionFailedError
from crewplan.core.steps import Outcome, StepReport, Track
from crewplan.core.things import Area, Box, Scene, Thing, supports
from crewplan.envs.household.hand import Hand
from crewplan.envs.household.handling import handle
from crewplan.envs.household.kinds import KINDS

PERIOD = 10.0
ROBOTS = ("Alice", "Bob")
#: The kitchen ends, and the bedroom begins, at this x.
WALL = 4.0
_DEEDS = {
    "PickupObject": "move", "PutObject": "put", "PutOnTop": "put", "PutNextTo": "put", "OpenObject": "open",
    "CloseObject": "close", "ToggleObjectOn": "switch_on", "ToggleObjectOff": "switch_off",
    "SliceObject": "slice", "CleanObject": "clean", "FillObjectWithLiquid": "fill",
    "EmptyLiquidFromObject": "empty",
}  # fmt: skip
#: x, z, width and height.
_FIXTURES = {
    "Floor|1": (4, 2, 8, 0), "Desk|1": (1, 1, 0.8, 0.8), "Desk|2": (6, 1, 1.0, 0.7),
    "Sofa|1": (5, 3.3, 0.9, 0.5),
    "Fridge|1": (1.9, 1, 0.7, 1.8), "Microwave|1": (3.2, 3.1, 0.5, 0.4), "Sink|1": (1, 3, 0.7, 0.9),
    "SinkBasin|1": (1, 3, 0.6, 0.9), "DeskLamp|1": (6.4, 1.2, 0.2, 1.1), "Person|1": (7.4, 3, 0.4, 1.7),
}  # fmt: skip
_PORTABLE = {
    "Bowl|1": (0.25, "Ceramic"), "Mug|1": (0.1, "Ceramic"), "Mug|2": (0.12, "Glass"),
    "Apple|1": (0.09, "Food"), "Potato|1": (0.08, "Food"), "Potato|2": (0.07, "Food"),
}  # fmt: skip
_PAIRS = {
    "open": ("open", "closed"),
    "toggle": ("off", "on"),
    "dirty": ("clean", "dirty"),
    "fill": ("empty",),
}


@dataclass
class Deed:
    robot: str
    do: str
    #: The ids of what it was done to, and of where that was put, with all that that is in or on.
    objects: set
    places: set
    #: What took the load, and the sink if that is its basin.
    touched: set


@dataclass
class Frame:
    """The start, or the end of a step."""

    things: dict
    #: Each robot's points during the step.
    paths: dict
    began_s: float = 0.0
    ended_s: float = 0.0
    deeds: list = field(default_factory=list)


@dataclass
class Episode:
    scene: Scene
    frames: list
    #: What the simulator would have reported, the start first.
    reports: list
    answers: list = field(default_factory=list)


def random_episode(rng):
    scene = _scene(rng)
    things = {thing.id: thing for thing in scene.things}
    paths = {robot: [(rng.uniform(0, 8), 2.0)] for robot in ROBOTS}
    frames, reports, clock = [Frame(things, paths)], [StepReport({}, _tracks(paths))], 0.0
    for _ in range(rng.randint(1, 9)):
        before, outcomes, deeds, ticks = things, {}, [], rng.choice([1, 1, 2, 5])
        paths = {robot: [path[-1]] * (ticks + 1) for robot, path in paths.items()}
        for robot in ROBOTS:
            outcomes[robot], things, deed = _act(rng, robot, things)
            deeds += filter(None, [deed])
            if rng.random() < 0.5:
                paths[robot][rng.randint(1, ticks) :] = [None] * ticks
                paths[robot] = [
                    each or (rng.uniform(0, 8), rng.uniform(1, 3)) for each in paths[robot][: ticks + 1]
                ]
        frames.append(Frame(things, paths, clock, clock + ticks * PERIOD, deeds))
        changed = tuple(thing for key, thing in things.items() if thing != before.get(key))
        reports.append(StepReport(outcomes, _tracks(paths), changed))
        clock += ticks * PERIOD
    return Episode(scene, frames, reports)


def _tracks(paths):
    return {robot: Track(tuple((*point, 0, 0, 0) for point in path)) for robot, path in paths.items()}


def _scene(rng):
    def made(key, box, **fields):
        abilities = KINDS[kind := key.split("|")[0]]
        states = {rng.choice(pair) for ability, pair in _PAIRS.items() if ability in abilities}
        states = {"closed", "off"} if states == {"open", "on"} else states
        return Thing(key, kind, box, abilities, frozenset(states), **fields)

    things = {
        key: made(key, Box((x, height / 2, z), (width, height, width)))
        for key, (x, z, width, height) in _FIXTURES.items()
    }
    things["SinkBasin|1"] = replace(things["SinkBasin|1"], place="Sink|1")
    for key, (size, material) in _PORTABLE.items():
        place = things[
            rng.choice([each for each in (*_FIXTURES, "Bowl|1") if each in things and each[0] != "P"])
        ]
        x, z = (each + rng.uniform(-0.3, 0.3) for each in place.box.ground)
        box = Box((x, place.box.top + size / 2, z), (size,) * 3)
        things[key] = made(key, box, place=place.id, materials=frozenset({material}))
    rooms = tuple(
        Area(kind, ((x, 0), (x + WALL, 0), (x + WALL, 4), (x, 4)))
        for kind, x in (("kitchen", 0), ("bedroom", WALL))
    )
    outline = ((0, 0), (8, 0), (8, 4), (0, 4))
    return Scene("Tiny", "house", outline, (outline,), (4, 2), tuple(things.values()), rooms)


def _act(rng, robot, things):
    """Try random actions until one works, but now and then keep a failure."""
    held = next((thing for thing in things.values() if thing.held_by == robot), None)
    likely = ["PutObject"] * 8 + ["PutOnTop", "PutNextTo"] * 2 if held else ["PickupObject"] * 7
    while rng.random() < 0.97:
        verb = rng.choice([*_DEEDS, *likely])
        target = rng.choice(list(things.values()))
        if target.cut_up or any(
            each.held_by not in (None, robot) for each in (target, *supports(target, things))
        ):
            continue
        extra = [rng.choice(["water", "wine"])] * (verb == "FillObjectWithLiquid")
        text = f"{verb}({', '.join(['it', *extra])})"
        try:
            after = handle(Hand(robot, target.box.ground, things), verb, target, *extra)
        except ActionFailedError:
            if rng.random() < 0.02:
                return Outcome(text, False, target=target.id), things, None
            continue
        do = _DEEDS[verb]
        main = held if do == "put" else target
        load = {key for key in things if main.id in (each.id for each in supports(things[key], things))}
        objects = {main.id} | (load if do in ("move", "put") else set())
        places = {each.id for each in supports(after[main.id], after)} if do == "put" else set()
        touched = {after[main.id].place} if do == "put" else set()
        touched |= {"Sink|1"} if "SinkBasin|1" in touched else set()
        return Outcome(text, True, target=target.id), after, Deed(robot, do, objects, places, touched)
    return Outcome("Idle", True), things, None
