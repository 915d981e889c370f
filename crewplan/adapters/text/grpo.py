"""An environment for TRL's `GRPOTrainer`, which offers `act` to the model as a tool."""

from itertools import count
from typing import Any

from crewplan.adapters.text.env import AgentEnv


class GrpoEnv:
    """Give the trainer `environment_factory=functools.partial(GrpoEnv, env)`."""

    def __init__(self, env: AgentEnv) -> None:
        self._env, self._resets = env.fresh(), count()

    def reset(self, seed: int | None = None, episode: str | None = None, **row: Any) -> str:
        """Start the episode that a row of the data set names."""
        # GRPO compares the rollouts of a group, so with no seed they must still share an episode.
        return "\n\n" + self._env.reset(next(self._resets) if seed is None else seed, episode)

    def act(self, actions: dict[str, str]) -> str:
        """Have each robot take one action, and see what follows.

        Args:
            actions: Each robot's name, with its action, such as {"Alice": "Explore"}.
        """
        return self._env.step(actions)[0]

    def get_reward(self) -> float:
        """The score where the model stopped, whether or not it said Done."""
        return self._env.score
