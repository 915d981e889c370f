"""Carry out a row of the table of actions, once the robot is within reach."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from crewplan.core.actions import ActionFailedError
from crewplan.core.briefing import Verb, Vocabulary
from crewplan.core.things import CONTAINERS, HOLDERS, PIECES_OF, Box, Point, State, Thing, supports
from crewplan.envs.household.effects import brought_into, settle
from crewplan.envs.household.placement import free_spot, lack_of_room, set_down
from crewplan.envs.household.vocabulary import VOCABULARY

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
    vocabulary: Vocabulary = field(default_factory=lambda: VOCABULARY)
    #: False where a physics engine will judge whether things fit.
    measures_room: bool = True

    @property
    def held(self) -> Thing | None:
        return next((thing for thing in self.things.values() if thing.held_by == self.robot), None)


def handle(hand: Hand, verb: str, target: Thing | None, *extra: str) -> dict[str, Thing]:
    """Return the room after the action, or raise `ActionFailedError`. With no target, the load is dropped."""
    row = hand.vocabulary.verb(verb)
    assert row is not None
    _check_needs(hand, row, target)
    if target is None:
        changed = _drop(hand)
    elif row.makes is None:
        changed = _put(hand, target) if hand.held else [replace(target, place=None, held_by=hand.robot)]
    elif effect := _SIDE_EFFECTS.get(row.makes):
        changed = effect(hand, target, *extra)
    else:
        changed = [brought_into(target, row.makes, opposites=hand.vocabulary.states)]
    return settle({**hand.things, **{thing.id: thing for thing in changed}})


def cut(whole: Thing, vocabulary: Vocabulary = VOCABULARY) -> list[Thing]:
    """Return the whole, marked as sliced, and the pieces that now lie in its place."""
    kind = PIECES_OF[whole.kind]
    count = 1 if whole.kind == "Egg" else SLICES
    (x, y, z), (width, height, depth) = whole.box.centre, whole.box.size
    pieces = [
        replace(
            brought_into(whole, "sliced"),
            id=f"{whole.id}|{kind}_{index}",
            kind=kind,
            abilities=vocabulary.kinds[kind],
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


def _check_needs(hand: Hand, verb: Verb, target: Thing | None) -> None:
    _need(verb.hand != "full" or hand.held is not None, "the hand is empty")
    if target is None:
        return
    _need(verb.ability in target.abilities, f"it cannot be {verb.participle}")
    _need("broken" not in target.states or target.kind in _SCREENS, "it is broken")
    _need(verb.hand != "empty" or hand.held is None, "the hand is full")
    _need(verb.repeatable or verb.makes not in target.states, f"it is already {verb.makes}")
    for blocker in verb.unless:
        _need(not blocker.blocks(target.kind, target.states), blocker.reason)


def _put(hand: Hand, target: Thing) -> list[Thing]:
    held = hand.held
    assert held is not None
    _need(held not in (target, *supports(target, hand.things)), "it is in the hand itself")
    _need(target.kind not in CONTAINERS or "open" in target.states, "it is closed")
    if hand.measures_room or target.kind in HOLDERS:
        lack = lack_of_room(held, target, hand.things)
        _need(lack is None, f"it {lack}")
    at = hand.front if target.kind == "Floor" else free_spot(target, hand.things, hand.front)
    return set_down(held, target, at, hand.things)


def _drop(hand: Hand) -> list[Thing]:
    floor = next(thing for thing in hand.things.values() if thing.kind == "Floor")
    return set_down(held, floor, hand.front, hand.things) if (held := hand.held) else []


def _slice(hand: Hand, target: Thing) -> list[Thing]:
    _need(target.kind in PIECES_OF, "it cannot be sliced")
    _need(target.held_by is None, "it is in the hand")
    return cut(target, hand.vocabulary)


def _break(hand: Hand, target: Thing) -> list[Thing]:
    fallen = _drop(hand) if target.held_by else [target]
    target = fallen[0]
    if target.kind in PIECES_OF:
        return cut(target, hand.vocabulary)
    after: list[State] = ["broken"]
    after += ["off"] if "on" in target.states else []
    after += ["empty"] if "filled" in target.states else []
    now = {**hand.things, **{thing.id: thing for thing in fallen}}
    spilt = [replace(thing, place=target.place) for thing in now.values() if thing.place == target.id]
    return [*fallen, brought_into(target, *after), *(spilt if target.place else [])]


def _fill(hand: Hand, target: Thing, liquid: str = "water") -> list[Thing]:
    _need(liquid.casefold() in LIQUIDS, f"the liquid must be one of: {', '.join(LIQUIDS)}")
    return [brought_into(target, "filled", *["hot"] * (liquid.casefold() == "coffee"))]


#: The states whose coming does more than change a word, whichever action brings them.
_SIDE_EFFECTS: Mapping[State, Callable[..., list[Thing]]] = {
    "sliced": _slice,
    "broken": _break,
    "filled": _fill,
}
