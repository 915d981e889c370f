"""A real Dask scheduler and its workers, as processes on loopback."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path


class DaskCluster:
    def __init__(self, folder, stack):
        self._folder, self._stack, self._workers = folder, stack, []
        self.file = folder / "scheduler.json"
        self.address = None
        self._start("scheduler", "--port", 0)

    def add_worker(self):
        self._workers.append(
            self._start("worker", "--nthreads", 1, "--no-nanny", "--local-directory", self._folder)
        )

    def kill_worker(self):
        """The oldest. Gives its exit code."""
        worker = self._workers.pop(0)
        worker.kill()
        return worker.wait()

    def _start(self, *arguments):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        line = [sys.executable, "-m", "dask", *map(str, arguments), "--scheduler-file", self.file, *local]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = self._stack.enter_context(subprocess.Popen(line, cwd=self._folder, **quiet))
        self._stack.callback(process.kill)
        return process


@contextmanager
def dask_cluster(parent, workers):
    """It works in a new folder, which holds none of a run's files."""
    from distributed import Client

    with ExitStack() as stack:
        cluster = DaskCluster(Path(tempfile.mkdtemp(dir=parent)), stack)
        for _ in range(workers):
            cluster.add_worker()
        with Client(scheduler_file=str(cluster.file), timeout=120, set_as_default=False) as client:
            if workers:
                client.wait_for_workers(workers, timeout=120)
            cluster.address = client.scheduler.address
        yield cluster
