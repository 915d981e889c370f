import pytest

from crewplan.core.errors import RefusalError
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.planner.household.reader import LONGEST_INSTRUCTION, read
from crewplan.planner.household.reader.words import load

# Each order has the part that its refusal must quote in brackets, and then some words of the reason.
UNCLEAR = """
put the apple in the sink and [stay away from the stove] | only a ban on one action
put the dishes in the sink but [don't touch anything fragile] | only a ban on one action
put the groceries in the fridge but [don't touch anything on the counter] | only a ban on one action
[don't open the fridge and slice the bread] | only a ban on one action
wash the mug. [Don't open the fridge because the milk will spoil] | only a ban on one action
put the groceries away but [not in the fridge] | an exception must
put the groceries away but [don't put anything in the fridge] | bars the usual place
put all the mugs in the sink [except the dirty mug] | whole type
break the window [in case of fire] | can test only
throw away the bread [if it is mouldy] | can test only
open the fridge. [If the fridge is open], break the plate | can test only
if the tap is on, [don't open the fridge] | falls under the condition
if the mug is dirty, wash it. [Put it away] | falls under the condition
turn on the stove [only when I say so] | cannot wait
slice the bread [for two minutes] | cannot wait
turn on the stove [for 90 minutes] | from 1 to 3600
put the vase away [before you break it] | order of work
put the apple in the fridge. [No wait], put it in the sink | no corrections
slice the apple, [the tomato] | finds no order
[put the remote near the laptop] | only in, on or next to
[put the mug on the counter next to the toaster] | only in, on or next to
[put the box under the coffee table] | only in, on or next to
put [all the sharp things in the drawer] | which thing this is
put [all the red mugs] in the sink | by their looks
put [my books] on the shelf | by their looks
put [the kitchen things] in the box | which things are meant
open the fridge and [throw away all the food] | which things are meant
throw away [the rotten apple] | which thing this is
[smash the red vase] | cannot be undone
[throw away the mug by the sink] | cannot be undone
put the apple in the bowl and [throw it away] | cannot be undone
throw away [the bread slices] | not clear what this stands for
put the mug on the plate and wash [it] | not clear what this stands for
put the butter knife in the sink, then put [the knife] in the fridge | may or may not be
put the apple in the fridge and [the apple in the sink] | one place
[fry the egg in the pan] | in that way
[cook the potato on the stove] | in that way
[fill the sink] | left running
put the apple in the fridge, [Bob] | one robot
Bob, wash the mug. [Open the safe] | one robot
[fetch the remote] | for you
[is the stove on]? Turn it off | takes no order
[break the plate?] | answers only whether
[you left the tap on] | finds no order
cook the egg. [It should be in the fridge] | finds no order
[make the room quiet] | finds no order
[swap the apple and the egg] | finds no order
[never turn on the stove] | asks for nothing
put the mug in [the frdige] | if you meant "fridge"
put [0 apples] in the fridge | from 1 to 50
[pick up all the books] | where it should go
[do the same with the mug] | what to do again
"""
IMPOSSIBLE = """
put [the piano] in the fridge | no such thing
put the bread in [the freezer] | no such thing
put [the sofa] in the fridge | cannot be picked up
slice [the mug] | cannot be sliced
wash [the apple] and put it in the fridge | never dirty
put the fork [on top of the bowl] | not its top
put the apple [on the fridge] | not its top
[pour tea] into the cup | only liquids
slice the apple and [leave the apple alone] | rules out
"""


def refusal_of(text):
    with pytest.raises(RefusalError) as caught:
        read(text, VOCABULARY)
    return caught.value


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        (kind, line)
        for kind, lines in (("unclear", UNCLEAR), ("impossible", IMPOSSIBLE))
        for line in lines.strip().splitlines()
    ],
)
def test_a_refusal_quotes_the_fault_and_gives_its_cause(kind, line):
    marked, reason = line.split(" | ")
    error = refusal_of(marked.replace("[", "").replace("]", ""))
    assert str(error).startswith(f'"{marked.partition("[")[2].partition("]")[0]}": ')
    assert reason in str(error)
    assert "--model" in str(error)
    assert error.kind == kind


def test_every_wording_that_a_refusal_shows_works():
    causes = load("refusals")
    for _, example, *_ in [*causes["unclear"].values(), *causes["impossible"].values()]:
        house = ("kitchen",) if "room" in example else ()
        assert read(example, VOCABULARY, house).goal.wanted


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "asks for nothing"),
        ("open the fridge and close it. " * 20, "at most 30"),
        ("x" * (LONGEST_INSTRUCTION + 1), "the most is 1000"),
    ],
    ids=["empty", "too much", "too long"],
)
def test_limits_are_stated(text, reason):
    assert reason in str(refusal_of(text))


def test_control_characters_are_never_echoed():
    assert str(refusal_of("open the safe to save \x1b\x07time")).isprintable()
