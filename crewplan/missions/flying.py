"""`crewplan.fly`: one mission, from its file to its outputs."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

from crewplan.core.errors import InputError, as_listed
from crewplan.core.files import check_arguments, locate
from crewplan.core.missions import Abort, Mission, Trouble
from crewplan.core.text import counted
from crewplan.episodes.conditions import Conditions
from crewplan.episodes.loop import EpisodeLoop, Watcher
from crewplan.episodes.planner_spec import choose_planner
from crewplan.episodes.run import Episode, play_and_keep
from crewplan.episodes.run_folder import RUN_FILE
from crewplan.episodes.settings import MOST_STEPS, EpisodeSettings
from crewplan.missions.case import MissionCase
from crewplan.missions.exports import check_free, mission_files
from crewplan.missions.judge import Flown
from crewplan.missions.reading import read_mission


class FlownMission(Episode):
    """An episode, with the figures that are particular to flight. See docs/missions.md."""

    completed: list[str]
    unfinished: list[dict[str, Any]]
    surveys: dict[str, dict[str, float]]
    replans: int
    separation_losses: int
    zone_entries: int
    reserves_spent: list[str]
    flown_s: dict[str, float]
    finish_s: float


def fly(
    mission: Path | str | Mission,
    *,
    aborts: Iterable[str] = (),
    out: Path | str | None = None,
    seed: int = 0,
    deconflict: bool = True,
    watcher: Watcher | None = None,
) -> FlownMission:
    """Plan a mission and fly it in the simulator. An abort is `ID@SECONDS` or `ID@SECONDS:TROUBLE`.

    Nothing is written unless `out` names a folder. Flights that were not deconflicted are never exported.
    """
    name = "mission" if isinstance(mission, Mission) else Path(mission).stem
    mission = mission if isinstance(mission, Mission) else read_mission(mission)
    if out is not None and deconflict and not (locate(out) / RUN_FILE).exists():
        check_free(locate(out), mission)
    case = MissionCase(
        scene=name,
        instruction=_in_words(mission),
        max_steps=MOST_STEPS,
        mission=mission,
        robots=len(mission.fleet),
        aborts=_read_aborts(aborts, mission),
        deconflict=deconflict,
    )
    team = {"planner": "pacv", "robots": case.robots, "seed": seed}
    settings = check_arguments(EpisodeSettings, case=case, conditions=Conditions(env="airspace"), **team)
    loop = EpisodeLoop(settings, choose_planner(settings.planner), None, watcher or Watcher())
    record, path = play_and_keep(
        loop, None, out, lambda flown: mission_files(Flown(flown)) if deconflict else ()
    )
    return FlownMission(**dict(record.result), **Flown(record).figures(), record=record, path=path)


def _in_words(mission: Mission) -> str:
    tasks = [f"{task.kind} {task.id}" for task in mission.tasks]
    text = ", ".join(
        tasks if len(tasks) <= 6 else [*tasks[:5], f"and {counted(len(tasks) - 5, 'more task')}"]
    )
    return text[0].upper() + text[1:]


def _read_aborts(texts: Iterable[str], mission: Mission) -> tuple[Abort, ...]:
    aborts: dict[str, Abort] = {}
    for text in [texts] if isinstance(texts, str) else texts:
        name, _, rest = text.partition("@")
        when, _, cause = rest.partition(":")
        try:
            seconds = float(when.strip().removesuffix("s"))
        except ValueError:
            seconds = math.nan
        if not 0 <= seconds < math.inf:
            raise InputError(
                f"write an abort as ID@SECONDS, such as u2@120 or u2@120:link_lost, not {text!r}"
            )
        drone = as_listed("drone", name.strip(), [each.id for each in mission.fleet])
        trouble: Any = as_listed("trouble", cause.strip() or "abort", get_args(Trouble))
        if drone in aborts:
            raise InputError(f"{drone} can abort only once. Give it one time")
        aborts[drone] = Abort(drone, seconds, trouble)
    return tuple(aborts.values())
