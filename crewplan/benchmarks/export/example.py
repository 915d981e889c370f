"""One line of chat data."""

import json
from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel

from crewplan.core.model import Prompt
from crewplan.planner.llm.exchange import Messages
from crewplan.planner.llm.replies import request_for


class UnfitError(Exception):
    """An episode gives no example. The text says why, in words that many episodes can share."""


@dataclass(frozen=True)
class Example:
    #: The prompt as it is sent, and last the reply.
    messages: Messages

    @classmethod
    def of(cls, prompt: Prompt, reply: BaseModel) -> Self:
        asked = request_for("", prompt, type(reply)).messages_to_store()
        return cls.answered(asked, reply.model_dump_json(exclude_defaults=True))

    @classmethod
    def answered(cls, asked: Messages, reply: str) -> Self:
        return cls([*asked, {"role": "assistant", "content": reply}])

    def line(self) -> str:
        """`messages` is the only key, since hosted tuning services refuse others."""
        return json.dumps({"messages": self.messages}) + "\n"
