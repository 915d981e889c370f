import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crewplan.core.actions import Action
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.planner.wording import WordingError, parse_wording
from tests.support.rescue import RESCUE

KNOWN = ["Mug_1", "Mug_2", "Fridge_1", "CounterTop_1", "Faucet_1", "AppleSliced_1", "Knife_1", "Bread_1"]


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("NavigateTo(Fridge_1)", "NavigateTo(Fridge_1)"),
        ("`navigate_to('fridge_1')`", "NavigateTo(Fridge_1)"),
        ("Go to the fridge.", "NavigateTo(Fridge_1)"),
        ("move to counter top 1", "NavigateTo(CounterTop_1)"),
        ("PickUpObject(Mug_2)", "PickupObject(Mug_2)"),
        ("pick up the dirty Mug_1 from CounterTop_1", "PickupObject(Mug_1)"),
        ("put Mug_1 in Fridge_1", "PutObject(Fridge_1)"),
        ("PutObject(Mug_1, Fridge_1)", "PutObject(Fridge_1)"),
        ("place it on the countertop", "PutObject(CounterTop_1)"),
        ("turn the faucet off", "ToggleObjectOff(Faucet_1)"),
        ("toggle on Faucet_1", "ToggleObjectOn(Faucet_1)"),
        ("slice Bread_1 with Knife_1", "SliceObject(Bread_1)"),
        ("fill Mug_1 with coffee", "FillObjectWithLiquid(Mug_1, coffee)"),
        ("drop Mug_1", "DropHandObject"),
        ("MoveAhead", "Move(Ahead)"),
        ("move forward", "Move(Ahead)"),
        ("turn left", "Rotate(Left)"),
        ("Explore(x=-1.5, z=2)", "Explore(-1.5, 2)"),
        ("explore the kitchen", "Explore"),
        ("wait for Bob", "Idle"),
        ("DONE", "Done"),
        (
            "SendMessage(I take Mug_1, and you (Bob) the rest)",
            "SendMessage(I take Mug_1, and you (Bob) the rest)",
        ),
    ],
)
def test_everyday_wording_is_read(text, action):
    assert parse_wording(text, VOCABULARY, KNOWN, holding="Mug_1") == Action.parse(action)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "starts with no action"),
        ("Teleport(Fridge_1)", "starts with no action"),
        ("do not open Fridge_1", "starts with no action"),
        ("I am not done", "starts with no action"),
        ("PickupObject(Mug_3)", "'Mug_3' has not been seen"),
        ("pick up the apple", "has not been seen"),
        ("put Mug_1 in the sink", "has not been seen"),
        ("pick up the mug", "could be any of Mug_1, Mug_2"),
        ("PickupObject(Mug_1, Mug_2)", "cannot take 'Mug_2'"),
        ("open Fridge_1 and take Mug_1", "one thing"),
        ("open Fridge_1, take Mug_1", "one thing"),
        ("wait and then open Fridge_1", "one thing"),
        ("turn off Faucet_1 if it is on", "no condition"),
        ("put Mug_2 in Fridge_1", "holds Mug_1, not Mug_2"),
        ("drop Mug_1 in Fridge_1", "cannot take 'Fridge_1'"),
        ("Explore(1.5)", "cannot take '1.5'"),
        ("OpenObject()", r"write it as OpenObject\(object\)"),
        ("open " * 1000, "at most"),
    ],
    ids=lambda value: value[:30],
)
def test_anything_else_fails_with_a_reason(text, reason):
    with pytest.raises(WordingError, match=reason):
        parse_wording(text, VOCABULARY, KNOWN, holding="Mug_1")


WORDS = [*KNOWN, *(verb.name for verb in VOCABULARY.verbs), "put", "on", "the", "(", ")", ",", "2", "Mug_9"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=5).map(" ".join))
def test_what_is_read_is_well_formed_and_names_only_what_was_said(text):
    try:
        action = parse_wording(text, VOCABULARY, KNOWN)
    except WordingError as error:
        assert str(error)
    else:
        assert VOCABULARY.fault_in(action) is None
        assert all(arg in text for arg in action.args if arg in KNOWN)


@given(st.sampled_from([v.name for v in VOCABULARY.verbs if ("object",) in v.forms]), st.sampled_from(KNOWN))
def test_an_action_reads_back_as_itself(verb, name):
    assert parse_wording(f"{verb}({name})", VOCABULARY, KNOWN) == Action(verb, (name,))


def test_the_wording_of_gpt_4_in_the_recorded_rescue_runs_is_read(shared_data):
    lines = (shared_data / "outside" / "sar-recorded.jsonl").read_text().splitlines()
    steps = [step for line in lines for step in json.loads(line)["steps"]]
    said = [pair for step in steps for pair in zip(step["model_text"], step["actions"], strict=True)]
    regions = {name for text, _ in said for name in re.findall(r"\w+_Region_\d+", text)}
    names = {arg for _, action in said if action[:4] != "Move" for arg in Action.parse(action).args}
    known = sorted(names - {"Sand", "Water"} | regions)

    def whole_fires(action):
        return re.sub(r"_Region_\d+", "", str(action))

    refused, differing = 0, set()
    for text, recorded in said:
        try:
            action = parse_wording(text, RESCUE, known)
        except WordingError:
            refused += 1
            continue
        assert all(arg.casefold() in text.casefold() or arg.startswith("Deposit") for arg in action.args)
        if whole_fires(action) != whole_fires(Action.parse(recorded)):
            differing.add((text.split()[0].casefold(), action.verb))
    assert refused / len(said) < 0.003
    # Here the recorded runs swapped the action for another: "wait for Alice" became a journey to her.
    assert differing == {("wait", "Idle"), ("explore", "Explore"), ("navigate", "NavigateTo")}
