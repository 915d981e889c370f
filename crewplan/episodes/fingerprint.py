"""Settings in a form that later versions keep, for telling whether two runs played the same thing.

The fields of format 1 are always there, in its order. A later field is there only when it is not at its
default, so adding one leaves the digests in stored runs and checkpoints true.
"""

import hashlib
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from crewplan.episodes.settings import Case, EpisodeSettings

_FAULTS = {
    **dict.fromkeys(("action_failure", "silent_failure", "missed_sighting", "mistaken_sighting"), 0.0),
    "message_loss": 0.0, "message_delay": 0.0, "robot_loss": 0, "object_moves": 0, "false_claims": 0.0,
    "planted_message": None,
}  # fmt: skip
_CASE: dict[str, Any] = {
    "task": None, "tier": None, "scene": None, "file": None, "variant": 1, "instruction": None,
    "max_steps": 40, "setup": [], "goal": None, "may_change": [], "order": [], "never": [], "faults": _FAULTS,
    "team": [], "flaw": None, "details": {}, "turn": None,
}  # fmt: skip
_BUILD = {
    "skills": ["carry", "open", "toggle", "slice", "clean", "break", "fill"],
    "payload": 100.0, "speed": 1.0, "vouched": True,
}  # fmt: skip
#: The clauses and changes that have defaults, by the key that tells each apart.
_ITEMS: dict[str, dict[str, Any]] = {
    "put": {"put": None, "places": None, "count": 1, "together": False},
    "make": {"make": None, "state": None, "count": 1},
    "move": {"move": None, "to": None, "at": None},
}
_OPTIONS = {
    "env", "feedback", "physics", "pictures", "monitor", "hazards", "memory",
    "suite", "planners", "robots", "tasks", "tiers", "scenes", "seeds",
}  # fmt: skip


def stable_options(options: BaseModel) -> dict[str, Any]:
    """Conditions, or an experiment's settings."""
    changed = options.model_dump(mode="json", exclude_defaults=True)
    return {k: v for k, v in options.model_dump(mode="json").items() if k in _OPTIONS or k in changed}


def stable_settings(settings: EpisodeSettings[Any]) -> dict[str, Any]:
    team = {"planner": settings.planner, "robots": settings.robots, "seed": settings.seed}
    return {"case": _stable_case(settings.case), "conditions": stable_options(settings.conditions), **team}


def cases_digest(cases: Iterable[Case]) -> str:
    digest = hashlib.sha256()
    for case in map(_stable_case, cases):
        digest.update(to_json({key: value for key, value in case.items() if key not in ("file", "flaw")}))
    return digest.hexdigest()[:16]


def _stable_case(case: Case) -> dict[str, Any]:
    """Format 1 had a household's fields beside the shared ones, and any other world's under `details`."""
    own = type(case).model_fields.keys() - Case.model_fields.keys()
    if not own >= {"setup", "may_change", "faults"}:
        details = {k: v for k, v in case.model_dump(mode="json", include=own).items() if v is not None}
        return _CASE | case.model_dump(mode="json", exclude=own, exclude_defaults=True) | {"details": details}
    data = _CASE | case.model_dump(mode="json", exclude_defaults=True)
    for key in ("setup", "goal", "order", "never"):
        data[key] = data[key] and [_stable_item(item) for item in data[key]]
    return data | {"faults": _FAULTS | data["faults"], "team": [_BUILD | build for build in data["team"]]}


def _stable_item(item: dict[str, Any]) -> dict[str, Any]:
    """Format 1 called a clause's `in` its `places`."""
    renamed = {"places" if key == "in" else key: value for key, value in item.items()}
    return _ITEMS.get(next(iter(item), ""), {}) | renamed
