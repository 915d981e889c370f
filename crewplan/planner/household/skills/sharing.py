"""Keeping jobs from undoing one another's work on a tool, a tap or an appliance."""

from collections.abc import Collection, Sequence

from crewplan.planner.belief import Belief
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.skills.skills import Skills

#: Jobs that only look disturb nothing.
_LOOKING = ("check", "recheck")


def held_back(jobs: Sequence[Job], active: Collection[Job], skills: Skills, belief: Belief) -> set[Job]:
    """Return the jobs that would disturb what an `active` one is using. One that is under way comes first."""
    users = [job for job in active if skills.method(job).occupies or skills.method(job).shares]
    if not users:
        return set()
    users.sort(key=lambda job: (not skills.method(job).wait_s, not _is_under_way(job, skills, belief)))
    occupied: set[str] = set()
    shared: set[str] = set()
    waiting: set[Job] = set()
    for job in dict.fromkeys((*users, *jobs)):
        method = skills.method(job)
        targets = {action.args[0] for action in method.actions} if job.do != "visit" else set()
        hosts = (host for name in targets for host in belief.hosts(name))
        # To take a thing from behind an open door stops nothing.
        touched = targets.union(method.occupies, (host.name for host in hosts if "open" not in host.states))
        touched |= {method.load} if method.load else set()
        disturbs = (touched | method.shares) & occupied or (touched - method.shares) & shared
        if disturbs and job.purpose not in _LOOKING:
            waiting.add(job)
        elif job in users and not method.unseen:
            occupied |= method.occupies
            shared |= method.shares
    return waiting


def _is_under_way(job: Job, skills: Skills, belief: Belief) -> bool:
    method = skills.method(job)
    in_place = any(host.name in method.occupies for host in belief.hosts(job.thing))
    return in_place or bool(method.wait_s or (method.load and belief.carrier(method.load)))
