"""The meaning of each kind of verb."""

from dataclasses import replace

from crewplan.core.errors import RefusalError
from crewplan.core.things import CONTAINERS, State
from crewplan.planner.household.reader.abilities import require_present
from crewplan.planner.household.reader.attachment import Attachment
from crewplan.planner.household.reader.heads import is_small
from crewplan.planner.household.reader.steps import MADE_WITH_TOOLS, Steps
from crewplan.planner.household.reader.syntax import Clause, Mention, Part, Phrase
from crewplan.planner.household.reader.words import Verb

_LAMPS = ("DeskLamp", "FloorLamp", "LightSwitch")
_HEATERS = ("Microwave", "StoveBurner", "Toaster")
_APPLIANCES: dict[State, tuple[str, ...]] = {
    "hot": _HEATERS,
    "cooked": _HEATERS,
    "cold": ("Fridge",),
    "filled": ("Faucet", "SinkBasin", "CoffeeMachine"),
}
_SHELVED = frozenset({"Cabinet", "Fridge", "Safe"})


class VagueError(RefusalError):
    """An order that says too little to act on, though the next clause may spell it out."""


class Orders:
    def __init__(self, steps: Steps, attachment: Attachment, ignored: list[str]) -> None:
        self._steps, self._attachment, self._ignored = steps, attachment, ignored
        self._abilities = steps.abilities
        #: Parts that wait for the destination of a later one: "the pen and, from the desk, the book".
        self._waiting: list[Mention] = []

    def carry_out(self, clause: Clause) -> None:
        action = clause.verb.action
        for part in clause.parts:
            if not part.objects and action not in ("visit", "examine", "wait"):
                part.objects = [Mention(role="it")]
            if action == "switch" and not part.particles:
                part.particles = next((p.particles for p in clause.parts if p.particles), set())
            self._part(clause, part)

    def _part(self, clause: Clause, part: Part) -> None:
        verb = self._sense(clause, part)
        if verb.action == "change":
            self._change(clause, part, verb.states)
        elif verb.action == "repeat":
            self._attachment.describe_all(part)
            self._steps.repeat(part.objects)
        elif verb.action == "load":
            self._load(part)
        elif verb.action == "clear":
            self._clear(clause, part)
        elif verb.action in ("examine", "visit", "use"):
            self._attend(clause, part)
        elif verb.action in ("switch", "touch") and not part.having("to"):
            raise VagueError(
                f'say what should come of "{clause.text}", such as "turn it on" or "turn it off"'
            )
        elif verb.action != "wait":
            self._move(clause, part, verb)

    def _sense(self, clause: Clause, part: Part) -> Verb:
        """What a verb means with these objects: to empty a mug is not what it is to empty a fridge."""
        verb, noun = clause.verb, part.objects[0] if part.objects else Mention()
        is_place = self._abilities.is_place(noun)
        if verb.states == ("off",):
            part.results = []  # "stop the water running"
        states = _switched(verb, part) or tuple(part.results[:1]) or verb.states
        cargo = any(
            self._abilities.is_portable(p.noun) or p.noun.role in ("anything", "them")
            for p in part.having("with")
        )
        if (
            verb.drink == "wine"
            and clause.text.startswith(("put", "get"))
            and is_place
            and not self._holds_drink(noun)
        ):
            part.phrases.insert(0, Phrase("to", part.objects))  # "put the wine in the fridge"
            part.objects = [Mention("the wine", kinds=("WineBottle",))]
            return Verb("put")
        if verb.action == "lock":
            stows = any(p.noun.kinds for p in part.having("in", "to")) and self._is_portable(noun)
            return Verb("put") if stows else Verb("change", ("closed",))
        fills = states == ("filled",) and (is_place or noun.pronoun)
        if cargo and (fills or (verb.action == "load" and not part.having("in", "to"))):
            return Verb("load")
        if states == ("empty",) and is_place and not self._holds_drink(noun):
            return Verb("clear")
        if states:
            return Verb("change", states)
        if verb.action == "neaten":
            dishes = all(
                self._abilities.is_portable(n) and self._abilities.able([n.kind], "dirty")
                for n in part.objects
            )
            return Verb("change", ("clean",)) if dishes else Verb("clear")
        if verb.action == "store" and is_place and not self._abilities.is_portable(noun):
            return Verb("clear")
        if verb.action == "rid":
            return Verb("store") if noun.role == "anything" else Verb("put", place="GarbageCan")
        if verb.action == "throw":
            discards = part.particles & {"away", "out"} or not (part.phrases or part.particles)
            return Verb("put", place="GarbageCan" if discards else "")
        return Verb("put") if verb.action == "load" else verb

    def _holds_drink(self, noun: Mention) -> bool:
        return bool(self._abilities.able(noun.kinds[:1], "fill"))

    def _load(self, part: Part) -> None:
        cargo = part.having("with")[0]
        others = [phrase for phrase in part.phrases if phrase is not cargo]
        part.objects, part.phrases = cargo.nouns, [Phrase("to", part.objects), *others]
        chain = self._attachment.destination(part, loose=True)
        self._steps.put(part.objects, chain)

    def _clear(self, clause: Clause, part: Part) -> None:
        """Put away what is on a place, or the things named."""
        _require_things(clause, part)
        named = [
            noun for phrase in part.having("of") if phrase.noun.role != "scenery" for noun in phrase.nouns
        ]
        part.phrases = [phrase for phrase in part.phrases if phrase.noun not in named]
        places = [noun for noun in part.objects if self._is_cleared(noun, part)]
        chain = self._attachment.destination(
            part,
            loose=not places
            and bool(part.having("from") or ("away" in part.particles and part.objects[0].kinds)),
        )
        things = [noun for noun in part.objects if noun not in places]
        for place in places:
            cargo = named or [Mention(f"what is on {place.text}", role="anything", many=True)]
            things += [replace(noun, on=[place]) for noun in cargo]
        self._steps.put(things, chain)

    def _is_cleared(self, noun: Mention, part: Part) -> bool:
        if noun.role == "it":
            return not self._steps.referents.latest_is_portable()
        if self._abilities.is_carrier(noun):  # "empty the box", but "clear the plates"
            return len(part.objects) == 1 and not (
                noun.many or part.having("from") or "away" in part.particles
            )
        return self._abilities.is_place(noun)

    def _change(self, clause: Clause, part: Part, states: tuple[State, ...]) -> None:
        _require_things(clause, part)
        if states == ("broken",) and part.having("to"):
            states = ("sliced", "broken")  # "break an egg into the pan"
        means = [phrase for phrase in part.phrases if self._is_means(phrase, states[0])]
        for phrase in means if states == ("filled",) else ():
            require_present(phrase.noun)  # water is no stand-in for milk
        poured = [p for p in means if states == ("empty",) and self._holds_drink(p.noun)]
        self._ignored += [phrase.text for phrase in means if phrase not in poured]
        part.phrases = [phrase for phrase in part.phrases if phrase not in means]
        # "Put the book open on the desk" and "slice it on the counter" also say where it ends up.
        placed = clause.verb.action in ("put", "be", "leave", "have") and all(
            map(self._abilities.is_portable, part.objects)
        )
        cracked = part.objects[0].kind == "Egg" and any(
            self._abilities.is_carrier(p.noun) and not p.describes for p in part.having("in")
        )
        loose = placed or (states[0] == "sliced" and part.objects[0].pronoun)
        loose |= cracked and states[-1] == "broken"
        if loose or part.having("to"):
            chain = self._attachment.destination(part, loose=loose)
        else:
            chain = []
            self._attachment.describe_all(part)
        for noun in part.objects:  # "the box with the keys in it" is one that has them now
            if noun.contents and not noun.contents[0].new and states != ("on",):
                noun.contents, noun.near = [], noun.near or noun.contents[0]
        choices: list[tuple[State, ...]] = [(state,) for state in part.results]
        for choice in choices or [states]:
            self._steps.make(part.objects, choice, part.drink or clause.verb.drink)
        for phrase in poured:
            source = self._steps.all[-1].what
            held = source.drink or ("wine" if source.kinds[:1] == ["WineBottle"] else "")
            self._steps.make(phrase.nouns, ("filled",), clause.verb.drink or held)
        if chain:
            self._steps.put([Mention(role="it")], chain)

    def _is_means(self, phrase: Phrase, state: State) -> bool:
        """Whether a phrase says how a state comes about: "with a knife", "in the microwave"."""
        if phrase.describes or phrase.relation in ("except", "namely"):
            return False
        is_tool = state in (*MADE_WITH_TOOLS, "filled") or not self._abilities.is_portable(phrase.noun)
        if phrase.relation == "using" or (phrase.relation == "with" and is_tool):
            return True
        if state == "empty":
            return phrase.relation == "to" or (
                phrase.relation in ("in", "above") and self._holds_drink(phrase.noun)
            )
        return phrase.noun.kind in _APPLIANCES.get(state, ()) and (
            phrase.relation != "from" or state == "filled"
        )

    def _attend(self, clause: Clause, part: Part) -> None:
        """Go to, look at or use something. A small thing is looked at in the hand."""
        action = clause.verb.action
        if action == "examine" and self._by_lamp(part):
            return
        if not part.objects:
            goals = [
                i for i, phrase in enumerate(part.phrases) if phrase.noun.role not in ("scenery", "home")
            ]
            if goals:
                part.objects, part.phrases = part.phrases[goals[0]].nouns, part.phrases[goals[0] + 1 :]
        part.objects = [noun for noun in part.objects if noun.role != "scenery"]
        if not part.objects:
            self._ignored.append(clause.text)
            return
        self._attachment.describe_all(part)
        if action == "examine" and all(map(self._is_portable, part.objects)):
            self._steps.hold(part.objects)
        elif action == "use" and part.objects[0].kind in _LAMPS:
            self._steps.make(part.objects, ("on",))
        else:
            self._steps.visit(part.objects)

    def _is_portable(self, noun: Mention) -> bool:
        return self._steps.referents.any_is_portable() if noun.pronoun else self._abilities.is_portable(noun)

    def _by_lamp(self, part: Part, beside: bool = True) -> bool:
        """Hold something up to a lamp, if one is named. Without `beside`, "by the lamp" only locates it."""
        lit = [phrase for phrase in part.phrases if phrase.noun.kind in _LAMPS]
        if not lit or lit[0].describes or (not beside and lit[0].relation in ("near", "side")):
            return False
        index, lamp = part.phrases.index(lit[-1]), lit[-1].noun
        if lamp.kind == "LightSwitch":
            lamp.kinds = _LAMPS
        lamp.states = [state for state in lamp.states if state != "on"]  # "a lit lamp" is one to light
        self._attachment.describe(Part([lamp]), part.phrases[index + 1 :])
        part.phrases = [phrase for phrase in part.phrases[:index] if phrase not in lit]
        self._attachment.describe_all(part)
        self._steps.hold(part.objects or [Mention(role="it")])
        self._steps.make([lamp], ("on",))
        return True

    def _move(self, clause: Clause, part: Part, verb: Verb) -> None:
        takes = verb.action in ("take", "remove") or (verb.action == "have" and not part.having("in"))
        # In "bring it to the table with the lamp", the lamp only tells which table.
        is_bound = any(self._abilities.is_place(phrase.noun) for phrase in part.having("to"))
        may_be_lit = takes and not is_bound and part.having("to", "under", "in", "with")
        if may_be_lit and self._by_lamp(part, beside=False):
            return
        if takes and not part.having("from", "in") and self._has_just_opened() and part.objects[0].kinds:
            part.phrases.insert(0, Phrase("from", [Mention("there", role="there")]))
        away = verb.action == "store" or bool(part.particles & {"away", "back"})
        off = "off" in part.particles or any(p.text.startswith("off") for p in part.having("from"))
        shifts = verb.action == "remove" or off or (bool(part.having("from")) and not takes)
        loose = not takes and not _only_locates(clause, part, verb, away)
        apart = bool(part.phrases) and all(phrase.text.startswith("away") for phrase in part.phrases)
        chain = self._attachment.destination(part, loose=loose)
        if chain and chain[0].kind == "Shelf" and not chain[0].near and self._has_just_opened(_SHELVED):
            chain = [Mention("there", role="there")]  # a shelf of the fridge or cabinet
        if verb.action in ("be", "leave") and (
            apart or (chain and chain[0].beside and self._was_just_put(part.objects[0]))
        ):
            self._ignored.append(
                clause.text
            )  # "keeping it away from the towel", "ensure it is facing the bed"
            return
        follows = part is not clause.parts[0] and self._steps.last_place()
        objects, self._waiting = self._waiting + part.objects, []
        if (
            not chain
            and not away
            and any(not later.results for later in clause.parts[clause.parts.index(part) + 1 :])
        ):
            self._waiting = objects
        elif chain:
            chain[0].many |= (
                away
                and any(noun.many and noun.count in (None, "all") for noun in objects)
                and not (chain[0].which or chain[0].near)
            )
            self._steps.put(objects, chain)
        elif verb.place and not (follows and not part.particles):
            self._steps.put(objects, [Mention(f"the {verb.place}", kinds=(verb.place,))])
        elif away or shifts:
            self._steps.put(objects, [])
        elif takes and not follows:
            self._steps.hold(objects)
        else:
            self._steps.put(objects, [self._last_place(clause, objects)])

    def _was_just_put(self, noun: Mention) -> bool:
        return any(s.to and (noun.pronoun or noun.kind in s.what.kinds) for s in self._steps.all[-1:])

    def _has_just_opened(self, kinds: frozenset[str] = CONTAINERS) -> bool:
        return any(s.state == "open" and kinds.intersection(s.what.kinds) for s in self._steps.all[-1:])

    def _last_place(self, clause: Clause, objects: list[Mention]) -> Mention:
        """Where "put it down" means: at the place last gone to, if the order names one."""
        for noun in objects:
            self._steps.referents.resolve(noun, "pickup", "object")  # what cannot be moved is told first
        if not self._steps.last_place():
            raise VagueError(f'where should it go, in "{clause.text}"? Name a place, or say "put it away"')
        return Mention("there", role="there")


