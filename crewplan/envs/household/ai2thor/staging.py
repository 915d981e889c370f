"""Changes that no robot makes: a task's set-up, and faults that move things."""

import math
from collections.abc import Mapping, Sequence

from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.errors import InputError
from crewplan.core.setup import AddThing, Change, LeaveNote, MoveThing, RemoveThing, SetState, time_of
from crewplan.core.things import CONTAINERS, HOLDERS, State, Thing, can_be
from crewplan.envs.household.ai2thor.session import Session
from crewplan.envs.household.setup import find, set_up
from crewplan.envs.household.vocabulary import VOCABULARY

#: The table's verbs are AI2-THOR's own. It has one more, which only a set-up uses.
_ACTION_FOR: Mapping[State, str] = {"cooked": "CookObject"} | {
    verb.makes: verb.name for verb in VOCABULARY.verbs if verb.makes
}
_POINTS_TRIED = 12


def stage(session: Session, changes: Sequence[Change]) -> None:
    """The embedded simulator checks each change and works out its meaning. AI2-THOR then makes it."""
    for change in changes:
        if isinstance(change, AddThing | RemoveThing):
            raise InputError("a set-up cannot add or remove objects in AI2-THOR. Use --env household")
        if time_of(change) or (isinstance(change, MoveThing) and change.on_top):
            raise InputError("a set-up cannot use at_s or on_top in AI2-THOR. Use --env household")
        wanted = set_up(session.scene, [change]).things
        if isinstance(change, SetState):
            for thing in find(change.set, session.things.values()):
                able = can_be(thing, change.to) and not thing.cut_up
                if able and change.to not in thing.states:
                    _set(session, thing, change.to, change.liquid)
        elif isinstance(change, LeaveNote):
            session.annotate(find(change.on, wanted))
        elif isinstance(change, MoveThing):
            for thing in find(change.move, wanted):
                if not thing.cut_up:
                    move(session, thing)


def move(session: Session, wanted: Thing) -> None:
    """Bring a thing to `wanted`'s place, as near to its box as there is room."""
    place, holder = session.things[str(wanted.place)], session.things[wanted.id].held_by
    doing = f"put the {wanted.kind} in or on the {place.kind}"
    if holder:
        _force(session, doing, "DropHandObject", ROBOT_NAMES.index(holder))
    elif (
        place.kind in CONTAINERS or wanted.kind in HOLDERS.get(place.kind, ()) or "pickup" in place.abilities
    ):
        shut = place.kind in CONTAINERS and "closed" in place.states
        _force(session, doing, "PickupObject", objectId=wanted.id)
        for action in ("OpenObject", "PutObject", "CloseObject") if shut else ("PutObject",):
            _force(session, doing, action, objectId=place.id)
    else:
        points = session.ask("GetSpawnCoordinatesAboveReceptacle", objectId=place.id, anywhere=True)
        points.sort(key=lambda point: math.dist((point["x"], point["z"]), wanted.box.ground))
        for point in points[:_POINTS_TRIED]:
            refusal = session.send("PlaceObjectAtPoint", objectId=wanted.id, position=point)
            if refusal is None and session.things[wanted.id].place == place.id:
                return
        raise InputError(f"AI2-THOR could not {doing}: it found no free spot there")


def _set(session: Session, thing: Thing, state: State, filling: str | None) -> None:
    doing = f"make the {thing.kind} {state}"
    if state not in _ACTION_FOR:
        raise InputError(f"AI2-THOR has no action to {doing}")
    liquid = {"fillLiquid": filling or "water"} if state == "filled" else {}
    if reason := session.settings.forbids(_ACTION_FOR[state], thing):
        raise InputError(f"cannot {doing}: {reason}")
    _force(session, doing, _ACTION_FOR[state], 0, objectId=thing.id, **liquid)


def _force(session: Session, doing: str, action: str, agent: int = 0, **arguments: object) -> None:
    if refusal := session.send(action, agent, forceAction=True, **arguments):
        raise InputError(f"AI2-THOR could not {doing}: {refusal}")
