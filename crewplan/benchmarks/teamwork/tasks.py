"""Make one task from its design. The same design and attempt always give the same task."""

from dataclasses import dataclass
from random import Random

import numpy as np

from crewplan.benchmarks.household.case import HouseholdCase, NewOrder
from crewplan.benchmarks.teamwork import goals
from crewplan.benchmarks.teamwork.chores import Chore, draw_chores
from crewplan.benchmarks.teamwork.design import Design
from crewplan.benchmarks.teamwork.schedule import Schedule, first_schedule
from crewplan.benchmarks.teamwork.stage import Stage, UnfitError
from crewplan.benchmarks.teamwork.times import QUESTION_S, deadline, lower_bound
from crewplan.benchmarks.teamwork.wording import Speaker, noun
from crewplan.benchmarks.teamwork.work import Work
from crewplan.core.builds import ROBOT_NAMES, deal_builds
from crewplan.core.faults import Faults
from crewplan.core.questions import HiddenFact, Person
from crewplan.core.setup import PlaceRobot
from crewplan.core.timing import Timing
from crewplan.envs.household.scenes.library import find_scene
from crewplan.envs.motion.placement import place_robots

MOST_ATTEMPTS = 20
#: When so many draws have failed, the cause is traffic, and the solution leaves all but a few robots idle.
_CROWDED_AFTER, _SMALL_CREW = 10, 4
#: The order changes at this share of the planned makespan.
_MIDWAY = 0.5
_SLIPS = 0.1
#: For each robot. It only stops a team that acts without letting time pass.
_MAX_STEPS = 600


@dataclass(frozen=True)
class Task:
    case: HouseholdCase
    work: Work
    schedule: Schedule
    #: Counts from 0. The draws before it were thrown away.
    attempt: int


def make_task(design: Design, first_attempt: int = 0) -> Task:
    """Return the first draw that the scene can hold."""
    reason = "no draw could be solved"
    for attempt in range(first_attempt, MOST_ATTEMPTS):
        try:
            return _draw(design, attempt)
        except UnfitError as error:
            reason = str(error)
    raise UnfitError(f"{design.scene} cannot hold the task {design.name}: {reason}")


def _draw(design: Design, attempt: int) -> Task:
    stage = Stage(find_scene(design.scene))
    chores = draw_chores(design, stage, attempt)
    starts = _place_team(design, stage)
    team = list(deal_builds(ROBOT_NAMES[: design.robots], design.builds).values())
    # Any robot may be the one that breaks down, so the solution does without a quick one.
    working = range(design.loses_a_robot, design.robots)
    work = Work(stage, chores, team, starts, working[:_SMALL_CREW] if attempt >= _CROWDED_AFTER else working)
    if "unsaid" in design.factors:
        work.shut_at_the_end(next(chore.place for chore in chores if chore.role == "store"))
    schedule = first_schedule(work)
    change_at = round(_MIDWAY * schedule.makespan)
    if "change" in design.factors:
        work.announce_change(change_at)
        schedule = first_schedule(work)
    timing = Timing(
        deadline_s=deadline(
            stage,
            chores,
            len(working),
            schedule.makespan / 10,
            "faults" in design.factors,
        ),
        lower_bound_s=lower_bound(stage, chores, starts),
    )
    return Task(_case(design, stage, chores, timing, change_at / 10), work, schedule, attempt)


def _place_team(design: Design, stage: Stage) -> list[int]:
    rng = np.random.default_rng(Random(f"{design.family}/team").getrandbits(32))
    cells = place_robots(stage.floor, design.robots, stage.scene.start, rng)
    for robot, (x, z) in zip(ROBOT_NAMES, stage.floor.cells[cells].round(3).tolist(), strict=False):
        stage.setup.append(PlaceRobot(robot=robot, at=(x, z), heading=0))
    return cells


def _case(
    design: Design, stage: Stage, chores: list[Chore], timing: Timing, change_at: float
) -> HouseholdCase:
    speaker, faulty = Speaker(design.split, design.family), "faults" in design.factors
    first, last = (goals.told(chores, changed=changed) for changed in (False, True))
    order = [goals.clause_of(chore) for chore in chores if chore.role == "ordered"]
    instruction = speaker.instruction(first, order, timing.deadline_s)
    changes = [] if first == last else [NewOrder(at_s=change_at, says=speaker.change(first, last), told=last)]
    facts = [
        HiddenFact(about=_names(chore.thing.kind), answer=_names(chore.place.kind))
        for chore in chores
        if chore.role == "gap"
    ]
    slips = _SLIPS * faulty
    return HouseholdCase(
        task=design.name,
        tier=design.tier,
        scene=design.scene,
        robots=design.robots,
        rules="real",
        instruction=instruction,
        setup=stage.setup,
        goal=(*goals.scored(chores), *(goals.UNSAID if "unsaid" in design.factors else ())),
        order=tuple(order),
        told=tuple(first),
        new_orders=changes,
        may_change=[chore.thing.kind for chore in chores if chore.role == "dropped"],
        person=Person(knows=tuple(facts), seconds=QUESTION_S),
        team=design.builds,
        faults=Faults(action_failure=slips, silent_failure=slips, robot_loss=int(design.loses_a_robot)),
        people=int(faulty),
        timing=timing,
        max_steps=_MAX_STEPS,
    )


def _names(kind: str) -> tuple[str, str]:
    return kind, noun(kind)
