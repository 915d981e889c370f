import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.scenes.ithor.boxes import footprint, ground_under
from crewplan.envs.household.scenes.ithor.scene import scene_from_metadata
from crewplan.envs.household.scenes.ithor.things import thing_from_metadata
from crewplan.geometry.floor import Floor

ROBOT = (2.0, 0.9, 2.0)


def entry(kind, low, high, yaw=0, **fields):
    """Metadata for a thing between two corners. Flags that are not given are false."""
    centre = np.add(low, high) / 2
    xyz = lambda values: dict(zip("xyz", map(float, values), strict=True))  # noqa: E731
    return defaultdict(
        lambda: None,
        objectId=kind,
        objectType=kind,
        position=xyz(centre),
        rotation=xyz((0, yaw, 0)),
        distance=np.linalg.norm(centre - ROBOT),
        axisAlignedBoundingBox={"center": xyz(centre), "size": xyz(np.subtract(high, low))},
        **fields,
    )


def room(*extra):
    """A room of 5 by 5 m, on a Floor box that is far too large."""
    objects = [
        entry("Floor", (-9, -0.1, -9), (9, 0, 9), receptacle=True),
        entry("Painting", (0, 1, 1), (0.02, 2, 2)),
        entry("Poster", (1, 1, 0), (2, 2, 0.02)),
        entry("Mirror", (4.98, 1, 1), (5, 2, 2)),
        entry("Window", (1, 1, 4.98), (2, 2, 5)),
        *extra,
    ]
    scene = scene_from_metadata("FloorPlan1", objects)
    return scene, {thing.id: thing for thing in scene.things}, Floor(scene.floor).cells.tolist()


def test_walls_are_where_things_hang():
    scene, things, _ = room()
    assert shapely.Polygon(scene.outline).equals(shapely.box(0, 0, 5, 5))
    assert footprint(things["Floor"].box).equals(shapely.box(0, 0, 5, 5))
    assert scene.start == (2, 2)


def test_a_switch_inside_the_rectangle_makes_an_l_shaped_room():
    _, _, cells = room(entry("LightSwitch", (3.9, 1.2, 2.98), (4.1, 1.3, 3), yaw=180))
    assert [4, 2.5] in cells
    assert [1.5, 4] in cells
    assert [4, 4] not in cells


def test_a_bent_counter_takes_its_shape_from_the_cabinets_under_it():
    _, things, cells = room(
        entry("CounterTop", (0, 0.9, 0), (3, 0.92, 3), receptacle=True),
        entry("Cabinet", (0, 0.1, 2.3), (0.6, 0.8, 2.9)),
        entry("Drawer", (2.3, 0.6, 0), (2.9, 0.8, 0.6)),
    )
    assert ground_under(things["CounterTop"]).area == pytest.approx(2 * 3 * 0.62 - 0.62**2, abs=0.01)
    assert [1, 1] in cells
    assert [0.5, 1.5] not in cells


def test_a_lane_along_the_wall_opens_only_if_something_needs_it():
    bed = entry("Bed", (0.6, 0, 2.6), (4.9, 0.6, 5))
    assert [0.25, 3.25] not in room(entry("Bed", (0.6, 0, 2.6), (3, 0.6, 3.6)))[2]
    assert [0.25, 3.25] in room(bed, entry("FloorLamp", (0, 0, 4.7), (0.3, 1.5, 5)))[2]


def test_no_lane_goes_through_glass():
    glass = entry("ShowerGlass", (0, 0, 3), (5, 2, 3.04))
    assert max(z for _, z in room(glass)[2]) < 3


@given(st.floats(0.1, 3), st.floats(0.1, 3), st.floats(0, 360))
def test_an_oriented_box_keeps_its_footprint(width, depth, yaw):
    shape = shapely.affinity.rotate(shapely.box(0, 0, width, depth), -yaw)
    left, near, right, far = shape.bounds
    corners = {"cornerPoints": [(x, y, z) for x, z in shape.exterior.coords[:4] for y in (1, 2)]}
    metadata = entry("Sofa", (left, 1, near), (right, 2, far), yaw, objectOrientedBoundingBox=corners)
    box = thing_from_metadata(metadata, floor_level=1).box
    assert footprint(box).hausdorff_distance(shape) < 0.005
    assert (box.bottom, box.top) == (0, 1)


@pytest.mark.parametrize("name", ["FloorPlan1", "FloorPlan401"])
def test_a_live_event_gives_nearly_the_packed_room(shared_data, name):
    (event,) = json.loads((shared_data / f"outside/event-{name}.json").read_text())
    live, packed = scene_from_metadata(name, event["objects"]), load_scene(name)
    assert live == scene_from_metadata(name, event["objects"][::-1])
    places = {(thing.id, thing.place) for thing in packed.things}
    assert np.mean([(thing.id, thing.place) in places for thing in live.things]) > 0.9
    ours, theirs = Floor(live.floor).polygon, Floor(packed.floor).polygon
    assert (ours & theirs).area / (ours | theirs).area > 0.95


def test_the_build_script_refuses_any_other_wheel(tmp_path):
    wheel, out = tmp_path / "other.whl", tmp_path / "scenes.zip"
    wheel.write_bytes(b"not the wheel")
    script = Path(__file__).parents[4] / "scripts/build_scenes.py"
    result = subprocess.run([sys.executable, script, wheel, "--out", out], capture_output=True, text=True)
    assert result.returncode == 2
    assert "not the pinned wheel" in result.stderr
    assert not out.exists()
