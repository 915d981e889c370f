"""The actions that are left of a job, worked out afresh from the belief at every step."""

from collections.abc import Sequence
from dataclasses import replace

from crewplan.core.actions import Action
from crewplan.core.briefing import Vocabulary
from crewplan.core.goals.clauses import Relation
from crewplan.core.observations import Sighting
from crewplan.planner.belief import Belief
from crewplan.planner.household.bans.bans import Bans, Rule
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.skills.appliances import ban_on_using
from crewplan.planner.household.skills.handling import Handling
from crewplan.planner.household.skills.making import Making
from crewplan.planner.household.skills.method import Method, on
from crewplan.planner.household.skills.placing import Placing


class Skills:
    """Turn a job into the actions that are left of it, by the rules in the vocabulary."""

    def __init__(
        self,
        belief: Belief,
        vocabulary: Vocabulary,
        failures: Failures | None = None,
        bans: Bans | None = None,
        crew: Crew | None = None,
        finished: Sequence[Job] = (),
    ) -> None:
        self._belief, self._bans = belief, bans or Bans(belief, vocabulary)
        self._hands = Handling(belief, vocabulary, failures or Failures(belief), self._bans, crew, finished)
        self._placing = Placing(self._hands)
        self._making = Making(self._hands, self._placing)
        self._methods: dict[Job, Method] = {}

    def refresh(self) -> None:
        """Forget the scripts, after the belief has changed."""
        self._methods = {}
        self._placing.refresh()
        self._making.refresh()

    def method(self, job: Job) -> Method:
        if (method := self._methods.get(job)) is None:
            method = self._methods[job] = self._work_out(job)
        return method

    def script(self, job: Job) -> list[Action]:
        """The job's next actions, driving aside, as far as the places that it needs are known."""
        return list(self.method(job).actions)

    def handwork(self, job: Job) -> list[Action]:
        """Return the part of the script that only the robot with the load can do."""
        return self._hands.handwork(self.method(job).actions)

    def ban_on(self, job: Job) -> Rule | None:
        """Return a ban that the rest of the job would break."""
        if not self._bans.all:
            return None
        method, things = self.method(job), self._belief.things
        name = method.load or job.thing
        load = [things[name], *self._belief.supports(name)][-1]
        return self._bans.on_script(method.actions, load.name if load.held_by else None) or (
            ban_on_using(method.appliance, things[job.thing].kind, self._bans) if method.appliance else None
        )

    def is_barred(self, job: Job) -> bool:
        """Whether a ban, a missing skill or a dead end stands in the way of the job's next actions."""
        method = self.method(job)
        return bool(self._hands.obstacle(method.actions, method.load))

    def lack(self, job: Job) -> str | None:
        """Say why the job cannot be done. While it has `unseen_means`, finding one may yet help."""
        return self.method(job).lack

    def appliance(self, job: Job) -> str | None:
        """Return the type of appliance that the job runs, if any."""
        return self.method(job).appliance if job.do == "make" else None

    def unseen_means(self, job: Job) -> tuple[str, ...]:
        """Return the types of which one must still be found for the job, such as an appliance or a knife."""
        return self.method(job).unseen

    def putting_back(self, name: str, nearby: bool = False) -> Job:
        """The job of returning a load to where it came from, or else to a worktop. `nearby` saves a trip."""
        thing = self._belief.things[name]
        home, holder = self._placing.home_of(thing), self._belief.robots.get(thing.held_by or "")
        if home and nearby and holder and (home.name not in holder.in_reach or self._is_shut_away(home)):
            home = None
        place = home or self._placing.spare_place(thing)
        relation: Relation = "on_top" if home and self._belief.first[name].on_top else "in"
        return Job(f"tidy:{name}", "put", name, places=(place.name,), purpose="tidy", relation=relation)

    def _is_shut_away(self, place: Sighting) -> bool:
        return "closed" in place.states or bool(self._hands.uncover(place))

    def _work_out(self, job: Job) -> Method:
        thing = self._belief.things[job.thing]
        match job.do:
            case "visit":
                return Method((on("NavigateTo", thing),), ends=True)
            case "hold":
                return self._hold(thing, job.places)
            case "put" if job.room:
                return self._placing.put_in_room(thing, job.room)
            case "put":
                return self._placing.put(thing, job.places, job.relation)
        assert job.state is not None
        method = self._making.make(thing, job.state, job.liquid, job.using)
        if thing.held_by and any(action.verb == "PickupObject" for action in method.actions):
            aside = self._placing.set_aside(thing)
            return replace(method, actions=aside.actions, load=aside.load, ends=False)
        return method

    def _hold(self, thing: Sighting, marks: Sequence[str]) -> Method:
        known = [self._belief.things[name] for name in marks if name in self._belief.things]
        known.sort(
            key=lambda mark: (self._hands.failures.doubts(mark.name), self._hands.distance(thing, mark))
        )
        actions = (*self._hands.fetch(thing), *(on("NavigateTo", mark) for mark in known[:1]))
        return Method(actions, ends=True, load=thing.name)
