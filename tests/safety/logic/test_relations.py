import numpy as np
import pytest

from crewplan.safety.logic.relations import Attempt
from tests.support.logic import members, random_model


@pytest.mark.parametrize("seed", range(5))
def test_an_attempt_agrees_with_a_search_from_each_state(seed):
    rng = np.random.default_rng(seed)
    graph = random_model(rng, 30).graph
    stage = rng.integers(3, size=graph.size)
    relation = Attempt(graph, stage == 0, stage == 1)

    def later(start):
        found, pending = set(), [start]
        while pending:
            fresh = set(graph.successors(pending.pop()).tolist()) - found
            found |= fresh
            pending += (state for state in fresh if stage[state] == 0)
        return found

    states = range(graph.size)
    pairs = {(s, t) for s in states if stage[s] == 0 for t in later(s) if stage[t] == 1}
    assert pairs
    assert pairs == {(s, t) for s in states for t in members(relation.after(graph.only([s])))}
    assert pairs == {(s, t) for t in states for s in members(relation.before(graph.only([t])))}
