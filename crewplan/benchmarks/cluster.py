"""Playing episodes on a Dask cluster. Workers need crewplan installed, but share no disk with the run."""

import sys
import tempfile
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

from crewplan.benchmarks.entrants import Entrant
from crewplan.benchmarks.experiment import Experiment
from crewplan.benchmarks.jobs import Job, Played, died, play_in_time
from crewplan.benchmarks.lanes import Lane
from crewplan.benchmarks.run_folder import NotRun
from crewplan.core.briefing import Planner
from crewplan.core.errors import InputError, MissingExtraError
from crewplan.core.files import locate
from crewplan.core.model import StopRunError
from crewplan.core.records import NO_MODEL
from crewplan.planner.model.client import ModelClient
from crewplan.planner.model.settings import ModelSettings
from crewplan.planner.registry import load_planner

_CONNECT_S = 10
_unpacking = Lock()


class Cluster:
    """A connection to a scheduler. Whatever would fail every episode raises `InputError` here."""

    def __init__(self, address: str, experiment: Experiment, model: ModelSettings | None) -> None:
        if find_spec("distributed") is None:
            raise MissingExtraError.of("--scheduler", "cluster")
        if unshared := _needs_one_machine(experiment, model):
            raise InputError(f"{unshared} needs one machine, so it cannot be used with --scheduler")
        from distributed import Client

        try:
            self._client: Any = Client(address, timeout=_CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError):
            raise InputError(
                f"no Dask scheduler answers at {address}. Start one with `dask scheduler`"
            ) from None
        self._model = model
        self._entrants = {entrant.name: _packed(entrant) for entrant in experiment.entrants}

    def lanes(self, count: int | None) -> list[Lane]:
        """By default twice the workers' threads, so that each has an episode waiting. More may yet join."""
        return [self._play] * (count or max(2 * sum(self._client.nthreads().values()), 8))

    def close(self) -> None:
        self._client.close()

    def _play(self, job: Job) -> Played | NotRun:
        from distributed import KilledWorker

        sent = replace(job, entrant=self._entrants[job.entrant.name], checkpoint=None)
        model = self._model and self._model.model_dump_json()
        try:
            future = self._client.submit(partial(_play_there, sent), model, version("crewplan"), pure=False)
            outcome: Played | NotRun = future.result()
        except KilledWorker:  # Dask has already tried it on other workers.
            return died(job, self._model.label if self._model else NO_MODEL)
        except (CancelledError, OSError) as error:
            raise StopRunError(f"the Dask scheduler was lost: {error}") from None
        except ImportError as error:
            raise StopRunError(f"a Dask worker cannot run crewplan: {error}. Install it there") from None
        return outcome


def _needs_one_machine(experiment: Experiment, model: ModelSettings | None) -> str | None:
    conditions = experiment.conditions
    features = {
        "a memory": conditions.memory,
        "a file of hazard rules": conditions.hazards,
        "a shift": any(case.turn for case in experiment.cases),
        "a scene in a file": any(case.file for case in experiment.cases),
        "a budget": model and model.budget,
        "a cache": model and model.cache,
    }
    return next((name for name, used in features.items() if used), None)


def _play_there(job: Job, model: str | None, wanted: str) -> Played | NotRun:
    if (installed := version("crewplan")) != wanted:
        raise StopRunError(f"a Dask worker has crewplan {installed}, and this run has {wanted}")
    return play_in_time(job, _client_for(model) if model else None)


@cache
def _client_for(settings: str) -> ModelClient:
    return ModelClient(ModelSettings.model_validate_json(settings))


def _packed(entrant: Entrant) -> Entrant:
    """A planner from a file travels as its text, with the modules that it imported from beside it."""
    if not entrant.is_from_file:
        return entrant
    file, _, rest = entrant.name.partition(".py:")
    main = locate(f"{file}.py").resolve()
    loaded = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    beside = {
        Path(path) for path in loaded if isinstance(path, str) and _imported_from(main.parent, Path(path))
    }
    files = {str(path.relative_to(main.parent)): path.read_bytes() for path in sorted({main, *beside})}
    return replace(entrant, factory=_Parcel(tuple(files.items()), f"{main.name}:{rest}"))


def _imported_from(folder: Path, path: Path) -> bool:
    """Whether it is a module of the folder or of a package in it, and not of an environment kept there."""
    if path.suffix != ".py" or not path.is_relative_to(folder):
        return False
    packages = path.relative_to(folder).parents[:-1]
    is_ours = Path(__file__).is_relative_to(folder / packages[-1]) if packages else False
    return not is_ours and all((folder / package / "__init__.py").exists() for package in packages)


@dataclass(frozen=True)
class _Parcel:
    files: tuple[tuple[str, bytes], ...]
    spec: str

    def __call__(self) -> Planner:
        with _unpacking:
            return load_planner(str(Path(_unpacked(self.files).name) / self.spec))()


@cache
def _unpacked(files: tuple[tuple[str, bytes], ...]) -> tempfile.TemporaryDirectory[str]:
    """The folder lasts as long as the worker's process."""
    folder = tempfile.TemporaryDirectory(prefix="crewplan-planner-")
    for name, content in files:
        path = Path(folder.name, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return folder
