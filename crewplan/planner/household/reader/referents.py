"""The things that an instruction is about, and which of them "it" and "the mug" refer to."""

from dataclasses import dataclass, field
from typing import Literal

from crewplan.core.errors import RefusalError
from crewplan.core.things import ABILITY_FOR, PIECES_OF, Ability, State
from crewplan.planner.household.plan import Which
from crewplan.planner.household.reader.abilities import Abilities, ImpossibleError
from crewplan.planner.household.reader.attachment import require_present
from crewplan.planner.household.reader.syntax import Mention

Use = Literal["object", "place", "source", "landmark"]

#: States that an adjective can only report. Any other, as in "a cold apple", is asked for.
FOUND_STATES: frozenset[State] = frozenset({"open", "closed", "on", "off", "dirty", "broken", "empty"})


@dataclass(eq=False)
class Referent:
    """A group of the plan, while it can still change."""

    text: str
    kinds: list[str]
    count: int | Literal["all", "any"] = 1
    on: "Referent | None" = None
    near: "Referent | None" = None
    state: State | None = None
    which: Which | None = None
    but_not: list[str] = field(default_factory=list)
    #: It was called "another", so is not one that came before.
    another: bool = False
    #: What has been asked of it so far.
    held: bool = False
    sliced: bool = False
    inside: "Referent | None" = None


