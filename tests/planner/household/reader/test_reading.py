import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crewplan.core.errors import RefusalError
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.planner.household.plan_checks import check_plan
from crewplan.planner.household.reader import LONGEST_INSTRUCTION, read
from tests.support.plan_text import plan_text

LINES = Path(__file__).with_name("orders.txt").read_text(encoding="utf-8").splitlines()[1:]
ORDERS = dict(zip(LINES[::2], map(str.strip, LINES[1::2]), strict=True))
PORTABLE = [kind for kind, abilities in VOCABULARY.kinds.items() if "pickup" in abilities]


def plan_of(text):
    return read(text, VOCABULARY).plan


def test_everyday_orders_are_read_as_labelled():
    assert {text: plan_text(plan_of(text)) for text in ORDERS} == ORDERS


def test_every_type_is_known_by_its_own_name():
    for kind in PORTABLE:
        assert kind in plan_of(f"Put the {kind} on the Desk").groups[0].kinds


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "asks for nothing"),
        ("turn left", "asks for nothing"),
        ("don't open the fridge", "asks for nothing"),
        ("put the flurb in the fridge", r"'flurb' \(nearest: "),
        ("put the apple in the fridge and dance", "'dance'"),
        ("put the piano in the fridge", 'no such thing as "the piano"'),
        ("put the soup and the apple in the fridge", 'no such thing as "the soup"'),
        ("put the sofa in the fridge", "the sofa cannot be picked up"),
        ("slice the mug", "the mug cannot be sliced"),
        ("wash the apple", "never dirty"),
        ("put the mug in the apple", "the apple cannot have things put in"),
        ("put the mug on the table in the aquarium", "'aquarium'"),
        ("move the pen form the desk to the bed, but not the book", "could not follow"),
        ("it would help to have the plate, the mug and the bowl in the fridge", "could not follow"),
        ("open the fridge. You might put the plate in it", "'might'|could not follow"),
        ("close the fridge. I was hoping to see the mug in the sink", "could not follow"),
        ("put the egg in the pan and it has to be whisked", "'whisked'"),
        ("put the mug in the sink. Peel what is left", "'peel'"),
        ("because the kids break the vase put it in the safe", "put a comma before it"),
        ("I spilled something on the plate; it needs a wash", 'what does "it" stand for'),
        ("put the bread on the plates in the cupboard", "which of the plates"),
        ("slice a tomato and open a slice", "a slice cannot be opened"),
        ("smash the vase but don't break it", "rules out"),
        ("the vase is not to be juggled. Clear the shelf", "juggled"),
        ("put the boxed remote on the shelf", "could not follow"),
        ("fill the mug with tea", "have no tea"),
        ("fill the mug with milk", 'no such thing as "milk"'),
        ("fill the tub with wine", "only be filled with water"),
        ("pour the wine in the sink", "only be filled with water"),
        ("put all the red things in the box", 'cannot pick out "red things"'),
        ("put a few plates on the table", "could not follow"),
        ("slice the apple twice", "'twice'"),
        ("photograph the mug on the table", "'photograph'"),
        ("put the jam in the fridge", "'jam'"),
        ("put the egg spoon on the table", "could not follow"),
        ("put a plate in the dish rack", "no such thing"),
        ("pick the sponge and but it in the sink", "could not follow"),
        ("without opening it, put the egg in the fridge", 'what does "it" stand for'),
        ("use the cloth to wipe the counter", "never dirty"),
        ("the lamp is on", "asks for nothing"),
        ("the TV is still on and I am watching it", "asks for nothing"),
        ("do the same with the mug", "nothing yet to do again"),
        ("put the mug", "where should it go"),
        ("move the mug to clear the table", "where should it go"),
        ("put it in the sink", 'what does "it" stand for'),
        ("tidy the kitchen", "Name the things"),
        ("tidy the kitchen and open the fridge", "Name the things"),
        ("flip the switch", "turn it on"),
        ("pick up all the books", "one thing at a time"),
        ("make the bed dirty", "no way to make"),
        ("put 0 apples in the fridge", "from 1 to 50"),
        ("put half of the apples in the fridge", "Give a number"),
        ("put the mug in the sink or open the fridge", "choose between"),
        ("put the mug in the sink and the fridge", "more than one place"),
        ("put the apple in the fridge without opening it", "rules out"),
        ("put the mug in the sink. Don't put anything in the sink", "rules out"),
        ("slice the apple and leave the apple alone", "rules out"),
        ("put all the mugs in the sink except the dirty mug", "whole type"),
        ("put everything in the box except the mug on the table", "whole type"),
        ("slice the apple so that the vase is not juggled", "to spare something"),
        ("open the fridge and close it. " * 20, "too much"),
        ("x" * (LONGEST_INSTRUCTION + 1), "the most is 1000"),
    ],
)
def test_a_refusal_gives_its_reason(text, reason):
    with pytest.raises(RefusalError, match=reason):
        plan_of(text)


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("please put the mug in the sink", ()),
        ("gently put the red mug in the sink to soak", ("gently", "red", "to soak")),
        ("put the pen to the left of the laptop", ("to the left of",)),
        ("put the mug on the rattan table by the aquarium", ("rattan", "by the aquarium")),
        ("rinse the apple and put it in the bowl", ("rinse the apple",)),
        ("put the candle on the desk, away from the curtains", ("away from the curtains",)),
    ],
)
def test_words_with_no_effect_are_reported(text, ignored):
    assert read(text, VOCABULARY).ignored == ignored


