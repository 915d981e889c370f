"""How clauses bear on each other: sequence, reasons, statements and bans."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import RefusalError
from crewplan.core.things import ABILITY_FOR, OPPOSITE
from crewplan.planner.household.reader.abilities import Abilities, ImpossibleError
from crewplan.planner.household.reader.attachment import Attachment
from crewplan.planner.household.reader.bans import Ban, bans_of, is_ban, spare
from crewplan.planner.household.reader.conditions import Conditions, join_conditions
from crewplan.planner.household.reader.heads import is_small
from crewplan.planner.household.reader.orders import Orders, VagueError
from crewplan.planner.household.reader.referents import FOUND_STATES
from crewplan.planner.household.reader.steps import Step, Steps, means_every_switch
from crewplan.planner.household.reader.syntax import Clause, Part
from crewplan.planner.household.reader.words import Verb


class Discourse:
    """Reads clauses in turn, and ends with their `steps` and `bans`."""

    def __init__(self, vocabulary: Vocabulary, surfaces: tuple[str, ...], in_house: bool) -> None:
        self.ignored: list[str] = []
        self.bans: list[Ban] = []
        #: Why a clause came to nothing. It is the answer if all of them do.
        self.excuse: RefusalError | None = None
        self._abilities = Abilities(vocabulary)
        collector = Steps(self._abilities, self.ignored, in_house)
        self.steps, self._referents = collector.all, collector.referents
        self._attachment = Attachment(self._abilities, surfaces, self.ignored)
        self._orders = Orders(collector, self._attachment, self.ignored)
        self._conditions = Conditions(self._referents)
        self._stage = 0

    def read(self, clauses: list[Clause]) -> None:
        clauses = join_conditions(clauses)
        _share_objects(clauses)
        latest: list[Step] = []
        for before, clause, following in zip([None, *clauses], clauses, [*clauses[1:], None], strict=False):
            opener = before.link if before else ""
            if clause.link.startswith(".") and before and before.mood != "if":
                self._conditions.current = None
            self._stage += clause.link in ("then", "before") or opener == ". after"
            if clause.mood == "if":
                self._conditions.apply(
                    clause, latest if clause.link in ("", ",", "(", "but") else [], following
                )
                continue
            if clause.mood == "otherwise":
                self._conditions.otherwise(clause)
            start = len(self.steps)
            self._clause(clause, following)
            added = self.steps[start:]
            for step in added:
                step.stage, step.only_if = self._stage, self._conditions.current
            if latest and added and (clause.link == "after" or opener == ". before"):
                self._stage += 1
                self._postpone(latest)
            elif (
                latest
                and added
                and clause.mood == "aim"
                and latest[-1].to
                and added[0].what is latest[-1].what
            ):
                self._postpone(latest)  # "put it in the sink to wash it" leaves it in the sink
            latest = added or latest
        _light_what_is_held(self.steps)

    def _postpone(self, steps: list[Step]) -> None:
        for step in steps:
            step.stage = self._stage
            self.steps.remove(step)
        self.steps += steps

    def _clause(self, clause: Clause, following: Clause | None) -> None:
        goes_on = following is not None and following.is_about_them
        if clause.verb.place == "Fridge" and goes_on:
            clause.verb = Verb("change", ("cold",))  # it does not stay in the fridge
        elif clause.verb.action == "gather":
            clause.verb = Verb("put" if clause.parts[-1].having("in") and not goes_on else "take")
        elif clause.verb.action == "lock" and clause.negated:
            clause.verb = Verb("change", ("closed",))
        elif _is_awaited(clause):
            clause.mood = "order"
        if is_ban(clause, self.steps):
            self._ban(clause)
        elif (
            clause.mood == "fact"
            or (clause.mood == "aim" and not self._is_worth_doing(clause))
            or _is_spelt_out(clause, following)
        ):
            self._note(clause)
        else:
            self._order(clause, following)

    def _order(self, clause: Clause, following: Clause | None) -> None:
        start, noted = len(self.steps), len(self.ignored)
        try:
            self._orders.carry_out(clause)
        except RefusalError as error:
            if not self._may_fail(clause, following, error):
                raise
            del self.steps[start:], self.ignored[noted:]
            self.excuse = self.excuse or error
            self._note(clause)
            return
        added = self.steps[start:]
        self.bans += spare(added, [noun for part in clause.parts for noun in part.spared])
        if clause.verb.action == "use" and added and added[-1].do == "visit" and following is None:
            raise RefusalError(f'say what should come of "{clause.text}"')

    def _is_worth_doing(self, aim: Clause) -> bool:
        """Whether a purpose adds to the order. "Open the blinds to brighten the room" asks for no lamp."""
        done = [step for step in self.steps if step.do in ("put", "make")]
        if not done:
            return True
        last = done[-1].state
        if aim.implied:
            return last == "off"
        if not aim.parts[0].objects:
            # What has been put somewhere goes on only with its carrier: "in a pan, to put on the counter".
            placed = [step.to for step in done if step.do == "put"]
            can_go_on = all(place and is_small(tuple(place.kinds)) for place in placed[-1:])
            return aim.verb.action != "examine" and can_go_on
        if aim.verb.states[-1:] in (("hot",), ("cooked",)):  # unless the order has said how
            return not (last == "on" and any(step.to for step in done))
        if aim.verb.action == "examine":
            return last == "on"
        if aim.verb.action == "be":
            return aim.parts[0].state is not None or _places_another(aim.parts[0], done)
        return aim.verb.action not in ("clear", "neaten", "store", "leave", "have", "use", "visit", "lock")

    def _may_fail(self, clause: Clause, following: Clause | None, error: RefusalError) -> bool:
        """Whether a clause that cannot be carried out may be reported instead of refused."""
        if clause.mood == "aim":
            return True
        if following is None:
            link, explained = "", False
        else:
            link, explained = (
                following.link,
                following.link in ("by", ":", ".", ",") or following.mood == "aim",
            )
        objects = [noun for part in clause.parts for noun in part.objects]
        if isinstance(error, ImpossibleError):
            # An apple is never dirty here, so washing it is done already.
            needless = clause.verb.states == ("clean",) and len(objects) == 1
            return needless and (
                link == "by" or not objects[0].kinds or self._abilities.is_portable(objects[0])
            )
        if isinstance(error, VagueError) and clause.verb.action == "put":
            return link in ("by", ":") or (
                following is not None and following.is_about_them and following.verb.action == "put"
            )
        return isinstance(error, VagueError) and explained

    def _ban(self, clause: Clause) -> None:
        part = clause.parts[0]
        about_the_end = clause.negated and clause.verb.action in ("leave", "be") and part.objects
        if about_the_end and part.state is not None and part.state in OPPOSITE:
            # "Do not leave the fridge open" asks for it to be closed.
            wanted = [
                Part(one.objects, one.phrases, results=[OPPOSITE[one.state or part.state]])
                for one in clause.parts
                if (one.state or part.state) in OPPOSITE
            ]
            self._orders.carry_out(replace(clause, verb=Verb("be"), parts=wanted))
        elif about_the_end and "out" in part.particles:  # "do not leave it out" forbids no work on it
            self._note(clause)
        elif about_the_end and part.objects[0].role == "anything" and part.phrases:
            # "Leave nothing on the table" asks for it to be cleared, if nothing else has.
            if self.steps:
                self.ignored.append(clause.text)
            else:
                cleared = Part(part.phrases[0].nouns, part.phrases[1:])
                self._orders.carry_out(replace(clause, verb=Verb("clear"), parts=[cleared]))
        else:
            switched = part.state if part.state in ("on", "off") else None
            state = next(iter(clause.verb.states), switched)
            need = ABILITY_FOR[state] if state else None
            for noun in part.objects:
                # "Without breaking it, move the vase" needs no ban, as nothing is broken unasked.
                refers = noun.pronoun and (state != "broken" or self._referents.latest())
                if refers and clause.verb.action != "touch" and clause.verb.place != "Floor":
                    with suppress(ImpossibleError):  # the ban then holds for everything
                        noun.kinds = tuple(self._referents.resolve(noun, need, "object")[0].kinds[:1])
            self.bans += bans_of(clause, self.ignored)
            if not self.steps:
                self._introduce(clause)

    def _note(self, clause: Clause) -> None:
        self.ignored.append(clause.text)
        self._introduce(clause)

    def _introduce(self, clause: Clause) -> None:
        """Give "it" and "them" the clause's things to stand for."""
        for part in clause.parts:
            things = [
                noun
                for noun in part.objects
                if noun.role in ("thing", "anything") and noun.text != "something"
            ]
            if part.state in ("dirty", "open", "on") and not clause.negated:
                for noun in things:
                    noun.found = part.state
            self._attachment.describe(
                Part(list(things)), [p for p in part.phrases if p.noun.kinds or p.noun.role == "scenery"]
            )
            for noun in things:
                noun.many |= noun.found == "on" and means_every_switch(noun)
            self._referents.remember(
                "object", [one for noun in things for one in self._referents.resolve(noun, None, "object")]
            )


