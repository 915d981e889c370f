"""Keeps keys out of whatever a server sends back."""

import os
import re

from crewplan.core.text import printable

_SECRET_NAME = re.compile(r"(KEY|KEY_ID|TOKEN|SECRET|PASSWORD)$")
#: Also catches a key that a server shortened or partly starred out.
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]+|(?<=Bearer )\S+|(?<=key=)[\w*.-]+")
#: A shorter value, such as the "none" that local servers are given, would match ordinary words.
_SHORTEST_KEY = 6
_HIDDEN = "[key]"
_LINE_LENGTH = 300


#: The variables that the user has named as keys, whatever they are called.
_named: set[str] = set()


def treat_as_secret(variable: str) -> None:
    _named.add(variable)


def without_keys(text: str) -> str:
    """`text` as valid Unicode, less every secret of the environment."""
    secrets = (
        value.strip() for name, value in os.environ.items() if name in _named or _SECRET_NAME.search(name)
    )
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_KEY:
            text = text.replace(secret, _HIDDEN)
    return text.encode(errors="replace").decode()


def safe_line(text: str) -> str:
    """A server's complaint as one short printable line with no key in it."""
    line = " ".join(_KEY_LIKE.sub(_HIDDEN, without_keys(text)).split())
    return printable(line[:_LINE_LENGTH])
