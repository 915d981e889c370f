"""A language model, as a planner sees it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeVar

from crewplan.core.errors import CrewplanError, RefusalError

if TYPE_CHECKING:
    from collections.abc import Callable

    from pydantic import BaseModel

Reply = TypeVar("Reply", bound="BaseModel")


@dataclass(frozen=True)
class Prompt:
    #: Which role the model fills, such as "planner" or "verifier". Each role can have its own model.
    role: str
    system: str
    user: str
    #: PNG files.
    pictures: tuple[bytes, ...] = ()
    #: Whether it is for a model that has been tuned on it, and so need not be told the reply's shape.
    tuned: bool = False


class Model(Protocol):
    def ask(
        self, prompt: Prompt, schema: type[Reply], check: "Callable[[Reply], None] | None" = None
    ) -> Reply:
        """The model's reply, valid under `schema`.

        `check` may raise `ValueError` to reject a reply. A rejected reply is repaired a bounded number
        of times, with the error's text shown to the model; then `BadReplyError` is raised.
        """


class BadReplyError(CrewplanError):
    """The model answered, but never usably. This counts against the planner."""


class DeclinedError(RefusalError, BadReplyError):
    """The model, or its provider's filter, would not answer. Uncaught, it ends the episode as refused."""


class ModelServerError(CrewplanError):
    """The server did not answer, even after retries. This never counts against the planner."""


class StopRunError(CrewplanError):
    """No further call can succeed (a wrong key or model name, a spent budget), so the whole run stops."""
