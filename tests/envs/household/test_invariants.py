import random
from contextlib import suppress
from itertools import islice

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from crewplan.core.actions import HELP, ActionFailedError
from crewplan.core.errors import InputError
from crewplan.core.things import CONTAINERS, supports
from crewplan.envs.household.hand import Hand
from crewplan.envs.household.handling import handle
from crewplan.envs.household.pack import load_scene, scene_names
from crewplan.envs.household.rules import RULES
from crewplan.envs.household.sensing.vision import closed_around
from crewplan.envs.household.setup import set_up
from crewplan.envs.household.vocabulary import VOCABULARY
from tests.support.puppet import Puppet, changes


def random_action(rng, puppet, robot):
    """Mostly something that could work, so that the room really changes."""
    verb = rng.choice([*VOCABULARY.verbs, *(v for v in VOCABULARY.verbs if v.name[:2] in ("Na", "Pi", "Pu"))])
    near = puppet.observations[robot].in_reach
    names = near if verb.name != "NavigateTo" and rng.random() < 0.9 else list(puppet.ids)
    handy = [name for name in names if puppet[name].abilities] or list(puppet.ids)
    words = {
        "object": rng.choice(handy),
        "receptacle": rng.choice([name for name in handy if "receptacle" in puppet[name].abilities] or handy),
        "target": rng.choice(handy),
        "seconds": rng.choice(["0", "0.5", "2"]),
        "direction": rng.choice(["Ahead", "Back", "Left", "Right"]),
        "liquid": rng.choice(["water", "coffee", "oil"]),
        "text": "hello",
        "x": str(rng.uniform(-4, 4)),
        "z": str(rng.uniform(-4, 4)),
    }
    return f"{verb.name}({', '.join(words[arg] for arg in rng.choice(verb.forms))})"


def check_places(things):
    for thing in things.values():
        assert thing.liquid is None or "filled" in thing.states
        assert not thing.on_top or things[thing.place].kind in CONTAINERS
        if "pickup" in thing.abilities:
            assert [thing.place is not None, thing.held_by is not None, thing.cut_up].count(True) == 1
            chain = list(islice(supports(thing, things), 50))
            assert thing not in chain
            assert not any(support.cut_up for support in chain)
    holders = [thing.held_by for thing in things.values() if thing.held_by]
    assert len(holders) == len(set(holders))


def check_motion(puppet, floor, before):
    poses = np.array([track.poses for track in puppet.report.tracks.values()])
    assert np.allclose(poses[:, 0, :2], before, atol=1e-3)
    bodies = shapely.points(poses[..., :2])
    assert shapely.contains(floor, bodies).all()
    assert shapely.distance(floor.boundary, bodies).min() >= puppet.env.radius
    assert np.linalg.norm(poses[..., 2:4], axis=2).max() <= 1.001
    assert np.linalg.norm(np.diff(poses[..., :2], axis=1), axis=2).max(initial=0) <= 0.101
    assert np.linalg.norm(np.diff(poses[..., 2:4], axis=1), axis=2).max(initial=0) <= 0.201
    gaps = np.linalg.norm(poses[:, None, :, :2] - poses[None, :, :, :2], axis=3)
    assert gaps[np.triu_indices(len(poses), 1)].min(initial=1) >= 2 * puppet.env.radius


def act_at_random(scene, robots, seed, steps):
    try:
        puppet = Puppet(scene, robots=robots, seed=seed, omniscient=seed % 2 == 0, hazards=None)
    except InputError:
        puppet = Puppet(scene, seed=seed, hazards=None)
    rng = random.Random(seed)
    floor = shapely.Polygon(puppet.env.scene.floor[0], puppet.env.scene.floor[1:])
    for _ in range(steps):
        before = [seen.position for seen in puppet.observations.values()]
        puppet.step(*(random_action(rng, puppet, robot) for robot in puppet.env.robots))
        check_motion(puppet, floor, before)
        check_places(puppet.things)
    return puppet


@settings(max_examples=40)
@given(scene=st.sampled_from(scene_names()), robots=st.integers(1, 8), seed=st.integers(0, 999))
def test_random_actions_leave_robots_on_free_floor_and_each_thing_in_one_place(scene, robots, seed):
    act_at_random(scene, robots, seed, steps=25)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("scene", ["FloorPlan1", "FloorPlan12", "FloorPlan305", "FloorPlan410"])
def test_random_handling_fails_with_a_reason_or_leaves_the_room_whole(scene, rules):
    rng, vocabulary, done = random.Random(scene), RULES[rules], set()
    start = set_up(load_scene(scene), changes({"add": "Person"}), rules=rules)
    things = {thing.id: thing for thing in start.things}
    verbs = [verb for verb in vocabulary.verbs if verb.skill and verb.name != HELP]  # That changes no thing.
    for _ in range(600):
        verb = rng.choice([*verbs, *[vocabulary.verb("PickupObject")] * 5])
        free = [t for t in things.values() if not t.cut_up and not closed_around(t, things)]
        target = rng.choice([t for t in free if verb.ability in (None, *t.abilities)] or free)
        hand = Hand("Alice", target.box.ground, things, vocabulary)
        with suppress(ActionFailedError):
            things = handle(hand, verb.name, target if verb.forms[-1] else None)
            done.add(verb.name)
        check_places(things)
    assert done >= {"PutObject", "PutOnTop", "PutNextTo", "ThrowObject", "BreakObject"}


def test_one_seed_fixes_an_episode():
    first, second, other = (act_at_random("FloorPlan7", 3, seed, steps=15) for seed in (5, 5, 7))
    assert (first.report, first.things) == (second.report, second.things)
    assert first.report != other.report
