"""The parts that every method is made of: getting at a thing, fetching it, and working a door or a switch."""

from collections.abc import Sequence

from crewplan.core.actions import Action
from crewplan.core.briefing import Verb, Vocabulary
from crewplan.core.errors import GiveUpError
from crewplan.core.observations import Sighting
from crewplan.core.things import State
from crewplan.geometry.relations import between, to_box
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.bans.bans import Bans
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.skills.method import on


class Handling:
    """What the skills know, and their smallest steps. `finished` is the live list of accepted jobs."""

    def __init__(
        self,
        belief: Belief,
        vocabulary: Vocabulary,
        failures: Failures,
        bans: Bans,
        crew: Crew | None,
        finished: Sequence[Job],
    ) -> None:
        self.belief, self.vocabulary, self.failures, self.bans = belief, vocabulary, failures, bans
        self._crew, self.finished = crew, finished

    def fetch(self, thing: Sighting) -> list[Action]:
        return [] if thing.held_by else [*self.uncover(thing), on("PickupObject", thing)]

    def uncover(self, thing: Sighting) -> list[Action]:
        shut = [host for host in reversed(self.belief.hosts(thing.name)) if is_shut(host)]
        return [action for container in shut for action in self.make(container, "open")]

    def make(self, thing: Sighting, state: State, undoing: tuple[State, ...] = ()) -> list[Action]:
        """Undo each state that blocks the action, as a running microwave blocks opening, and then act."""
        verb, script = self.verb_for(state), []
        for blocker in verb.unless:
            way_out = self.vocabulary.states[blocker.state]
            blocked = blocker.blocks(thing.kind, thing.states) and blocker.state not in undoing
            if blocked and way_out and self.vocabulary.verb_for(way_out):
                script += self.make(thing, way_out, (*undoing, blocker.state))
        return [*script, on(verb.name, thing)]

    def verb_for(self, state: State) -> Verb:
        if verb := self.vocabulary.verb_for(state):
            return verb
        raise GiveUpError(f"no action makes things {state}")

    def obstacle(self, actions: Sequence[Action], load: str | None = None) -> str | None:
        """Say why the actions must not or cannot be taken: a ban, a skill that all lack, or a dead end."""
        held = load if load and self.belief.things[load].held_by else None
        if ban := self.bans.on_script(actions, held):
            return ban.reason
        return (self._crew.lack(actions) if self._crew else None) or self.failures.dead_end_in(actions, load)

    def handwork(self, actions: Sequence[Action]) -> list[Action]:
        """Leave out the doors and switches, which any robot can work for the one with the load."""
        return [each for each in actions if self.vocabulary.skill_for(each.verb) not in ("open", "toggle")]

    def lack_of_one_robot(self, actions: Sequence[Action], load: str) -> str | None:
        """Say why no one robot can do all the handwork, though each action has a robot for it."""
        handwork = [Action("PickupObject", (load,)), *self.handwork(actions)]
        if self._crew is None or self._crew.able(handwork) or self._crew.lack(handwork):
            return None
        skills = dict.fromkeys(filter(None, (self.vocabulary.skill_for(each.verb) for each in handwork)))
        return f"no one robot has the skills {' and '.join(skills)} for it"

    def trouble_to_fetch(self, thing: Sighting) -> tuple[bool, int]:
        """Rank a tool or a vessel by whether it can be had at all, and how often that has failed."""
        return bool(self.obstacle(self.fetch(thing))), self.failures.doubts(thing.name)

    def steps_between(self, thing: Sighting, other: Sighting) -> float:
        """About how many steps it adds to fetch the thing to the other. Distance only breaks ties."""
        return 2 * len(self.uncover(thing)) + self.distance(other, thing) / 100

    def seconds_between(self, thing: Sighting, place: Sighting) -> float | None:
        """Estimate the drive with a thing to a place, where it is seconds that count."""
        return self._crew.seconds_between(thing, place) if self._crew and self.belief.free_clock else None

    def distance(self, thing: Sighting, fixture: Sighting) -> float:
        """How far a thing, or the robot that holds it, is from another."""
        holder = self.belief.robots.get(thing.held_by or "")
        return to_box(holder.position, fixture.box) if holder else between(thing.box, fixture.box)
