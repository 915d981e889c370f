"""Which language model a run uses, if any."""

import os
from collections.abc import Iterable

from crewplan.core.errors import InputError
from crewplan.core.records import NO_MODEL
from crewplan.episodes.planner_spec import PlannerSpec
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.llm.settings import ModelSettings

DEFAULT_MODEL_VARIABLE = "CREWPLAN_MODEL"


def choose_model(model: str | ModelSettings | None, **options: object) -> ModelSettings | None:
    """Return the settings of `model`, or else of $CREWPLAN_MODEL. "none" means no model."""
    given = {key: value for key, value in options.items() if value not in (None, {}) and value is not False}
    if isinstance(model, ModelSettings):
        return ModelSettings.model_validate(model.model_dump() | given)
    if not isinstance(model, str | None):
        raise InputError(
            f"model: give a name, such as 'gpt-5.4', or ModelSettings, not {type(model).__name__}"
        )
    name = (os.environ.get(DEFAULT_MODEL_VARIABLE) or NO_MODEL) if model is None else model
    if name.strip().casefold() != NO_MODEL:
        return ModelSettings.model_validate({"name": name, **given})
    if given:
        raise InputError(
            f"{next(iter(given)).replace('_', '-')} has no effect without a model. Name one with --model"
        )
    return None


def connect(settings: ModelSettings | None, specs: Iterable[PlannerSpec]) -> ModelClient | None:
    if settings is not None:
        return ModelClient(settings)
    if needy := [spec.name for spec in specs if spec.needs_model]:
        raise InputError(f"a language model is needed for {', '.join(needy)}. Name one with --model")
    return None


def model_label(client: ModelClient | None, spec: PlannerSpec) -> str:
    """The `model` of a planner's results. The oracle never gets one."""
    return client.settings.label if client and not spec.privileged else NO_MODEL
