"""All that can be remembered of a home between visits. No field can hold a sentence."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

#: A `Sighting.id`. It is only ever compared with those of new sightings.
Id = Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]
#: A type or a verb. It counts only if the world's vocabulary has it: see `Vocabulary.covers`.
Word = Annotated[str, Field(pattern=r"^[A-Za-z]{1,40}$")]
Metres = Annotated[float, Field(ge=-10_000, le=10_000)]
Count = Annotated[int, Field(ge=0, le=10**9)]


class _Typed(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class ObjectAt(_Typed):
    """Where an object was found or, if it was moved during the visit, where it was left."""

    fact: Literal["found", "left"]
    thing: Id
    kind: Word
    place: Id | None = None
    place_kind: Word | None = None
    #: The container that must be open for it to be seen.
    inside: Id | None = None
    #: A point to drive to, to see it again.
    spot: tuple[Metres, Metres]
    #: Whether it was back here, though the visit before had left it elsewhere.
    returns: bool = False


class LookedIn(_Typed):
    """A container was seen open, so what it held is among the `ObjectAt`."""

    fact: Literal["looked_in"] = "looked_in"
    thing: Id
    kind: Word


class DeadEnd(_Typed):
    """An action that failed, and never worked afterwards."""

    fact: Literal["dead_end"] = "dead_end"
    verb: Word
    thing: Id
    kind: Word
    #: For a put: what was in the hand, and what the place held.
    held: Id | None = None
    contents: tuple[Id, ...] = Field((), max_length=100)
    why: Literal["no_room", "hazard", "unreachable", "kept_failing"]


class Visit(_Typed):
    """An episode in brief."""

    fact: Literal["visit"] = "visit"
    steps: Count
    #: Actions on objects that worked, and actions that failed.
    worked: Count
    failed: Count
    seen: Count


Fact = Annotated[ObjectAt | LookedIn | DeadEnd | Visit, Field(discriminator="fact")]


class Entry(_Typed):
    """A fact and where it came from."""

    fact: Fact
    #: The robots whose observations back it.
    robots: tuple[Annotated[str, Field(pattern=r"^\w{1,40}$")], ...]
    #: Counts the visits to its home, from 1. The store fills it in.
    visit: Count = 0
    #: Earlier visits that it also rests on.
    earlier: tuple[Count, ...] = ()

    @property
    def origins(self) -> tuple[str, ...]:
        return *self.robots, *(f"visit-{number}" for number in (*self.earlier, self.visit))

    @property
    def subject(self) -> str:
        """A newer entry with the same subject replaces this one."""
        match self.fact:
            case Visit():
                return f"visit {self.visit}"
            case DeadEnd(verb=verb, thing=thing, held=held):
                return f"dead_end {verb} {thing} {held}"
            case other:
                return f"{other.fact} {other.thing}"
