"""A mission as the case of an episode."""

from pydantic import ConfigDict

from crewplan.core.missions import Abort, Mission
from crewplan.episodes.settings import Case


class MissionCase(Case):
    model_config = ConfigDict(allow_inf_nan=True)

    mission: Mission
    robots: int
    aborts: tuple[Abort, ...] = ()
    deconflict: bool = True

    def fleet_size(self) -> int:
        return self.robots
