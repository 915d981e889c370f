"""The options that several commands share."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crewplan.core.errors import InputError

if TYPE_CHECKING:
    from crewplan.planner.llm.settings import ModelSettings


class FeedbackKind(StrEnum):
    FLAG = "flag"
    REASON = "reason"


class TellKind(StrEnum):
    INSTRUCTION = "instruction"
    GOAL = "goal"


class RulesKind(StrEnum):
    THOR = "thor"
    REAL = "real"
    ALFRED = "alfred"


class ClockKind(StrEnum):
    STEPS = "steps"
    FREE = "free"


PLANNER_HELP = "A name from `crewplan list` or FILE.py:CLASS, with any settings as in 'pacv[thorough=true]'."

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value, and all else to standard error.")]


def _located(path: Path | None) -> Path | None:
    """Expand the tilde, which a shell leaves in `--out=~/runs`."""
    from crewplan.core.files import locate

    return path and locate(path)


Out = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="For the results; an unfinished run there goes on. [default: new, in runs/]",
        callback=_located,
    ),
]

Env = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="From `crewplan list`, or FILE.py:CLASS. [default: the scene's or suite's]"
    ),
]
Feedback = Annotated[FeedbackKind | None, typer.Option(help="What a failed action tells. [default: flag]")]
Physics = Annotated[bool, typer.Option("--physics", help="Drive the robots in the Bullet physics engine.")]
Pictures = Annotated[bool, typer.Option("--pictures", help="Give planners each robot's camera view.")]
NoMonitor = Annotated[bool, typer.Option("--no-monitor", help="Switch the robots' safety monitors off.")]
Rules = Annotated[
    RulesKind | None,
    typer.Option(case_sensitive=False, help="With real, work takes tools and time. [default: thor]"),
]
Tell = Annotated[
    TellKind | None,
    typer.Option(
        case_sensitive=False, help="With goal, planners get a task's goal too. [default: instruction]"
    ),
]
Clock = Annotated[
    ClockKind | None,
    typer.Option(help="Lockstep, or each robot at its own pace. [default: the suite's; free for `run`]"),
]
Think = Annotated[
    str | None, typer.Option(metavar="SECONDS", help="Simulated time for each model call, or `measured`.")
]
People = Annotated[int | None, typer.Option(metavar="N", help="People who walk about the home.")]
Controller = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Drive with `straight`, a hostile one such as `ram`, or FILE.py:CLASS."
    ),
]
Extend = Annotated[Path | None, typer.Option(metavar="FILE", help="Add object types, states and actions.")]
Hazards = Annotated[
    list[str] | None, typer.Option(metavar="RULES", help="standard, careful, or a file of more. Repeatable.")
]
Memory = Annotated[Path | None, typer.Option(metavar="FILE", help="Remember each home between visits.")]

Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="A language model, as litellm names it. [default: $CREWPLAN_MODEL, or none]"
    ),
]
ApiBase = Annotated[str | None, typer.Option(metavar="URL", help="The address of the model's server.")]
ApiKeyEnv = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The variable that holds the key for --api-base. [default: no key]"),
]
Budget = Annotated[str | None, typer.Option(metavar="AMOUNT", help="Stop at 5usd, or at 200k tokens.")]
Cache = Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the model's replies, and reuse them.")]
Replay = Annotated[bool, typer.Option("--replay", help="Answer from --cache alone, with no server.")]
Timeout = Annotated[float | None, typer.Option(metavar="SECONDS", help="For one request. [default: 120]")]


def _conditions(
    env: Env = None,
    feedback: Feedback = None,
    physics: Physics = False,
    pictures: Pictures = False,
    no_monitor: NoMonitor = False,
    clock: Clock = None,
    think: Think = None,
    people: People = None,
    controller: Controller = None,
    rules: Rules = None,
    tell: Tell = None,
    extend: Extend = None,
    hazards: Hazards = None,
    no_hazards: Annotated[bool, typer.Option("--no-hazards", help="Switch all hazard rules off.")] = False,
    memory: Memory = None,
) -> dict[str, Any]:
    """The fields of `Conditions` that were given. Each option has its field's name, or that after `no_`."""
    given = {key: value for key, value in locals().items() if value is not None and value is not False}
    if hazards and no_hazards:
        raise InputError("--hazards adds rules and --no-hazards removes them all. Give only one of the two")
    plain = {key: value.value if isinstance(value, StrEnum) else value for key, value in given.items()}
    return {
        key.removeprefix("no_"): False if key.startswith("no_") else value for key, value in plain.items()
    }


def _model(
    model: Model = None,
    api_base: ApiBase = None,
    api_key_env: ApiKeyEnv = None,
    role_model: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=NAME", help="Another model for one role. Repeatable.")
    ] = None,
    budget: Budget = None,
    cache: Cache = None,
    replay: Replay = False,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", help="The most requests at once. [default: 16]")
    ] = None,
    temperature: Annotated[
        float | None, typer.Option(metavar="T", help="For the model. [default: the server's]")
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="The longest reply. [default: the server's]")
    ] = None,
    effort: Annotated[
        str | None,
        typer.Option(metavar="LEVEL", help="How hard a reasoning model thinks: low, medium, high."),
    ] = None,
    timeout: Timeout = None,
) -> "ModelSettings | None":
    from crewplan.episodes.models import choose_model

    role_models: dict[str, str] = {}
    for entry in role_model or ():
        role, _, name = map(str.strip, entry.partition("="))
        if not role or not name or role in role_models:
            raise InputError(
                f"give each role's model once, as in --role-model verifier=gpt-5.4, not {entry!r}"
            )
        role_models[role] = name
    return choose_model(
        model,
        api_base=api_base,
        api_key_env=api_key_env,
        role_models=role_models,
        budget=budget,
        cache=cache,
        replay=replay,
        concurrency=concurrency,
        temperature=temperature,
        max_tokens=max_tokens,
        effort=effort,
        timeout_s=timeout,
    )


def with_episode_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `_conditions` and `_model`. Its `**shared` gets what those two return."""
    return _with_options(command, conditions=_conditions, model=_model)


def with_conditions(command: Callable[..., None]) -> Callable[..., None]:
    """The same, for a command that calls no model."""
    return _with_options(command, conditions=_conditions)


def _with_options(command: Callable[..., None], **readers: Callable[..., object]) -> Callable[..., None]:
    groups = {key: inspect.signature(reader).parameters for key, reader in readers.items()}

    @wraps(command)
    def wrapper(**given: Any) -> None:
        shared = {key: readers[key](**{name: given.pop(name) for name in groups[key]}) for key in groups}
        command(**given, **shared)

    *own, _ = inspect.signature(command).parameters.values()
    parameters = [*own, *(parameter for group in groups.values() for parameter in group.values())]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
