"""Decide which key goes to which server: a provider's key goes to that provider alone."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from crewplan.core.errors import InputError
from crewplan.planner.llm.redaction import treat_as_secret
from crewplan.planner.llm.settings import ModelSettings

#: Client libraries insist on a key even for a server that wants none, and seek their own if given none.
NO_KEY = "none"
_AZURE = r"[\w.-]+\.(openai|cognitiveservices|ai)\.azure\.com"
#: The hosts of the providers for which litellm gives no usual address.
_HOSTS = {
    "anthropic": r"api\.anthropic\.com",
    "azure": _AZURE,
    "azure_ai": _AZURE,
    "bedrock": r"(vpce-[\w-]+\.)?bedrock-runtime(-fips)?\.[a-z]{2}(-[a-z]+)+-\d(\.vpce)?\.amazonaws\.com",
    "gemini": r"generativelanguage\.googleapis\.com",
    "openai": r"(\w+\.)?api\.openai\.com",
    "openrouter": r"openrouter\.ai",
    "vertex_ai": r"([a-z0-9-]+-)?aiplatform\.googleapis\.com",
}


@dataclass(frozen=True)
class Access:
    """What the requests to one model may carry, and where they may go."""

    #: None leaves it to litellm, which knows each provider's other ways to sign in.
    key: str | None = field(repr=False)
    #: If set, requests go to this server alone, with no credential but `key`.
    only_to: str | None = None
    #: Another provider's key, which litellm falls back on when it finds none of this provider's.
    foreign_key: str = field(default="", repr=False)


def choose_key(
    name: str, provider: str, usual_base: str | None, missing: list[str], settings: ModelSettings
) -> Access:
    """Pick a model's key. `usual_base` is its provider's address; `missing`, the variables litellm lacks."""
    if named := settings.api_key_env:
        treat_as_secret(named)
        if not (key := _read(named)):
            raise InputError(f"--api-key-env names {named}, which is not set. Set it to the server's key")
        return Access(key, only_to=settings.api_base)
    if settings.api_base and not _belongs_to(provider, usual_base, settings.api_base):
        return Access(NO_KEY, only_to=settings.api_base)
    variable = f"{provider.upper()}_API_KEY"
    if key := _read(variable) or (_read("AZURE_OPENAI_API_KEY") if provider == "azure" else ""):
        return Access(key)
    if wanted := [variable] if variable in os.environ else [m for m in missing if m.endswith("_API_KEY")]:
        raise InputError(f"{name} needs a key: set {' or '.join(wanted)}")
    return Access(None, foreign_key="" if provider.endswith("-openai") else _read("OPENAI_API_KEY"))


def _read(variable: str) -> str:
    # A key from a file or the clipboard often ends in a line break, which no header can carry.
    return os.environ.get(variable, "").strip()


def _belongs_to(provider: str, usual_base: str | None, api_base: str) -> bool:
    address = urlsplit(api_base)
    host = address.hostname or ""
    own = host == urlsplit(usual_base or "").hostname or re.fullmatch(_HOSTS.get(provider, ""), host)
    return address.scheme == "https" and bool(own)
