"""Tells a model what shape to reply in, and reads its reply."""

import json
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import ErrorDetails

from crewplan.core.model import Prompt, Reply
from crewplan.planner.llm.exchange import Answer, Request

_FENCED = re.compile(r"^```(?:json)?\r?\n(.*?)^```", re.DOTALL | re.MULTILINE)
_END_OF_THOUGHT = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK]")
_FAULTS_SHOWN = 4


class _Untitled(GenerateJsonSchema):
    """Makes schemas without field titles, which only repeat the names and cost tokens."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


@lru_cache(maxsize=256)
def json_schema(schema: type[BaseModel]) -> dict[str, Any]:
    return schema.model_json_schema(schema_generator=_Untitled)


def shape(schema: type[BaseModel]) -> str:
    """The schema in one short line, for the prompt: many servers never show a schema to the model."""
    root = json_schema(schema)

    def show(node: Any, within: tuple[str, ...]) -> str:
        match node:
            case {"$ref": link}:
                name = link.rpartition("/")[2]
                return name if name in within else show(root["$defs"][name], (*within, name))
            case {"anyOf": options} | {"oneOf": options}:
                return "|".join(show(option, within) for option in options)
            case {"enum": values}:
                return "|".join(map(json.dumps, values))
            case {"const": value}:
                return json.dumps(value)
            case {"properties": fields}:
                required = node.get("required", ())
                listed = (
                    f'"{name}"{"" if name in required else "?"}: {show(field, within)}'
                    for name, field in fields.items()
                )
                return f"{{{', '.join(listed)}}}"
            case {"additionalProperties": dict(values)}:
                return f"{{string: {show(values, within)}}}"
            case {"prefixItems": items}:
                return f"[{', '.join(show(item, within) for item in items)}]"
            case {"items": item}:
                return f"[{show(item, within)}, ...]"
            case {"type": name}:
                return str(name)
        return "any"

    return show(root, ())


def request_for(model: str, prompt: Prompt, schema: type[BaseModel]) -> Request:
    """The request that asks `prompt`, with the reply's shape at the end of its system message."""
    if not prompt.tuned:
        how = f"Reply with one JSON object only (? marks an optional key):\n{shape(schema)}"
        prompt = replace(prompt, system=f"{prompt.system}\n\n{how}".lstrip())
    return Request(model, prompt, json_schema(schema))


def read_reply(answer: Answer, schema: type[Reply]) -> Reply:
    """The JSON object in an answer, past any thinking, prose or fence. Raises `ValueError`."""
    if answer.cut_off:
        raise ValueError("the reply was cut off at the length limit; it must be shorter")
    if answer.malformed:
        raise ValueError("the reply was not valid JSON of the shape asked for")
    text = _END_OF_THOUGHT.split(answer.text)[-1].strip()
    if not text:
        raise ValueError("the reply was empty")
    text = [text, *(block for block in _FENCED.findall(text) if "{" in block)][-1]
    body = text[text.find("{") : text.rfind("}") + 1]
    if not body.startswith("{"):
        raise ValueError("the reply held no complete JSON object")
    try:
        return schema.model_validate_json(body)
    except ValidationError as error:
        faults = (_unquoted(fault, schema) for fault in error.errors()[:_FAULTS_SHOWN])
        raise ValueError("; ".join(faults)) from None


def _unquoted(fault: ErrorDetails, schema: type[BaseModel]) -> str:
    """Describe a fault without the reply's own keys or tags, since it goes into the next prompt."""
    root = json_schema(schema)
    fields = {name for part in (root, *root.get("$defs", {}).values()) for name in part.get("properties", ())}
    place = ".".join(str(part) for part in fault["loc"] if isinstance(part, int) or part in fields)
    message = "Input is none of the forms allowed" if fault["type"] == "union_tag_invalid" else fault["msg"]
    return f"{place or 'the reply'}: {message}"
