"""What each clause asks for, as steps on groups of things."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from crewplan.core.errors import RefusalError
from crewplan.core.things import ABILITY_FOR, PIECES_OF, WHOLE_OF, State
from crewplan.planner.household.plan import Liquid
from crewplan.planner.household.reader.abilities import Abilities, ImpossibleError
from crewplan.planner.household.reader.referents import FOUND_STATES, Referent, Referents
from crewplan.planner.household.reader.syntax import Mention

MADE_WITH_TOOLS: tuple[State, ...] = ("sliced", "clean", "broken")

#: The order in which several states are brought about: a potato is cut before it is cooked.
_PREPARATION: tuple[State, ...] = ("clean", "sliced", "filled", "cooked", "hot", "cold")
_LIQUIDS: dict[str, Liquid] = {"coffee": "coffee", "wine": "wine"}
_HANGS_ON = {"Towel": "TowelHolder", "HandTowel": "HandTowelHolder", "ToiletPaper": "ToiletPaperHanger"}
_TAP_STATES: dict[State, State] = {"open": "on", "closed": "off"}
_SWITCH_OF = {"StoveBurner": "StoveKnob", "SinkBasin": "Faucet", "BathtubBasin": "Faucet"}


@dataclass(frozen=True)
class Test:
    """A condition, on groups that have no number yet."""

    what: Referent
    state: State | None
    on: Referent | None
    negate: bool


@dataclass(eq=False)
class Step:
    do: Literal["put", "make", "hold", "visit"]
    what: Referent
    to: Referent | None = None
    state: State | None = None
    liquid: Liquid | None = None
    #: Steps wait for all those of a lower stage. "Then" starts a new one.
    stage: int = 0
    only_if: Test | None = None


def means_every_switch(mention: Mention) -> bool:
    """Whoever wants "the light" or "the stove" off wants none left on."""
    is_general = mention.count is None and not (mention.near or mention.which or mention.pronoun)
    return is_general and bool({"LightSwitch", "Faucet", "StoveKnob"} & {*mention.kinds, *mention.also})


class Steps:
    """Collects steps, resolving mentions as it goes."""

    def __init__(self, abilities: Abilities, ignored: list[str], in_house: bool) -> None:
        self.abilities, self.referents, self._ignored = abilities, Referents(abilities, in_house), ignored
        self.all: list[Step] = []

    def put(self, objects: list[Mention], chain: list[Mention]) -> None:
        """Put things in the first place of the chain and that in the next, or away if there is none."""
        away = not chain or chain[0].role == "home"
        for noun in objects if self._is_about_a_surface() else ():
            if noun.text == "it all" or (away and noun.role == "anything" and not noun.on):
                noun.role, noun.many, noun.on = "anything", True, [Mention("there", role="there")]
        things = self._prepared(objects)
        things = [thing for thing in things if thing.inside not in things]  # it travels in its carrier
        moved = [step.what for step in self.all if step.do == "put"] if all(n.new for n in objects) else []
        for thing in things:
            thing.held = False
            # "A blue vase and a white vase" are two.
            thing.another |= thing not in moved and any(
                one.kinds == thing.kinds and one.count == thing.count == 1 for one in moved
            )
            moved.append(thing)
        if away:
            self.all += [Step("put", thing) for thing in things]
            return
        for mention in chain:
            if (hanger := _HANGS_ON.get("".join(things[0].kinds[:1]))) in mention.kinds[1:] + mention.also:
                mention = replace(mention, kinds=(hanger, *mention.kinds))  # "the rail", for a towel
            places = self._alongside(mention) or self.referents.resolve(
                mention, "receptacle", "place", tuple(things)
            )
            self._prepare(mention, places)
            self.referents.remember("place", places)
            if places[0].kinds[:1] == ["Toaster"] and [thing.kinds for thing in things] == [["Bread"]]:
                things = self._prepared([Mention("a slice", role="piece")])  # a loaf does not fit
            for thing in things:
                self.all.append(Step("put", thing, places[0]))
                thing.inside = places[0] if self.abilities.able(places[0].kinds[:1], "pickup") else None
            things = places

    def repeat(self, objects: list[Mention]) -> None:
        """Do with these things all that was done with the last one."""
        done = [step for step in self.all if step.what is self.all[-1].what]
        if not done:
            raise RefusalError("there is nothing yet to do again; say what should be done")
        for noun in objects:
            if noun.pronoun and not noun.another:
                raise RefusalError("say which things that should be done with")
            things = self.referents.resolve(noun, None, "object", (done[0].what,))
            self.referents.remember("object", things)
            for step, thing in product(done, things):
                need = ABILITY_FOR[step.state] if step.state else "pickup"
                if step.do != "visit" and not self.referents.can(thing, need):
                    raise ImpossibleError(thing.text, need)
                self.all.append(replace(step, what=thing))

    def _is_about_a_surface(self) -> bool:
        """Whether "everything" follows on from "the table is a mess" or "go to the table"."""
        latest = self.referents.latest()
        if latest is None or any(step.do != "visit" for step in self.all):
            return False
        return self.referents.can(latest, "receptacle") and not self.referents.can(latest, "open")

    def last_place(self) -> bool:
        """Whether the last step went to a place, or put something in one."""
        return any(
            step.to or (step.do == "visit" and self.referents.can(step.what, "receptacle"))
            for step in self.all[-1:]
        )

    def hold(self, objects: list[Mention]) -> None:
        for thing in self._prepared(objects):
            thing.held = True
            self.all.append(Step("hold", thing))

    def visit(self, objects: list[Mention]) -> None:
        things = [one for mention in objects for one in self.referents.resolve(mention, None, "object")]
        self.referents.remember("object", things)
        self.all += [Step("visit", thing) for thing in things]

    def make(self, objects: list[Mention], states: tuple[State, ...], drink: str = "") -> None:
        """Bring each thing into the first of the states that it allows."""
        things = []
        for mention in objects:
            if states[0] == "sliced" and mention.kind in WHOLE_OF:  # "cut a slice of bread"
                self.make([replace(mention, kinds=(WHOLE_OF[mention.kind],), count=1, states=[])], states)
                things += self._prepared([replace(mention, on=[])])
                continue
            if drink in _LIQUIDS and _SWITCH_OF.get(mention.kind) == "Faucet":
                raise RefusalError(f"{mention.text} can only be filled with water")
            state, referents = self._allowed(mention, states)
            mention.states = [other for other in mention.states if other != state]
            self._prepare(mention, referents)
            for referent in referents:
                self._make(referent, state, drink or mention.drink)
            things += referents
        self.referents.remember("object", things)

    def _alongside(self, place: Mention) -> list[Referent]:
        """Where "next to it" is, if that thing has just been put somewhere."""
        if not (place.beside and place.near):
            return []
        return [
            s.to for s in self.all[-1:] if s.to and (place.near.pronoun or place.near.kind in s.what.kinds)
        ]

    def _allowed(self, mention: Mention, states: tuple[State, ...]) -> tuple[State, list[Referent]]:
        if mention.kind == "Egg" and states == ("broken",):
            states = ("sliced",)
        elif states == ("filled",) and _SWITCH_OF.get(mention.kind) == "Faucet":
            mention, states = Mention(mention.text, kinds=("Faucet",), near=mention), ("on",)
        elif mention.kind == "Faucet":
            states = tuple(_TAP_STATES.get(state, state) for state in states)
        mention.many |= states == ("off",) and means_every_switch(mention)
        for state in states:
            try:
                referents = self.referents.resolve(mention, ABILITY_FOR[state], "object")
            except ImpossibleError:
                continue
            return state, referents
        place = self.referents.latest()
        switch = _SWITCH_OF.get("".join(place.kinds[:1])) if place and mention.pronoun else None
        if place and switch and (states == ("on",) or (states, switch) == (("filled",), "Faucet")):
            # "Put the pot on the stove and turn it on", "put the soap in the tub and fill it".
            mention, states = Mention(place.text, kinds=(switch,)), ("on",)
        return states[0], self.referents.resolve(mention, ABILITY_FOR[states[0]], "object")

    def _make(self, referent: Referent, state: State, drink: str = "") -> None:
        if state == "filled":
            if drink == "tea":
                raise RefusalError("the robots have no tea; they can fill things with water, coffee or wine")
            referent.drink = drink
        if state == "cooked" and referent.kinds == ["Bread"] and not referent.sliced and referent.count == 1:
            referent.kinds = [PIECES_OF["Bread"]]
        if referent.kinds == ["StoveKnob"] and referent.count == 1:
            burners = [step.to for step in self.all if step.to and step.to.kinds[0] == "StoveBurner"]
            referent.near = referent.near or next(reversed(burners), None)
        referent.sliced |= state == "sliced"
        liquid = _LIQUIDS.get(drink) if state == "filled" else None
        self.all.append(Step("make", referent, state=state, liquid=liquid))

    def _prepared(self, objects: list[Mention]) -> list[Referent]:
        things = []
        for mention in objects:
            # "A closed laptop" is one that is closed when it arrives.
            lid = [state for state in mention.states if state in ("open", "closed") and not mention.many]
            mention.states = [state for state in mention.states if state not in lid]
            referents = self.referents.resolve(mention, "pickup", "object")
            self._prepare(mention, referents)
            for referent, state in product(referents, lid):
                if self.referents.can(referent, "open"):
                    self._make(referent, state)
                else:
                    self._ignored.append(state)
            things += referents
        self.referents.remember("object", things)
        return things

    def _prepare(self, mention: Mention, referents: list[Referent]) -> None:
        """Add the steps that a description asks for: "a clean mug with a spoon in it"."""
        for referent in referents:
            for state in sorted(set(mention.states) - FOUND_STATES, key=_PREPARATION.index):
                if state == "cooked" and not self.referents.can(referent, "cook"):
                    state = "hot"
                if state == "sliced" and referent.kinds[:1] and referent.kinds[0] in PIECES_OF.values():
                    continue
                if not self.referents.can(referent, ABILITY_FOR[state]):
                    if state not in ("clean", "filled"):
                        raise ImpossibleError(referent.text, ABILITY_FOR[state])
                    self._ignored.append(state)
                elif (
                    state == "clean"
                    and referent.count == "all"
                    and mention.text.startswith(("the", "all", "every"))
                ):
                    referent.state = referent.state or state  # "all the clean plates" picks some out
                elif not any(step.what is referent and step.state == state for step in self.all):
                    self._make(referent, state, mention.drink)
            self._ignored += [
                state
                for state in mention.states
                if state in FOUND_STATES and not self.referents.can(referent, ABILITY_FOR[state])
            ]
            for thing in self._prepared(mention.contents) if mention.contents else ():
                thing.held, thing.inside = False, referent
                self.all.append(Step("put", thing, referent))
