"""How much a run may spend."""

import math
import re
from dataclasses import dataclass

from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError

_NUMBER = r"((?:\d{1,3}(?:[,_]\d{3})+|\d*)(?:\.\d+)?)"
_DOLLARS = re.compile(rf"\$\s*{_NUMBER}|{_NUMBER}\s*(?:\$|usd|dollars?)")
_TOKENS = re.compile(rf"{_NUMBER}\s*(?:([km])(?:[\s-]*tokens?)?|[\s-]*tokens?)")
_SCALE = {None: 1, "k": 1_000, "m": 1_000_000}


class BudgetSpentError(StopRunError):
    """The run has used up its budget."""


@dataclass(frozen=True)
class Budget:
    dollars: float = math.inf
    tokens: float = math.inf

    @classmethod
    def parse(cls, text: str | None) -> "Budget":
        if text is None:
            return cls()
        folded = text.strip().casefold()
        if (match := _DOLLARS.fullmatch(folded)) and (digits := match[1] or match[2]):
            return cls(dollars=float(digits.replace(",", "")))
        if (match := _TOKENS.fullmatch(folded)) and match[1]:
            return cls(tokens=float(match[1].replace(",", "")) * _SCALE[match[2]])
        raise InputError(
            f"cannot read the budget {text[:40]!r}. Write dollars as 5usd or '$5' (in single quotes, "
            "or the shell takes it for a variable), and tokens as 200k or '200k tokens'"
        )

    def check(self, dollars: float, tokens: int) -> None:
        """Raise once what was spent has reached the budget."""
        if dollars >= self.dollars:
            raise BudgetSpentError(f"the budget of ${self.dollars:g} is spent (${dollars:.4f} used)")
        if tokens >= self.tokens:
            raise BudgetSpentError(f"the budget of {self.tokens:,.0f} tokens is spent ({tokens:,} used)")
