"""Looking at finished work again before saying Done, once something has been seen to go wrong."""

from collections.abc import Collection, Sequence

from crewplan.core.briefing import Briefing
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.agenda import Outlook
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.search import Want

#: Viewpoints for each room, to be sure of "all". It takes more if cameras have missed or mistaken things.
_LOOKS, _LOOKS_IF_UNRELIABLE = 2, 12
_LOOKING = ("NavigateTo", "Idle", "Done")


class Closing:
    """Adds the last looks to an outlook. `heeded` are the mishaps of `Belief.mishaps` that call for them."""

    def __init__(self, belief: Belief, briefing: Briefing, heeded: Collection[str]) -> None:
        self._belief, self._heeded = belief, heeded
        self._kinds, self._rooms = briefing.vocabulary.kinds, len(briefing.rooms) or 1
        self._looks = self._known = 0
        #: Deliveries must have been seen in this step or later.
        self._seen_since = 0
        self._sweeping = self._unreliable = self._second_round = False

    def refresh(self) -> None:
        """Take in a new step."""
        belief = self._belief
        verbs = [seen.last_action.verb for seen in belief.robots.values() if seen.last_action]
        if any(verb not in _LOOKING for verb in verbs):
            self._seen_since, self._second_round = belief.step, False
        if self._sweeping:
            self._looks += verbs.count("Explore")
            self._unreliable |= len(belief.things) > self._known
        self._known, self._sweeping = len(belief.things), False

    def extend(self, outlook: Outlook, finished: Sequence[Job], open_ended: bool) -> None:
        """Sweep the room if the plan is `open_ended`, as "all" is, and then visit what was delivered."""
        belief = self._belief
        if outlook.open_jobs or outlook.wants:
            return
        self._unreliable |= "mistaken" in belief.mishaps or self._sees_a_misfit()
        if not self._unreliable and belief.mishaps.isdisjoint(self._heeded):
            return
        if open_ended and self._looks < self._rooms * (_LOOKS_IF_UNRELIABLE if self._unreliable else _LOOKS):
            self._sweeping = True
            outlook.wants.append(Want(("anything",), missing=False))
            return
        delivered = dict.fromkeys(job.thing for job in finished if job.do == "put")
        if not (self._second_round or any(map(self._may_have_moved, delivered))):
            # The first to be visited may have been moved while the robots went round.
            self._seen_since, self._second_round = belief.step, True
        outlook.ready += [
            Job(f"recheck:{name}", "visit", name, purpose="recheck")
            for name in delivered
            if self._may_have_moved(name)
        ]

    def _sees_a_misfit(self) -> bool:
        """Whether a loose thing can do what none of its type can, as a key chain that opens."""
        return any(
            "pickup" in thing.abilities
            and not thing.abilities <= self._kinds.get(thing.kind, thing.abilities)
            for thing in self._belief.things.values()
        )

    def _may_have_moved(self, name: str) -> bool:
        belief = self._belief
        if name not in belief.things or belief.pieces(name) or belief.carrier(name):
            return False
        return belief.last_seen(name) < self._seen_since and not any(map(is_shut, belief.supports(name)))
