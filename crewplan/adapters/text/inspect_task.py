"""A suite as a task for Inspect AI, which finds it by the entry point `inspect_ai`."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.agent import react
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, tool
from inspect_ai.util import store

from crewplan.adapters.text.env import AgentEnv, agent_env

#: How often in an episode a model may write without acting, before it is taken to have stopped.
_REMINDERS = 3


@task
def robots(suite: str = "map-thor", seeds: int = 1, **options: Any) -> Task:
    """Each episode of a suite is a sample, once for each seed. The options are those of `agent_env`."""
    template = agent_env(suite, **options)
    playing: dict[str, AgentEnv] = {}

    @solver
    def start() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            env = template.fresh()
            text = env.reset(state.metadata["seed"], state.metadata["episode"])
            playing[state.uuid] = env
            store().set("episode", state.uuid)  # The store is logged, so it holds only the key.
            state.messages = [ChatMessageUser(content=f"{text}\n\nAct with the tool `act`.")]
            return state

        return solve

    @tool
    def act() -> Tool:
        async def execute(actions: dict[str, str]) -> str:
            """Have each robot take one action, and see what follows.

            Args:
                actions: Each robot's name, with its action, such as {"Alice": "Explore"}.
            """
            return playing[store().get("episode")].step(actions)[0]

        return execute

    async def goes_on(state: Any) -> bool | str:
        env, turns = playing[store().get("episode")], store().get("turns", 0) + 1
        store().set("turns", turns)
        if env.done or turns > env.turns + _REMINDERS:
            return False
        return bool(state.output.message.tool_calls) or "Act with the tool `act`. To finish, all say Done."

    @scorer(metrics={"success": [mean(), stderr()], "transport_rate": [mean(), stderr()]})
    def goal() -> Scorer:
        async def score(state: TaskState, target: Target) -> Score:
            env = playing[state.uuid]
            return Score(value={"success": float(env.score == 1), "transport_rate": env.progress})

        return score

    async def close(state: TaskState) -> None:
        if env := playing.pop(state.uuid, None):
            env.close()

    samples = [
        Sample(name, id=f"{name}.s{seed}", metadata={"episode": name, "seed": seed})
        for seed in range(seeds)
        for name in template.episodes
    ]
    agent = react(prompt=None, tools=[act()], submit=False, on_continue=goes_on)
    return Task(samples, setup=start(), solver=agent, scorer=goal(), cleanup=close)
