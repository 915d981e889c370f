"""The plan source for a tuned model, which knows the goal language and so needs no standing prompt."""

from collections.abc import Iterable

from crewplan.core.briefing import Vocabulary
from crewplan.core.model import Prompt
from crewplan.planner.pacv.model_source import ModelSource
from crewplan.planner.prompts import Part


class ShortSource(ModelSource):
    def _prompt(self, role: str, occasion: Iterable[Part]) -> Prompt:
        belief = self._team.belief
        seen = (thing.kind for thing in belief.things.values()) if belief.looked_round else ()
        return short_prompt(role, self._briefing.instruction, self._briefing.vocabulary, seen)


def short_prompt(role: str, instruction: str, vocabulary: Vocabulary, seen: Iterable[str] = ()) -> Prompt:
    """The instruction, and the furniture among the types `seen`, which tells what "table" or "lamp" means."""
    abilities = ((kind, vocabulary.kinds.get(kind, frozenset())) for kind in sorted(set(seen)))
    furniture = [kind for kind, can in abilities if "pickup" not in can and can & {"receptacle", "toggle"}]
    text = " ".join(instruction.split()) + (f"\nSeen: {' '.join(furniture)}" if furniture else "")
    return Prompt(role, "", text, tuned=True)
