from asyncio import CancelledError

import pytest

import crewplan
from crewplan import Action, GiveUpError, InputError, RefusalError
from crewplan.core.model import BadReplyError
from tests.support.planners import Quitter, Scripted


def play(*answers, **options):
    return crewplan.run("look around", planner=Scripted(*answers), **options)


def test_the_done_round_is_not_a_step_and_may_follow_the_last():
    episode = play({"Alice": "Rotate(Left)"}, {"Bob": Action("Rotate", ("Left",))}, max_steps=2)
    assert (episode.status, episode.steps, episode.balance, episode.success) == ("done", 2, 1, None)
    assert episode.record.steps[0].report.outcomes["Bob"].action == "Idle"


def test_a_done_from_part_of_the_team_only_idles():
    episode = play(*[{"Alice": "Done", "Bob": "Rotate(Left)"}] * 3, max_steps=2)
    assert (episode.status, episode.steps, episode.balance, episode.failed_actions) == ("step_limit", 2, 0, 0)


def test_a_bad_action_fails_and_the_episode_goes_on():
    episode = play({"Alice": "make me a sandwich", "Bob": Action("Explore", (0.5, "up"))})
    assert (episode.status, episode.failed_actions) == ("done", 2)


@pytest.mark.parametrize(
    ("answer", "status", "reason"),
    [
        (None, "error", "must return a mapping"),
        ({"Zoe": "Idle"}, "error", "'Zoe'; the team is Alice, Bob"),
        ({"Alice": 7}, "error", "gave Alice 7"),
        ({"Alice": Action("Rotate", "Left")}, "error", "Action(verb, (args,))"),
        (KeyError("mug"), "error", "KeyError: 'mug' (planners.py:"),
        (SystemExit(0), "error", "SystemExit"),
        (CancelledError(), "error", "CancelledError"),
        ({"Alice": "SendMessage(\udcff)"}, "error", "surrogates not allowed"),
        (BadReplyError("no usable reply"), "error", "no usable reply"),
        (RefusalError("there is no piano"), "refused", "no piano"),
        (GiveUpError("it is\nstuck \udcff"), "gave_up", "it is stuck"),
    ],
)
def test_whatever_a_planner_does_is_an_ending(tmp_path, answer, status, reason):
    episode = play({"Alice": "Rotate(Left)"}, answer, out=tmp_path)
    assert (episode.status, episode.steps, episode.excused) == (status, 1, False)
    assert reason in episode.reason
    assert crewplan.load_record(episode.path) == episode.record


def test_a_planner_may_use_up_its_observations():
    class Hungry(Quitter):
        def act(self, observations):
            return {observations.pop(robot).robot: "Idle" for robot in list(observations)}

    assert crewplan.run("look around", planner=Hungry, max_steps=2).status == "step_limit"


def test_a_model_is_a_name_or_settings():
    with pytest.raises(InputError, match="give a name"):
        crewplan.run("look around", model=object())


@pytest.mark.parametrize("note", [("gossip", "hello"), ("report", "\udcff"), ("report", 7)])
def test_a_note_that_could_not_be_stored_is_the_planners_error(note):
    class Chatty(Quitter):
        def reset(self, briefing):
            briefing.note(crewplan.Note(*note))

    assert crewplan.run("look around", planner=Chatty).status == "error"


def test_nothing_is_written_and_nobody_is_asked_by_default(tmp_path, monkeypatch):
    class Alone(Quitter):
        def reset(self, briefing):
            assert briefing.confirm is None
            assert briefing.model is None

    monkeypatch.chdir(tmp_path)
    episode = crewplan.run("look around", planner=Alone)
    assert (episode.status, episode.model, episode.path, list(tmp_path.iterdir())) == (
        "done",
        "none",
        None,
        [],
    )


def test_collisions_are_measured_from_the_tracks_or_taken_from_the_engine():
    record = play({"Alice": "Rotate(Left)"}).record.model_dump()
    report = record["steps"][0]["report"]
    report["contacts"] = 3
    assert crewplan.score(crewplan.EpisodeRecord(**record)).collisions == 3
    report["contacts"] = None
    for each in (record["start"], report):
        each["tracks"]["Bob"] = each["tracks"]["Alice"]
    result = crewplan.score(crewplan.EpisodeRecord(**record))
    assert (result.collisions, result.min_separation) == (1, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"instruction": " \n"}, "empty"),
        ({"scene": "Floorplan99"}, "Nearest: FloorPlan9"),
        ({"planner": "orcale"}, "Nearest: oracle"),
        ({"planner": "oracle"}, "needs a task's goal"),
        ({"planner": "llamar"}, "--model"),
        ({"planner": 7}, "not a planner"),
        ({"robots": 9}, "this room holds 8"),
        ({"seed": -1}, "seed"),
        ({"max_steps": 0}, "max_steps"),
        ({"env": "houshold"}, "Nearest: household"),
        ({"hazards": ["absent.yaml"]}, "absent.yaml"),
        ({"api_base": "http://127.0.0.1:1"}, "without a model"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        crewplan.run(**{"instruction": "open the fridge", "out": tmp_path / "run"} | options)
    assert not (tmp_path / "run").exists()


def test_every_public_name_exists():
    assert all(getattr(crewplan, name).__name__ == name for name in crewplan.__all__)
    assert not hasattr(crewplan, "absent")
