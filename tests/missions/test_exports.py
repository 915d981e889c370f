import json
import math
from datetime import datetime
from itertools import combinations, product

import numpy as np
import pytest
import shapely
import yaml
from implicitdict import ImplicitDict
from pymavlink import mavwp
from uas_standards.astm.f3548.v21.api import Volume4D

import crewplan
from tests.support import missions
from tests.support.mavlink_peer import ground_station

FARM = yaml.safe_load(missions.FARM.read_bytes())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("missions")
    crewplan.fly(missions.FARM, aborts=["u2@120"], out=folder / "farm")
    crewplan.fly(missions.FLOOD, aborts=["heron@90:gps_lost"], out=folder / "flood")
    idle = missions.mission([missions.drone(1), missions.drone(2)], [missions.inspect("a", (0, 90))])
    crewplan.fly(missions.save(idle, folder), out=folder / "idle")
    return folder


@pytest.fixture(scope="module")
def farm():
    return crewplan.fly(missions.FARM)


def _fields(item):
    numbers = (item.param1, item.param2, item.param3, item.param4, item.x, item.y, item.z)
    return item.command, item.frame, *(None if math.isnan(value) else value for value in numbers)


def test_every_plan_goes_up_to_mavsdk_and_comes_back_the_same(folder):
    plans = sorted(folder.rglob("*.plan"))
    assert len(plans) == 2 * 3 + 2 * 4 + 2
    with ground_station() as station:
        for path in plans:
            imported = station.import_qgroundcontrol_mission(str(path))
            station.upload_mission(imported.mission_items)
            returned = list(map(_fields, station.download_mission()))
            assert returned == list(map(_fields, imported.mission_items))
            written = json.loads(path.read_text())
            for back, item in zip(returned, written["mission"]["items"], strict=True):
                *first, lat, lon, alt = item["params"]
                assert back[:2] == (item["command"], item["frame"])
                assert [*back[2:6], back[8]] == pytest.approx([*first, alt], abs=1e-4)
                assert back[6:8] == pytest.approx((lat * 1e7, lon * 1e7), abs=1)
            corners = sum(len(fence["polygon"]) for fence in written["geoFence"]["polygons"])
            assert len(imported.geofence_items) == corners


def test_pymavlink_reads_every_waypoint_file_as_its_plan(folder):
    for path in folder.rglob("*.plan"):
        loader, plan = mavwp.MAVWPLoader(), json.loads(path.read_text())["mission"]
        loader.load(str(path.with_suffix(".waypoints")))
        home, *rows = map(loader.wp, range(loader.count()))
        assert [home.x, home.y, home.z] == plan["plannedHomePosition"]
        expected = [(i["command"], i["frame"], *i["params"]) for i in plan["items"]]
        assert list(map(_fields, rows)) == expected


def test_a_plan_is_the_track_that_was_flown(folder, farm):
    for name, track in missions.sample(farm.record)[1].items():
        items = json.loads((folder / "farm" / f"{name}.plan").read_text())["mission"]["items"]
        assert (items[0]["command"], items[-1]["command"]) == (22, 21)
        places = [item["params"][4:] for item in items if item["frame"] == 3]
        spots = [(*missions.metres({"lat": lat, "lon": lon}, FARM["origin"]), up) for lat, lon, up in places]
        assert max(np.linalg.norm(track - spot, axis=1).min() for spot in spots) < 0.5
        route = shapely.LineString([spot[:2] for spot in spots])
        assert shapely.distance(route, shapely.points(track[:, :2])).max() < 0.5


def test_every_flight_sets_its_speeds_and_every_sweep_starts_with_a_photo(folder):
    sweeps = 0
    for path in (folder / "farm").rglob("*.plan"):
        [drone] = (each for each in FARM["fleet"] if each["id"] == path.stem)
        items = [(i["command"], *i["params"][:3]) for i in json.loads(path.read_text())["mission"]["items"]]
        climb = drone.get("climb_mps", 2)
        speeds = [(178, 2, climb, -1), (178, 3, climb, -1), (178, 1, drone["speed_mps"], -1)]
        assert items[items[0][0] == 22 :][:3] == speeds
        starts = [at_once for command, metres, _, at_once in items if command == 206 and metres]
        assert all(starts)
        sweeps += len(starts)
    assert sweeps > 3
    flights = json.loads((folder / "farm" / "schedule.json").read_text())["flights"]
    assert [each["climb_mps"] for each in flights] == [each.get("climb_mps", 2) for each in FARM["fleet"]]


def test_an_idle_drone_is_not_told_to_take_off(folder):
    items = json.loads((folder / "idle" / "u2.plan").read_text())["mission"]["items"]
    flights = json.loads((folder / "idle" / "schedule.json").read_text())["flights"]
    assert [item["command"] for item in items] == [178]
    assert [flight["launch_s"] for flight in flights] == [0, None]


def test_a_zone_that_a_flight_enters_after_hours_is_not_fenced_off(folder):
    plans = (json.loads(path.read_text()) for path in (folder / "flood").glob("*.plan"))
    assert {len(plan["geoFence"]["polygons"]) for plan in plans} == {1, 2}


def test_volumes_are_astm_hold_their_flight_and_meet_no_other(folder, farm):
    start, boxes = datetime.fromisoformat(FARM["start"]), {}
    for name, listed in json.loads((folder / "farm" / "volumes.json").read_text())["volumes"].items():
        for each in (ImplicitDict.parse(entry, Volume4D) for entry in listed):
            corners = ({"lat": v.lat, "lon": v.lng} for v in each.volume.outline_polygon.vertices)
            outline = shapely.Polygon([missions.metres(corner, FARM["origin"]) for corner in corners])
            heights = [h.value - 488 - 47.3 for h in (each.volume.altitude_lower, each.volume.altitude_upper)]
            times = [(t.value.datetime - start).total_seconds() for t in (each.time_start, each.time_end)]
            boxes.setdefault(name, []).append((outline, *heights, *times))
    times, tracks = missions.sample(farm.record, step_s=2)
    for name, track in tracks.items():
        for time, (east, north, up) in zip(times, track, strict=True):
            live = [b[0] for b in boxes[name] if b[1] < up < b[2] and b[3] < time < b[4]]
            assert up < 0.05 or shapely.contains_xy(live, east, north).any()
    for one, other in combinations(boxes.values(), 2):
        for a, b in product(one, other):
            together = min(a[2], b[2]) > max(a[1], b[1]) + 0.02 and min(a[4], b[4]) > max(a[3], b[3]) + 0.01
            assert not (together and a[0].intersects(b[0]))


def test_routes_are_geojson_with_longitude_first(folder):
    features = json.loads((folder / "farm" / "routes.geojson").read_text())["features"]
    firsts = [shapely.geometry.shape(feature["geometry"]).coords[0] for feature in features]
    assert firsts == [(drone["home"]["lon"], drone["home"]["lat"]) for drone in FARM["fleet"]]
