"""The fields that the published planners' replies are made of."""

from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, create_model

from crewplan.planner.wording import LONGEST_ACTION

LONGEST_LIST = 30


def _cut_to(limit: int) -> AfterValidator:
    return AfterValidator(lambda value: value[:limit])


# A server that enforces schemas stops at these limits. From one that does not, the excess is dropped: it
# costs no repair, and prompts that carry the text stay bounded.
Line = Annotated[str, Field(json_schema_extra={"maxLength": 160}), _cut_to(160)]
Lines = Annotated[list[Line], Field(json_schema_extra={"maxItems": LONGEST_LIST}), _cut_to(LONGEST_LIST)]
Paragraph = Annotated[str, Field(json_schema_extra={"maxLength": 600}), _cut_to(600)]
#: Never cut, since that could change its meaning.
Wording = Annotated[str, Field(max_length=LONGEST_ACTION, json_schema_extra={"maxLength": 80})]


@cache
def per_robot(robots: tuple[str, ...], value: Any) -> Any:
    """A schema with one required key for each robot, and no other."""
    fields: dict[str, Any] = dict.fromkeys(robots, (value, ...))
    return create_model("PerRobot", __config__={"extra": "forbid"}, **fields)


@cache
def team_reply(robots: tuple[str, ...], *paragraphs: str) -> type[BaseModel]:
    """A schema with the paragraphs named, and then `actions`, so that the model reasons before it acts."""
    fields: dict[str, Any] = dict.fromkeys(paragraphs, (Paragraph, ...))
    return create_model("Step", **fields, actions=(per_robot(robots, Wording), ...))
