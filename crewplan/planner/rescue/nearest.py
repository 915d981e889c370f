"""`nearest`: `pacv` with an allocator that takes the nearest job first, to show what allocation is worth."""

import math
from collections.abc import Iterator
from itertools import combinations, product

from crewplan.core.briefing import Briefing
from crewplan.core.errors import RefusalError
from crewplan.core.observations import Sighting
from crewplan.planner.pacv.loop import Pacv
from crewplan.planner.pacv.team import TeamSettings
from crewplan.planner.rescue.allocate import FiresFirst
from crewplan.planner.rescue.jobs import Carry, Job, OpenWork, Search
from crewplan.planner.rescue.situation import Member
from crewplan.planner.rescue.stands import Stand
from crewplan.planner.rescue.team import RescueTeam


class NearestFirst(FiresFirst):
    """Of all free robots and open jobs, the pairing that can start soonest is made first.

    A job is a part of a fire (with the trip for its supply) or a person (for two robots). A robot keeps
    to its fire or person until that is done, and searches when there is no job for it.
    """

    def _share_out(
        self, open_work: OpenWork, stands: list[Stand], people: list[Sighting], jobs: dict[str, Job]
    ) -> None:
        offers = [offer for offer in self._offers(stands, people, self._free(jobs)) if offer[0] < math.inf]
        taken: set[object] = set()
        for _, work, crew in sorted(offers, key=lambda offer: (not self._continues(offer[2]), offer[0])):
            if work not in taken and jobs.keys().isdisjoint(crew):
                jobs |= crew
                taken.add(work)
        jobs |= {member.name: Search() for member in self._free(jobs) if open_work.sought}

    def _offers(
        self, stands: list[Stand], people: list[Sighting], members: list[Member]
    ) -> Iterator[tuple[float, object, dict[str, Job]]]:
        """Yield each possible assignment: the steps until it could start, the work, and the robots' jobs."""
        for member, stand in product(members, stands):
            if self._setbacks.allows(member.name, stand.fire):
                units = sum(each.units for each in stands if each.fire == stand.fire)
                steps, _ = self._skills.errand(member, stand, 0)
                yield steps, stand, {member.name: self._job(member, stand, units)}
        for person, pair in product(people, combinations(members, 2)):
            if found := self._pair_for(person, list(pair)):
                steps, _, one, other = found
                yield steps, person.name, {one: Carry(person.name, other), other: Carry(person.name, one)}

    def _continues(self, crew: dict[str, Job]) -> bool:
        before = (self._before.get(robot, Search()).target for robot in crew)
        return all(job.target and job.target == old for job, old in zip(crew.values(), before, strict=True))


class Nearest(Pacv):
    def _make_team(self, briefing: Briefing, settings: TeamSettings) -> RescueTeam:
        if briefing.vocabulary.world != "rescue":
            raise RefusalError("nearest works only in the rescue world")
        return RescueTeam(briefing, settings, NearestFirst)
