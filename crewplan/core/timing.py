"""A task's deadline, and the times against which a team's makespan is judged."""

from pydantic import Field

from crewplan.core.files import FileModel

#: An episode is cut short at this many times its deadline, so that a late finish can still be measured.
OVERTIME = 2.0


class Timing(FileModel):
    """All in simulated seconds."""

    deadline_s: float = Field(gt=0, le=86_400)
    #: No team finishes sooner.
    lower_bound_s: float = Field(0, ge=0)
    #: The makespan of a known solution.
    reference_s: float | None = Field(None, gt=0)

    def is_missed(self, seconds: float) -> bool:
        return round(seconds, 6) > self.deadline_s

    def lateness(self, seconds: float) -> str:
        return f"The team should be done within {self.deadline_s:g} s, but took {seconds:.1f} s"

    def details(self, makespan: float, goal_met: bool) -> dict[str, float]:
        """Return the figures for a result's `details`."""
        details = {"goal_met": float(goal_met), **self.model_dump(exclude_none=True)}
        details |= {"makespan_s": makespan} if goal_met else {}
        if self.reference_s:
            in_time = goal_met and not self.is_missed(makespan)
            details["efficiency"] = round(in_time * self.reference_s / max(self.reference_s, makespan), 4)
        return details
