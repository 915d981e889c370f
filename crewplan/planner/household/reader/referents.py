"""The things that an instruction is about, and which of them "it" and "the mug" refer to."""

from dataclasses import dataclass, field, replace
from typing import Literal

from crewplan.core.errors import RefusalError
from crewplan.core.things import ABILITY_FOR, PIECES_OF, Ability, RoomKind, State
from crewplan.planner.household.plan import Which
from crewplan.planner.household.reader.abilities import Abilities, ImpossibleError, require_present
from crewplan.planner.household.reader.rooms import NamedRoom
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
    drink: str = ""
    inside: "Referent | None" = None
    #: Each naming of its room.
    rooms: list[NamedRoom] = field(default_factory=list)

    @property
    def room(self) -> RoomKind | None:
        return self.rooms[0].kind if self.rooms else None


class Referents:
    def __init__(self, abilities: Abilities, in_house: bool) -> None:
        self._abilities, self._in_house = abilities, in_house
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
            if not self.can(piece := self._piece(mention), need):
                raise ImpossibleError(mention.text, need or "pickup")
            return [piece]
        if mention.role in ("scenery", "home"):
            raise RefusalError(
                f'which things do you mean by "{mention.text}"? Name them, or a surface that they are on'
            )
        if mention.role == "anything" and mention.text.endswith(("else", "rest")):
            return [self._the_rest(mention)]
        kinds = self._kinds(mention, need, use)
        earlier = [one for one in self._spoken_of(mention, kinds, need, use) if one not in besides]
        if not (self._in_house and mention.room):
            return earlier or [self._new(mention, kinds, use)]
        found = [one for one in earlier if one.room == mention.room.kind] or [self._new(mention, kinds, use)]
        for referent in found:
            referent.rooms.append(mention.room)
        return found

    def can(self, referent: Referent, need: Ability | None) -> bool:
        """Whether it has the ability. Of a single thing, only the likeliest type counts."""
        is_portable = bool(self._abilities.able(referent.kinds[:1], "pickup"))
        kinds = referent.kinds[:1] if is_portable and referent.count != "all" else referent.kinds
        if need is None or not kinds:
            return need != "receptacle"
        return bool(self._abilities.able(kinds, need))

    def any_is_portable(self) -> bool:
        return any(self.can(one, "pickup") for _, referents in self._history for one in referents)

    def latest(self) -> Referent | None:
        return self._history[-1][1][-1] if self._history else None

    def latest_is_portable(self) -> bool:
        return (latest := self.latest()) is not None and self.can(latest, "pickup")

    def _kinds(self, mention: Mention, need: Ability | None, use: Use) -> list[str]:
        if mention.role == "anything" and use != "object":
            raise RefusalError(f'which place do you mean by "{mention.text}"? Name it')
        if mention.role == "anything":
            if mention.ability is None or mention.ability == need:
                return []
            mention = replace(mention, kinds=tuple(self._abilities.all_able(mention.ability)))
        first, also = list(mention.kinds), list(mention.also)
        for ability in filter(None, (need, mention.ability)):
            first, also = self._abilities.able(first, ability), self._abilities.able(also, ability)
            # A second meaning stands in only for a fixture: "turn on the sink", but not "wash the towel".
            if not first and (not also or self._abilities.is_portable(mention)):
                raise ImpossibleError(mention.text, ability)
        count = _count(mention, use)
        if count == 1 or not first:
            return first + also
        # A mug may be one of "two cups", but a cup is not one of "both mugs".
        return first + [kind for kind in also if kind in mention.sorts and isinstance(count, int)]

    def _new(self, mention: Mention, kinds: list[str], use: Use) -> Referent:
        referent = Referent(
            mention.text, kinds, _count(mention, use), which=mention.which, another=mention.another
        )
        referent.state = next((s for s in _found_states(mention) if self.can(referent, ABILITY_FOR[s])), None)
        if mention.on:
            sources = [source for one in mention.on for source in self.resolve(one, "receptacle", "source")]
            either = Referent(mention.text, [kind for source in sources for kind in source.kinds[:1]], "any")
            referent.on = sources[0] if len(sources) == 1 else either
            self.remember("source", [referent.on])
        if mention.near and (mention.near.kinds or mention.near.pronoun):
            referent.near = self.resolve(mention.near, None, "landmark", self._busy(use))[0]
        return referent

    def _the_rest(self, mention: Mention) -> Referent:
        """What "everything else" means: what was being cleared, or all things, but for the types named."""
        named = [one for use, referents in self._history if use == "object" for one in referents]
        cleared = [one for one in named if not one.kinds and not mention.on]
        rest = cleared[-1] if cleared else self._new(mention, [], "object")
        rest.but_not += [kind for one in named for kind in one.kinds if kind not in rest.but_not]
        for one in named:
            one.on = one.on or (rest.on if one.count == "all" else None)
        return rest

    def _busy(self, use: Use) -> tuple[Referent, ...]:
        """While a destination is resolved: the things that are going there."""
        return tuple(self._history[-1][1]) if use == "place" and self._history else ()

    def _spoken_of(
        self, mention: Mention, kinds: list[str], need: Ability | None, use: Use
    ) -> list[Referent]:
        """The earlier groups that a noun takes up again, if any."""
        if mention.another or mention.beside:
            return []
        sums_up = not kinds and not mention.on  # "...and put everything away"
        for earlier_use, referents in reversed(self._history):
            if sums_up and earlier_use == "object" and (len(referents) > 1 or referents[0].count == "all"):
                return referents if all(self.can(one, need) for one in referents) else []
            if (use, earlier_use) == ("place", "source"):
                continue
            for referent in referents:
                taken_up = not mention.new or referent.held or (use != "object" and earlier_use == "object")
                if taken_up and self.can(referent, need) and _is_same(mention, kinds, referent, use):
                    referent.kinds = [kind for kind in referent.kinds if kind in kinds] or referent.kinds
                    return [referent]
        return []

    def _pronoun(
        self, mention: Mention, need: Ability | None, use: Use, besides: tuple[Referent, ...]
    ) -> list[Referent]:
        """The latest things that allow what is asked. An object left unsaid is a pronoun with no text."""
        lists = [
            (earlier_use, fitting)
            for earlier_use, referents in reversed(self._history)
            if (fitting := [one for one in referents if self.can(one, need) and one not in besides])
        ]
        if mention.text == "it" and need in ("open", "toggle"):  # a microwave, and not all that was in it
            lists = [entry for entry in lists if entry[1][-1].kinds] or lists
        if not lists and need and self._history and use == "object":
            raise ImpossibleError(self._history[-1][1][-1].text, need)
        if not lists:
            raise RefusalError(f'what does "{mention.text or "it"}" stand for? Name the thing')
        objects = [referents for earlier_use, referents in lists if earlier_use == "object"] or [lists[0][1]]
        if mention.another:
            return [Referent(mention.text, list(objects[0][-1].kinds), another=True)]
        if use != "object":
            # In "put the plate on the table and the bread on it", it is the plate.
            set_out = use == lists[0][0] == "place" and not self.can(lists[0][1][-1], "open")
            carriers = [one for _, found in lists[1:2] for one in found if self.can(one, "pickup")]
            return carriers if set_out and mention.role == "it" and len(carriers) == 1 else lists[0][1][-1:]
        if mention.role == "them" or mention.count == "all" or mention.text.startswith("each"):
            return _several(objects, need)
        if need == "pickup" and (held := [one for referents in objects for one in referents if one.held]):
            return held[:1]
        if need == "pickup":  # "put the pen in the mug and put it on the desk"
            latest = next(
                (referents for earlier_use, referents in lists if earlier_use != "source"), objects[0]
            )
        else:
            latest = lists[0][1] if need in ("open", "toggle") else objects[0]
        return latest[-1:] if mention.text else latest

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


