"""A language model drafts a mission file from a sentence."""

import yaml
from pydantic import Field

from crewplan.core.errors import InputError
from crewplan.core.files import FileModel
from crewplan.core.model import Model
from crewplan.missions.mission_file import MissionFile
from crewplan.missions.reading import check_mission
from crewplan.planner.prompts import build_prompt, guidance, instruction_part

_DRAFT = guidance("""
Write the instruction as a drone mission. Say what must be done; code plans the flights.
fleet: each drone, with its own home. Homes are more than 20 m apart; 0.0003 degrees of latitude is 33 m.
operation: tasks, each with exactly one of survey (a circle or a polygon), inspect and deliver.
needs lists sensors, after lists the ids of earlier tasks, and a higher priority matters more.
airspace.no_fly: the places to keep out of. Leave out every optional key that the instruction does not settle.
Units are degrees, metres above the ground, seconds and kilograms. Where it gives none, use speed_mps 10, \
endurance_s 1200, alt_m 40 and spacing_m 25.
Never guess where a place is. If the instruction gives no coordinates for it, or asks for anything else, \
give no mission, and a short refusal that says what is missing.
""")


class MissionDraft(FileModel):
    mission: MissionFile | None = None
    refusal: str | None = Field(None, max_length=300)


def draft_mission(sentence: str, model: Model) -> str:
    """The text of a mission file. A draft that fails a file's checks is sent back with the fault."""

    def check(draft: MissionDraft) -> None:
        if draft.mission:
            check_mission(draft.mission, folder=None)
        elif not draft.refusal:
            raise ValueError("give a mission or a refusal")

    draft = model.ask(build_prompt("planner", [_DRAFT, instruction_part(sentence)]), MissionDraft, check)
    if draft.refusal or not draft.mission:
        raise InputError(f"the model drafted no mission: {draft.refusal}")
    data = {"version": 1} | draft.mission.model_dump(mode="json", exclude_defaults=True)
    text = yaml.safe_dump(data, default_flow_style=None, sort_keys=False, allow_unicode=True)
    return f"# Drafted by a language model. Check every place and limit.\n{text}"
