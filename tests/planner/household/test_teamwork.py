"""`pacv` and `greedy` with joint loads, gaps, changed orders and waits."""

import pytest

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.loop import EpisodeLoop, Watcher
from crewplan.episodes.planner_spec import choose_planner
from crewplan.episodes.settings import EpisodeSettings
from tests.support.episodes import actions, make, of_kind, put

HEAVY = [{"add": "Dumbbell", "to": "Floor", "at": [1.5, -1.5], "mass": 30}]
TWO_HEAVY = [*HEAVY, {"add": "Box", "to": "Floor", "at": [-1.25, 1.0], "mass": 25}]
WEAK = [{"payload": 20}]


def told(goal, planner="pacv", robots=2, clock="free", seed=0, tell="goal", **case):
    case = {"scene": "FloorPlan1", "instruction": "as told", "max_steps": 120, "rules": "real"} | case
    conditions = Conditions(rules="real", clock=clock, tell=tell)
    case, spec = HouseholdCase.model_validate(case | {"goal": goal}), choose_planner(planner)
    settings = EpisodeSettings(case=case, conditions=conditions, planner=spec.name, robots=robots, seed=seed)
    return EpisodeLoop(settings, spec, None, Watcher()).play()


def solved(*args, **options):
    record = told(*args, **options)
    assert (record.result.status, record.result.success) == ("done", True), record.result.reason
    return record


def when(record, start):
    """The second at which such an action first ended."""
    steps = (step.report for step in record.steps)
    return next(s.time_s for s in steps if any(o.action.startswith(start) for o in s.outcomes.values()))


@pytest.mark.parametrize("planner", ["pacv", "greedy"])
@pytest.mark.parametrize("clock", ["steps", "free"])
@pytest.mark.parametrize("robots", [2, 3])
def test_two_heavy_loads_are_carried_by_pairs(planner, clock, robots):
    goal = [put("Dumbbell", "CounterTop"), put("Box", "CounterTop"), put("Apple", "Fridge")]
    record = solved(goal, planner, robots, clock, setup=TWO_HEAVY, team=WEAK)
    assert sum(action.startswith("HelpCarry") for action in actions(record)) == 2
    assert record.result.failed_actions == 0


@pytest.mark.parametrize("robots", [2, 3])
def test_robots_with_no_coordinator_pair_up_by_radio(robots):
    goal = [put("Dumbbell", "CounterTop"), put("Box", "CounterTop")]
    solved(goal, "pacv-decentralised", robots, setup=TWO_HEAVY, team=WEAK)


@pytest.mark.parametrize("seed", range(4))
def test_a_pair_gets_over_slips_and_a_breakdown(seed):
    faults = {"action_failure": 0.2, "robot_loss": 1}
    solved([put("Dumbbell", "CounterTop")], robots=3, seed=seed, setup=HEAVY, team=WEAK, faults=faults)


@pytest.mark.parametrize(("robots", "payload"), [(1, 20), (3, 10)])
def test_a_load_that_no_pair_can_lift_is_given_up(robots, payload):
    result = told(
        [put("Dumbbell", "CounterTop")], robots=robots, setup=HEAVY, team=[{"payload": payload}]
    ).result
    assert result.status == "gave_up"
    assert "no robot can lift Dumbbell_1" in result.reason


GAP = {
    "told": [put("Apple", ["SinkBasin", "Stool", "Fridge"], ask=True)],
    "person": {"knows": [{"about": "Apple", "answer": "Stool"}]},
}


@pytest.mark.parametrize("planner", ["pacv", "greedy", "pacv-decentralised"])
def test_a_gap_is_asked_about_once_though_the_order_changes(planner):
    change = {"at_s": 3, "says": "The mug too", "told": [*GAP["told"], put("Mug", "Fridge")]}
    result = solved([put("Apple", "Stool"), put("Mug", "Fridge")], planner, new_orders=[change], **GAP).result
    assert (result.questions, result.needed_questions) == (1, 1)


def test_with_no_answer_a_gap_is_not_filled_with_the_bin():
    gap = put("Apple", ["GarbageCan", "Stool"], ask=True)
    result = solved([put("Apple", "Stool")], "pacv[ask=false]", **GAP | {"told": [gap]}).result
    assert "took: Stool" in result.assumptions[0]


