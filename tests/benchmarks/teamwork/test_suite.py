"""Playing the teamwork suite: deadlines, new orders, gaps and users' own mixes."""

from typing import ClassVar

import pytest

import crewplan
from crewplan.benchmarks.results.groups import result_groups, tier_table
from crewplan.benchmarks.teamwork.source import load_task
from crewplan.core.errors import InputError

PINS = "source: teamwork\nrules: real\nclock: free\n"


def play(suite="teamwork", **options):
    return crewplan.bench(suite, **{"model": "none", "jobs": 1, "tell": "goal", "split": "train"} | options)


def written(tmp_path, text):
    (tmp_path / "suite.yaml").write_text(text)
    return tmp_path / "suite.yaml"


class Listens:
    briefing = None
    heard: ClassVar[list] = []

    def reset(self, briefing):
        Listens.briefing, Listens.heard = briefing, []

    def act(self, observations):
        self.heard += [(seen.time_s, each) for seen in observations.values() for each in seen.messages]
        return dict.fromkeys(observations, "Wait(1)")


def test_a_new_order_reaches_every_robot_once_and_not_before_its_time():
    [result] = play(planners=[Listens], tasks=["train-0-change"])
    case = load_task("train", 9)
    [order] = case.new_orders
    assert len(Listens.heard) == result.robots == 2
    for second, message in Listens.heard:
        assert order.at_s <= second < order.at_s + 1.5
        assert (message.sender, message.text) == ("Person", order.says)
        assert message.data.goal == case.goal != Listens.briefing.goal.goal
    assert (result.status, result.success) == ("step_limit", False)
    assert 0 < result.sim_time_s - 2 * Listens.briefing.deadline_s < 1.5


def test_a_planner_that_is_not_told_the_goal_hears_only_the_words():
    play(planners=[Listens], tasks=["train-0-change"], tell="instruction")
    assert [message.data for _, message in Listens.heard] == [None, None]


def test_what_goes_unsaid_is_scored_but_not_told():
    play(planners=[Listens], tasks=["train-0-unsaid"])
    scored, told = load_task("train", 7).goal, Listens.briefing.goal.goal
    assert [clause.state for clause in scored if clause not in told] == ["off", "closed"]


@pytest.mark.parametrize(("deadline", "success"), [(60, True), (5, False)])
def test_a_goal_that_is_met_late_is_a_failure(tmp_path, deadline, success):
    task = "id: t, instruction: x, goal: {put: Mug, in: Fridge}, scenes: FloorPlan1"
    person = "person: {knows: {about: Mug, answer: Fridge}, seconds: 20}"
    told = "told: {put: Mug, in: [Fridge, Drawer], ask: true}"
    timing = f"timing: {{deadline_s: {deadline * 4}, reference_s: 10}}"
    suite = written(tmp_path, f"clock: free\ntasks: [{{{task}, {person}, {told}, {timing}}}]")
    [result] = run = play(suite, split=None)
    assert (result.success, result.details["goal_met"], result.needed_questions) == (success, 1, 1)
    assert result.details["efficiency"] == pytest.approx(success * 10 / result.sim_time_s, abs=1e-3)
    assert bool(result.unmet) != success
    assert "Questions: precision 1.00, recall 1.00, Ask-F1 1.00." in tier_table(result_groups(run)[0]).notes
    assert ("Failed: 1 late." in tier_table(result_groups(run)[0]).notes) != success


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("goal: {put: Mug, in: [Fridge, Drawer], ask: true}", "ask belongs in `told`"),
        ("goal: {put: Mug, in: Fridge}, told: {put: Mugg, in: Fridge}", "told.*Mugg"),
        (
            "goal: {put: Mug, in: Fridge}, new_orders: {at_s: 1, says: x, told: {clear: Dsk}}",
            "new_orders.*Dsk",
        ),
    ],
)
def test_a_faulty_told_goal_is_refused(tmp_path, keys, reason):
    with pytest.raises(InputError, match=reason):
        play(written(tmp_path, f"tasks: [{{id: t, instruction: x, scenes: FloorPlan1, {keys}}}]"), split=None)


def test_a_mix_makes_tasks_to_order_and_has_one_table(tmp_path):
    suite = written(tmp_path, PINS + "mix: {tasks: 2, factors: [Joint, order], robots: [3, 5], parts: 5}")
    run = play(suite, planners=["oracle"])
    assert [(each.robots, each.details["goal_met"]) for each in run] == [(3, 1), (5, 1)]
    assert all(each.details["reference_s"] <= each.details["deadline_s"] for each in run)
    [group] = result_groups(run)
    assert tier_table(group).title.endswith("3 to 5 robots")


@pytest.mark.parametrize(
    ("mix", "reason"),
    [
        ("{parts: 50, scenes: rooms}", "no train room holds more than 30 parts"),
        ("{factors: [juggling]}", "juggling"),
        ("{robots: 9}", "8"),
    ],
)
def test_a_mix_that_cannot_be_made_is_refused(tmp_path, mix, reason):
    with pytest.raises(InputError, match=reason):
        play(written(tmp_path, f"{PINS}mix: {mix}"))


@pytest.mark.parametrize(
    ("options", "reason"),
    [({"robots": [4]}, "own team"), ({"rules": "thor"}, "real"), ({"clock": "steps"}, "free")],
)
def test_options_that_would_change_the_tasks_are_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        play(split="test", **options)
