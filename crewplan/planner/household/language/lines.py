"""Read a model's lines of the goal language. Errors go back to the model, so none quotes a line."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.goals import bans, clauses
from crewplan.core.goals.checks import faults_in
from crewplan.core.goals.goal import Goal, Labels, Path, selectors_of
from crewplan.core.goals.recipes import rewritten
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.syntax import GoalModel, from_line
from crewplan.core.things import MARKS, PERSON, PIECES_OF, WET, Ability, ability_for
from crewplan.core.validation import at_field, diagnose

_MODELS = [each for each in (*vars(clauses).values(), *vars(bans).values(), Goal) if isinstance(each, type)]
_KEYS = {
    field.alias or name
    for model in _MODELS
    if issubclass(model, GoalModel)
    for name, field in model.model_fields.items()
}
_NOT_A_LINE = (
    "should be key: value pairs with commas between, each key once, and [lists] and {clauses} closed"
)
_DEEPEST, _LONGEST_LINE = 16, 4000


class LineError(ValueError):
    """A fault in a model's lines, with the way to it."""

    def __init__(self, path: Path, problem: str) -> None:
        self.path = tuple(key for key in path if isinstance(key, int) or key in _KEYS)
        self.problem = problem
        super().__init__(at_field(self.path, problem))


def parse_goal(lists: Mapping[str, Sequence[str]]) -> Goal:
    """Parse the lines of `goal`, `order` and `never`. Labels are renamed, since they are free text."""
    data = {key: [_data(line, (key, n)) for n, line in enumerate(lines)] for key, lines in lists.items()}
    try:
        goal = Goal.model_validate(data)
    except ValidationError as error:
        path, problem = diagnose(error, data)
        if problem.startswith("unknown key"):
            problem = "has a key that does not belong there. Put a list in [] and a nested clause in {}"
        raise LineError(tuple(path), re.sub(r" \(found .*|: \[.*", "", problem, flags=re.DOTALL)) from None
    fresh = {label: f"x{number}" for number, label in enumerate(goal.labels(), 1)}

    def renamed(part: GoalModel) -> GoalModel:
        if not isinstance(part, Selector):
            return part
        # In `{type: mug, as: mug}`, the type is no label.
        names = part.type if part.as_ else tuple(fresh.get(name, name) for name in part.type)
        return part.model_copy(update={"type": names, "as_": fresh.get(part.as_ or "")})

    return rewritten(goal, renamed)


def check_goal(goal: Goal, vocabulary: Vocabulary, seen: Collection[str], robots: Collection[str]) -> None:
    """Raise `LineError` for the first unknown word, thing that cannot comply, or contradiction."""
    for path, error in faults_in(goal, vocabulary, [*seen, PERSON], robots):
        raise LineError(path, _unquoted(error))
    labels = goal.labels()
    spellings = {*vocabulary.kinds, *seen, *labels, PERSON}
    for path, part in goal.walk():
        for keys, selector in selectors_of(part):
            if any(not spellings.issuperset((*each.type, *each.likely)) for each in selector.walk()):
                raise LineError(path + keys, "spell types and names as listed, with the same capitals")
        if path[0] != "never" and {"if", "when", "whether"}.isdisjoint(path):
            for keys, problem in _cannot_comply(part, vocabulary, labels):
                raise LineError(path + keys, problem)
    for index, clause in enumerate(goal.goal):
        for other, earlier in enumerate(goal.goal[:index]):
            if _clash(clause, earlier, vocabulary, labels) or _clash(earlier, clause, vocabulary, labels):
                problem = f"cannot hold at the end together with goal[{other}]. Use order, or refuse"
                raise LineError(("goal", index), problem)


def _data(value: Any, path: Path) -> Any:
    """Parse a line, and any that are quoted inside it."""
    if len(path) > _DEEPEST or (isinstance(value, str) and len(value) > _LONGEST_LINE):
        raise LineError(path, "is too long, or nested too deeply")
    try:
        value = from_line(value)
    except ValueError:
        raise LineError(path, _NOT_A_LINE) from None
    if isinstance(value, dict):
        return {key: _data(each, (*path, key)) for key, each in value.items()}
    return [_data(each, (*path, n)) for n, each in enumerate(value)] if isinstance(value, list) else value


def _unquoted(error: InputError) -> str:
    if not isinstance(error, UnknownNameError):
        return re.sub(r"(the label )?\bx[0-9]+\b", "that label", str(error))
    if error.what == "object id":
        return "no object of that name has been seen; give its type"
    return f"unknown {error.what}. Nearest: {', '.join(error.nearest)}. If none is meant, refuse"


def _cannot_comply(part: GoalModel, vocabulary: Vocabulary, labels: Labels) -> Iterator[tuple[Path, str]]:
    def lacking(key: str, selectors: Sequence[Selector], ability: Ability) -> Iterator[tuple[Path, str]]:
        for selector in selectors:
            names = (labels[label] if (label := labels.of(selector)) else selector).type
            kinds = [name if name in vocabulary.kinds else name.rpartition("_")[0] or name for name in names]
            kinds += [PIECES_OF[kind] for kind in kinds if kind in PIECES_OF]
            if kinds and not any(ability in vocabulary.kinds.get(kind, (ability,)) for kind in kinds):
                yield (key,), f"that type lacks the ability '{ability}'"

    match part:
        case clauses.Put():
            yield from lacking("put", part.put, "pickup")
            if part.relation != "next_to":
                yield from lacking(part.relation, part.places, "receptacle")
        case clauses.Hold():
            yield from lacking("hold", [part.hold], "pickup")
        case clauses.Make():
            treated = any(part.state in each.makes for each in vocabulary.treatments)
            if not (treated or part.state in MARKS or vocabulary.verb_for(part.state)):
                yield ("state",), f"nothing makes things {part.state}"
            if part.state != WET:
                yield from lacking("make", part.make, ability_for(part.state))


def _clash(one: GoalModel, other: GoalModel, vocabulary: Vocabulary, labels: Labels) -> bool:
    if isinstance(one, clauses.Nothing):
        return isinstance(other, clauses.Counted | clauses.Prepare) and not getattr(other, "for_", None)
    if not (isinstance(one, clauses.Make) and isinstance(other, clauses.Make)) or one.for_ or other.for_:
        return False
    # Of a bare type, one object may be open and another closed.
    same = [
        each for each in one.make if each in other.make or labels.of(each) in [*map(labels.of, other.make)]
    ]
    return vocabulary.states[one.state] == other.state and any(
        labels.of(each) or (each in other.make and (one.count == "all" or "_" in "".join(each.type)))
        for each in same
    )