def _places_another(part: Part, done: list[Step]) -> bool:
    """Whether "ensuring that a pot is on the stove" gives a place to a thing that has none yet."""
    placed = {kind for step in done if step.do == "put" for kind in step.what.kinds}
    is_new = all(is_small(noun.kinds) and noun.kind not in placed for noun in part.objects)
    return is_new and any(phrase.noun.kinds and not phrase.describes for phrase in part.having("in"))


def _light_what_is_held(steps: list[Step]) -> None:
    """In "pick up the clock and turn on the light", the light is a lamp to see it by, if there is one."""
    if any(step.do == "hold" for step in steps) and not any(step.do == "put" for step in steps):
        for step in steps:
            if step.state == "on" and step.what.count == 1:
                step.what.kinds.sort(key=lambda kind: kind == "LightSwitch")


def _is_spelt_out(clause: Clause, following: Clause | None) -> bool:
    """Whether the next clause names all that is to go: "clear the desk by putting the pens in the box"."""
    if not (following and following.link == "by" and clause.verb.action in ("clear", "neaten")):
        return False
    named = [noun for part in following.parts for noun in part.objects]
    return (
        following.verb.action == "put"
        and bool(named)
        and all(noun.kinds and not noun.category for noun in named)
    )


def _is_awaited(clause: Clause) -> bool:
    """Whether it waits for a state that only the robots can bring about: "after it has been washed"."""
    is_made = clause.parts[0].state not in (None, *FOUND_STATES)
    return clause.mood == "fact" and clause.link.endswith("after") and is_made and not clause.negated


def _share_objects(clauses: list[Clause]) -> None:
    """Give "wash" its object in "wash and slice the apple"."""
    for index in reversed(range(len(clauses) - 1)):
        clause, following = clauses[index : index + 2]
        part, later = clause.parts[0], following.parts[0]
        bare = not (part.objects or part.phrases) and clause.verb.action not in ("visit", "wait")
        opens = clause.link == "." or not any(
            one.parts[0].objects for one in clauses[:index] if one.verb.action != "visit"
        )
        is_caution = clause.negated and following.link == ","  # "taking care not to spill, move the mug"
        if (
            bare
            and opens
            and not is_caution
            and following.link in ("and", ",", "then")
            and not following.is_about_them
        ):
            part.objects = later.objects
            later.objects = [replace(deepcopy(noun), new=False, states=[]) for noun in part.objects]
