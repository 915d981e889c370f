"""The table of household actions, and the rules as planners are told them.

The simulator, AI2-THOR's set-up, `pacv`'s skills, prompts, masks and the wording parser all read this table.
"""

from crewplan.core.briefing import Blocker, Treatment, Verb, Vocabulary
from crewplan.core.things import ABILITY_FOR, BASINS, MARKS, OPPOSITE
from crewplan.envs.household.kinds import KINDS

REACH = 1.5
#: How far in front of itself a robot lets go of things.
ARM_LENGTH = 0.2
LONGEST_WAIT = 300

ON_OBJECT = (("object",),)

#: PettingZoo numbers the actions in this order, so a new one goes last.
_VERBS = (
    Verb("NavigateTo", ON_OBJECT, "drive until the object is in reach"),
    Verb("Explore", ((), ("x", "z")), "drive to a viewpoint, or to the point given, and look around"),
    Verb(
        "PickupObject", ON_OBJECT, "take the object, with its contents, in an empty hand",
        skill="carry", ability="pickup", hand="empty", participle="picked up",
        words=("pick up", "take", "grab"),
    ),
    Verb(
        "PutObject", (("receptacle",), ("receptacle", "x", "z")), "put what is held in or on the receptacle",
        skill="carry", ability="receptacle", hand="full", participle="used to hold things",
        words=("put", "place"),
    ),
    Verb(
        "OpenObject", ON_OBJECT, "open it",
        skill="open", ability="open", makes="open", repeatable=True, participle="opened",
        unless=(Blocker("on", "it is running", kind="Microwave"),),
    ),
    Verb(
        "CloseObject", ON_OBJECT, "close it",
        skill="open", ability="open", makes="closed", repeatable=True, participle="closed", words=("shut",),
    ),
    Verb(
        "ToggleObjectOn", ON_OBJECT, "switch it on",
        skill="toggle", ability="toggle", makes="on", participle="switched", words=("turn on", "switch on"),
        unless=(Blocker("broken", "it is broken"), Blocker("open", "its door is open", kind="Microwave")),
    ),
    Verb(
        "ToggleObjectOff", ON_OBJECT, "switch it off",
        skill="toggle", ability="toggle", makes="off", participle="switched",
        words=("turn off", "switch off"),
    ),
    Verb(
        "SliceObject", ON_OBJECT, "slice food, or crack an egg, where it lies; no knife is needed",
        skill="slice", ability="slice", makes="sliced", participle="sliced", words=("cut", "chop"),
    ),
    Verb(
        "CleanObject", ON_OBJECT, "clean something dirty; no water is needed",
        skill="clean", ability="dirty", makes="clean", participle="cleaned", words=("wash",),
    ),
    Verb(
        "BreakObject", ON_OBJECT, "break it",
        skill="break", ability="break", makes="broken", participle="broken",
    ),
    Verb(
        "FillObjectWithLiquid", (("object",), ("object", "liquid")), "fill it; no tap is needed",
        skill="fill", ability="fill", makes="filled", participle="filled",
    ),
    Verb(
        "EmptyLiquidFromObject", ON_OBJECT, "pour out what is in it",
        skill="fill", ability="fill", makes="empty", participle="emptied",
    ),
    Verb("DropHandObject", ((),), "let what is held fall to the floor", skill="carry", hand="full"),
    Verb("Move", (("direction",),), "drive 0.25 m Ahead, Back, Left or Right"),
    Verb("Rotate", (("direction",),), "turn 90 degrees Left or Right", words=("turn",)),
    Verb("LookUp", ((),), "tilt the camera up"),
    Verb("LookDown", ((),), "tilt the camera down"),
    Verb("SendMessage", (("text",),), "tell the other robots something"),
    Verb("Idle", ((),), "do nothing this step"),
    Verb("Done", ((),), "the episode ends when every robot says this in the same step"),
    Verb(
        "PutOnTop", (("receptacle",),), "put what is held on top of a container",
        skill="carry", ability="receptacle", hand="full", participle="used to hold things",
        words=("put on top of", "place on top of"),
    ),
    Verb(
        "PutNextTo", (("target",),), "put what is held beside it",
        skill="carry", hand="full", words=("put beside", "place beside", "place next to"),
    ),
    Verb(
        "Pour", (("target",),), "pour the held vessel into or over it",
        skill="fill", hand="full", deed="pour",
    ),
    Verb("ThrowObject", ((), ("target",)), "throw what is held", skill="carry", hand="full", deed="throw"),
    Verb(
        "DirtyObject", ON_OBJECT, "make it dirty",
        skill="clean", ability="dirty", makes="dirty", participle="dirtied",
    ),
    Verb("Wait", (("seconds",),), "let time pass"),
)  # fmt: skip

HEATERS = ("Microwave", "StoveBurner", "Toaster")
WASHING = (
    Treatment(("clean",), BASINS, ability="dirty", needs="dirty"),
    Treatment(("filled",), BASINS, ability="fill", needs="empty", liquid="water"),
)
_TREATMENTS = (
    Treatment(("cold",), ("Fridge",), host_state=None),
    *WASHING,
    Treatment(("filled", "hot"), ("CoffeeMachine",), kinds=("Mug",), needs="empty", liquid="coffee"),
    Treatment(("hot",), HEATERS),
    Treatment(("cooked",), ("Microwave",), ability="cook", but_not=("BreadSliced",)),
    Treatment(("cooked",), ("StoveBurner", "Toaster"), ability="cook"),
)

VOCABULARY = Vocabulary(
    world="household",
    verbs=_VERBS,
    kinds=KINDS,
    states={state: OPPOSITE.get(state) for state in (*ABILITY_FOR, *MARKS)},
    treatments=_TREATMENTS,
    rules=(
        "In each step every robot takes one action, and all act at once.",
        "An action can name only an object that some robot has seen, by its name, such as Mug_1.",
        f"A robot can act on an object within {REACH} m and in plain sight; if not, it must navigate.",
        "A robot holds one object at a time, and can open, close and switch things while it does.",
        "A closed container, such as a fridge or a drawer, hides its contents and takes nothing.",
        "A stove burner is switched by its knob. A microwave runs only while closed.",
        "Things go in a SinkBasin, not in the Sink around it.",
    ),
)
