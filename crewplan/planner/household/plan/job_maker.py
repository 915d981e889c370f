"""The jobs of one subtask: one for each of its objects, each of them done, ready, waiting or impossible."""

from collections.abc import Iterator

from crewplan.core.actions import Action
from crewplan.core.observations import Sighting
from crewplan.geometry.relations import between
from crewplan.planner.belief import Belief
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.grounding.caveats import Caveats, cannot_be_undone
from crewplan.planner.household.grounding.destinations import Destinations, improves_on
from crewplan.planner.household.grounding.grounding import Found, Grounding
from crewplan.planner.household.grounding.placement import SWITCHED, has_state, is_at
from crewplan.planner.household.jobs import Job, Precedence
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.plan.subtasks import Subtask
from crewplan.planner.household.search.search import Finder
from crewplan.planner.household.skills.skills import Skills
from crewplan.planner.household.verify.verify import Checklist

DOOR_STATES = ("open", "closed")
#: "All" asks nothing of a thing that lacks the ability for one of these, such as a cabinet with no door.
_MOOT_STATES = ("open", "closed", "off", "clean", "empty")
#: A robot that drives to a thing this far off, in metres, has left where it was.
_WELL_AWAY = 3.0


class JobMaker:
    """Adds to the outlook of one review."""

    def __init__(
        self,
        outlook: Outlook,
        belief: Belief,
        grounding: Grounding,
        finder: Finder,
        skills: Skills,
        failures: Failures,
        checklist: Checklist,
        crew: Crew,
    ) -> None:
        self._outlook, self._belief, self._grounding, self._finder = outlook, belief, grounding, finder
        self._skills, self._failures, self._checklist, self._crew = skills, failures, checklist, crew
        self._matcher = grounding.matcher
        self._destinations = Destinations(belief, grounding, failures)
        self._caveats = Caveats(grounding, finder, belief)
        #: Doors that were seen to, and have been moved again since. Nothing waits for them a second time.
        self.doors_to_redo: list[Job] = []
        #: The labels of the jobs of orders, by effect and object.
        self._links: dict[tuple[object, str], str] = {}

    def take_up(self, number: int, subtask: Subtask, must_wait: bool, followed: list[str]) -> list[Job]:
        """Return the subtask's open jobs. `followed` are the labels of open jobs that it must follow."""
        outlook, checklist = self._outlook, self._checklist
        if self._has_its_pieces(subtask):
            return []
        earlier, expecting, jobs = Precedence(outlook.open_jobs), set(outlook.expecting), []
        what = self._sought(subtask.what)
        if subtask.to is not None:
            to = self._sought(subtask.to)
            outlook.expecting.update(to.names if what.want else ())
        using = Found(()) if subtask.using is None else self._sought(subtask.using)
        if subtask.using is not None and not using.names:
            return []
        is_settled, effect = self._cannot_change(subtask), subtask.effect
        for name, thing in ((n, each) for n in what.names for each in self._worked_on(number, subtask, n)):
            label = f"{number}:{thing.name}"
            if subtask.lasts == "turn" and subtask.do in ("put", "make"):
                self._links[effect, thing.name] = label
            elif subtask.lasts == "end" and self._repeats_a_link(
                label, self._links.get((effect, thing.name))
            ):
                continue
            if is_settled and (done := checklist.accepted(label)) and checklist.accepts(done):
                continue
            places = self._destinations.for_thing(subtask, thing)
            job = self._job(label, subtask, thing, places, using)
            clashing = earlier.clashing(job)
            waits = must_wait or thing.name in expecting or bool(clashing)
            guesses = [*self._caveats.guesses(subtask.what, [name])]
            doubt = guesses[0] if guesses and cannot_be_undone(job, self._belief) else None
            if subtask.to is not None:
                guesses += self._caveats.guesses(subtask.to, self._grounding.find(subtask.to).names[:1])
            elif subtask.relation == "away" and improves_on(job, checklist.accepted(job.label), self._belief):
                checklist.reopen(job, "a better place has come to light")
            unplaced = job.do == "hold" and subtask.to is not None and not job.places
            is_done = checklist.accepts(job, early=waits or unplaced)
            self._crew.reserve(job, is_done)
            for guess in guesses if is_done or not doubt else ():
                checklist.report(guess, "assumed")
            if is_done and subtask.lasts != "end":
                self._grounding.keep(subtask.what, [name])
            if is_done or thing.name in outlook.abandoned:
                continue
            job = checklist.undoing(job) or job
            needed = places if places.want or places.short else self._means(job)
            outlook.wants += [needed.want] if needed.want else []
            # What is in the way of a job that waits may be gone by its turn.
            if (doubt or not waits) and (problem := self._obstacle(job, needed, doubt)):
                outlook.problems.append(f"cannot {job}: {problem}")
                outlook.abandoned.add(thing.name)
                checklist.drop(job, problem)
            elif job.state in DOOR_STATES and not waits and job in checklist.history:
                self.doors_to_redo.append(job)
            else:
                if waits and (subtask.off is not None or job.do == "hold"):
                    outlook.done_by_lifting.add(job.label)
                if waits:
                    outlook.after[job.label] = tuple(dict.fromkeys(followed + clashing))
                (outlook.waiting if waits or self._appliance_is_taken(job) else outlook.ready).append(job)
                jobs.append(job)
        return jobs

    def left_out(self, subtask: Subtask) -> Iterator[str]:
        """Say what "all" takes in that the team cannot lift, change or get at."""
        group, belief = self._matcher.groups[subtask.what], self._belief
        moot = (
            subtask.do == "visit" or subtask.state in _MOOT_STATES or (self._matcher.exact and subtask.state)
        )
        for thing in () if moot else self._caveats.fixed(subtask.what):
            places = self._destinations.for_thing(subtask, thing).names
            job = Job(thing.name, "make" if subtask.state else "put", thing.name, subtask.state, places)
            if not job.shown_by(belief):
                yield f"cannot {job}: it cannot be {subtask.state or 'lifted'}"
        for name, cause in self._caveats.unsearched(subtask.what).items():
            is_source = group.on is not None or group.sources
            if not is_source and self._matcher.bans.on_action(Action("OpenObject", (name,))):
                self._checklist.report(f'"all" leaves out what is shut away, as {cause}', "assumed")
            else:
                yield f"cannot look in {name}: {cause}"

    def _cannot_change(self, subtask: Subtask) -> bool:
        """Whether a finished job of the subtask need only be checked, and not be worked out again."""
        any_place = subtask.to is not None and self._matcher.groups[subtask.to].count == "any"
        plain = not (subtask.robot or subtask.apart)
        return plain and (subtask.do == "make" or (subtask.do == "put" and any_place))

    def _repeats_a_link(self, label: str, link: str | None) -> bool:
        """Whether the job of an order sees to the same effect, and nothing has undone that."""
        if link is None or self._checklist.knows(label):
            return False
        done = self._checklist.accepted(link)
        return done is None or done.shown_by(self._belief)

    def _job(self, label: str, subtask: Subtask, thing: Sighting, places: Found, using: Found) -> Job:
        if subtask.do == "leave":
            return self._leaving(label, thing)
        assert subtask.do in ("put", "make", "hold", "visit")
        return Job(
            label,
            subtask.do,
            thing.name,
            subtask.state,
            places.names,
            places.want.kinds[0] if places.want else "place",
            liquid=subtask.liquid,
            relation="in" if subtask.relation == "away" else subtask.relation,
            room=subtask.room,
            using=using.names,
            robot=subtask.robot,
            lasts=subtask.lasts,
        )

    def _leaving(self, label: str, thing: Sighting) -> Job:
        """Return the job of going to some other piece of furniture."""
        fixtures = [
            t for t in self._belief.things.values() if t.place is None and "receptacle" in t.abilities
        ]
        away = min(fixtures, key=lambda other: abs(between(thing.box, other.box) - _WELL_AWAY))
        robot = next((name for name, seen in self._belief.robots.items() if is_at(seen, thing)), None)
        return Job(label, "visit", away.name, purpose="recheck" if robot else None, robot=robot, lasts="once")

    def _has_its_pieces(self, subtask: Subtask) -> bool:
        """Whether there were slices from the start, so that nothing need be cut for them."""
        if subtask.yields is None:
            return False
        count = self._matcher.groups[subtask.yields].count
        ready_cut = sum(piece.cut_from is None for piece in self._matcher.matches(subtask.yields))
        return ready_cut >= (count if isinstance(count, int) else 1)

    def _sought(self, group_id: int) -> Found:
        found = self._grounding.find(group_id)
        if found.want:
            self._outlook.wants.append(found.want)
        if found.short:
            self._outlook.problems.append(self._caveats.shortfall(group_id))
        return found

    def _worked_on(self, number: int, subtask: Subtask, name: str) -> list[Sighting]:
        """A burner or basin is worked by its switch, and a whole that has been cut through its pieces."""
        belief, thing = self._belief, self._belief.things[name]
        if subtask.state in ("on", "off") and thing.kind in SWITCHED and "toggle" not in thing.abilities:
            switches = [each for each in belief.things.values() if each.controls == name]
            if not (switches or has_state(thing, subtask.state)):
                want = self._finder.for_named(("StoveKnob" if thing.kind == "StoveBurner" else "Faucet",), ())
                self._outlook.wants += [want] if want else []
                self._outlook.problems += [] if want else [f"no switch for {name} was found"]
            return switches[: 1 if subtask.state == "on" else None]
        done_whole = subtask.lasts != "end" and self._checklist.accepted(f"{number}:{name}")
        if subtask.state in ("sliced", "broken") or done_whole or not (pieces := belief.pieces(name)):
            return [thing]
        # A goal is met by any one slice, but whoever says "the apple" means all of it.
        if not self._matcher.exact or self._matcher.groups[subtask.what].count == "all":
            return pieces
        rank = sum(rival < subtask.what for rival in self._matcher.rivals[subtask.what])
        return [pieces[-1 - rank % len(pieces)]]

    def _means(self, job: Job) -> Found:
        if not (kinds := self._skills.unseen_means(job)):
            return Found(())
        want = self._finder.for_named(kinds, ())
        return Found((), want, short=want is None)

    def _obstacle(self, job: Job, needed: Found, doubt: str | None) -> str | None:
        if doubt:
            return f"that cannot be undone, and rests on a guess ({doubt}). If it is meant, name it exactly"
        if self._checklist.keeps_being_undone(job):
            return "other work keeps undoing it"
        if ban := self._skills.ban_on(job):
            return ban.reason
        if (lack := self._skills.lack(job)) and not needed.want:
            return lack
        if needed.short:
            return f"no {' or '.join(self._skills.unseen_means(job)) or 'place'} for it was found"
        script = self._skills.script(job)
        return self._crew.lack(script, job) or self._failures.dead_end_in(script, job.thing)

    def _appliance_is_taken(self, job: Job) -> bool:
        kind = self._skills.appliance(job)
        if kind in (None, "Fridge"):
            return False
        users = [self._skills.method(j) for j in self._outlook.ready if self._skills.appliance(j) == kind]
        return bool(users) and not all(each.shares_a_run for each in (*users, self._skills.method(job)))