def _only_locates(clause: Clause, part: Part, verb: Verb, away: bool) -> bool:
    """Whether "on the table" says where things are, in an order that needs no destination."""
    places = [p for p in part.having("in") if (p.noun.kinds or p.noun.role == "it") and not p.describes]
    if len(places) != 1:
        return False
    if part is not clause.parts[-1]:
        # "The pen on the desk and the book on the bed into the box."
        final = clause.parts[-1].phrases
        return len(final) > 1 and final[0].relation == "in" and final[-1].relation == "to"
    if verb.place in ("GarbageCan", "Fridge"):
        return places[0].noun.kind != verb.place
    if any(p.noun.role == "home" for p in part.phrases[part.phrases.index(places[0]) :]):
        return True
    return away and part.objects[0].role == "anything" and places[0].text.startswith("on ")


def _switched(verb: Verb, part: Part) -> tuple[State, ...]:
    """The state that a particle gives: "turn it on", "shut it off", "get the lights out"."""
    switches = verb.action in ("switch", "have", "leave", "be") or verb.states in (("closed",), ("on",))
    fixed = any(noun.kinds and not is_small(noun.kinds) for noun in part.objects)
    if not switches and (verb.action != "put" or (part.phrases and not fixed)):
        return ()
    if "on" in part.particles:
        return ("on",)
    shines = bool(part.objects) and part.objects[0].kind in (*_LAMPS, "Candle")
    dims = part.particles & {"out", "down"} and (
        verb.action == "switch" or verb.states == ("closed",) or (shines and "out" in part.particles)
    )
    return ("off",) if "off" in part.particles or dims else ()


def _require_things(clause: Clause, part: Part) -> None:
    if any(noun.role == "scenery" for noun in part.objects):
        raise VagueError(f'what should be done in "{clause.text}"? Name the things, or a surface to clear')
