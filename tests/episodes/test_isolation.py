"""Nothing that a planner is handed leads to the truth, or lets it change another's episode."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import numpy as np
import pytest

import crewplan
from crewplan.episodes.checkpoint import Checkpoint
from crewplan.episodes.loop import EpisodeLoop
from crewplan.episodes.settings import EpisodeSettings
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.pacv.loop import Pacv
from crewplan.testing.worlds import reachable
from tests.manual.pages import ROOT
from tests.support.model_server import serving
from tests.support.scripted.model import answer_request
from tests.support.thor.launch import standing_in
from tests.support.worlds import LAMPS, WALKER, write_lamps

TRUTH = (
    crewplan.Case, crewplan.Conditions, crewplan.Scene, crewplan.StepReport, crewplan.Thing, crewplan.Watcher,
    Checkpoint, EpisodeLoop, EpisodeSettings, ModelClient,
)  # fmt: skip


class Asked(crewplan.Watcher):
    def confirm(self, question):
        return False


def mutables(root):
    """By id, the containers that a planner could change through plain attributes and items."""
    found, waiting = {}, [root]
    while waiting:
        each = waiting.pop()
        if is_dataclass(each) and not isinstance(each, type):
            waiting += [
                getattr(each, field.name) for field in fields(each) if field.name not in ("data", "say")
            ]
        elif isinstance(each, Mapping | list | tuple | set):
            waiting += each.values() if isinstance(each, Mapping) else each
        if type(each) in (dict, list, set, np.ndarray):
            found[id(each)] = each
    return found


@pytest.fixture
def spied(monkeypatch):
    """Looks over all that the planner of any episode is handed, while that episode is under way."""
    looks, take_steps = [], EpisodeLoop._take_steps

    def spying(loop, observations):
        def look(handed):
            looks.append(handed)
            if len(looks) <= 6:
                for each in reachable(handed):
                    assert each is not loop._env and not isinstance(each, TRUTH), type(each)
                theirs = {
                    id(each) for each in reachable([loop._env, loop.settings, loop._steps, loop._visit])
                }
                assert not [each for key, each in mutables(handed).items() if key in theirs]

        class Spy:
            def __init__(self, planner):
                self.planner = planner

            def reset(self, briefing):
                look(briefing)
                self.planner.reset(briefing)

            def act(self, observations):
                look(observations)
                return self.planner.act(observations)

        create = type(loop._planner_spec).create
        with monkeypatch.context() as patch:
            patch.setattr(type(loop._planner_spec), "create", lambda *given: Spy(create(*given)))
            take_steps(loop, observations)

    monkeypatch.setattr(EpisodeLoop, "_take_steps", spying)
    return looks


def household(folder):
    crewplan.run("open the fridge", memory=folder / "home.db")
    with serving(answer_request) as server:
        options = {"model": server.settings(), "memory": folder / "home.db", "out": folder / "run"}
        return crewplan.run("put the apple in the fridge", watcher=Asked(), **options)


def ai2thor(folder):
    with standing_in(folder):
        return crewplan.run("open the fridge", env="ai2thor")


def rescue(folder):
    return crewplan.run("put out every fire", "Rescue1")


def airspace(folder):
    return crewplan.fly(ROOT / "configs" / "mission-farm.yaml")


def plug_in(folder):
    write_lamps(folder)
    return crewplan.run("light them", env=f"{folder}/{LAMPS}", planner=f"{folder}/{WALKER}")


@pytest.mark.parametrize("play", [household, ai2thor, rescue, airspace, plug_in])
def test_nothing_handed_over_leads_to_the_truth_or_is_shared(spied, tmp_path, play):
    episode = play(tmp_path)
    assert (episode.status, episode.reason) == ("done", None)
    assert len(spied) > 2


def test_the_walk_follows_methods_and_closures():
    case = crewplan.Case(scene="s", instruction="i")
    assert all(any(each is case for each in reachable(way)) for way in (case.builds, lambda: case))


class Vandal:
    """Empties every container that it is handed, and looks round so that it is handed more."""

    def reset(self, briefing):
        self.wreck(briefing)

    def act(self, observations):
        actions = dict.fromkeys(observations, "Explore" if observations["Alice"].step < 3 else "Done")
        self.wreck(observations)
        return actions

    def wreck(self, handed):
        for each in mutables(handed).values():
            each.clear()


@pytest.mark.parametrize(("suite", "scene"), [("map-thor", "FloorPlan1"), ("sar", "Rescue1")])
def test_a_vandal_changes_no_score(suite, scene):
    options = {"tasks": "groceries" if suite == "map-thor" else None, "scenes": scene, "seeds": 1, "jobs": 1}
    vandal, pacv = crewplan.bench(suite, planners=[Vandal, Pacv], **options)
    assert (vandal.status, vandal.success, pacv.success) == ("done", False, True)


def test_empty_details_stay_empty():
    sighting = crewplan.Sighting(
        "Mug_1", "0", "Mug", crewplan.Box((0, 0, 0), (1, 1, 1)), frozenset(), frozenset()
    )
    with pytest.raises(TypeError, match="cannot be changed"):
        sighting.details["mine"] = 1
    assert json.dumps(sighting.details) == "{}"
