"""Robot teams that carry out long tasks from one sentence. Each name is imported when first used."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crewplan.adapters.pettingzoo.parallel import TeamEnv as TeamEnv
    from crewplan.adapters.pettingzoo.parallel import Trial as Trial
    from crewplan.adapters.pettingzoo.suite_env import parallel_env as parallel_env
    from crewplan.benchmarks.results.comparison import compare as compare
    from crewplan.benchmarks.sweep.runner import bench as bench
    from crewplan.core.actions import Action as Action
    from crewplan.core.briefing import Briefing as Briefing
    from crewplan.core.briefing import Note as Note
    from crewplan.core.briefing import Planner as Planner
    from crewplan.core.briefing import Verb as Verb
    from crewplan.core.briefing import Vocabulary as Vocabulary
    from crewplan.core.errors import CrewplanError as CrewplanError
    from crewplan.core.errors import GiveUpError as GiveUpError
    from crewplan.core.errors import InputError as InputError
    from crewplan.core.errors import RefusalError as RefusalError
    from crewplan.core.model import Prompt as Prompt
    from crewplan.core.observations import Observation as Observation
    from crewplan.core.observations import Sighting as Sighting
    from crewplan.core.records import EpisodeRecord as EpisodeRecord
    from crewplan.core.records import Result as Result
    from crewplan.core.steps import Outcome as Outcome
    from crewplan.core.steps import StepReport as StepReport
    from crewplan.core.steps import Track as Track
    from crewplan.core.things import Box as Box
    from crewplan.core.things import Scene as Scene
    from crewplan.core.things import Thing as Thing
    from crewplan.envs.household.scenes.ithor.scene import scene_from_metadata as scene_from_metadata
    from crewplan.episodes.conditions import Conditions as Conditions
    from crewplan.episodes.loop import Watcher as Watcher
    from crewplan.episodes.run import Episode as Episode
    from crewplan.episodes.run import run as run
    from crewplan.episodes.run_folder import Run as Run
    from crewplan.episodes.run_folder import load_record as load_record
    from crewplan.episodes.run_folder import load_run as load_run
    from crewplan.episodes.scoring import score as score
    from crewplan.episodes.settings import Case as Case
    from crewplan.missions.flying import fly as fly
    from crewplan.planner.belief import Belief as Belief
    from crewplan.planner.household.allocate import GreedyAllocator as GreedyAllocator
    from crewplan.planner.household.allocate import LookaheadAllocator as LookaheadAllocator
    from crewplan.planner.household.correct import EscalatingCorrector as EscalatingCorrector
    from crewplan.planner.household.jobs import Job as Job
    from crewplan.planner.household.search import UsualPlacesSearch as UsualPlacesSearch
    from crewplan.planner.household.skills import Skills as Skills
    from crewplan.planner.household.verify import SightVerifier as SightVerifier
    from crewplan.planner.household.work import Fleet as Fleet
    from crewplan.planner.household.work import Work as Work
    from crewplan.planner.llm.settings import ModelSettings as ModelSettings
    from crewplan.planner.pacv.loop import Pacv as Pacv
    from crewplan.planner.pacv.roles import Allocator as Allocator
    from crewplan.planner.pacv.roles import Corrector as Corrector
    from crewplan.planner.pacv.roles import Failure as Failure
    from crewplan.planner.pacv.roles import Missing as Missing
    from crewplan.planner.pacv.roles import Search as Search
    from crewplan.planner.pacv.roles import Verifier as Verifier
    from crewplan.planner.wording import parse_wording as parse_wording
    from crewplan.viewer.pages import replay_html as replay_html
    from crewplan.viewer.pages import write_page as write_page

_NAMES_BY_MODULE = {
    "missions.flying": ("fly",),
    "benchmarks.results.comparison": ("compare",),
    "episodes.loop": ("Watcher",),
    "adapters.pettingzoo.suite_env": ("parallel_env",),
    "episodes.run_folder": ("Run", "load_record", "load_run"),
    "benchmarks.sweep.runner": ("bench",),
    "adapters.pettingzoo.parallel": ("TeamEnv", "Trial"),
    "episodes.conditions": ("Conditions",),
    "episodes.settings": ("Case",),
    "core.steps": ("Outcome", "StepReport", "Track"),
    "core.things": ("Box", "Scene", "Thing"),
    "episodes.scoring": ("score",),
    "episodes.run": ("Episode", "run"),
    "envs.household.scenes.ithor.scene": ("scene_from_metadata",),
    "core.actions": ("Action",),
    "core.briefing": ("Briefing", "Note", "Planner", "Verb", "Vocabulary"),
    "core.errors": ("CrewplanError", "GiveUpError", "InputError", "RefusalError"),
    "core.model": ("Prompt",),
    "core.observations": ("Observation", "Sighting"),
    "core.records": ("EpisodeRecord", "Result"),
    "planner.belief": ("Belief",),
    "planner.household.allocate": ("GreedyAllocator", "LookaheadAllocator"),
    "planner.household.work": ("Fleet", "Work"),
    "planner.household.correct": ("EscalatingCorrector",),
    "planner.household.jobs": ("Job",),
    "planner.household.search": ("UsualPlacesSearch",),
    "planner.household.skills": ("Skills",),
    "planner.household.verify": ("SightVerifier",),
    "planner.pacv.loop": ("Pacv",),
    "planner.pacv.roles": ("Allocator", "Corrector", "Failure", "Missing", "Search", "Verifier"),
    "planner.wording": ("parse_wording",),
    "planner.llm.settings": ("ModelSettings",),
    "viewer.pages": ("replay_html", "write_page"),
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}
# `import *` must work without the `rl` extra.
__all__ = [name for name in _MODULE_OF if name not in ("TeamEnv", "Trial")]


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'crewplan' has no attribute {name!r}")
    return getattr(import_module(f"crewplan.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
