import json
import sys

import pytest

from crewplan.core.errors import InputError
from crewplan.missions.reading import read_mission
from tests.support import missions
from tests.support.missions import at, box, deliver, drone, inspect, mission, save, survey

MAST = {"id": "mast", "circle": at(0, 300) | {"radius_m": 80}}
LOOK = inspect("a", (0, 100))


def _one(*tasks):
    return mission([drone(1)], list(tasks), MAST)


@pytest.mark.parametrize(
    ("data", "field", "words"),
    [
        (mission([drone(1, sped_mps=3)], [LOOK]), "fleet[0].sped_mps", "Nearest: speed_mps"),
        (mission([drone(1, speed_mps=True)], [LOOK]), "fleet[0].speed_mps", "a number"),
        (mission([drone(1, id="../up")], [LOOK]), "fleet[0].id", "starts with a letter"),
        (mission([drone(1), drone(2, id="U1")], [LOOK]), "fleet[1].id", "used twice"),
        (mission([drone(1), drone(2, home=at(5, 5))], [LOOK]), "fleet[1].home", "the home of u1"),
        (mission([drone(1, home=at(0, 210))], [LOOK], MAST), "fleet[0].home", "the zone 'mast'"),
        (mission([drone(1, home={"lat": 8.5, "lon": 47.4})], [LOOK]), "fleet[0].home", "look swapped"),
        (mission([drone(1, home={"lat": -122.4, "lon": 37.8})], [LOOK]), "fleet[0].home", "swapped"),
        (mission([drone(1)], [LOOK], MAST | {"alt_m": [50, 0]}), "airspace.no_fly[0].alt_m", "lesser first"),
        (
            _one(survey("s", [at(0, 0), at(90, 90), at(90, 0), at(0, 80)])),
            "operation[0].survey.polygon",
            "cross",
        ),
        (_one(survey("s", box(-20, 280, 20, 320))), "operation[0].survey", "inside the zone 'mast'"),
        (_one(survey("s", box(-9e3, 500, 9e3, 9e3), spacing_m=2)), "operation[0]", "2,000 legs"),
        (_one(inspect("a", (0, 90), (0, 300))), "operation[0].inspect.points[1]", "inside the zone 'mast'"),
        (_one(inspect("a", (0, 90), alt_m=130)), "operation[0].inspect.alt_m", "above the ceiling"),
        (_one(deliver("d", (0, 25_000))), "operation[0].deliver.to", "out of range: 25.0 km"),
        (
            _one(LOOK | {"after": "b"}, inspect("b", (9, 9), after=["a"])),
            "operation[0].after",
            "a after b after a",
        ),
        (_one(LOOK | {"after": ["c"]}), "operation[0].after", "unknown task 'c'"),
        (_one({"id": "a"}), "operation[0]", "exactly one of survey"),
        (_one(LOOK) | {"start": "2027-05-01 09:00"}, "start", "its zone"),
    ],
)
def test_a_fault_names_its_field(tmp_path, data, field, words):
    with pytest.raises(InputError) as refused:
        read_mission(save(data, tmp_path))
    assert f": {field}: " in str(refused.value)
    assert words in str(refused.value)


def test_a_repeated_key_is_named(tmp_path):
    (tmp_path / "m.yaml").write_text(missions.FARM.read_text().replace("reserve: 0.25", "speed_mps: 9"))
    with pytest.raises(InputError, match=r'm.yaml:\d+: .*duplicate key "speed_mps"'):
        read_mission(tmp_path / "m.yaml")


def test_what_is_left_out_has_a_safe_default(tmp_path):
    fleet = [{"id": 1, "home": at(0, 0), "speed_mps": 9, "endurance_s": 1000}]
    read = read_mission(save({"fleet": fleet, "operation": [LOOK], "airspace": {"no_fly": [MAST]}}, tmp_path))
    assert (read.fleet[0].usable_s, read.fleet[0].payload_kg, read.ceiling_m) == (800, 0, 120)
    assert read.fleet[0].mitigations["gps_lost"] == "land"
    assert read.zones[0].permanent
    assert read.zones[0].reaches(120)


def _from_geojson(folder, geometry):
    feature = {"type": "Feature", "properties": {"name": "x"}, "geometry": geometry}
    (folder / "a.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
    task = {"id": "s", "survey": {"geojson": "a.geojson", "alt_m": 40, "spacing_m": 20}}
    return read_mission(save(mission([drone(1)], [task]), folder)).tasks[0].area


@pytest.mark.parametrize("kind", ["Polygon", "MultiPolygon"])
def test_geojson_gives_an_area_with_its_holes(tmp_path, kind):
    rings = [[[c["lon"], c["lat"], 0] for c in ring] for ring in (box(0, 50, 200, 250), box(50, 90, 80, 120))]
    ((outer, hole),) = _from_geojson(
        tmp_path, {"type": kind, "coordinates": rings if kind == "Polygon" else [rings]}
    )
    assert [*outer[2], *hole[0]] == pytest.approx([200, 250, 50, 90], abs=0.01)


@pytest.mark.parametrize(
    ("geometry", "words"),
    [
        (
            {"type": "Polygon", "coordinates": [[[c["lat"], c["lon"]] for c in box(0, 0, 90, 90)]]},
            "lon first",
        ),
        ({"type": "Polygon", "coordinates": [[[2.6e6, 1.2e6]] * 4]}, "WGS 84"),
        ({"type": "Point", "coordinates": [8.5, 47.4]}, "holds no Polygon"),
        (None, "holds no Polygon"),
        ({"type": "Polygon", "coords": []}, "'coordinates' is missing"),
        ({"type": "Polygon", "coordinates": [[[8.5, "47,4"]] * 4]}, r"\[0\]\[0\]\[1\]: should be a number"),
    ],
)
def test_bad_geojson_names_the_field_and_cause(tmp_path, geometry, words):
    with pytest.raises(InputError, match=rf"operation\[0\].survey.geojson: .*{words}"):
        _from_geojson(tmp_path, geometry)


@pytest.mark.parametrize("kind", ["Point", "MultiPoint", "LineString", "MultiLineString"])
@pytest.mark.parametrize("inside", [True, False])
def test_markers_and_lines_are_passed_over_unless_a_zone_would_miss_them(tmp_path, kind, inside):
    field, marks = (
        [[c["lon"], c["lat"]] for c in corners]
        for corners in (box(0, 100, 200, 300), box(50, 150, 80, 200) if inside else box(300, 0, 350, 50))
    )
    mark = {"type": kind, "coordinates": {"Point": marks[0], "MultiLineString": [marks]}.get(kind, marks)}
    polygon = {"type": "Polygon", "coordinates": [field]}
    alone = _from_geojson(tmp_path, polygon)
    assert _from_geojson(tmp_path, {"type": "GeometryCollection", "geometries": [mark, polygon]}) == alone
    zoned = mission([drone(1)], [inspect("a", (0, -90))])
    path = save(zoned | {"airspace": {"no_fly": [{"id": "z", "geojson": "a.geojson"}]}}, tmp_path)
    if inside:
        assert read_mission(path).zones[0].area == alone
    else:
        with pytest.raises(InputError, match=f"{kind} outside its polygons"):
            read_mission(path)


def test_a_missing_extra_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyproj", None)
    with pytest.raises(InputError, match="uv sync --inexact --extra uav"):
        read_mission(missions.FARM)
