"""How the parts of a goal are written: as mappings with one leading key, or as one line of YAML each."""

import math
import re
from typing import Any

import yaml
from pydantic import ConfigDict, Discriminator, model_serializer

from crewplan.core.errors import InputError
from crewplan.core.files import FileModel
from crewplan.core.parsing import parse_yaml

#: Keys that qualify a clause follow those that say what it is.
_WRITTEN_LAST = ("count", "by", "for_", "within")


class GoalModel(FileModel):
    """A hashable part of a goal. It is written out without its defaults."""

    model_config = ConfigDict(validate_by_name=True)

    @model_serializer
    def _serialise(self) -> Any:
        fields = sorted(type(self).model_fields.items(), key=lambda entry: entry[0] in _WRITTEN_LAST)
        given = ((field, name, getattr(self, name)) for name, field in fields)
        return self._shortened({f.alias or name: value for f, name, value in given if value != f.default})

    def _shortened(self, written: dict[str, Any]) -> Any:
        return written


def one_of(*keys: str) -> Discriminator:
    """Tell a union's members apart by which of `keys` a mapping has. Tag each member `<key>`."""

    def tag(value: object) -> str | None:
        fields = value if isinstance(value, dict) else getattr(value, "__dict__", ())
        return next((f"<{key}>" for key in keys if key in fields or f"{key}_" in fields), None)

    message = f"should be a mapping with one of the keys {', '.join(keys)}"
    return Discriminator(tag, custom_error_type="unknown_form", custom_error_message=message)


def from_line(value: object) -> object:
    """Read `put: Mug, in: Sink`, with or without its braces. Anything but such text is left as it is."""
    if not (isinstance(value, str) and ":" in value):
        return value
    text = value.strip()
    try:
        return parse_yaml((text if text.startswith("{") else f"{{{text}}}").encode())[0]
    except InputError as error:
        raise ValueError(str(error)) from None


def to_line(part: GoalModel) -> str:
    """The shortest line that `from_line` reads back as `part`."""
    data = _without_lists_of_one(part.model_dump(mode="json"))
    text = yaml.safe_dump(data, default_flow_style=True, sort_keys=False, width=math.inf).strip()
    # PyYAML quotes what YAML 1.1 would take for a flag. Our reader keeps it as text.
    return re.sub(r"'(on|off)'", r"\1", text)[1:-1]


def _without_lists_of_one(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _without_lists_of_one(value) for key, value in data.items()}
    if isinstance(data, list):
        return _without_lists_of_one(data[0]) if len(data) == 1 else list(map(_without_lists_of_one, data))
    return int(data) if isinstance(data, float) and data.is_integer() else data
