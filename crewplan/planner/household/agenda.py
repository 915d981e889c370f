"""Turning a plan and the belief into the jobs that can be worked on now."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from crewplan.core.actions import Action
from crewplan.core.observations import Sighting
from crewplan.core.things import OPPOSITE
from crewplan.planner.belief import Belief
from crewplan.planner.household.caveats import Caveats, cannot_be_undone
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.destinations import Destinations, improves_on
from crewplan.planner.household.grounding import Found, Grounding
from crewplan.planner.household.jobs import Job, Precedence
from crewplan.planner.household.plan import Plan, Subtask
from crewplan.planner.household.search import Finder, Want
from crewplan.planner.household.skills import Skills
from crewplan.planner.household.verify import Checklist

_DOOR_STATES = ("open", "closed")
#: "All" asks nothing of a thing that lacks the ability for one of these, such as a cabinet with no door.
_MOOT_STATES = ("open", "closed", "off", "clean", "empty")
#: How an action needs the door of its object, or leaves it.
_DOOR_STATE_FOR = {"PutObject": "open", "OpenObject": "open", "CloseObject": "closed"}


@dataclass
class Outlook:
    """Where the work stands."""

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

    @property
    def open_jobs(self) -> list[Job]:
        return self.ready + self.waiting


class Agenda:
    def __init__(
        self,
        plan: Plan,
        belief: Belief,
        grounding: Grounding,
        finder: Finder,
        skills: Skills,
        failures: Failures,
        checklist: Checklist,
        crew: Crew,
    ) -> None:
        self._crew = crew
        self._plan, self._belief, self._grounding, self._finder = plan, belief, grounding, finder
        self._skills, self._failures, self._checklist = skills, failures, checklist
        self._destinations = Destinations(belief, grounding, failures)
        self._caveats = Caveats(grounding, finder, belief)
        self._conditions: dict[int, bool] = {}
        #: Doors that were seen to, and have been moved again since. Nothing waits for them a second time.
        self._doors_to_redo: list[Job] = []

    def review(self) -> Outlook:
        self._skills.refresh()
        outlook, self._doors_to_redo = Outlook(), []
        unfinished: list[int] = []
        failed: list[int] = []
        left_out: list[str] = []
        for index, subtask in enumerate(self._plan.subtasks):
            wants, jobs, problems = len(outlook.wants), len(outlook.open_jobs), len(outlook.problems)
            if subtask.state not in ("closed", "off") and any(self._follows(subtask, k) for k in failed):
                outlook.problems.append(
                    f"subtask {index + 1} was left, as it follows one that cannot be done"
                )
            elif self._applies(index, subtask, outlook):
                self._take_up(index, subtask, outlook, any(self._follows(subtask, k) for k in unfinished))
                left_out += self._left_out(subtask)
            if len(outlook.wants) > wants or len(outlook.open_jobs) > jobs:
                unfinished.append(index)
            elif len(outlook.problems) > problems:
                failed.append(index)
                for earlier in (self._plan.subtasks[k] for k in subtask.after):
                    outlook.in_vain.update(self._grounding.find(earlier.what).names * (earlier.state == "on"))
        outlook.problems += left_out  # These hold up no later subtask.
        outlook.ready += self._doors_to_redo
        self._hold_back_doors(outlook)
        self._checklist.close_review()
        return outlook

    def _hold_back_doors(self, outlook: Outlook) -> None:
        """A door is not opened or shut against a job that is using it, or each would undo the other."""
        doors = [job for job in outlook.ready if job.state in _DOOR_STATES]
        others = [job for job in outlook.ready if job.state not in _DOOR_STATES] if doors else []
        needed: set[tuple[str, str]] = set()
        for action in (action for job in others for action in self._skills.script(job)):
            name = action.args[0]
            needed.update((outer.name, "open") for outer in self._belief.hosts(name))
            if action.verb in _DOOR_STATE_FOR:
                needed.add((name, _DOOR_STATE_FOR[action.verb]))
            elif action.verb == "ToggleObjectOn" and self._belief.things[name].kind == "Microwave":
                needed.add((name, "closed"))
        for job in doors:
            if job.state and (job.thing, OPPOSITE[job.state]) in needed:
                outlook.ready.remove(job)
                outlook.waiting.append(job)

    def _follows(self, subtask: Subtask, earlier: int) -> bool:
        return earlier in subtask.after or self._plan.subtasks[earlier].to == subtask.what

    def _applies(self, index: int, subtask: Subtask, outlook: Outlook) -> bool:
        if subtask.only_if is not None and index not in self._conditions:
            verdict = self._grounding.decide(subtask.only_if)
            if isinstance(verdict, Want):
                outlook.wants.append(verdict)
                return False
            self._conditions[index] = verdict
            if not verdict:
                self._checklist.report(f"subtask {index + 1} is not needed: its condition does not hold")
        return self._conditions.get(index, True)

    def _take_up(self, index: int, subtask: Subtask, outlook: Outlook, must_wait: bool) -> None:
        earlier = Precedence(outlook.open_jobs)
        labels = (job.label for job in outlook.open_jobs if must_wait)
        followed = [label for label in labels if self._follows(subtask, int(label.split(":")[0]) - 1)]
        expecting = set(outlook.expecting)
        what = self._sought(self._grounding.find(subtask.what), subtask.what, outlook)
        if subtask.to is not None:
            to = self._sought(self._grounding.find(subtask.to), subtask.to, outlook)
            outlook.expecting.update(to.names if what.want else ())
        for name, thing in (
            (n, piece) for n in what.names for piece in self._as_it_is_now(index, subtask, n)
        ):
            places = self._destinations.for_thing(subtask, thing) if subtask.do == "put" else Found(())
            sought = places.want.kinds[0] if places.want else "place"
            label = f"{index + 1}:{thing.name}"
            job = Job(
                label, subtask.do, thing.name, subtask.state, places.names, sought, liquid=subtask.liquid
            )
            waits = must_wait or thing.name in expecting or bool(earlier.clashing(job))
            guesses = [*self._caveats.guesses(subtask.what, [name])]
            doubt = guesses[0] if guesses and cannot_be_undone(job, self._belief) else None
            if subtask.to is not None:
                guesses += self._caveats.guesses(subtask.to, job.places)
            if subtask.to is None and improves_on(job, self._checklist.accepted(label), self._belief):
                self._checklist.reopen(job, "a better place has come to light")
            is_done = self._checklist.accepts(job, early=waits)
            for guess in guesses if is_done or not doubt else ():
                self._checklist.report(guess, "assumed")
            if is_done or thing.name in outlook.abandoned:
                continue
            needed = places if subtask.do == "put" and not job.room else self._appliance(job)
            outlook.wants += [needed.want] if needed.want else []
            if problem := self._obstacle(job, needed, doubt):
                outlook.problems.append(f"cannot {job}: {problem}")
                outlook.abandoned.add(thing.name)
                self._checklist.drop(job, problem)
            elif job.state in _DOOR_STATES and not waits and job in self._checklist.history:
                self._doors_to_redo.append(job)
            else:
                if waits:
                    outlook.after[job.label] = tuple(dict.fromkeys(followed + earlier.clashing(job)))
                waits = waits or self._appliance_is_taken(job, outlook)
                (outlook.waiting if waits else outlook.ready).append(job)

    def _sought(self, found: Found, group_id: int, outlook: Outlook) -> Found:
        if found.want:
            outlook.wants.append(found.want)
        if found.short:
            outlook.problems.append(self._caveats.shortfall(group_id))
        return found

    def _left_out(self, subtask: Subtask) -> Iterator[str]:
        """Say what "all" takes in that the team cannot lift, change or get at."""
        moot = subtask.do == "visit" or subtask.state in _MOOT_STATES
        unnamed = subtask.do == "make" and not self._grounding.matcher.groups[subtask.what].kinds
        for thing in () if moot or unnamed else self._caveats.fixed(subtask.what):
            places = self._destinations.for_thing(subtask, thing).names if subtask.do == "put" else ()
            job = Job(thing.name, subtask.do, thing.name, subtask.state, places)
            if not job.shown_by(self._belief):
                yield f"cannot {job}: it cannot be {subtask.state or 'lifted'}"
        for name, cause in self._caveats.unsearched(subtask.what).items():
            is_source = self._grounding.matcher.groups[subtask.what].on is not None
            if not is_source and self._grounding.matcher.bans.on_action(Action("OpenObject", (name,))):
                self._checklist.report(f'"all" leaves out what is shut away, as {cause}', "assumed")
            else:
                yield f"cannot look in {name}: {cause}"

    def _as_it_is_now(self, index: int, subtask: Subtask, name: str) -> list[Sighting]:
        """A whole that has been cut is stood for by its pieces, except in what was done to it before."""
        thing = self._belief.things[name]
        if subtask.state == "sliced" or self._checklist.accepted(f"{index + 1}:{name}"):
            return [thing]
        return self._belief.pieces(name) or [thing]

    def _appliance(self, job: Job) -> Found:
        if not (kinds := self._skills.unseen_means(job)):
            return Found(())
        want = self._finder.for_named(kinds, ())
        return Found((), want, short=want is None)

    def _obstacle(self, job: Job, needed: Found, doubt: str | None) -> str | None:
        if doubt:
            return f"that cannot be undone, and rests on a guess ({doubt}). If it is meant, name it exactly"
        if ban := self._skills.ban_on(job):
            return ban.reason
        if (lack := self._skills.lack(job)) and not needed.want:
            return lack
        if needed.short:
            return f"no {' or '.join(self._skills.unseen_means(job)) or 'place'} for it was found"
        script = self._skills.script(job)
        return self._crew.lack(script) or self._failures.dead_end_in(script, job.thing)

    def _appliance_is_taken(self, job: Job, outlook: Outlook) -> bool:
        kind = self._skills.appliance(job)
        return kind not in (None, "Fridge") and kind in map(self._skills.appliance, outlook.open_jobs)
