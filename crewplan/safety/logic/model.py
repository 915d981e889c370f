"""What formulas are checked on, and building it from the states that can be reached."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from crewplan.safety.logic.graph import Graph, States

MOST_STATES = 200_000

State = TypeVar("State", bound=Hashable)


class Relation(Protocol):
    """A social or trust relation. A `Graph` is one."""

    def before(self, states: States) -> States:
        """The states that are related to one of these."""

    def after(self, states: States) -> States:
        """The states that one of these is related to."""


@dataclass(frozen=True)
class Model:
    #: Every state has a successor.
    graph: Graph
    initial: Sequence[int]
    atoms: Mapping[str, States]
    #: By debtor and creditor.
    social: Mapping[tuple[str, ...], Relation] = field(default_factory=dict)
    #: By truster and trustee.
    trust: Mapping[tuple[str, ...], Relation] = field(default_factory=dict)
    #: Only paths that meet each of these sets again and again count.
    fairness: Sequence[States] = ()
    #: What a counterexample calls a state.
    name_of: Callable[[int], str] = str


class TooManyStatesError(Exception):
    """The verdict is then `unknown`."""


def explore(
    initial: Iterable[State], successors: Callable[[State], Iterable[State]], most: int = MOST_STATES
) -> tuple[list[State], Graph]:
    """The reachable states, the initial ones first, and their graph. A dead end gets a loop to itself."""
    states = list(dict.fromkeys(initial))
    numbers = {state: number for number, state in enumerate(states)}
    sources: list[int] = []
    targets: list[int] = []
    for source, state in enumerate(states):
        for following in list(successors(state)) or [state]:
            target = numbers.setdefault(following, len(states))
            if target == len(states):
                states.append(following)
            sources.append(source)
            targets.append(target)
        if len(states) > most:
            raise TooManyStatesError(f"the model has more states than the limit of {most:,}")
    return states, Graph(len(states), sources, targets)
