"""From clauses to what the whole order means: steps, with their conditions, and bans."""

from dataclasses import dataclass, field, replace

from crewplan.core.things import ABILITY_FOR, OPPOSITE, WHOLE_OF, Ability
from crewplan.planner.household.reader.checks import check_bans, check_steps, essential
from crewplan.planner.household.reader.referents import SWITCHES, Referent, Referents, spare
from crewplan.planner.household.reader.refusals import refusal
from crewplan.planner.household.reader.steps import Check, Step, Steps
from crewplan.planner.household.reader.syntax import Clause, Noun, Prohibition, Rule, Test
from crewplan.planner.household.reader.words import Lexicon

#: A ban on using one of these covers its other parts too.
_PARTS = {"SinkBasin": ("Sink",), "BathtubBasin": ("Bathtub",)}
#: What "it" must allow, in a ban.
_NEEDS: dict[str, Ability] = {
    "move": "pickup", "put": "pickup", "open": "open", "close": "open", "switch_on": "toggle",
    "switch_off": "toggle", "slice": "slice", "clean": "dirty", "break": "break",
    "fill": "fill", "empty": "fill",
}  # fmt: skip


@dataclass
class Meaning:
    steps: list[Step] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    questions: list[Check] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)


def interpret(parts: list[Clause | Prohibition | Test], lexicon: Lexicon) -> Meaning:
    """Work out what the parts mean together. Raise `RefusalError` if that is unclear or impossible."""
    discourse = _Discourse(lexicon)
    for part in parts:
        if isinstance(part, Clause):
            discourse.order(part)
        elif isinstance(part, Test):
            # An answer is about the start, and an order after it may depend on it.
            if any(isinstance(other, Clause) for other in parts):
                raise refusal("question", part.text)
            discourse.ask(part)
        else:
            discourse.forbid(part)
    meaning = discourse.meaning
    steps = sorted(discourse.steps.all, key=lambda step: step.stage)
    check_steps(steps)
    meaning.steps = essential(steps)
    check_bans(meaning.steps, meaning.rules)
    return meaning


class _Discourse:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self.meaning = lexicon, Meaning()
        self._referents = Referents(lexicon, self.meaning.assumptions)
        self.steps = Steps(lexicon, self._referents, self.meaning.assumptions)
        self._checks: dict[Test, Check | None] = {}

    def order(self, clause: Clause) -> None:
        test, earlier = clause.test, list(self.steps.all)
        if test and test not in self._checks and not test.trails:
            self._checks[test] = self._check(test, earlier)
        steps = self.steps.add(clause)
        if test is None:
            # In "If the mug is dirty, wash it. Put it away.", the condition may or may not reach this far.
            conditional = [step.what for step in earlier if step.only_if]
            if any(step.what in conditional for step in steps) and any(n.is_pronoun for n in clause.things):
                raise refusal("scope", clause.text)
            return
        if test not in self._checks:
            self._checks[test] = None if self._changes_nothing(test, steps) else self._check(test, earlier)
        check = self._checks[test]
        for step in steps:
            if check and step.what is check.what and step.state == "off" and SWITCHES & {*step.what.kinds}:
                step.what = replace(step.what, count=None)  # "if the stove is on, turn it off": every knob
            step.only_if = replace(check, negate=not check.negate) if check and clause.otherwise else check

    def ask(self, test: Test) -> None:
        test.has_else = True  # either answer may be the true one
        self.meaning.questions.append(replace(self._check(test, []), state=test.state, negate=False))

    def _changes_nothing(self, test: Test, steps: list[Step]) -> bool:
        """Whether it is like "turn them off if they are on", which is done just as well without."""
        needless = test.state if test.negate else OPPOSITE.get(test.state or "")
        about_them = all(noun.is_pronoun for noun in test.subjects) and not test.has_else
        return about_them and needless is not None and all(step.state == needless for step in steps)

    def _check(self, test: Test, earlier: list[Step]) -> Check:
        (noun, *others), state, negate = test.subjects, test.state, test.negate
        if others or noun.number or noun.role == "anything" or noun.determiner == "all":
            raise refusal("condition", test.text)
        need = ABILITY_FOR[state] if state else "pickup" if test.place else None
        if not noun.is_pronoun and not self._lexicon.able(noun.name.kinds, need):
            raise refusal("condition", test.text)
        what = self._referents.one(noun, need)
        on = self._referents.one(test.place, "receptacle") if test.place else None
        # A condition is judged on how things were at the start, and on any one thing of the type.
        changed = {kind for step in earlier if step.only_if is None for kind in step.what.kinds}
        unsure = what.doubtful or (what.count is None and (state or on)) or (on and on.doubtful)
        if unsure or changed & {*what.kinds} or what.which:
            raise refusal("condition", test.text)
        what.also = []
        if not test.trails:
            self._referents.remember([what])
        if state == "off" and SWITCHES & {*what.kinds}:  # the stove is off only if no knob is on
            return Check(what, "on", on, not negate)
        if not (negate or test.has_else):  # "it" is then the one of which the condition holds
            what.state, what.on = what.state or state, what.on or on
        return Check(what, state, on, negate)

    def forbid(self, ban: Prohibition) -> None:
        if ban.do == "except":
            self._except(ban)
            return
        if ban.room:
            self.meaning.rules.append(Rule(ban.do, [ban.room], [], ban.text, ban.by))
            return
        what, to = self._kinds(ban.things, ban), self._kinds(ban.places, ban)
        if not what and ban.do == "touch":
            raise refusal("ban", ban.text)
        self.meaning.rules.append(Rule(ban.do, what, to, ban.text, ban.by))
        named = [Referent(noun.text, list(noun.name.kinds)) for noun in ban.things if noun.role == "thing"]
        if len(named) == 1 and not (self.steps.all or ban.things[0].means_all):
            self._referents.remember(named)  # "Don't put the egg in the pan; put it in the pot."
        elif named:
            self._referents.remember(named, aside=True)

    def _kinds(self, nouns: list[Noun], ban: Prohibition) -> list[str]:
        """The types that a ban covers. None at all: anything."""
        kinds: list[str] = []
        for noun in nouns:
            if noun.role == "anything" and len(nouns) == 1:
                return []
            if noun.role == "thing":
                kinds += noun.name.kinds
            elif noun.is_pronoun and ban.do == "slice" and (whole := WHOLE_OF.get(self._latest_kind())):
                kinds.append(whole)  # "toast the bread without slicing it"
            elif noun.is_pronoun:
                need = "receptacle" if nouns is ban.places else _NEEDS.get(ban.do)
                for thing in self._referents.resolve(noun, need):
                    kinds += thing.kinds + thing.also
            else:
                raise refusal("ban", ban.text)
        parts = [part for kind in kinds for part in _PARTS.get(kind, ())]
        return list(dict.fromkeys([*kinds, *(part for part in parts if part in self._lexicon.kinds)]))

    def _latest_kind(self) -> str:
        return self.steps.all[-1].what.kinds[0] if self.steps.all else ""

    def _except(self, ban: Prohibition) -> None:
        steps = [step for step in self.steps.all if step.text == self.steps.all[-1].text]
        for noun in ban.things:
            groups = {s.what for s in steps if s.what.count is None and {*s.what.kinds} & {*noun.name.kinds}}
            # A group that two orders share cannot lose things for one of them alone.
            if not groups or any(
                s.what in groups and s not in steps and s.do == "make" for s in self.steps.all
            ):
                raise refusal("exception", ban.text)
            for group in groups:
                spare(group, noun, ban.text)
