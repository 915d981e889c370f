"""Actions on objects: AI2-THOR's preconditions and effects, once the robot is within reach."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from crewplan.core.actions import ActionFailedError
from crewplan.core.things import CONTAINERS, HOLDERS, PIECES_OF, Ability, Box, Point, State, Thing, supports
from crewplan.envs.household.effects import brought_into, settle
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.placement import free_spot, lack_of_room, set_down

LIQUIDS = ("water", "coffee", "wine")
SLICES = 3
#: These crack; all else that breaks falls into shards.
_SCREENS = frozenset({"CellPhone", "Desktop", "Laptop", "Television"})


@dataclass(frozen=True)
class Hand:
    """One robot, about to act on the things of a room."""

    robot: str
    #: The point of the floor just in front of it.
    front: Point
    things: Mapping[str, Thing]
    #: False where a physics engine will judge whether things fit.
    measures_room: bool = True

    @property
    def held(self) -> Thing | None:
        return next((thing for thing in self.things.values() if thing.held_by == self.robot), None)


def handle(hand: Hand, verb: str, target: Thing | None, *extra: str) -> dict[str, Thing]:
    """The room after the action. `target` is None for `DropHandObject` alone."""
    changed = _drop(hand) if target is None else _VERBS[verb](hand, target, *extra)
    return settle({**hand.things, **{thing.id: thing for thing in changed}})


def cut(whole: Thing) -> list[Thing]:
    """The whole, marked as sliced, and the pieces that now lie in its place."""
    kind = PIECES_OF[whole.kind]
    count = 1 if whole.kind == "Egg" else SLICES
    (x, y, z), (width, height, depth) = whole.box.centre, whole.box.size
    pieces = [
        replace(
            brought_into(whole, "sliced"),
            id=f"{whole.id}|{kind}_{index}",
            kind=kind,
            abilities=KINDS[kind],
            cut_from=whole.id,
            mass=round(whole.mass / count, 3),
            box=Box(
                (round(x + width * (index - (count - 1) / 2) / count, 3), y, z),
                (round(width / count, 3), height, depth),
            ),
        )
        for index in range(count)
    ]
    cracked: tuple[State, ...] = ("broken",) if "break" in whole.abilities else ()
    return [replace(brought_into(whole, "sliced", *cracked), place=None, held_by=None), *pieces]


def _need(holds: bool, reason: str) -> None:
    if not holds:
        raise ActionFailedError(reason)


def _need_ability(target: Thing, ability: Ability, done: str) -> None:
    _need(ability in target.abilities, f"it cannot be {done}")
    _need("broken" not in target.states or target.kind in _SCREENS, "it is broken")


def _pick_up(hand: Hand, target: Thing) -> list[Thing]:
    _need_ability(target, "pickup", "picked up")
    _need(hand.held is None, "the hand is full")
    return [replace(target, place=None, held_by=hand.robot)]


def _held(hand: Hand) -> Thing:
    if (held := hand.held) is None:
        raise ActionFailedError("the hand is empty")
    return held


def _put(hand: Hand, target: Thing) -> list[Thing]:
    held = _held(hand)
    _need_ability(target, "receptacle", "used to hold things")
    _need(held not in (target, *supports(target, hand.things)), "it is in the hand itself")
    _need(target.kind not in CONTAINERS or "open" in target.states, "it is closed")
    if hand.measures_room or target.kind in HOLDERS:
        lack = lack_of_room(held, target, hand.things)
        _need(lack is None, f"it {lack}")
    at = hand.front if target.kind == "Floor" else free_spot(target, hand.things, hand.front)
    return set_down(held, target, at, hand.things)


def _floor(hand: Hand) -> Thing:
    return next(thing for thing in hand.things.values() if thing.kind == "Floor")


def _drop(hand: Hand) -> list[Thing]:
    return set_down(_held(hand), _floor(hand), hand.front, hand.things)


def _open(hand: Hand, target: Thing) -> list[Thing]:
    _need_ability(target, "open", "opened")
    _need(target.kind != "Microwave" or "on" not in target.states, "it is running")
    return [brought_into(target, "open")]


def _close(hand: Hand, target: Thing) -> list[Thing]:
    _need_ability(target, "open", "closed")
    return [brought_into(target, "closed")]


def _change(target: Thing, ability: Ability, done: str, state: State) -> Thing:
    _need_ability(target, ability, done)
    _need(state not in target.states, f"it is already {state}")
    return brought_into(target, state)


def _switch_on(hand: Hand, target: Thing) -> list[Thing]:
    switched = _change(target, "toggle", "switched", "on")
    _need("broken" not in target.states, "it is broken")
    _need(target.kind != "Microwave" or "open" not in target.states, "its door is open")
    return [switched]


def _slice(hand: Hand, target: Thing) -> list[Thing]:
    _need_ability(target, "slice", "sliced")
    _need(target.kind in PIECES_OF, "it cannot be sliced")
    _need(target.held_by is None, "it is in the hand")
    return cut(target)


def _break(hand: Hand, target: Thing) -> list[Thing]:
    _change(target, "break", "broken", "broken")
    fallen = _drop(hand) if target.held_by else [target]
    target = fallen[0]
    if target.kind in PIECES_OF:
        return cut(target)
    after: list[State] = ["broken"]
    after += ["off"] if "on" in target.states else []
    after += ["empty"] if "filled" in target.states else []
    now = {**hand.things, **{thing.id: thing for thing in fallen}}
    spilt = [replace(thing, place=target.place) for thing in now.values() if thing.place == target.id]
    return [*fallen, brought_into(target, *after), *(spilt if target.place else [])]


def _fill(hand: Hand, target: Thing, liquid: str = "water") -> list[Thing]:
    _need(liquid.casefold() in LIQUIDS, f"the liquid must be one of: {', '.join(LIQUIDS)}")
    filled = _change(target, "fill", "filled", "filled")
    return [brought_into(filled, "hot") if liquid.casefold() == "coffee" else filled]


_VERBS: Mapping[str, Callable[..., list[Thing]]] = {
    "PickupObject": _pick_up,
    "PutObject": _put,
    "OpenObject": _open,
    "CloseObject": _close,
    "ToggleObjectOn": _switch_on,
    "ToggleObjectOff": lambda hand, target: [_change(target, "toggle", "switched", "off")],
    "SliceObject": _slice,
    "CleanObject": lambda hand, target: [_change(target, "dirty", "cleaned", "clean")],
    "BreakObject": _break,
    "FillObjectWithLiquid": _fill,
    "EmptyLiquidFromObject": lambda hand, target: [_change(target, "fill", "emptied", "empty")],
}
