"""A lane that plays in a process of its own, so that a crash or a hang costs one episode."""

from pickle import PicklingError

from loky import BrokenProcessPool

from crewplan.benchmarks.sweep.jobs import Job, Played, died, overran, play_job, warm_up
from crewplan.core.errors import InputError
from crewplan.core.processes import ProcessPool
from crewplan.core.records import NO_MODEL
from crewplan.episodes.run_folder import NotRun


class Worker:
    """Its pool holds no other process, since one death ends a whole pool."""

    def __init__(self) -> None:
        self._pool, self._is_warm = ProcessPool(1), False

    def play(self, job: Job) -> Played | NotRun:
        try:
            if not self._is_warm:
                self._pool.submit(warm_up, job).result()
                self._is_warm = True
            outcome: Played | NotRun = self._pool.submit(play_job, job).result(job.time_limit_s)
        except PicklingError:
            raise InputError(f"{job.entrant.name} cannot be sent to a worker process. Use one job") from None
        except (TimeoutError, BrokenProcessPool) as error:
            self.close()
            self._pool, self._is_warm = ProcessPool(1), False
            return (overran if isinstance(error, TimeoutError) else died)(job, NO_MODEL)
        return outcome

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
