"""What a robot can be told to work on."""

from dataclasses import dataclass, field

from crewplan.core.observations import Sighting
from crewplan.planner.rescue.stands import Stand


@dataclass(frozen=True)
class Douse:
    stand: Stand
    #: Where to draw supplies first.
    source: Sighting | None = None

    @property
    def target(self) -> str:
        return self.stand.fire


@dataclass(frozen=True)
class Carry:
    target: str
    #: None while it only goes ahead to wait.
    partner: str | None


@dataclass(frozen=True)
class Load:
    """Take a scoop along, for a fire that is yet to be found."""

    source: Sighting
    target: None = None


@dataclass(frozen=True)
class Search:
    target: None = None


Job = Douse | Carry | Load | Search


@dataclass
class OpenWork:
    """The work that can be done now, and what stands in the way of the rest."""

    fires: list[Sighting] = field(default_factory=list)
    people: list[Sighting] = field(default_factory=list)
    #: The kinds that are still looked for.
    sought: set[str] = field(default_factory=set)
    open_jobs: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def label(thing: Sighting) -> str:
    return f"{'put out' if thing.kind == 'Fire' else 'rescue'} {thing.name}"
