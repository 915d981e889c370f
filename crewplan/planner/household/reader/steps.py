"""What each clause asks for, as steps on groups of things."""

from dataclasses import dataclass, replace
from typing import Literal

from crewplan.core.goals.clauses import Relation
from crewplan.core.things import ABILITY_FOR, PIECES_OF, WET, WHOLE_OF, Ability, RoomKind, State, ability_for
from crewplan.planner.household.reader.referents import PREPARED, SWITCHES, Referent, Referents, cannot
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.syntax import Clause, Noun
from crewplan.planner.household.reader.words import Lexicon, Name
from crewplan.planner.household.skills.appliances import ways_to_treat

_HANGS_ON = {"Towel": "TowelHolder", "HandTowel": "HandTowelHolder", "ToiletPaper": "ToiletPaperHanger"}
_TAP_STATES: dict[State, State] = {"open": "on", "closed": "off"}


def _need_for(state: State) -> Ability | None:
    return None if state == WET else ability_for(state)


@dataclass(frozen=True)
class Check:
    """A condition on how things are at the start."""

    what: Referent
    state: State | None
    on: Referent | None
    negate: bool


@dataclass(eq=False)
class Step:
    do: Literal["put", "make", "hold", "fetch", "visit", "prepare"]
    what: Referent
    #: The words that ask for it.
    text: str
    to: Referent | None = None
    state: State | None = None
    liquid: str = ""
    #: Steps wait for all those of a lower stage.
    stage: int = 0
    only_if: Check | None = None
    relation: Relation = "in"
    room: RoomKind | None = None
    #: The type of appliance to use, the robot to do it, and how long its effect lasts.
    means: str = ""
    by: str = ""
    seconds: int | None = None


