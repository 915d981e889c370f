"""Which things a noun phrase stands for: some that were spoken of before, or new ones."""

from dataclasses import dataclass, field

from crewplan.core.things import ABILITY_FOR, CONTAINERS, PIECES_OF, WHOLE_OF, Ability, RoomKind, State
from crewplan.planner.household.reader.phrases import check_top
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.syntax import Noun
from crewplan.planner.household.reader.words import Lexicon, load

#: "A clean mug" asks for washing, in this order: a potato is cut before it is cooked.
PREPARED: tuple[State, ...] = ("clean", "sliced", "filled", "cooked", "hot", "cold")
#: Whoever wants "the light" or "the stove" off wants none left on.
SWITCHES = frozenset({"Faucet", "LightSwitch", "StoveKnob"})
_FLAT = ("CoffeeTable", "CounterTop", "DiningTable", "Floor", "Shelf")


@dataclass(eq=False)
class Referent:
    """Some things that the order speaks of."""

    text: str
    kinds: list[str]
    #: The types to settle for, if the room has none of those.
    also: list[str] = field(default_factory=list)
    #: None: all of them.
    count: int | None = 1
    #: Whether it is "everything", and `kinds` holds whatever allows the action.
    anything: bool = False
    on: "Referent | None" = None
    near: "Referent | None" = None
    state: State | None = None
    which: str = ""
    room: RoomKind | None = None
    another: bool = False
    but_not: list[str] = field(default_factory=list)
    looks: list[str] = field(default_factory=list)
    #: Whether a wrong assumption could make these the wrong things.
    doubtful: bool = False
    #: The states that the order has asked for so far.
    made: set[State] = field(default_factory=set)


@dataclass
class _Focus:
    """What one clause spoke of."""

    things: list[Referent]
    place: Referent | None
    #: Whether "it" must not stand for these, as they were named in passing.
    aside: bool


