"""One request to a model, and all that came of it."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import BaseModel, JsonValue

from crewplan.core.model import Prompt

Messages = list[dict[str, JsonValue]]


@dataclass(frozen=True)
class Request:
    model: str
    prompt: Prompt
    schema: dict[str, JsonValue]

    def messages_to_send(self) -> Messages:
        return self._messages(lambda png: f"data:image/png;base64,{b64encode(png).decode()}")

    def messages_to_store(self) -> Messages:
        """The messages as sent, with each picture replaced by its digest."""
        return self._messages(lambda png: f"sha256:{hashlib.sha256(png).hexdigest()}")

    def digest(self, *context: JsonValue) -> str:
        whole = [self.model, self.messages_to_store(), self.schema, *context]
        return hashlib.sha256(json.dumps(whole).encode()).hexdigest()

    def _messages(self, link: Callable[[bytes], str]) -> Messages:
        content: JsonValue = self.prompt.user
        if self.prompt.pictures:
            views: list[JsonValue] = [
                {"type": "image_url", "image_url": {"url": link(png)}} for png in self.prompt.pictures
            ]
            content = [{"type": "text", "text": self.prompt.user}, *views]
        system: Messages = [{"role": "system", "content": self.prompt.system}] if self.prompt.system else []
        return [*system, {"role": "user", "content": content}]


class Answer(BaseModel, frozen=True):
    text: str
    cut_off: bool = False
    #: Why the model or a filter would not answer.
    refusal: str | None = None
    #: Whether the server found the reply to be bad JSON, and kept it back.
    malformed: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float | None = None


class Exchange(BaseModel, frozen=True):
    #: Why each try before the answer brought none.
    failures: tuple[str, ...] = ()
    answer: Answer | None = None
    cached: bool = False
