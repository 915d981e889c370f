"""Unusual turns of phrase, put into the plain wording that `rewordings.toml` gives for them."""

import re
from functools import cache

from crewplan.planner.household.reader.words import read_table

_SIGNS = {
    "(": "(?:", "|": "|", ")": ")", ".": r"\. ",
    "^": r"(?:^|(?<=[.:] ))", "$": r"(?=\. |$)", "<": "^", ">": r"(?=(?:\. )*$)",
}  # fmt: skip
_LONG = ("things", "rest")


def reworded(words: list[str]) -> list[str]:
    text = "".join(f"{word} " for word in words)
    for pattern, plain in _rules():
        text = pattern.sub(plain, text)
    return text.split()


@cache
def _rules() -> list[tuple[re.Pattern[str], str]]:
    return [
        (_compile(pattern), re.sub(r"\{(\w+)\} ", r"\\g<\1>", f"{plain} ").lstrip())
        for plain, patterns in read_table("rewordings").items()
        for pattern in patterns
    ]


def _compile(pattern: str) -> re.Pattern[str]:
    """A pattern for text in which a space follows every word."""
    return re.compile("(?<![^ ])" + "".join(map(_piece, re.findall(r"[()|]|[^\s()|]+", pattern))))


def _piece(sign: str) -> str:
    if not sign.startswith("{"):
        return _SIGNS.get(sign, f"{sign} ")
    name, _, choices = sign.strip("{}").partition("=")
    if choices:
        return f"(?P<{name}>(?:{choices.replace(',', '|')}) )"
    return f"(?P<{name}>(?:[^ .:]+ ){{1,25}}?)" if name in _LONG else f"(?P<{name}>(?:[^ .:,]+ ){{1,4}}?)"
