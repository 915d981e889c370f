"""A flight as MAVLink mission items, in QGroundControl's `.plan` and the `QGC WPL 110` text format."""

from enum import IntEnum
from typing import Any, NamedTuple

import shapely

from crewplan.core.missions import Drone, Mission, Spot
from crewplan.geometry.flights import Flight, shape_of
from crewplan.missions.projection import Projection

#: MAV_FRAME: above sea level, no position, and above home.
_GLOBAL, _NO_POSITION, _ABOVE_HOME = 0, 2, 3
_GENERIC_FIRMWARE, _QUADROTOR = 0, 2
#: SPEED_TYPE.
_GROUND_SPEED, _CLIMB_SPEED, _DESCENT_SPEED = 1, 2, 3


class Command(IntEnum):
    WAYPOINT = 16
    LAND = 21
    TAKEOFF = 22
    CHANGE_SPEED = 178
    CAMERA_TRIGGER_DISTANCE = 206
    GRIPPER = 211
    IMAGE_START_CAPTURE = 2000


class Item(NamedTuple):
    command: Command
    frame: int
    #: Four parameters, then latitude, longitude and height. None leaves a choice to the autopilot.
    params: tuple[float | None, ...]


def mission_items(flight: Flight, drone: Drone, mission: Mission, projection: Projection) -> list[Item]:
    """The items of a flight. They include the way home, since an autopilot's own may cross a zone."""
    tasks = {task.id: task for task in mission.tasks}

    def go(command: Command, spot: Spot, hold: float = 0) -> Item:
        return Item(
            command, _ABOVE_HOME, (round(hold, 1), 0, 0, None, *projection.lat_lon(spot), round(spot[2], 2))
        )

    def do(command: Command, *params: float) -> Item:
        return Item(command, _NO_POSITION, (*params, *[0] * (7 - len(params))))

    cruise = do(Command.CHANGE_SPEED, _GROUND_SPEED, drone.speed_mps, -1)
    vertical = [
        do(Command.CHANGE_SPEED, kind, drone.climb_mps, -1) for kind in (_CLIMB_SPEED, _DESCENT_SPEED)
    ]
    # The ground speed comes last, for an autopilot that takes every type of speed as the cruising speed.
    speeds = [*vertical, cruise]
    items = [*speeds] if flight and flight[0].start[2] > 0 else []
    for move in flight:
        task = tasks[move.task] if move.task else None
        if move.start[2] == 0:
            items += [go(Command.TAKEOFF, move.end), *speeds]
        elif move.end[2] == 0:
            items.append(go(Command.LAND, move.end))
        elif task and task.kind == "survey":
            # The third parameter takes a photo at once. Without it, the start of the sweep has none.
            shoot = do(Command.CAMERA_TRIGGER_DISTANCE, task.spacing_m / 2, 0, 1)
            items += [shoot, go(Command.WAYPOINT, move.end), do(Command.CAMERA_TRIGGER_DISTANCE, 0)]
        else:
            items.append(go(Command.WAYPOINT, move.end, move.duration if move.start == move.end else 0))
            if task:
                is_parcel = task.kind == "deliver"
                items.append(
                    do(Command.GRIPPER, 1, 0) if is_parcel else do(Command.IMAGE_START_CAPTURE, 0, 0, 1)
                )
    return items or [cruise]


def qgc_plan(flight: Flight, drone: Drone, mission: Mission, projection: Projection) -> dict[str, Any]:
    items = []
    for number, item in enumerate(mission_items(flight, drone, mission, projection), 1):
        height = {"Altitude": item.params[6], "AltitudeMode": 1, "AMSLAltAboveTerrain": None}
        fixed = {"type": "SimpleItem", "autoContinue": True, "doJumpId": number}
        items.append(fixed | item._asdict() | (height if item.frame == _ABOVE_HOME else {}))
    return {
        "fileType": "Plan",
        "version": 1,
        "groundStation": "crewplan",
        "mission": {
            "version": 2,
            "firmwareType": _GENERIC_FIRMWARE,
            "vehicleType": _QUADROTOR,
            "cruiseSpeed": drone.speed_mps,
            "hoverSpeed": drone.speed_mps,
            "globalPlanAltitudeMode": 1,
            "plannedHomePosition": [*projection.lat_lon(drone.home), mission.origin[2]],
            "items": items,
        },
        "geoFence": {"version": 2, "circles": [], "polygons": _fences(flight, drone, mission, projection)},
        "rallyPoints": {"version": 2, "points": []},
    }


def waypoint_file(flight: Flight, drone: Drone, mission: Mission, projection: Projection) -> str:
    home = Item(Command.WAYPOINT, _GLOBAL, (0, 0, 0, 0, *projection.lat_lon(drone.home), mission.origin[2]))
    lines = ["QGC WPL 110"]
    for index, item in enumerate([home, *mission_items(flight, drone, mission, projection)]):
        # NaN leaves the yaw to the autopilot, where 0 would mean north.
        params = ("NaN" if value is None else f"{value:.7f}" for value in item.params)
        lines.append("\t".join(map(str, (index, int(index == 0), item.frame, item.command, *params, 1))))
    return "\n".join(lines)


def _fences(flight: Flight, drone: Drone, mission: Mission, projection: Projection) -> list[dict[str, Any]]:
    """Fence off each zone that the flight does not cross. A fence has no hours, heights or holes."""
    track = [shapely.Point(drone.home), *(shapely.LineString([m.start[:2], m.end[:2]]) for m in flight)]
    parts = (part for zone in mission.zones for part in shapely.get_parts(shape_of(zone.area)))
    outlines = (shapely.orient_polygons(shapely.Polygon(part.exterior), exterior_cw=True) for part in parts)
    return [
        {
            "version": 1,
            "inclusion": False,
            "polygon": list(map(projection.lat_lon, outline.exterior.coords[:-1])),
        }
        for outline in outlines
        if not shapely.intersects(outline, track).any()
    ]
