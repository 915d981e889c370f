"""A small house in ProcTHOR's format: a kitchen on the left, a bedroom on the right, and one door."""

import json
from itertools import pairwise


def _vector(x, y, z):
    return {"x": x, "y": y, "z": z}


def placed(id_, asset, at, *children, **fields):
    pose = {"position": _vector(*at), "rotation": _vector(0, 0, 0)}
    return {"id": id_, "assetId": asset, "children": list(children), **pose, **fields}


def two_rooms():
    """The wall is at x = 4, and its door from z = 3.5 to 4.75."""
    rooms, walls = [], []
    for kind, x in (("Kitchen", 0), ("Bedroom", 4)):
        corners = [(x, 0), (x, 5), (x + 4, 5), (x + 4, 0)]
        rooms.append({"roomType": kind, "floorPolygon": [_vector(x, 0, z) for x, z in corners]})
        for number, ends in enumerate(pairwise([*corners, corners[0]])):
            polygon = [_vector(x, y, z) for y in (0, 2.5) for x, z in ends]
            walls.append({"id": f"{kind}|{number}", "polygon": polygon})
    return {
        "rooms": rooms,
        "walls": walls,
        "doors": [{"wall0": "Bedroom|0", "holePolygon": [_vector(3.5, 0, 0), _vector(4.75, 2.1, 0)]}],
        "objects": [
            placed(
                "counter", "Countertop_I_4x2", (1, 0.47, 0.35), placed("near mug", "Mug_1", (1, 0.99, 0.4))
            ),
            placed(
                "shelf",
                "Countertop_I_2x2",
                (4.32, 0.47, 1),
                placed("far mug", "Mug_1", (4.07, 0.99, 1), isDirty=True),
            ),
            placed("bed", "Bed_1", (7, 0.45, 1.1), placed("book", "Book_26", (7, 0.6, 1.5), openness=1)),
        ],
        "metadata": {"agent": {"position": _vector(3.5, 0.9, 1)}},
    }


def write_house(folder, house=None, encoding="utf-8"):
    path = folder / "home.json"
    path.write_text(json.dumps(house or two_rooms()), encoding=encoding)
    return path
