"""A robot's next action on a job. Both robots of a pair work it out alike, so they act in step."""

import math

from crewplan.core.actions import IDLE, Action
from crewplan.core.observations import Sighting
from crewplan.geometry.grid import block
from crewplan.planner.rescue.jobs import Carry, Douse, Job, Load
from crewplan.planner.rescue.search import Searcher
from crewplan.planner.rescue.situation import Member, Situation, cell_of
from crewplan.planner.rescue.stands import Stand, burning_cells, can_douse_from, moves_between

#: A robot douses from where it is, if that reaches this share of the flames that its stand would.
_GOOD_ENOUGH = 0.7
_CLEARANCE = 2.5
_WAYS = {(0, -1): "Up", (0, 1): "Down", (-1, 0): "Left", (1, 0): "Right"}


class Skills:
    def __init__(self, situation: Situation, searcher: Searcher) -> None:
        self._situation, self._searcher = situation, searcher

    def action(self, member: Member, job: Job) -> Action:
        if isinstance(job, Douse):
            return self._draw(member, job.source) if job.source else self._douse(member, job.stand)
        if isinstance(job, Carry):
            return self._carry(member, job)
        if isinstance(job, Load):
            return self._draw(member, job.source)
        return self._searcher.action(member) or IDLE

    def errand(self, member: Member, stand: Stand, units: int) -> tuple[float, Douse]:
        """The steps until the robot is at the stand with supplies, and the job. It draws up to `units`."""
        situation, held = self._situation, member.supplies.get(stand.supply, 0)
        sources = situation.sources(stand.supply)
        room = situation.capacity - sum(member.supplies.values())
        direct = self._steps_to_stand(member, stand)
        topping_up = held < units and room and any(situation.in_reach(member, each) for each in sources)
        if held and not topping_up and (held >= stand.units or not (sources and room) or direct <= 1):
            return direct, Douse(stand)
        drawing = math.ceil(max(stand.units - held, 1) / situation.scoop) + (not room)

        def steps_by(source: Sighting) -> float:
            there = Member(member.name, cell_of(source), {})
            return situation.steps_to(member, source) + drawing + self._steps_to_stand(there, stand)

        source = min(sources, key=steps_by, default=None)
        return (steps_by(source), Douse(stand, source)) if source else (math.inf, Douse(stand))

    def _steps_to_stand(self, member: Member, stand: Stand) -> float:
        if self._situation.speed:
            return self._situation.steps_between(member.cell, stand.cell)
        return min(moves_between(member.cell, stand.cell), 1 + stand.moves)

    def _draw(self, member: Member, source: Sighting) -> Action:
        if not self._situation.in_reach(member, source):
            return Action("NavigateTo", (source.name,))
        if sum(member.supplies.values()) == self._situation.capacity:
            return Action("ClearInventory")
        return Action("GetSupply", (source.name,))

    def _douse(self, member: Member, stand: Stand) -> Action:
        fire = self._situation.belief.things[stand.fire]
        flames = len(burning_cells(fire).keys() & block(member.cell))
        others = {each.cell for each in self._situation.members.values()} - {member.cell}
        needed = 1 if stand.cell in others else _GOOD_ENOUGH * stand.flames
        if flames >= needed and can_douse_from(member.cell, fire):
            return Action("UseSupply", (stand.fire, stand.supply))
        if stand.region is None:
            return Action("Explore", tuple(map(str, stand.cell)))
        grid = self._situation.grid
        distances = grid.distances([stand.cell], solid=self._situation.obstacles() | others)
        landing = [cell for cell in grid.within(cell_of(stand.region), 1) if cell not in others]
        if cell_of(stand.region) in landing:
            landing = [cell_of(stand.region)]
        x, y = next(grid.descend(member.cell, distances), member.cell)
        way = _WAYS.get((x - member.cell[0], y - member.cell[1]))
        if way is None or distances[member.cell] > 1 + max((distances[cell] for cell in landing), default=0):
            return Action("NavigateTo", (stand.region.name,))
        return Action("Move", (way,))

    def make_way(self, member: Member) -> Action:
        """Move a robot that has no job away from where others must stand."""
        situation = self._situation
        busy = {near for cell in situation.obstacles() for near in situation.grid.within(cell, _CLEARANCE)}
        if not situation.speed or member.cell not in busy:
            return IDLE
        busy.update(each.cell for each in situation.members.values())
        spots = [cell for cell in situation.grid.within(member.cell, 2 * _CLEARANCE) if cell not in busy]
        spot = min(spots, key=situation.distances_to(member.cell).__getitem__, default=None)
        return Action("Explore", tuple(map(str, spot))) if spot else IDLE

    def _carry(self, member: Member, job: Carry) -> Action:
        situation = self._situation
        person, deposit = situation.belief.things[job.target], situation.deposit
        pair = [member, *([situation.members[job.partner]] if job.partner else [])]
        if not member.person:
            if not situation.in_reach(member, person):
                return Action("NavigateTo", (person.name,))
            ready = job.partner and all(situation.in_reach(each, person) for each in pair)
            return Action("Carry", (person.name,)) if ready else IDLE
        if not job.partner:
            return Action("Release")
        near = [situation.in_reach(each, deposit) for each in pair]
        if any(near) if situation.carry_together else all(near):
            return Action("DropOff", (deposit.name, person.name))
        return IDLE if near[0] else Action("NavigateTo", (deposit.name,))
