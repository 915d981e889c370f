"""The household world in AI2-THOR."""

from pathlib import Path
from typing import Any

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.world import HouseholdWorld, household_options
from crewplan.core.errors import InputError
from crewplan.core.goals.clauses import Put
from crewplan.core.steps import Environment
from crewplan.envs.household.ai2thor.settings import ThorSettings
from crewplan.envs.household.pack import scene_names
from crewplan.envs.household.scenes.library import scene_file
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.settings import EpisodeSettings


class ThorHouseholdWorld(HouseholdWorld):
    def check(self, conditions: Conditions) -> None:
        if conditions.extend:
            raise InputError(
                "AI2-THOR knows only its own objects and actions. Use --extend with --env household"
            )
        if conditions.rules != "thor":
            raise InputError(
                f"AI2-THOR has its own rules. Use --rules {conditions.rules} with --env household"
            )
        if conditions.clock == "free" or conditions.people or conditions.controller:
            raise InputError(
                "AI2-THOR's agents stand on its cells between steps, and it has no people. "
                "Use --clock free, --people and --controller with --env household"
            )
        super().check(conditions.model_copy(update={"pictures": False}))  # AI2-THOR draws its own.
        ThorSettings.from_environment().launch_arguments()

    def open(self, settings: EpisodeSettings[HouseholdCase], *, omniscient: bool) -> Environment:
        from crewplan.envs.household.ai2thor.env import ThorHousehold

        case, options = settings.case, household_options(settings)
        for _, part in case.whole_goal().walk():
            if isinstance(part, Put) and part.relation == "next_to":
                raise InputError("robots cannot put things next to others in AI2-THOR. Use --env household")
        if case.names_person():
            raise InputError("AI2-THOR has no person to bring things to. Use --env household")
        return ThorHousehold(case.scene, case.setup, omniscient=omniscient, name=settings.name, **options)

    def case_fields(self, scene: str | Path | None, conditions: Conditions) -> dict[str, Any]:
        """A build may have rooms that are not built in here. The player checks their names."""
        if scene is None or scene_file(scene) or str(scene).casefold() in map(str.casefold, scene_names()):
            return super().case_fields(scene, conditions)
        return {"scene": scene}


WORLD = ThorHouseholdWorld()
