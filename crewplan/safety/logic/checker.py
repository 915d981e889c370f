"""Verdicts on formulas."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from crewplan.safety.logic.evidence import Evidence
from crewplan.safety.logic.formula import Formula, parse
from crewplan.safety.logic.graph import States
from crewplan.safety.logic.labelling import Labelling
from crewplan.safety.logic.model import Model


@dataclass(frozen=True)
class Verdict:
    formula: str
    verdict: Literal["pass", "fail", "unknown"]
    #: For a failure, the states from an initial one to the fault.
    path: tuple[int, ...] = ()
    #: The position in `path` that its last state leads back to, if the path goes on for ever.
    loop: int | None = None
    reason: str | None = None
    warnings: tuple[str, ...] = ()


class Checker:
    """Checks formulas on one model. Their common parts are worked out once."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.label = Labelling(model)

    def states(self, text: str) -> States:
        """Where a formula holds."""
        return self.label(parse(text))

    def check(self, text: str) -> Verdict:
        """A formula passes if it holds in every initial state. A faulty one raises `InputError`."""
        formula = parse(text)
        holds = self.label(formula)
        warnings = list(dict.fromkeys(self._vacuous(formula)))
        if not all(self.label.fair[state] for state in self.model.initial):
            warnings.append("no fair path starts in some initial state, so every A formula holds there")
        for state in self.model.initial:
            if not holds[state]:
                evidence = Evidence(self.label, formula, state)
                return Verdict(
                    text, "fail", tuple(evidence.path), evidence.loop, evidence.reason, (*warnings,)
                )
        return Verdict(text, "pass", warnings=tuple(warnings))

    def _vacuous(self, formula: Formula) -> Iterator[str]:
        if formula.op == "->" and not self.label(formula.parts[0]).any():
            yield f"{formula.parts[0]} never holds, so what it implies is not tested"
        for part in formula.parts:
            yield from self._vacuous(part)