def test_misspellings_are_mended_and_reported():
    reading = read("put the spatual in the frdige", VOCABULARY)
    assert plan_text(reading.plan) == "Spatula > Fridge"
    assert reading.respelt == (("spatual", "spatula"), ("frdige", "fridge"))
    assert read("put the mug the desk", VOCABULARY).respelt == (("(no word)", "on"),)
    assert read("smuggle the watch into the safe", VOCABULARY).respelt == (("smuggle", "move"),)
    assert read("move the pen form the desk to the bed", VOCABULARY).respelt == (("form", "from"),)


@pytest.mark.parametrize(
    ("text", "waits"),
    [
        ("slice the apple and open the safe", [[], []]),
        ("slice the apple, then open the safe", [[], [0]]),
        ("put the keys in the box and put the box on the sofa", [[], [0]]),
        ("put the egg in the microwave and start it", [[], [0]]),
        ("fill the cup and turn off the tap afterwards", [[], [0]]),
        ("put the pot in the sink and turn on the tap", [[], [0]]),
    ],
)
def test_subtasks_wait_only_where_the_order_needs_it(text, waits):
    assert [subtask.after for subtask in plan_of(text).subtasks] == waits


@pytest.mark.parametrize(
    ("things", "kinds"),
    [
        ("a mug", ["Mug", "Cup"]),
        ("both mugs", ["Mug"]),
        ("two cups", ["Cup", "Mug"]),
        ("two glasses", ["Cup"]),
        ("all the cups", ["Cup"]),
    ],
)
def test_a_number_is_made_up_only_with_sorts_of_the_thing(things, kinds):
    assert plan_of(f"put {things} in the sink").groups[0].kinds == kinds


def test_a_thing_brought_in_twice_is_two_things():
    plan = plan_of("put a pen on the desk and a pen on the bed")
    assert [plan.groups[subtask.what].another for subtask in plan.subtasks] == [False, True]


def test_a_pronoun_shares_its_group():
    wash, put = plan_of("wash a mug and put it on the shelf").subtasks
    assert wash.what == put.what


@pytest.mark.parametrize(
    "text",
    [
        "PUT THE MUG IN THE SINK AND DON\u2019T TOUCH THE VASE!!",
        "\ufeff  put the\u00a0mug in the sink\r\nDon't touch the vase\r\n",
        "1. Put the mug in the sink\n2. Don't touch the vase",
        '"put the mug in the sink - dont touch the vase"',
    ],
)
def test_the_way_it_is_typed_changes_nothing(text):
    assert plan_text(plan_of(text)) == "Mug > SinkBasin; alone: Vase"


@given(
    st.sampled_from(PORTABLE),
    st.sampled_from(["except the {}", "but don't move the {}", "and leave the {} alone"]),
)
def test_an_exception_is_always_honoured(kind, wording):
    plan = plan_of(f"move everything to the sofa {wording.format(kind)}")
    assert kind in plan.groups[0].but_not


@settings(max_examples=150)
@given(
    st.sampled_from(list(ORDERS)),
    st.sampled_from(list(ORDERS)),
    st.integers(0, 15),
    st.integers(0, 15),
    st.text("ab7(),.:'-\u00e9\u00b2\x1b\n", max_size=4),
)
def test_garbled_orders_give_a_sound_plan_or_a_refusal(first, second, end, start, noise):
    for middle in ([], [noise]):
        with contextlib.suppress(RefusalError):
            plan = plan_of(" ".join(first.split()[:end] + middle + second.split()[start:]))
            assert plan.subtasks
            check_plan(plan, VOCABULARY, seen=())


def test_control_characters_are_never_echoed():
    assert read("open the safe to save \x1b\x07time", VOCABULARY).ignored == ("to save time",)
