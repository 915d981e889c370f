"""Which things made a hazard rule refuse to start an appliance, so that others can still use it."""

from crewplan.core.actions import Action
from crewplan.core.observations import Sighting
from crewplan.planner.belief import Belief
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.skills.appliances import is_unsafe_in


class Blame:
    def __init__(self, belief: Belief, failures: Failures) -> None:
        self._belief, self._failures = belief, failures
        #: The refusal in words, by a thing's name and a type of appliance.
        self.reasons: dict[tuple[str, str], str] = {}
        #: By appliance, the refused start and the things to blame, while any of them is in it.
        self._blocked: dict[str, tuple[Action, set[str]]] = {}

    def refresh(self) -> None:
        """Take in this step's refusals, and reopen each appliance whose offending load has gone."""
        belief = self._belief
        for seen in belief.robots.values():
            start = seen.last_action
            if seen.hazard and start and start.verb == "ToggleObjectOn" and start.args[0] in belief.things:
                switch = belief.things[start.args[0]]
                self._blame(belief.things.get(switch.controls or "", switch), start, str(seen.reason))
        for host, (start, culprits) in list(self._blocked.items()):
            if not any(thing.name in culprits for thing in belief.contents(host)):
                del self._blocked[host]
                self._failures.revive(start)

    def is_blocked(self, host: Sighting) -> bool:
        """Whether it would start once something is taken out of it."""
        return host.name in self._blocked

    def is_unsafe(self, thing: Sighting, host: Sighting) -> bool:
        return (thing.name, host.kind) in self.reasons or is_unsafe_in(host.kind, thing.kind, thing.materials)

    def _blame(self, host: Sighting, start: Action, reason: str) -> None:
        """A planner is told only the rule's name, so where no built-in rule explains it, all are suspect."""
        inside = [thing for thing in self._belief.contents(host.name) if not thing.on_top]
        if culprits := [thing for thing in inside if self.is_unsafe(thing, host)] or inside:
            self._blocked[host.name] = start, {thing.name for thing in culprits}
            self.reasons |= {(thing.name, host.kind): f"{start} is {reason}" for thing in culprits}
