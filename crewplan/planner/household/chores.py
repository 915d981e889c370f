"""Jobs that no plan asks for: searching closed places, and leaving the room as it was found."""

from collections import Counter
from collections.abc import Collection, Sequence

from crewplan.core.observations import Sighting
from crewplan.core.things import CONTAINERS
from crewplan.geometry.relations import to_box
from crewplan.planner.belief import Belief
from crewplan.planner.household.allocate.work import Fleet
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.skills.skills import Skills

_LEFT_AS_FOUND = frozenset({"open", "toggle"})
#: What can burn or flood, and so is switched off again unless the user wants it on.
UNSAFE_LEFT_ON = ("CoffeeMachine", "Faucet", "Microwave", "ShowerHead", "StoveKnob", "Toaster")
#: With this many doors of one type to try for each robot, a lone fridge or safe is a better bet than each.
_MANY_DOORS = 6
#: Before a deadline, a drive is allowed this many times its length, and some seconds are kept in hand.
_DELAYS, _LAST_SECONDS = 2.0, 4.0


def search_jobs(outlook: Outlook, belief: Belief, skills: Skills, short_of_time: bool) -> list[Job]:
    """Containers to open. For a missing thing, the handiest one for each robot: any may be the last."""
    names: list[str] = []
    for want in outlook.wants:
        left = [name for name in want.containers if name not in names]
        if not want.missing:
            names += left
            continue
        if short_of_time and len(left) >= _MANY_DOORS * len(belief.robots):
            left = [name for name in _lone_containers(belief, skills) if name not in names] or left
        for robot in list(belief.robots.values())[: len(left)]:
            handiest = min(
                left, key=lambda n: (n not in robot.in_reach, to_box(robot.position, belief.things[n].box))
            )
            left.remove(handiest)
            names.append(handiest)
    return [_looking_in(name) for name in names]


def _looking_in(name: str) -> Job:
    return Job(f"search:{name}", "make", name, "open", purpose="search")


def _lone_containers(belief: Belief, skills: Skills) -> list[str]:
    """Return the unopened containers that are the only ones of their type, and can be opened."""
    counts = Counter(thing.kind for thing in belief.of_kinds(CONTAINERS))
    lone = (thing.name for thing in belief.unopened() if counts[thing.kind] == 1)
    return [name for name in lone if not skills.is_barred(_looking_in(name))]


def tidying_jobs(outlook: Outlook, belief: Belief, skills: Skills, finished: Sequence[Job]) -> list[Job]:
    """Shut what was opened on the way and is no longer needed, and put down what has nowhere to go."""
    asked_states = {(job.thing, job.state) for job in finished}
    in_use = set(outlook.expecting)
    for job in outlook.open_jobs:
        if not skills.method(job).wait_s:  # A fridge is shut while it chills.
            in_use.update((job.thing, *job.places))
    for name in belief.unconfirmed & belief.things.keys():  # a witness must be able to see what was cut
        in_use.update(piece.name for piece in belief.pieces(name))
    in_use.update([outer.name for name in in_use & belief.things.keys() for outer in belief.supports(name)])
    for job in outlook.open_jobs:
        method = skills.method(job)
        if job in outlook.ready and (method.occupies or method.shares or method.appliance):
            targets = [action.args[0] for action in method.actions]
            in_use.update(targets, method.occupies, method.shares, filter(None, [method.load]))
            in_use.update(outer.name for name in targets for outer in belief.hosts(name))
        elif method.appliance:
            in_use.update(action.args[0] for action in method.actions)
    filled = {place for job in finished for place in job.places}
    running = left_running(belief, meant_on(outlook, finished))
    jobs = []
    for thing in belief.things.values():
        if not (thing.held_by or thing.abilities & _LEFT_AS_FOUND) or thing.name in in_use:
            continue
        if _left_open(thing, belief, filled) and (thing.name, "open") not in asked_states:
            jobs.append(Job(f"tidy:{thing.name}", "make", thing.name, "closed", purpose="tidy"))
        elif thing.name in running:
            jobs.append(Job(f"tidy:{thing.name}", "make", thing.name, "off", purpose="tidy"))
        elif thing.held_by and not _meant_to_hold(thing, finished):
            jobs.append(skills.putting_back(thing.name, nearby=bool(outlook.open_jobs)))
    return [job for job in jobs if not skills.ban_on(job)]


def in_time(jobs: Sequence[Job], fleet: Fleet, seconds_left: float) -> list[Job]:
    """Leave out the last looks, and the shutting of cupboards, that would make the team miss its deadline."""

    def fits(job: Job) -> bool:
        is_cupboard = job.purpose == "tidy" and job.state == "closed" and not job.thing.startswith("Fridge")
        if not (is_cupboard or job.purpose == "recheck"):
            return True
        drive = min(fleet.seconds_to(robot, job.thing) for robot in fleet.robots)
        return _DELAYS * drive + _LAST_SECONDS < seconds_left

    return list(filter(fits, jobs))


def meant_on(outlook: Outlook, finished: Sequence[Job]) -> set[str]:
    """Return what the plan switches on and leaves on, unless that was for work which cannot be done."""
    last = {job.thing: job.state for job in (*finished, *outlook.open_jobs) if job.state in ("on", "off")}
    return {name for name, state in last.items() if state == "on"} - outlook.in_vain


def left_running(belief: Belief, wanted: Collection[str]) -> list[str]:
    """Return the burners, taps and appliances that were started as a means and are still on."""
    return [
        thing.name
        for thing in belief.of_kinds(UNSAFE_LEFT_ON)
        if "on" in thing.states and belief.was_ever(thing.name, "off") and thing.name not in wanted
    ]


def _left_open(thing: Sighting, belief: Belief, filled: set[str]) -> bool:
    if thing.kind not in CONTAINERS or "open" not in thing.states:
        return False
    return "closed" in belief.first[thing.name].states or (thing.kind == "Fridge" and thing.name in filled)


def _meant_to_hold(thing: Sighting, finished: Sequence[Job]) -> bool:
    moves = [job.do for job in finished if job.thing == thing.name and job.do in ("put", "hold")]
    return moves[-1:] == ["hold"]
