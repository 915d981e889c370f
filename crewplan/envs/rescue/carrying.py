"""Taking hold of a person, moving with them and letting go.

`helpers` are the robots whose turn is still to come, and that chose the same action. Under
`carry: together` an action needs one of them, which is returned: its turn is then over too.
"""

from collections.abc import Callable, Sequence

from crewplan.core.actions import ActionFailedError
from crewplan.envs.rescue.travel import nearest_free
from crewplan.envs.rescue.world import Deposit, Person, Rescuer, RescueState

CARRIERS = 2


def carry(world: RescueState, robot: Rescuer, helpers: Sequence[Rescuer], name: str) -> Rescuer | None:
    person = world.find_a(Person, name, robot)
    world.need_reach(robot, person)
    if robot.person:
        raise ActionFailedError(f"it already holds {robot.person.name}")
    if len(person.carriers) == CARRIERS:
        raise ActionFailedError(f"{name} already has {CARRIERS} carriers")
    partner = None
    if world.rules.carry == "together":
        ready = [each for each in helpers if not each.person and world.in_reach(each.cell, person)]
        if not ready:
            raise ActionFailedError(f"a second robot beside {name} must lift in the same step")
        partner = ready[0]
    for carrier in filter(None, (robot, partner)):
        carrier.supplies.clear()
        carrier.person = person
        person.carriers.append(carrier)
    world.changed[person] = None
    return partner


def move_together(
    world: RescueState, robot: Rescuer, helpers: Sequence[Rescuer], go: Callable[[], bool]
) -> tuple[Rescuer, bool]:
    """Move `robot` with its partner following. The result says whether they have arrived."""
    partner = _partner(robot, helpers)
    person, behind = robot.person, partner.cell
    assert person is not None
    # The three move as one, so they are not in each other's way.
    partner.cell = person.cell = robot.cell
    try:
        arrived = go()
    finally:
        partner.cell = behind
    if len(robot.path) > 1:
        partner.cell = person.cell = robot.cell
        place = nearest_free(world, robot.cell, towards=robot.path[-2])
        partner.path += robot.path[:-2]
        world.enter(partner, place)
    person.carriers = [robot, partner]
    return partner, arrived


def drop_off(
    world: RescueState, robot: Rescuer, helpers: Sequence[Rescuer], place: str, name: str
) -> Rescuer | None:
    deposit, person = world.find_a(Deposit, place, robot), world.find_a(Person, name, robot)
    if robot.person is not person:
        raise ActionFailedError(f"it does not hold {name}")
    partner = None
    near = [world.in_reach(carrier.cell, deposit) for carrier in person.carriers]
    if world.rules.carry == "together":
        partner = _partner(robot, helpers)
    if not (any(near) if partner else all(near)):
        raise ActionFailedError(f"{'it' if partner else 'a carrier'} is too far from {place}")
    person.votes.add(robot.name)
    if not partner and len(person.votes) < CARRIERS:
        raise ActionFailedError("it is waiting for a second carrier to let go")
    _free(world, person, person.carriers)
    person.cell, person.delivered = deposit.cell, True
    return partner


def release(world: RescueState, robot: Rescuer) -> None:
    person = robot.person
    if person is None:
        raise ActionFailedError("it holds nobody")
    _free(world, person, person.carriers if world.rules.carry == "together" else [robot])
    if any(each.cell == person.cell for each in world.team):
        person.cell = nearest_free(world, person.cell, towards=robot.cell)


def follow_carriers(world: RescueState) -> None:
    """At the end of a step, put each person with two carriers where the first carrier is."""
    for person in world.people:
        if len(person.carriers) == CARRIERS:
            person.cell = person.carriers[0].cell
            world.changed[person] = None


def _partner(robot: Rescuer, helpers: Sequence[Rescuer]) -> Rescuer:
    for helper in helpers:
        if helper.person is robot.person:
            return helper
    raise ActionFailedError("both carriers must choose the same action in the same step")


def _free(world: RescueState, person: Person, carriers: list[Rescuer]) -> None:
    for carrier in carriers:
        carrier.person = None
        person.votes.discard(carrier.name)
    person.carriers = [carrier for carrier in person.carriers if carrier.person]
    world.changed[person] = None
