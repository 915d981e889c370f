"""The airspace as a `World`. Its episodes come from mission files."""

from crewplan.core.errors import InputError
from crewplan.core.records import EpisodeRecord
from crewplan.envs.airspace.env import Airspace
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.world import ChecksConditions, Figures, Measured, World
from crewplan.missions.case import MissionCase
from crewplan.missions.judge import Flown

_FAILURES = ("unfinished", "separation_losses", "zone_entries", "reserves_spent")


class AirspaceWorld(World[MissionCase], Measured[MissionCase], ChecksConditions):
    case_type = MissionCase

    def check(self, conditions: Conditions) -> None:
        raise InputError(
            "the airspace has no scenes or suites. Fly a mission in it: crewplan fly MISSION.yaml"
        )

    def open(self, settings: EpisodeSettings[MissionCase], *, omniscient: bool) -> Airspace:
        case, monitored = settings.case, settings.conditions.monitor
        return Airspace(
            case.scene, case.mission, case.aborts, deconflict=case.deconflict, monitored=monitored
        )

    def measure(self, case: MissionCase, record: EpisodeRecord) -> Figures:
        flown = Flown(record)
        figures = flown.figures()
        return flown.motion() | {
            "success": not any(figures[name] for name in _FAILURES),
            "transport_rate": len(figures["completed"]) / len(case.mission.tasks),
        }


WORLD = AirspaceWorld()