class Steps:
    """Collects the steps of one clause after another."""

    def __init__(self, lexicon: Lexicon, referents: Referents, assumptions: list[str]) -> None:
        self._lexicon, self._referents, self._assumptions = lexicon, referents, assumptions
        self.all: list[Step] = []
        self._text = ""

    def add(self, clause: Clause) -> list[Step]:
        """Add a clause's steps, and return them."""
        first, self._text = len(self.all), clause.text
        match clause.do:
            case "put":
                self._put(clause)
            case "make":
                self._make(clause)
            case "repeat":
                self._repeat(clause)
            case "prepare":
                self.all.append(Step("prepare", Referent(clause.things[0].text, ["a dish"]), clause.text))
            case "visit":
                things = [self._referents.one(noun, None) for noun in clause.things]
                self._referents.remember(things)
                self.all += [Step("visit", thing, clause.text) for thing in things]
            case "hold" | "fetch":
                things = self._prepared(clause.things)
                self._referents.remember(things)
                self.all += [Step(clause.do, thing, clause.text) for thing in things]
        for step in self.all[first:]:
            step.stage, step.by = clause.stage, clause.by
            step.seconds = clause.seconds if step.state == clause.state else step.seconds
        return self.all[first:]

    def _put(self, clause: Clause) -> None:
        things = self._prepared(clause.things)
        if all(noun.relation == "room" for noun in clause.places):
            room = clause.places[0].room if clause.places else None
            self._referents.remember(things)
            self.all += [Step("put", thing, clause.text, room=room) for thing in things]
            return
        for noun in clause.places:
            if noun.determiner in ("all", "any", "both") or (noun.number or 1) > 1 or noun.role == "anything":
                raise refusal("two_places", clause.text)
            if (hanger := _HANGS_ON.get(things[0].kinds[0])) in (*noun.name.kinds, *noun.name.also):
                noun.name = replace(noun.name, kinds=tuple(dict.fromkeys((hanger, *noun.name.kinds))))
            need = None if noun.relation == "next_to" else "receptacle"
            (place, *others) = self._referents.resolve(noun, need, tuple(things))
            if others:
                raise refusal("two_places", clause.text)
            self._prepare(noun, place)
            if place.kinds[0] == "Toaster" and need:
                things = [self._slice_of(thing) for thing in things]
            self._referents.remember(things, place)
            self.all += [Step("put", thing, clause.text, place, relation=noun.relation) for thing in things]
            things = [place]

    def _make(self, clause: Clause) -> None:
        assert clause.state is not None
        found: list[Referent] = []
        for noun in clause.things:
            state = _TAP_STATES.get(clause.state, clause.state) if noun.kind == "Faucet" else clause.state
            if state == "sliced" and noun.kind in WHOLE_OF:  # "cut a slice of bread"
                noun = Noun(noun.text, name=Name((WHOLE_OF[noun.kind],)), determiner="the", on=noun.on)
            if state == "cooked" and not noun.is_pronoun and self._is_only_heated(noun.name.kinds):
                state = "hot"
            if state == "filled" and noun.kind in ("SinkBasin", "BathtubBasin"):
                raise refusal("basin" if clause.liquid in ("", "water") else "means", clause.text)
            self._widen(noun, state)
            for thing in self._referents.resolve(noun, _need_for(state), tuple(found)):
                if noun.contents:
                    raise refusal("unread", noun.text)
                self._prepare(noun, thing, but="filled" if state == WET else state)
                if state == WET:
                    self._pour_on(thing, clause.liquid)
                    found.append(thing)
                    continue
                thing = self._slice_of(thing) if state == "cooked" else thing
                ways = (ways_to_treat(self._lexicon.vocabulary, state, kind)[:1] for kind in thing.kinds)
                if clause.means and any([host for _, host in way] != [clause.means] for way in ways):
                    raise refusal("means", clause.text)
                if state == "empty" and self._lexicon.is_carrier(thing.kinds):
                    self._assumptions.append(f'Took "{clause.text}" to be about liquid, not things in it.')
                cracks = state == "broken" and thing.kinds == ["Egg"]
                self._change(
                    thing, "sliced" if cracks else state, clause.liquid or noun.liquid * (state == "filled")
                )
                self.all[-1].means = clause.means
                found.append(thing)
        self._referents.remember(found)

    def _pour_on(self, thing: Referent, liquid: str) -> None:
        if not self._lexicon.able(thing.kinds[:1], "fill"):
            if liquid != "water":
                self._assumptions.append(f'Took "{self._text}" to mean wetting it, as all spills are alike.')
            self._change(thing, WET)
        elif liquid:
            thing.kinds, thing.also = (self._lexicon.able(each, "fill") for each in (thing.kinds, thing.also))
            self._change(thing, "filled", liquid)
        else:
            raise refusal("means", self._text)

    def _widen(self, noun: Noun, state: State) -> None:
        """Settle what "the light" means: all of them when switched off, and a lamp to look at something."""
        if replace(noun, room=None, unchecked_room="").is_narrowed:
            return
        if state == "off" and noun.determiner in ("the", "") and SWITCHES & {*noun.name.kinds}:
            noun.determiner = "all"
        holding = any(step.do == "hold" for step in self.all[-1:]) and not noun.means_all
        if state == "on" and holding and noun.kind == "LightSwitch" and noun.name.kinds[1:]:
            noun.name = Name(noun.name.kinds[1:], noun.name.kinds[:1])

    def _is_only_heated(self, kinds: tuple[str, ...] | list[str]) -> bool:
        """Whether it is food that has no cooked state, as an apple has none."""
        is_food = any(kind in PIECES_OF or kind in WHOLE_OF for kind in kinds)
        return is_food and not self._lexicon.able(kinds, "cook")

    def _repeat(self, clause: Clause) -> None:
        """Do with these things all that was done with the last one."""
        done = [step for step in self.all if step.what is self.all[-1].what]
        if (
            not done
            or any(step.only_if or step.do == "prepare" for step in done)
            or any(noun.is_pronoun for noun in clause.things)
        ):
            raise refusal("repeat", clause.text)
        # With other things at work, "the same" may take in those steps too.
        if any(step.text != done[0].text and step not in done for step in self.all):
            raise refusal("repeat", clause.text)
        things = []
        for noun in clause.things:
            needs = [_need_for(s.state) if s.state else "pickup" for s in done if s.do != "visit"]
            thing = self._referents.one(noun, next(iter(needs), None), (done[0].what,))
            for need in needs:
                if self._lexicon.able(thing.kinds, need) != thing.kinds:
                    raise cannot(noun.text, need)
            self.all += [replace(step, what=thing, text=clause.text) for step in done]
            things.append(thing)
        self._referents.remember(things)

    def _slice_of(self, thing: Referent) -> Referent:
        """A loaf is toasted a slice at a time."""
        if thing.kinds != ["Bread"] or thing.count != 1:
            return thing
        self._assumptions.append(f'Took "{self._text}" to be about one slice of bread.')
        if "sliced" not in thing.made:
            self._change(thing, "sliced")
        self._referents.known.append(Referent(thing.text, [PIECES_OF["Bread"]]))
        return self._referents.known[-1]

    def _change(self, thing: Referent, state: State, liquid: str = "") -> None:
        levels = [step.state for step in self.all if step.what is thing and step.state in ("filled", "empty")]
        if liquid and levels[-1:] == ["filled"]:  # no camera tells liquids apart, so one would do for both
            self._change(thing, "empty")
        thing.made.add(state)
        self.all.append(Step("make", thing, self._text, state=state, liquid=liquid))

    def _prepared(self, nouns: list[Noun]) -> list[Referent]:
        things: list[Referent] = []
        for noun in nouns:
            for thing in self._referents.resolve(noun, "pickup", tuple(things)):
                self._prepare(noun, thing)
                things.append(thing)
        return things

    def _prepare(self, noun: Noun, thing: Referent, but: State | None = None) -> None:
        """Add the steps that a description asks for: "a clean mug with a spoon in it"."""
        asked = {*noun.states, *["filled"] * bool(noun.liquid)} - {but} if noun.is_indefinite else set()
        for state in (state for state in PREPARED if state in asked):
            if state == "sliced" and thing.kinds[0] in WHOLE_OF:
                continue
            state = "hot" if state == "cooked" and self._is_only_heated(thing.kinds) else state
            if not self._lexicon.able(thing.kinds, ABILITY_FOR[state]):
                raise cannot(noun.text, ABILITY_FOR[state])
            self._change(thing, state, noun.liquid if state == "filled" else "")
        if noun.contents and thing.count != 1:
            raise refusal("unread", noun.text)
        for inner in self._prepared(noun.contents):
            thing.doubtful |= not noun.is_indefinite  # "the box with the keys in it" may only say which box
            self.all.append(Step("put", inner, self._text, thing))
