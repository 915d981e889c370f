import pytest

import crewplan
from tests.support.commands import command  # noqa: F401


class Errand:
    """Alice turns and drives; Bob fails at once, in a step that takes no time."""

    def reset(self, briefing):
        self.steps = iter(
            [
                {"Alice": "Rotate(Left)", "Bob": "LookDown"},
                {"Bob": "PickupObject(Nothing_1)"},
                {"Alice": "Move(Left)", "Bob": "Move(Right)"},
                {"Alice": "Done", "Bob": "Done"},
            ]
        )

    def act(self, observations):
        return next(self.steps)


@pytest.fixture(scope="session")
def episode(tmp_path_factory):
    for module in ("pybullet", "PIL", "av"):
        pytest.importorskip(module)
    folder = tmp_path_factory.mktemp("errand") / "run"
    return crewplan.run(
        "look <b>round</b>\n\x1b[31m" + "far " * 200, "FloorPlan401", planner=Errand(), out=folder
    )
