"""An instruction as the grammar leaves it: clauses of mentions and phrases, not yet tied together."""

from dataclasses import dataclass, field
from typing import Literal

from crewplan.core.things import Ability, State
from crewplan.planner.household.plan import Which
from crewplan.planner.household.reader.rooms import NamedRoom
from crewplan.planner.household.reader.words import Role, Verb


@dataclass(eq=False)
class Mention:
    """A noun phrase."""

    text: str = ""
    role: Role = "thing"
    kinds: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    sorts: tuple[str, ...] = ()
    #: As stated; `many` says what holds otherwise.
    count: int | Literal["all"] | None = None
    many: bool = False
    category: bool = False
    #: "a mug" and "another mug" bring in a new thing, where "the mug" may be one already spoken of.
    new: bool = False
    another: bool = False
    #: Whether it has a description that cannot be checked, such as a colour.
    described: bool = False
    #: Only a part of it was named: "the left side of the sofa".
    partial: bool = False
    #: From adjectives, which may ask for a state ("a cold apple") or pick a thing out ("the dirty mug").
    states: list[State] = field(default_factory=list)
    #: From a clause, which only picks out: "the mugs that are clean".
    found: State | None = None
    #: What it is to be filled with.
    drink: str = ""
    ability: Ability | None = None
    which: Which | None = None
    on: list["Mention"] = field(default_factory=list)
    near: "Mention | None" = None
    contents: list["Mention"] = field(default_factory=list)
    #: It stands for whichever surface is nearest to `near`.
    beside: bool = False
    room: NamedRoom | None = None

    @property
    def kind(self) -> str:
        """The likeliest type, if it names any."""
        return self.kinds[0] if self.kinds else ""

    @property
    def pronoun(self) -> bool:
        return self.role in ("it", "them", "there")


@dataclass(eq=False)
class Phrase:
    """A preposition and its nouns."""

    #: A key of `relations` in grammar.toml.
    relation: str
    nouns: list[Mention]
    text: str = ""
    #: It describes the noun before it: "that is on the table", "with a spoon in it".
    describes: bool = False

    @property
    def noun(self) -> Mention:
        return self.nouns[0]


@dataclass(eq=False)
class Part:
    """Some objects of a verb, and what is said of them. "The tap on and the light off" has two."""

    objects: list[Mention] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    particles: set[str] = field(default_factory=set)
    results: list[State] = field(default_factory=list)
    #: What "except" and "but not" name.
    spared: list[Mention] = field(default_factory=list)
    #: What "fill" is said with.
    drink: str = ""

    @property
    def state(self) -> State | None:
        """The first state said of the objects."""
        switched: list[State] = [state for state in ("on", "off") if state in self.particles]
        return next(iter(self.results + switched), None)

    @property
    def last_noun(self) -> Mention:
        return self.phrases[-1].nouns[-1] if self.phrases else self.objects[-1]

    def having(self, *relations: str) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.relation in relations]


@dataclass(eq=False)
class Clause:
    verb: Verb
    parts: list[Part]
    text: str = ""
    #: How it joins the clause before: a key of `links` in grammar.toml, or a mark such as ".".
    link: str = "."
    #: A "fact" only states something, and an "aim" is the reason given for another clause.
    mood: Literal["order", "fact", "aim", "if", "otherwise"] = "order"
    negated: bool = False
    #: It spells out an idiom, so the user did not name its objects.
    implied: bool = False

    @property
    def is_about_them(self) -> bool:
        """Whether it is an order for things already named."""
        return self.mood == "order" and all(noun.pronoun for noun in self.parts[0].objects)
