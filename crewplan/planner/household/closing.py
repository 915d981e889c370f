"""Looking at finished work again before saying Done, once something has been seen to go wrong."""

from collections.abc import Collection, Sequence

from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.agenda import Outlook
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.search import Want

#: Viewpoints for each room, to be sure of "all". It takes more if cameras have missed or mistaken things.
_LOOKS, _LOOKS_IF_UNRELIABLE = 2, 12
_LOOKING = ("NavigateTo", "Idle", "Done")


class Closing:
    """Adds the last looks to an outlook. `heeded` are the mishaps of `Belief.mishaps` that call for them."""

    def __init__(self, belief: Belief, rooms: int, heeded: Collection[str]) -> None:
        self._belief, self._rooms, self._heeded = belief, rooms, heeded
        self._looks = self._known = self._work_ended = 0
        self._sweeping = self._overlooked = False

    def refresh(self) -> None:
        """Take in a new step."""
        belief = self._belief
        verbs = [seen.last_action.verb for seen in belief.robots.values() if seen.last_action]
        if any(verb not in _LOOKING for verb in verbs):
            self._work_ended = belief.step
        if self._sweeping:
            self._looks += verbs.count("Explore")
            self._overlooked |= len(belief.things) > self._known
        self._known, self._sweeping = len(belief.things), False

    def extend(self, outlook: Outlook, finished: Sequence[Job], open_ended: bool) -> None:
        """Sweep the room if the plan is `open_ended`, as "all" is, and then visit what was delivered."""
        belief = self._belief
        if outlook.open_jobs or outlook.wants or belief.mishaps.isdisjoint(self._heeded):
            return
        unreliable = self._overlooked or "mistaken" in belief.mishaps
        if open_ended and self._looks < self._rooms * (_LOOKS_IF_UNRELIABLE if unreliable else _LOOKS):
            self._sweeping = True
            outlook.wants.append(Want(("anything",), missing=False))
            return
        delivered = dict.fromkeys(job.thing for job in finished if job.do == "put")
        outlook.ready += [
            Job(f"recheck:{name}", "visit", name, purpose="recheck")
            for name in delivered
            if self._may_have_moved(name)
        ]

    def _may_have_moved(self, name: str) -> bool:
        belief = self._belief
        if name not in belief.things or belief.pieces(name) or belief.carrier(name):
            return False
        return belief.last_seen(name) < self._work_ended and not any(map(is_shut, belief.supports(name)))
