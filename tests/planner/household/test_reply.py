"""The form of a model's plan, and the errors that send one back."""

import json

import pytest

from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.planner.household.language.prompts import _EXAMPLE
from crewplan.planner.household.language.reply import GoalReply
from crewplan.planner.llm.replies import json_schema
from crewplan.planner.rescue.plan import RescueReply


def checked(**fields):
    reply = GoalReply.model_validate(fields)
    reply.check(VOCABULARY, ["Mug_1", "Toaster_1"], ["Alice", "Bob"])
    return reply


@pytest.mark.parametrize("reply_type", [GoalReply, RescueReply])
def test_the_schema_is_within_every_providers_limits(reply_type):
    schema = json_schema(reply_type)
    parts = schema.get("$defs", {})
    fields = [
        (name in each.get("required", ()), field)
        for each in (schema, *parts.values())
        for name, field in each["properties"].items()
    ]
    assert sum(not required for required, _ in fields) <= 24
    assert sum("anyOf" in field for _, field in fields) <= 16
    assert "$ref" not in json.dumps(parts)
    assert "maxItems" not in json.dumps(schema)


def test_the_prompts_example_is_sound():
    assert len(checked(**json.loads(_EXAMPLE.splitlines()[-1])).work()) == 2


def test_a_line_a_mapping_and_a_quoted_inner_line_mean_the_same():
    forms = [
        "once: {make: Faucet, state: on}",
        "once: 'make: Faucet, state: on'",
        {"once": {"make": "Faucet", "state": "on"}},
    ]
    assert {checked(goal=[form]).plan for form in forms} == {checked(goal=forms[0]).plan}


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        (["put: Piano, in: Fridge"], "goal[0].put[0]: unknown type. Nearest: "),
        (["hold: Mug", "put: Fridge, in: SinkBasin"], "goal[1].put: that type lacks the ability 'pickup'"),
        (["put: Apple, in: Tomato"], "goal[0].in: that type lacks the ability 'receptacle'"),
        (
            ["if: {exists: Mug}, then: {make: Toaster_1, state: sliced}"],
            "goal[0].then[0].make: that type lacks",
        ),
        (["hold: Apple_9"], "goal[0].hold: no object of that name has been seen"),
        (["hold: mug"], "goal[0].hold: spell types and names as listed"),
        (["put: Mug, under: Desk"], "goal[0]: has a key that does not belong there"),
        (["put: Mug"], "goal[0]: put needs exactly one of the keys"),
        (["put: [Mug, in: Desk"], "goal[0]: should be key: value pairs"),
        (["put: Mug, in: Desk, count: some"], "goal[0].count: should be a whole number"),
        (["hold: Mug, by: Carl"], "goal[0].by: unknown robot"),
        (["make: Toaster_1, state: on", "make: Toaster_1, state: off"], "goal[1]: cannot hold at the end"),
        (["nothing: true", "put: Mug, in: Desk"], "goal[1]: cannot hold at the end"),
    ],
)
def test_a_faulty_line_is_named_with_its_field(lines, error):
    with pytest.raises(ValueError) as caught:
        checked(goal=lines)
    assert str(caught.value).startswith(error)


@pytest.mark.parametrize(
    ("options", "default", "error"),
    [
        (["hold: Mug", "hold: Fridge"], None, "question.options[1].hold: that type lacks"),
        (["hold: Mug", "{hold: Mug}"], None, "question.options: give 2 to 12"),
        ([], None, "question.options: give 2 to 12"),
        (["hold: Mug", "hold: Cup"], 2, "question.default"),
    ],
)
def test_a_faulty_question_is_named(options, default, error):
    with pytest.raises(ValueError) as caught:
        checked(goal=["visit: Desk"], question={"text": "Which?", "options": options, "default": default})
    assert str(caught.value).startswith(error)


def test_a_ban_on_a_labelled_object_outlives_its_plan():
    earlier = checked(goal=["visit: {type: Vase, as: old}"], never=["do: move, what: old"])
    assert checked(goal=["hold: Mug"]).with_bans_of(earlier).bans() == ["never: do: move, what: Vase"]


@pytest.mark.parametrize(
    ("option", "harmless"),
    [
        ("put: Apple, in: Fridge", True),
        ("put: Apple, in: GarbageCan", False),
        ("once: {make: Apple, state: sliced}", False),
        ("put: {type: Potato, state: cooked}, in: Plate", False),
    ],
)
def test_what_cannot_be_undone_is_never_a_default(option, harmless):
    reply = checked(question={"text": "Which?", "options": [option, "nothing: true"], "default": 0})
    assert (reply.open_question().default is not None) == harmless
