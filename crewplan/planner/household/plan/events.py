"""Waiting for an event: look at what it concerns, pause, and look again."""

from crewplan.core.goals import clauses
from crewplan.core.goals.goal import selectors_of, walk
from crewplan.core.goals.selectors import Selector
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.grounding.selection import Selection
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.search.search import Finder, Want

#: A pause is this share of the time so far, so that a long wait takes few steps; and at least these seconds.
_BACK_OFF, _SHORTEST_PAUSE = 0.4, 10.0
#: The share of a deadline that may pass before the event is noticed.
_OF_DEADLINE = 0.3
#: With a deadline, robots that have other work look again after this many steps.
_STALE = 3
_LAST_STEPS = 2


class Watch:
    def __init__(self, belief: Belief, selection: Selection, finder: Finder, max_steps: int) -> None:
        self._belief, self._selection, self._finder, self._max_steps = belief, selection, finder, max_steps
        self._paused_at = self._explored_at = 0

    def refresh(self) -> None:
        """Take in a new step."""
        verbs = {seen.last_action.verb for seen in self._belief.robots.values() if seen.last_action}
        self._paused_at = self._belief.now if "Wait" in verbs else self._paused_at
        self._explored_at = self._belief.now if "Explore" in verbs else self._explored_at

    def keep(self, clause: clauses.When, outlook: Outlook, event: str) -> None:
        """Add the looks and the pause that an event which has not come calls for."""
        belief, selection = self._belief, self._selection
        if self._max_steps - belief.step <= _LAST_STEPS:
            outlook.problems.append(f"the team waited {belief.time_s:.0f} s, and never saw that {event}")
            return
        deadlines = (getattr(part, "within", None) for each in clause.then for _, part in walk(each))
        deadline = min(filter(None, deadlines), default=None)
        since = max(self._paused_at, belief.now - _STALE if deadline else 0)
        concerned = _selectors(clause.when)
        for thing in selection.things([*concerned, *(source for each in concerned for source in each.from_)]):
            if (
                belief.carrier(thing.name)
                or belief.pieces(thing.name)
                or belief.last_seen(thing.name) >= since
            ):
                continue
            if shut := [host.name for host in belief.hosts(thing.name) if is_shut(host)]:
                outlook.wants.append(
                    Want((thing.kind,), explore=False, containers=(shut[-1],), missing=False)
                )
            else:
                outlook.ready.append(Job(f"watch:{thing.name}", "visit", thing.name, purpose="recheck"))
        # What the event or the answer to it needs is found beforehand.
        for selector in (*concerned, *(each for then in clause.then for each in _selectors(then))):
            if not selection.picked(selector) and (
                want := self._looking_for(selector, selector in concerned)
            ):
                outlook.wants.append(want)
        pause = max(_BACK_OFF * belief.time_s, _SHORTEST_PAUSE)
        outlook.pauses.append(min(pause, _OF_DEADLINE * deadline) if deadline else pause)

    def _looking_for(self, selector: Selector, may_appear: bool) -> Want | None:
        kinds = self._selection.kinds([selector]) or ("anything",)
        if not may_appear:
            return self._finder.for_named(kinds, selector.likely)
        due = not self._belief.looked_round or self._explored_at <= self._paused_at
        return Want(kinds) if due else None


def _selectors(clause: clauses.Clause) -> list[Selector]:
    return [selector for _, part in walk(clause) for _, selector in selectors_of(part)]