class Referents:
    def __init__(self, lexicon: Lexicon, assumptions: list[str]) -> None:
        self._lexicon, self._assumptions = lexicon, assumptions
        self.known: list[Referent] = []
        self._focus: list[_Focus] = []

    def remember(self, things: list[Referent], place: Referent | None = None, aside: bool = False) -> None:
        self._focus.append(_Focus(things, place, aside))

    def resolve(self, noun: Noun, need: Ability | None, but: tuple[Referent, ...] = ()) -> list[Referent]:
        """Find what the noun stands for, given the ability that its verb needs. None of `but` will do."""
        if noun.is_pronoun:
            found = self._pronoun(noun, need, but)
            check_top(tuple(found[0].kinds), noun, f"{noun.preposition} {noun.text}")
        else:
            new = self._describe(noun, need)
            found = [self._earlier(noun, new, but) or self._add(noun, new)]
        for referent in found:
            able = self._lexicon.able(referent.kinds, need)
            if not able:
                raise cannot(referent.text, need)
            if referent.count is None and able != referent.kinds:  # the plan would drop the others unseen
                raise refusal("pronoun", noun.text)
        return found

    def _describe(self, noun: Noun, need: Ability | None) -> Referent:
        lexicon, name = self._lexicon, noun.name
        kinds = self._kinds(noun)
        able, also = lexicon.able(kinds, need), lexicon.able(name.sorts if noun.number else name.also, need)
        if not able:
            raise cannot(noun.text, need)
        if noun.means_all and need == "pickup" and noun.role == "thing" and len(able) < len(kinds):
            left = ", ".join(kind for kind in kinds if kind not in able)
            self._assumptions.append(f'Took "{noun.text}" not to mean what cannot be carried: {left}.')
        count = None if noun.means_all else noun.number or 1
        if noun.looks and count != 1:
            raise refusal("looks", noun.text)
        found = [s for s in noun.states if s not in PREPARED or not noun.is_indefinite]
        if len(found) > 1 or (noun.which and count is None):
            raise refusal("unread", noun.text)
        referent = Referent(noun.text, able, also if count else [], count, noun.role == "anything")
        referent.which, referent.room, referent.looks = noun.which, noun.room, noun.looks
        referent.doubtful = bool(noun.looks or noun.unchecked_room)
        referent.state = next(iter(found), None)
        if referent.state and not lexicon.able(able, ABILITY_FOR[referent.state]):
            raise refusal("state", noun.text)
        if noun.on:
            fixed = noun.role == "thing" and not lexicon.is_portable(able)  # "the drawer in the desk"
            if fixed and noun.on.kind in ("Floor", *CONTAINERS):
                raise refusal("unread", noun.text)
            where = self.one(noun.on, None if fixed else "receptacle")
            referent.near, referent.on = (where, None) if fixed else (None, where)
        if noun.near:
            if referent.near or (count is None and need != "receptacle"):  # how near would be a guess
                raise refusal("relation", noun.text)
            referent.near = self.one(noun.near, None)
        for exception in noun.but:
            spare(referent, exception, noun.text)
        return referent

    def one(self, noun: Noun, need: Ability | None, but: tuple[Referent, ...] = ()) -> Referent:
        """Resolve a noun that only says where, and so can ask for no work."""
        if noun.contents or noun.liquid or (noun.is_indefinite and {*noun.states} & {*PREPARED}):
            raise refusal("unread", noun.text)
        first, *others = self.resolve(noun, need, but)
        if others:
            raise refusal("pronoun", noun.text)
        return first

    def _kinds(self, noun: Noun) -> list[str]:
        if noun.role == "anything":
            return [kind for kind in self._lexicon.kinds if kind not in WHOLE_OF]
        if noun.role == "thing":
            return list(noun.name.kinds)
        if noun.role == "one":
            latest = self._focus[-1] if self._focus else None
            if latest is None or latest.aside or len(latest.things) != 1:
                raise refusal("pronoun", noun.text)
            return list(latest.things[0].kinds)
        cut = [PIECES_OF[k] for r in self.known if "sliced" in r.made for k in r.kinds if k in PIECES_OF]
        kinds = list(noun.name.kinds) or cut
        # "The slices" must not lead to the cutting of something that is whole.
        if len(kinds) != 1 or not (noun.is_indefinite or kinds[0] in cut):
            raise refusal("pronoun", noun.text)
        return kinds

    def _earlier(self, noun: Noun, new: Referent, but: tuple[Referent, ...]) -> Referent | None:
        """Find the things that "the mug" goes back to."""
        if noun.role == "anything" and not (noun.is_narrowed or self._is_first()):
            # After "clear the table", "everything" is what was on it. After anything else it is unclear.
            latest = self._focus[-1].things[-1]
            if latest.anything:
                return latest
            if new.kinds != self._lexicon.able(new.kinds, "toggle"):
                raise refusal("which_things", noun.text)
        if noun.determiner not in ("the", "whose", "both") or noun.but:
            return None
        for old in reversed(self.known):
            same = old.kinds[0] == new.kinds[0] if new.count == 1 else old.kinds == new.kinds
            looser = old.kinds[0] in new.kinds and new.count == 1
            if old in but or old.anything or not (same or looser) or (old.count == 1) != (new.count == 1):
                continue
            marks = ((new.on, old.on), (new.near, old.near), (new.which, old.which), (new.room, old.room))
            if any(mark and mark != was for mark, was in marks) or not {*new.looks} <= {*old.looks}:
                continue
            if new.state in (None, old.state, *old.made) and new.count in (None, old.count):
                if not same and self._lexicon.is_portable(new.kinds):  # "the butter knife", then "the knife"
                    raise refusal("same", noun.text, earlier=old.text)
                return old
        return None

    def _is_first(self) -> bool:
        return all(focus.aside for focus in self._focus)

    def _add(self, noun: Noun, new: Referent) -> Referent:
        alike = [old for old in self.known if old.count and {*old.kinds, *old.also} & {*new.kinds, *new.also}]
        if noun.determiner in ("another", "other"):
            if not alike:
                raise refusal("pronoun", noun.text)
            new.another = True
        elif alike and new.count:
            differs = any(old.looks and new.looks for old in alike)
            new.another = differs or (self._lexicon.is_portable(new.kinds) and noun.role != "piece")
        self.known.append(new)
        return new

    def _pronoun(self, noun: Noun, need: Ability | None, but: tuple[Referent, ...]) -> list[Referent]:
        """Find the latest things that allow the action."""
        for focus in reversed(self._focus):
            things = [thing for thing in focus.things if thing not in but]
            many = len(things) > 1 or any(t.count != 1 or "sliced" in t.made for t in things)
            fits = things and (many if noun.role == "them" else len(things) == 1)
            able = bool(fits) and all(self._lexicon.able(thing.kinds, need) for thing in things)
            place = focus.place or (things[0].on if things and need in ("open", "receptacle") else None)
            if place and (place in but or (place.count == 1) != (noun.role == "it")):
                place = None
            if place and not self._lexicon.able(place.kinds, need):
                place = self._switch_of(place) if need == "toggle" else None
            if place and need != "pickup" and any(thing.anything for thing in things):
                able = False  # "empty the safe and close it"
            carried = any(self._lexicon.is_portable(thing.kinds) for thing in things)
            # Only a door, a switch or a place is sought past a thing that could have been meant.
            skips = need in ("open", "toggle", "receptacle") or not carried
            if focus.aside and (able or place or not skips):
                break
            if place and able and need == "receptacle" and not noun.text.endswith("there"):
                if noun.preposition.startswith("in") and place.kinds[0] in _FLAT:
                    return things  # "put the bowl on the table and put the apple in it"
                break
            if place and able:
                if need not in ("open", "toggle", "receptacle", "pickup") or focus.place is None:
                    break
                place.doubtful = True
                self._assumptions.append(
                    f'Took "{noun.text}" to mean "{place.text}", not "{things[0].text}".'
                )
            if place and (able or skips):
                return [place]
            if able or (fits and not skips):
                return things
            if not skips or any(self._lexicon.able(thing.kinds, need) for thing in things):
                break
        raise refusal("pronoun", noun.text)

    def _switch_of(self, place: Referent) -> Referent | None:
        """Find the knob that "put the pot on the stove and turn it on" means."""
        if place.kinds[0] != "StoveBurner":
            return None
        self.known.append(Referent(place.text, ["StoveKnob"]))
        return self.known[-1]


def spare(referent: Referent, exception: Noun, text: str) -> None:
    """Take a whole type out of an "all"."""
    kinds = [kind for kind in referent.kinds if kind in exception.name.kinds]
    if exception.is_narrowed or not kinds or len(kinds) == len(referent.kinds):
        raise refusal("exception", text)
    referent.kinds = [kind for kind in referent.kinds if kind not in kinds]
    referent.but_not += kinds


def cannot(text: str, ability: Ability | None) -> Exception:
    return refusal("cannot", text, what=load("refusals")["cannot"].get(ability, "be used so"))
