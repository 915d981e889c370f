"""What the parser finds in an order, before any pronoun is resolved."""

from dataclasses import dataclass, field
from typing import Literal

from crewplan.core.goals.clauses import Relation
from crewplan.core.things import RoomKind, State
from crewplan.planner.household.reader.words import Name


@dataclass
class Noun:
    """A noun phrase."""

    text: str = ""
    #: "one" is a noun left out, as in "another".
    role: Literal["thing", "anything", "piece", "one", "it", "them"] = "thing"
    name: Name = field(default_factory=Name)
    #: A key of `determiners` in grammar.toml, or "".
    determiner: str = ""
    number: int | None = None
    states: list[State] = field(default_factory=list)
    which: str = ""
    #: Words that say which one, but that the robots cannot check.
    looks: list[str] = field(default_factory=list)
    room: RoomKind | None = None
    #: A room that was named where there is only one, of a kind that the reader does not know.
    unchecked_room: str = ""
    on: "Noun | None" = None
    near: "Noun | None" = None
    #: For a place, the preposition before it.
    preposition: str = ""
    #: For a destination, how things are to lie to it.
    relation: Relation = "in"
    contents: "list[Noun]" = field(default_factory=list)
    liquid: str = ""
    but: "list[Noun]" = field(default_factory=list)

    @property
    def kind(self) -> str:
        return "".join(self.name.kinds[:1])

    @property
    def is_pronoun(self) -> bool:
        return self.role in ("it", "them")

    @property
    def is_indefinite(self) -> bool:
        """Whether any will do, as with "a mug", "two mugs" and plain "bread"."""
        return self.determiner in ("", "a", "some", "another") and not self.means_all

    @property
    def means_all(self) -> bool:
        if self.number or self.determiner in ("a", "another"):
            return False
        many = self.name.plural or self.name.section == "categories" or self.role == "anything"
        return many or self.determiner in ("all", "any")

    @property
    def is_narrowed(self) -> bool:
        """Whether it means less than every thing of its types."""
        marks = (self.number, self.states, self.which, self.looks, self.room, self.unchecked_room)
        return any((*marks, self.on, self.near, self.contents, self.liquid, self.but)) or (
            self.determiner in ("another", "other")
        )


@dataclass(eq=False)
class Test:
    """A condition: something is there, or is in a state or a place."""

    text: str
    subjects: list[Noun]
    state: State | None = None
    place: Noun | None = None
    negate: bool = False
    #: Whether an "otherwise" follows it.
    has_else: bool = False
    #: Whether it comes after its order, so that its "it" is what the order acts on.
    trails: bool = False


@dataclass
class Clause:
    """One thing to do. A `fetch` is a `hold` that makes sense only if the thing is then put somewhere."""

    do: Literal["put", "make", "hold", "fetch", "visit", "repeat", "prepare"]
    things: list[Noun]
    text: str = ""
    #: The things go in the first, and that in the next. None at all: they are put away.
    places: list[Noun] = field(default_factory=list)
    state: State | None = None
    liquid: str = ""
    #: The type of appliance that it says to use.
    means: str = ""
    #: Clauses wait for all those of a lower stage.
    stage: int = 0
    test: Test | None = None
    #: Whether it is done when the test fails.
    otherwise: bool = False
    #: The robot that is told to do it, and how long its effect is to last.
    by: str = ""
    seconds: int | None = None


@dataclass
class Prohibition:
    """Something not to do. An exception only takes things out of an earlier "all"."""

    #: Keys of `Ban.do`, "enter" or "except".
    do: str
    things: list[Noun]
    text: str = ""
    places: list[Noun] = field(default_factory=list)
    room: str = ""
    by: str = ""


@dataclass(frozen=True)
class Rule:
    """A ban whose nouns have been resolved to types. No types at all stands for anything."""

    do: str
    what: list[str]
    to: list[str]
    text: str
    by: str = ""
