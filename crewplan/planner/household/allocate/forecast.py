"""Foresee the work that is left as tasks: what each takes in seconds, and what it must wait for."""

from collections.abc import Sequence
from dataclasses import dataclass

from crewplan.core.actions import Action
from crewplan.core.observations import Sighting
from crewplan.core.things import CONTAINERS
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.allocate.work import Work
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.skills.method import PUTTING
from crewplan.planner.household.skills.skills import Skills

#: The seconds of one action of an arm, with the turn to face its target.
ACTION_S = 1.1
#: The actions that start an appliance, and that stop and open it again.
_TO_START, _TO_UNLOAD = 2, 2
#: The seconds that a task is put off for when nothing tells when it can start.
UNKNOWN_S = 15.0


@dataclass(eq=False)
class Task:
    """What one robot does without a break, or two with a joint load."""

    #: The same from one decision to the next.
    key: str
    #: The names of the things that it drives to, in order. None at all: somewhere not yet known.
    stops: list[str]
    actions: int
    able: frozenset[str]
    #: What its robot can do for it now. With none, it drives to the first stop and waits.
    work: Work | None = None
    job: Job | None = None
    needs_hand: bool = False
    #: The load that it takes two robots to carry, if any.
    joint: str | None = None
    #: It starts no sooner than `release` seconds from now, nor than `lag` seconds from the end of `after`.
    release: float = 0.0
    after: "Task | None" = None
    lag: float = 0.0
    #: Its last action waits for the end of `gate`, or for its start, which frees an appliance.
    gate: "Task | None" = None
    gate_at_start: bool = False
    #: The seconds that the team needs after it, for work that is not among the tasks.
    tail: float = 0.0
    #: Whether it ends with a drive to a place that has not been found.
    open_ended: bool = False


@dataclass
class _Chain:
    """Where the jobs on one thing have got to."""

    last: Task | None
    at: str
    #: The seconds for which an appliance then runs.
    wait: float = 0.0
    in_hand: bool = False
    appliance: str | None = None


