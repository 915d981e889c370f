"""The vocabulary of a second world, to show that code does not lean on the household's."""

from crewplan.core.briefing import Verb, Vocabulary

RESCUE = Vocabulary(
    world="rescue",
    verbs=(
        Verb("NavigateTo", (("object",),), "travel to it"),
        Verb("Move", (("direction",),), "go one cell Up, Down, Left or Right, or stay at the Center"),
        Verb("Explore", ((),), "search for lost people"),
        Verb("GetSupply", (("reservoir",), ("deposit", "supply")), "take Sand or Water"),
        Verb("StoreSupply", (("deposit",),), "hand over all supplies"),
        Verb("ClearInventory", ((),), "discard all supplies"),
        Verb("UseSupply", (("fire", "supply"),), "douse with Sand or Water"),
        Verb("Carry", (("person",),), "take hold"),
        Verb("DropOff", (("deposit", "person"),), "let go"),
        Verb("Idle", ((),), "do nothing"),
        Verb("Done", ((),), "finish"),
    ),
    kinds=dict.fromkeys(("Deposit", "Fire", "Person", "Reservoir"), frozenset()),
    rules=("A person needs two carriers.",),
)
