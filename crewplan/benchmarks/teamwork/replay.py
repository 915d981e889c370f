"""Carry out a schedule in the simulator, and judge it with the suite's own scorer."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.world import WORLD
from crewplan.benchmarks.teamwork.tasks import Task
from crewplan.benchmarks.teamwork.work import Stop, Work
from crewplan.core.actions import HELP, Action
from crewplan.core.faults import Faults
from crewplan.core.observations import Observation
from crewplan.core.steps import StepReport
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import EpisodeSettings

_TRIES = 6
#: None is a robot that waits for another.
_Script = Iterator[Action | None]


class UnsolvedError(Exception):
    """A schedule did not meet its task's goal in time."""


def replay(task: Task, routes: Sequence[Sequence[int]]) -> float:
    """Return the makespan. Every position is known, nothing slips, and no people walk about."""
    case = task.case.model_copy(update={"faults": Faults(), "people": 0})
    assert case.timing is not None
    settings = EpisodeSettings[HouseholdCase](
        case=case, conditions=Conditions(rules="real", clock="free"), planner="solution", robots=2, seed=0
    )
    with closing(WORLD.open(settings, omniscient=True)) as env:
        scorer = WORLD.scorer(case, env.scene)
        assert scorer is not None
        observations, report = env.start()
        scorer.begin(report)
        crew, seconds = _Crew(task.work, dict(zip(env.robots, routes, strict=False)), report), 0.0
        while (actions := crew.act(observations)) or any(seen.busy for seen in observations.values()):
            observations, report = env.step(actions)
            scorer.update(report)
            if (seconds := report.time_s or 0.0) > case.timing.deadline_s:
                break
    seconds += case.person.seconds * len(case.person.knows) if case.person else 0
    if seconds > case.timing.deadline_s:
        raise UnsolvedError("it missed the deadline")
    if scorer.progress() < 1:
        raise UnsolvedError(scorer.figures()["unmet"][0])
    return round(seconds, 1)


class _Crew:
    def __init__(self, work: Work, routes: dict[str, Sequence[int]], start: StepReport) -> None:
        self._legs, self._routes = work.legs, routes
        self._names = {found.id: found.name for found in start.discovered}
        self._scripts = {robot: self._follow(robot) for robot in routes}
        self._seen: dict[str, Observation] = {}
        #: When each stop of each leg was finished.
        self._ended: dict[tuple[int, int], float] = {}

    def act(self, observations: dict[str, Observation]) -> dict[str, Action]:
        self._seen, actions = observations, dict[str, Action]()
        # What one robot has just finished may set free one that comes before it, so each is asked twice.
        for robot, script in [*self._scripts.items()] * 2:
            if not (observations[robot].busy or robot in actions) and (action := next(script, None)):
                actions[robot] = action
        return actions

    def _follow(self, robot: str) -> _Script:
        for index in self._routes[robot]:
            leg = self._legs[index]
            lifter, *helpers = (name for name, route in self._routes.items() if index in route)
            yield from self._wait_until(robot, leg.release / 10)
            if robot != lifter:
                yield from self._do(robot, HELP, leg.stops[0].actions[-1][1])
                while (index, len(leg.stops) - 1) not in self._ended:
                    yield None
                continue
            for number, stop in enumerate(leg.stops):
                yield from self._work_at(robot, stop, helpers)
                self._ended[index, number] = self._seen[robot].time_s

    def _work_at(self, robot: str, stop: Stop, helpers: Sequence[str]) -> _Script:
        target = self._names[stop.actions[0][1]]
        # What an earlier leg has still to bring cannot be driven to.
        if target not in self._seen[robot].in_reach and not (
            stop.gates and stop.actions[0][0] == "PickupObject"
        ):
            yield Action("NavigateTo", (target,))
        for leg, number, delay in stop.gates:
            while (leg, number) not in self._ended:
                yield None
            if delay and target not in self._seen[robot].in_reach:
                yield Action("NavigateTo", (target,))
            yield from self._wait_until(robot, self._ended[leg, number] + delay / 10)
        while not all(self._seen[helper].helping for helper in helpers):
            yield None
        for verb, thing in stop.actions:
            yield from self._do(robot, verb, thing)

    def _do(self, robot: str, verb: str, thing: str) -> _Script:
        name = self._names[thing]
        for _ in range(_TRIES):
            if name not in self._seen[robot].in_reach:
                yield Action("NavigateTo", (name,))
            yield Action(verb, (name,))
            if self._seen[robot].success:
                return
        raise UnsolvedError(f"{robot} could not {verb}({name})")

    def _wait_until(self, robot: str, second: float) -> _Script:
        while (left := round(second - self._seen[robot].time_s, 1)) > 0:
            yield Action("Wait", (str(left),))
