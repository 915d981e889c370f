"""Social and trust relations given by a rule. Listing their pairs would take quadratic space."""

from dataclasses import dataclass

import numpy as np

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


class SameView:
    """Relates a state to each later one in which the truster's view of the trustee is the same.

    The graph may have no cycles other than a state's loop to itself.
    """

    def __init__(self, graph: Graph, view: States) -> None:
        self._graph, self._views = graph.keeping(graph.sources != graph.targets), (view, ~view)

    def before(self, states: States) -> States:
        return self._later(self._graph, states)

    def after(self, states: States) -> States:
        return self._later(self._graph.reverse, states)

    def _later(self, graph: Graph, states: States) -> States:
        return np.logical_or(*(view & graph.before(graph.reaching(states & view)) for view in self._views))
