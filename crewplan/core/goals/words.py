"""Clauses in plain English, for people."""

from collections.abc import Iterable

from crewplan.core.goals import clauses
from crewplan.core.goals.bans import TOUCH, Ban, KeepOut
from crewplan.core.goals.goal import Labels
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.syntax import GoalModel

_PREPOSITIONS = {"in": "in or on", "inside": "inside", "on_top": "on top of", "next_to": "next to"}


class Words:
    """Puts the parts of one goal into words. A label is told as the kind of object that it stands for."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    def statement(self, part: GoalModel) -> str:
        """What is so when a clause holds, or what is done when a ban is broken."""
        text = self._statement(part)
        if isinstance(part, clauses.Effect):
            text += f", by {part.by}" if part.by else ""
            text += f", for {part.for_:g} s" if part.for_ else ""
        within = part.within if isinstance(part, clauses.BaseClause) else None
        return f"{text}, within {within:g} s" if within else text

    def denial(self, part: GoalModel) -> str:
        """What is so when a clause does not hold."""
        match part:
            case clauses.Exists():
                return f"there is no {self.thing(part.exists)}"
            case clauses.Clear():
                return f"{self.thing(part.clear)} is not clear"
            case clauses.Put() | clauses.Make() if len(part.subjects) == 1:
                thing, aim = self.thing(part.subjects[0]), self.aim(part)
                if part.count in (1, "all"):
                    return f"{'no' if part.count == 1 else 'not every'} {thing} is {aim}"
                return f"fewer than {part.count} of {thing} are {aim}"
        return f"it is not true that {self.statement(part)}"

    def act(self, ban: Ban | KeepOut) -> str:
        """What a ban forbids, to follow "to"."""
        if isinstance(ban, KeepOut):
            return f"enter the {ban.enter}"
        deed = "handle" if ban.do == TOUCH else ban.do.replace("_", " ")
        return f"{deed} {self.any_of(ban.what) or 'anything'}{self._phrase(' in or on', ban.to)}"

    def aim(self, clause: clauses.Effect) -> str:
        """What an effect asks of each of its objects, to follow "is"."""
        match clause:
            case clauses.Put(relation="room"):
                return f"in the {clause.room}"
            case clauses.Put(relation="away"):
                return "put away"
            case clauses.Put():
                sharing = ", all in one" * clause.together + ", each in its own" * clause.apart
                return f"{_PREPOSITIONS[clause.relation]} {self.any_of(clause.places)}{sharing}"
            case clauses.Make():
                liquid = f" with {clause.liquid}" if clause.liquid else ""
                return f"{clause.state}{liquid}{self._phrase(', using', clause.using)}"
            case clauses.Clear():
                return f"off {self.thing(clause.clear)}"
            case clauses.Hold():
                return f"held{self._phrase(' near', clause.near)}"
        return "within a robot's reach"

    def thing(self, selector: Selector) -> str:
        label = self._labels.of(selector)
        own = self._labels[label] if label and not selector.as_ else selector
        adjectives = (own.which, *own.began, *selector.state, "/".join(own.material).lower())
        text = " ".join(filter(None, (*adjectives, " or ".join(own.type) or "thing")))
        text += self._phrase(" from", own.from_) + self._phrase(" near", own.near)
        text += f" in the {own.room}" if own.room else ""
        text += f" that has been {' and '.join(selector.was)}" if selector.was else ""
        return text + self._phrase(" other than", own.except_)

    def any_of(self, selectors: Iterable[Selector]) -> str:
        return " or ".join(map(self.thing, selectors))

    def _phrase(self, opening: str, selectors: tuple[Selector, ...]) -> str:
        return f"{opening} {self.any_of(selectors)}" if selectors else ""

    def _joined(self, parts: Iterable[GoalModel], word: str = "and") -> str:
        return f", {word} ".join(map(self.statement, parts))

    def _statement(self, part: GoalModel) -> str:
        match part:
            case clauses.Put() | clauses.Make():
                count = {1: "", "all": "every "}.get(part.count, f"{part.count} of ")
                things = " and ".join(count + self.thing(subject) for subject in part.subjects)
                return f"{things} {'are' if part.subjects[1:] else 'is'} {self.aim(part)}"
            case clauses.Hold(hold=subject) | clauses.Visit(visit=subject):
                return f"{self.thing(subject)} is {self.aim(part)}"
            case clauses.Clear():
                return f"{self.thing(part.clear)} is clear"
            case clauses.Exists():
                return f"there is some {self.thing(part.exists)}"
            case clauses.Either():
                return f"either {self._joined(part.either, 'or')}"
            case clauses.All():
                return self._joined(part.all)
            case clauses.Once():
                return f"at some time {self.statement(part.once)}"
            case clauses.Order():
                return self._joined(part.order, "then")
            case clauses.If():
                otherwise = f"; if not, {self._joined(part.else_)}" if part.else_ else ""
                return f"if {self.statement(part.if_)}, {self._joined(part.then) or 'nothing'}{otherwise}"
            case clauses.When():
                return f"when {self.statement(part.when)}, {self._joined(part.then)}"
            case clauses.Whether():
                return f"the team says whether {self.statement(part.whether)}"
            case clauses.HowMany():
                return f"the team says how many of {self.thing(part.how_many)} there are"
            case clauses.Where():
                return f"the team says where {self.thing(part.where)} is"
            case clauses.Prepare():
                return f"{part.count} {part.prepare} is made{self._phrase(' and served on', part.in_)}"
            case KeepOut():
                return f"{part.by or 'a robot'} enters the {part.enter}"
            case Ban():
                return f"{part.by or 'a robot'} is to {self.act(part)}"
        return "nothing is changed"
