import json

import pytest

import crewplan

torch = pytest.importorskip("torch")
supersuit = pytest.importorskip("supersuit")
torchrl = pytest.importorskip("torchrl.envs")
torch.set_num_threads(1)


def test_ppo_trains_on_copies_that_play_different_episodes(example):
    names = example("pettingzoo.md", "train_ppo.py")
    model, copies = names["model"], names["copies"]
    before = model.policy.parameters_to_vector()
    model.n_epochs = 1
    model.learn(256)
    assert (model.policy.parameters_to_vector() != before).any()
    copies.venv.reset(seed=0)
    starts = [row.tobytes() for _ in range(3) for row in copies.reset()["observation"][::2]]
    assert len(set(starts)) == 12


def test_supersuit_steps_copies_in_other_processes():
    env = supersuit.pettingzoo_env_to_vec_env_v1(crewplan.parallel_env("map-thor"))
    copies = supersuit.concat_vec_envs_v1(env, 2, num_cpus=2, base_class="stable_baselines3")
    try:
        copies.reset()
        returned = [copies.step([0] * 4) for _ in range(41)]
    finally:
        copies.close()
    assert any(dones.any() for _, _, dones, _ in returned)
    assert (returned[-1][0]["observation"][0] != returned[-1][0]["observation"][2]).any()


def test_torchrl_rolls_out_allowed_actions_and_passes_its_own_check(example):
    names = example("pettingzoo.md", "train_torchrl.py")
    team = names["rollout"]["agents"]
    assert team["action"].shape == (40, 2)
    assert team["action_mask"].gather(-1, team["action"][..., None]).all()
    torchrl.check_env_specs(names["env"])


def test_torchrl_goes_on_when_a_robot_breaks_down(tmp_path):
    task = {"id": "a", "instruction": "open the fridge", "goal": [{"make": "Fridge", "state": "open"}]}
    suite = {"faults": {"robot_loss": 1}, "tasks": [task | {"scenes": "FloorPlan1"}]}
    (tmp_path / "suite.json").write_text(json.dumps(suite))
    inner = crewplan.parallel_env(tmp_path / "suite.json")
    env = torchrl.PettingZooWrapper(inner, use_mask=True, done_on_any=False, seed=0)
    state = env.reset()
    for _ in range(10):
        state = env.step_mdp(env.step(state.update(env.full_action_spec.zero())))
    assert not state["done"] and len(inner.agents) == 1
