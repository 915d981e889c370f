"""Find a controller by its name, or load it from a user's file."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.files import locate
from crewplan.core.plugins import describe_failure, load_class
from crewplan.safety.simplex import Floats
from crewplan.safety.studies.views import Controller


def is_users(name: str) -> bool:
    return ":" in name or name.endswith(".py")


def choose_controller(name: str, known: Mapping[str, type], shape: tuple[int, ...]) -> Controller[Any]:
    """Make the named controller, whose requests must have `shape`."""
    if is_users(name):
        return _UsersController(name, shape)
    folded = name.strip().casefold().replace("center", "centre")
    if folded not in known:
        raise UnknownNameError("controller", name, known)
    controller: Controller[Any] = known[folded]()
    return controller


class _UsersController:
    """Turns a fault in the user's class into a message that says where it is."""

    def __init__(self, spec: str, shape: tuple[int, ...]) -> None:
        made_by = load_class(spec)
        self._spec, self._shape = spec, shape
        self._file = locate(spec.strip().rpartition(":")[0]).resolve()
        if not callable(getattr(made_by, "act", None)):
            raise InputError(f"{spec} needs a method act(self, view) that returns an array of shape {shape}")
        try:
            self._inner = made_by()
        except (Exception, SystemExit) as error:
            raise InputError(f"cannot make the controller: {describe_failure(error, self._file)}") from error

    def act(self, view: Any) -> Floats:
        try:
            requests = np.array(self._inner.act(view), dtype=float, order="C")
        except (Exception, SystemExit) as error:
            where = describe_failure(error, self._file)
            raise InputError(f"the controller failed at {view.time:g} s: {where}") from error
        if requests.shape != self._shape:
            raise InputError(f"{self._spec}: act must return shape {self._shape}, not {requests.shape}")
        return requests
