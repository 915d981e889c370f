"""The optional parameters of a request, less those that its server is known to refuse."""

import json
import logging
from collections.abc import Mapping
from threading import Lock
from typing import Any

from pydantic import JsonValue

from crewplan.planner.llm.settings import ModelSettings

Schema = dict[str, JsonValue]

#: The option by which a user asks for each parameter.
_OPTIONS = {
    "temperature": "--temperature",
    "max_completion_tokens": "--max-tokens",
    "reasoning_effort": "--effort",
}
_LIMITS = frozenset({"maxItems", "minItems", "maxLength", "minLength", "maximum", "minimum", "pattern"})


class Parameters:
    """What to send to one model. Each refused parameter or schema is replaced by the next best."""

    def __init__(self, model: str, settings: ModelSettings) -> None:
        self._model = model
        given = {
            "temperature": settings.temperature,
            "max_tokens": settings.max_tokens,
            "reasoning_effort": settings.effort,
        }
        self._plain = {name: value for name, value in given.items() if value is not None}
        #: The form in which each schema that was refused is now sent, if any.
        self._simpler: dict[str, Schema | None] = {}
        self._lock = Lock()

    def for_schema(self, schema: Schema) -> dict[str, Any]:
        with self._lock:
            if (form := self._simpler.get(json.dumps(schema), schema)) is None:
                return dict(self._plain)
            wrapped = {"type": "json_schema", "json_schema": {"name": "reply", "schema": form}}
            return self._plain | {"response_format": wrapped}

    def give_way(self, parameter: str, sent: Mapping[str, Any], schema: Schema) -> str:
        """Take a refusal of one of the parameters `sent`, and say what is done about it."""
        with self._lock:
            if parameter == "response_format":
                return self._simplify(schema, sent[parameter]["json_schema"]["schema"])
            # Another request may have met the same refusal first.
            value = self._plain.pop(parameter, None)
            if parameter == "max_tokens":
                if value is not None:
                    self._plain["max_completion_tokens"] = value
                return "it is sent as max_completion_tokens"
            if value is not None:
                logging.getLogger("crewplan").warning(
                    "%s does not take %s %s, so the run goes on without it.",
                    *(self._model, _OPTIONS[parameter], value),
                )
            return "it is left out"

    def restore(self, schema: Schema) -> None:
        """Send `schema` whole again: the request failed without it too, so it was not at fault."""
        with self._lock:
            self._simpler.pop(json.dumps(schema), None)

    def _simplify(self, schema: Schema, refused: Schema) -> str:
        key, loose = json.dumps(schema), _without_limits(refused)
        if loose == refused:
            self._simpler[key] = None
            return "this schema is left out"
        self._simpler.setdefault(key, loose)
        return "this schema is sent without its limits"


def _without_limits(node: Any) -> Any:
    """A field that has the name of a limit stays, since its value is a schema."""
    if isinstance(node, dict):
        kept = (entry for entry in node.items() if entry[0] not in _LIMITS or isinstance(entry[1], dict))
        return {key: _without_limits(value) for key, value in kept}
    return list(map(_without_limits, node)) if isinstance(node, list) else node
