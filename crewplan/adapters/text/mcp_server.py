"""A session's tools, for the Model Context Protocol. No argument of any tool names a file."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from crewplan.adapters.source import EpisodeSource
from crewplan.adapters.text.session import Session
from crewplan.core.errors import CrewplanError
from crewplan.planner.wording import LONGEST_ACTION

_LISTED = 200
_ABOUT = (
    "A simulated team of robots. Drive it yourself with `start` and then `act`, step by step, "
    "or hand a whole order to its own planner with `order`."
)

Instruction = Annotated[str, Field(min_length=1, max_length=10_000, description="What to do, in plain words")]
EpisodeId = Annotated[str | None, Field(max_length=500, description="From `episodes`; by default, any")]
Seed = Annotated[int, Field(ge=0, lt=2**53, description="Fixes the whole episode")]
Actions = Annotated[
    dict[str, Annotated[str, Field(max_length=LONGEST_ACTION)]],
    Field(max_length=1000, description='Each robot\'s name, with its action: {"Alice": "Explore"}'),
]


def make_server(session: Session) -> MCPServer:
    server, lock = MCPServer("crewplan", instructions=_ABOUT, log_level="WARNING"), threading.Lock()
    tool = server.tool

    @contextmanager
    def in_turn() -> Iterator[None]:
        """The library runs each call on a thread of its own, and shows only a `ToolError`'s message."""
        with lock:
            try:
                yield
            except CrewplanError as error:
                raise ToolError(str(error)) from None

    @tool(structured_output=False)
    def act(actions: Actions) -> str:
        """Have each robot take one action, and see what follows. To finish, every robot says Done."""
        with in_turn():
            return session.act(actions)

    if isinstance(source := session.source, EpisodeSource):

        @tool(structured_output=False)
        def episodes(containing: Annotated[str, Field(max_length=500)] = "") -> str:
            """List the ids of the episodes that can be played."""
            found = [name for name in source.by_id if containing.casefold() in name.casefold()]
            more = [f"and {len(found) - _LISTED} more; narrow `containing`"] * (len(found) > _LISTED)
            return "\n".join(found[:_LISTED] + more) or "none"

        @tool("start", structured_output=False)
        def start_episode(episode: EpisodeId = None, seed: Seed | None = None) -> str:
            """Begin an episode, and see its rules, its instruction and what the robots see."""
            with in_turn():
                return session.start(0 if episode and seed is None else seed, episode)

        @tool("order", structured_output=False)
        def order_episode(
            instruction: Instruction | None = None, episode: EpisodeId = None, seed: Seed = 0
        ) -> str:
            """Have the team's own planner play an episode from its start, by default as instructed there."""
            with in_turn():
                return session.order(seed, episode, instruction)

    else:

        @tool(structured_output=False)
        def start(instruction: Instruction, seed: Seed = 0) -> str:
            """Begin work on an instruction in a fresh scene, and see the rules and what the robots see."""
            with in_turn():
                return session.start(seed, instruction)

        @tool(structured_output=False)
        def order(instruction: Instruction, seed: Seed = 0) -> str:
            """Have the team's own planner carry out an instruction in a fresh scene, and report."""
            with in_turn():
                return session.order(seed, instruction)

    return server
