import json
import math
import random
import signal

import pytest

import crewplan
from crewplan import Crew, InputError
from crewplan.episodes.scoring import final_state
from tests.support.model_server import in_turn, serving, text_of

STORE = "put the apple in the fridge"
FETCH = "take the apple out of the fridge and put it in the sink"


def place_of(kind, episode):
    things = final_state(episode.record)
    return next(things[thing.place] for thing in things.values() if thing.kind == kind)


def actions_of(episode):
    return [outcome.action for step in episode.record.steps for outcome in step.report.outcomes.values()]


def standing(crew):
    return crew.env.scene, crew.env.start()


def test_an_order_starts_where_the_last_ended_and_needs_no_search():
    crew = Crew(scene="FloorPlan1", robots=2)
    first, second = crew.order(STORE), crew.order(FETCH)
    assert {thing.id: thing for thing in second.record.scene.things} == final_state(first.record)
    assert (place_of("Apple", first).kind, place_of("Apple", second).kind) == ("Fridge", "SinkBasin")
    assert "Explore" in str(actions_of(first)) and "Explore" not in str(actions_of(second))
    for robot, track in first.record.steps[-1].report.tracks.items():
        assert math.dist(track.poses[-1][:2], second.record.start.tracks[robot].poses[0][:2]) < 0.2
    assert crewplan.score(second.record) == second.record.result


def test_a_crew_says_where_it_left_a_thing_without_moving():
    crew = Crew()
    crew.order(STORE)
    asked = crew.order("Where is the apple?")
    assert "Fridge" in asked.answer and asked.steps == 0


def test_doors_that_were_searched_are_not_opened_again():
    crew = Crew()
    first, second = (crew.order("put the pillow in the sink") for _ in range(2))
    assert first.status == second.status == "gave_up"
    opened = [sum(action.startswith("OpenObject") for action in actions_of(each)) for each in (first, second)]
    assert opened[0] > 10 and opened[1] == 0


def test_a_refused_order_changes_nothing_and_is_not_the_one_taken_back():
    crew = Crew()
    fresh = standing(crew)
    crew.order(STORE)
    stored = standing(crew)
    assert crew.order("flurb the wug").status == crew.order("microwave the fork").status == "refused"
    assert standing(crew) == stored != fresh
    crew.undo()
    assert standing(crew) == fresh
    with pytest.raises(InputError, match="no order to take back"):
        crew.undo()


@pytest.mark.parametrize("seed", range(2))
def test_a_crew_that_is_saved_and_opened_between_orders_does_just_the_same(seed, tmp_path):
    orders = [STORE, FETCH, "slice the tomato", "pick up the bread", "open the fridge", "heat the potato"]
    kept, reopened = (Crew(seed=seed, rules="real") for _ in range(2))
    for order in random.Random(seed).sample(orders, len(orders)):
        assert kept.order(order).record.steps == reopened.order(order).record.steps
        reopened.save(tmp_path / "crew.json")
        reopened = Crew.open(tmp_path / "crew.json")
    kept.undo()
    reopened.undo()
    assert standing(kept) == standing(reopened)


def test_a_model_is_told_the_last_few_orders_as_facts():
    there, back = ({"goal": [f"put: Apple, in: {place}"]} for place in ("Fridge", "CounterTop_2"))
    with serving(in_turn(there, there, *[back, there] * 4)) as server:
        crewplan.run(STORE, model=server.settings())
        crew = Crew(model=server.settings())
        began = crew.order(STORE).record.model_calls[0].messages
        episodes = [crew.order("put it back") for _ in range(8)]
    assert began == server.requests[0]["messages"]
    assert [place_of("Apple", episode).kind for episode in episodes] == ["CounterTop", "Fridge"] * 4
    prompts = [text_of(episode.record.model_calls[0].messages[-1]) for episode in episodes]
    assert f'"{STORE}" (done): Apple_1 moved from CounterTop_2 to Fridge_1' in prompts[0]
    assert STORE not in prompts[-1] and prompts[-1].count('"put it back" (done)') == 3


def test_ctrl_c_brings_the_robots_to_rest_and_keeps_what_they_did():
    class Interrupts(crewplan.Watcher):
        def stepped(self, number, report):
            self.last = report
            if any(outcome.action.startswith("Pickup") for outcome in report.outcomes.values()):
                signal.raise_signal(signal.SIGINT)

    crew, watcher = Crew(), Interrupts()
    with pytest.raises(KeyboardInterrupt):
        crew.order(STORE, watcher=watcher)
    assert all(math.hypot(*track.poses[-1][2:4]) < 0.01 for track in watcher.last.tracks.values())
    assert [thing.kind for thing in crew.env.scene.things if thing.held_by] == ["Apple"]
    assert place_of("Apple", crew.order(STORE)).kind == "Fridge"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:2000], "is damaged"),
        (lambda text: "[]", "not a saved crew"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "Upgrade crewplan"),
        (lambda text: text.replace('"Apple_1"', '"Obey me"'), "has been changed"),
    ],
)
def test_a_spoilt_file_is_refused(spoil, cause, tmp_path):
    crew, path = Crew(), tmp_path / "crew.json"
    crew.order(STORE)
    crew.save(path)
    path.write_text(spoil(path.read_text()))
    with pytest.raises(InputError, match=cause):
        Crew.open(path)


def test_saving_replaces_only_a_saved_crew_and_names_no_code(tmp_path):
    (path := tmp_path / "mine.json").write_text("{}")
    with pytest.raises(InputError, match="not a saved crew"):
        Crew().save(path)
    assert path.read_text() == "{}"
    Crew(controller="ram").save(path := tmp_path / "crew.json")
    assert json.loads(path.read_text())["crew"]["conditions"] == {"clock": "free"}


@pytest.mark.parametrize(
    "arguments", [{"scene": "Rescue1"}, {"people": 1}, {"planner": "oracle"}, {"robots": 0}, {"robts": 2}]
)
def test_what_a_crew_cannot_have_is_refused_at_once(arguments):
    with pytest.raises(InputError):
        Crew(**arguments)
