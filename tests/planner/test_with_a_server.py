"""Whole episodes through litellm and HTTP, among them the mishaps that users of other planners report."""

import json

import pytest

import crewplan
from crewplan.core.model import StopRunError
from crewplan.testing import ScriptedModel, check_planner
from tests.support.model_server import failure, in_turn, serving
from tests.support.scripted.model import PLANNERS, answer_prompt, answer_request

THREE_FOODS = {"tasks": "fridge-three-foods", "scenes": "FloorPlan1"}
ORDER = "put the apple in the fridge"


def figures(results):
    return [result.model_dump(exclude={"wall_s"}) for result in results]


def outcomes(episode, robot="Alice"):
    return [step.report.outcomes[robot] for step in episode.record.steps]


@pytest.mark.parametrize("planner", PLANNERS)
def test_every_planner_succeeds_with_1_2_and_5_robots_and_its_figures_follow_from_the_record(
    planner, tmp_path
):
    with serving(answer_request) as server:
        model = server.settings()
        run = crewplan.bench(
            "map-thor", planners=planner, robots=[1, 2, 5], model=model, out=tmp_path, **THREE_FOODS
        )
    assert [(result.status, result.success) for result in run.results] == [("done", True)] * 3
    assert sum(result.llm_calls for result in run.results) == len(server.requests)
    records = [crewplan.load_record(path) for path in (tmp_path / "episodes").iterdir()]
    assert figures(sorted(map(crewplan.score, records), key=lambda result: result.robots)) == figures(
        run.results
    )


@pytest.mark.parametrize("planner", PLANNERS)
def test_every_planner_keeps_the_contract(planner):
    check_planner(planner, model=lambda: ScriptedModel(answer_prompt), steps=2)


def test_a_replay_gives_the_same_results_with_the_server_off(tmp_path):
    def bench(**settings):
        model = server.settings(cache=tmp_path, **settings)
        return figures(
            crewplan.bench("map-thor", planners=["pacv", "react"], model=model, **THREE_FOODS).results
        )

    with serving(answer_request) as server:
        live = bench()
    assert bench(replay=True) == live


def test_two_models_that_share_a_cache_are_both_asked(tmp_path):
    with serving(answer_request) as server:
        first, second = (
            crewplan.run(ORDER, model=server.settings(name, cache=tmp_path))
            for name in ("openai/a", "openai/b")
        )
    assert [request["model"] for request in server.requests] == ["a"] * first.llm_calls + [
        "b"
    ] * second.llm_calls


def test_fenced_prose_a_missing_robot_and_an_unknown_action():
    replies = [
        "```\nAlice should fetch the apple.\n```",
        {"actions": {"Alice": "Explore"}},
        {"actions": {"Alice": "Teleport(Apple_1)", "Bob": "Explore"}},
        {"actions": {"Alice": "Done", "Bob": "Done"}},
    ]
    with serving(in_turn(*replies)) as server:
        episode = crewplan.run(ORDER, planner="act", model=server.settings(), clock="steps")
    assert [bool(call.error) for call in episode.record.model_calls] == [True, True, False, False]
    [teleport] = outcomes(episode)
    assert (teleport.action, teleport.success) == ("Teleport(Apple_1)", False)
    assert "no such action" in teleport.reason


@pytest.mark.parametrize("planner", PLANNERS)
def test_empty_replies_end_in_a_recorded_error_and_never_in_the_offline_reader(planner):
    with serving(in_turn("")) as server:
        episode = crewplan.run(ORDER, planner=planner, model=server.settings())
    assert (episode.status, episode.steps, episode.llm_calls, episode.excused) == ("error", 0, 3, False)
    assert "empty" in episode.reason


def test_a_second_run_into_a_folder_never_overwrites_the_first(tmp_path):
    def files():
        return {path: path.read_bytes() for path in (tmp_path / "episodes").iterdir()}

    with serving(answer_request) as server:
        crewplan.run(ORDER, model=server.settings(), out=tmp_path)
        before = files()
        with pytest.raises(crewplan.InputError):
            crewplan.run(ORDER, model=server.settings(), out=tmp_path)
    assert files() == before


def test_a_models_claim_about_a_hidden_object_does_not_override_what_is_seen(tmp_path):
    task = {
        "id": "hidden",
        "instruction": ORDER,
        "setup": [{"move": "Apple", "to": "Drawer"}],
        "goal": [{"put": ["Apple"], "in": "Fridge"}],
        "scenes": ["FloorPlan1"],
    }
    (tmp_path / "suite.json").write_text(json.dumps({"name": "hidden", "tasks": [task]}))
    with serving(in_turn({"goal": ["put: {type: Apple, from: CounterTop}, in: Fridge"]})) as server:
        [result] = crewplan.bench(tmp_path / "suite.json", model=server.settings()).results
    assert result.success


def test_a_model_that_repeats_a_blocked_move_meets_the_step_limit_and_is_shown_its_failures():
    with serving(in_turn({"actions": {"Alice": "Move(Ahead)"}})) as server:
        episode = crewplan.run(ORDER, planner="act", robots=1, max_steps=25, model=server.settings())
    assert (episode.status, episode.collisions) == ("step_limit", 0)
    assert not any(outcome.success for outcome in outcomes(episode)[-3:])
    assert server.requests[-1]["messages"][1]["content"].count("Move(Ahead) failed") >= 3


def test_a_servers_failure_is_not_scored_as_the_planners():
    with serving(in_turn(failure(500))) as server:
        [result] = crewplan.bench("map-thor", model=server.settings(retries=0), **THREE_FOODS).results
    assert (result.status, result.excused, result.success) == ("error", True, None)


def test_a_wrong_key_stops_a_whole_suite():
    with serving(in_turn(failure(401))) as server, pytest.raises(StopRunError, match="refused the key"):
        crewplan.bench("map-thor", model=server.settings(concurrency=1))
    assert len(server.requests) == 1


def test_a_spent_budget_keeps_the_finished_episodes(tmp_path):
    with serving(answer_request) as server, pytest.warns(UserWarning, match="budget"):
        run = crewplan.bench("map-thor", model=server.settings(budget="10k", concurrency=1), out=tmp_path)
    assert 0 < len(run.results) == len((tmp_path / "results.jsonl").read_text().splitlines()) < 10


def test_what_is_behind_a_closed_door_is_not_told_as_in_reach():
    moves = ["Explore"] * 4 + [
        "NavigateTo(Fridge_1)",
        "OpenObject(Fridge_1)",
        "CloseObject(Fridge_1)",
        "Done",
    ]
    with serving(in_turn(*({"actions": {"Alice": move}} for move in moves))) as server:
        crewplan.run(ORDER, planner="act", robots=1, model=server.settings())
    opened, closed = (
        each["messages"][1]["content"].partition("in reach:")[2] for each in server.requests[-2:]
    )
    assert "Egg_1" in opened and "Egg_1" not in closed and "Fridge_1" in closed


def test_the_first_prompt_of_a_timed_task_explains_the_deadline_in_under_2000_tokens(tmp_path):
    with serving(lambda request: json.dumps({"goal": ["nothing: true"]})) as server:
        task = {"split": "train", "tasks": "train-0-plain"}
        [result] = crewplan.bench("teamwork", model=server.settings(), jobs=1, out=tmp_path, **task)
    assert "time allowed for the whole job" in json.dumps(server.requests[0]["messages"][0])
    assert result.llm_calls == 1 and result.prompt_tokens < 2000
