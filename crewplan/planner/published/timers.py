"""Since when each appliance has run, and each thing has lain in one that needs no switching on."""

from collections.abc import Mapping

from crewplan.core.briefing import Vocabulary
from crewplan.core.observations import Observation
from crewplan.planner.belief import Belief


class Timers:
    """Call `update` before the belief takes in the same observations."""

    def __init__(self, vocabulary: Vocabulary, belief: Belief) -> None:
        self._vocabulary, self._belief = vocabulary, belief
        self._hosts = {host for each in vocabulary.treatments if each.seconds for host in each.hosts}
        #: By name: what is so of it, and since which second.
        self._since: dict[str, tuple[str, float]] = {}

    def update(self, observations: Mapping[str, Observation]) -> None:
        things = self._belief.things
        for robot, seen in observations.items() if self._hosts else ():
            action = seen.last_action
            target = things.get(action.args[0]) if action and action.args and seen.success else None
            if not (action and target and (verb := self._vocabulary.verb(action.verb))):
                continue
            host, load = things.get(target.controls or "", target), self._belief.robots[robot].holding
            if verb.makes == "off" or verb.hand == "empty":
                self._since.pop(host.name, None)
            elif host.kind in self._hosts and verb.makes == "on":
                self._since[host.name] = "switched on", seen.time_s
            elif host.kind in self._hosts and action.verb == "PutObject" and load:
                self._since[load] = f"put in {host.name}", seen.time_s

    def lines(self) -> list[str]:
        now = self._belief.time_s
        return [f"{name} was {what} {now - second:.1f} s ago" for name, (what, second) in self._since.items()]
