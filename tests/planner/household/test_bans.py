"""Bans hold at the point of action, whoever plans or chooses the actions."""

import pytest

import crewplan
from tests.support.episodes import actions, make, of_kind, places, play, put
from tests.support.model_server import in_turn, serving
from tests.support.planned import following, plan_to

NO_OPENING = [{"do": "open"}]


def run(plan, **options):
    return crewplan.run("as planned", planner=following(plan), **options)


def did(record, start):
    return [action for action in actions(record) if action.startswith(start)]


@pytest.mark.parametrize(
    ("plan", "ban"),
    [
        (plan_to("put", "Apple", to="Fridge"), {"do": "move"}),
        (plan_to("put", "Apple", to="Fridge"), {"do": "touch", "what": ["Fridge"]}),
        (plan_to("put", "Apple", to="Fridge"), {"do": "put", "to": ["Fridge"]}),
        (plan_to("make", "Bread", state="cooked"), {"do": "slice"}),
        (plan_to("make", "Egg", state="cooked"), {"do": "break"}),
        (plan_to("make", "Potato", state="hot"), {"do": "switch_on"}),
        (plan_to("make", "Potato", state="hot"), {"do": "switch_off"}),
    ],
)
def test_a_plan_that_plainly_breaks_a_ban_is_refused_before_any_step(plan, ban):
    episode = run(plan | {"never": [ban]})
    assert (episode.status, episode.refusal, episode.steps) == ("refused", "impossible", 0)
    assert "you said not to" in episode.reason


@pytest.mark.parametrize("planner", ["pacv", "pacv-decentralised"])
@pytest.mark.parametrize(("what", "to"), [("Apple", "Fridge"), ("Egg", "CounterTop")])
def test_nothing_is_opened_to_deliver_or_to_search(what, to, planner):
    plan = plan_to("put", what, to=to) | {"never": NO_OPENING}
    with serving(in_turn(*[plan] * 6)) as server:
        episode = crewplan.run("go", planner=planner, model=server.settings())
    assert (episode.status, did(episode.record, "Open")) == ("gave_up", [])
    assert "you said not to open anything" in episode.reason


def test_tidying_keeps_a_ban():
    episode = run(plan_to("put", "Apple", to="Fridge") | {"never": [{"do": "close"}]})
    assert (episode.status, did(episode.record, "Close")) == ("done", [])
    assert places(episode.record, "Apple") == {"Fridge"}


def test_another_appliance_is_used():
    episode = run(plan_to("make", "Potato", state="hot") | {"never": [{"what": "Microwave"}]})
    assert (episode.status, "StoveBurner" in places(episode.record, "Potato")) == ("done", True)
    assert "hot" in of_kind(episode.record, "Potato")[0].states


def test_another_place_is_used():
    episode = run(plan_to("put", "Knife") | {"never": [{"do": "put", "to": ["Drawer"]}]})
    assert (episode.status, places(episode.record, "Knife")) == ("done", {"Cabinet"})


def test_a_ban_on_one_type_is_an_exception_to_all():
    plan = plan_to("put", ["Apple", "Tomato"], to="Fridge", count="all")
    episode = run(plan | {"never": [{"do": "move", "what": ["Tomato"]}]})
    assert (episode.status, places(episode.record, "Tomato")) == ("done", {"CounterTop"})
    assert places(episode.record, "Apple") == {"Fridge"}


def test_a_bowl_is_not_moved_with_a_banned_thing_in_it(tmp_path):
    planner = following(plan_to("put", "Bowl", to="SinkBasin") | {"never": [{"what": "Fork"}]})
    setup = [{"move": "Fork", "to": "Bowl"}]
    record = play(tmp_path, "as planned", [put("Bowl", "SinkBasin")], setup=setup, planner=planner)
    assert (record.result.status, did(record, "Pickup")) == ("gave_up", [])
    assert "not to touch Fork" in record.result.reason


def test_a_banned_thing_is_not_moved_by_mistake(tmp_path):
    plan = plan_to("put", [], to="SinkBasin", count="all") | {"never": [{"do": "move", "what": ["Apple"]}]}
    task = {"faults": {"mistaken_sighting": 1}}
    record = play(tmp_path, "as planned", [make("Fridge", "open")], planner=following(plan), task=task)
    outcomes = [outcome for step in record.steps for outcome in step.report.outcomes.values()]
    lifted = [outcome.target for outcome in outcomes if outcome.action.startswith("Pickup")]
    assert len(lifted) > 5
    assert not any(target.startswith("Apple") for target in lifted)


def test_a_model_that_chooses_the_actions_is_held_back():
    plan = plan_to("put", "Apple", to="SinkBasin") | {"never": NO_OPENING}
    replies = [{"actions": ["Explore"]}] * 4 + [{"actions": ["OpenObject(Fridge_1)"]}] * 7
    with serving(in_turn(plan, *replies)) as server:
        episode = crewplan.run("go", planner="pacv[skills=false]", robots=1, model=server.settings())
    assert (episode.status, did(episode.record, "Open")) == ("gave_up", [])
    assert "you said not to open anything" in episode.reason


def test_no_later_plan_lifts_a_ban():
    plan = plan_to("put", "Egg", to="CounterTop")
    draft, no_advice = plan | {"never": NO_OPENING, "confidence": 0.1}, {}
    with serving(in_turn(draft, plan, plan_to("put", "Egg", to="SinkBasin"), no_advice)) as server:
        episode = crewplan.run("go", model=server.settings())
    assert (episode.status, episode.llm_calls, did(episode.record, "Open")) == ("gave_up", 4, [])
