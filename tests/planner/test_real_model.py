"""SmolLM2-135M behind llama.cpp. It is far too small to plan, so these tests prove the wiring alone."""

from dataclasses import replace

import pytest

import crewplan
from crewplan.core.model import BadReplyError, ModelServerError
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.llm.settings import ModelSettings
from tests.support.llama_server import CONTEXT, llama_server
from tests.support.questions import QUESTION, colour_from
from tests.support.scripted.model import PLANNERS


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("llama") / "server.log") as url:
        yield ModelSettings(
            name="openai/smollm2-135m", api_base=url, temperature=0, max_tokens=160, repairs=0, timeout_s=600
        )


def test_the_server_keeps_to_the_schema_and_reports_tokens(settings):
    model = ModelClient(settings).for_episode(0)
    assert isinstance(colour_from(model), str)
    [call] = model.calls
    assert call.prompt_tokens > call.completion_tokens > 0


def test_a_reply_that_is_cut_off_is_repaired_and_then_given_up(settings):
    model = ModelClient(settings.model_copy(update={"max_tokens": 2, "repairs": 1})).for_episode(0)
    with pytest.raises(BadReplyError, match=r"2 tries.*cut off"):
        colour_from(model)


def test_a_prompt_beyond_the_context_is_a_recorded_error(settings):
    model = ModelClient(settings).for_episode(0)
    with pytest.raises(ModelServerError, match="prompt is too long"):
        colour_from(model, replace(QUESTION, user="grass " * CONTEXT))
    assert len(model.calls) == 1


@pytest.mark.parametrize("robots", [1, 2, 5], ids=["alone", "pair", "five"])
@pytest.mark.parametrize("planner", [planner for planner in PLANNERS if "[" not in planner])
def test_every_planner_runs_an_episode(settings, planner, robots):
    episode = crewplan.run(
        "put the towel in the bin",
        "FloorPlan401",
        robots=robots,
        planner=planner,
        model=settings,
        max_steps=1,
    )
    print(episode.status, episode.steps, episode.llm_calls, episode.reason)
    assert episode.completion_tokens > 0
    assert episode.status != "error" or "gave no usable reply" in episode.reason
