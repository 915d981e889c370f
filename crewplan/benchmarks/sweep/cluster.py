"""Play episodes on a Dask cluster. Workers need crewplan installed, but share no disk with the run."""

import logging
import pickle
import time
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from crewplan.benchmarks.sweep.bundle import import_from, write_bundle
from crewplan.benchmarks.sweep.executors import Executor
from crewplan.benchmarks.sweep.experiment import Experiment
from crewplan.benchmarks.sweep.jobs import Job, Outcome, died, play_in_time
from crewplan.core.errors import InputError, MissingExtraError
from crewplan.core.model import StopRunError
from crewplan.core.records import NO_MODEL
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.llm.settings import ModelSettings

_CONNECT_S = 10
#: How long a cluster may have no worker, as while they queue or restart, and how often that is looked at.
_PATIENCE_S, _LOOK_EVERY_S = 900, 5


class Cluster:
    """A connection to a scheduler. Whatever would fail every episode raises `InputError` here."""

    def __init__(self, address: str, experiment: Experiment, model: ModelSettings | None) -> None:
        if find_spec("distributed") is None:
            raise MissingExtraError.of("--scheduler", "cluster")
        if unshared := _needs_one_machine(experiment, model):
            raise InputError(f"{unshared} needs one machine, so it cannot be used with --scheduler")
        from distributed import Client

        # It logs a traceback for a lost scheduler, which `_play` tells of in a line.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client: Any = Client(address, timeout=_CONNECT_S, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError):
            raise InputError(
                f"no Dask scheduler answers at {address}. Start one with `dask scheduler`"
            ) from None
        self._model, self._address = model, address
        self._looking, self._empty_since = Lock(), inf
        with TemporaryDirectory() as folder:
            bundles = [write_bundle(source, Path(folder)) for source in experiment.sources.values()]
            for bundle in bundles:
                self._client.upload_file(str(bundle), load=False)  # Workers that join later get it too.
        self._bundles = [bundle.name for bundle in bundles]

    def executors(self, count: int | None) -> list[Executor]:
        """Return `count` executors; by default two for each worker thread, so that it has a job waiting."""
        return [self._play] * (count or max(2 * sum(self._client.nthreads().values()), 8))

    def close(self) -> None:
        self._client.close()

    def _play(self, job: Job) -> Outcome:
        from distributed import KilledWorker
        from distributed.protocol.pickle import dumps

        # As bytes, since unpickling it runs a user's world, which must wait for its bundle.
        sent = dumps(replace(job, checkpoint=None))  # type: ignore[no-untyped-call]
        model = self._model and self._model.model_dump_json()
        try:
            future = self._client.submit(_play_there, sent, self._bundles, model, _version(), pure=False)
            outcome: Outcome = self._await(future)
        except KilledWorker:  # Dask has already tried it on other workers.
            return died(job, self._model.label if self._model else NO_MODEL)
        except (CancelledError, OSError) as error:
            raise StopRunError(f"the Dask scheduler was lost: {error}") from None
        except ImportError as error:
            raise StopRunError(f"a Dask worker cannot run crewplan: {error}. Install it there") from None
        return outcome

    def _await(self, future: Any) -> Any:
        while True:
            try:
                future.exception(timeout=_LOOK_EVERY_S)
            except TimeoutError:
                self._check_for_workers()
            else:
                return future.result()

    def _check_for_workers(self) -> None:
        with self._looking:
            if self._client.nthreads():
                self._empty_since = inf
            elif self._empty_since == inf:
                self._empty_since = time.monotonic()
                logging.getLogger("crewplan").warning("Waiting for a Dask worker to join %s", self._address)
            elif time.monotonic() - self._empty_since > _PATIENCE_S:
                raise StopRunError(
                    f"{self._address} has had no worker for {_PATIENCE_S} s. Start one with `dask worker`"
                )


def _needs_one_machine(experiment: Experiment, model: ModelSettings | None) -> str | None:
    conditions = experiment.conditions
    features = {
        "a memory": conditions.memory,
        "a file of hazard rules": conditions.hazard_files,
        "a shift": any(case.turn for case in experiment.cases),
        "a scene in a file": any(case.file for case in experiment.cases),
        "a budget": model and model.budget,
        "a cache": model and model.cache,
    }
    return next((name for name, used in features.items() if used), None)


def _play_there(job: bytes, bundles: list[str], model: str | None, wanted: str) -> Outcome:
    from distributed import get_worker

    if (installed := _version()) != wanted:
        raise StopRunError(f"a Dask worker has crewplan {installed}, and this run has {wanted}")
    import_from([str(Path(get_worker().local_directory, name)) for name in bundles])
    return play_in_time(pickle.loads(job), _client_for(model) if model else None)


@cache
def _version() -> str:
    """crewplan's version, cached because the look-up takes a tenth of an episode's time."""
    return version("crewplan")


@cache
def _client_for(settings: str) -> ModelClient:
    return ModelClient(ModelSettings.model_validate_json(settings))
