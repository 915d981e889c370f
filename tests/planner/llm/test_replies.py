import json
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from crewplan.core.model import BadReplyError
from crewplan.planner.llm.replies import shape
from crewplan.testing import ScriptedModel
from tests.support.model_server import completion, in_turn, serving
from tests.support.questions import GREEN, QUESTION, Colour, colour_from, episode_on

TEXT = json.dumps(GREEN)


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{TEXT}\n```",
        f"Sure {{happily}}:\n```\n{TEXT}\n```\nAnything else?",
        f"Here it is: {TEXT}. Enjoy!",
        f'<think>maybe {{"colour": "red"}}</think>{TEXT}',
    ],
)
def test_wrapped_replies_need_no_repair(reply):
    assert colour_from(ScriptedModel([reply])) == "green"


def test_a_fence_inside_a_string_is_only_text():
    assert colour_from(ScriptedModel([{"colour": "```json {} ```"}])) == "```json {} ```"


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("", "empty"),
        (completion(None), "empty"),
        (completion(TEXT, "length"), "cut off"),
        (completion("x" * 300_000), "cut off"),
        ('{"colour": "gre', "no complete JSON"),
        ("green \ud800", "no complete JSON"),
        ({"color": "green"}, "colour: Field required"),
        ({"colour": 3}, "valid string"),
        ('{"colour":' * 5000 + "1" + "}" * 5000, "Invalid JSON"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unusable_reply_is_repaired_with_its_fault(reply, fault):
    with serving(in_turn(completion(reply) if isinstance(reply, str) else reply, GREEN)) as server:
        model = episode_on(server)
        assert colour_from(model) == "green"
    assert fault in json.loads(model.calls[0].model_dump_json())["error"]
    assert fault in server.requests[1]["messages"][1]["content"]


def test_a_check_can_reject_and_repairs_are_bounded():
    def check(reply):
        raise ValueError(f"{reply.colour} is taken")

    model = ScriptedModel(lambda prompt: GREEN)
    with pytest.raises(BadReplyError, match="3 tries: green is taken"):
        model.ask(QUESTION, Colour, check)
    assert [call.error for call in model.calls] == ["green is taken"] * 3


@given(st.text('{}[]":, `\ncolur', max_size=40))
def test_any_reply_is_read_or_rejected_with_a_reason(text):
    model = ScriptedModel([text, GREEN])
    assert isinstance(colour_from(model), str)
    assert model.calls[-1].error is None
    assert all(call.error for call in model.calls[:-1])


class Tree(BaseModel):
    kind: Literal["oak", "ash"]
    at: tuple[float, float]
    tags: dict[str, int] = {}
    branches: list["Tree"] | None = None


def test_the_shape_shows_every_field_and_survives_recursion():
    assert shape(Tree) == (
        '{"kind": "oak"|"ash", "at": [number, number], "tags"?: {string: integer}, '
        '"branches"?: [Tree, ...]|null}'
    )
