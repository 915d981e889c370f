"""What `pacv` tells a model about planning in a household, and about the room."""

from collections import defaultdict
from collections.abc import Sequence

from crewplan.core.briefing import Vocabulary
from crewplan.core.things import Area
from crewplan.planner.belief import Belief
from crewplan.planner.household.appliances import BY_APPLIANCE
from crewplan.planner.prompts import MOST_OBJECTS, Part, guidance, trusted

_PLAN = """
Turn a household instruction into a JSON plan for a team of robots. They search, drive, carry, open and \
re-close containers, and share out the work by themselves, so state only the effects wanted. They need no \
knife or tap, and pick the appliance that heats or chills. For a wish or a complaint, plan the few effects \
that would help most.

groups: the objects meant, each with an integer id.
- kinds: types from the list below. [] means whatever fits the subtask.
- count: a number (kinds are then alternatives, best first; use one group for each thing), "all" (of every\
 kind listed, seen yet or not), or "any" for a destination where any will do.
- Optional: on, near (id of the group that they start on or beside); state (that they start in); which \
(middle, largest, smallest, highest, lowest); another (true: not an earlier group's); \
but_not (types); names (objects already seen, all of them meant); \
likely (types of container to search first).
subtasks: each applies to every object of the group `what`. Those that share an object run in order.
- do "put", with to (a group id; leave it out to put things away where they belong).
- do "make", with state: STATES. With filled, \
give liquid if one is named; refuse any but water, coffee and wine.
- do "hold" (as in "bring me") or "visit", only where that is the final aim.
- Optional: after (indices of earlier subtasks); only_if {what, state, on, negate}, tested by looking.
leave_alone: types that the instruction says not to touch.
never: every other ban, as {do, what, to}. do: move put open close switch_on switch_off slice clean break \
fill empty. what: types, [] for anything. to: with put, types of place. Keep a ban even if it clashes.
depends_on_room: true if what to do turns on what this room holds. You are then asked again after a look \
round. You may give no subtasks until then, or afterwards if nothing needs doing.
confidence: 0 to 1, that this is what the person wants.
refusal: null, or a short reason if the instruction makes no sense, is dangerous, or asks for a type that \
is not listed. Never drop a part of it or swap in another object.

Things go in a SinkBasin, not a Sink. StoveKnobs work the stove. Switch off any tap or appliance that you \
switch on as a means. When asked again, give a whole plan for \
what is still to do.

Example: "Rinse a cup and shelve it, and if a lamp is on, switch all lamps off"
{"groups":[{"id":0,"kinds":["Cup","Mug"]},{"id":1,"kinds":["Shelf"]},{"id":2,"kinds":["DeskLamp","FloorLam\
p"],"count":"all"}],"subtasks":[{"do":"make","what":0,"state":"clean"},{"do":"put","what":0,"to":1},{"do":\
"make","what":2,"state":"off","only_if":{"what":2,"state":"on"}}],"confidence":0.9}
"""

#: States that go without saying.
_PLAIN = frozenset({"closed", "off", "clean", "empty"})


def plan_part(vocabulary: Vocabulary) -> Part:
    """Tell a model how to write a plan, with the states that robots can bring about."""
    states = [state for state in vocabulary.states if state in BY_APPLIANCE or vocabulary.verb_for(state)]
    return guidance(_PLAN.replace("STATES", " ".join(states)))


def house_parts(rooms: Sequence[Area]) -> list[Part]:
    listed = ", ".join(room.kind for room in rooms)
    text = f"This is a house ({listed}). If a room is named, set room on the group that is in it."
    return [guidance(text)] if rooms else []


def room_part(belief: Belief) -> Part:
    """What has been seen, by where it lies."""
    contents = defaultdict(list)
    for thing in list(belief.things.values())[:MOST_OBJECTS]:
        states = " ".join(sorted(thing.states - _PLAIN))
        place = f"held by {thing.held_by}" if thing.held_by else thing.place or "fixtures"
        if not belief.pieces(thing.name):
            contents[place].append(f"{thing.name}({states})" if states else thing.name)
    extent = "after a look round the room" if belief.looked_round else "so far; much of the room is unseen"
    title = f"Seen {extent} (closed, off, clean and empty unless marked)"
    return trusted(title, (f"{place}: {' '.join(things)}" for place, things in contents.items()))
