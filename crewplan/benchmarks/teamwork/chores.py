"""Choose a task's chores: which things go where, and what makes each one hard."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from typing import Literal

from crewplan.benchmarks.teamwork.design import Design, Factor
from crewplan.benchmarks.teamwork.stage import CUPBOARDS, SURFACES, Stage, UnfitError
from crewplan.core.things import Thing

Role = Literal[
    "plain", "ordered", "next_to", "on_top", "wash", "store", "heavy", "cook", "heat", "chill", "hidden",
    "gap", "redirected", "added", "dropped",
]  # fmt: skip

#: What each factor makes of the plain task's first chores. Beside another of these, it takes only two.
_ROLES: Mapping[Factor, tuple[Role, ...]] = {
    "space": ("next_to", "on_top", "next_to"),
    "skills": ("wash", "store"),
    "unsaid": ("wash", "store"),
    "joint": ("heavy",) * 4,
    "appliances": ("cook", "chill", "heat"),
    "hidden": ("hidden",) * 3,
    "ask": ("gap",),
    "change": ("redirected", "added"),
}
#: `order` takes the chores after those, up to this many.
_LONGEST_CHAIN = 10
_KINDS = (
    "AlarmClock", "Book", "Candle", "CD", "CellPhone", "CreditCard", "DishSponge", "Fork", "KeyChain",
    "Ladle", "Mug", "Newspaper", "PaperTowelRoll", "Pencil", "PepperShaker", "RemoteControl", "SaltShaker",
    "SoapBar", "Spatula", "Spoon", "SprayBottle", "TeddyBear", "TissueBox", "Watch",
)  # fmt: skip
_OWN_KINDS: Mapping[Role, tuple[str, ...]] = {
    "wash": ("Pan", "Pot"), "store": ("Lettuce", "WineBottle"),
    "heavy": ("Dumbbell", "Statue", "Vase", "WateringCan"),
    "cook": ("Potato",), "heat": ("Bread",), "chill": ("Apple", "Tomato"),
}  # fmt: skip
_MOST_KINDS, _COPIED_KINDS = 20, 4
#: In kilograms: more than any one robot lifts, and more than a lightweight does.
_HEAVY, _BULKY = 20.5, 3.0
_APPLIANCES: Mapping[Role, str] = {
    "wash": "SinkBasin",
    "cook": "Microwave",
    "heat": "Microwave",
    "chill": "Fridge",
}
_FIXED_PLACES: Mapping[Role, tuple[str, ...]] = {"store": ("Fridge",), "on_top": ("Fridge", "Microwave")}
_MOST_DECOYS = 2
STATES: Mapping[Role, str] = {"wash": "clean", "cook": "cooked", "heat": "hot", "chill": "cold"}


@dataclass(frozen=True)
class Chore:
    """One thing to move. `place` is a receptacle that has room for it; any of its type will do."""

    role: Role
    thing: Thing
    place: Thing
    appliance: Thing | None = None
    #: What it is to be next to.
    mark: Thing | None = None
    #: Other types of place: the wrong answers to a gap, or where a redirected thing was first to go.
    decoys: tuple[str, ...] = ()


def draw_chores(design: Design, stage: Stage, attempt: int) -> list[Chore]:
    """Stock the stage. Each chore has a generator of its own, so a family's tasks differ in little else."""
    roles, rng = _roles(design), Random(f"{design.family}/kinds")
    usual = rng.sample(_KINDS, len(_KINDS))
    own = {role: rng.sample(kinds, len(kinds)) for role, kinds in _OWN_KINDS.items()}
    kinds = [own[role].pop() if role in own else usual[slot] for slot, role in enumerate(roles)]
    marks = usual[len(usual) - roles.count("next_to") :]
    stage.clear([*kinds, *marks])
    plain = [slot for slot, role in enumerate(roles) if role == "plain"]
    copies = list(islice(cycle(plain), max(design.parts - len(roles) + roles.count("dropped"), 0)))
    chores: list[Chore] = []
    for slot, (role, kind) in enumerate(zip(roles, kinds, strict=True)):
        rng = Random(f"{design.family}/{slot}/{attempt}")
        mass = _HEAVY if role == "heavy" else None
        if "skills" in design.factors and role in ("wash", "store"):
            mass = _BULKY
        mark = marks.pop() if role == "next_to" else None
        chores += _draw(stage, rng, role, kind, 1 + copies.count(slot), mass, mark)
    return chores


def _roles(design: Design) -> list[Role]:
    groups = dict.fromkeys(roles for factor, roles in _ROLES.items() if factor in design.factors)
    roles = [role for group in groups for role in (group if len(groups) == 1 else group[:2])]
    if "order" in design.factors:
        # Parts beyond the types are copies of plain ones, so some types are left for those.
        free = _MOST_KINDS - len(roles) - _COPIED_KINDS * (design.parts > _MOST_KINDS)
        roles += ["ordered"] * min(max(design.parts, 2), _LONGEST_CHAIN, free)
    roles += ["plain"] * (min(design.parts, _MOST_KINDS) - len(roles))
    return [*roles, "dropped"] if "change" in design.factors else roles


def _draw(
    stage: Stage, rng: Random, role: Role, kind: str, count: int, mass: float | None, mark_kind: str | None
) -> Iterator[Chore]:
    sources = rng.sample(stage.sources, len(stage.sources))
    place_kinds = rng.sample([*SURFACES, *CUPBOARDS], len(SURFACES) + len(CUPBOARDS))
    if role == "hidden":
        sources = rng.sample(stage.cupboards, len(stage.cupboards))
    elif role in ("heavy", "next_to", *_APPLIANCES):
        place_kinds = [each for each in place_kinds if each in SURFACES]
    model, on_top = stage.model(kind), role == "on_top"
    for source in sources:
        others = (each for each in _FIXED_PLACES.get(role, place_kinds) if each != source.kind)
        fitting = (each for each in others if stage.has_room(model, each, count + bool(mark_kind), on_top))
        wanted = {"gap": 1 + _MOST_DECOYS, "redirected": 2}.get(role, 1)
        if len(chosen := list(islice(fitting, wanted))) >= min(wanted, 2) and stage.has_room_in(
            model, source
        ):
            break
    else:
        raise UnfitError(f"there is no place to take the {kind} to")
    starts: Sequence[Thing] = [each for each in sources if each.kind not in chosen]
    for _ in range(count):
        thing = stage.add(kind, [source, *starts], rng, mass, dirty=role == "wash")
        appliance = stage.appliance(_APPLIANCES[role], thing) if role in _APPLIANCES else None
        place = stage.book(thing, chosen[0], appliance or thing, on_top)
        mark = stage.add(mark_kind, [place], rng) if mark_kind else None
        yield Chore(role, thing, place, appliance, mark, tuple(chosen[1:]))
        source = rng.choice(starts)
