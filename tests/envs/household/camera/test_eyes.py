"""What a planner gets with `pictures`."""

import io
from contextlib import closing

import numpy as np
import pytest

import crewplan
from crewplan.core.faults import Faults
from crewplan.envs.household.env import Household
from crewplan.envs.household.pack import load_scene

pytest.importorskip("pybullet")
Image = pytest.importorskip("PIL.Image")


def observed(script, **conditions):
    """Alice's observations, as she carries out the script."""
    seen = []

    class Scripted:
        def reset(self, briefing):
            self.actions = iter([*script, "Done"])

        def act(self, observations):
            seen.append(observations["Alice"])
            return {"Alice": next(self.actions)}

    assert crewplan.run("look", robots=1, planner=Scripted(), **conditions).status == "done"
    return seen


def test_pictures_follow_the_camera_and_change_nothing_else():
    script = ["Rotate(Left)", "Rotate(Right)", "LookDown"]
    pictured, plain = observed(script, pictures=True), observed(script)
    start, turned, back, tilted = (
        np.array(Image.open(io.BytesIO(each.picture), formats=["PNG"])) for each in pictured
    )
    assert start.shape == (384, 384, 3)
    assert (start == back).all()
    assert (start != turned).mean() > 0.3 and (start != tilted).mean() > 0.3
    assert [each.picture for each in plain] == [None] * 4
    assert [each.seen for each in plain] == [each.seen for each in pictured]


def test_the_others_still_get_pictures_when_a_robot_breaks_down():
    with closing(
        Household(load_scene("FloorPlan401"), 2, 0, pictures=True, faults=Faults(robot_loss=1))
    ) as env:
        seen, _ = env.start()
        while len(seen) == 2:
            seen, _ = env.step({})
    assert [bool(each.picture) for each in seen.values()] == [True]
