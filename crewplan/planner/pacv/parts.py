"""Load and check a user's allocator, corrector, verifier or search."""

import inspect
import sys
from collections.abc import Collection
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any, TypeAlias

from pydantic import TypeAdapter, ValidationError

from crewplan.core.errors import CrewplanError, InputError
from crewplan.core.plugins import describe_failure, load_class
from crewplan.planner.pacv.roles import METHODS
from crewplan.planner.pacv.team import Team

#: A class, an instance, `file.py:Class` or an entry point's name. True is the built-in part, and False none.
PartChoice: TypeAlias = object

_CAN_BE_OFF = ("corrector", "verifier")


@dataclass(frozen=True)
class PartMaker:
    """Makes a fresh part for each episode, in any process."""

    name: str
    #: A class or function to call, or an instance to copy. None if `name` is `file.py:Class`.
    original: Any = None

    def load(self) -> Any:
        return load_class(self.name) if self.original is None else self.original

    def __call__(self) -> Any:
        found = self.load()
        is_instance = not isinstance(found, type) and (_has_a_role(found) or not callable(found))
        return deepcopy(found) if is_instance else found()


def choose_part(role: str, choice: PartChoice) -> PartMaker | bool:
    """Resolve a setting. One part is made as a trial, so whatever is wrong raises `InputError` here."""
    if isinstance(choice, PartMaker):
        return choice
    if isinstance(choice, str | int):
        with suppress(ValidationError):
            if (on := TypeAdapter(bool).validate_python(choice)) or role in _CAN_BE_OFF:
                return on
            raise InputError(f"the {role} can be replaced, but not switched off")
    if choice is None:
        return True
    maker = None
    try:
        maker = _find(role, choice)
        part = maker()
    except InputError:
        raise
    except (Exception, SystemExit) as error:  # An author's code can raise anything.
        file = maker and _file_of(maker.load())
        why = describe_failure(error, file) if file else f"{type(error).__name__}: {error}"
        raise InputError(f"cannot make the {role} {maker.name if maker else choice}: {why}") from error
    _check_method(role, part)
    return maker


def check_team(team: object, roles: Collection[str], world: str) -> None:
    """Raise `InputError` if a world's team, or its class, lacks a method or would ignore a user's part."""
    for name in (name for name, member in vars(Team).items() if callable(member) and name[0] != "_"):
        if not callable(getattr(team, name, None)):
            raise InputError(f"{_describe('team', team)}, of the world {world}, has no {name} method")
    if unused := [role for role in roles if role not in getattr(team, "roles", ())]:
        raise InputError(f"the {world} world has its own {unused[0]}, which cannot be replaced. Leave it out")


def bad_answer(role: str, part: object, fault: str) -> CrewplanError:
    return CrewplanError(f"{_describe(role, part)}: {METHODS[role].__name__}() {fault}")


def _find(role: str, choice: object) -> PartMaker:
    if not isinstance(choice, str):
        return PartMaker(getattr(choice, "__name__", type(choice).__name__), choice)
    if ":" in choice or choice.endswith(".py"):
        return PartMaker(choice)
    installed = entry_points(group=f"crewplan.{role}{'es' if role == 'search' else 's'}")
    if choice not in installed.names:
        flag = "true, false, " if role in _CAN_BE_OFF else ""
        raise InputError(
            f"unknown {role} {choice!r:.200}. Give {flag}file.py:Class, or an installed one: "
            + (", ".join(sorted(installed.names)) or "there is none")
        )

    return PartMaker(choice, installed[choice].load())


def _check_method(role: str, part: object) -> None:
    name, parameters = METHODS[role].__name__, list(inspect.signature(METHODS[role]).parameters)
    wanted = f"{name}({', '.join(parameters)})"
    if not callable(method := getattr(part, name, None)):
        raise InputError(f"{_describe(role, part)} has no {name} method. Add `def {wanted}`")
    try:
        inspect.signature(method).bind(*parameters[1:])
    except TypeError:
        raise InputError(f"{_describe(role, part)} has the wrong parameters. Write `def {wanted}`") from None


def _has_a_role(found: object) -> bool:
    return any(hasattr(found, method.__name__) for method in METHODS.values())


def _describe(role: str, part: object) -> str:
    kind = part if isinstance(part, type) else type(part)
    file = _file_of(kind)
    return f"the {role} {kind.__name__}" + (f" in {file}" if file else "")


def _file_of(code: object) -> str | None:
    return getattr(sys.modules.get(getattr(code, "__module__", "")), "__file__", None)
