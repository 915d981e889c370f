"""The format of a household suite, and the checked cases that its file describes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, Tag

from crewplan.benchmarks.household.case import HouseholdCase, NewOrder
from crewplan.benchmarks.household.scoring.feasibility import find_flaw
from crewplan.benchmarks.household.shift.chores import Shift, shift_cases
from crewplan.benchmarks.suite import SuiteHeader, check_ids, locate_suite, read_header
from crewplan.core.briefing import RulesName
from crewplan.core.builds import ROBOT_NAMES, Build
from crewplan.core.errors import InputError, as_listed
from crewplan.core.faults import Faults
from crewplan.core.files import Document, FileModel, Location, NoneOrMore, OneOrMore, first_repeat
from crewplan.core.goals.bans import Never
from crewplan.core.goals.checks import faults_in
from crewplan.core.goals.clauses import Clauses
from crewplan.core.goals.goal import Goal, Path
from crewplan.core.goals.syntax import one_of
from crewplan.core.questions import Person
from crewplan.core.setup import AddThing, LeaveNote, MoveThing, PlaceRobot, RemoveThing, SetState
from crewplan.core.things import Scene
from crewplan.core.timing import Timing
from crewplan.envs.household.extension import Extension, read_extension
from crewplan.envs.household.scenes.houses.generator import with_seed
from crewplan.envs.household.scenes.library import find_scene, scene_file
from crewplan.envs.household.setup import set_up
from crewplan.episodes.conditions import DEFAULT_ENV, Conditions
from crewplan.episodes.registry import THOR
from crewplan.episodes.settings import MAX_STEPS, MOST_STEPS, StepLimit, Text

_Change = Annotated[
    Annotated[SetState, Tag("<set>")]
    | Annotated[MoveThing, Tag("<move>")]
    | Annotated[AddThing, Tag("<add>")]
    | Annotated[RemoveThing, Tag("<remove>")]
    | Annotated[LeaveNote, Tag("<note>")]
    | Annotated[PlaceRobot, Tag("<robot>")],
    one_of("set", "move", "add", "remove", "note", "robot"),
]
_Setup = Annotated[list[_Change], NoneOrMore]
_Goal = Annotated[Clauses, Field(min_length=1)]
_Team = Annotated[list[Build], OneOrMore]


class SceneEntry(FileModel):
    """A task in one scene. `setup` adds to the task's; the other keys replace it."""

    scene: str
    instruction: Text | None = None
    setup: _Setup = []
    goal: _Goal | None = None
    may_change: Annotated[list[str], OneOrMore] | None = None
    max_steps: StepLimit | None = None


def _as_entry(value: object) -> object:
    return {"scene": value} if isinstance(value, str | int) else value


class Task(FileModel):
    id: Text
    tier: int | str | None = None
    instruction: Text | None = None
    setup: _Setup = []
    goal: _Goal | None = None
    may_change: Annotated[list[str], OneOrMore] = []
    max_steps: StepLimit = MAX_STEPS
    order: Clauses = ()
    never: Never = ()
    person: Person | None = None
    timing: Timing | None = None
    told: _Goal | None = None
    new_orders: Annotated[list[NewOrder], OneOrMore] = []
    faults: Faults | None = None
    team: _Team | None = None
    scenes: Annotated[list[Annotated[SceneEntry, BeforeValidator(_as_entry)]], Field(min_length=1), OneOrMore]


class Inclusion(FileModel):
    """Another suite's tasks as one tier, under other conditions."""

    suite: Text
    tier: Text
    #: What the step limits are multiplied by.
    more_steps: Annotated[int, Field(ge=1, le=100)] = 1
    faults: Faults | None = None
    team: _Team | None = None


class SuiteFile(SuiteHeader):
    """`faults` and `team` are for the tasks that give none of their own."""

    tasks: list[Task] = []
    include: Annotated[list[Inclusion], Field(max_length=100), NoneOrMore] = []
    shift: Shift | None = None
    faults: Faults = Field(default_factory=Faults)
    team: _Team = []


def read_cases(document: Document, conditions: Conditions, *, included: bool = False) -> list[HouseholdCase]:
    """Every case is set up and its goal checked, so that a fault is found before anything runs.

    A goal that is impossible in a scene, or already true there, marks that case with a `flaw`.
    """
    file, extension = document.parse(SuiteFile), read_extension(conditions.extend)
    if file.shift:
        if file.tasks or file.include or included:
            raise document.error(
                ("shift",), "a shift stands alone: it has no other tasks, and is not included"
            )
        with document.at("shift", "scene"):
            source = scene_file(file.shift.scene, document.path.parent)
            scene = find_scene(source or with_seed(file.shift.scene, file.shift.seed), extension)
            shared = {"file": source, "faults": file.faults, "team": file.team, "extension": extension}
            return list(shift_cases(file.shift, scene, rules=conditions.rules, **shared))
    if not (file.tasks or file.include):
        raise document.error(("tasks",), "the suite has no tasks")
    if included and file.include:
        raise document.error(("include",), "a suite that is included cannot include others")
    cases = list(_included(document, file, conditions))
    check_ids(document, [task.id for task in file.tasks])
    for index, task in enumerate(file.tasks):
        shared = {key: getattr(file, key) for key in ("faults", "team") if getattr(task, key) is None}
        task = task.model_copy(update=shared)
        repeats = Counter[str]()
        for position, entry in enumerate(task.scenes):
            places = ("tasks", index), ("tasks", index, "scenes", position)
            cases.append(_case(document, task, entry, *places, repeats, extension, conditions.rules))
    if all(case.flaw for case in cases):
        raise InputError(cases[0].flaw)
    return cases


