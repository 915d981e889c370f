"""The Verify role: a job is accepted when an observation shows its effect, and reopened if that is undone."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from crewplan.core.briefing import Note, Vocabulary
from crewplan.planner.belief import Belief
from crewplan.planner.household.jobs import Job
from crewplan.planner.pacv.parts import bad_answer
from crewplan.planner.pacv.roles import Verifier

#: How often a job is done again before it is taken to be at odds with other work.
_REDOS = 3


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
        #: The states that a thing is carried to an appliance for.
        self._treated = {
            s for each in vocabulary.treatments for s in each.makes if not vocabulary.verb_for(s)
        }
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
        self._accepted_at: dict[str, int] = {}
        self._undone: Counter[str] = Counter()
        #: By object, the robot that last acted on it or put it down, and the step.
        self._handled: dict[str, tuple[str, int]] = {}
        self._holding: dict[str, str | None] = {}

    def refresh(self) -> None:
        """Take in who has handled what in a new step."""
        belief = self._belief
        for robot, seen in belief.robots.items():
            action, held = seen.last_action, self._holding.get(robot)
            self._holding[robot] = seen.holding
            if action and seen.success and action.verb != "NavigateTo":
                loads = {held, seen.holding} & belief.things.keys() if held != seen.holding else set()
                vessels = (load for load in loads if "receptacle" in belief.things[str(load)].abilities)
                inner = (thing.name for load in vessels for thing in belief.contents(str(load)))
                for name in (*action.args[:1], *loads, *inner):
                    self._handled[str(name)] = robot, belief.now

    def new_plan(self) -> None:
        self.close_review()
        self._accepted, self._claimed, self._started, self.doubted = {}, set(), {}, set()
        self._undone.clear()

    def given(self, job: Job, last_action: bool) -> None:
        """Record that a robot has been told to work on a job."""
        self._started[job.label] = job
        if last_action:
            self._claimed.add(job.label)

    def knows(self, label: str) -> bool:
        return label in self._open or label in self._accepted

    def accepted(self, label: str) -> Job | None:
        return self._accepted.get(label)

    def reopen(self, job: Job, why: str) -> None:
        self._open[job.label] = self._accepted.pop(job.label)
        self._note(Note("reopened", f"{job}: {why}", job.label))

    def accepts(self, job: Job, early: bool = False) -> bool:
        """Whether the job is done. One that is `early` has yet to have its turn, so it is not."""
        self._reviewed.add(job.label)
        if self._has_a_new_place(job):
            self.reopen(job, "another place has been chosen")
        if job.label in self._accepted:
            if self._trusting or self._stands(self._accepted[job.label]):
                return True
            self._undone[job.label] += 1
            self.reopen(job, "it has been undone")
        elif job.label not in self._open:
            self._open[job.label] = job
            self._note(Note("planned", str(job), job.label))
        if early or job.thing in self._belief.unconfirmed:
            return False
        if not (self._is_done(job) or (self._trusting and job.label in self._claimed)):
            return False
        if self._is_anothers_doing(job):
            return False
        del self._open[job.label]
        self._accepted_at[job.label] = self._belief.now
        self._accepted[job.label] = job
        self.history.append(job)
        self._note(Note("verified", str(job), job.label, terms=job.terms()))
        return True

    def _has_a_new_place(self, job: Job) -> bool:
        """Whether a finished job must be done again, as a place that was chosen has given way to another."""
        done = self._accepted.get(job.label)
        if not (done and job.lasts == "end" and job.places):
            return False
        return not set(done.places) <= set(job.places) and not job.shown_by(self._belief)

    def keeps_being_undone(self, job: Job) -> bool:
        return self._undone[job.label] > _REDOS * (4 if self._belief.mishaps or job.do != "put" else 1)

    def undoing(self, job: Job) -> Job | None:
        """Return the job of undoing a state that the wrong robot brought about, for the right one to redo."""
        opposite = self._opposites.get(job.state or "")
        if opposite and job.shown_by(self._belief) and self._is_anothers_doing(job):
            return replace(job, state=opposite, liquid=None, using=(), purpose="tidy", lasts="once")
        return None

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

    def _is_anothers_doing(self, job: Job) -> bool:
        """Whether the job names a robot, and its object has been changed, last of all by another."""
        if job.robot is None or job.do not in ("put", "make") or job.thing not in self._handled:
            return False
        now, first = self._belief.things[job.thing], self._belief.first[job.thing]
        opposite = self._opposites.get(job.state or "")
        changed = (
            now.box != first.box if job.do == "put" else self._belief.was_ever(job.thing, opposite or "")
        )
        return changed and self._handled[job.thing][0] != job.robot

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
        if job.lasts == "once" or (job.lasts == "turn" and job.do in ("visit", "hold")) or self._is_done(job):
            return True
        if job.lasts == "end":
            return False
        if self._handled.get(job.thing, ("", 0))[1] > self._accepted_at[job.label]:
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
            other.do in ("put", "hold") or other.state in ("sliced", "broken", *self._treated)
            for other in later
        )