def test_without_asking_a_gap_is_guessed_and_the_guess_is_reported():
    result = told([put("Apple", "Stool")], "pacv[ask=false]", **GAP).result
    assert (result.success, result.questions) == (False, 0)
    assert "SinkBasin" in result.assumptions[0]


@pytest.mark.parametrize("at_s", [1, 5, 9])
def test_a_changed_order_replaces_the_old_one(at_s):
    first = [put("Apple", "Fridge"), put("Tomato", "Fridge"), put("Book", "Stool")]
    final = [put("Apple", "SinkBasin"), put("Tomato", "Fridge"), put("Bread", "Stool")]
    solved(final, told=first, new_orders=[{"at_s": at_s, "says": "Not so", "told": final}])


def test_a_change_in_words_that_nobody_can_read_is_not_called_done():
    goal = [put("Apple", "Stool")]
    change = {"at_s": 1, "says": "On the stool instead", "told": goal}
    result = told(
        goal, tell="instruction", instruction="put the apple in the fridge", new_orders=[change]
    ).result
    assert result.status == "gave_up"
    assert "changed the order" in result.reason


def test_a_slow_appliance_is_started_before_nearer_work():
    goal = [put(kind, "Stool") for kind in ("Book", "Apple")] + [put("Tomato", "SinkBasin")]
    goal += [put({"type": "Potato", "state": "cooked"}, "CounterTop")]
    seconds = {
        p: sum(solved(goal, p, 1, seed=s).result.sim_time_s for s in range(3)) for p in ("pacv", "greedy")
    }
    assert seconds["pacv"] < seconds["greedy"]


def test_two_things_share_a_run_of_the_microwave():
    goal = [make("Potato", "cooked"), make("Bread", "hot")]
    record = solved(goal, "oracle")
    assert sum(action.startswith("ToggleObjectOn") for action in actions(record)) == 1


def test_a_thing_that_a_longer_run_would_cook_is_heated_alone():
    record = solved([make("Potato", "hot"), make("Bread", "hot")], "oracle")
    assert sum(action.startswith("ToggleObjectOn") for action in actions(record)) == 2


def test_a_cupboard_is_left_open_rather_than_miss_the_deadline():
    goal = [put("Apple", "Cabinet")]
    needed = solved(goal, "oracle", 1).result.sim_time_s
    record = solved(goal, "oracle", 1, timing={"deadline_s": needed - 0.5})
    assert not any(action.startswith("CloseObject") for action in actions(record))


def test_the_next_thing_of_an_order_is_fetched_before_its_turn():
    order = [put("Book", "Stool"), put("Apple", "SinkBasin"), put("Bread", "Fridge")]
    record = solved([make("Fridge", "closed")], "oracle", 3, order=order)
    assert when(record, "PickupObject(Bread") < when(record, "PutObject(SinkBasin")


class Crosses:
    """Alice waits in the only passage, and Bob drives through it."""

    def reset(self, briefing):
        self.orders = [{"Alice": "Wait(40)", "Bob": "Explore(-2.5, -3)"}]

    def act(self, observations):
        return self.orders.pop() if self.orders else dict.fromkeys(observations, "Done")


def test_a_robot_that_waits_gives_way():
    setup = [{"robot": "Alice", "at": [-1.4, -1.5]}, {"robot": "Bob", "at": [-2.5, -0.5]}]
    record = told([put("Mug", "Fridge")], Crosses, scene="FloorPlan23", setup=setup)
    assert when(record, "Explore") < 20
    assert when(record, "Wait") == pytest.approx(40, abs=0.5)


def test_the_fridge_is_shut_though_there_is_no_time_for_last_looks():
    goal, hurry = (
        [put("Apple", "Fridge"), put("Book", "Stool")],
        {"max_steps": 18, "timing": {"deadline_s": 15}},
    )
    record = told(goal, "oracle", 1, order=goal, faults={"silent_failure": 0.3}, **hurry)
    assert record.result.details["goal_met"]
    assert "closed" in of_kind(record, "Fridge")[0].states


def test_a_search_reaches_every_door_while_a_thing_that_was_replaced_is_mislaid():
    swapped = [{"move": "Apple", "to": "Microwave", "at_s": 3}, {"add": "Apple", "to": "Stool", "at_s": 3.1}]
    setup = [{"add": "Pencil", "to": "Microwave"}, *swapped]
    solved([put("Apple", "SinkBasin"), put("Pencil", "Stool")], setup=setup)
