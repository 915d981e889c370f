"""`crewplan mcp`, with the real client on the other end of its pipes."""

import asyncio
import os
import sys

import pytest

import crewplan
from tests.support.agents import EPISODE, winning_turns

mcp = pytest.importorskip("mcp")


def talk(folder, words, conversation):
    """Return the results that the server kept, in order."""

    async def run():
        line = ["-m", "crewplan", "mcp", *words, "--out", str(folder / "runs")]
        server = mcp.StdioServerParameters(command=sys.executable, args=line, env=dict(os.environ))
        async with mcp.Client(server) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result
                return result.content[0].text

            await conversation(client, call)

    asyncio.run(run())
    runs = sorted((folder / "runs").iterdir(), key=lambda path: path.name.rpartition("-")[2])
    return [crewplan.load_run(path)[0] for path in runs]


def test_a_client_finishes_a_task_hands_one_over_and_leaves_one(tmp_path):
    turns = winning_turns(tmp_path)

    async def conversation(client, call):
        assert {tool.name for tool in (await client.list_tools()).tools} == {
            "episodes",
            "start",
            "act",
            "order",
        }
        assert "Call start first" in await call("act", fails=True, actions={})
        assert "unknown episode" in await call("start", fails=True, episode=str(tmp_path / "suite.yaml"))
        assert EPISODE in (await call("episodes", containing="grocer")).split()
        assert "# Instruction" in await call("start", episode=EPISODE)
        await call("act", fails=True, actions={"Alice": "x" * 3000})
        texts = [await call("act", actions=turn) for turn in turns]
        assert "Score: 1.00" in texts[-1] and "Score" not in "".join(texts[:-1])
        assert "Score: 1.00" in await call("order", episode=EPISODE)
        assert "is empty" in await call("order", fails=True, episode=EPISODE, instruction="  ")
        report = await call("order", episode=EPISODE, instruction="switch off the light")
        assert "Score: 0." in report and "tomato" not in report.casefold()  # The goal has it.
        await call("start", episode=EPISODE)
        assert "starts with no action" in await call("act", actions={"Alice": "Fly"})
        assert "--max-episodes" in await call("start", fails=True)

    results = talk(tmp_path, ["map-thor", "--max-episodes", "4"], conversation)
    assert [(each.planner, each.status, each.success) for each in results] == [
        ("agent", "done", True),
        ("pacv", "done", True),
        ("pacv", "done", False),
        ("agent", "gave_up", False),
    ]


def test_with_no_suite_the_client_gives_the_instruction(tmp_path):
    async def conversation(client, call):
        assert "Status: done" in await call("order", instruction="put the apple in the fridge")
        assert "Status: refused" in await call("order", instruction="sing a song")
        assert "have a look" in await call("start", instruction="have a look")
        assert "Record: " in await call("act", actions={"Alice": "Done"})

    results = talk(tmp_path, ["--scene", "FloorPlan2", "--robots", "1"], conversation)
    assert [(each.scene, each.success) for each in results] == [("FloorPlan2", None)] * 3
