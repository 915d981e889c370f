"""A rescue task, and the format of a suite of them."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from crewplan.benchmarks.suite import SuiteHeader, check_ids
from crewplan.core.errors import InputError, as_listed
from crewplan.core.files import Document, FileModel, OneOrMore, folded, listed, locate
from crewplan.core.things import Scene, Thing
from crewplan.envs.rescue.generator import STEP_LIMIT, generate
from crewplan.envs.rescue.layout import RescueLayout
from crewplan.envs.rescue.library import GENERATED, built_in_name, is_file, published_layout, read_layout
from crewplan.episodes.settings import Case, StepLimit, Text

_PUBLISHED_STEP_LIMIT = 35


def _names(value: object) -> object:
    return "all" if folded(value) == "all" else listed(value)


class Goal(FileModel):
    """The fires that must end up out, and the people that must end up at the deposit."""

    fires: Annotated[list[str] | Literal["all"], BeforeValidator(_names)] = "all"
    people: Annotated[list[str] | Literal["all"], BeforeValidator(_names)] = "all"


class RescueCase(Case):
    #: Of a scene in a file, so that a record is complete without the file.
    layout: RescueLayout | None = None
    #: None for a bare instruction.
    goal: Goal | None = None

    def layout_for(self, robots: int, seed: int) -> RescueLayout:
        if self.layout:
            return self.layout
        return generate(robots, seed, self.scene) if GENERATED in self.scene else published_layout(self.scene)

    def subjects(self, scene: Scene) -> list[Thing]:
        """The fires and people that the goal covers."""
        wanted = {"Fire": self.goal.fires, "Person": self.goal.people} if self.goal else {}
        return [
            t
            for t in scene.things
            if t.kind in wanted and (wanted[t.kind] == "all" or t.id in wanted[t.kind])
        ]


class Task(FileModel):
    id: Text
    tier: int | str | None = None
    instruction: Text
    goal: Goal = Field(default_factory=Goal)
    max_steps: StepLimit | None = None
    scenes: Annotated[list[str], Field(min_length=1), OneOrMore]


class SuiteFile(SuiteHeader):
    tasks: Annotated[list[Task], Field(min_length=1)]


def scene_fields(name: str, folder: Path = Path()) -> dict[str, Any]:
    if not is_file(name):
        name = built_in_name(name)
        return {"scene": name, "max_steps": STEP_LIMIT if GENERATED in name else _PUBLISHED_STEP_LIMIT}
    layout = read_layout(locate(name, folder))
    steps = STEP_LIMIT if layout.rules.speed else _PUBLISHED_STEP_LIMIT
    return {"scene": layout.name, "max_steps": steps, "layout": layout}


def read_cases(document: Document) -> list[RescueCase]:
    file = document.parse(SuiteFile)
    cases: list[RescueCase] = []
    check_ids(document, [task.id for task in file.tasks])
    for index, task in enumerate(file.tasks):
        repeats = Counter[str]()
        for position, scene in enumerate(task.scenes):
            with document.at("tasks", index, "scenes", position):
                fields = scene_fields(scene, document.path.parent)
            repeats[fields["scene"].casefold()] += 1
            fields |= {"task": task.id, "variant": repeats[fields["scene"].casefold()]}
            case = RescueCase(
                **fields | task.model_dump(include={"tier", "instruction", "max_steps"}, exclude_none=True)
            )
            with document.at("tasks", index, "goal"):
                goal = _spelt_as_in_scene(task.goal, case)
            cases.append(case.model_copy(update={"goal": goal}))
    return cases


def _spelt_as_in_scene(goal: Goal, case: RescueCase) -> Goal:
    wanted = goal.model_dump()
    if all(names == "all" for names in wanted.values()):
        return goal
    layout, anything = case.layout_for(2, 0), False
    for key, names in wanted.items():
        known = [site.name for site in getattr(layout, key)]
        if names != "all":
            wanted[key] = [as_listed(f"name among the {key} of {case.scene}:", name, known) for name in names]
        anything |= bool(known and names)
    if not anything:
        raise InputError(f"in {case.scene}, the goal is already true at the start. Name a fire or a person")
    return Goal(**wanted)
