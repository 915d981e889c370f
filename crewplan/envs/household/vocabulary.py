"""The actions and rules of the household world, as planners are told them."""

from crewplan.core.briefing import Verb, Vocabulary
from crewplan.envs.household.kinds import KINDS

REACH = 1.5

_OBJECT = (("object",),)

VOCABULARY = Vocabulary(
    world="household",
    verbs=(
        Verb("NavigateTo", _OBJECT, "drive until the object is in reach"),
        Verb("Explore", ((), ("x", "z")), "drive to a viewpoint, or to the point given, and look around"),
        Verb("PickupObject", _OBJECT, "take the object, with its contents, in an empty hand"),
        Verb("PutObject", (("receptacle",),), "put what is held in or on the receptacle"),
        Verb("OpenObject", _OBJECT, "open it"),
        Verb("CloseObject", _OBJECT, "close it"),
        Verb("ToggleObjectOn", _OBJECT, "switch it on"),
        Verb("ToggleObjectOff", _OBJECT, "switch it off"),
        Verb("SliceObject", _OBJECT, "slice food, or crack an egg, where it lies; no knife is needed"),
        Verb("CleanObject", _OBJECT, "clean something dirty; no water is needed"),
        Verb("BreakObject", _OBJECT, "break it"),
        Verb("FillObjectWithLiquid", (("object",), ("object", "liquid")), "fill it; no tap is needed"),
        Verb("EmptyLiquidFromObject", _OBJECT, "pour out what is in it"),
        Verb("DropHandObject", ((),), "let what is held fall to the floor"),
        Verb("Move", (("direction",),), "drive 0.25 m Ahead, Back, Left or Right"),
        Verb("Rotate", (("direction",),), "turn 90 degrees Left or Right"),
        Verb("LookUp", ((),), "tilt the camera up"),
        Verb("LookDown", ((),), "tilt the camera down"),
        Verb("SendMessage", (("text",),), "tell the other robots something"),
        Verb("Idle", ((),), "do nothing this step"),
        Verb("Done", ((),), "the episode ends when every robot says this in the same step"),
    ),
    kinds=KINDS,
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
