"""Keeping track of treatments that take time, which no camera shows until they are over."""

from collections import Counter

from crewplan.core.briefing import Treatment
from crewplan.planner.belief import Belief

_Key = tuple[str, Treatment]


class Timers:
    def __init__(self, belief: Belief) -> None:
        self._belief = belief
        self._started: dict[_Key, float] = {}
        #: For each treatment whose time is up, when its thing was last seen before that.
        self._over: dict[_Key, int] = {}
        #: How often a treatment's time has been up with nothing to show for it.
        self.in_vain: Counter[_Key] = Counter()

    def seconds_left(self, thing: str, treatment: Treatment, running: bool) -> float | None:
        """Return None if the treatment is not under way, and 0 once only a look can tell that it is over."""
        key, now, last_seen = (thing, treatment), self._belief.time_s, self._belief.last_seen(thing)
        if key in self._over:
            if self._over[key] == last_seen:
                return 0.0
            del self._over[key], self._started[key]
            self.in_vain[key] += not self._belief.things[thing].states.issuperset(treatment.makes)
        if not running:
            self._started.pop(key, None)
            return None
        if (left := self._started.setdefault(key, now) + treatment.seconds - now) > 0:
            return left
        self._over[key] = last_seen
        return 0.0
