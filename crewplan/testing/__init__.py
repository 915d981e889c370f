"""For authors of planners and worlds: conformance checks, and a model that answers from a script."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress

from pydantic_core import to_json

from crewplan.core.actions import DONE, Action
from crewplan.core.briefing import Briefing, Planner, Vocabulary
from crewplan.core.errors import GiveUpError, RefusalError
from crewplan.core.model import Model, Prompt
from crewplan.envs.household.env import Household
from crewplan.envs.household.pack import load_scene
from crewplan.planner.llm.episode import EpisodeModel
from crewplan.planner.llm.exchange import Answer, Exchange, Request
from crewplan.planner.llm.settings import ModelSettings
from crewplan.planner.registry import load_planner
from crewplan.testing.worlds import check_world, require

__all__ = ["ScriptedModel", "check_planner", "check_world"]


class ScriptedModel(EpisodeModel):
    """Answers with the replies given, in turn, or with what a function makes of each `Prompt`.

    A reply is text, or anything that can be written as JSON. It is checked and repaired as a real model's
    would be, and `calls` records it. No tokens are counted.
    """

    def __init__(self, script: Iterable[object] | Callable[[Prompt], object]) -> None:
        super().__init__(ModelSettings(name="scripted"), self._answer)
        self._script = script if callable(script) else _in_turn(script)

    def _answer(self, request: Request) -> Exchange:
        reply = self._script(request.prompt)
        return Exchange(answer=Answer(text=reply if isinstance(reply, str) else to_json(reply).decode()))


def check_planner(
    planner: str | Planner | Callable[[], Planner],
    *,
    model: Callable[[], Model] | None = None,
    instruction: str = "put the apple in the fridge",
    scene: str = "FloorPlan1",
    steps: int = 10,
) -> None:
    """Raise `AssertionError` unless the planner (a class, an instance or a spec) keeps the contract.

    With 1, 2 and 5 robots it must give every robot a well-formed action in each step, and do the same again
    after another `reset`. `model` makes a fresh model for each episode. Success at the task is not checked.
    """
    given = load_planner(planner) if isinstance(planner, str) else planner
    subject = given() if callable(given) else given
    require(isinstance(subject, Planner), "a planner needs reset(briefing) and act(observations)")

    def play(robots: int) -> list[dict[str, Action]]:
        played: list[dict[str, Action]] = []
        with (
            closing(Household(load_scene(scene), robots, seed=0)) as env,
            suppress(RefusalError, GiveUpError),
        ):
            asked = model() if model else None
            subject.reset(Briefing(instruction, env.robots, env.vocabulary, 0, steps, env.scene.floor, asked))
            observations, _ = env.start()
            while len(played) < steps and not (played and set(played[-1].values()) == {DONE}):
                played.append(_checked(subject.act(observations), env.robots, env.vocabulary))
                observations, _ = env.step(played[-1])
        require(
            bool(played), f"it never acted on {instruction!r}. Pass an instruction or a model that suits it"
        )
        return played

    for robots in (1, 2, 5):
        require(
            play(robots) == play(robots),
            f"the same episode went two ways (robots={robots}). "
            "Clear all state in reset, and seed randomness from briefing.seed",
        )


def _checked(chosen: object, robots: tuple[str, ...], vocabulary: Vocabulary) -> dict[str, Action]:
    if not isinstance(chosen, Mapping) or set(chosen) != set(robots):
        raise AssertionError(f"act must return a dict with an action for each of {robots}, not {chosen!r}")
    actions = {}
    for robot, choice in chosen.items():
        require(
            isinstance(choice, Action | str), f"{robot}'s action must be an Action or text, not {choice!r}"
        )
        actions[robot] = Action.parse(choice) if isinstance(choice, str) else choice
        fault = vocabulary.fault_in(actions[robot])
        require(fault is None, f"{robot}'s action {choice!r} is malformed: {fault}")
    return actions


def _in_turn(replies: Iterable[object]) -> Callable[[Prompt], object]:
    remaining = iter(replies)

    def answer(prompt: Prompt) -> object:
        for reply in remaining:
            return reply
        raise AssertionError(f"the script has no reply left for this {prompt.role} prompt:\n{prompt.user}")

    return answer
