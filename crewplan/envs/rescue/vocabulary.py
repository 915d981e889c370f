"""The actions and rules of the rescue world as planners are told them, worded from the live settings."""

from crewplan.core.briefing import Verb, Vocabulary
from crewplan.envs.rescue.fire import LOW, MEDIUM, RISES_AT
from crewplan.envs.rescue.rules import Rules
from crewplan.geometry.grid import Grid

KINDS = ("Deposit", "Fire", "Person", "Region", "Reservoir")


def vocabulary_of(rules: Rules, grid: Grid, sight: int) -> Vocabulary:
    return Vocabulary(
        world="rescue",
        verbs=_verbs(rules),
        kinds=dict.fromkeys(KINDS, frozenset()),
        rules=(
            f"The map has {grid.width} x {grid.height} cells, counted as x,z from the top left.",
            "In each step every robot takes one action. They take effect in the team's order.",
            f"{'Fires and lost' if rules.sight else 'Lost'} people are unknown until a robot comes within "
            f"about {sight} cells. An action can name only what some robot has seen.",
            "A chemical fire needs Sand, and any other Water. A fire is out when none of its cells burns.",
            f"A burning cell goes from Low to Medium in {(RISES_AT[LOW] + 1) * rules.fire_period} steps, and "
            f"to High in {(RISES_AT[MEDIUM] - RISES_AT[LOW]) * rules.fire_period} more. From Medium on it "
            "lights its neighbours.",
            "UseSupply lowers the 3 x 3 cells around the robot by one level, so go to a region first.",
            f"A robot holds {rules.capacity} units. It must be within {rules.reach:g} cells of a reservoir "
            "or the deposit to use it.",
            "A person needs two carriers, who lose their supplies and handle none until they let go.",
            "Both carriers must stand beside the person and choose Carry in the same step. From then on they "
            "must both choose the same action in every step, up to DropOff at the deposit."
            if rules.carry == "together"
            else "Each carrier goes to the person, chooses Carry, goes to the deposit and chooses DropOff.",
        ),
        details=rules.model_dump() | {"search_range": sight},
    )


def _verbs(rules: Rules) -> tuple[Verb, ...]:
    if rules.speed:
        navigate = f"walk up to {rules.speed} cells towards it; repeat this while it is unfinished"
        explore = Verb("Explore", ((), ("x", "z")), "walk towards unseen ground, or towards the cell given")
    else:
        navigate = "go to it, in one step"
        explore = Verb("Explore", ((),), "dash far in a random direction, looking for lost people")
    return (
        Verb("NavigateTo", (("object",),), navigate),
        explore,
        Verb("Move", (("direction",),), "go one cell Up, Down, Left or Right, or stay at the Center"),
        Verb(
            "GetSupply",
            (("reservoir",), ("deposit", "supply")),
            f"draw up to {rules.scoop} from a reservoir, or all the stored Sand or Water that fits",
            words=("collect", "replenish"),
        ),
        Verb("StoreSupply", (("deposit",),), "hand over all supplies"),
        Verb("ClearInventory", ((),), "throw away all supplies"),
        Verb("UseSupply", (("fire", "supply"),), "spend one unit of Sand or Water"),
        Verb("Carry", (("person",),), "take hold of the person"),
        Verb("DropOff", (("deposit", "person"),), "hand the person over"),
        Verb("Release", ((),), "let go of the person, here"),
        Verb("SendMessage", (("text",),), "tell the other robots something"),
        Verb("Idle", ((),), "do nothing this step"),
        Verb("Done", ((),), "the episode ends when every robot says this in the same step"),
    )
