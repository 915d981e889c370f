"""A team keeps out of a barred room whatever the traffic, and still finishes."""

import pytest
import shapely

import crewplan
from crewplan.core.actions import Action
from crewplan.geometry.relations import room_at
from tests.support.episodes import play
from tests.support.planners import Scripted


def test_robots_do_not_take_turns_at_looking_round_for_ever():
    assert (
        crewplan.run("Put the books on the sofa, and stay out of the bathroom", "House4-2").status == "done"
    )


@pytest.mark.parametrize(
    ("room", "kind", "place", "scene", "robots"),
    [("bedroom", "Mug", "SinkBasin", "House4-1", 2), ("kitchen", "Pillow", "Sofa", "House4-4", 6)],
)
def test_teammates_in_the_way_send_nobody_through_the_room(tmp_path, room, kind, place, scene, robots):
    goal = [{"put": {"type": kind, "except": {"room": room}}, "in": place, "count": "all"}]
    options = {"scene": scene, "robots": robots, "clock": "free", "tell": "goal", "max_steps": 80}
    result = play(tmp_path, "x", goal, task={"never": [{"enter": room}]}, **options).result
    assert (result.success, result.broken_rules) == (True, 0)


def test_a_drive_into_a_closed_room_fails_outside_it():
    def drive(*steps):
        return crewplan.run(
            "x", "House4-2", robots=1, planner=Scripted(*({"Alice": s} for s in steps))
        ).record

    begun = drive("Idle")
    start = room_at(begun.start.tracks["Alice"].poses[0][:2], begun.scene.rooms)
    room = next(room for room in begun.scene.rooms if room.kind != start)
    point = tuple(f"{each:g}" for each in shapely.Polygon(room.outline).centroid.coords[0])
    for barred in (frozenset(), frozenset({room.kind}), room.kind.title()):
        [step] = drive(Action("Explore", point, keep_out=barred)).steps
        rooms = {room_at(pose[:2], begun.scene.rooms) for pose in step.report.tracks["Alice"].poses}
        assert step.report.outcomes["Alice"].success == (room.kind in rooms) == (not barred)
    assert "bathroom" in drive(Action("Idle", keep_out={"bathrom"})).result.reason
