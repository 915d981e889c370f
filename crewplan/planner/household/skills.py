"""The actions that are left of a job, worked out afresh from the belief at every step."""

from crewplan.core.actions import Action
from crewplan.core.briefing import Verb, Vocabulary
from crewplan.core.errors import GiveUpError
from crewplan.core.observations import Sighting
from crewplan.core.things import HOLDERS, State
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.distances import between
from crewplan.planner.household.jobs import Job

#: Two things this close can usually be reached from one spot.
SAME_SPOT = 0.8
#: The states that no action brings about: the thing is carried to an appliance.
BY_APPLIANCE: frozenset[State] = frozenset({"cold", "hot", "cooked"})


def appliance_for(state: State | None, kind: str) -> str | None:
    """The type of appliance that brings a thing into a state, where no action does."""
    if state not in BY_APPLIANCE:
        return None
    if state == "cold":
        return "Fridge"
    return next((own for own in ("Toaster", "StoveBurner") if kind in HOLDERS[own]), "Microwave")


def can_hold(place: Sighting, thing: Sighting) -> bool:
    return "receptacle" in place.abilities and thing.kind in HOLDERS.get(place.kind, (thing.kind,))


class Skills:
    def __init__(self, belief: Belief, vocabulary: Vocabulary, failures: Failures | None = None) -> None:
        self._belief, self._vocabulary, self._failures = belief, vocabulary, failures or Failures(belief)
        self._scripts: dict[Job, list[Action]] = {}

    def refresh(self) -> None:
        """Forget the scripts, after the belief has changed."""
        self._scripts = {}

    def script(self, job: Job) -> list[Action]:
        """The job's remaining actions, driving aside, as far as the places that it needs are known."""
        if (script := self._scripts.get(job)) is None:
            script = self._scripts[job] = self._work_out(job)
        return script

    def _work_out(self, job: Job) -> list[Action]:
        thing = self._belief.things[job.thing]
        match job.do:
            case "visit":
                return [_on("NavigateTo", thing)]
            case "hold":
                return self._fetch(thing)
            case "put":
                return self._put(thing, job.places)
        assert job.state is not None
        if appliance := appliance_for(job.state, thing.kind):
            return self._treat(thing, appliance)
        if job.state == "sliced" and thing.held_by:
            return self.script(self.putting_back(thing.name))
        if job.liquid:
            pour_out = self._make(thing, "empty") if "filled" in thing.states else []
            fill = Action(self._verb_for("filled").name, (thing.name, job.liquid))
            return [*self._uncover(thing), *pour_out, fill]
        return self._uncover(thing) + self._make(thing, job.state)

    def last_verb(self, job: Job) -> str:
        """Return the verb that ends a job. A script stops short of it while a place is unknown."""
        if job.do != "make":
            return {"visit": "NavigateTo", "hold": "PickupObject", "put": "PutObject"}[job.do]
        assert job.state is not None
        if appliance := appliance_for(job.state, self._belief.things[job.thing].kind):
            return "PutObject" if appliance == "Fridge" else self._verb_for("on").name
        return self._verb_for(job.state).name

    def putting_back(self, name: str) -> Job:
        """The job of returning a load to where it came from or, failing that, to the floor."""
        origin = self._belief.first[name].place
        if origin in self._belief.things and not self._failures.doubts(str(origin)):
            places = (str(origin),)
        else:
            places = (next(floor.name for floor in self._belief.things.values() if floor.kind == "Floor"),)
        return Job(f"tidy:{name}", "put", name, places=places, purpose="tidy")

    def _fetch(self, thing: Sighting) -> list[Action]:
        return [] if thing.held_by else [*self._uncover(thing), _on("PickupObject", thing)]

    def _put(self, thing: Sighting, places: tuple[str, ...]) -> list[Action]:
        known = [self._belief.things[name] for name in places if name in self._belief.things]
        fetch = self._fetch(thing)
        if not known:
            return fetch
        place = min(known, key=lambda place: self._effort(thing, place)) if known[1:] else known[0]
        opening = self._uncover(place) + (self._make(place, "open") if is_shut(place) else [])
        return [*fetch, *(action for action in opening if action not in fetch), _on("PutObject", place)]

    def _effort(self, thing: Sighting, place: Sighting) -> float:
        """About how many steps it adds to choose this place."""
        gap = between(thing.box, place.box)
        holder = self._belief.robots.get(thing.held_by or "")
        near = place.name in holder.in_reach if holder else gap < SAME_SPOT
        return (not near) + 2 * is_shut(place) + 4 * self._failures.wariness(place.name) + gap / 100

    def _treat(self, thing: Sighting, kind: str) -> list[Action]:
        appliance = next((s for s in self._belief.supports(thing.name) if s.kind == kind), None)
        if appliance is None:
            return self._put(thing, self._free(kind))
        if kind == "StoveBurner":
            knobs = [knob for knob in self._belief.of_kinds(["StoveKnob"]) if knob.controls == appliance.name]
            unlit = [knob for knob in knobs if "on" not in knob.states]
            return self._make(unlit[0], "on") if unlit else [_on("NavigateTo", thing)]
        has_run = kind == "Fridge" or self._belief.was_since_seeing(appliance.name, "on", thing.name)
        if has_run or "on" in appliance.states:  # only a look can confirm it
            return self._uncover(thing) or [_on("NavigateTo", thing)]
        return self._make(appliance, "on")

    def _free(self, kind: str) -> tuple[str, ...]:
        """The appliances of a type that have nothing in them, or else all."""
        names = [appliance.name for appliance in self._belief.of_kinds([kind])]
        taken = {thing.place for thing in self._belief.things.values()}
        return tuple([name for name in names if name not in taken] or names)

    def _uncover(self, thing: Sighting) -> list[Action]:
        shut = [support for support in reversed(self._belief.supports(thing.name)) if is_shut(support)]
        return [action for container in shut for action in self._make(container, "open")]

    def _make(self, thing: Sighting, state: State, undoing: tuple[State, ...] = ()) -> list[Action]:
        """Undo each state that blocks the action, as a running microwave blocks opening, and then act."""
        verb, script = self._verb_for(state), []
        for blocker in verb.unless:
            way_out = self._vocabulary.states[blocker.state]
            blocked = blocker.blocks(thing.kind, thing.states) and blocker.state not in undoing
            if blocked and way_out and self._vocabulary.verb_for(way_out):
                script += self._make(thing, way_out, (*undoing, blocker.state))
        return [*script, _on(verb.name, thing)]

    def _verb_for(self, state: State) -> Verb:
        if verb := self._vocabulary.verb_for(state):
            return verb
        raise GiveUpError(f"no action makes things {state}")


def _on(verb: str, thing: Sighting) -> Action:
    return Action(verb, (thing.name,))
