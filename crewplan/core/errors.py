"""Every error that crewplan raises on purpose."""

import difflib
import heapq
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Literal

#: Why an instruction is refused: it was not understood, it cannot be done, or it breaks a hazard rule.
Refusal = Literal["unclear", "impossible", "unsafe"]


class CrewplanError(Exception):
    """An error whose message is complete: the command line prints it with no traceback."""


class InputError(CrewplanError):
    """The user's input is at fault. The message names the cause and the way out."""


class UnknownNameError(InputError):
    """A name that does not exist, reported with the nearest ones that do."""

    def __init__(self, what: str, name: str, valid: Iterable[str]) -> None:
        self._parts = (what, name, tuple(valid))
        self.what, self.nearest = what, nearest(*self._parts[1:])
        super().__init__(f"unknown {what} {name!r:.200}. Nearest: {', '.join(self.nearest)}")

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), self._parts


class MissingExtraError(InputError):
    """A feature needs an optional dependency."""

    @classmethod
    def of(cls, feature: str, extra: str) -> "MissingExtraError":
        return cls(
            f"{feature} needs the {extra!r} extra. In your clone of crewplan, run: "
            f'uv sync --inexact --extra {extra} (or: pip install ".[{extra}]")'
        )


class RefusalError(CrewplanError):
    """Raised by a planner that will not start on an instruction. The episode ends as `refused`."""

    def __init__(self, reason: str = "", kind: Refusal = "unclear") -> None:
        super().__init__(reason)
        self.kind = kind


class GiveUpError(CrewplanError):
    """Raised by a planner that has done all that it can. The episode ends as `gave_up`."""


def nearest(name: str, valid: Iterable[str], count: int = 3) -> list[str]:
    """The valid names that look most like `name`, whatever the letter case."""
    return list(_nearest(name.casefold()[:100], tuple(valid), count))


# An agent that acts at random names the same unknown thing in most steps, and difflib is slow.
@lru_cache(maxsize=64)
def _nearest(word: str, valid: tuple[str, ...], count: int) -> list[str]:
    by_folded = {candidate.casefold(): candidate for candidate in valid}
    matches = heapq.nlargest(count, by_folded, key=lambda each: (_likeness(each, word), each))
    return [by_folded[match] for match in matches]


@lru_cache(maxsize=4096)
def _likeness(candidate: str, word: str) -> float:
    return difflib.SequenceMatcher(None, candidate, word).ratio()


def as_listed(what: str, name: str, valid: Collection[str]) -> str:
    """Return the valid name that `name` is, in any letter case, or raise `UnknownNameError`."""
    if found := next((each for each in valid if each.casefold() == name.casefold()), None):
        return found
    raise UnknownNameError(what, name, valid)