def _count(mention: Mention, use: Use) -> int | Literal["all", "any"]:
    if use == "object":
        return mention.count or ("all" if mention.many else 1)
    return "any" if mention.count == "all" or (mention.many and mention.count != 1) else 1


def _found_states(mention: Mention) -> list[State]:
    stated = [state for state in mention.states if state in FOUND_STATES]
    return [*stated, mention.found] if mention.found else stated


def _is_same(mention: Mention, kinds: list[str], referent: Referent, use: Use) -> bool:
    """Whether nothing that a mention says tells it apart from an earlier group."""
    sources = (
        (mention.on[0].kind, referent.on.kinds[0])
        if mention.on and referent.on and referent.on.kinds
        else None
    )
    if not kinds or not referent.kinds:
        return kinds == referent.kinds and sources is not None and sources[0] in ("", sources[1])
    count = _count(mention, use)
    if count == "all":
        same_things = (
            set(referent.kinds) == set(kinds)
            if referent.count == "all"
            else (
                referent.count not in (1, "any") and mention.count is None and referent.kinds[0] == kinds[0]
            )
        )
    else:
        same_things = count == referent.count and referent.kinds[0] in (kinds[0], *mention.kinds)
    elsewhere = sources is not None and sources[0] != sources[1] and referent.inside is None
    otherwise = referent.state is not None and any(
        state != referent.state for state in _found_states(mention)
    )
    return same_things and mention.which in (None, referent.which) and not elsewhere and not otherwise


def _several(lists: list[list[Referent]], need: Ability | None) -> list[Referent]:
    """What "them" means: the last plural, or else all the single things so far."""
    found = lists[0]
    # "The light" that is on stands for every switch, but is no plural.
    is_one = found[0].count == 1 or (
        found[0].state == "on" and not found[0].text.startswith(("all", "every"))
    )
    if len(found) == 1 and is_one and not found[0].sliced and not found[0].text.endswith("s"):
        found = [one for referents in reversed(lists) for one in referents]
    if need == "pickup":
        found = [one.inside or one for one in found]
    return list(dict.fromkeys(found))
