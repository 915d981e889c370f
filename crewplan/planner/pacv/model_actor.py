"""The ablation `skills=false`: the loop plans and verifies as ever, but a model chooses every action."""

import re
from collections.abc import Collection

from pydantic import BaseModel, ConfigDict, Field

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing, Vocabulary
from crewplan.core.model import Model
from crewplan.planner.pacv.team import ModelTeam, Status
from crewplan.planner.prompts import (
    build_prompt,
    guidance,
    instruction_part,
    objects_part,
    robots_part,
    rules_part,
    trusted,
    verbs_part,
)
from crewplan.planner.wording import WordingError, parse_wording

_NUMBER = re.compile(r"-?[0-9]{1,4}(\.[0-9]{1,3})?")

_ACT = guidance("""
You direct a team of robots. Choose the next action of each robot, so that the open subtasks are finished \
in as few steps as can be. Let no two robots repeat the same work. Reply in JSON with actions: one for each \
robot, in the order listed, such as "NavigateTo(Mug_1)".
""")


class Choices(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    actions: list[str] = Field(max_length=32)


def ask_for_actions(briefing: Briefing, model: Model, team: ModelTeam, status: Status) -> dict[str, Action]:
    """An action for each robot, or nothing once no work is open."""
    work = team.hand_over(status)
    if not work:
        return {}
    belief = team.belief

    def check(choices: Choices) -> None:
        if len(choices.actions) != len(belief.robots):
            raise ValueError(f"give exactly {len(belief.robots)} actions, one for each robot")
        for index, text in enumerate(choices.actions):
            if _typed_action(text, briefing.vocabulary, belief.things) is None:
                raise ValueError(
                    f"actions.{index} must be one listed action, on objects seen, with no message"
                )

    parts = [
        _ACT,
        rules_part(briefing.vocabulary),
        verbs_part(briefing.vocabulary),
        instruction_part(briefing.instruction),
        trusted("Open subtasks", work),
        objects_part(belief.things.values()),
        robots_part(belief.robots, "typed", belief.shut_in()),
    ]
    choices = model.ask(build_prompt("actor", parts), Choices, check)
    actions = (_typed_action(text, briefing.vocabulary, belief.things) or IDLE for text in choices.actions)
    # It is for the verifier to say when the work is done.
    return {
        robot: IDLE if action.verb == "Done" else action
        for robot, action in zip(belief.robots, actions, strict=True)
    }


def _typed_action(text: str, vocabulary: Vocabulary, names: Collection[str]) -> Action | None:
    """Parse an action. Later prompts show it, so it may hold only names, numbers and the world's words."""
    try:
        action = parse_wording(text, vocabulary, names)
    except WordingError:
        return None
    own = " ".join([*(verb.meaning for verb in vocabulary.verbs), *vocabulary.rules])
    words = set(re.findall(r"\w+", own.casefold()))
    typed = all(arg in names or arg.casefold() in words or _NUMBER.fullmatch(arg) for arg in action.args)
    return action if typed and action.verb != "SendMessage" else None
