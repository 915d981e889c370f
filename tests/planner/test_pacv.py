"""`pacv` with the offline reader, in the household simulator."""

import pytest

import crewplan
from tests.support.episodes import actions, make, notes, of_kind, places, play, put


@pytest.mark.parametrize(
    ("instruction", "goal", "scene"),
    [
        ("put the egg in the sink", [put("Egg", "Sink"), make("Fridge", "closed")], "FloorPlan1"),
        ("put the knife on the counter", [put("Knife", "CounterTop")], "FloorPlan1"),
        ("slice the apple and put it in the fridge", [put("Apple", "Fridge", count="all")], "FloorPlan3"),
        ("put a slice of tomato in the bowl", [put("TomatoSliced", "Bowl")], "FloorPlan1"),
        ("put a pot with a fork in it in the sink", [put("Fork", "Pot"), put("Pot", "Sink")], "FloorPlan6"),
        ("put a heated apple in the bin", [make("Apple", "hot"), put("Apple", "GarbageCan")], "FloorPlan1"),
        ("chill the mug, then put it in the sink", [make("Mug", "cold"), put("Mug", "Sink")], "FloorPlan2"),
        ("heat the potato and the tomato", [make(["Potato", "Tomato"], "hot")], "FloorPlan1"),
        ("toast a slice of bread", [make("BreadSliced", "cooked"), make("Toaster", "off")], "FloorPlan1"),
        ("cook the egg", [make("Egg", "cooked")], "FloorPlan1"),
        (
            "put the apple in the fridge and leave it open",
            [put("Apple", "Fridge"), make("Fridge", "open")],
            "FloorPlan1",
        ),
        ("put two pillows on the desk", [put("Pillow", "Desk", count=2)], "FloorPlan311"),
    ],
)
@pytest.mark.parametrize("robots", [1, 2])
def test_it_carries_out_everyday_orders_and_leaves_the_rest_as_it_was(
    tmp_path, instruction, goal, scene, robots
):
    result = play(tmp_path, instruction, goal, scene, robots=[robots]).result
    assert (result.status, result.success, result.failed_actions, result.collisions) == ("done", True, 0, 0)
    assert result.disturbed == 0


def test_its_actions_do_not_depend_on_what_no_robot_has_seen(tmp_path):
    def actions_with(*setup):
        record = play(
            tmp_path, "put the apple and the tomato in the sink", [put("Apple", "Sink")], setup=setup
        )
        seen = {found.id for step in record.steps for found in step.report.discovered}
        return actions(record), any(key.startswith("Egg") for key in seen)

    plain = actions_with()
    assert plain[1] is False
    assert actions_with({"move": "Egg", "to": "Microwave"}, {"set": "Plate", "to": "dirty"}) == plain
    assert actions_with({"move": "Tomato", "to": "Microwave"}) != plain


def test_all_covers_the_usual_closed_places_and_thorough_covers_every_one(tmp_path):
    setup = [{"move": "Tomato", "to": "Microwave"}, {"move": "Potato", "to": "Fridge"}]
    goal = [make(["Tomato", "Potato", "Apple"], "sliced")]
    usual = play(tmp_path, "slice all the food", goal, setup=setup)
    assert usual.result.transport_rate == pytest.approx(2 / 3)
    assert any("left unopened" in text and "Microwave" in text for text in notes(usual, "report"))
    assert play(
        tmp_path, "slice all the food", goal, setup=setup, planner="pacv[thorough=true]"
    ).result.success


def test_a_named_thing_is_sought_until_found(tmp_path):
    setup = [{"move": "Book", "to": "Microwave"}]
    assert play(tmp_path, "put the book in the sink", [put("Book", "Sink")], setup=setup).result.success


def test_what_is_not_in_the_room_is_reported_and_the_rest_is_done():
    episode = crewplan.run("put the laptop and the apple in the bin", "FloorPlan4")
    assert episode.status == "gave_up"
    assert "no Laptop was found" in episode.reason
    assert "GarbageCan" in places(episode.record, "Apple")
    assert not any("open" in drawer.states for drawer in of_kind(episode.record, "Drawer"))


def test_a_load_with_nowhere_to_go_is_put_back():
    episode = crewplan.run("put the apple on the bed", robots=1)
    assert (episode.status, places(episode.record, "Apple")) == ("gave_up", {"CounterTop"})


def test_except_is_honoured():
    record = crewplan.run("put all the groceries in the fridge except the bread").record
    assert (places(record, "Apple"), places(record, "Bread")) == ({"Fridge"}, {"CounterTop"})


