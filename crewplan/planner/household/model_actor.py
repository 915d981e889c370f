"""The ablation `skills=false`: the loop plans and verifies as ever, but a model chooses every action."""

from pydantic import BaseModel, ConfigDict, Field

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing
from crewplan.core.model import Model
from crewplan.planner.household.agenda import Outlook
from crewplan.planner.household.team import Team
from crewplan.planner.prompts import (
    build_prompt,
    facts,
    guidance,
    instruction_part,
    objects_part,
    robots_part,
    rules_part,
    verbs_part,
)
from crewplan.planner.wording import parse_wording

_ACT = guidance("""
You direct a team of robots. Choose the next action of each robot, so that the open subtasks are finished \
in as few steps as can be. Give no two robots the same object. Reply in JSON with actions: one for each \
robot, in the order listed, such as "NavigateTo(Mug_1)".
""")


class Choices(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    actions: list[str] = Field(max_length=32)


def ask_for_actions(briefing: Briefing, model: Model, team: Team, outlook: Outlook) -> dict[str, Action]:
    """An action for each robot, or nothing once no work is open."""
    jobs = team.jobs(outlook)
    sought = dict.fromkeys(" or ".join(want.kinds[:8]) for want in outlook.wants if want.explore)
    if not jobs and not sought:
        return {}
    belief = team.belief

    def check(choices: Choices) -> None:
        if len(choices.actions) != len(briefing.robots):
            raise ValueError(f"give exactly {len(briefing.robots)} actions, one for each robot")

    parts = [
        _ACT,
        rules_part(briefing.vocabulary),
        verbs_part(briefing.vocabulary),
        instruction_part(briefing.instruction),
        facts("Open subtasks", [*map(str, jobs), *(f"explore for {kinds}" for kinds in sought)]),
        objects_part(belief.things.values()),
        robots_part(belief.robots),
    ]
    choices = model.ask(build_prompt("actor", parts), Choices, check)
    for job in jobs:
        team.verifier.given(job, last_action=False)
    actions = (parse_wording(text, briefing.vocabulary, belief.things) for text in choices.actions)
    # It is for the verifier to say when the work is done.
    return {
        robot: IDLE if action.verb == "Done" else action
        for robot, action in zip(briefing.robots, actions, strict=True)
    }
