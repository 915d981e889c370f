"""Formulas, and reading them from text."""

import re
from dataclasses import dataclass
from functools import lru_cache

from crewplan.core.errors import InputError

MOST_TOKENS = 5_000
MOST_DEPTH = 60

PREFIXES = ("!", "EX", "AX", "EF", "AF", "EG", "AG")
_NAME = r"\w+(?:[-.:]\w+)*"
_TOKEN = re.compile(rf'->|{_NAME}|"[^"]+"|\S')
_KEYWORDS = {*PREFIXES, "true", "false", "U"}
_CLOSERS = {"(": ")", "[": "]"}


@dataclass(frozen=True)
class Formula:
    #: "atom", "true", "false", "&", "|", "->", a prefix, "EU", "AU", "C", "Fu", "Tp" or "Tc".
    op: str
    parts: tuple["Formula", ...] = ()
    #: An atom's name, or the two agents of a commitment or of trust.
    names: tuple[str, ...] = ()

    def __str__(self) -> str:
        names = [n if re.fullmatch(_NAME, n) and n not in _KEYWORDS else f'"{n}"' for n in self.names]
        parts = [f"({part})" if part.op in ("&", "|", "->") else str(part) for part in self.parts]
        match self.op:
            case "atom":
                return names[0]
            case "true" | "false":
                return self.op
            case "&" | "|" | "->":
                return f" {self.op} ".join(parts)
            case "!":
                return f"!{parts[0]}"
            case "EU" | "AU":
                return f"{self.op[0]}({parts[0]} U {parts[1]})"
        return f"{self.op}({', '.join([*names, *map(str, self.parts)])})"


@lru_cache(maxsize=1024)
def parse(text: str) -> Formula:
    """Raises `InputError`, with the column and the text on either side of the fault."""
    return _Parser(text).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at, self._depth = text, 0, 0
        self._tokens = [(found[0], found.start()) for found in _TOKEN.finditer(text)] + [("", len(text))]
        if len(self._tokens) > MOST_TOKENS:
            raise InputError(f"the formula is past the limit of {MOST_TOKENS:,} words and signs. Split it")

    def whole(self) -> Formula:
        formula = self._implication()
        if self._peek():
            raise self._fault("expected &, |, -> or the end")
        return formula

    def _implication(self) -> Formula:
        left = self._chain("|")
        return Formula("->", (left, self._nested(whole=True))) if self._take("->") else left

    def _chain(self, op: str) -> Formula:
        parts: list[Formula] = []
        while not parts or self._take(op):
            parts.append(self._chain("&") if op == "|" else self._unit())
        return Formula(op, tuple(parts)) if len(parts) > 1 else parts[0]

    def _nested(self, whole: bool) -> Formula:
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise self._fault(f"nested deeper than the limit of {MOST_DEPTH} levels")
        formula = self._implication() if whole else self._unit()
        self._depth -= 1
        return formula

    def _unit(self) -> Formula:
        word = self._peek()
        if word in PREFIXES and self._take(word):
            return Formula(word, (self._nested(whole=False),))
        if word in ("true", "false") and self._take(word):
            return Formula(word)
        if word in _CLOSERS and self._take(word):
            return self._ended_by(_CLOSERS[word])
        name = self._name("a formula")
        if self._peek() not in _CLOSERS:
            return Formula("atom", names=(name,))
        if word not in ("E", "A", "C", "Fu", "Tp", "Tc"):
            self._at -= 1
            raise self._fault(f"expected one of the operators {' '.join(PREFIXES[1:])} E A C Fu Tp Tc")
        self._at += 1
        return self._call(word, _CLOSERS[self._tokens[self._at - 1][0]])

    def _call(self, word: str, closer: str) -> Formula:
        if word in ("E", "A"):
            return Formula(f"{word}U", (self._ended_by("U"), self._ended_by(closer)))
        if word == "Fu":
            start, commitment = self._at, self._ended_by(closer)
            if commitment.op != "C":
                self._at = start
                raise self._fault("expected a commitment, as in Fu(C(i, j, q))")
            return Formula(word, (commitment,))
        agents = []
        for _ in range(2):
            agents.append(self._name("an agent's name"))
            self._expect(",")
        condition = () if word == "C" else (self._ended_by(","),)
        return Formula(word, (*condition, self._ended_by(closer)), tuple(agents))

    def _ended_by(self, ending: str) -> Formula:
        formula = self._nested(whole=True)
        self._expect(ending)
        return formula

    def _name(self, what: str) -> str:
        word = self._peek()
        if word in _KEYWORDS or not re.fullmatch(rf'{_NAME}|".+"', word):
            raise self._fault(f"expected {what}")
        self._at += 1
        return word.strip('"')

    def _peek(self) -> str:
        return self._tokens[self._at][0]

    def _take(self, word: str) -> bool:
        found = self._peek() == word
        self._at += found
        return found

    def _expect(self, word: str) -> None:
        if not self._take(word):
            raise self._fault(f"expected '{word}'")

    def _fault(self, problem: str) -> InputError:
        word, at = self._tokens[self._at]
        found = f"'{word[:40]}'" if word else "the end"
        place = f"{self._text[max(at - 40, 0) : at]}>>>{self._text[at : at + 40]}"
        return InputError(f"formula, column {at + 1}: {problem}, found {found}: {place}")