def _included(document: Document, file: SuiteFile, conditions: Conditions) -> Iterator[HouseholdCase]:
    suites: dict[str, list[HouseholdCase]] = {}
    if (index := first_repeat(inclusion.tier for inclusion in file.include)) is not None:
        raise document.error(
            ("include", index, "tier"), f"two inclusions have the tier {file.include[index].tier!r}"
        )
    for index, inclusion in enumerate(file.include):
        if inclusion.suite not in suites:
            with document.at("include", index, "suite"):
                other = Document.read(locate_suite(inclusion.suite, document.path.parent))
                _check_fits(read_header(other).given(other.path.parent), file.given(document.path.parent))
            suites[inclusion.suite] = read_cases(other, conditions, included=True)
        given = {key: value for key in ("faults", "team") if (value := getattr(inclusion, key)) is not None}
        for case in suites[inclusion.suite]:
            steps = min(case.max_steps * inclusion.more_steps, MOST_STEPS)
            names = {"task": f"{case.task}-{inclusion.tier}", "tier": inclusion.tier}
            yield case.model_copy(update=given | names | {"max_steps": steps})


def _check_fits(included: dict[str, Any], own: dict[str, Any]) -> None:
    """One run has one set of conditions, so a suite must pin whatever those that it includes do."""
    if (env := included.pop("env", DEFAULT_ENV)) not in (DEFAULT_ENV, THOR):
        raise InputError(f"that is a suite for {env}, and only household ones can be included")
    for key, value in included.items():
        if own.get(key, Conditions.model_fields[key].default) != value:
            raise InputError(f"that suite sets `{key}`. Give this one the same `{key}`")


def _case(
    document: Document,
    task: Task,
    entry: SceneEntry,
    at_task: Location,
    at_entry: Location,
    repeats: Counter[str],
    extension: Extension,
    rules: RulesName,
) -> HouseholdCase:
    with document.at(*at_entry, "scene"):
        file = scene_file(entry.scene, document.path.parent)
        scene = find_scene(file or entry.scene, extension)
    repeats[scene.name.casefold()] += 1
    instruction, goal = entry.instruction or task.instruction, entry.goal or task.goal
    if instruction is None or goal is None:
        key = "goal" if instruction else "instruction"
        raise document.error(at_task, f"the key {key!r} is missing, from the task and from its {scene.name}")
    case = HouseholdCase(
        task=task.id,
        tier=task.tier,
        scene=scene.name,
        file=file,
        variant=repeats[scene.name.casefold()],
        instruction=instruction,
        max_steps=entry.max_steps or task.max_steps,
        setup=[*task.setup, *entry.setup],
        goal=goal,
        extension=extension,
        rules=rules,
        may_change=task.may_change if entry.may_change is None else entry.may_change,
        order=task.order,
        never=task.never,
        person=task.person,
        timing=task.timing,
        told=task.told,
        new_orders=task.new_orders,
        **task.model_dump(include={"faults", "team"}),
    )
    places = [
        (*at, "setup", n) for at, part in ((at_task, task), (at_entry, entry)) for n in range(len(part.setup))
    ]
    scene, vocabulary = _set_up(document, scene, case, places), case.vocabulary()
    ids = [thing.id for thing in scene.things]
    kinds = [*vocabulary.kinds, *(thing.kind for thing in scene.things)]
    for index, name in enumerate(case.may_change):
        with document.at(*(at_task if entry.may_change is None else at_entry), "may_change", index):
            as_listed(*(("object id", name, ids) if "|" in name else ("type", name, kinds)))

    def error(path: Path, reason: object) -> InputError:
        at = at_entry if entry.goal and path[0] == "goal" else at_task
        return document.error((*at, *path), f"in {case.scene}, {reason}")

    objects = {*ids, *kinds} - vocabulary.kinds.keys()
    for path, fault in faults_in(case.whole_goal(), vocabulary, objects, ROBOT_NAMES):
        raise error(path, fault)
    for path in (path for path, part in case.whole_goal().walk() if getattr(part, "ask", False)):
        raise error((*path, "ask"), "ask belongs in `told`. The goal names the right place")
    versions: dict[Path, Clauses | None] = {("told",): case.told}
    versions |= {("new_orders", n, "told"): each.told for n, each in enumerate(case.new_orders)}
    for at, told in versions.items():
        for path, fault in faults_in(Goal(goal=told or ()), vocabulary, objects, ROBOT_NAMES):
            raise error((*at, *path[1:]), fault)
    flaw = find_flaw(case.whole_goal(), scene, vocabulary, case.things_to_come(scene), case.is_timed())
    return case.model_copy(update={"flaw": str(error(*flaw))}) if flaw else case


def _set_up(document: Document, scene: Scene, case: HouseholdCase, places: Sequence[Location]) -> Scene:
    try:
        return case.prepared(scene)
    except InputError:
        for count, place in enumerate(places, 1):
            with document.at(*place):
                set_up(scene, case.setup[:count], case.extension, case.rules)
        raise
