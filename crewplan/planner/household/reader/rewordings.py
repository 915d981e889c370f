"""Unusual turns of phrase, put into the plain wording that `rewordings.toml` gives for them."""

import re
from functools import cache

from crewplan.planner.household.reader.words import read_table

_SIGNS = {
    "(": "(?:", "|": "|", ")": ")", ".": r"\. ",
    "^": r"(?:^|(?<=[.:] ))", "$": r"(?=\. |$)", "<": "^", ">": r"(?=(?:\. )*$)",
}  # fmt: skip
_NO_PREPOSITION = "(?!(?:on|in|to|into|onto|inside|under|by|near|beside|from|at|away) )"
_LONG = ("things", "rest")
#: In "switch off what is still on", the words before "is" are no subject.
_NO_RELATIVE = "".join(f"(?<! {word} )" for word in ("that", "which", "what", "whatever", "if"))


def reworded(words: list[str]) -> list[str]:
    text = "".join(f"{word} " for word in words)
    for pattern, needed, plain in _rules():
        # Compiling every rule would take longer than all the rest of a reading.
        if all(any(f"{word} " in text for word in options) for options in needed):
            text = _compile(pattern).sub(plain, text)
    return text.split()


@cache
def _rules() -> list[tuple[str, list[list[str]], str]]:
    return [
        (pattern, _needed(pattern), re.sub(r"\{(\w+)\} ", r"\\g<\1>", f"{plain} ").lstrip())
        for plain, patterns in read_table("rewordings").items()
        for pattern in patterns
    ]


def _needed(pattern: str) -> list[list[str]]:
    """Lists of phrases, of which a match has one each. Those of nested choices are left out."""
    if re.search(r"\([^)]*\(", pattern):
        return []
    pieces = re.findall(r"\(([a-z |]+)\)|\([^)]*\)|\{\w+=([a-z,]+)\}|\{[^}]*\}|([a-z]+)", pattern)
    return [re.split("[|,]", "".join(piece)) for piece in pieces]


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    """A pattern for text in which a space follows every word."""
    return re.compile("(?<![^ ])" + "".join(map(_piece, re.findall(r"[()|]|[^\s()|]+", pattern))))


def _piece(sign: str) -> str:
    if not sign.startswith("{"):
        return _SIGNS.get(sign, f"{sign} ")
    name, _, choices = sign.strip("{}").partition("=")
    if choices:
        return f"(?P<{name}>(?:{choices.replace(',', '|')}) )"
    if name in _LONG:
        return f"(?P<{name}>(?:[^ .:]+ ){{1,25}}?)"
    barred = _NO_PREPOSITION if name == "noun" else ""
    return f"(?P<{name}>(?:{barred}[^ .:,]+ ){{1,4}}?){_NO_RELATIVE}"
