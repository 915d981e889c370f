import math

import pytest

import crewplan
from crewplan import InputError
from crewplan.episodes.crew.phrases import classify
from tests.support.model_server import in_turn, serving, text_of
from tests.support.talks import finish, held, talking

STORE = "put the apple in the fridge"


def where(talk, kind):
    things = {thing.id: thing for thing in talk.crew.env.scene.things}
    thing = next(each for each in things.values() if each.kind == kind)
    return thing.held_by or things[thing.place].kind


def is_driving(report):
    return any(math.hypot(*track.poses[-1][2:4]) > 0.3 for track in report.tracks.values())


@pytest.mark.parametrize(("robots", "after_s"), [(1, 0), (2, 4), (4, 8)])
def test_stop_halts_every_robot_within_a_second(robots, after_s, tmp_path):
    with talking(tmp_path, robots=robots) as talk:
        order = "put all the groceries in the fridge"
        with held(talk, order, lambda report: report.time_s > after_s and is_driving(report)) as then:
            talk.say("then turn off the light")
            talk.say("Stop, please!")
    run = crewplan.load_run(tmp_path)
    assert [(result.status, result.reason) for result in run] == [("gave_up", "you stopped them")]
    last = run.record(run[0]).steps[-1].report
    assert last.time_s - then.time_s < 1.15  # An arm's second, which is not cut short, and a tick to stand.
    for step in run.record(run[0]).steps:
        assert step.report.time_s < then.time_s + 1 or not is_driving(step.report)
    assert all(math.hypot(*track.poses[-1][2:4]) < 0.01 for track in last.tracks.values())


def test_a_new_order_replaces_the_one_under_way_and_a_question_waits(tmp_path):
    with talking(tmp_path) as talk:
        with held(talk, STORE, lambda report: any(thing.held_by for thing in report.changed)):
            talk.say("No, put the apple in the sink")
            talk.say("is the apple in the sink?")
        assert where(talk, "Apple") == "SinkBasin"
    run = crewplan.load_run(tmp_path)
    assert [result.status for result in run] == ["gave_up", "done", "done"]
    assert run[2].answer.startswith("yes") and run.missing == 0


def test_the_planner_works_round_a_robot_that_is_taken_over_midway(tmp_path):
    with talking(tmp_path) as talk:
        order = "put the bread and the apple in the fridge"
        with held(talk, order, lambda report: report.time_s > 0) as then:
            robot = next(robot for robot, action in then.under_way.items() if "Object" not in action)
            talk.take_over(robot.lower())
        assert (where(talk, "Apple"), where(talk, "Bread")) == ("Fridge", "Fridge")
        talk.steer("OpenObject", "Fridge_1")
        talk.steer("PickupObject", "Apple_1")
        talk.steer("PickupObject", "Bread_1")
        finish(talk)
        assert where(talk, "Apple") == robot
        assert talk.lines[-1].text.startswith("PickupObject(Bread_1) failed")
        talk.say("put the apple and the tomato in the sink")
        finish(talk)
        assert (where(talk, "Apple"), where(talk, "Tomato")) == (robot, "SinkBasin")
        assert talk.lines[-1].text.endswith(f"{robot}, whom you steer, holds Apple_1")
    run = crewplan.load_run(tmp_path)
    done = [step.report.outcomes.get(robot) for step in run.record(run[0]).steps]
    assert not any("Object" in outcome.action for outcome in done if outcome)
    assert run[-1].failed_actions == 0


def test_a_planner_is_called_only_when_an_action_ends(tmp_path):
    calls = []

    class Explores:
        def reset(self, briefing):
            pass

        def act(self, observations):
            calls.append(observations["Alice"])
            return {"Alice": "Explore" if len(calls) < 3 else "Done"}

    with talking(tmp_path, robots=1, planner=Explores) as talk:
        talk.say("look round")
        finish(talk)
    run = crewplan.load_run(tmp_path)
    steps = run.record(run[0]).steps
    assert len(steps) > 10 and [seen.success for seen in calls] == [None, True, True]
    found = {each.name for step in steps for each in step.report.discovered}
    assert found and found <= {each.name for seen in calls for each in seen.seen}


@pytest.mark.parametrize(("answer", "place"), [("2", "Fridge"), ("the fridge", "Fridge"), ("stop", None)])
def test_the_person_answers_the_robots(answer, place, tmp_path):
    options = ["put: Apple, in: SinkBasin", "put: Apple, in: Fridge"]
    with (
        serving(in_turn({"question": {"text": "Where to?", "options": options, "default": 0}})) as server,
        talking(tmp_path, model=server.settings()) as talk,
    ):
        talk.say("put the apple away")
        finish(talk)
        with pytest.raises(InputError, match="not one of the options"):
            talk.say("7")
        talk.say(answer)
        finish(talk)
        assert where(talk, "Apple") == (place or "CounterTop")


def test_a_model_is_told_of_the_order_that_was_cut_short(tmp_path):
    plans = [{"goal": [f"put: Apple, in: {place}"]} for place in ("Fridge", "SinkBasin")]
    with serving(in_turn(*plans)) as server, talking(tmp_path, model=server.settings()) as talk:
        with held(talk, STORE, is_driving):
            talk.say("in the sink instead")
        assert where(talk, "Apple") == "SinkBasin"
    assert f'"{STORE}" (stopped)' in text_of(server.requests[-1]["messages"][-1])


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("no, wait!", "stop", None),
        ("stop the microwave", "now", None),
        ("wait 5 seconds", "now", None),
        ("no", "now", None),
        ("Undo that.", "undo", None),
        ("and then, open the fridge", "later", "open the fridge"),
        ("next to the sink, please", "now", None),
        ("actually open the fridge", "now", "open the fridge"),
        ("no knives in the sink", "now", None),
        ("where is the mug", "later", None),
    ],
)
def test_what_a_line_means(text, kind, words):
    assert classify(text, has_model=False) == (kind, words or text)
