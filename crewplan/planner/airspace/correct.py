"""The Correct role: release the commitments of drones that are in trouble or flew off course."""

from collections.abc import Callable, Collection, Mapping

from crewplan.core.briefing import Note
from crewplan.core.missions import Mission
from crewplan.geometry.flights import Flight
from crewplan.planner.belief import Belief
from crewplan.planner.pacv.commitments import Ledger


class Mitigations:
    def __init__(self, belief: Belief, ledger: Ledger, note: Callable[[Note], None]) -> None:
        self._belief, self._ledger, self._note = belief, ledger, note
        self._grounded: set[str] = set()

    def review(
        self, mission: Mission, now: float, flights: Mapping[str, Flight], left: Collection[str]
    ) -> bool:
        """Return whether the flights must change. `left` has the legs that are not yet verified."""
        changed = False
        for drone in mission.fleet:
            trouble = self._belief.robots[drone.id].details["trouble"]
            if trouble and drone.id not in self._grounded:
                self._grounded.add(drone.id)
                held = self._ledger.release(drone.id)
                cause = f"{trouble.replace('_', ' ')} at {now:g} s, so it must {drone.mitigations[trouble]}"
                self._note(
                    Note("corrected", cause + (f"; {held.job} is released" if held else ""), robot=drone.id)
                )
                changed |= any(move.end_s > now for move in flights.get(drone.id, ()))
            elif held := self._ledger.open.get(drone.id):
                due = max(move.end_s for move in flights[drone.id] if move.leg == held.job)
                if due <= now and held.job in left:
                    self._ledger.release(drone.id)
                    self._ledger.misses[held.job] += 1
                    self._note(Note("corrected", f"{held.job} was flown off course", robot=drone.id))
                    changed = True
        return changed
