from dataclasses import replace

import numpy as np
import pytest

from crewplan.planner.pacv.repairs import mend
from crewplan.safety.logic.model import TooManyStatesError
from crewplan.safety.logic.plan_model import ACCEPTED, CLAIMED, COMMITTED, Draft, PlanModel, Task
from crewplan.safety.logic.plan_properties import flaws_of
from tests.support.logic import members

A, B, C = range(3)
DOOR = 0
NAMES = ("fetch", "place", "scan")
FETCH = Task((A, C), resource=DOOR, checked=True)
PLACE = Task((B, C), after=(0,), checked=True)
SCAN = Task((C, B), resource=DOOR, checked=True)
SOUND = Draft((FETCH, PLACE, SCAN), untrusted=frozenset({A}), locks=frozenset({DOOR}))
UNCHECKED = replace(SOUND, tasks=(replace(FETCH, checked=False), PLACE, SCAN))
TRUSTED = replace(UNCHECKED, untrusted=frozenset())
NO_BACKUP = replace(SOUND, tasks=(FETCH, replace(PLACE, candidates=(B,), reserves=(C,)), SCAN))
RING = replace(SOUND, tasks=(replace(FETCH, after=(1,)), PLACE, SCAN))


def words(flaw):
    return " ".join(f"{'ABC'[r]}:{NAMES[t]}" if what == "commit" else what for what, r, t in flaw.trace)


def test_a_sound_plan_has_no_flaw():
    assert [len(PlanModel(replace(SOUND, faults=k)).states) for k in (0, 1)] == [24, 146]
    assert flaws_of(SOUND) == flaws_of(TRUSTED) == ()


@pytest.mark.parametrize(
    ("name", "draft", "trace", "change"),
    [
        ("commitment", UNCHECKED, "A:fetch", "check"),
        ("fulfilment", UNCHECKED, "A:fetch", "check"),
        ("hand-off", UNCHECKED, "A:fetch false_claim accept B:place", "check"),
        ("trust", UNCHECKED, "A:fetch", "check"),
        ("strike", replace(TRUSTED, strike_rule=False), "A:fetch fail A:fetch succeed", "check"),
        ("recovery", NO_BACKUP, "A:fetch succeed accept B:place drop", "backup"),
        ("exclusion", replace(SOUND, locks=frozenset()), "A:fetch C:scan", "lock"),
        ("deadlock", RING, "C:scan succeed accept", "reorder"),
    ],
)
def test_each_property_fails_on_a_plan_broken_for_it_and_is_repaired(name, draft, trace, change):
    assert words(next(flaw for flaw in flaws_of(draft) if flaw.property == name)) == trace
    mended = mend(draft)
    assert [repair.change for repair in mended.repairs] == [change]
    assert mended.flaws == ()


def test_a_missing_backup_warns_but_a_ring_blocks():
    alone = mend(Draft((Task((A,)),)))
    assert [(flaw.property, flaw.blocks) for flaw in alone.flaws] == [
        ("recovery", False),
        ("deadlock", False),
    ]
    assert all(flaw.blocks for flaw in flaws_of(RING))


def test_a_plan_past_the_limit_has_no_verdict():
    with pytest.raises(TooManyStatesError):
        PlanModel(SOUND, most=100)


def test_the_relations_agree_with_a_search_from_each_state():
    plan = PlanModel(UNCHECKED)
    graph, states = plan.model.graph, plan.states

    def later(start, goes_on):
        found, pending = set(), [start]
        while pending:
            fresh = set(graph.successors(pending.pop()).tolist()) - found
            found |= fresh
            pending += filter(goes_on, fresh)
        return found

    def is_open(s):
        return states[s].tasks[0].stage in (COMMITTED, CLAIMED) and states[s].tasks[0].owner == A

    everywhere = range(graph.size)
    social = {(s, t) for s in filter(is_open, everywhere) for t in later(s, is_open)}
    social = {(s, t) for s, t in social if states[t].tasks[0].stage == ACCEPTED}
    trust = {(s, t) for s in everywhere for t in later(s, lambda _: True) - {s}}
    trust = {(s, t) for s, t in trust if (A in states[s].strikes) == (A in states[t].strikes)}
    for pairs, relation in ((social, plan.model.social["r0", "t0"]), (trust, plan.model.trust["team", "r0"])):
        assert pairs
        assert pairs == {(s, t) for s in everywhere for t in members(relation.after(graph.only([s])))}
        assert pairs == {(s, t) for t in everywhere for s in np.flatnonzero(relation.before(graph.only([t])))}
