"""A social relation given by a rule. Listing its pairs would take quadratic space."""

from dataclasses import dataclass

from crewplan.safety.logic.graph import Graph, States


@dataclass(frozen=True)
class Attempt:
    """Relates each state in which an attempt is `open` to those in which that attempt is first `accepted`."""

    graph: Graph
    open: States
    accepted: States

    def before(self, states: States) -> States:
        return self.open & self.graph.reaching(states & self.accepted, self.open)

    def after(self, states: States) -> States:
        return self.accepted & self.graph.after(self.graph.reverse.reaching(states & self.open, self.open))
