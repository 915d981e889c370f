"""Where the work stands."""

from dataclasses import dataclass, field

from crewplan.planner.household.jobs import Job
from crewplan.planner.household.search.search import Want


@dataclass
class Outlook:
    ready: list[Job] = field(default_factory=list)
    #: Jobs that wait for others.
    waiting: list[Job] = field(default_factory=list)
    wants: list[Want] = field(default_factory=list)
    #: Places that may yet receive something which has not been found.
    expecting: set[str] = field(default_factory=set)
    #: What cannot be done, and why.
    problems: list[str] = field(default_factory=list)
    abandoned: set[str] = field(default_factory=set)
    #: What was switched on ahead of a subtask that cannot be done.
    in_vain: set[str] = field(default_factory=set)
    #: By label, the open jobs that each waiting job must follow.
    after: dict[str, tuple[str, ...]] = field(default_factory=dict)
    #: The labels of waiting jobs whose effect can come with the mere lifting of the thing, as in clearing.
    done_by_lifting: set[str] = field(default_factory=set)
    #: The seconds to wait if there is nothing else to do, one entry for each timer and each event awaited.
    pauses: list[float] = field(default_factory=list)
    #: Whether a deadline or a timer leaves no time for chores.
    pressed: bool = False

    @property
    def open_jobs(self) -> list[Job]:
        return self.ready + self.waiting