class Referents:
    def __init__(self, abilities: Abilities) -> None:
        self._abilities = abilities
        #: The groups of each list of nouns so far, with its use; the latest last.
        self._history: list[tuple[Use, list[Referent]]] = []

    def remember(self, use: Use, referents: list[Referent]) -> None:
        if referents:
            self._history.append((use, referents))

    def resolve(
        self, mention: Mention, need: Ability | None, use: Use, besides: tuple[Referent, ...] = ()
    ) -> list[Referent]:
        """The groups that a mention stands for, given what they must be able to do."""
        require_present(mention)
        if mention.pronoun or mention.role == "lid":
            return self._pronoun(mention, need, use, besides)
        if mention.role == "piece":
            return [self._piece(mention)]
        if mention.role in ("scenery", "home"):
            raise RefusalError(
                f'which things do you mean by "{mention.text}"? Name them, or a surface that they are on'
            )
        kinds = self._kinds(mention, need, use)
        return self._spoken_of(mention, kinds, need, use) or [self._new(mention, kinds, use)]

    def can(self, referent: Referent, need: Ability | None) -> bool:
        return need is None or not referent.kinds or bool(self._abilities.able(referent.kinds, need))

    def latest_is_portable(self) -> bool:
        return bool(self._history) and self.can(self._history[-1][1][-1], "pickup")

    def _kinds(self, mention: Mention, need: Ability | None, use: Use) -> list[str]:
        if mention.role == "anything":
            return (
                self._abilities.all_able(mention.ability)
                if mention.ability not in (None, need) and mention.ability
                else []
            )
        first, also = list(mention.kinds), list(mention.also)
        for ability in filter(None, (need, mention.ability)):
            first, also = self._abilities.able(first, ability), self._abilities.able(also, ability)
            # A second meaning stands in only for a fixture: "turn on the sink", but not "fill the plate".
            if not first and (not also or self._abilities.is_portable(mention) and ability != "receptacle"):
                raise ImpossibleError(mention.text, ability)
        return first or also if isinstance(self._count(mention, use), str) else first + also

    @staticmethod
    def _count(mention: Mention, use: Use) -> int | Literal["all", "any"]:
        if use == "object":
            return mention.count or ("all" if mention.many else 1)
        return "any" if mention.many and mention.count != 1 or mention.count == "all" else 1

    def _new(self, mention: Mention, kinds: list[str], use: Use) -> Referent:
        referent = Referent(
            mention.text, kinds, self._count(mention, use), which=mention.which, another=mention.another
        )
        found = [state for state in mention.states if state in FOUND_STATES] + [mention.found]
        referent.state = next((s for s in found if s and self.can(referent, ABILITY_FOR[s])), None)
        if mention.on:
            sources = [s for one in mention.on for s in self.resolve(one, "receptacle", "source")]
            referent.on = sources[0]
            if len(sources) > 1:
                kinds = [kind for source in sources for kind in source.kinds[:1]]
                referent.on = Referent(mention.text, kinds, "any")
            self.remember("source", [referent.on])
        if mention.near and mention.near.kinds:
            referent.near = self.resolve(mention.near, None, "landmark")[0]
        return referent

    def _spoken_of(
        self, mention: Mention, kinds: list[str], need: Ability | None, use: Use
    ) -> list[Referent]:
        if mention.another or mention.beside:
            return []
        for earlier_use, referents in reversed(self._history):
            for referent in referents:
                if not kinds and use == "object" and earlier_use == "object" and not mention.on:
                    if (
                        referent.on or len(referents) > 1 or referent.count == "all"
                    ) and "else" not in mention.text:
                        return referents if all(self.can(one, need) for one in referents) else []
                if self._is_same(mention, kinds, referent, use) and (
                    not mention.new or referent.held or use != "object" and earlier_use == "object"
                ):
                    referent.kinds = [kind for kind in referent.kinds if kind in kinds] or referent.kinds
                    return [referent]
        return []

    def _is_same(self, mention: Mention, kinds: list[str], referent: Referent, use: Use) -> bool:
        if not kinds or not referent.kinds:
            return (
                not kinds
                and not referent.kinds
                and bool(
                    referent.on and mention.on and mention.on[0].kinds[:1] == tuple(referent.on.kinds[:1])
                )
            )
        count = self._count(mention, use)
        same_number = count == referent.count or (
            mention.count is None and mention.many and referent.count not in (1, "any")
        )
        same_kind = referent.kinds[0] == kinds[0] or (count == 1 and referent.kinds[0] in mention.kinds)
        moved = (
            mention.on
            and referent.on
            and referent.inside is None
            and mention.on[0].kinds[:1] != tuple(referent.on.kinds[:1])
        )
        states = {mention.found, *FOUND_STATES.intersection(mention.states)} - {None}
        other_state = states and referent.state and referent.state not in states
        return (
            same_number
            and same_kind
            and mention.which in (None, referent.which)
            and not moved
            and not other_state
            and not (
                count == "all"
                and not set(referent.kinds) <= set(kinds)
                or mention.category
                and referent.kinds != kinds
            )
        )

    def _pronoun(
        self, mention: Mention, need: Ability | None, use: Use, besides: tuple[Referent, ...]
    ) -> list[Referent]:
        lists = [
            (earlier_use, [one for one in referents if self.can(one, need) and one not in besides])
            for earlier_use, referents in reversed(self._history)
            if earlier_use != "landmark"
        ]
        lists = [(earlier_use, referents) for earlier_use, referents in lists if referents]
        if not lists:
            if need and self._history and use == "object":
                raise ImpossibleError(self._history[-1][1][-1].text, need)
            raise RefusalError(
                f'what does "{mention.text or "it"}" stand for? Name the thing'
                if use == "object"
                else f'where is "{mention.text}"? Name the place'
            )
        objects = [referents for earlier_use, referents in lists if earlier_use == "object"]
        if mention.another:
            return [Referent(mention.text, list((objects or [lists[0][1]])[0][-1].kinds), another=True)]
        if use != "object":
            return lists[0][1][-1:]
        if mention.role == "them" or mention.count == "all" or mention.text.startswith("each"):
            return self._several(objects or [lists[0][1]], need)
        if need == "pickup" and (held := [one for referents in objects for one in referents if one.held]):
            return held[:1]
        if need in ("open", "toggle", "receptacle") or need == "pickup" and not mention.found:
            lists = [pair for pair in lists if pair[0] != "source" or need != "pickup"] or lists
            return lists[0][1] if not mention.text else lists[0][1][-1:]
        latest = (objects or [lists[0][1]])[0]
        return latest if not mention.text else latest[-1:]

    @staticmethod
    def _several(lists: list[list[Referent]], need: Ability | None) -> list[Referent]:
        """What "them" means: the last plural, or else all the single things so far."""
        found = lists[0]
        if (
            len(found) == 1
            and found[0].count == 1
            and not found[0].sliced
            and not found[0].text.endswith("s")
        ):
            found = list(dict.fromkeys(one for referents in reversed(lists) for one in referents))
        if need == "pickup":
            found = [one.inside or one for one in found]
        return list(dict.fromkeys(found))

    def _piece(self, mention: Mention) -> Referent:
        """What "a slice" or "the pieces" means, after some food has been named."""
        for _, referents in reversed(self._history):
            for referent in reversed(referents):
                kind = next(iter(referent.kinds), "")
                if kind in PIECES_OF.values() and not mention.another:
                    return referent
                if kind in PIECES_OF and mention.many and mention.count in (None, "all"):
                    return referent
                if kind in PIECES_OF or kind in PIECES_OF.values():
                    return Referent(mention.text, [PIECES_OF.get(kind, kind)], mention.count or 1)
        raise RefusalError(f'"{mention.text}" of what? Name the food')
