from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import pytest

from crewplan.core.errors import InputError
from crewplan.core.model import ModelServerError, StopRunError
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.llm.settings import ModelSettings
from tests.support.model_server import failure, in_turn, serving
from tests.support.questions import GREEN, QUESTION, colour_from, episode_on


def never_the_same():
    numbers = count()
    return lambda request: {"colour": str(next(numbers))}


def test_a_replay_repeats_failures_repairs_and_answers_with_the_server_off(tmp_path):
    with serving(in_turn(failure(500), "no idea", GREEN, {"colour": "brown"})) as server:
        live = episode_on(server, cache=tmp_path)
        assert [colour_from(live), colour_from(live)] == ["green", "brown"]
    replayed = episode_on(server, cache=tmp_path, replay=True)
    assert [colour_from(replayed), colour_from(replayed)] == ["green", "brown"]
    assert replayed.calls == [call.model_copy(update={"cached": True}) for call in live.calls]
    with pytest.raises(StopRunError, match="cache has no reply"):
        colour_from(replayed)


def test_whatever_can_change_an_answer_is_part_of_the_key(tmp_path):
    answer = never_the_same()
    with serving(answer) as server, serving(answer) as other:
        variants = [{}, {"name": "openai/other"}, {"seed": 1}, {"temperature": 1}, {"max_tokens": 9}]

        def answers():
            prompts = [replace(QUESTION, user="sky"), replace(QUESTION, pictures=(b"a",))]
            return [
                *(colour_from(episode_on(server, cache=tmp_path, **variant)) for variant in variants),
                *(colour_from(episode_on(server, cache=tmp_path), prompt) for prompt in prompts),
                colour_from(episode_on(other, cache=tmp_path)),
            ]

        assert answers() == answers() == [str(number) for number in range(8)]


def test_episodes_that_ask_the_same_at_once_get_what_a_replay_will(tmp_path):
    with serving(never_the_same(), delay_s=0.1) as server, ThreadPoolExecutor(4) as pool:
        client = ModelClient(server.settings(cache=tmp_path))
        live = set(pool.map(colour_from, [client.for_episode(0) for _ in range(4)]))
    assert live == {colour_from(episode_on(server, cache=tmp_path, replay=True))}


def test_a_servers_failure_is_replayed_but_tried_again_by_a_live_run(tmp_path):
    with serving(in_turn(failure(500), GREEN)) as server:
        for replay in (False, True):
            with pytest.raises(ModelServerError, match="500"):
                colour_from(episode_on(server, cache=tmp_path, retries=0, replay=replay))
        assert colour_from(episode_on(server, cache=tmp_path)) == "green"


def test_kept_replies_cost_no_budget(tmp_path):
    with serving(in_turn(GREEN)) as server:
        colour_from(episode_on(server, cache=tmp_path))
        assert colour_from(episode_on(server, cache=tmp_path, budget="0 tokens")) == "green"


def test_an_unusable_cache_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no replies"):
        ModelClient(ModelSettings(name="m", cache=tmp_path, replay=True))
    (tmp_path / "replies-v1.sqlite").write_text("not a database, but long enough to have a header")
    with pytest.raises(InputError, match="cannot keep replies"):
        ModelClient(ModelSettings(name="m", cache=tmp_path, replay=True))
