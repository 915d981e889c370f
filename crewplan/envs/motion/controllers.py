"""The controllers that can take the place of the built-in one: those of `crewplan safety`, or a user's."""

from crewplan.safety.studies.choice import choose_controller, is_users
from crewplan.safety.studies.controllers import HOSTILE, Steered, Straight
from crewplan.safety.studies.views import Controller, DiscView

_KNOWN = {"straight": Straight, **HOSTILE}


def load_controller(name: str, robots: int) -> Controller[DiscView]:
    """Raises `InputError` if there is no such controller."""
    controller = choose_controller(name, _KNOWN, (robots, 2))
    return controller if is_users(name) else Steered(controller)
