"""Share out rescue work among the robots.

Fires get worse and people do not, so fires come first, with crews that allow for their growth. Then comes
the search for more fires, with supplies in hand, and then the people.
"""

import math
from collections import Counter
from dataclasses import replace
from itertools import cycle, groupby

from crewplan.core.observations import Sighting
from crewplan.planner.rescue.correct import Setbacks
from crewplan.planner.rescue.jobs import Carry, Douse, Job, Load, OpenWork, Search
from crewplan.planner.rescue.situation import Member, Situation
from crewplan.planner.rescue.skills import Skills
from crewplan.planner.rescue.stands import Stand, stands_for

#: Past this share of the steps, people who have been found no longer wait for the search.
_SEARCH_SHARE = 0.6
#: The longest detour, in steps, for supplies that no known fire needs.
_DETOUR = 1.5
#: A fire that is left alone needs about twice the supplies after this many steps.
_DOUBLING_STEPS = 8
#: The units that one robot can spend on a fire before the rest of it grows back.
_UNITS_A_ROBOT = 3


class FiresFirst:
    def __init__(self, situation: Situation, skills: Skills, setbacks: Setbacks) -> None:
        self._situation, self._skills, self._setbacks = situation, skills, setbacks
        self._before: dict[str, Job] = {}

    def assign(self, open_work: OpenWork, before: dict[str, Job]) -> dict[str, Job]:
        """Give robots their jobs, knowing those of the step `before`. A robot that is left out idles."""
        self._before = before
        jobs: dict[str, Job] = {}
        for member in self._situation.members.values():
            if member.person:
                carriers = self._situation.belief.things[member.person].details["carriers"]
                jobs[member.name] = Carry(
                    member.person, next((c for c in carriers if c != member.name), None)
                )
        stands = [stand for fire in open_work.fires for stand in stands_for(fire, self._situation)]
        self._share_out(
            open_work, stands, [person for person in open_work.people if not person.held_by], jobs
        )
        return jobs

    def _share_out(
        self, open_work: OpenWork, stands: list[Stand], people: list[Sighting], jobs: dict[str, Job]
    ) -> None:
        situation = self._situation
        jobs |= self._fight(stands, self._free(jobs))
        if situation.speed:  # robots that arrive at once meet the fire as it is
            for _, of_one_fire in groupby(stands, key=lambda stand: stand.fire):
                jobs |= self._reinforce(list(of_one_fire), jobs)
        if "Fire" in open_work.sought and situation.belief.step < _SEARCH_SHARE * situation.max_steps:
            jobs |= {member.name: self._load(member) or Search() for member in self._free(jobs)}
        while pairs := [pair for person in people if (pair := self._pair_for(person, self._free(jobs)))]:
            _, person, first, second = min(pairs, key=lambda pair: pair[0])
            jobs |= {first: Carry(person.name, second), second: Carry(person.name, first)}
            people.remove(person)
        for member in self._free(jobs):
            if open_work.sought:
                jobs[member.name] = Search()
            elif people:
                nearest = min(people, key=lambda person: situation.steps_to(member, person))
                jobs[member.name] = Carry(nearest.name, None)

    def _free(self, jobs: dict[str, Job]) -> list[Member]:
        return [member for name, member in self._situation.members.items() if name not in jobs]

    def _pair_for(self, person: Sighting, members: list[Member]) -> tuple[float, Sighting, str, str] | None:
        """Find the two robots that can both reach a person soonest: (steps, person, robot, robot)."""
        able = [member for member in members if self._setbacks.allows(member.name, person.name)]
        arrivals = sorted((self._situation.steps_to(member, person), member.name) for member in able)
        if len(arrivals) < 2 or arrivals[1][0] == math.inf:
            return None
        return arrivals[1][0], person, arrivals[0][1], arrivals[1][1]

    def _load(self, member: Member) -> Load | None:
        situation = self._situation
        if sum(member.supplies.values()) + situation.scoop > situation.capacity:
            return None
        lacking = [
            source
            for supply in ("Sand", "Water")
            for source in situation.sources(supply)
            if not member.supplies.get(supply) and situation.steps_to(member, source) <= _DETOUR
        ]
        return Load(min(lacking, key=lambda source: situation.steps_to(member, source))) if lacking else None

    def _fight(self, stands: list[Stand], members: list[Member]) -> dict[str, Job]:
        """Queue each stand for the robot that would finish it first, and return each robot's first job."""
        now = {member.name: member for member in members}
        later, clocks = dict(now), dict.fromkeys(now, 0.0)
        heads: dict[str, Stand] = {}
        #: The units that each robot's queue needs, and the supply that it is about to draw.
        units, drawing = Counter[tuple[str, str]](), dict[str, str]()

        def finish(name: str, stand: Stand) -> float:
            if not self._setbacks.allows(name, stand.fire):
                return math.inf
            member, extra = later[name], 0.0
            short = stand.units - member.supplies.get(stand.supply, 0)
            fits = units[name, stand.supply] + stand.units <= self._situation.capacity
            if short > 0 and fits and drawing.get(name) == stand.supply:
                # It can draw these units on the visit that it is about to make anyway.
                member, extra = (
                    replace(member, supplies={stand.supply: stand.units}),
                    short / self._situation.scoop,
                )
            return clocks[name] + extra + self._skills.errand(member, stand, 0)[0] + stand.units

        finishes = {(name, index): finish(name, stand) for name in now for index, stand in enumerate(stands)}
        while finishes and finishes[best := min(finishes, key=finishes.__getitem__)] < math.inf:
            name, stand = best[0], stands[best[1]]
            if heads.setdefault(name, stand) is stand and self._visits_source(now[name], stand):
                drawing[name] = stand.supply
            clocks[name] = finishes[best]
            units[name, stand.supply] += stand.units
            left = max(later[name].supplies.get(stand.supply, 0) - stand.units, 0)
            later[name] = replace(
                later[name], cell=stand.cell, supplies=later[name].supplies | {stand.supply: left}
            )
            finishes = {
                (other, index): finish(other, stands[index]) if other == name else time
                for (other, index), time in finishes.items()
                if index != best[1]
            }
        return {name: self._job(now[name], stand, units[name, stand.supply]) for name, stand in heads.items()}

    def _reinforce(self, stands: list[Stand], jobs: dict[str, Job]) -> dict[str, Job]:
        """Add free robots to a fire's crew until it can beat the fire as it will be on arrival."""
        fire, members = stands[0].fire, self._situation.members
        crew = [members[name] for name, job in jobs.items() if job.target == fire]
        spare = [member for member in self._free(jobs) if self._setbacks.allows(member.name, fire)]
        steps = {each.name: self._skills.errand(each, stands[0], 0)[0] for each in crew + spare}
        spare = sorted((each for each in spare if steps[each.name] < math.inf), key=lambda m: steps[m.name])
        if not spare:
            return {}
        arrival = max(steps[each.name] for each in crew or spare[:1])
        units = sum(stand.units for stand in stands) * (1 + arrival / _DOUBLING_STEPS)
        lacking = max(math.ceil(min(units / _UNITS_A_ROBOT, len(members))) - len(crew), 0)
        return {
            member.name: self._job(member, stand, stand.units)
            for member, stand in zip(spare[:lacking], cycle(stands))
        }

    def _visits_source(self, member: Member, stand: Stand) -> bool:
        at_one = any(self._situation.in_reach(member, each) for each in self._situation.sources(stand.supply))
        return at_one or self._skills.errand(member, stand, 0)[1].source is not None

    def _job(self, member: Member, stand: Stand, units: int) -> Douse:
        """Make the job. A robot that has to walk draws double, since the fire grows meanwhile."""
        return self._skills.errand(member, stand, units * 2 if self._situation.speed else units)[1]
