"""How clauses bear on each other: sequence, conditions, reasons and bans."""

from copy import deepcopy
from dataclasses import replace

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import RefusalError
from crewplan.core.things import ABILITY_FOR, OPPOSITE, State
from crewplan.planner.household.lexicon import usual_places
from crewplan.planner.household.reader.abilities import Abilities, ImpossibleError
from crewplan.planner.household.reader.attachment import Attachment
from crewplan.planner.household.reader.bans import Ban, bans_of, spare
from crewplan.planner.household.reader.orders import Orders, VagueError
from crewplan.planner.household.reader.steps import Step, Steps, Test
from crewplan.planner.household.reader.syntax import Clause, Part
from crewplan.planner.household.reader.words import Verb


class Discourse:
    """Reads clauses in turn, and ends with their `steps` and `bans`."""

    def __init__(self, vocabulary: Vocabulary, surfaces: tuple[str, ...]) -> None:
        self.ignored: list[str] = []
        self.bans: list[Ban] = []
        #: Why a clause came to nothing. It is the answer if all of them do.
        self.excuse: RefusalError | None = None
        self._abilities = Abilities(vocabulary)
        self._steps = Steps(self._abilities, self.ignored)
        self._attachment = Attachment(self._abilities, surfaces, self.ignored)
        self._orders = Orders(self._steps, self._attachment, self.ignored)
        self._stage = 0
        self._test: Test | None = None
        self._last_test: Test | None = None

    @property
    def steps(self) -> list[Step]:
        return self._steps.all

    def read(self, clauses: list[Clause]) -> None:
        _share_objects(clauses)
        previous: list[Step] = []
        for index, clause in enumerate(clauses):
            following = clauses[index + 1] if index + 1 < len(clauses) else None
            if clause.link.startswith(".") and index and clauses[index - 1].mood != "if":
                self._test = None
            self._stage += (
                clause.link in ("then", "before") or clauses[index - 1].link == ". after" and index > 0
            )
            start = len(self.steps)
            if clause.mood == "if":
                self._condition(clause, previous if clause.link in ("", ",", "(", "but") else [], following)
                continue
            if clause.mood == "otherwise":
                if self._last_test is None:
                    raise RefusalError(f'"{clause.text}" follows no "if"')
                self._test = replace(self._last_test, negate=not self._last_test.negate)
            self._clause(clause, following)
            added = self.steps[start:]
            for step in added:
                step.stage, step.only_if = self._stage, self._test
            comes_first = clause.link == "after" or index > 0 and clauses[index - 1].link == ". before"
            if (
                previous
                and added
                and (
                    comes_first
                    or clause.mood == "aim"
                    and added[0].do == "make"
                    and previous[-1].do == "put"
                    and added[0].what is previous[-1].what
                )
            ):
                self._move_before(added, previous, comes_first)
            previous = added or previous

    def _move_before(self, added: list[Step], previous: list[Step], staged: bool) -> None:
        self._stage += staged
        for step in previous:
            step.stage = self._stage
        self.steps[:] = [step for step in self.steps if step not in previous] + previous

    def _clause(self, clause: Clause, following: Clause | None) -> None:
        if (
            clause.verb.action == "refrigerate"
            and _is_about_them(following)
            and following
            and following.mood == "order"
        ):
            clause.verb = Verb("change", ("cold",))  # it does not stay in the fridge
        if self._is_ban(clause):
            self._ban(clause)
        elif clause.mood == "fact":
            self._fact(clause)
        elif clause.mood == "aim" and not self._is_worth_doing(clause):
            self.ignored.append(clause.text)
        else:
            start, noted = len(self.steps), len(self.ignored)
            try:
                self._orders.carry_out(clause)
            except RefusalError as error:
                if not self._may_fail(clause, following, error):
                    raise
                del self.steps[start:], self.ignored[noted:]
                self.ignored.append(clause.text)
                self.excuse = self.excuse or error
                self._fact(clause, noted=True)
                return
            self.bans += spare(self.steps[start:], [noun for part in clause.parts for noun in part.spared])
            if (
                clause.verb.action == "use"
                and self.steps[start:]
                and self.steps[-1].do == "visit"
                and following is None
            ):
                raise RefusalError(f'say what should come of "{clause.text}"')

    def _is_worth_doing(self, aim: Clause) -> bool:
        """Whether a purpose adds to the order. "Open the blinds to brighten the room" asks for no lamp."""
        done = [step for step in self.steps if step.do in ("put", "make")]
        if aim.verb.states[-1:] in (("hot",), ("cooked",)) or aim.implied:
            spelt_out = any(step.to for step in done) and done[-1].state == "on"
            if spelt_out:
                return False
        if aim.implied or aim.verb.action in (
            "clear",
            "store",
            "leave",
            "have",
            "be",
            "examine",
            "use",
            "visit",
        ):
            states = any(part.results or part.particles for part in aim.parts) and aim.verb.action == "be"
            return (
                not done
                or states
                or aim.verb.action == "examine"
                and done[-1].state == "on"
                or aim.implied
                and done[-1].state == "off"
            )
        return True

    @staticmethod
    def _may_fail(clause: Clause, following: Clause | None, error: RefusalError) -> bool:
        """Whether a clause that cannot be carried out may be reported instead of refused."""
        if clause.mood == "aim":
            return True
        needless = isinstance(error, ImpossibleError) and clause.verb.states == ("clean",)
        spelt_out = following is not None and (
            following.link in ("by", ":", ".", ",") or following.mood == "aim"
        )
        if needless:
            return len(clause.parts[0].objects) == 1 and (spelt_out or _is_portable_washing(clause))
        return (
            isinstance(error, VagueError)
            and spelt_out
            and (following is not None and following.link != "." or clause.verb.action != "put")
        )

    def _is_ban(self, clause: Clause) -> bool:
        if clause.negated:
            return clause.mood != "fact"
        part = clause.parts[0]
        if "alone" in part.particles:
            return True
        if (
            clause.verb.action != "leave"
            or part.results
            or part.particles & {"on", "off"}
            or not part.objects
        ):
            return False
        swept = any(
            step.what.count == "all"
            and (not step.what.kinds or set(step.what.kinds) & set(part.objects[0].kinds))
            for step in self.steps
        )
        return bool(part.objects[0].kinds) and (swept or clause.link == "but" or not part.phrases)

    def _ban(self, clause: Clause) -> None:
        part = clause.parts[0]
        state = _stated(part)
        if clause.negated and state in OPPOSITE and clause.verb.action in ("leave", "be") and state:
            # "Do not leave the fridge open" asks for it to be closed.
            self._orders.carry_out(
                replace(clause, verb=Verb("be"), parts=[Part(part.objects, results=[OPPOSITE[state]])])
            )
        elif (
            clause.negated
            and clause.verb.action in ("leave", "be")
            and part.objects
            and part.objects[0].role == "anything"
            and part.phrases
        ):
            self._orders.carry_out(
                replace(clause, verb=Verb("clear"), parts=[Part(part.phrases[0].nouns, part.phrases[1:])])
            ) if not self.steps else self.ignored.append(clause.text)
        else:
            need = ABILITY_FOR[clause.verb.states[0]] if clause.verb.states else None
            for noun in part.objects:
                if noun.pronoun and (self.steps or self._steps.referents.latest_is_portable()):
                    noun.kinds = (
                        tuple(self._steps.referents.resolve(noun, need, "object")[0].kinds[:1])
                        if clause.verb.action != "touch" or not self.steps
                        else ()
                    )
            self.bans += bans_of(clause, self.ignored)

    def _fact(self, clause: Clause, noted: bool = False) -> None:
        """A statement gives "it" and "them" something to stand for."""
        if not noted:
            self.ignored.append(clause.text)
        for part in clause.parts:
            things = [noun for noun in part.objects if noun.kinds]
            for noun in things:
                noun.found = (
                    _stated(part) if _stated(part) in ("dirty", "open", "on") and not clause.negated else None
                )
            self._attachment.describe(things, [p for p in part.phrases if p.nouns[0].kinds], part)
            referents = self._steps.referents
            referents.remember(
                "object", [one for noun in things for one in referents.resolve(noun, None, "object")]
            )

    def _condition(self, clause: Clause, before: list[Step], following: Clause | None) -> None:
        """Apply an "if" to the steps before it in its sentence, or else to those that follow."""
        part, state = clause.parts[0], _stated(clause.parts[0])
        trails = bool(before) and (
            following is None or following.link not in ("", ",") or following.mood == "otherwise"
        )
        if len(clause.parts) > 1 or not part.objects or clause.verb.action not in ("be", "switch", "leave"):
            raise RefusalError(f'I can only test one state or place, which "{clause.text}" is not')
        if (
            trails
            and state
            and part.objects[0].pronoun
            and all(step.state == (state if clause.negated else OPPOSITE.get(state)) for step in before)
        ):
            return  # "turn it off if it is on"
        referents = self._steps.referents
        things = [
            one
            for noun in part.objects
            for one in referents.resolve(noun, ABILITY_FOR[state] if state else None, "object")
        ]
        places = [p.nouns[0] for p in part.phrases if p.nouns[0].kinds or p.nouns[0].pronoun]
        if any(p.relation != "in" for p in part.phrases if p.nouns[0].kinds) or len(places) > 1:
            raise RefusalError(f'I can only test whether something is in or on a place, not "{clause.text}"')
        on = referents.resolve(places[0], "receptacle", "source", tuple(things))[0] if places else None
        referents.remember("source", [on] if on else [])
        referents.remember("object", things)
        wanted = OPPOSITE.get(state) if clause.negated and state else state
        if (
            all(thing.count == "all" for thing in things)
            and (wanted or not clause.negated)
            and not (on and clause.negated)
            and (not trails or all(step.what in things for step in before))
            and (trails or _is_about_them(following))
        ):
            for thing in things:  # "wash the mugs if they are dirty" picks some out
                thing.state, thing.on = wanted or thing.state, on or thing.on
            return
        if len(things) > 1:
            if not trails and state and following and _is_about_them(following):
                return
            raise RefusalError(f'I can only test one thing at a time, not "{clause.text}"')
        if not clause.negated:
            things[0].state, things[0].on = things[0].state or state, things[0].on or on
        self._last_test = Test(things[0], state, on, clause.negated)
        for step in before if trails else ():
            step.only_if = self._last_test
        self._test = None if trails else self._last_test


def _is_about_them(clause: Clause | None) -> bool:
    return clause is not None and all(noun.pronoun for noun in clause.parts[0].objects)


def _is_portable_washing(clause: Clause) -> bool:
    noun = clause.parts[0].objects[0]
    return noun.pronoun or bool(noun.kinds and usual_places(noun.kinds[0]))


def _stated(part: Part) -> State | None:
    switched: list[State] = [state for state in ("on", "off") if state in part.particles]
    return next(iter(part.results + switched), None)


def _share_objects(clauses: list[Clause]) -> None:
    """Give "wash" its object in "wash and slice the apple"."""
    for clause, following in reversed(list(zip(clauses, clauses[1:], strict=False))):
        part, later = clause.parts[0], following.parts[0]
        bare = not part.objects and not part.phrases and clause.verb.action not in ("visit", "wait")
        if (
            bare
            and later.objects
            and following.link in ("and", ",", "then")
            and not later.objects[0].pronoun
            and not any(
                one.parts[0].objects
                for one in clauses[: clauses.index(clause)]
                if one.verb.action != "visit" and clause.link != "."
            )
        ):
            part.objects = later.objects
            later.objects = [replace(deepcopy(noun), new=False, states=[]) for noun in part.objects]
