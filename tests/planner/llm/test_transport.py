"""Replies that are too large or too slow, through both of litellm's HTTP clients."""

import gzip
import json
import threading
import tracemalloc
from itertools import count

import pytest

from crewplan.core.model import ModelServerError
from crewplan.planner.llm.transport import MOST_BYTES
from tests.support.model_server import Http, completion, in_turn, serving
from tests.support.questions import GREEN, colour_from, episode_on

both_clients = pytest.mark.parametrize("name", ["openai/any", "hosted_vllm/any"])
GZIP = {"Content-Encoding": "gzip"}


@both_clients
def test_a_compressed_reply_is_read(name):
    with serving(
        in_turn(Http(200, gzip.compress(completion(json.dumps(GREEN)).body.encode()), GZIP))
    ) as server:
        assert colour_from(episode_on(server, name=name)) == "green"


@both_clients
@pytest.mark.parametrize("status", [200, 500])
def test_an_endless_reply_is_dropped_at_the_limit(name, status):
    with serving(in_turn(Http(status, (b" " * 65536 for _ in count())))) as server:
        with pytest.raises(ModelServerError, match="limit of 8 MB"):
            colour_from(episode_on(server, name=name))
        assert len(server.requests) == 1


@both_clients
def test_a_small_reply_that_unpacks_to_a_huge_one_is_never_unpacked(name):
    packed = Http(200, gzip.compress(bytes(10 * MOST_BYTES), 1), GZIP)
    with serving(in_turn(GREEN, packed)) as server:
        model = episode_on(server, name=name)
        colour_from(model)
        tracemalloc.start()
        try:
            with pytest.raises(ModelServerError, match="limit of 8 MB"):
                colour_from(model)
            assert tracemalloc.get_traced_memory()[1] < 5 * MOST_BYTES
        finally:
            tracemalloc.stop()


def test_a_trickle_is_hung_up_on_and_not_left_running():
    hung_up = threading.Event()

    def trickle():
        try:
            while not hung_up.wait(0.02):
                yield b" "
        finally:
            hung_up.set()

    with serving(in_turn(GREEN, Http(200, trickle()))) as server:
        colour_from(episode_on(server))  # So that no import uses up the time.
        with pytest.raises(ModelServerError, match="timed out"):
            colour_from(episode_on(server, timeout_s=1, retries=0))
        assert hung_up.wait(20)
