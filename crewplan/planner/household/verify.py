"""The Verify role: a job is accepted when an observation shows its effect, and reopened if that is undone."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from crewplan.core.briefing import Note, Vocabulary
from crewplan.planner.belief import Belief
from crewplan.planner.household.appliances import BY_APPLIANCE
from crewplan.planner.household.jobs import Job
from crewplan.planner.pacv.parts import bad_answer
from crewplan.planner.pacv.roles import Verifier


class SightVerifier:
    """Takes a job as done when the latest sightings show its effect."""

    def is_done(self, job: Job, belief: Belief) -> bool:
        return job.shown_by(belief)


class Checklist:
    """Tracks which jobs are open and which the verifier has accepted.

    With `trusting`, nothing is checked: a job counts as done once its last action has been given.
    """

    def __init__(
        self,
        belief: Belief,
        note: Callable[[Note], None],
        vocabulary: Vocabulary,
        trusting: bool,
        verifier: Verifier | None = None,
    ) -> None:
        self._opposites = vocabulary.states
        self._belief, self._note, self._trusting = belief, note, trusting
        self._verifier = SightVerifier() if verifier is None else verifier
        #: The labels of jobs that look done, but that the verifier does not accept. A robot looks again.
        self.doubted: set[str] = set()
        #: Every job that was accepted, under any plan, in order.
        self.history: list[Job] = []
        self._accepted: dict[str, Job] = {}
        self._open: dict[str, Job] = {}
        self._reviewed: set[str] = set()
        self._claimed: set[str] = set()
        self._said: set[str] = set()
        self._started: dict[str, Job] = {}

    def new_plan(self) -> None:
        self.close_review()
        self._accepted, self._claimed, self._started, self.doubted = {}, set(), {}, set()

    def given(self, job: Job, last_action: bool) -> None:
        """Record that a robot has been told to work on a job."""
        self._started[job.label] = job
        if last_action:
            self._claimed.add(job.label)

    def accepted(self, label: str) -> Job | None:
        return self._accepted.get(label)

    def reopen(self, job: Job, why: str) -> None:
        self._open[job.label] = self._accepted.pop(job.label)
        self._note(Note("reopened", f"{job}: {why}", job.label))

    def accepts(self, job: Job, early: bool = False) -> bool:
        """Whether the job is done. One that is `early` has yet to have its turn, so it is not."""
        self._reviewed.add(job.label)
        if job.label in self._accepted:
            if self._trusting or self._stands(self._accepted[job.label]):
                return True
            self.reopen(job, "it has been undone")
        elif job.label not in self._open:
            self._open[job.label] = job
            self._note(Note("planned", str(job), job.label))
        if early or job.thing in self._belief.unconfirmed:
            return False
        if not (self._is_done(job) or (self._trusting and job.label in self._claimed)):
            return False
        del self._open[job.label]
        self._accepted[job.label] = job
        self.history.append(job)
        self._note(Note("verified", str(job), job.label, terms=job.terms()))
        return True

    def drop(self, job: Job, why: str) -> None:
        if job.label not in self._said:
            self._said.add(job.label)
            self._note(Note("dropped", f"{job}: {why}", job.label))

    def report(self, text: str, kind: Literal["report", "assumed"] = "report") -> None:
        if text not in self._said:
            self._said.add(text)
            self._note(Note(kind, text))

    def close_review(self) -> None:
        """Drop the jobs that this review did not come across: another object was chosen."""
        for label in [label for label in self._open if label not in self._reviewed]:
            self._note(Note("dropped", f"{self._open.pop(label)}: no longer needed", label))
        self._reviewed = set()

    def _is_done(self, job: Job) -> bool:
        done = self._verifier.is_done(job, self._belief)
        if not isinstance(done, bool | np.bool_):
            raise bad_answer("verifier", self._verifier, f"must return True or False, not {done!r:.80}")
        self.doubted.discard(job.label)
        if not done and job.shown_by(self._belief):
            self.doubted.add(job.label)
        return bool(done)

    def _stands(self, job: Job) -> bool:
        """Whether the effect still holds, or has given way to later work on the same thing."""
        if job.do == "visit" or self._is_done(job):
            return True
        later = [
            other for other in self._started.values() if other.thing == job.thing and other.label != job.label
        ]
        if job.state:
            undoing = [self._opposites.get(job.state), "broken"]
            if self._belief.things[job.thing].kind == "Microwave":  # it is stopped to open, and shut to start
                if job.state == "on":
                    return True
                undoing += ["on"] if job.state == "open" else []
            return any(other.state in undoing for other in later)
        return any(
            other.do in ("put", "hold") or other.state in ("sliced", "broken", *BY_APPLIANCE)
            for other in later
        )
