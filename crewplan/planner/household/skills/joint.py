"""Loads that take two robots: finding the second, and lifting only once both are there."""

from collections.abc import Mapping

from crewplan.core.actions import HELP, IDLE, Action
from crewplan.planner.belief import Belief
from crewplan.planner.household.allocate.work import Fleet, Work
from crewplan.planner.household.crew import Crew


def helping_with(work: Work, able: frozenset[str]) -> Work:
    return Work(work.job, [Action(HELP, (str(work.joint),))], able, optional=True)


def with_helpers(given: Mapping[str, Work | None], fleet: Fleet, crew: Crew) -> dict[str, Work | None]:
    """Call the nearest robot with an empty hand to each joint load, an idle one before one that has work."""
    given, robots = dict(given), fleet.belief.robots
    for lifter in given:
        if not ((work := given[lifter]) and (load := work.joint)) or fleet.belief.things[load].held_by:
            continue
        free = [
            (robots[robot].helping != load, own is not None, fleet.seconds_to(robot, load), robot)
            for robot, own in given.items()
            if robot != lifter and not robots[robot].holding and not _is_taken(robot, given, fleet.belief)
            if crew.can_share(load, lifter, robot)
        ]
        if free:
            given[min(free)[-1]] = helping_with(work, frozenset({min(free)[-1]}))
    return given


def in_step(actions: Mapping[str, Action], belief: Belief, crew: Crew) -> dict[str, Action]:
    """Hold back a lift that has no helper at hand, and keep the helper of a lifted load at its place."""
    robots, actions = belief.robots, dict(actions)
    for robot, action in actions.items():
        load = robots[robot].helping
        if is_carrying_jointly(robot, belief) or (load and action == Action(HELP, (load,))):
            actions[robot] = IDLE
    for robot, action in actions.items():
        if action != robots[robot].busy and (load := crew.joint_load([action])):
            holding_on = (r for r, seen in robots.items() if seen.helping == load and actions.get(r) == IDLE)
            if not (
                any(holding_on) or load in crew.held_by_peers or Action(HELP, (load,)) in actions.values()
            ):
                actions[robot] = IDLE
    return actions


def is_carrying_jointly(robot: str, belief: Belief) -> bool:
    """Whether a robot helps with a load that is off its place, or is being lifted, and so cannot let go."""
    if (load := belief.robots[robot].helping) is None:
        return False
    lift = Action("PickupObject", (load,))
    return any(seen.holding == load or seen.busy == lift for seen in belief.robots.values())


def _is_taken(robot: str, given: Mapping[str, Work | None], belief: Belief) -> bool:
    """Whether a robot is one of a pair already."""
    if is_carrying_jointly(robot, belief):
        return True
    if (work := given[robot]) is None:
        return False
    helps = [each.script[0].args[0] for each in given.values() if each and each.script[0].verb == HELP]
    return work.script[0].verb == HELP or work.joint in helps
