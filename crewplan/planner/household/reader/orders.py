"""The meaning of each kind of verb."""

from dataclasses import replace

from crewplan.core.errors import RefusalError
from crewplan.core.things import CONTAINERS, State
from crewplan.planner.household.reader.abilities import ImpossibleError
from crewplan.planner.household.reader.attachment import Attachment
from crewplan.planner.household.reader.steps import Steps
from crewplan.planner.household.reader.syntax import Clause, Mention, Part, Phrase

_LAMPS = ("DeskLamp", "FloorLamp", "LightSwitch")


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
        for index, part in enumerate(clause.parts):
            if not part.objects and action not in ("visit", "examine", "wait"):
                part.objects = [Mention(role="it")]
            if action == "switch" and not part.particles:
                part.particles = next((p.particles for p in clause.parts if p.particles), set())
            self._part(clause, part, last=index == len(clause.parts) - 1)

    def _part(self, clause: Clause, part: Part, last: bool) -> None:
        action, states = clause.verb.action, clause.verb.states
        switched = self._switched(action, states, part)
        if action == "wait":
            return
        if switched or part.results:
            self._change(clause, part, switched or states)
        elif action in ("clear", "stock") or self._is_about_contents(action, states, part):
            self._contents(clause, part)
        elif action == "change":
            self._change(clause, part, states)
        elif action in ("examine", "visit", "use"):
            self._attend(clause, part)
        elif action in ("switch", "touch") and not any(p.relation == "to" for p in part.phrases):
            raise VagueError(
                f'say what should come of "{clause.text}", such as "turn it on" or "turn it off"'
            )
        else:
            self._move(clause, part, last)

    @staticmethod
    def _switched(action: str, states: tuple[State, ...], part: Part) -> tuple[State, ...]:
        if action not in ("switch", "have", "leave", "be", "put") and states[:1] not in (
            ("closed",),
            ("on",),
        ):
            return ()
        if action == "put" and part.phrases:
            return ()
        if "on" in part.particles:
            return ("on",)
        off = {"off", "out", "down"} if action == "switch" else {"off", "out"}
        lights = bool(part.objects) and part.objects[0].kinds[:1] in (
            ("LightSwitch",),
            ("Candle",),
            ("DeskLamp",),
        )
        return (
            ("off",)
            if "off" in part.particles or part.particles & off and (lights or action == "switch")
            else ()
        )

    def _is_about_contents(self, action: str, states: tuple[State, ...], part: Part) -> bool:
        """Whether the object is a place whose contents move, as in "empty the fridge"."""
        noun = part.objects[0] if part.objects else Mention()
        place = self._abilities.is_place(noun)
        fixed = place and not self._abilities.is_portable(noun)
        if (
            states == ("filled",)
            or action == "put"
            and place
            and not any(p.relation in ("in", "to") for p in part.phrases)
        ):
            return any(
                p.relation == "with"
                and (self._abilities.is_portable(p.nouns[0]) or p.nouns[0].role in ("anything", "them"))
                for p in part.phrases
            )
        if states == ("empty",):
            return place and not self._abilities.able(noun.kinds[:1], "fill")
        return fixed and action == "store"

    def _contents(self, clause: Clause, part: Part) -> None:
        """Clear a place, or fill one."""
        loads = [p for p in part.phrases if p.relation in ("with", "of") and p.nouns[0].role != "scenery"]
        if clause.verb.action in ("stock", "put") or clause.verb.states == ("filled",):
            if not loads:
                raise VagueError(f'"{clause.text}" with what?')
            rest = [p for p in part.phrases if p is not loads[0]]
            turned = Part(loads[0].nouns, [Phrase("to", part.objects), *rest])
            self._steps.put(turned.objects, self._attachment.destination(turned, loose=True))
            part.spared += turned.spared
            return
        part.phrases = [p for p in part.phrases if p not in loads]
        places = [noun for noun in part.objects if self._is_cleared(noun, part)]
        chain = self._attachment.destination(
            part, loose=not places and any(p.relation == "from" for p in part.phrases)
        )
        if any(noun.role == "scenery" for noun in part.objects):
            raise VagueError(
                f'what should be moved in "{clause.text}"? Name the things, or a surface to clear'
            )
        things = [noun for noun in part.objects if noun not in places]
        for place in places:
            cargo = (
                loads[0].nouns if loads else [Mention(f"what is on {place.text}", role="anything", many=True)]
            )
            things += [replace(noun, on=[place]) for noun in cargo]
        self._steps.put(things, chain)

    def _is_cleared(self, noun: Mention, part: Part) -> bool:
        if noun.role == "it":
            return not self._steps.referents.latest_is_portable()
        return self._abilities.is_place(noun) and (
            not self._abilities.is_portable(noun)
            or not noun.many
            and not part.phrases
            and "away" not in part.particles
            and len(part.objects) == 1
        )

    def _change(self, clause: Clause, part: Part, states: tuple[State, ...]) -> None:
        if part.results == ["empty"] and self._is_about_contents("", ("empty",), part):
            self._contents(clause, part)
            return
        means = [p for p in part.phrases if self._is_means(p, states)]
        self._ignored += [p.text for p in means if p.nouns[0].kinds[:1] not in (("Microwave",), ("Fridge",))]
        part.phrases = [p for p in part.phrases if p not in means]
        if any(noun.role == "scenery" for noun in part.objects):
            raise VagueError(f'what should be done in "{clause.text}"? Name the things')
        placed = (
            clause.verb.action in ("put", "be", "leave", "have")
            and bool(part.results)
            and all(self._abilities.is_portable(noun) for noun in part.objects)
        )
        chain = (
            self._attachment.destination(part, loose=placed)
            if placed or states[:1] in (("sliced",), ("empty",))
            else []
        )
        if not (placed or states[:1] in (("sliced",), ("empty",))):
            self._attachment.describe_all(part)
        for noun in part.objects:
            noun.contents, noun.near = [], noun.near or next(iter(noun.contents), None)
        for choice in [(state,) for state in part.results] or [states]:
            self._steps.make(part.objects, choice)
        if chain and states != ("empty",):
            self._steps.put([Mention(role="it")], chain)

    def _is_means(self, phrase: Phrase, states: tuple[State, ...]) -> bool:
        """Whether a phrase says how a state comes about: "with a knife", "in the microwave"."""
        noun = phrase.nouns[0]
        if phrase.describes or phrase.relation in ("except", "namely"):
            return False
        if (
            phrase.relation == "using"
            or phrase.relation == "with"
            and (
                not noun.kinds
                or states[:1] in (("sliced",), ("clean",), ("broken",))
                or not self._abilities.is_portable(noun)
            )
        ):
            return True
        appliances = {"Microwave", "Fridge", "StoveBurner", "Toaster", "Faucet", "CoffeeMachine"}
        if states[:1] == ("filled",):
            return noun.kinds[:1] in (("Faucet",), ("SinkBasin",), ("CoffeeMachine",))
        if states[:1] == ("cold",):
            return phrase.relation == "in" and noun.kinds[:1] == ("Fridge",)
        return (
            states[:1] in (("hot",), ("cooked",))
            and phrase.relation == "in"
            and bool((appliances - {"Fridge"}).intersection(noun.kinds))
        )

    def _attend(self, clause: Clause, part: Part) -> None:
        """Go to, look at or use something. Whatever is looked at by a lamp is held up to it."""
        action = clause.verb.action
        if action == "examine" and self._by_lamp(part):
            return
        if not part.objects:
            leading = next((p for p in part.phrases if p.nouns[0].role not in ("scenery", "home")), None)
            if leading is None:
                self._ignored.append(clause.text)
                return
            part.objects, part.phrases = leading.nouns, part.phrases[part.phrases.index(leading) + 1 :]
        part.objects = [noun for noun in part.objects if noun.role != "scenery"]
        self._attachment.describe_all(part)
        if action == "examine" and all(
            noun.pronoun or self._abilities.is_portable(noun) for noun in part.objects
        ):
            try:
                self._steps.hold(part.objects)
            except ImpossibleError:
                self._steps.visit(part.objects)
        elif (
            action == "use"
            and part.objects
            and part.objects[0].kinds[:1]
            and part.objects[0].kinds[0] in _LAMPS
        ):
            self._steps.make(part.objects, ("on",))
        elif part.objects:
            self._steps.visit(part.objects)

    def _by_lamp(self, part: Part) -> bool:
        lit = [p for p in part.phrases if p.nouns[0].kinds[:1] and p.nouns[0].kinds[0] in _LAMPS]
        if not lit or lit[0].describes and lit[0].relation != "with":
            return False
        index = part.phrases.index(lit[-1])
        lamp = lit[-1].nouns[0]
        if lamp.kinds[0] == "LightSwitch":
            lamp.kinds = _LAMPS
        self._attachment.describe([lamp], part.phrases[index + 1 :], part)
        part.phrases = [p for p in part.phrases[:index] if p not in lit]
        self._attachment.describe_all(part)
        self._steps.hold(part.objects or [Mention(role="it")])
        self._steps.make([lamp], ("on",))
        return True

    def _move(self, clause: Clause, part: Part, last: bool) -> None:
        action = clause.verb.action
        takes = (
            action in ("take", "remove")
            or action == "have"
            and not any(p.relation == "in" for p in part.phrases)
        )
        if action in ("take", "have") and self._by_lamp_only(part):
            return
        opened = [step.what for step in self._steps.all[-1:] if step.state == "open"]
        if (
            takes
            and opened
            and opened[0].kinds[:1]
            and opened[0].kinds[0] in CONTAINERS
            and all(noun.kinds for noun in part.objects)
        ):
            if not any(p.relation in ("from", "in") for p in part.phrases):
                part.phrases.insert(0, Phrase("from", [Mention("there", role="there")]))
        away = bool(part.particles & {"away", "back"})
        if action in ("discard", "put") and (
            action == "discard"
            or clause.text.split()[0].startswith(("throw", "toss", "chuck", "threw"))
            and part.particles & {"away", "out"}
        ):
            action = "discard"
        gathers = (
            clause.text.startswith(("gather", "collect"))
            and last
            and any(p.relation == "in" and self._abilities.is_carrier(p.nouns[0]) for p in part.phrases)
        )
        removes = (
            action == "remove"
            or "off" in part.particles
            or any(p.relation == "from" and p.text.startswith("off") for p in part.phrases)
        )
        moves_from = any(p.relation == "from" for p in part.phrases)
        loose = (not takes or gathers) and not self._only_locates(clause, part, last, away)
        chain = self._attachment.destination(part, loose=loose)
        objects, self._waiting = self._waiting + part.objects, []
        if not chain and not last and not (away or "down" in part.particles):
            self._waiting = objects
        elif chain:
            if action == "store" or away:
                chain[0].many |= not (chain[0].which or chain[0].near) and any(noun.many for noun in objects)
            self._steps.put(objects, chain)
        elif action == "discard":
            self._steps.put(objects, [Mention("the bin", kinds=("GarbageCan",))])
        elif action == "refrigerate":
            self._steps.put(objects, [Mention("the fridge", kinds=("Fridge",))])
        elif action == "drop":
            self._steps.put(objects, [Mention("the floor", kinds=("Floor",))])
        elif action == "store" or away or removes or (moves_from and not takes):
            self._steps.put(objects, [])
        elif takes:
            self._steps.hold(objects)
        else:
            self._steps.put(objects, [self._last_place(clause, objects)])

    def _by_lamp_only(self, part: Part) -> bool:
        """Whether something is held up to a lamp, as against picked up from beside one."""
        return any(
            p.relation in ("to", "under", "in", "with")
            and p.nouns[0].kinds[:1]
            and p.nouns[0].kinds[0] in _LAMPS
            for p in part.phrases
        ) and self._by_lamp(part)

    def _only_locates(self, clause: Clause, part: Part, last: bool, away: bool) -> bool:
        """Whether "on the table" says where things are, in an order that needs no destination."""
        places = [p for p in part.phrases if p.relation == "in" and p.nouns[0].kinds and not p.describes]
        if len(places) != 1:
            return False
        if not last:
            # "The pen on the desk and the book on the bed into the box."
            final = clause.parts[-1].phrases
            return len(final) > 1 and final[0].relation == "in" and final[-1].relation == "to"
        if (
            clause.verb.action == "discard"
            or clause.text.startswith(("throw", "toss"))
            and part.particles & {"away", "out"}
        ):
            return places[0].nouns[0].kinds[0] != "GarbageCan"
        if any(p.nouns[0].role == "home" for p in part.phrases[part.phrases.index(places[0]) :]):
            return True
        return (
            (away or clause.verb.action == "store")
            and part.objects[0].role == "anything"
            and places[0].text.startswith("on ")
        )

    def _last_place(self, clause: Clause, objects: list[Mention]) -> Mention:
        """Where "put it down" means: at the place last gone to, if the order names one."""
        for noun in objects:
            self._steps.referents.resolve(noun, "pickup", "object")
        steps = self._steps.all
        if (
            not steps
            or not (steps[-1].do == "visit" or steps[-1].to)
            or not self._steps.referents.can(steps[-1].to or steps[-1].what, "receptacle")
        ):
            raise VagueError(f'where should it go, in "{clause.text}"? Name a place, or say "put it away"')
        return Mention("there", role="there")
