"""Which phrase of an order says where things go, and what place it names."""

from dataclasses import replace

from crewplan.core.errors import RefusalError
from crewplan.planner.household.reader.abilities import Abilities
from crewplan.planner.household.reader.syntax import Mention, Phrase

BESIDE = ("near", "side", "under", "above")

#: Places that stand on, or are built into, other furniture.
_FITTED = frozenset({
    "BathtubBasin", "Cabinet", "CoffeeMachine", "Drawer", "GarbageCan", "HandTowelHolder", "Microwave",
    "Safe", "Shelf", "SinkBasin", "StoveBurner", "Toaster", "ToiletPaperHanger", "TowelHolder",
})  # fmt: skip
#: What people name as a place, though here it is no object apart from what it is in.
_PART_OF = {"Shelf": ("Fridge", "Cabinet", "Microwave", "Safe"), "Drawer": ("Fridge",)}
_TABLE_BY = {"Bed": "SideTable", "Sofa": "SideTable", "Television": "TVStand"}
#: What is put "over" these ends up in or on them.
_DRAPED = ("ArmChair", "BathtubBasin", "Bed", "Bowl", "Chair", "Pan", "Pot", "Sofa", "TowelHolder")
_UNDER = {
    "CoffeeMachine": ("CoffeeMachine",),
    "CounterTop": ("Cabinet",),
    "Faucet": ("SinkBasin", "BathtubBasin"),
    "SinkBasin": ("Cabinet",),
}


def destination_index(
    phrases: list[Phrase], loose: bool, abilities: Abilities, surfaces: tuple[str, ...]
) -> int | None:
    """The position of the phrase that gives the destination. Those before it say which things are meant."""

    def positions(*relations: str) -> list[int]:
        return [
            index
            for index, phrase in enumerate(phrases)
            if phrase.relation in relations and not phrase.describes and phrase.noun.role != "scenery"
        ]

    inside, towards = positions("in"), positions("to")
    if towards and (not (loose and inside) or receives(phrases[towards[0]], abilities)):
        return towards[0]
    if not loose:
        return None
    places = [index for index in inside if receives(phrases[index], abilities)] or inside
    if len(places) > 1:
        first, second = (phrases[index].noun for index in places[:2])
        adjacent = places[1] == places[0] + 1
        if first.role == "home" or (adjacent and _is_journey(first, second, abilities, surfaces)):
            return places[1]
    beside = [
        index for index in positions(*BESIDE) if phrases[index].noun.kinds or phrases[index].noun.pronoun
    ]
    return next(iter(places + beside), None)


def place_of(phrase: Phrase, abilities: Abilities, surfaces: tuple[str, ...]) -> Mention:
    noun = phrase.noun
    if phrase.relation == "under" and noun.kind in _UNDER:
        return Mention(phrase.text, kinds=_UNDER[noun.kind])
    if phrase.relation == "under" and abilities.is_place(noun):
        raise RefusalError(f'the robots cannot put things "{phrase.text}"; name what to put them in or on')
    if phrase.relation in BESIDE and not (phrase.text.startswith("over") and noun.kind in _DRAPED):
        high = ("Shelf", "Cabinet") if phrase.relation == "above" else ()
        return Mention(phrase.text, kinds=high + surfaces, new=True, beside=True)
    has_drawers = noun.kind in ("Desk", "Dresser") or (noun.kind == "SideTable" and "night" in noun.text)
    if has_drawers and phrase.text.startswith("in") and not (noun.partial or "shelf" in phrase.text):
        return Mention(noun.text, kinds=("Drawer", *noun.kinds, *noun.also), near=noun, which=noun.which)
    if len(phrase.nouns) == 1:
        return noun
    if not all(other.kinds and other.many for other in phrase.nouns):
        raise RefusalError(f'"{phrase.text}" names more than one place; say which thing goes in which')
    return replace(noun, kinds=tuple(kind for other in phrase.nouns for kind in other.kinds))


def narrow_table(place: Mention, beside: Phrase) -> None:
    """Put first the type of table that stands by such a neighbour: "the table next to the bed"."""
    neighbour = beside.noun.kind
    faced = (
        beside.text.startswith(("in front", "infront", "opposite", "across", "facing"))
        and neighbour == "Sofa"
    )
    likeliest = "CoffeeTable" if faced else _TABLE_BY.get(neighbour)
    if likeliest and {"DiningTable", "SideTable"} <= set(place.kinds):
        place.kinds = tuple(dict.fromkeys((likeliest, *place.kinds)))


def receives(phrase: Phrase, abilities: Abilities) -> bool:
    return not phrase.noun.kinds or abilities.is_place(phrase.noun)


def is_part_of(inner: Mention, outer: Mention) -> bool:
    return outer.kind in _PART_OF.get(inner.kind, ())


def _is_journey(first: Mention, second: Mention, abilities: Abilities, surfaces: tuple[str, ...]) -> bool:
    """Whether two places are a start and an end: "on the bed in the box", not "in a drawer in the desk"."""
    if not (first.kinds and second.kinds) or abilities.is_carrier(first):
        return False
    if is_part_of(first, second) or is_part_of(second, first):
        return False
    stands_on = second.kind in surfaces or (first.kind, second.kind) in (
        ("GarbageCan", "Cabinet"),
        ("Drawer", "Cabinet"),
        ("Microwave", "StoveBurner"),
    )
    return second.kind != "Floor" and not (first.kind in _FITTED and stands_on)
