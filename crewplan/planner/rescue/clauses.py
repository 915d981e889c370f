"""Groups a rescue order's words into clauses: a verb, what it acts on, and its turn."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

_NOUNS = {"fire": "Fire", "fires": "Fire", "person": "Person", "people": "Person", "someone": "Person"}
_VERBS = ("extinguish", "rescue", "find", "handle")


@dataclass(frozen=True)
class Mention:
    #: None for a name, whose kind is settled later.
    kind: str | None
    name: str | None = None
    #: None for "the fire" or "the fires", which may only introduce names.
    count: int | Literal["all"] | None = None
    plural: bool = False
    supply: str | None = None


@dataclass
class Clause:
    verb: str = "handle"
    negated: bool = False
    #: Lower stages come first.
    stage: int = 0
    mentions: list[Mention] = field(default_factory=list)
    #: The supplies that it says to use.
    supplies: set[str] = field(default_factory=set)
    refers_back: bool = False


def clauses_of(words: Iterable[tuple[str, str]]) -> list[Clause]:
    reader = _Reader()
    for meaning, text in words:
        reader.take(meaning, text)
    reader.take("stop", ".")
    return reader.clauses


class _Reader:
    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self._open = Clause()
        self._stage, self._previous = 0, ""
        self._count: int | Literal["all"] | None = None
        self._supply: str | None = None

    def take(self, meaning: str, text: str) -> None:
        clause, previous, self._previous = self._open, self._previous, meaning
        if meaning in _VERBS:
            self.close()
            self._open.verb = meaning
        elif meaning in ("out", "rescued"):
            clause.verb = "extinguish" if meaning == "out" else "rescue"
        elif meaning in _NOUNS:
            count = 1 if meaning == "someone" else self._count
            count = "all" if text.startswith(("every", "any", "who")) else count
            clause.mentions.append(
                Mention(_NOUNS[meaning], None, count, meaning in ("fires", "people"), self._supply)
            )
            self._count = self._supply = None
        elif meaning == "name":
            clause.mentions.append(Mention(None, text))
            self._count = self._supply = None
        elif meaning in ("all", "one", "number"):
            self._count = (
                int(text) if meaning == "number" else 1 if meaning == "one" else self._count or "all"
            )
        elif meaning in ("Sand", "Water") and previous in ("name", "fire"):  # "CaldorFire (chemical)"
            clause.mentions[-1] = replace(clause.mentions[-1], supply=meaning)
        elif meaning in ("Sand", "Water"):
            self._supply = meaning
        elif meaning == "supply":
            clause.supplies.add(text.title())
        elif meaning == "pronoun":
            clause.refers_back = True
        elif meaning in ("not", "except"):
            self.close()
            self._open.negated = True
        elif meaning == "first":
            clause.stage -= 1
        elif meaning in ("before", "after"):
            self.close()
            self._open.stage += 1 if meaning == "before" else -1
        elif meaning in ("then", "stop"):
            self._stage += 3 * (meaning == "then")
            clause.refers_back |= clause.verb in ("extinguish", "rescue")  # "Find Zoe and carry to safety."
            self.close()
            self._open = Clause(stage=self._stage)

    def close(self) -> None:
        """End the clause, unless it has yet to get an object."""
        clause = self._open
        if not (clause.mentions or clause.refers_back):
            return
        if not clause.mentions and self.clauses:
            clause.mentions = self.clauses[-1].mentions
        self.clauses.append(clause)
        self._open, self._count, self._supply = Clause(stage=self._stage), None, None
