"""The airspace, as the runner sees it. Its episodes come from mission files."""

from collections.abc import Sequence
from typing import NoReturn

from crewplan.core.errors import InputError
from crewplan.core.records import EpisodeRecord
from crewplan.core.steps import Outcome
from crewplan.envs.airspace.env import Airspace
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import Case, EpisodeSettings
from crewplan.episodes.world import Figures
from crewplan.missions.judge import Flown, Orders

_MISHAPS = ("unfinished", "separation_losses", "zone_entries", "reserves_spent")


class AirspaceWorld:
    """A `World`."""

    name = "airspace"

    def check(self, conditions: Conditions) -> NoReturn:
        self._only_missions()

    def open(self, settings: EpisodeSettings, *, omniscient: bool) -> Airspace:
        case, monitored = settings.case, settings.conditions.monitor
        orders = Orders.model_validate(case.details)
        return Airspace(
            case.scene, orders.mission, orders.aborts, deconflict=orders.deconflict, monitored=monitored
        )

    def motion(self, record: EpisodeRecord) -> Figures:
        return Flown(record).motion()

    def progress(self, record: EpisodeRecord, case: Case, work: Sequence[Outcome]) -> Figures:
        flown = Flown(record)
        figures = flown.figures()
        return {
            "success": not any(figures[name] for name in _MISHAPS),
            "transport_rate": len(figures["completed"]) / len(flown.mission.tasks),
        }

    def _only_missions(self, *_: object) -> NoReturn:
        raise InputError(
            "the airspace has no scenes or suites. Fly a mission in it: crewplan fly MISSION.yaml"
        )

    case_fields = suite = oracle = share_done = scene_rows = scene_sheet = _only_missions


WORLD = AirspaceWorld()
