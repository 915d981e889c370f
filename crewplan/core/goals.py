"""A goal: clauses about the room, all of which must hold when the episode ends."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Discriminator, Field, Tag

from crewplan.core.files import AnyCase, FileModel, OneOrMore, folded
from crewplan.core.things import State


def _count(value: object) -> object:
    value = folded(value)
    if value == "all" or re.fullmatch(r"0*[1-9][0-9]{0,3}(\.0)?", str(value)):
        return value
    raise ValueError(f"should be a whole number from 1 to 9,999, or 'all' (found {value!r:.40})")


def one_of(*keys: str) -> Discriminator:
    """Tells a union's members apart by which of `keys` a mapping has. Tag each member `<key>`."""

    def tag(value: object) -> str | None:
        fields = value if isinstance(value, dict) else getattr(value, "__dict__", ())
        return next((f"<{key}>" for key in keys if key in fields), None)

    message = f"should be a mapping with one of the keys {', '.join(keys)}"
    return Discriminator(tag, custom_error_type="unknown_form", custom_error_message=message)


#: Types or object ids.
Names = Annotated[list[str], Field(min_length=1), OneOrMore]
#: How many of each name. "all" passes over types that the scene lacks.
Count = Annotated[int | Literal["all"], BeforeValidator(_count)]


class Put(FileModel):
    """Things are in or on any of the places; with `together`, all on the same one."""

    model_config = ConfigDict(populate_by_name=True)

    put: Names
    places: Names = Field(alias="in")
    count: Count = 1
    together: bool = False


class Make(FileModel):
    """Things are in a state."""

    make: Names
    state: Annotated[State, AnyCase]
    count: Count = 1


class Clear(FileModel):
    """Nothing that can be picked up is left in or on what `clear` names."""

    clear: str


Clause = Annotated[
    Annotated[Put, Tag("<put>")] | Annotated[Make, Tag("<make>")] | Annotated[Clear, Tag("<clear>")],
    one_of("put", "make", "clear"),
]
