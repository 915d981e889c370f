"""`pacv`, told the goal, is judged by the scorer on each kind of clause."""

import json

import pytest

import crewplan
from crewplan.core.errors import InputError
from tests.support.commands import command as command
from tests.support.episodes import actions, make, notes, places, play, put
from tests.support.random_goals import write_suite

HOUSE = "House4-0"
MUG = "Mug|-01.76|+00.90|-00.62"
DIRTY_MUG = {"set": "Mug", "to": "dirty"}


def told(folder, goal, **fields):
    task = {key: fields.pop(key) for key in ("order", "never") if key in fields}
    return play(folder, "gibberish", goal, task=task, tell="goal", **{"max_steps": 120} | fields)


def later(seconds, **change):
    return {"setup": [change | {"at_s": seconds}]}


CASES = {
    "by id": ([put(MUG, "Sink")], {}),
    "a burner by its knob": ([make("StoveBurner", "on")], {}),
    "a place in a state": ([put("Apple", {"type": "Cabinet", "state": "open"})], {}),
    "listed backwards": (
        [make("Fridge", "closed"), put("Bowl", "Fridge"), put("Tomato", "Bowl"), make("Tomato", "sliced")],
        {},
    ),
    "cold, then hot": ([put({"type": "Potato", "was": "cold", "state": "hot"}, "Plate")], {}),
    "one type, two places": (
        [put("Mug", "Fridge"), put("Mug", "SinkBasin")],
        {"setup": [{"add": "Mug", "to": "CounterTop"}]},
    ),
    "the choosier label first": (
        [put({"type": ["Mug", "Cup"], "as": "a"}, "Fridge"), put({"type": "Mug", "as": "b"}, "SinkBasin")],
        {},
    ),
    "a chain of neighbours": ([{"put": "Apple", "next_to": "Mug"}, {"put": "Mug", "next_to": "Toaster"}], {}),
    "all but one, by a landmark": (
        [make({"type": "Drawer", "near": "Fridge"}, "open", count="all")],
        {},
    ),
    "clear, and put elsewhere": (
        [{"clear": {"type": "CounterTop", "which": "middle"}}, put("Tomato", "CounterTop")],
        {},
    ),
    "two robots, one mug": (
        [make("Mug", "clean", by="Alice"), put("Mug", "Fridge", by="Bob")],
        {"setup": [DIRTY_MUG]},
    ),
    "a door for one robot": ([put("Egg", "SinkBasin", by="Alice"), make("Fridge", "open", by="Bob")], {}),
    "falls back": (
        [{"either": [put("Apple", "Fridge"), put("Apple", "SinkBasin")]}],
        {"never": [{"do": "open", "what": "Fridge"}]},
    ),
    "true together": ([{"once": {"all": [make("Faucet", "on"), make("Fridge", "open")]}}], {}),
    "on, and off again": (
        [make("Faucet", "off"), {"order": [make("Faucet", "on"), put("Mug", "Fridge")]}],
        {},
    ),
    "a search keeps the order": (
        [{"order": [put("Spoon", "SinkBasin"), make("Drawer", "open")]}],
        {"setup": [{"move": "Spoon", "to": "Cabinet"}]},
    ),
    "the one that met the condition": (
        [
            {
                "if": {"exists": {"type": ["Cup", "Mug"], "state": "dirty", "as": "it"}},
                "then": [put("it", "Fridge")],
            }
        ],
        {"setup": [DIRTY_MUG]},
    ),
    "else nothing": (
        [{"if": {"exists": "Pillow"}, "then": [put("Mug", "Sink")], "else": [{"nothing": True}]}],
        {},
    ),
    "an event, and a deadline": (
        [{"when": make("Faucet", "on"), "then": [put("Mug", "Fridge", within=60)]}],
        later(200, set="Faucet", to="on"),
    ),
    "a thing that is moved": (
        [{"when": put("Apple", "SinkBasin"), "then": [make("Apple", "sliced")]}],
        later(60, move="Apple", to="SinkBasin"),
    ),
    "a thing that arrives": (
        [{"when": {"exists": "Pencil"}, "then": [put("Pencil", "Drawer")]}],
        later(60, add="Pencil", to="CounterTop"),
    ),
    "timed places and hands": ([put("Apple", "Fridge", **{"for": 90}), {"hold": "Mug", "for": 30}], {}),
    "a timed visit": ([{"visit": "Fridge", "by": "Bob", "for": 30}], {"robots": 2}),
    "a load, then a timer": ([make("Microwave", "on", **{"for": 120}), put("Potato", "Microwave")], {}),
    "the deadline first": (
        [put(["Apple", "Tomato", "Bread", "Lettuce"], "Fridge"), make("Faucet", "on", within=25)],
        {"robots": 1},
    ),
    "two posts": ([{"visit": "Fridge"}, {"visit": "Toaster"}, put("Mug", "Sink")], {}),
    "one hand, held and freed": ([{"order": [{"hold": "Mug"}, put("Apple", "Sink")]}], {"robots": 1}),
    "questions in order": (
        [
            {"where": "Egg"},
            {"whether": make("Fridge", "open")},
            {"how_many": "StoveBurner"},
            put("Egg", "Sink"),
        ],
        {},
    ),
    "a state that must not come": (
        [make("Potato", "hot")],
        {"never": [make("Microwave", "on")]},
    ),
    "not both at once": (
        [put("Egg", "CounterTop"), make("Faucet", "on")],
        {"never": [{"all": [make("Fridge", "open"), make("Faucet", "on")]}]},
    ),
    "no door for Bob": ([put(["Apple", "Tomato"], "Fridge")], {"never": [{"do": "open", "by": "Bob"}]}),
    "a room for nobody": (
        [make("LightSwitch", "off"), {"where": "Toaster"}],
        {"scene": HOUSE, "never": [{"enter": "bathroom"}]},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_what_is_planned_is_what_is_scored(tmp_path, name):
    goal, fields = CASES[name]
    result = told(tmp_path, goal, **fields).result
    assert (result.status, result.reason, result.unmet) == ("done", None, ())


@pytest.mark.parametrize("rules", ["thor", "real"])
def test_random_goals(tmp_path, rules):
    suite = write_suite(tmp_path / "suite.json", range(0, 38, 4), rules)
    assert [result.unmet for result in crewplan.bench(suite, tell="goal", jobs=1) if not result.success] == []


def test_an_event_that_never_comes_is_not_caused_or_taken_for_granted(tmp_path):
    goal = [{"when": make("Faucet", "on"), "then": [put("Mug", "Fridge")]}]
    record = told(tmp_path, goal, max_steps=12, **later(80_000, set="Faucet", to="on"))
    assert (record.result.status, "never saw that Faucet is on" in record.result.reason) == ("gave_up", True)
    assert not any(action.startswith(("Toggle", "Pickup")) for action in actions(record))


def test_a_missed_deadline_is_not_called_done(tmp_path):
    result = told(tmp_path, [put("Egg", "SinkBasin", within=2)]).result
    assert (result.status, result.success, "due by 2 s" in result.reason) == ("gave_up", False, True)


def test_an_order_that_its_own_first_link_forces_out_of_turn_is_owned_up_to(tmp_path):
    order = [make("Egg", "sliced"), make("Fridge", "open")]  # The egg is in the fridge.
    result = told(tmp_path, order[1:], order=order).result
    assert (result.status, result.success, "before its turn" in result.reason) == ("gave_up", False, True)
    spoken = crewplan.run("slice the egg, then open the fridge")
    assert (spoken.status, "before its turn" in spoken.assumptions[0]) == ("done", True)
    assert not crewplan.run("slice the apple, then open the fridge").assumptions


@pytest.mark.parametrize("mark", ["Sink", "SinkBasin", "StoveBurner"])
def test_the_worktop_round_a_sink_or_a_burner_is_next_to_it(tmp_path, mark):
    record = told(tmp_path, [{"put": "Apple", "next_to": mark}], scene="FloorPlan2")
    assert (record.result.success, places(record, "Apple")) == (True, {"CounterTop"})


def test_robots_with_no_coordinator_answer_once(tmp_path):
    record = told(tmp_path, [{"how_many": "Faucet"}, {"where": "Mug"}], planner="pacv-decentralised")
    assert (record.result.success, len(notes(record, "answer"))) == (True, 2)


class Reader:
    """Reports its briefing's goal, and the ids of the mugs that it sees."""

    def reset(self, briefing):
        self.goal = briefing.goal

    def act(self, observations):
        if ids := [seen.id for each in observations.values() for seen in each.seen if seen.kind == "Mug"]:
            raise crewplan.GiveUpError(json.dumps([self.goal and self.goal.model_dump(mode="json"), ids[0]]))
        return dict.fromkeys(observations, "Explore")


def test_any_planner_is_told_the_goal_with_no_position_in_it(tmp_path):
    result = told(tmp_path, [put(MUG.lower(), "Sink")], planner=Reader).result
    goal, seen = json.loads(result.reason)
    assert (goal, result.tell) == ({"goal": [{"put": [f"Mug|{seen}"], "in": ["Sink"]}]}, "goal")
    untold = play(tmp_path, "gibberish", [put(MUG, "Sink")], planner=Reader).result
    assert (json.loads(untold.reason)[0], untold.tell) == (None, "instruction")


def test_a_table_says_that_the_goal_was_told(command, tmp_path):
    only = "--task", "groceries", "--scene", "FloorPlan1", "--out", tmp_path / "run"
    assert "pacv is told the goal" in command("bench", "map-thor", "--tell", "goal", *only).out


@pytest.mark.parametrize("env", ["household", "rescue", "airspace"])
def test_there_must_be_a_goal_to_tell(env):
    with pytest.raises(InputError, match="no goal to tell"):
        crewplan.run("open the fridge", env=env, tell="goal")


def test_a_label_may_be_given_again_with_the_same_selector(tmp_path):
    bowl = {"type": "Bowl", "as": "bowl"}
    assert told(tmp_path, [put("Apple", bowl), put(bowl, "Fridge")]).result.success


@pytest.mark.parametrize(
    ("clause", "answer"),
    [
        (make("Fridge", "open"), "no: Fridge_1 is not open"),
        (make("Fridge", "closed"), "yes: Fridge_1 is closed"),
        (make("StoveKnob", "on"), "no: no StoveKnob is on"),
        (make("StoveKnob", "on") | {"count": "all"}, "no: not every StoveKnob is on"),
        ({"exists": {"type": "Laptop", "from": "Stool"}}, "no: there is no Laptop from Stool"),
    ],
)
def test_a_yes_or_no_is_explained_in_plain_words(tmp_path, clause, answer):
    assert told(tmp_path, [{"whether": clause}]).result.answer == answer
