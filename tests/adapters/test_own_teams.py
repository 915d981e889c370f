"""The adapters on a suite whose tasks bring their own teams."""

import crewplan


def test_pettingzoo_plays_the_tasks_of_one_size():
    env = crewplan.parallel_env("teamwork", split="train", robots=3, tier="plain")
    for seed in range(3):
        observations, _ = env.reset(seed)
        assert list(observations) == list(env.step({})[0]) == ["Alice", "Bob", "Charlie"]


def test_a_sample_is_of_the_size_asked_for():
    env = crewplan.agent_env("teamwork", split="val", robots=4, tier="plain", sample=2)
    assert len(env.episodes) == 2
    for episode in env.episodes:
        assert episode.startswith("validation-")
        assert env.reset(0, episode.partition(".")[0]) == env.reset(0, episode)
        assert len(env.robots) == 4
