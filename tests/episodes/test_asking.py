"""The channel for questions, with a program, a scripted person and nobody at the other end."""

import io

import pytest

import crewplan
from crewplan import Question
from crewplan.cli.narration import _ask
from crewplan.core.questions import Person
from crewplan.planner.asking import settle
from tests.support.episodes import notes, play, put

WHERE = Question("Where does it go?", ("in the Cabinet", "on the Shelf"), about="Mug")
WHICH = Question("Which apple?", ("Apple_1", "Apple_12"), default="Apple_1")


def asking(*questions):
    class Asking:
        def reset(self, briefing):
            for question in questions:
                briefing.note(crewplan.Note("report", settle(briefing, question)))

        def act(self, observations):
            return dict.fromkeys(observations, "Done")

    return Asking


def test_a_program_answers_and_each_question_is_counted():
    episode = crewplan.run(
        "tidy", planner=asking(WHERE, WHICH), answers=lambda asked: asked.options[1].upper()
    )
    assert notes(episode.record, "report") == ["on the Shelf", "Apple_12"]
    assert (episode.questions, episode.needed_questions, episode.assumptions) == (2, None, ())


def test_a_watcher_that_only_confirms_is_offered_each_option():
    watcher = crewplan.Watcher()
    watcher.confirm = lambda text: "Shelf" in text
    assert notes(crewplan.run("tidy", planner=asking(WHERE), watcher=watcher).record, "report") == [
        "on the Shelf"
    ]


@pytest.mark.parametrize("answers", [None, lambda question: None])
def test_with_no_answer_only_a_default_is_taken(answers):
    taken = crewplan.run("tidy", planner=asking(WHICH), answers=answers)
    assert taken.assumptions == ('With no answer to "Which apple?", took: Apple_1.',)
    refused = crewplan.run("tidy", planner=asking(WHERE), answers=answers)
    assert (refused.status, refused.refusal, refused.questions) == ("refused", "unclear", bool(answers))
    assert "in the Cabinet; or on the Shelf" in refused.reason


def test_an_answer_that_is_no_option_is_an_error_that_lists_them():
    episode = crewplan.run("tidy", planner=asking(WHERE), answers=lambda question: "the bin")
    assert episode.status == "error"
    assert "unknown answer 'the bin'" in episode.reason and "on the Shelf" in episode.reason


def test_a_planner_cannot_ask_for_ever():
    episode = crewplan.run("tidy", planner=asking(*[WHICH] * 200), answers=lambda question: None)
    assert (episode.status, episode.questions) == ("error", 100)


def test_an_answer_is_kept_by_the_checkpoint(tmp_path):
    class Interrupted(crewplan.Watcher):
        def noted(self, note):
            if note.kind == "report":
                raise KeyboardInterrupt

    options = {"planner": asking(WHERE), "out": tmp_path / "run"}
    with pytest.raises(KeyboardInterrupt):
        crewplan.run("tidy", answers=lambda question: "on the Shelf", watcher=Interrupted(), **options)
    assert notes(crewplan.run("tidy", **options).record, "asked") == ["Where does it go? on the Shelf"]


@pytest.mark.parametrize(("typed", "answer"), [("7\nshelf\n2\n", "on the Shelf"), ("\n", None)])
def test_at_a_terminal_an_option_is_chosen_by_its_number(typed, answer, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert _ask(WHERE) == answer
    assert "  1. in the Cabinet\n  2. on the Shelf" in capsys.readouterr().err


def test_a_tasks_person_answers_at_a_cost_in_time(tmp_path):
    task = {"person": {"knows": {"about": "mug", "answer": ["Shelf", "shelves"]}, "seconds": 7}}
    record = play(tmp_path, "tidy", [put("Mug", "Shelf")], planner=asking(WHERE, WHICH, WHERE), task=task)
    assert notes(record, "report") == ["on the Shelf", "Apple_1", "on the Shelf"]
    for result in (record.result, crewplan.score(record)):
        assert (result.questions, result.needed_questions, result.sim_time_s) == (3, 1, 21)


def test_a_fact_comes_out_only_where_it_tells_the_options_apart():
    person = Person.model_validate({"knows": [{"answer": "Apple_1"}, {"about": "Mug", "answer": "the"}]})
    assert (person.answer(WHICH), person.answer(WHERE)) == ("Apple_1", None)
    assert person.needed([WHERE, WHICH, WHICH]) == [False, True, False]
