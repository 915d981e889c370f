"""A goal in the form that the team works to: groups of objects, and subtasks on them."""

from dataclasses import dataclass, field
from typing import Literal

from crewplan.core.goals.clauses import Clause, Liquid, Relation
from crewplan.core.goals.goal import Path
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import RoomKind, State


@dataclass(frozen=True)
class Group:
    """Some objects that a goal speaks of. Subtasks that share a group share its objects."""

    #: The same for every robot that compiles the goal.
    id: int
    #: An object may fit any of them. They ask for no states and name no labels.
    selectors: tuple[Selector, ...]
    #: "any" is for places: each thing may go to a different one.
    count: int | Literal["all", "any"] = 1
    label: str | None = None
    #: For what is to be cleared away, the id of the group that it lies in or on.
    on: int | None = None

    @property
    def likely(self) -> tuple[str, ...]:
        return tuple(kind for selector in self.selectors for kind in selector.likely)

    @property
    def sources(self) -> tuple[Selector, ...]:
        """What its objects began in or on, if the goal says."""
        return tuple(source for selector in self.selectors for source in selector.from_)

    @property
    def is_typed(self) -> bool:
        return all(selector.type for selector in self.selectors)


@dataclass(frozen=True)
class Subtask:
    """One thing to bring about for each object of the group `what`, a time to wait, or a thing to decide."""

    #: Where in the goal it comes from.
    key: Path
    #: leave: go away from it. decide: look until `clause` can be settled.
    do: Literal["put", "make", "hold", "visit", "leave", "wait", "decide"]
    what: int = 0
    #: The group of a put's places, or of what a hold is near. A put with none goes to a usual place.
    to: int | None = None
    relation: Relation = "in"
    room: RoomKind | None = None
    #: Shared by the puts of which no two things may have one place.
    apart: Path | None = None
    #: A group of places that a put with no `to` must not use.
    off: int | None = None
    state: State | None = None
    liquid: Liquid | None = None
    using: int | None = None
    robot: str | None = None
    lasts: Literal["end", "turn", "once"] = "end"
    #: For a cut that the goal takes for granted, the group of the pieces that it is to yield.
    yields: int | None = None
    #: The keys of the subtasks that must be finished first.
    after: tuple[Path, ...] = ()
    #: When it must be finished, in seconds from the start of the episode.
    deadline: float | None = None
    #: Shared by the subtasks of one `once`, which must be true together.
    moment: Path | None = None
    #: Shared by the subtasks of one clause with `for`, whose wait lasts `seconds`.
    timer: Path | None = None
    seconds: float = 0.0
    clause: Clause | None = None
    #: The keys of the `either` clauses that it is an option of, the innermost last.
    choices: tuple[Path, ...] = ()

    @property
    def effect(self) -> tuple[object, ...]:
        """What it does to each object, whenever that is."""
        where = self.to, self.relation, self.room, self.apart, self.off
        return self.do, where, self.state, self.liquid, self.using, self.robot

    @property
    def is_work(self) -> bool:
        return self.do not in ("wait", "decide")


@dataclass(frozen=True)
class Program:
    """The subtasks of a goal, as far as its branches are decided. Those that share an object run in order."""

    groups: dict[int, Group] = field(default_factory=dict)
    subtasks: tuple[Subtask, ...] = ()


@dataclass
class Decided:
    """What looking has settled so far, by each clause's key."""

    #: The branch of an `if`, the option of an `either`, and the time of a `when`'s event.
    branches: dict[Path, bool] = field(default_factory=dict)
    options: dict[Path, int] = field(default_factory=dict)
    events: dict[Path, float] = field(default_factory=dict)
    #: The objects that a label is narrowed to, as they are the ones that met a condition.
    witnesses: dict[str, tuple[str, ...]] = field(default_factory=dict)
