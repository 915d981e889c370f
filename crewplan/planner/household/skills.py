"""The actions that are left of a job, worked out afresh from the belief at every step."""

from crewplan.core.actions import Action
from crewplan.core.briefing import Verb, Vocabulary
from crewplan.core.errors import GiveUpError
from crewplan.core.observations import Sighting
from crewplan.core.things import HOLDERS, State
from crewplan.geometry.relations import between
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.appliances import PANS, appliances_for, ban_on_using, needs_pan
from crewplan.planner.household.bans import Bans, Rule
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.jobs import Job

#: Two things this close can usually be reached from one spot.
SAME_SPOT = 0.8


def can_hold(place: Sighting, thing: Sighting) -> bool:
    return "receptacle" in place.abilities and thing.kind in HOLDERS.get(place.kind, (thing.kind,))


class Skills:
    """Turn a job into the actions that are left of it."""

    def __init__(
        self,
        belief: Belief,
        vocabulary: Vocabulary,
        failures: Failures | None = None,
        bans: Bans | None = None,
    ) -> None:
        self._belief, self._vocabulary, self._failures = belief, vocabulary, failures or Failures(belief)
        self._bans = bans or Bans(belief, vocabulary)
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
        if appliance := self.appliance(job):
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
        if appliance := self.appliance(job):
            return "PutObject" if appliance == "Fridge" else self._verb_for("on").name
        return self._verb_for(job.state).name

    def ban_on(self, job: Job) -> Rule | None:
        """Return a ban that the rest of the job would break."""
        if not self._bans.all:
            return None
        appliance, script = self.appliance(job), self.script(job)
        load = [self._belief.things[job.thing], *self._belief.supports(job.thing)][-1]
        return self._bans.on_script(script, load.name if load.held_by else None) or (
            ban_on_using(appliance, self._belief.things[job.thing].kind, self._bans) if appliance else None
        )

    def appliance(self, job: Job) -> str | None:
        """Return the type of appliance for the job, if it takes one: the handiest that may and can be run."""
        kind = self._belief.things[job.thing].kind
        if len(options := appliances_for(job.state, kind)) < 2:
            return options[0] if options else None
        allowed = [each for each in options if not ban_on_using(each, kind, self._bans)] or [*options]
        usable = [each for each in allowed if not self._is_out_of_use(each)] or allowed
        in_pan = any(support.kind in PANS for support in self._belief.supports(job.thing))
        return "StoveBurner" if in_pan and "StoveBurner" in usable else usable[0]

    def unseen_means(self, job: Job) -> tuple[str, ...]:
        """Return the types of which one must still be found for the job: an appliance, a pan or a knob."""
        if (appliance := self.appliance(job)) is None:
            return ()
        needs = [(appliance,), *([PANS] if needs_pan(appliance, self._belief.things[job.thing].kind) else ())]
        if unseen := next((kinds for kinds in needs if not self._belief.of_kinds(kinds)), ()):
            return unseen
        burners = [support for support in self._belief.supports(job.thing) if support.kind == "StoveBurner"]
        return (
            ("StoveKnob",) if appliance == "StoveBurner" and burners and not self._knobs(burners[0]) else ()
        )

    def putting_back(self, name: str) -> Job:
        """The job of returning a load to where it came from or, failing that, to the floor."""
        origin = self._belief.first[name].place
        if origin in self._belief.things and self._takes_back(name, str(origin)):
            places = (str(origin),)
        else:
            places = (next(floor.name for floor in self._belief.things.values() if floor.kind == "Floor"),)
        return Job(f"tidy:{name}", "put", name, places=places, purpose="tidy")

    def _takes_back(self, name: str, origin: str) -> bool:
        script = self._put(self._belief.things[name], (origin,))
        failures = self._failures
        return not (
            failures.doubts(origin)
            or failures.dead_end_in(script, name)
            or self._bans.on_script(script, name)
        )

    def _is_out_of_use(self, appliance: str) -> bool:
        """Whether the room has none, or none that starts, as when a hazard rule refuses what is in it."""
        starts = ([_on("ToggleObjectOn", each)] for each in self._belief.of_kinds([appliance]))
        dead = [self._failures.dead_end_in(start) for start in starts]
        return all(dead) if dead else self._belief.looked_round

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
        appliance = next((s for s in self._belief.hosts(thing.name) if s.kind == kind), None)
        if appliance is None and needs_pan(kind, thing.kind):
            pan = next((s for s in self._belief.supports(thing.name) if s.kind in PANS), None)
            return self._put(pan, self._free(kind)) if pan else self._put(thing, self._pans())
        if appliance is None:
            return self._put(thing, self._free(kind))
        if kind == "StoveBurner":
            unlit = [knob for knob in self._knobs(appliance) if "on" not in knob.states]
            return self._make(unlit[0], "on") if unlit else [_on("NavigateTo", thing)]
        has_run = kind == "Fridge" or self._belief.was_since_seeing(appliance.name, "on", thing.name)
        if has_run or "on" in appliance.states:  # only a look can confirm it
            return self._uncover(thing) or [_on("NavigateTo", thing)]
        return self._make(appliance, "on")

    def _knobs(self, burner: Sighting) -> list[Sighting]:
        return [knob for knob in self._belief.of_kinds(["StoveKnob"]) if knob.controls == burner.name]

    def _pans(self) -> tuple[str, ...]:
        """The pans to cook in: by preference free ones that no ban covers, and on a burner already."""
        pans = self._free(*(kind for kind in PANS if not self._bans.on_deed("move", kind))) or self._free(
            *PANS
        )
        on_stove = [pan for pan in pans if any(s.kind == "StoveBurner" for s in self._belief.supports(pan))]
        return tuple(on_stove) or pans

    def _free(self, *kinds: str) -> tuple[str, ...]:
        """The things of some types that have nothing in them, or else all."""
        names = [appliance.name for appliance in self._belief.of_kinds(kinds)]
        taken = {thing.place for thing in self._belief.things.values()}
        return tuple([name for name in names if name not in taken] or names)

    def _uncover(self, thing: Sighting) -> list[Action]:
        shut = [support for support in reversed(self._belief.hosts(thing.name)) if is_shut(support)]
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
