"""AI2-THOR's agents: where each stands and looks, and what it sees from there."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.things import Thing
from crewplan.envs.household.ai2thor.player import PlayerError
from crewplan.envs.household.ai2thor.session import Session
from crewplan.envs.household.sensing.vision import carrier, closed_around
from crewplan.geometry.floor import GRID
from crewplan.geometry.sight import EYE_HEIGHT, Floats

_HORIZONS = -30.0, 60.0
#: Unity casts rays for every pose that it is asked about, so it is asked about this many cells at most.
_CELLS_ASKED = 32


class Stance(NamedTuple):
    cell: int
    heading: float
    horizon: float
    standing: bool = True

    @classmethod
    def of(cls, cell: int, heading: float, pitch: float) -> "Stance":
        """The nearest that AI2-THOR accepts."""
        return cls(cell, round(heading, 1) % 360, round(min(max(pitch, _HORIZONS[0]), _HORIZONS[1])))


class Agents:
    def __init__(self, session: Session, cells: Floats) -> None:
        self._session, self.cells = session, cells
        self._height = session.views[0].metadata["agent"]["position"]["y"]
        self._numbers = {_square(x, z): number for number, (x, z) in enumerate(cells.tolist())}
        self._open, self._doors = np.ones(len(cells), dtype=bool), self._open_doors()
        #: An agent has none until it is first placed.
        self.stances: dict[int, Stance] = {}

    def facing(self, cell: int, target: Thing) -> Stance:
        (x, y, z), (here_x, here_z) = target.box.centre, self.cells[cell].tolist()
        pitch = math.atan2(EYE_HEIGHT - y, math.hypot(x - here_x, z - here_z))
        return Stance.of(cell, math.degrees(math.atan2(x - here_x, z - here_z)), math.degrees(pitch))

    def take(self, agent: int, stance: Stance) -> str | None:
        """Why the agent cannot stand so, if it cannot."""
        return self._teleport(agent, stance, force=False) if self.stances.get(agent) != stance else None

    def insist(self, agent: int, stance: Stance) -> None:
        """The monitor has cleared this pose, so a load or a door that brushes something does not stop it."""
        if refusal := self.take(agent, stance):
            if again := self._teleport(agent, stance, force=True):
                raise PlayerError(f"AI2-THOR would not move {ROBOT_NAMES[agent]}: {again}")
            self._session.forced.append(f"{ROBOT_NAMES[agent]}'s move was forced: {refusal}")

    def open_cells(self) -> NDArray[np.bool_]:
        """Which cells no open door covers. AI2-THOR is asked again only after a door has moved."""
        if (doors := self._open_doors()) != self._doors:
            loads = [len(view.metadata["inventoryObjects"]) for view in self._session.views]
            reachable = {_square(*cell) for cell in self._session.reachable(loads.index(min(loads)))}
            self._open, self._doors = np.array([square in reachable for square in self._numbers]), doors
        return self._open

    def stances_for(self, agent: int, key: str, cost: Floats, *, crouching: bool) -> list[Stance]:
        """Those from which AI2-THOR lets the agent use an object, on the cells of least `cost`."""
        cells = [cell for cell in np.argsort(cost, kind="stable")[:_CELLS_ASKED] if cost[cell] < np.inf]
        if not cells:
            return []
        poses = self._session.ask(
            "GetInteractablePoses",
            agent,
            objectId=key,
            positions=[self._position(cell) for cell in cells],
            standings=[True, False] if crouching else [True],
        )
        return [
            Stance(self._numbers[_square(pose["x"], pose["z"])], *map(pose.get, _POSE_KEYS)) for pose in poses
        ]

    def can_use(self, agent: int, key: str) -> bool:
        objects = self._session.views[agent].metadata["objects"]
        return any(
            entry["objectId"] == key and entry["visible"] and entry["isInteractable"] for entry in objects
        )

    def in_view(self, agent: int) -> list[str]:
        """What the camera draws at any distance, and what is `visible`, which ends at 1.5 m."""
        view, things = self._session.views[agent], self._session.things
        shown = _drawn(view) | {entry["objectId"] for entry in view.metadata["objects"] if entry["visible"]}
        return [
            key
            for key, thing in things.items()
            # A basin is only a volume in its sink, and a door's gap can show a pixel of what is shut in.
            if key in shown or (thing.place in shown and "pickup" not in thing.abilities)
            if not (thing.cut_up or closed_around(thing, things) or carrier(thing, things))
        ]

    def _open_doors(self) -> list[str]:
        things = self._session.things.values()
        return [thing.id for thing in things if "open" in thing.states and "pickup" not in thing.abilities]

    def _position(self, cell: int) -> dict[str, float]:
        x, z = self.cells[cell].tolist()
        return {"x": x, "y": self._height, "z": z}

    def _teleport(self, agent: int, stance: Stance, *, force: bool) -> str | None:
        refusal = self._session.send(
            "TeleportFull",
            agent,
            position=self._position(stance.cell),
            rotation={"x": 0, "y": stance.heading, "z": 0},
            horizon=round(stance.horizon),
            standing=stance.standing,
            forceAction=force,
        )
        if refusal is None:
            self.stances[agent] = stance
        return refusal


_POSE_KEYS = "rotation", "horizon", "standing"


def _square(x: float, z: float) -> tuple[int, int]:
    return round(x / GRID), round(z / GRID)


def _drawn(view: Any) -> set[str]:
    """The library's own list builds a mask of the whole picture for each object, which is far slower."""
    pixels = view.instance_masks.instance_segmentation_frame_uint32
    colours = np.unique(np.append(pixels[:, 1:][pixels[:, 1:] != pixels[:, :-1]], pixels[:, 0]))
    channels = colours.view(np.uint8).reshape(-1, 4)[:, :3].tolist()
    known = view.color_to_object_id
    return {known[colour] for colour in map(tuple, channels) if colour in known}
