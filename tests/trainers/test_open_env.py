"""`crewplan serve` on loopback, with OpenEnv's own client."""

import asyncio
import socket
import subprocess
import sys
from contextlib import AsyncExitStack, contextmanager

import httpx
import pytest

import crewplan
from tests.support.agents import EPISODE, winning_turns

openenv = pytest.importorskip("openenv")
SERVE = [sys.executable, "-m", "crewplan", "serve", "map-thor"]


@contextmanager
def serving(*options):
    with subprocess.Popen([*SERVE, "--port", "0", *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            yield address
        finally:
            server.terminate()
    assert server.returncode == 0


@pytest.fixture(scope="module")
def url():
    with serving("--max-episodes", "64") as address:
        yield address


def test_a_client_earns_the_reward_and_is_told_of_misuse(url, tmp_path):
    with openenv.GenericEnvClient(base_url=url).sync() as env:
        with pytest.raises(RuntimeError, match="unknown episode"):
            env.reset(episode="suite.yaml")
        with pytest.raises(RuntimeError, match="reset takes seed"):
            env.reset(scene="room.json")
        env.reset(seed=0, episode=EPISODE)
        steps = [env.step({"actions": turn}) for turn in winning_turns(tmp_path)]
        assert (steps[-1].reward, steps[-1].done) == (1, True)
        assert env.state() == {"episode_id": None, "step_count": len(steps) - 1}
    assert EPISODE in httpx.get(f"{url}/episodes", trust_env=False).json()


def test_64_episodes_run_at_once_as_each_would_alone_and_the_next_is_refused(url):
    def replies(seed):
        return ["Alice: Explore", f"Bob: Wait({seed + 1})", "what?", "Done"]

    async def play(client, seed):
        results = [await client.reset(seed=seed)]
        results += [await client.step({"message": reply}) for reply in replies(seed)]
        return [
            results[0].observation["text"],
            *((r.observation["text"], r.reward, r.done) for r in results[1:]),
        ]

    async def play_all():
        async with AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(openenv.GenericEnvClient(url)) for _ in range(64)]
            played = await asyncio.gather(*map(play, clients, range(64)))
            async with connect(url.replace("http", "ws") + "/ws", proxy=None) as extra:
                assert "CAPACITY_REACHED" in await extra.recv()
            return played

    from websockets.asyncio.client import connect

    alone = crewplan.agent_env("map-thor")
    assert asyncio.run(play_all()) == [[alone.reset(n), *map(alone.step, replies(n))] for n in range(64)]


@pytest.mark.parametrize(
    ("path", "request_", "status"),
    [
        ("reset", {"json": {"seed": 0}}, 200),
        ("reset", {"json": {"episode": "none"}}, 400),
        ("step", {"json": {"action": {"message": "Done"}}}, 400),
        ("reset", {"content": iter([b"{}"])}, 411),
        ("reset", {"json": {}, "headers": {"Origin": "http://site.invalid"}}, 403),
        ("reset", {"json": {}, "headers": {"Host": "site.invalid"}}, 403),
        ("reset", {"content": b" " * 270_000}, 413),
    ],
)
def test_plain_requests_are_bounded(url, path, request_, status):
    assert httpx.post(f"{url}/{path}", trust_env=False, **request_).status_code == status


def test_a_large_message_or_a_silence_ends_a_connection_and_frees_its_place():
    from websockets.exceptions import ConnectionClosed
    from websockets.sync.client import connect

    with serving("--max-episodes", "2", "--idle", "1") as address:
        for message, why in ((None, "idle for 1 s"), (None, "idle for 1 s"), ("x" * 300_000, "too big")):
            client = connect(address.replace("http", "ws") + "/ws", proxy=None)
            with client, pytest.raises(ConnectionClosed, match=why):
                if message:
                    client.send(message)
                client.recv(60)


def test_a_port_in_use_is_a_plain_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = subprocess.run([*SERVE, "--port", str(taken.getsockname()[1])], capture_output=True, text=True)
    assert ran.returncode == 2 and "Give another --port" in ran.stderr
