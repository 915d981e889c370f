import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import crewplan
from crewplan.core.errors import RefusalError
from crewplan.core.goals.syntax import to_line
from crewplan.core.things import WHOLE_OF
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.planner.household.language.lines import check_goal
from crewplan.planner.household.reader import read
from crewplan.planner.household.reader.reading import meaning_of
from tests.support.plan_text import plan_text

LINES = Path(__file__).with_name("orders.txt").read_text(encoding="utf-8").splitlines()[1:]
ORDERS = dict(zip(LINES[::2], map(str.strip, LINES[1::2]), strict=True))
PORTABLE = [kind for kind, abilities in VOCABULARY.kinds.items() if "pickup" in abilities]


def goal_of(text, house=()):
    return read(text, VOCABULARY, house).goal


def steps_of(text):
    return plan_text(meaning_of(text, VOCABULARY))


def lines_of(text, house=()):
    goal = goal_of(text, house)
    return " / ".join(f"{key} {to_line(part)}" for key, parts in goal for part in parts)


def test_everyday_orders_are_read_as_labelled():
    assert {text: steps_of(text) for text in ORDERS} == ORDERS


def test_every_type_is_known_by_its_own_name():
    for kind in set(PORTABLE) - WHOLE_OF.keys():
        assert kind in goal_of(f"Put the {kind} on the Desk").goal[0].put[0].type


@pytest.mark.parametrize(
    ("text", "passed_over"),
    [
        ("put the mug in the sink", []),
        ("Could you please open the fridge? Thanks!", ["Could you", "please", "Thanks"]),
        ("gently put the red mug on my wooden table", ["gently", "red", "my", "wooden"]),
        ("slice the bread with a knife", ["with a knife"]),
    ],
)
def test_what_is_passed_over_is_listed(text, passed_over):
    sentences = read(text, VOCABULARY).assumptions
    assert [sentence.split('"')[1] for sentence in sentences] == passed_over


def test_what_is_passed_over_reaches_the_result():
    result = crewplan.run("put the red apple in the fridge")
    assert result.status == "done"
    assert any('Passed over "red"' in sentence for sentence in result.assumptions)


@pytest.mark.parametrize("text", ["throw away the mug", "smash the mug", "empty the mug on the desk"])
def test_what_cannot_be_undone_never_settles_for_another_type(text):
    assert "[Mug, Cup]" in lines_of("wash the mug on the desk")
    assert "[" not in lines_of(text)


def insertions(text, words):
    parts = text.split()
    return [" ".join([*parts[:at], words, *parts[at:]]) for at in range(len(parts) + 1)]


@settings(max_examples=200)
@given(
    st.sampled_from(list(ORDERS)),
    st.text("bcdfgjkqvxz", min_size=4, max_size=8)
    | st.sampled_from([
        "rotten", "only", "later", "almost", "half", "Bob", "\u274c", "in case of fire",
        "when I say so", "in ten minutes", "under the sink", ", actually no,",
        ". The baby is asleep.", ", but stay away from the stove,", "(not really)",
    ]),
)  # fmt: skip
def test_unknown_words_are_refused_wherever_they_stand(text, words):
    for changed in insertions(text, words):
        with pytest.raises(RefusalError):
            goal_of(changed)


@settings(max_examples=200)
@given(st.sampled_from(list(ORDERS)), st.sampled_from(["kindly", "slowly", "purple", "as soon as possible"]))
def test_words_that_may_be_passed_over_are_refused_or_listed(text, words):
    for changed in insertions(text, words):
        with contextlib.suppress(RefusalError):
            assert f'"{words}"' in " ".join(read(changed, VOCABULARY).assumptions), changed


@settings(max_examples=200)
@given(st.sampled_from(list(ORDERS)), st.sampled_from(["not", "never", ", don't break the window,"]))
def test_a_denial_is_never_lost(text, words):
    for changed in insertions(text, words):
        if "but not" not in changed:  # it means the same as "but"
            with contextlib.suppress(RefusalError):
                assert goal_of(changed) != goal_of(text), changed


GOALS = Path(__file__).with_name("goals.txt").read_text(encoding="utf-8").splitlines()[1:]


def test_orders_are_written_as_these_goals():
    house = ("kitchen", "bedroom")
    expected = dict(zip(GOALS[::2], map(str.strip, GOALS[1::2]), strict=True))
    assert {text: lines_of(text, house) for text in expected} == expected


def test_every_goal_passes_the_checks_that_a_models_must():
    for text in ORDERS:
        check_goal(goal_of(text), VOCABULARY, (), ())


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
    assert list(goal_of(f"put {things} in the sink").goal[0].put[0].type) == kinds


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
    assert steps_of(text) == "Mug > SinkBasin; never touch Vase"


@given(
    st.sampled_from([kind for kind in PORTABLE if kind not in WHOLE_OF]),
    st.sampled_from(["except the {}", "but don't move the {}", "and leave the {} alone"]),
)
def test_an_exception_is_always_honoured(kind, wording):
    [things] = goal_of(f"move everything to the sofa {wording.format(kind)}").goal[0].put
    assert (kind,) in [each.type for each in things.except_]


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
            goal = goal_of(" ".join(first.split()[:end] + middle + second.split()[start:]))
            assert goal.wanted
            check_goal(goal, VOCABULARY, (), ())
