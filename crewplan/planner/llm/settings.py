"""Which model to ask and how. Safe to store: keys stay in the environment."""

import difflib
import os
import re
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, ModelWrapValidatorHandler, ValidationError, field_validator, model_validator

from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.files import FileModel
from crewplan.core.validation import explain
from crewplan.planner.llm.budget import Budget

#: The roles of the built-in planners. A plug-in may name others.
ROLES = ("planner", "actor", "corrector", "verifier", "messenger", "reader")


class ModelSettings(FileModel):
    """Bad values raise `InputError`."""

    #: As litellm spells it: "gpt-5.4", "anthropic/claude-sonnet-5", "openai/my-local-model".
    name: str = Field(min_length=1)
    api_base: str | None = None
    #: The environment variable that holds the key for `api_base`.
    api_key_env: str | None = None
    #: Another model for some roles, on the same `api_base`.
    role_models: dict[str, str] = {}
    #: For the whole run: "$5" or "200k tokens".
    budget: str | None = None
    #: A folder that keeps replies, so that no request is paid for twice.
    cache: Path | None = None
    #: Answer from the cache alone, and never contact a server.
    replay: bool = False
    #: The most requests under way at once.
    concurrency: int = Field(16, ge=1, le=1024)
    timeout_s: float = Field(120, gt=0, le=86_400)
    #: Further tries after a rate limit, a server error or a time-out.
    retries: int = Field(4, ge=0, le=20)
    #: Further tries after an unusable reply.
    repairs: int = Field(2, ge=0, le=10)
    #: None leaves these three to the server.
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)
    #: How hard a reasoning model thinks.
    effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None

    @property
    def label(self) -> str:
        """The `model` of a result."""
        others = ",".join(f"{role}={name}" for role, name in sorted(self.role_models.items()))
        return f"{self.name}[{others}]" if others else self.name

    def model_for(self, role: str) -> str:
        return self.role_models.get(role, self.name)

    @field_validator("api_base")
    @classmethod
    def _plain_address(cls, address: str | None) -> str | None:
        # No message repeats the address, since it may hold a key.
        if address is None:
            return None
        if re.search(r"[@?#]", address):
            raise InputError(
                "the API base must hold no password or query, because it is stored with the results. "
                "Put the key in an environment variable, and name that with --api-key-env"
            )
        try:
            parts = urlsplit(address)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise InputError("the API base must be a URL, such as http://localhost:8080/v1")
        return address.rstrip("/").removesuffix("/chat/completions")

    @field_validator("api_key_env")
    @classmethod
    def _variable_name(cls, name: str | None) -> str | None:
        # Many keys would pass for names in lower case, and this setting is stored with the results.
        if name is None or re.fullmatch(r"[A-Z_][A-Z0-9_]*", name) or name in os.environ:
            return name
        raise InputError("--api-key-env takes a variable's name, such as MY_SERVER_KEY, and not the key")

    @field_validator("role_models")
    @classmethod
    def _no_misspelt_role(cls, models: dict[str, str]) -> dict[str, str]:
        for role in models:
            if role not in ROLES and difflib.get_close_matches(role.casefold(), ROLES, cutoff=0.8):
                raise UnknownNameError("role", role, ROLES)
        return models

    @model_validator(mode="wrap")
    @classmethod
    def _checked(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        try:
            settings = validate(data)
        except ValidationError as error:
            raise InputError(f"model setting {explain(error)}") from None
        Budget.parse(settings.budget)
        if settings.api_key_env and settings.api_base is None:
            raise InputError("--api-key-env names the key for a server of your own. Add --api-base")
        if settings.replay and settings.cache is None:
            raise InputError("a replay needs a cache: name the folder that the first run filled")
        return settings
