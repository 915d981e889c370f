"""A suite as an OpenEnv server. Each WebSocket has an episode of its own."""

from functools import partial
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
from openenv.core.env_server.types import ConcurrencyConfig, EnvironmentMetadata

from crewplan.adapters.text.bounds import Bounded
from crewplan.adapters.text.env import AgentEnv
from crewplan.core.errors import InputError


class TeamAction(Action):  # type: ignore[misc]
    """Either each robot's action, or a model's reply as it stands."""

    actions: dict[str, str] | None = None
    message: str = ""


class Situation(Observation):  # type: ignore[misc]
    text: str


class TeamEnvironment(Environment):  # type: ignore[misc]
    SUPPORTS_CONCURRENT_SESSIONS = True
    #: A step holds Python's lock, so more threads would only take turns.
    REQUIRES_SINGLE_THREAD_EXECUTOR = True

    def __init__(self, env: AgentEnv) -> None:
        super().__init__()
        self._env, self._state = env.fresh(), State()

    def reset(self, seed: int | None = None, episode_id: str | None = None, **given: Any) -> Situation:
        """`episode_id` is the client's own label. `episode` chooses what to play."""
        episode = given.pop("episode", None)
        if given:
            raise InputError(f"reset takes seed, episode and episode_id, not {next(iter(given))!r:.40}")
        state = State(episode_id=episode_id)
        text, self._state = self._env.reset(seed, episode), state
        return Situation(text=text)

    def step(self, action: TeamAction, timeout_s: float | None = None) -> Situation:
        text, reward, done = self._env.step(action.message if action.actions is None else action.actions)
        self._state.step_count = self._env.steps
        return Situation(text=text, reward=reward, done=done)

    @property
    def state(self) -> State:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(name="crewplan", description="Direct a team of robots, in text")

    def close(self) -> None:
        self._env.close()


def make_app(env: AgentEnv, max_episodes: int, idle_s: float, loopback: bool) -> Bounded:
    app: FastAPI = create_fastapi_app(
        partial(TeamEnvironment, env),
        TeamAction,
        Situation,
        concurrency_config=ConcurrencyConfig(max_concurrent_envs=max_episodes, session_timeout=idle_s),
        env_name="crewplan",
        mode="simulation",
    )

    @app.get("/episodes")
    def episodes() -> list[str]:
        return env.episodes

    @app.exception_handler(InputError)
    def refuse(request: Request, error: InputError) -> JSONResponse:
        way_out = ". An episode lasts only over the WebSocket /ws" * (request.url.path == "/step")
        return JSONResponse({"detail": f"{error}{way_out}"}, 400)

    return Bounded(app, idle_s, loopback)
