import json
import multiprocessing
import pickle
import re
import warnings
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from operator import methodcaller

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test

import crewplan


def household(**options):
    return crewplan.parallel_env("map-thor", task="groceries", robots=2, **options)


def rescue(**options):
    return crewplan.parallel_env("sar", scene="Rescue1", **options)


WORLDS = pytest.mark.parametrize("make", [household, rescue])


def wander(env, seed):
    """Everything that an episode of random allowed actions returns."""
    rng = np.random.default_rng(0)
    returned = env.reset(seed=seed)
    yield returned
    while env.agents:
        masks = {name: np.flatnonzero(returned[0][name]["action_mask"]) for name in env.agents}
        returned = env.step({name: rng.choice(allowed) for name, allowed in masks.items()})
        yield returned


def allowed(env, observation):
    return {env.action_text(number): number for number in np.flatnonzero(observation["action_mask"])}


@WORLDS
def test_pettingzoos_own_check_passes_with_no_warning(make):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        parallel_api_test(make(), num_cycles=40)


@WORLDS
def test_one_seed_gives_the_same_values_at_every_step_and_all_are_in_their_spaces(make):
    env = make()
    first, again, other = list(wander(env, 3)), list(wander(make(), 3)), list(wander(env, 4))
    assert len(first) == len(again) > 10
    assert all(data_equivalence(one, two, exact=True) for one, two in zip(first, again, strict=True))
    assert not data_equivalence(first[-1][0], other[-1][0])
    assert all(env.observation_space(name).contains(each) for step in first for name, each in step[0].items())
    assert all(first[-1][3].values()) and not any(first[-1][2].values())


def test_a_planner_that_meets_the_goal_by_numbered_actions_earns_all_that_was_left(tmp_path):
    run = crewplan.bench("map-thor", tasks="groceries", scenes="FloorPlan1", jobs=1, out=tmp_path / "run")
    env = household(scene="FloorPlan1")
    observations, infos = env.reset(seed=0)
    total = infos["Alice"]["progress"]
    for step in run.record(run[0]).steps:
        texts = {name: outcome.action for name, outcome in step.report.outcomes.items()}
        numbers = {name: allowed(env, observations[name]).get(text, text) for name, text in texts.items()}
        unnumbered = [text for text in numbers.values() if isinstance(text, str)]
        assert [text for text in unnumbered if not text.startswith("Explore(")] == []
        observations, rewards, terminations, *_ = env.step(numbers)
        total += rewards["Alice"]
        if not env.agents:
            break
    assert total == pytest.approx(1) and all(terminations.values())


def test_what_the_mask_rules_out_does_fail():
    env = household(scene="FloorPlan1")
    observations, _ = env.reset(seed=0)
    rng = np.random.default_rng(0)
    while env.agents:
        number = rng.choice(np.flatnonzero(observations["Alice"]["action_mask"] == 0))
        observations, *_, infos = env.step({"Alice": number, "Bob": "Explore"})
        assert infos["Alice"]["observation"].success is False


def test_words_and_typed_arguments_are_numbered():
    for make, wanted in (
        (household, r"Move\(Back\) Rotate\(Left\) Explore Done"),
        (rescue, r"Move\(Center\) UseSupply\(\w+,.Sand\) GetSupply\(\w+,.Water\) Release"),
    ):
        env = make()
        texts = allowed(env, env.reset(seed=0)[0]["Alice"])
        assert all(any(re.fullmatch(pattern, text) for text in texts) for pattern in wanted.split())


def test_only_what_was_seen_fills_a_slot():
    observations, infos = household().reset(seed=0)
    objects = observations["Alice"]["observation"]["objects"]
    names = {each.name for info in infos.values() for each in info["observation"].seen}
    assert objects.any(axis=1).sum() == len(names)
    assert objects[:, 0].sum() == len(infos["Alice"]["observation"].seen)


@WORLDS
def test_rendering_follows_the_robots(make):
    for mode in ("rgb_array", "ansi"):
        env = make(render_mode=mode)
        env.reset(seed=0)
        before = env.render()
        env.step({"Alice": "Explore"})
        assert not np.array_equal(before, env.render())


