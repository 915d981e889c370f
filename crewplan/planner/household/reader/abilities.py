"""What the things that a noun names can do in this world."""

from collections.abc import Iterable

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import RefusalError
from crewplan.core.things import PIECES_OF, Ability
from crewplan.planner.household.reader.syntax import Mention

_CANNOT: dict[Ability, str] = {
    "pickup": "be picked up",
    "receptacle": "have things put in or on it",
    "open": "be opened or closed",
    "toggle": "be switched on or off",
    "slice": "be sliced",
    "dirty": "be washed: it is never dirty here",
    "break": "be broken",
    "fill": "be filled or emptied",
    "cook": "be cooked",
}


class ImpossibleError(RefusalError):
    """An order that no object of the type allows."""

    def __init__(self, text: str, ability: Ability) -> None:
        super().__init__(f"{text} cannot {_CANNOT[ability]}")


class Abilities:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._kinds = vocabulary.kinds

    def able(self, kinds: Iterable[str], ability: Ability) -> list[str]:
        """Those of the types that have the ability. Bread can be cooked, by way of its slices."""
        return [
            kind
            for kind in kinds
            if ability in self._kinds[kind]
            or (ability == "cook" and ability in self._kinds.get(PIECES_OF.get(kind, ""), ()))
        ]

    def all_able(self, ability: Ability) -> list[str]:
        return self.able(self._kinds, ability)

    def is_portable(self, mention: Mention) -> bool:
        return bool(self.able(mention.kinds[:1], "pickup"))

    def is_place(self, mention: Mention) -> bool:
        return bool(self.able(mention.kinds + mention.also[:1], "receptacle"))

    def is_carrier(self, mention: Mention) -> bool:
        """Whether it can be carried with things in it."""
        return self.is_portable(mention) and bool(self.able(mention.kinds[:1], "receptacle"))


def require_present(mention: Mention) -> None:
    if mention.role == "absent":
        raise RefusalError(
            f'these rooms have no such thing as "{mention.text}"; `crewplan scenes NAME` lists what they have'
        )
