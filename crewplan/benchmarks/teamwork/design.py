"""What a task is made of: its split, its family's scene and team, and its tier's factors."""

from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Annotated, Literal, get_args

from pydantic import Field

from crewplan.core.builds import Build
from crewplan.core.errors import InputError, as_listed
from crewplan.core.files import AnyCase, FileModel, OneOrMore
from crewplan.envs.household.pack import load_scene
from crewplan.geometry.floor import Floor

#: Raise it with any change that alters a task.
VERSION = 2

Factor = Literal[
    "order", "space", "skills", "joint", "appliances", "hidden", "unsaid", "ask", "change", "faults"
]
FACTORS: tuple[Factor, ...] = get_args(Factor)
TIERS = ("plain", *FACTORS, "long", "all")
#: Factors that no task outside the test split has together.
HELD_OUT: tuple[tuple[Factor, Factor], ...] = (
    ("joint", "skills"),
    ("ask", "change"),
    ("appliances", "order"),
)

#: A family has one task in each tier.
FAMILIES = {"train": 1600, "validation": 40, "test": 40}
SPLITS = tuple(FAMILIES)
_KITCHENS = {"train": range(1, 21), "validation": range(21, 26), "test": range(26, 31)}
_FIRST_HOUSE = {"train": 2_000_000, "validation": 1_100_000, "test": 1_000_000}
_MOST_IN_A_KITCHEN = 4
#: In square metres. With less for each robot, a team's time goes on getting past one another.
_FLOOR_A_ROBOT = 2.5
_MOST_PARTS = {"room": 30, "house": 60}

#: Dealt out in turn. Every second robot is slow, so it always matters who does what.
_ALL_ROUNDERS = Build(payload=20), Build(payload=20, speed=0.4)
_SPECIALISTS = Build(payload=1), Build(skills=("carry",), payload=20, speed=0.4)


class Mix(FileModel):
    """A user's own tasks: the `mix` of a suite whose `source` is `teamwork`."""

    tasks: int = Field(100, ge=1, le=100_000)
    seed: int = Field(0, ge=0, le=10**9)
    #: Every task has each of these. `all` stands for every factor.
    factors: Annotated[tuple[Annotated[Literal[Factor, "all"], AnyCase], ...], OneOrMore] = ()
    robots: Annotated[tuple[Annotated[int, Field(ge=2, le=8)], ...], Field(min_length=1), OneOrMore] = (
        2,
        4,
        8,
    )
    scenes: Annotated[Literal["rooms", "houses", "both"], AnyCase] = "both"
    #: How many things are to be moved, at the least. By default, as many as in the suite's tasks.
    parts: int | None = Field(None, ge=1, le=60)


@dataclass(frozen=True)
class Design:
    name: str
    tier: str
    split: str
    #: Seeds all that the tasks of a family share.
    family: str
    scene: str
    robots: int
    parts: int
    factors: frozenset[Factor]
    #: Its place in its split. A mix's task has none.
    index: int | None = None

    @property
    def builds(self) -> list[Build]:
        return list(_SPECIALISTS if "skills" in self.factors else _ALL_ROUNDERS)

    @property
    def loses_a_robot(self) -> bool:
        """A robot breaks down only where any of the rest could stand in for it, and two are left."""
        return "faults" in self.factors and "skills" not in self.factors and self.robots > 2


def _usual_parts(scene: str, robots: int) -> int:
    """A kitchen has more things to move than a house, since its drives are short."""
    return robots + (4 if scene.startswith("House") else 8)


@cache
def _largest_team(kitchen: str) -> int:
    return max(int(Floor(load_scene(kitchen).floor).polygon.area / _FLOOR_A_ROBOT), 2)


def size_of(split: str) -> int:
    return FAMILIES[split] * len(TIERS)


def design_of(split: str, index: int) -> Design:
    """Return the design of a split's task. Families take a kitchen, a house and a house in turn."""
    split = as_listed("split", split, SPLITS)
    if not 0 <= index < size_of(split):
        raise InputError(f"the {split} split has the tasks 0 to {size_of(split) - 1}, not {index}")
    number, tier = index // len(TIERS), TIERS[index % len(TIERS)]
    family, turn = f"{VERSION}/{split}/{number}", number // 3
    if number % 3 == 0:
        kitchens = _KITCHENS[split]
        scene, most = f"FloorPlan{kitchens[turn % len(kitchens)]}", _MOST_PARTS["room"]
        robots = min(2 + turn % (_MOST_IN_A_KITCHEN - 1), _largest_team(scene))
    else:
        scene, most = f"House{1 + number % 3}-{_FIRST_HOUSE[split] + number}", _MOST_PARTS["house"]
        robots = 2 + number % 7
    parts, factors = _usual_parts(scene, robots), {factor for factor in FACTORS if tier in (factor, "all")}
    if tier == "long":
        parts, factors = Random(family).randint(20, min(most, 12 + 6 * robots)), {"order"}
    if tier == "all" and split != "test":
        rng = Random(family)
        factors -= {rng.choice(pair) for pair in HELD_OUT}
    name = f"{split}-{number}-{tier}"
    return Design(name, tier, split, family, scene, robots, parts, frozenset(factors), index)


def designs_of(mix: Mix, split: str) -> list[Design]:
    """Return a mix's designs, in the split's kitchens and wordings, and in houses of their own."""
    held = {name: _largest_team(name) for name in (f"FloorPlan{n}" for n in _KITCHENS[split])}
    fits = (mix.parts or 0) <= _MOST_PARTS["room"] and mix.scenes != "houses"
    kitchens = {
        robots: [name for name, most in held.items() if fits and robots <= most] for robots in mix.robots
    }
    if mix.scenes == "rooms" and not all(kitchens.values()):
        limit = f"{max(held.values())} robots" if fits else f"{_MOST_PARTS['room']} parts"
        raise InputError(f"no {split} room holds more than {limit}. Ask for fewer, or for `scenes: houses`")
    designs, factors = [], frozenset(each for each in FACTORS if {each, "all"} & set(mix.factors))
    for number in range(mix.tasks):
        family, robots = f"{VERSION}/{split}/mix{mix.seed}/{number}", mix.robots[number % len(mix.robots)]
        rng = Random(family)
        if kitchens[robots] and (mix.scenes == "rooms" or rng.random() < 1 / 3):
            scene = rng.choice(kitchens[robots])
        else:
            scene = f"House{rng.randint(2, 3)}-{(1 + SPLITS.index(split)) * 10**12 + rng.randrange(10**12)}"
        name, parts = f"{split}-mix{mix.seed}-{number}", mix.parts or _usual_parts(scene, robots)
        designs.append(Design(name, "mix", split, family, scene, robots, parts, factors))
    return designs
