"""One way to carry out a job, as far as it can be foreseen."""

from dataclasses import dataclass, replace

from crewplan.core.actions import Action
from crewplan.core.observations import Sighting
from crewplan.core.things import DROPPED, THROWN

#: The verbs that set a load down.
PUTTING = ("PutObject", "PutOnTop", "PutNextTo")
#: The verb that leaves a load in each state. A script names the load as its target, but the action has none.
LETTING_GO = {DROPPED: "DropHandObject", THROWN: "ThrowObject"}


@dataclass(frozen=True, slots=True)
class Method:
    """The next actions of a job, driving aside, and what they need. Each action has a known target."""

    actions: tuple[Action, ...] = ()
    #: Whether the last action brings the job's effect about.
    ends: bool = False
    #: What the robot must have in hand for the actions, other than doors and switches.
    load: str | None = None
    #: The types of which one must be found first.
    unseen: tuple[str, ...] = ()
    #: Why it cannot work.
    lack: str | None = None
    #: The type of appliance that it runs.
    appliance: str | None = None
    #: What other jobs must leave alone meanwhile, and what they may use only in the same way, as a tap.
    occupies: frozenset[str] = frozenset()
    shares: frozenset[str] = frozenset()
    #: The seconds until an appliance has done its work. No robot is needed meanwhile.
    wait_s: float = 0.0
    #: Whether other things may be in the appliance for the same run.
    shares_a_run: bool = False

    def as_a_means(self, *occupied: str) -> "Method":
        """Return this method as the first part of a longer one, which occupies some more things."""
        return replace(self, ends=False, occupies=self.occupies.union(occupied))


def on(verb: str, thing: Sighting) -> Action:
    return Action(verb, (thing.name,))
