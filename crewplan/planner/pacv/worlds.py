"""Finds the team that fills `pacv`'s roles in a world."""

from crewplan.core.briefing import Briefing
from crewplan.core.errors import RefusalError
from crewplan.planner.pacv.team import Team, TeamMaker, TeamSettings


def make_team(briefing: Briefing, settings: TeamSettings) -> Team:
    """The team that the world offers, or else `pacv`'s own for it, which is imported only now."""
    maker: TeamMaker | None = briefing.team
    match briefing.vocabulary.world if maker is None else None:
        case "household":
            from crewplan.planner.household.team import HouseholdTeam

            maker = HouseholdTeam
        case "rescue":
            from crewplan.planner.rescue.team import RescueTeam

            maker = RescueTeam
        case "airspace":
            from crewplan.planner.airspace.team import DroneTeam

            maker = DroneTeam
    if maker is None:
        raise RefusalError(
            f"pacv has no skills for the {briefing.vocabulary.world} world. Name another planner"
        )
    return maker(briefing, settings)
