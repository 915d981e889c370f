"""Find the team that fills `pacv`'s roles in a world."""

from crewplan.core.briefing import Briefing
from crewplan.core.errors import RefusalError
from crewplan.planner.pacv.team import Team, TeamMaker, TeamSettings


def built_in_team(world: str) -> TeamMaker | None:
    """Import `pacv`'s own team for a world. With this, a `Briefing` made by hand needs no `team`."""
    match world:
        case "household":
            from crewplan.planner.household.team import HouseholdTeam

            return HouseholdTeam
        case "rescue":
            from crewplan.planner.rescue.team import RescueTeam

            return RescueTeam
        case "airspace":
            from crewplan.planner.airspace.team import DroneTeam

            return DroneTeam
    return None


def make_team(briefing: Briefing, settings: TeamSettings) -> Team:
    """Make the team that the world offers, or else `pacv`'s own for it."""
    world = briefing.vocabulary.world
    maker: TeamMaker | None = briefing.team or built_in_team(world)
    if maker is None:
        raise RefusalError(f"pacv has no skills for the {world} world. Name another planner")
    return maker(briefing, settings)
