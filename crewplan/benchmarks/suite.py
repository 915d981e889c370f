"""The suite format, and the checked cases that a suite's file describes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, Tag

from crewplan.benchmarks.feasibility import check_clause, check_name, check_pair
from crewplan.benchmarks.goals import Clause, OneOrMore, one_of
from crewplan.benchmarks.progress import Things, goal_parts
from crewplan.benchmarks.settings import MAX_STEPS, Case, StepLimit, Text
from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.files import Document, FileModel, Location
from crewplan.core.setup import Change, MoveThing, SetState
from crewplan.core.things import Scene
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.setup import set_up

BUILT_IN = Path(__file__).with_name("suites")

_Change = Annotated[
    Annotated[SetState, Tag("<set>")] | Annotated[MoveThing, Tag("<move>")], one_of("set", "move")
]
_Goal = Annotated[list[Clause], Field(min_length=1)]


class SceneEntry(FileModel):
    """A task in one scene. `setup` adds to the task's; the other keys replace it."""

    scene: str
    instruction: Text | None = None
    setup: list[_Change] = []
    goal: _Goal | None = None
    may_change: Annotated[list[str], OneOrMore] | None = None
    max_steps: StepLimit | None = None


def _as_entry(value: object) -> object:
    return {"scene": value} if isinstance(value, str | int) else value


class Task(FileModel):
    id: Text
    tier: int | str | None = None
    instruction: Text | None = None
    setup: list[_Change] = []
    goal: _Goal | None = None
    may_change: Annotated[list[str], OneOrMore] = []
    max_steps: StepLimit = MAX_STEPS
    scenes: Annotated[list[Annotated[SceneEntry, BeforeValidator(_as_entry)]], Field(min_length=1), OneOrMore]


class SuiteFile(FileModel):
    name: Text | None = None
    tasks: Annotated[list[Task], Field(min_length=1)]


@dataclass(frozen=True)
class Suite:
    name: str
    cases: tuple[Case, ...]

    def outline(self) -> str:
        tiers = Counter(case.tier for case in self.cases)
        by_tier = ", ".join(f"{count} in tier {tier}" for tier, count in tiers.items())
        return f"{len({case.task for case in self.cases})} tasks, {len(self.cases)} episodes: {by_tier}"


def suite_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.yaml"))


def locate_suite(name: str | Path, folder: Path = Path()) -> Path:
    """The file of a built-in suite, or a path taken from `folder`."""
    if str(name).casefold() in suite_names():
        return BUILT_IN / f"{str(name).casefold()}.yaml"
    path = folder / Path(name).expanduser()
    if not path.exists() and not path.suffix:
        raise UnknownNameError("suite", str(name), suite_names())
    return path


def load_suite(name: str | Path) -> Suite:
    return check_suite(Document.read(locate_suite(name)))


def check_suite(document: Document) -> Suite:
    """Every case is set up and its goal checked, so that a fault is found before anything runs."""
    file = document.parse(SuiteFile)
    cases: list[Case] = []
    ids = set()
    for index, task in enumerate(file.tasks):
        if task.id.casefold() in ids:
            raise document.error(("tasks", index, "id"), f"two tasks have the id {task.id!r}")
        ids.add(task.id.casefold())
        repeats = Counter[str]()
        for position, entry in enumerate(task.scenes):
            repeats[entry.scene.casefold()] += 1
            places = ("tasks", index), ("tasks", index, "scenes", position)
            cases.append(_case(document, task, entry, *places, repeats[entry.scene.casefold()]))
    return Suite(file.name or document.path.stem, tuple(cases))


def _case(
    document: Document, task: Task, entry: SceneEntry, at_task: Location, at_entry: Location, variant: int
) -> Case:
    with document.at(*at_entry, "scene"):
        scene = load_scene(entry.scene)
    instruction, goal = entry.instruction or task.instruction, entry.goal or task.goal
    if instruction is None or goal is None:
        key = "goal" if instruction else "instruction"
        raise document.error(at_task, f"the key {key!r} is missing, from the task and from its {scene.name}")
    case = Case(
        task=task.id,
        tier=task.tier,
        scene=scene.name,
        variant=variant,
        instruction=instruction,
        max_steps=entry.max_steps or task.max_steps,
        setup=[*task.setup, *entry.setup],
        goal=goal,
        may_change=task.may_change if entry.may_change is None else entry.may_change,
    )
    places = [
        (*at, "setup", n) for at, part in ((at_task, task), (at_entry, entry)) for n in range(len(part.setup))
    ]
    things = _set_up(document, scene, case.setup, places)
    for index, name in enumerate(case.may_change):
        with document.at(*(at_task if entry.may_change is None else at_entry), "may_change", index):
            check_name(name, things)
    _check_goal(document, (*(at_entry if entry.goal else at_task), "goal"), goal, scene.name, things)
    return case


def _set_up(document: Document, scene: Scene, changes: list[Change], places: Sequence[Location]) -> Things:
    try:
        return {thing.id: thing for thing in set_up(scene, changes).things}
    except InputError:
        for count, place in enumerate(places, 1):
            with document.at(*place):
                set_up(scene, changes[:count])
        raise


def _check_goal(
    document: Document, location: Location, goal: list[Clause], scene: str, things: Things
) -> None:
    for index, clause in enumerate(goal):
        try:
            check_clause(clause, things)
            for earlier in goal[:index]:
                check_pair(earlier, clause, things)
        except InputError as error:
            raise document.error((*location, index), f"in {scene}, {error}") from None
    if all(part.holds for part in goal_parts(goal, things, things)):
        message = f"in {scene}, the goal is already true at the start. Add a setup that makes it false"
        raise document.error(location, message)