def test_a_robot_that_breaks_down_terminates_alone(tmp_path):
    task = {"id": "a", "instruction": "open the fridge", "goal": [{"make": "Fridge", "state": "open"}]}
    suite = {"faults": {"robot_loss": 1}, "tasks": [task | {"scenes": "FloorPlan1"}]}
    (tmp_path / "suite.json").write_text(json.dumps(suite))
    env = crewplan.parallel_env(tmp_path / "suite.json")
    env.reset(seed=0)
    endings = [sorted(env.step({})[2].values()) for _ in range(6)]
    assert endings.count([False, True]) == 1 and endings[-1] == [False] and len(env.agents) == 1


def test_all_done_ends_the_episode():
    env = household()
    env.reset(seed=0)
    _, _, terminations, truncations, _ = env.step(dict.fromkeys(env.agents, "Done"))
    assert all(terminations.values()) and not any(truncations.values()) and not env.agents


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda env: env.step({}), "Call reset"),
        (lambda env: (env.reset(), env.step({"Alice": 10**6})), "a number from 0 to"),
        (lambda env: (env.reset(), env.step({"Alice": 1.5})), "a number from 0 to"),
        (lambda env: (env.reset(), env.step({"alise": 0})), "Nearest: Alice"),
        (lambda env: env.reset(seed=-1), "seed"),
        (lambda _: household(max_objects=2).reset(), "Raise max_objects"),
        (lambda _: household(render_mode="rgb"), "rgb_array"),
    ],
)
def test_misuse_names_its_cause(misuse, message):
    with pytest.raises(crewplan.InputError, match=message):
        misuse(household())


@WORLDS
@pytest.mark.parametrize("copy", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does_and_apart_from_it(make, copy):
    env, explore = make(), {"Alice": "Explore", "Bob": "Explore"}
    env.reset(seed=5)
    env.step(explore)
    twin = copy(env)
    ahead = [twin.step(explore) for _ in range(3)]
    assert data_equivalence(ahead, [env.step(explore) for _ in range(3)], exact=True)


def test_it_plays_in_a_spawned_process():
    env = household()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        observations, infos = pool.submit(methodcaller("reset", seed=2), env).result()
    here = env.reset(seed=2)
    assert data_equivalence(observations, here[0], exact=True)
    assert observations["Bob"]["observation"]["team"].shape == (2, 3)
    assert infos["Bob"]["observation"] == here[1]["Bob"]["observation"]


def start_of(env, seed=None):
    return env.reset(seed=seed)[0]["Alice"]["observation"].tobytes()


def test_the_default_seed_is_the_one_after_the_last():
    env = household()
    start_of(env, 3)
    assert start_of(env) == start_of(env, 4) != start_of(env, 3)


def test_copies_that_are_seeded_in_a_row_never_play_each_others_episodes():
    env = crewplan.parallel_env("map-thor")
    starts = [start_of(copy, seed) for n in range(4) for copy in [deepcopy(env)] for seed in (n, None, None)]
    assert len(set(starts)) == 12


def test_unseeded_copies_play_different_episodes():
    env = crewplan.parallel_env("map-thor")
    env.reset(seed=0)
    assert len({start_of(deepcopy(env)) for _ in range(4)}) > 2


@WORLDS
def test_the_kept_table_is_what_the_latest_sightings_say(make):
    latest = {}
    for *returned, infos in wander(make(), 1):
        latest |= {each.name: each for info in infos.values() for each in info["observation"].seen}
        slots = {name: slot for slot, name in enumerate(latest, 1)}
        for name, arrays in returned[0].items():
            objects, own = arrays["observation"]["objects"], infos[name]["observation"]
            seen = {each.name for each in own.seen}
            rows = [
                (n in seen, n in own.in_reach, *s.box.centre, slots.get(s.place, 0))
                for n, s in latest.items()
            ]
            assert np.allclose(objects[: len(rows), [0, 1, 4, 5, 6, 7]], rows)
            assert not objects[len(rows) :].any()


def test_a_busy_robot_can_only_idle():
    env = household(scene="FloorPlan1", clock="free")
    env.reset(seed=0)
    observations, *_, infos = env.step({"Alice": "Explore", "Bob": "Rotate(Left)"})
    [busy] = [name for name, info in infos.items() if info["observation"].busy]
    assert list(allowed(env, observations[busy])) == ["Idle"]