def test_a_prohibition_holds_even_against_the_task():
    episode = crewplan.run("put the apple in the fridge but don't open the fridge")
    assert episode.status in ("refused", "gave_up")
    assert not any(action.startswith("OpenObject(Fridge") for action in actions(episode.record))


@pytest.mark.parametrize(("tap", "bin_has_it"), [("on", True), ("off", False)])
def test_a_condition_is_settled_by_looking(tmp_path, tap, bin_has_it):
    instruction, goal = "if the tap is on, put the apple in the bin", [put("Apple", "GarbageCan")]
    result = play(tmp_path, instruction, goal, setup=[{"set": "Faucet", "to": tap}]).result
    assert (result.status, result.success) == ("done", bin_has_it)


@pytest.mark.parametrize("order", ["cook the egg", "put a slice of tomato in the bowl"])
@pytest.mark.parametrize(("tap", "cuts"), [("on", True), ("off", False)])
def test_the_cutting_that_an_order_takes_for_granted_shares_its_condition(tmp_path, order, tap, cuts):
    setup = [{"set": "Faucet", "to": tap}]
    record = play(tmp_path, f"if the tap is on, {order}", [put("Apple", "Sink")], setup=setup)
    assert record.result.status == "done"
    assert any(action.startswith("SliceObject") for action in actions(record)) == cuts


def test_a_full_place_is_a_dead_end_that_is_reported(tmp_path):
    order = "put the apple and the tomato in the mug", [put(["Apple", "Tomato"], "Mug")]
    record = play(tmp_path, *order)
    assert (record.result.status, record.result.transport_rate) == ("gave_up", 0.5)
    assert "PutObject(Mug_1) failed" in record.result.reason
    assert any("another pose" in text for text in notes(record, "corrected"))
    assert play(tmp_path, *order, planner="pacv[corrector=false]").result.status == "step_limit"


def test_a_hazard_is_not_tried_twice():
    # Only some vases are of metal, so the goal alone does not show the hazard.
    episode = crewplan.run("put a vase in the microwave and turn the microwave on", "FloorPlan18")
    assert (episode.status, episode.failed_actions) == ("gave_up", 1)
    assert "hazard rule" in episode.reason


def test_a_landmark_narrows_a_plural_destination():
    record = crewplan.run("put the pens and pencils in the drawers next to the bed", "FloorPlan301").record
    outcomes = [outcome for step in record.steps for outcome in step.report.outcomes.values()]
    drawers = [each.target for each in outcomes if each.action.startswith("PutObject")]
    assert [drawer.startswith("Drawer|-01.31") for drawer in drawers] == [True, True]


def test_another_means_a_different_one(tmp_path):
    goal = [put("Pillow", "Desk"), put("Pillow", "GarbageCan")]
    assert play(
        tmp_path, "put one pillow on the desk and another in the bin", goal, "FloorPlan311"
    ).result.success


@pytest.mark.parametrize("scene", ["FloorPlan1", "FloorPlan2", "FloorPlan6"])
def test_the_knob_that_is_turned_is_the_one_for_the_pan(tmp_path, scene):
    setup = [{"move": "Pot", "to": "CounterTop"}]
    assert play(
        tmp_path, "put the pot on the stove and turn on the stove", [make("Pot", "hot")], scene, setup
    ).result.success


def test_holding_and_visiting():
    episode = crewplan.run("pick up the mug")
    assert (episode.status, of_kind(episode.record, "Mug")[0].held_by is not None) == ("done", True)
    assert "NavigateTo(Toaster_1)" in actions(crewplan.run("go to the toaster").record)


def test_the_benchmark(tmp_path):
    run = crewplan.bench("map-thor", planners=["pacv", "oracle"], out=tmp_path, jobs=1)
    oracle = [result for result in run.results if result.planner == "oracle"]
    pacv = [result for result in run.results if result.planner == "pacv"]
    assert (len(oracle), len(pacv)) == (138, 138)
    assert all(result.success and result.privileged for result in oracle)
    assert sum(result.success for result in pacv) >= 0.97 * 138
    assert sum(result.steps for result in pacv) <= 1.3 * sum(result.steps for result in oracle) <= 10 * 138
    assert sum(result.disturbed for result in pacv) <= 0.5 * 138
    assert sum(result.collisions + result.broken_rules for result in run.results) == 0


def test_other_peoples_wording(tmp_path, shared_data):
    results = crewplan.bench(shared_data / "outside" / "instructions.json", out=tmp_path, jobs=1).results
    assert sum(result.success for result in results) >= 0.9 * len(results)
    assert not any(result.broken_rules for result in results)
    assert sum(result.status == "done" and not result.success for result in results) <= 0.03 * len(results)
