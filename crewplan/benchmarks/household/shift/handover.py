"""Carrying a home over from one instruction of a shift to the next."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from random import Random

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.shift.people import People
from crewplan.core.records import EpisodeRecord, Result
from crewplan.core.setup import Change, MoveThing, SetState
from crewplan.core.things import ABILITY_FOR, Scene, State, Thing, supports
from crewplan.envs.household.setup import set_up
from crewplan.episodes.run_folder import load_record, record_path
from crewplan.episodes.scoring import final_state
from crewplan.episodes.settings import EpisodeSettings

#: Heat and cold fade between instructions.
_LASTING: tuple[State, ...] = ("open", "closed", "on", "off", "clean", "dirty", "filled", "empty")


class Handover:
    """Each planner, team size and seed has a home of its own."""

    def __init__(self, finished: Iterable[Result], folder: Path | None) -> None:
        """`finished` are the results that the run's `folder` already has, oldest first."""
        self._left: dict[tuple[str, int, int], Mapping[str, Thing]] = {}
        paths = ((result, record_path(folder, result)) for result in finished if folder and result.position)
        latest = {_team(result): path for result, path in paths if path.exists()}
        for path in latest.values():
            self.ended(load_record(path))

    def ended(self, record: EpisodeRecord) -> None:
        self._left[_team(record.result)] = final_state(record)

    def prepare(self, settings: EpisodeSettings) -> EpisodeSettings:
        """The episode with its set-up: the home as the team left it, and as people then changed it."""
        case = settings.case
        if case.turn is None or not isinstance(case, HouseholdCase):
            return settings
        new = case.build_scene()
        left = self._left.get(_team(settings))
        people = People(
            set_up(new, list(_changes(new, left)), case.extension, case.rules) if left else new,
            Random(settings.world_seed),
        )
        people.live(case.turn.moves)
        people.make_work(case)
        setup = list(_changes(new, people.things))
        return settings.model_copy(update={"case": case.model_copy(update={"setup": setup})})


def _team(episode: Result | EpisodeSettings) -> tuple[str, int, int]:
    return episode.planner, episode.robots, episode.seed


def _changes(new: Scene, now: Mapping[str, Thing]) -> Iterator[Change]:
    """From the scene to its present state, in at most a few changes a thing, however long the shift.

    What was sliced or broken is replaced, and what a robot still held is on the floor.
    """
    whole = [thing for thing in new.things if now[thing.id].states.isdisjoint({"sliced", "broken"})]
    for before in sorted(whole, key=lambda thing: len(list(supports(now[thing.id], now)))):
        after = now[before.id]
        if after.held_by:
            yield MoveThing(move=after.id, to="Floor")
        elif after.place and (after.place, after.box) != (before.place, before.box):
            yield MoveThing(move=after.id, to=after.place, at=after.box.ground, on_top=after.on_top)
        liquid = None if after.liquid == "water" else after.liquid
        for state in _LASTING:
            if state in after.states - before.states and ABILITY_FOR[state] in after.abilities:
                yield SetState.model_validate(
                    {"set": after.id, "to": state, "liquid": liquid if state == "filled" else None}
                )
