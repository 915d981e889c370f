"""How the world behaves, alike for every episode of a run.

Each field is an argument of `run`, `bench` and `parallel_env`, and a key of suites and experiments.
`cli/options.py` gives it an option, and a field of the same name in `Result` is filled from it.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr, TypeAdapter, ValidationError

from crewplan.core.briefing import RulesName
from crewplan.core.errors import InputError
from crewplan.core.files import AnyCase, FileModel, folded, listed, locate
from crewplan.core.plugins import SourceFile, load_class, read_source
from crewplan.episodes.checksums import Checksums, checksums_of
from crewplan.safety.hazards import RuleSet

DEFAULT_ENV = "household"
MOST_PEOPLE = 16
LONGEST_THOUGHT = 600

_Rules = Annotated[RuleSet, Field(union_mode="left_to_right")]


def names_file(env: str) -> bool:
    return ":" in env or env.endswith(".py")


@dataclass(frozen=True)
class WorldFile:
    """A world named as `file.py:Class`, with the file as it was when the run began."""

    spec: str
    source: SourceFile

    def load(self) -> type:
        return load_class(self.spec, self.source)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A worker runs the file on arrival, since the case that is unpickled next is of a class in it."""
        vars(self).update(state)
        self.load()


def _as_flag(value: object) -> bool | None:
    """Read a word such as `off` as a flag. Return None for anything else, such as a file's name."""
    with suppress(ValidationError):
        return TypeAdapter(bool).validate_python(value) if isinstance(value, str | bool) else None
    return None


def _hazard_files(value: object) -> object:
    flag = _as_flag(value)
    if flag is not None:
        return [] if flag else False
    given = listed(value)
    if not isinstance(given, list | tuple):
        return given
    return [folded(each) if folded(each) in ("standard", "careful") else each for each in given]


def _memory_file(value: object) -> object:
    if (flag := _as_flag(str(value))) is True:
        raise ValueError("name the file to keep it in, such as home.db")
    return value if flag is None else None


def _thinking_time(value: Any) -> object:
    if str(value).casefold() == "measured":
        return "measured"
    with suppress(ValueError, TypeError, OverflowError):
        if not isinstance(value, bool) and 0 <= float(value) <= LONGEST_THOUGHT:
            return float(value)
    raise ValueError(f"give the seconds that a model call takes, from 0 to {LONGEST_THOUGHT}, or `measured`")


class Conditions(FileModel):
    env: Annotated[str, AfterValidator(lambda env: env if names_file(env) else env.casefold())] = DEFAULT_ENV
    feedback: Annotated[Literal["flag", "reason"], AnyCase] = "flag"
    physics: bool = False
    #: Whether each observation has a picture from the robot's camera.
    pictures: bool = False
    monitor: bool = True
    #: In `steps`, each step waits for its slowest robot. Under `free`, a robot goes on as it finishes.
    clock: Annotated[Literal["steps", "free"], AnyCase] = "steps"
    #: The simulated seconds that each model call takes, or as long as the planner really took.
    think: Annotated[float | Literal["measured"], BeforeValidator(_thinking_time)] = 0.0
    #: How many people walk about.
    people: Annotated[int, Field(ge=0, le=MOST_PEOPLE)] = 0
    #: Drives the robots in place of the built-in controller: a name, or `file.py:Class`.
    controller: Annotated[str, Field(min_length=1)] | None = None
    #: What work needs in a household: tools, water, appliances and time.
    rules: Annotated[RulesName, AnyCase] = "thor"
    #: With `goal`, planners are told the goal as well as the instruction.
    tell: Annotated[Literal["instruction", "goal"], AnyCase] = "instruction"
    #: A file of further object types, states and actions.
    extend: Path | None = None
    #: Further hazard rules, or False for no rules at all.
    hazards: Annotated[list[_Rules] | Literal[False], BeforeValidator(_hazard_files)] = []
    #: The file that keeps what robots saw on earlier visits.
    memory: Annotated[Path | None, BeforeValidator(_memory_file)] = None
    _checksums: Checksums = PrivateAttr()
    _world_file: WorldFile | None = PrivateAttr(None)

    def model_post_init(self, context: object) -> None:
        self._checksums = checksums_of(map(locate, self.hazard_files))

    @property
    def hazard_files(self) -> list[Path]:
        return [each for each in self.hazards or () if isinstance(each, Path)]

    @property
    def checksums(self) -> Checksums:
        """The checksum of each file of rules, as it was when these conditions were set."""
        return self._checksums

    @property
    def world_file(self) -> WorldFile | None:
        return self._world_file

    def with_world_file(self) -> Self:
        """Read the file that `env` names, if any, to be run. Never use this on stored settings."""
        if self._world_file or not names_file(self.env):
            return self
        trusted = self.model_copy()
        trusted._world_file = WorldFile(self.env, read_source(self.env))
        return trusted

    def given(self, folder: Path | None = None) -> dict[str, Any]:
        """The conditions that were set, with the paths among them taken from `folder`."""
        given = {key: getattr(self, key) for key in Conditions.model_fields if key in self.model_fields_set}
        if folder is None:
            return given
        specs = {"env": self.env, "controller": self.controller or ""}
        files = {key: str(locate(spec, folder)) for key, spec in specs.items() if names_file(spec)}
        return {key: _located(value, folder) for key, value in given.items()} | files

    def only(self, key: str) -> "Conditions":
        """The world and one condition, so that a fault can be traced to it."""
        # Hazard rules may name the types and states that these two add.
        keys = ("env", key, "extend", "rules") if key == "hazards" else ("env", key)
        alone = Conditions.model_validate({each: getattr(self, each) for each in keys})
        alone._world_file = self._world_file
        return alone

    def allow_only(self, *keys: str) -> None:
        """Raise `InputError` if any other condition is switched on, since the world would ignore it."""
        for key, field in Conditions.model_fields.items():
            if key not in ("env", *keys) and (value := getattr(self, key)) and value != field.default:
                raise InputError(f"the {self.env} world has no {key}. Leave that option out")


def _located(value: object, folder: Path) -> object:
    if isinstance(value, list):
        return [_located(each, folder) for each in value]
    return locate(value, folder) if isinstance(value, Path) else value


def given_options(options: dict[str, Any]) -> dict[str, Any]:
    """Merge a call's `conditions` with its keywords, which win. None and an empty list set nothing."""
    options = dict(options)
    if not isinstance(conditions := options.pop("conditions", None), Conditions | None):
        raise InputError(f"conditions: give a crewplan.Conditions, not {type(conditions).__name__}")
    given = {key: value for key, value in options.items() if value is not None and value not in ([], ())}
    return (conditions.given() if conditions else {}) | given
