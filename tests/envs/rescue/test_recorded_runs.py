"""The published rules, against LLaMAR's scenes and its 100 recorded GPT-4 runs."""

import json

import pytest

from crewplan.benchmarks.rescue.checklist import checklist_figures
from crewplan.core.actions import Action
from crewplan.envs.rescue.env import Rescue
from crewplan.envs.rescue.library import published_layout
from crewplan.envs.rescue.world import RescueState


def replay(run):
    """Each step's flags, positions and checklist figures. The dashes go the recorded way."""
    ways = (tuple(way) for step in run["steps"] for way in step["explore_dirs"] if way)
    layout = published_layout(f"Rescue{run['scene']}")
    env = Rescue(layout, run["agents"], run["seed"], compass=lambda _: next(ways))
    reports = [env.start()[1]]
    for step in run["steps"]:
        observations, report = env.step(
            dict(zip(env.robots, map(Action.parse, step["actions"]), strict=True))
        )
        reports.append(report)
        flags = [seen.success for seen in observations.values()]
        yield (
            flags,
            [list(seen.position) for seen in observations.values()],
            checklist_figures(env.scene, reports),
        )


def test_every_recorded_step_replays(shared_data):
    runs = [
        json.loads(line) for line in (shared_data / "outside/sar-recorded.jsonl").read_text().splitlines()
    ]
    steps = 0
    for run in runs:
        for number, (step, (flags, positions, figures)) in enumerate(
            zip(run["steps"], replay(run), strict=True)
        ):
            where = (run["scene"], run["agents"], run["seed"], number, step["actions"])
            assert (flags, positions) == (step["success"], step["positions"]), where
            assert figures["checklist_transport_rate"] == pytest.approx(step["transport_rate"], abs=1e-5), (
                where
            )
            assert figures["checklist_coverage"] == pytest.approx(step["coverage"], abs=1e-5), where
            steps += 1
        assert figures["checklist_success"] == run["finished"]
        assert figures["checklist_balance"] == pytest.approx(run["balance"], abs=1e-3)
    assert (len(runs), steps) == (100, 2404)


def test_fires_and_people_match_the_published_scenes(shared_data):
    for scene in json.loads((shared_data / "sar-scenes.json").read_text())["scenes"]:
        layout = published_layout(f"Rescue{scene['scene']}")
        for seed in scene["fires"][0]["by_seed"]:
            world = RescueState(layout, 2, int(seed))
            assert [p.radius for p in world.people] == pytest.approx(
                [p["radius"] for p in scene["persons"]], abs=1e-3
            )
            for fire, facts in zip(world.fires, scene["fires"], strict=True):
                left, top = facts["box_top_left"]
                rows = enumerate(facts["mask"])
                assert set(fire.cells) == {
                    (left + x, top + y) for y, row in rows for x, c in enumerate(row) if c == "#"
                }
                lit = facts["by_seed"][seed]["lit"]
                assert [list(region.cell) for region in fire.regions[: len(lit)]] == lit
                assert (list(fire.cell), fire.reach) == (facts["by_seed"][seed]["anchor"], facts["reach"])
