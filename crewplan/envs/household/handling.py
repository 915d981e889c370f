"""Carry out a row of the table of actions, once the robot is within reach."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from crewplan.core.briefing import Vocabulary
from crewplan.core.things import (
    BASINS,
    CONTAINERS,
    DROPPED,
    LIQUIDS,
    PIECES_OF,
    THROWN,
    WET,
    Box,
    State,
    Thing,
    supports,
)
from crewplan.envs.household import putting
from crewplan.envs.household.effects import brought_into, filled_with, liquid_in, settle
from crewplan.envs.household.hand import Hand, check_needs, need
from crewplan.envs.household.vocabulary import VOCABULARY

SLICES = 3
#: What is poured into these runs away.
_DRAINS = (*BASINS, "Toilet")


def handle(hand: Hand, verb: str, target: Thing | None, *extra: str) -> dict[str, Thing]:
    """Return the room after the action, or raise `ActionFailedError`."""
    row = hand.vocabulary.verb(verb)
    assert row is not None
    check_needs(hand, row, target)
    worked: tuple[str | None, ...] = ()
    if effect := _BY_NAME.get(verb) or _BY_STATE.get(row.makes or ""):
        changed = effect(hand, *filter(None, [target]), *extra)
    else:
        assert target is not None
        assert row.makes is not None
        changed = [brought_into(target, row.makes, opposites=hand.vocabulary.states)]
        if row.makes in ("on", "closed") and row.makes not in target.states:
            worked = target.id, target.controls
    return settle(hand.after(changed).things, hand.vocabulary, worked)


def cut(whole: Thing, vocabulary: Vocabulary = VOCABULARY) -> list[Thing]:
    """Return the whole, marked as sliced, and the pieces that now lie in its place."""
    kind = PIECES_OF[whole.kind]
    count = 1 if whole.kind == "Egg" else SLICES
    (x, y, z), (width, height, depth) = whole.box.centre, whole.box.size
    pieces = [
        replace(
            whole,
            states=whole.states - vocabulary.earned | {"sliced"},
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
    return [replace(brought_into(whole, "sliced", *cracked), place=None, held_by=None, on_top=False), *pieces]


def _slice(hand: Hand, target: Thing) -> list[Thing]:
    need(target.kind in PIECES_OF, "it cannot be sliced")
    need(target.held_by is None, "it is in the hand")
    return cut(target, hand.vocabulary)


def _pick_up(hand: Hand, target: Thing) -> list[Thing]:
    states = target.states - {DROPPED, THROWN}
    return [replace(target, place=None, held_by=hand.robot, on_top=False, states=states)]


def _let_fall(hand: Hand, mark: State = DROPPED) -> list[Thing]:
    load, *contents = putting.drop(hand)
    return [brought_into(load, mark), *contents]


def _break(hand: Hand, target: Thing) -> list[Thing]:
    fallen = putting.drop(hand) if target.held_by else [target]
    target = fallen[0]
    if target.kind in PIECES_OF:
        return cut(target, hand.vocabulary)
    after: list[State] = ["broken"]
    after += ["off"] if "on" in target.states else []
    after += ["empty"] if "filled" in target.states else []
    contents = [thing for thing in hand.after(fallen).things.values() if thing.place == target.id]
    spilt = [replace(thing, place=target.place, on_top=target.on_top) for thing in contents]
    return [*fallen, brought_into(target, *after), *(spilt if target.place else [])]


def _fill(hand: Hand, target: Thing, liquid: str = "water") -> list[Thing]:
    need((liquid := liquid.casefold()) in LIQUIDS, f"the liquid must be one of: {', '.join(LIQUIDS)}")
    return [brought_into(filled_with(target, liquid), *["hot"] * (liquid == "coffee"))]


def _pour(hand: Hand, target: Thing) -> list[Thing]:
    vessel = hand.load
    liquid = liquid_in(vessel)
    need(liquid is not None, "what is held has no liquid in it")
    need(vessel not in (target, *supports(target, hand.things)), "it is in the hand itself")
    emptied = brought_into(vessel, "empty")
    if "fill" not in target.abilities or "broken" in target.states:
        return [emptied, *_wetted(target, hand)]
    need("filled" not in target.states, "it is already filled")
    warmth = vessel.states & {"hot", "cold"} - hand.vocabulary.earned if "pickup" in target.abilities else ()
    full = brought_into(filled_with(target, str(liquid)), *warmth)
    return (
        [full] if vessel.kind in hand.vocabulary.bottled and "pickup" in target.abilities else [full, emptied]
    )


def _wetted(target: Thing, hand: Hand) -> list[Thing]:
    """A spill wets its target, and what is inside that if it is an open container or a dish."""
    if target.kind in _DRAINS:
        return []
    runs_in = "open" in target.states if target.kind in CONTAINERS else "pickup" in target.abilities
    inside = (
        each for each in hand.things.values() if runs_in and each.place == target.id and not each.on_top
    )
    return [brought_into(thing, WET) for thing in (target, *inside)]


def _throw(hand: Hand, target: Thing | None = None) -> list[Thing]:
    """The load comes down on the floor. It spills, and it, its contents and the target break if they can."""
    need(
        target is None or hand.load not in (target, *supports(target, hand.things)),
        "it is in the hand itself",
    )
    fallen = _let_fall(hand, THROWN)
    before, hand = hand.things, hand.after(fallen)
    if spilt := [brought_into(thing, "empty") for thing in fallen if "filled" in thing.states]:
        hand = hand.after([*spilt, *_wetted(target or hand.floor, hand)])
    for key in [thing.id for thing in (*fallen, target) if thing]:
        if "break" in (thing := hand.things[key]).abilities and "broken" not in thing.states:
            hand = hand.after(_break(hand, thing))
    return [thing for key, thing in hand.things.items() if thing is not before.get(key)]


_Effect = Callable[..., list[Thing]]
#: The actions that make no one state.
_BY_NAME: Mapping[str, _Effect] = {
    "PickupObject": _pick_up,
    "PutObject": putting.put,
    "PutOnTop": putting.put_on_top,
    "PutNextTo": putting.put_next_to,
    "DropHandObject": _let_fall,
    "ThrowObject": _throw,
    "Pour": _pour,
}
#: The states whose coming does more than change a word, whichever action brings them.
_BY_STATE: Mapping[State, _Effect] = {"sliced": _slice, "broken": _break, "filled": _fill}
