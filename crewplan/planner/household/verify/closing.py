"""Looking at finished work again before saying Done, once something has been seen to go wrong."""

from collections.abc import Collection, Sequence

from crewplan.core.briefing import Briefing
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.search.search import Want

#: Viewpoints for each room, to be sure of "all". It takes more if cameras have missed or mistaken things.
_LOOKS, _LOOKS_IF_UNRELIABLE = 2, 12
#: Deliveries are visited until one step shows them all, since any could be moved meanwhile, or this often.
_ROUNDS = 4
#: A thing that has been taken for one type in this many steps is unlikely to be another.
_SIGHTINGS = 4
_LOOKING = ("NavigateTo", "Idle", "Done")


def _visits(names: Sequence[str]) -> list[Job]:
    return [Job(f"recheck:{name}", "visit", name, purpose="recheck") for name in names]


class Closing:
    """Adds the last looks to an outlook. `heeded` are the mishaps of `Belief.mishaps` that call for them."""

    def __init__(self, belief: Belief, briefing: Briefing, heeded: Collection[str]) -> None:
        self._belief, self._heeded = belief, heeded
        self._kinds, self._rooms = briefing.vocabulary.kinds, len(briefing.rooms) or 1
        self._looks = self._known = self._rounds = 0
        #: Deliveries must have been seen in this step or later.
        self._seen_since = 0
        self._sweeping = self._unreliable = False

    def refresh(self) -> None:
        """Take in a new step."""
        belief = self._belief
        verbs = [seen.last_action.verb for seen in belief.robots.values() if seen.last_action]
        if any(verb not in _LOOKING for verb in verbs):
            self._seen_since, self._rounds = belief.now, 1
        if self._sweeping:
            self._looks += verbs.count("Explore")
            self._unreliable |= len(belief.things) > self._known
        self._known, self._sweeping = len(belief.things), False

    def extend(self, outlook: Outlook, finished: Sequence[Job], every: Collection[str]) -> None:
        """Make sure that no more is left of the types in `every`, and then visit what was delivered."""
        belief = self._belief
        if outlook.open_jobs or outlook.wants:
            return
        self._unreliable |= "mistaken" in belief.mishaps or self._sees_a_misfit()
        delivered = dict.fromkeys(job.thing for job in finished if job.do == "put")
        if not self._unreliable and belief.mishaps.isdisjoint(self._heeded):
            # If all was in place from the start, no close look has yet had the chance to show a mistake.
            if all(self._is_in_the_open(name) and not belief.was_examined(name) for name in delivered):
                outlook.ready += _visits(list(delivered)[:1])
            return
        if every and self._looks < self._rooms * (_LOOKS_IF_UNRELIABLE if self._unreliable else _LOOKS):
            self._sweeping = True
            outlook.wants.append(Want(("anything",), missing=False))
            return
        names = self._glimpsed(every) if self._unreliable else []
        outlook.ready += _visits(names or self._to_revisit(delivered))

    def _glimpsed(self, every: Collection[str]) -> list[str]:
        """Return the loose things that were seldom seen, and never closely, and could be of these types."""
        belief = self._belief
        return [
            name
            for name, thing in belief.things.items()
            if "pickup" in thing.abilities
            and belief.sightings[name] < _SIGHTINGS
            and not (belief.was_examined(name) or thing.kind in every)
            and any(thing.abilities <= self._kinds.get(kind, frozenset()) for kind in every)
            and self._is_in_the_open(name)
        ]

    def _to_revisit(self, delivered: Collection[str]) -> list[str]:
        belief = self._belief
        seen = {name: belief.last_seen(name) for name in delivered if self._is_in_the_open(name)}
        if self._rounds < _ROUNDS and min(seen.values(), default=belief.now) >= self._seen_since:
            self._seen_since, self._rounds = belief.now, self._rounds + 1
        return [name for name, step in seen.items() if step < self._seen_since]

    def _sees_a_misfit(self) -> bool:
        """Whether a loose thing can do what none of its type can, as a key chain that opens."""
        return any(
            "pickup" in thing.abilities
            and not thing.abilities <= self._kinds.get(thing.kind, thing.abilities)
            for thing in self._belief.things.values()
        )

    def _is_in_the_open(self, name: str) -> bool:
        belief = self._belief
        if name not in belief.things or belief.pieces(name) or belief.carrier(name):
            return False
        return not any(map(is_shut, belief.hosts(name)))