class Forecast:
    """The tasks of one decision. Estimates only choose among lawful actions, so a wrong one costs time."""

    def __init__(self, belief: Belief, skills: Skills, crew: Crew, outlook: Outlook, works: Sequence[Work]):
        self._belief, self._skills, self._crew, self._outlook = belief, skills, crew, outlook
        self.tasks: list[Task] = []
        self._chains: dict[str, _Chain] = {}
        self._by_label: dict[str, Task] = {}
        #: By type of appliance, the task that last takes a thing out of it.
        self._unloads: dict[str, Task] = {}
        self._jobs = {job.label: job for job in outlook.open_jobs}
        offered = {work.job: work for work in works if work.job and not work.optional}
        for job, work in offered.items():
            self._begin(job, work)
        running = self._note_runs([job for job in outlook.ready if job not in offered])
        later = [job for job in outlook.open_jobs if job not in offered and job not in running]
        self._load_before_starting([self._by_label[job.label] for job in offered])
        begun = set(self._chains)
        for job in sorted(later, key=lambda job: job.thing not in begun):
            self._follow(job)
        for job in later:
            self._add_gate(job)
        for chain in self._chains.values():
            if chain.last and chain.appliance:
                chain.last.tail = chain.wait + _TO_UNLOAD * ACTION_S
            elif chain.last and chain.at in belief.things:
                self._shut_after(chain.last, belief.things[chain.at])

    def _shut_after(self, task: Task, place: Sighting) -> None:
        """Foresee the shutting of a door, by another robot if the one with the load cannot."""
        if not (task.job and task.needs_hand and "closed" in self._belief.first[place.name].states):
            return
        able = self._crew.able([Action("CloseObject", (place.name,))])
        if place.kind in CONTAINERS and able.isdisjoint(task.able):
            self.tasks.append(Task(f"tidy:{place.name}", [place.name], 1, able, job=task.job, after=task))
        elif place.kind in CONTAINERS:
            task.tail = ACTION_S

    def _note_runs(self, jobs: Sequence[Job]) -> list[Job]:
        """Return the jobs whose things are in a running appliance. None comes out until all are done."""
        belief, left, running = self._belief, dict[str | None, float](), []
        for job in jobs:
            kind = self._skills.appliance(job)
            left[kind] = max(left.get(kind, 0.0), self._skills.method(job).wait_s)
        for job in jobs:
            kind, method = self._skills.appliance(job), self._skills.method(job)
            shared = method.shares_a_run and any(host.kind == kind for host in belief.hosts(job.thing))
            if wait := left[kind] if shared else method.wait_s:
                self._chains[job.thing] = _Chain(None, job.thing, wait, appliance=kind)
                running.append(job)
        return running

    def _load_before_starting(self, tasks: Sequence[Task]) -> None:
        """Hold back the start of an appliance while another thing can be brought for the same run."""
        sharing = [task for task in tasks if task.job and self._skills.method(task.job).shares_a_run]
        loads = [task for task in sharing if task.work and task.work.script[-1].verb in PUTTING]
        chains = [self._chains[task.job.thing] for task in sharing if task.job]
        for chain in chains:
            chain.wait = max(each.wait for each in chains) if chain.wait else 0.0
        for task in sharing if loads else ():
            if task.work and task.work.script[-1].verb == "ToggleObjectOn":
                task.work, task.after = None, loads[-1]

    def _begin(self, job: Job, work: Work) -> None:
        script = work.script
        task = self._add(Task(job.label, self._stops(script), len(script), work.able, work, job))
        task.needs_hand, task.joint = work.needs_hand or work.loaded, work.joint
        if work.partial and not work.loaded and (rest := self._skills.script(job)[len(script) :]):
            task, script = self._rest(job, task, rest), rest
        if not job.purpose:
            self._carry_on(job, task, script)

    def _rest(self, job: Job, door: Task, script: Sequence[Action]) -> Task:
        """Add the part of a job that is for a robot with other skills. It can fetch the load meanwhile."""
        handwork = self._skills.handwork(job)
        task = Task(
            f"{job.label}+", self._stops(script), len(script), self._crew.able(handwork, job), job=job
        )
        task.needs_hand = any(action.verb in ("PickupObject", *PUTTING) for action in script)
        if task.needs_hand and self._skills.script(job)[0].args[0] not in self._doors_round(job.thing):
            task.gate = door
        else:
            task.after = door
        return self._add(task)

    def _follow(self, job: Job) -> None:
        """Add a job that cannot be worked on yet."""
        script, chain = self._skills.script(job), self._chains.get(job.thing)
        if job.purpose or job.do == "visit" or not (script or chain):
            return
        carries = job.do == "put" or bool(self._skills.method(job).load)
        goal = self._stops(script[-1:]) if script and script[-1].verb != "PickupObject" else []
        actions = sum(action.args[0] in goal for action in script)
        if chain and chain.last and chain.in_hand:
            task = self._by_label[job.label] = chain.last
            task.stops, task.actions = task.stops + goal, task.actions + actions
        else:
            able = self._crew.able([a for a in script if a.verb == "PickupObject"] or script, job)
            task = Task(job.label, self._stops(script), len(script), able, job=job, needs_hand=carries)
            if chain:
                task.stops, task.actions = [chain.at, *goal], 1 + actions + _TO_UNLOAD * bool(chain.appliance)
                task.after, task.lag, task.release = chain.last, chain.wait, chain.wait
                if chain.appliance:
                    self._unloads[chain.appliance] = task
            else:
                self._prefetch(job, task, goal)
            task.joint = self._crew.joint_load(script)
            self._add(task)
        self._carry_on(job, task, script)

    def _prefetch(self, job: Job, task: Task, goal: list[str]) -> None:
        """Let a robot fetch the thing and bring it to its place, if that cannot upset what comes first."""
        earlier = [self._jobs.get(label) for label in self._outlook.after.get(job.label, ())]
        kind = self._skills.appliance(job)
        if kind and (unload := self._unloads.get(kind)) and kind != "Fridge":
            task.gate, task.gate_at_start = unload, True
        if carrier := self._belief.carrier(job.thing):
            task.able = frozenset({carrier})
        unrelated = all(each and each.do in ("put", "make") and each.thing != job.thing for each in earlier)
        around = {each.name for each in self._belief.supports(job.thing)}
        apart = unrelated and not any(e and (job.thing in e.places or e.thing in around) for e in earlier)
        plain = self._skills.method(job).load == job.thing and not self._doors_round(job.thing)
        if not (apart and plain and goal and (earlier or task.gate)) or self._outlook.pressed:
            return
        if job.label in self._outlook.done_by_lifting:
            return
        fetch = self._skills.script(job)[0]
        liftable = fetch == Action("PickupObject", (job.thing,)) and not self._crew.joint_load([fetch])
        if liftable and not self._skills.is_barred(job):
            task.work = Work(job, [fetch], task.able, optional=True)

    def _add_gate(self, job: Job) -> None:
        if (task := self._by_label.get(job.label)) is None or task.gate:
            return
        labels = reversed(self._outlook.after.get(job.label, ()))
        others = (label for label in labels if label in self._jobs and self._jobs[label].thing != job.thing)
        task.gate = next((self._by_label[label] for label in others if label in self._by_label), None)
        if not (task.gate or task.after or task.release) and task.job == job:
            # Nothing says when its turn will come, so no robot is tied up with it.
            task.work, task.release = None, UNKNOWN_S

    def _carry_on(self, job: Job, task: Task, script: Sequence[Action]) -> None:
        """Record where a task leaves the job's thing."""
        method, last = self._skills.method(job), script[-1].verb if script else ""
        chain = _Chain(task, task.stops[-1] if task.stops else job.thing)
        task.open_ended = job.do == "put" and last not in PUTTING
        if method.appliance and last in (*PUTTING, "ToggleObjectOn", "PickupObject"):
            chain.appliance, chain.wait = method.appliance, self._seconds(job, method.appliance)
            if last in PUTTING and method.appliance != "Fridge":
                chain.last = self._start(job, task)
        elif job.do == "make":
            chain.in_hand = method.load == job.thing or bool(method.appliance)
        self._chains[job.thing] = chain

    def _start(self, job: Job, load: Task) -> Task:
        """Return the task that starts a loaded appliance: the same one, if its robot has the skill."""
        able = self._crew.able([Action("ToggleObjectOn", (load.stops[-1],))]) if load.stops else load.able
        if not able.isdisjoint(load.able):
            load.actions += _TO_START
            return load
        return self._add(Task(f"{job.label}:on", load.stops[-1:], _TO_START, able, job=job, after=load))

    def _seconds(self, job: Job, appliance: str) -> float:
        kind = self._belief.things[job.thing].kind
        ways = self._crew.vocabulary.treatments_for(job.state or "", kind, job.liquid)
        return next((way.seconds for way in ways if appliance in way.hosts), 0.0)

    def _add(self, task: Task) -> Task:
        assert task.job is not None
        self.tasks.append(task)
        self._by_label[task.job.label] = task
        return task

    def _doors_round(self, name: str) -> list[str]:
        return [host.name for host in self._belief.hosts(name) if is_shut(host)]

    def _stops(self, script: Sequence[Action]) -> list[str]:
        names = dict.fromkeys(action.args[0] for action in script if action.args)
        return [name for name in names if not self._belief.carrier(name)]
