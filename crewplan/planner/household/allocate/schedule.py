"""The allocator for the free clock: it schedules all the work that is left, in seconds, at every decision."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from crewplan.core.actions import IDLE, Action
from crewplan.planner.household.allocate.forecast import ACTION_S, UNKNOWN_S, Forecast, Task
from crewplan.planner.household.allocate.sequencing import NONE, Problem, Schedule, improve
from crewplan.planner.household.allocate.travel import SETTING_OFF
from crewplan.planner.household.allocate.work import Fleet, Work
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.skills.joint import helping_with, is_carrying_jointly
from crewplan.planner.household.skills.skills import Skills
from crewplan.planner.pacv.under_way import is_handling

#: The seconds that a new plan must gain before a robot on its way is sent elsewhere.
_SWITCHING = 1.0
#: The seconds of a look all round, and the looks that an unseen room takes beside what robots see at work.
_LOOK_S, _LOOKS_A_ROOM = 2.0, 1.5
#: A robot explores meanwhile if it would else wait this many seconds.
_SPARE_S = 8.0
#: The changes that are tried for each task, and the most tasks played through in one decision.
_TRIES_A_TASK, _MOST_PLAYED = 100, 200_000
#: More seconds than any real difference between two choices.
_NEVER = 1000.0


class Scheduler:
    """Starts from its last schedule, so that effort adds up and robots keep to their work."""

    def __init__(self, fleet: Fleet, skills: Skills, crew: Crew) -> None:
        self._fleet, self._belief, self._skills, self._crew = fleet, fleet.belief, skills, crew
        #: By task, when it was to start and with which robot. By robot, the task that it is on.
        self._planned: dict[str, tuple[float, str]] = {}
        self._current: dict[str, str] = {}

    def assign(self, works: Sequence[Work], outlook: Outlook) -> dict[str, Work | None]:
        robots = self._fleet.robots
        tasks = Forecast(self._belief, self._skills, self._crew, outlook, works).tasks
        tasks = _in_order(self._doable([*tasks, *self._searching(works, tasks, outlook)]), self._planned)
        if not tasks:
            return dict.fromkeys(robots)
        schedule = self._first_guess(tasks)
        improve(self._problem(tasks), schedule, min(_TRIES_A_TASK * len(tasks), _MOST_PLAYED // len(tasks)))
        given: dict[str, Work | None] = {}
        self._planned, self._current = {}, {}
        exploring = any(work.job is None for work in works)
        for index in schedule.order.tolist():
            task, robot, start = tasks[index], robots[schedule.robots[index]], float(schedule.starts[index])
            self._planned[task.key] = self._belief.time_s + start, robot
            team = [robot, robots[schedule.helpers[index]]] if task.joint else [robot]
            for each in (each for each in team if each not in given):
                given[each] = self._work_for(each, task, each != robot, start if exploring else 0.0)
                self._current[each] = task.key
        return self._with_favours(dict.fromkeys(robots) | given, works, exploring)

    def _searching(self, works: Sequence[Work], tasks: Sequence[Task], outlook: Outlook) -> list[Task]:
        """Return a task for each viewpoint that is left, and add to each search the work that it may find."""
        team, unexplored = len(self._belief.robots), self._belief.unexplored
        missing = any(want.missing for want in outlook.wants)
        a_find = (2 * (SETTING_OFF + self._fleet.travel.typical) + 2 * ACTION_S) * (
            missing or min(4 * unexplored, 1)
        )
        for task in tasks:
            if task.job and task.job.purpose == "search":
                task.tail = a_find + 2 * ACTION_S * len(self._belief.unopened()) * missing / team
        work = next((work for work in works if work.job is None), None)
        looks = max(math.ceil(unexplored * max(len(self._fleet.rooms), 1) * _LOOKS_A_ROOM), 1) if work else 0
        # A lone robot gains nothing by finding work early, and sees much on its way to what it knows of.
        tail, release = (a_find, 0.0) if team > 1 else (0.0, UNKNOWN_S)
        keys = [f"explore:{number}" for number in range(looks)]
        return [Task(key, [], 0, work.able, work, release=release, tail=tail) for key in keys if work]

    def _doable(self, tasks: list[Task]) -> list[Task]:
        robots = self._belief.robots
        for task in tasks:
            task.able = task.able.intersection(robots)
        return [t for t in tasks if t.able and (not t.joint or self._helpers(t))]

    def _helpers(self, task: Task) -> list[str]:
        """Return the robots that can help any of a task's lifters."""
        robots = self._belief.robots
        if holding_on := [r for r in robots if robots[r].helping == task.joint and self._is_loaded(task)]:
            return holding_on
        load = str(task.joint)
        fitting = [r for r in robots if all(self._crew.can_share(load, o, r) for o in task.able - {r})]
        return fitting if len(fitting) > 1 or task.able.isdisjoint(fitting) else []

    def _first_guess(self, tasks: Sequence[Task]) -> Schedule:
        robots, count = self._fleet.robots, len(tasks)
        before = (self._planned.get(task.key, (0, ""))[1] for task in tasks)
        owners = [robots.index(r) if r in t.able else NONE for r, t in zip(before, tasks, strict=True)]
        return Schedule(np.arange(count), np.array(owners), np.full(count, NONE), *np.zeros((2, count)))

    def _problem(self, tasks: Sequence[Task]) -> Problem:
        seen, travel, robots = self._belief.robots, self._fleet.travel, self._fleet.robots
        number = {task: index for index, task in enumerate(tasks)}
        times, links, starts, ends = [], [], [], []
        for task in tasks:
            sites = [travel.site(self._belief.things[name].box) for name in task.stops]
            cell, metres, arm = int(sites[0].cells[0]) if sites else 0, 0.0, ACTION_S * task.actions
            for here, there in pairwise(sites):
                if leg := float(there.metres[cell]):
                    cell, metres, arm = there.reached_from(here), metres + leg, arm + SETTING_OFF
            if task.open_ended or task.job is None:
                metres, arm = metres + travel.typical, arm + (SETTING_OFF if task.job else _LOOK_S)
            times.append((arm, metres, task.release, task.lag, ACTION_S, task.tail))
            waits = (number.get(each, NONE) if each else NONE for each in (task.after, task.gate))
            links.append((*waits, task.gate_at_start, task.needs_hand, bool(task.joint), not sites))
            starts.append(sites[0].metres if sites else None)
            ends.append(cell)
        origins = np.array([*(travel.cell(each.position) for each in seen.values()), *ends])
        trips = np.zeros((len(origins), len(tasks)))
        for column, distances in enumerate(starts):
            if distances is not None:
                trips[:, column] = distances[origins]
        for row, each in enumerate(seen.values()):
            if reach := set() if each.busy and not is_handling(each) else set(each.in_reach):
                near = [not task.stops or task.stops[0] in reach for task in tasks]
                trips[row] = np.where(near, 0, np.maximum(trips[row], 0.3))
        helpers = [self._helpers(task) if task.joint else () for task in tasks]
        return Problem(
            np.array(times, dtype=float),
            np.array(links, dtype=np.intp),
            np.array([[robot in task.able for task in tasks] for robot in robots]),
            np.array([[robot in each for each in helpers] for robot in robots]),
            trips,
            np.array([self._first_costs(robot, tasks) for robot in robots]),
            np.array([self._fleet.pace(robot) for robot in robots], dtype=float),
            np.array([self._load(robot, tasks) for robot in robots], dtype=np.intp),
        )

    def _first_costs(self, robot: str, tasks: Sequence[Task]) -> list[float]:
        seen, key = self._belief.robots[robot], self._current.get(robot)
        if is_carrying_jointly(robot, self._belief):
            return [0.0 if task.joint == seen.helping else UNKNOWN_S for task in tasks]
        is_on = [task.key == key if task.job else seen.busy == Action("Explore") for task in tasks]
        switching = _SWITCHING if any(is_on) else 0.0
        if is_handling(seen) and any(is_on):
            switching = _NEVER if seen.busy and seen.busy.verb == "PickupObject" else _SWITCHING
        return [
            (0.0 if on else switching) + (2 * self._fleet.handicap(robot, t.work.script[0]) if t.work else 0)
            for on, t in zip(is_on, tasks, strict=True)
        ]

    def _load(self, robot: str, tasks: Sequence[Task]) -> int:
        if not self._belief.robots[robot].holding:
            return NONE
        own = (i for i, t in enumerate(tasks) if t.needs_hand and t.able == {robot} and self._is_loaded(t))
        return next(own, len(tasks))

    def _is_loaded(self, task: Task) -> bool:
        return bool((task.work and task.work.loaded) or (task.job and self._belief.carrier(task.job.thing)))

    def _work_for(self, robot: str, task: Task, helps: bool, start: float) -> Work | None:
        """Return a task's work if the robot can take it now, and else have it stand ready."""
        seen, me = self._belief.robots[robot], frozenset({robot})
        if helps and task.work and not seen.holding:
            return helping_with(task.work, me)
        if task.work and not helps and self._fleet.can(robot, task.work):
            return task.work
        if not (task.stops and task.job) or start - self._fleet.seconds_to(robot, task.stops[0]) > _SPARE_S:
            return None
        if not (task.after or task.gate or task.release) or (task.release == UNKNOWN_S and not task.lag):
            return None
        there = task.stops[0] in seen.in_reach and not (seen.busy and seen.busy.verb == "NavigateTo")
        return Work(task.job, [IDLE if there else Action("NavigateTo", (task.stops[0],))], me, optional=True)

    def _with_favours(
        self, given: dict[str, Work | None], works: Sequence[Work], exploring: bool
    ) -> dict[str, Work | None]:
        """Let a robot with nothing to do open a door for another, if it can be there first."""
        for work in (work for work in works if work.optional and not exploring):
            door = work.script[0].args[0]
            idle = [robot for robot, own in given.items() if own is None and robot in work.able]
            if idle and work.job and work.job.label in self._planned:
                given[min(idle, key=lambda robot: self._fleet.seconds_to(robot, door))] = work
        return given


def _in_order(tasks: list[Task], planned: dict[str, tuple[float, str]]) -> list[Task]:
    """Sort tasks by their planned starts, each after those that it waits for. A circle of waits is cut."""
    known, ordered = set(tasks), dict[Task, None]()
    begun: set[Task] = set()

    def add(task: Task | None) -> Task | None:
        if task is None or task not in known or (task in begun and task not in ordered):
            return None
        if task not in begun:
            begun.add(task)
            task.after, task.gate = add(task.after), add(task.gate)
            ordered[task] = None
        return task

    for task in sorted(tasks, key=lambda task: planned.get(task.key, (math.inf,))[0]):
        add(task)
    return list(ordered)
