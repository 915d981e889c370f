import pytest

import crewplan
from tests.support.agents import winning_turns

inspect_ai = pytest.importorskip("inspect_ai")
ROBOTS = ("Alice", "Bob")


def test_inspect_scores_five_episodes_at_once(tmp_path, monkeypatch):
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    env = crewplan.agent_env("map-thor", task="groceries")
    names = env.episodes[:5]
    # The first three are played to success, the fourth says Done at once, and the last only talks.
    scripts = [*(winning_turns(tmp_path, name) for name in names[:3]), [{"Alice": "Done", "Bob": "Done"}], []]
    starts = [env.reset(0, name) for name in names]

    def reply(messages, *_):
        [script] = [each for start, each in zip(starts, scripts, strict=True) if start in messages[0].text]
        turn = sum(message.role == "tool" for message in messages)
        output = (
            ModelOutput.for_tool_call("mock", "act", {"actions": script[turn]})
            if script
            else ModelOutput.from_content("mock", "Let me think.")
        )
        return output.model_copy(update={"usage": ModelUsage()})

    [log] = inspect_ai.eval(
        "crewplan/robots",
        get_model("mockllm/model", custom_outputs=reply),
        task_args={"task": "groceries"},
        limit=5,
        log_dir=str(tmp_path / "logs"),
        display="none",
    )
    assert log.status == "success", log.error
    scores = {sample.metadata["episode"]: sample.scores["goal"].value["success"] for sample in log.samples}
    assert [scores[name] for name in names] == [1, 1, 1, 0, 0]
    assert log.results.scores[0].metrics["mean"].value == pytest.approx(0.6)


def test_under_the_free_clock_a_model_that_acts_is_not_stopped(tmp_path, monkeypatch):
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def reply(messages, *_):
        # Robots take turns, so the replies soon outnumber any one robot's steps.
        turn = sum(message.role == "tool" for message in messages)
        actions = {ROBOTS[turn % 2]: "Wait(1)"} if turn < 12 else dict.fromkeys(ROBOTS, "Done")
        output = ModelOutput.for_tool_call("mock", "act", {"actions": actions})
        return output.model_copy(update={"usage": ModelUsage()})

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    [log] = inspect_ai.eval(
        "crewplan/robots",
        get_model("mockllm/model", custom_outputs=reply),
        task_args={"clock": "free"},
        limit=1,
        log_dir=str(tmp_path / "logs"),
        display="none",
    )
    assert "Every robot said Done" in log.samples[0].messages[-1].text
