"""Find a planner from its spec: `name`, `name[setting=value,...]` or `file.py:Class`."""

import inspect
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from crewplan.core.briefing import Planner
from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.plugins import load_class
from crewplan.core.validation import explain
from crewplan.planner.pacv.loop import Pacv

GROUP = "crewplan.planners"

#: Each name's class, under `crewplan.planner`, and what it does.
_BUILT_IN = {
    "pacv": ("pacv.loop:Pacv", "plans once, then acts, corrects and verifies in code; needs no model"),
    "pacv-decentralised": (
        "household.decentralised.decentralised:Decentralised",
        "pacv on each robot, agreeing on work by radio",
    ),
    "greedy": (
        "household.allocate.greedy:Greedy",
        "a baseline: pacv's skills, but the nearest ready job comes first",
    ),
    "nearest": (
        "rescue.nearest:Nearest",
        "for rescue: pacv's skills, but the nearest job always comes first",
    ),
    "llamar": ("published.llamar:Llamar", "LLaMAR: planner, actor, corrector and verifier on every step"),
    "act": ("published.direct:Act", "one call a step, for the actions alone"),
    "react": ("published.direct:React", "ReAct: one call a step, with thoughts that stay in the history"),
    "cot": ("published.direct:Cot", "chain of thought: one call a step, reasoned afresh"),
    "smart-llm": ("published.smart_llm:SmartLlm", "SMART-LLM: one program at the start, never revised"),
    "coela": ("published.coela:Coela", "CoELA: each robot decides alone, and they exchange messages"),
}
_SPEC = re.compile(r"(?P<name>.*?)\s*(?:\[(?P<settings>[^\[\]]*)\])?", re.DOTALL)


def planner_names() -> dict[str, str]:
    """The built-in and installed planners, each with one line about it. None of them is imported."""
    built_in = {
        name: about + " (unguarded)" * place.startswith("published.")
        for name, (place, about) in _BUILT_IN.items()
    }
    return built_in | {name: f"plug-in {entry.value}" for name, entry in _installed().items()}


def is_built_in_planner(spec: str) -> bool:
    """Whether a spec names one of crewplan's own planners, with no part of a user's."""
    return spec.partition("[")[0].strip().casefold() in _BUILT_IN and not re.search(r"\.py|:", spec)


def is_decentralised(planner: object) -> bool:
    """Whether a planner or its class asks that each robot know only what it saw or was told."""
    return bool(getattr(planner, "decentralised", False))


@dataclass(frozen=True)
class PlannerMaker:
    """Makes fresh planners, in any process."""

    name: str
    settings: str
    #: A planner says so with a true attribute of this name.
    needs_model: bool = False
    #: For `pacv` and its like, the roles that the user's own parts fill.
    roles: tuple[str, ...] | None = None
    decentralised: bool = False

    def __call__(self) -> Planner:
        in_file = ":" in self.name or self.name.endswith(".py")
        planner_class = load_class(self.name) if in_file else _find(self.name)
        _check_methods(self.name, planner_class)
        planner: Planner = planner_class(**_read_settings(self.name, planner_class, self.settings))
        return planner


def load_planner(spec: str) -> PlannerMaker:
    """Resolve a spec. One planner is made as a trial, so whatever is wrong raises `InputError` here."""
    parts = _SPEC.fullmatch(spec.strip())
    assert parts is not None  # The pattern takes any text.
    maker = PlannerMaker(parts["name"], parts["settings"] or "")
    try:
        trial = maker()
        roles = tuple(trial.parts) if isinstance(trial, Pacv) else None
        needs_model = bool(getattr(trial, "needs_model", False))
        return replace(maker, needs_model=needs_model, roles=roles, decentralised=is_decentralised(trial))
    except InputError:
        raise
    except (Exception, SystemExit) as error:  # An author's code can raise anything.
        raise InputError(f"cannot make the planner {spec!r}: {type(error).__name__}: {error}") from error


def _check_methods(name: str, planner_class: type[Any]) -> None:
    for method in ("reset", "act"):
        if not callable(getattr(planner_class, method, None)):
            raise InputError(
                f"{name} has no {method} method. A planner has reset(briefing) and act(observations)"
            )


def _find(name: str) -> type[Any]:
    if name.casefold() in _BUILT_IN:
        entry = EntryPoint(name, f"crewplan.planner.{_BUILT_IN[name.casefold()][0]}", GROUP)
    elif name in _installed():
        entry = _installed()[name]
    else:
        raise UnknownNameError("planner", name, planner_names())
    found: type[Any] = entry.load()
    return found


def _installed() -> dict[str, EntryPoint]:
    """List the plug-ins. None may take a built-in name, or a result's label would mislead."""
    entries = sorted(entry_points(group=GROUP), key=lambda entry: entry.name)
    return {entry.name: entry for entry in entries if entry.name.casefold() not in _BUILT_IN}


def _read_settings(name: str, planner_class: type[Any], text: str) -> dict[str, Any]:
    parameters = inspect.signature(planner_class).parameters
    named = {k: p for k, p in parameters.items() if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    settings: dict[str, Any] = {}
    for entry in filter(str.strip, text.split(",")):
        key, equals, value = map(str.strip, entry.partition("="))
        if not equals or key in settings:
            raise InputError(f"give each setting once, as in {name}[setting=value,other=value], not {text!r}")
        if key not in named and not takes_any:
            raise InputError(f"{name} has no setting {key!r}. Its settings: {', '.join(named) or 'none'}")
        try:
            settings[key] = _convert(value, planner_class, named.get(key))
        except ValidationError as error:
            raise InputError(f"{name}[{key}={value}]: {explain(error)}") from None
    return settings


def _convert(value: str, planner_class: type[Any], parameter: inspect.Parameter | None) -> Any:
    """Convert a setting by its parameter's annotation, else its default's type, else its own look."""
    wanted: Any = None
    if parameter and parameter.annotation is not parameter.empty:
        with suppress(NameError):
            wanted = inspect.signature(planner_class, eval_str=True).parameters[parameter.name].annotation
    elif parameter and type(parameter.default) in (bool, str):
        wanted = type(parameter.default)
    if wanted is not None:
        with suppress(PydanticUserError):
            return TypeAdapter(wanted).validate_python(value)
    with suppress(ValidationError):
        return TypeAdapter(Any).validate_json(value.lower() if value in ("True", "False") else value)
    return value
