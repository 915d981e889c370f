"""The simulated time that a planner's model calls cost its team."""

from typing import Literal

from crewplan.episodes.checkpoint import Checkpoint


def thinking_time(
    think: float | Literal["measured"], calls: int, measured: float, step: int, checkpoint: Checkpoint
) -> float:
    """The seconds for a decision that made so many `calls`. No seed fixes a measured time, so it is saved."""
    if think != "measured":
        return calls * think
    return checkpoint.paid_once(f"thought {step}", float, lambda: round(measured, 3)) if calls else 0.0
