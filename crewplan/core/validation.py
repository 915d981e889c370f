"""Turn pydantic's validation errors into plain messages."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from crewplan.core.errors import nearest

#: The keys and list indices that lead to a value, such as `("tasks", 0, "goal")`.
Location = Sequence[str | int]

_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")
_PLAIN_WORDS = {
    **dict.fromkeys(("model_type", "dict_type", "dataclass_type"), "should be a mapping of keys to values"),
    **dict.fromkeys(("list_type", "tuple_type", "frozen_set_type"), "should be a list, such as [a, b]"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "should be true or false"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "should be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "should be a number"),
    "string_type": "should be text",
}


def diagnose(error: ValidationError, data: object, model: type | None = None) -> tuple[Location, str]:
    """Return the fault's location and message. With `model`, suggest keys in place of an unknown one."""
    # A misspelt key is also a missing one; the misspelling is the cause.
    fault = min(error.errors(include_url=False), key=lambda fault: fault["type"] not in _UNKNOWN_KEY)
    location = fault["loc"]
    if fault["type"] == "missing":
        key = location[-1]
        return location[:-1], f"the key {key!r} is missing" if isinstance(key, str) else "has too few items"
    if fault["type"] not in _UNKNOWN_KEY:
        return location, _describe_value(fault)
    return location, _describe_key(fault, data, model)


def explain(error: ValidationError, data: object = None, model: type | None = None) -> str:
    """Describe the fault as `field: problem`. With `data`, the field is spelt as it is there."""
    location, problem = diagnose(error, data, model)
    return at_field(location if data is None else [key for _, key in steps(data, location)], problem)


def at_field(location: Location, problem: str) -> str:
    field = "".join(f"[{key}]" if isinstance(key, int) else f".{key:.60}" for key in location)
    return f"{field.removeprefix('.')}: {problem}" if field else problem


def steps(data: Any, location: Location) -> Iterator[tuple[Any, str | int]]:
    """Each mapping or list on the way to a value, with the key that is taken in it.

    Parts that the data lacks, such as pydantic's names for a union's members, are passed over.
    """
    for key in location:
        if key in (data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()):
            yield data, key
            data = data[key]


def _describe_value(fault: ErrorDetails) -> str:
    kind, value = fault["type"], fault["input"]
    if kind == "value_error":
        return str(fault["ctx"]["error"])
    if kind == "json_invalid":
        return fault["msg"]
    expected = _PLAIN_WORDS.get(
        kind, re.sub(r"^(Input|String|List|Tuple) | after validation", "", fault["msg"])
    )
    if (
        kind in ("int_parsing", "float_parsing")
        and re.search(r"\d", str(value))
        and re.search(r"[^\d.]", str(value))
    ):
        expected += ", in plain digits with no unit or comma"
    if kind == "string_type" and isinstance(value, dict):
        expected += ", with quotes round it if it holds ': '"
    return f"{expected} (found {'nothing' if value is None else reprlib.repr(value)})"


def _describe_key(fault: ErrorDetails, data: object, model: type | None) -> str:
    unknown, way = str(fault["loc"][-1]), list(steps(data, fault["loc"]))
    if ":" in unknown:
        return "unknown key. Put a space after the colon"
    if fault["input"] is None and len(way) > 1:
        return (
            "unknown key. Inside {...} a comma ends a value: quote text, bracket a list, write 1.5, not 1,5"
        )
    if not (model and way):
        return "unknown key"
    schema, siblings = TypeAdapter[Any](model).json_schema(), set(way[-1][0]) - {unknown}
    if len(way) == 1 and siblings and siblings.isdisjoint(keys := schema.get("properties", siblings)):
        return (
            f"unknown key, like all here. Is the file for another command? This one takes {', '.join(keys)}"
        )
    # The fault does not say which part of the format it is in, so take those with most of the other keys.
    parts = [part.get("properties", {}) for part in (schema, *schema.get("$defs", {}).values())]
    best = max(len(siblings & keys.keys()) for keys in parts)
    valid = [key for keys in parts if len(siblings & keys.keys()) == best for key in keys if key != unknown]
    return f"unknown key. Nearest: {', '.join(nearest(unknown, valid))}"
