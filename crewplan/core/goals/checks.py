"""Faults that a goal has in any room: unknown words, misused labels, and clauses that contradict a ban."""

from collections.abc import Collection, Iterator

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.goals import clauses
from crewplan.core.goals.bans import PUT, TOUCH, Ban
from crewplan.core.goals.deeds import deed_of
from crewplan.core.goals.goal import Goal, Labels, Path, selectors_of, walk
from crewplan.core.goals.recipes import recipes, with_recipes
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.syntax import GoalModel
from crewplan.core.things import MATERIALS

#: Where a fault is, and what it is.
Fault = tuple[Path, InputError]

MOST_LABELS = 100
MOST_CLAUSES = 300
MOST_DEPTH = 8
MOST_SELECTORS = 1000
_PICKING = ("began", "material", "from_", "room", "near", "which", "except_")


def faults_in(
    goal: Goal, vocabulary: Vocabulary, objects: Collection[str], robots: Collection[str]
) -> Iterator[Fault]:
    """`objects` are the ids or names that the goal may use beside types and its own labels."""
    if too_big := _of_size(goal):
        yield too_big
        return
    labels = goal.labels()
    known = {name.casefold() for name in (*vocabulary.kinds, *objects)}
    given: dict[str, Selector] = {}
    for path, part in goal.walk():
        yield from ((path + keys, error) for keys, error in _of_part(part, path, vocabulary, robots))
        for keys, selector in selectors_of(part):
            errors = [
                *_of_words(selector, labels, known, vocabulary, objects),
                *_of_label(selector, part, labels),
                *_of_filter(selector, isinstance(part, Ban | clauses.Clear), labels),
            ]
            # Models often repeat a label's selector in full, which leaves no doubt.
            if selector.as_ and given.setdefault(selector.as_, selector) != selector:
                errors.append(InputError(f"the label {selector.as_} is given twice. Later, just name it"))
            yield from ((path + keys, error) for error in errors)
    for index, forbidden in enumerate(goal.never):
        if any(getattr(each, "within", None) or getattr(each, "for_", None) for _, each in walk(forbidden)):
            yield ("never", index), InputError("a ban holds at all times, so it takes no within or for")


def _of_size(goal: Goal) -> Fault | None:
    selectors = 0
    for count, (path, part) in enumerate(goal.walk(), 1):
        selectors += sum(1 for _, top in selectors_of(part) for _ in top.walk())
        if selectors > MOST_SELECTORS:
            return path[:1], InputError(
                f"has more than the limit of {MOST_SELECTORS:,} names. Split the task"
            )
        if count > MOST_CLAUSES:
            return path[:1], InputError(f"has more than the limit of {MOST_CLAUSES} clauses. Split the task")
        if sum(isinstance(key, str) for key in path) > MOST_DEPTH:
            return path[:2], InputError(
                f"is nested deeper than the limit of {MOST_DEPTH} clauses. Flatten it"
            )
    dishes = (part for _, part in goal.walk() if isinstance(part, clauses.Prepare))
    if all(dish.prepare in recipes() for dish in dishes) and len(with_recipes(goal).labels()) > MOST_LABELS:
        limit = f"the limit of {MOST_LABELS} labels, with those of its recipes"
        return ("goal",), InputError(f"has more than {limit}. Split the task")
    return None


def _of_part(part: GoalModel, path: Path, vocabulary: Vocabulary, robots: Collection[str]) -> Iterator[Fault]:
    if (robot := getattr(part, "by", None)) and robot not in robots:
        yield ("by",), UnknownNameError("robot", robot, robots)
    match part:
        case clauses.Make() if part.state not in vocabulary.states:
            yield ("state",), UnknownNameError("state", part.state, vocabulary.states)
        case clauses.Prepare() if part.prepare not in recipes():
            yield ("prepare",), UnknownNameError("recipe", part.prepare, recipes())
        case clauses.Whether() | clauses.HowMany() | clauses.Where() if path[0] != "goal" or len(path) > 2:
            yield (), InputError("a question stands by itself in the goal, not inside another clause")
        case clauses.Whether() | clauses.HowMany() | clauses.Where() if part.within:
            yield ("within",), InputError("an answer is not timed, so a question takes no within")
        case clauses.If() if not (part.then or part.else_):
            yield (), InputError("if needs a then or an else")
        case Ban():
            deeds = {TOUCH, *filter(None, map(deed_of, vocabulary.verbs))}
            if part.do not in deeds:
                yield ("do",), UnknownNameError("action", part.do, sorted(deeds))
            elif part.to and part.do != PUT:
                yield ("to",), InputError("only a ban on put takes to")


def _of_words(
    selector: Selector, labels: Labels, known: set[str], vocabulary: Vocabulary, objects: Collection[str]
) -> Iterator[InputError]:
    for each in selector.walk():
        is_label = each is selector and not each.as_ and labels.of(each)
        for name in (*(() if is_label else each.type), *each.likely):
            if name in labels and not each.as_:
                yield InputError(f"the label {name} must stand alone, not in a list or another selector")
            elif name.casefold() not in known:
                is_object = "|" in name or name.rpartition("_")[2].isdigit()
                yield UnknownNameError(
                    *(("object id", name, objects) if is_object else ("type", name, vocabulary.kinds))
                )
        for state in {*each.state, *each.was, *each.began} - vocabulary.states.keys():
            yield UnknownNameError("state", state, vocabulary.states)
        for material in each.material:
            if material.title() not in MATERIALS:
                yield UnknownNameError("material", material, MATERIALS)
        if each.as_ and each is not selector:
            yield InputError(f"give the label {each.as_} in a clause, not inside another selector")


def _of_label(selector: Selector, part: GoalModel, labels: Labels) -> Iterator[InputError]:
    if not (label := labels.of(selector)):
        return
    if not selector.as_ and any(getattr(selector, key) for key in _PICKING):
        yield InputError(f"{label} is one object already. Describe it where its label is given")
    subjects = getattr(part, "put", None) or getattr(part, "make", ())
    if isinstance(part, clauses.Counted) and part.count != 1 and selector in subjects:
        yield InputError(f"the label {label} is one object, so its clause takes no count")


def _of_filter(selector: Selector, only_picks: bool, labels: Labels) -> Iterator[InputError]:
    """Where a selector only picks objects out, nothing can be asked of them."""
    if any(each.was for each in selector.walk() if only_picks or each is not selector):
        yield InputError("was asks for something, and this only picks objects out. Use began")
    if only_picks and selector.state and (label := labels.of(selector)):
        yield InputError(f"state asks nothing of {label} here. Use began where its label is given")
