"""Playing many episodes at once. A lane plays one after another, wherever it has them played."""

from collections.abc import Callable, Generator, Iterable, Sequence
from queue import SimpleQueue
from threading import Event, Lock, Semaphore, Thread

from crewplan.benchmarks.sweep.jobs import Job, Played
from crewplan.episodes.run_folder import NotRun

Lane = Callable[[Job], Played | NotRun]


def play_all(jobs: Iterable[Job], lanes: Sequence[Lane]) -> Generator[Played | NotRun, None, None]:
    """Each job's outcome, as it ends. Jobs are drawn one at a time, so there can be any number of them.

    A single lane draws a job only when the last outcome has been dealt with. After an error in a lane no new
    job starts; it is raised once those under way have been handed over.
    """
    if len(lanes) == 1:
        yield from map(lanes[0], jobs)
        return
    waiting, drawing, stop = iter(jobs), Lock(), Event()
    ended: SimpleQueue[Played | NotRun | None] = SimpleQueue()
    # On a slow disk, outcomes would otherwise pile up in memory, where a kill loses them.
    room = Semaphore(2 * len(lanes))
    errors: list[BaseException] = []

    def work(play: Lane) -> None:
        try:
            while room.acquire() and not stop.is_set():
                with drawing:
                    job = next(waiting, None)
                if job is None:
                    break
                ended.put(play(job))
        except BaseException as error:
            errors.append(error)
            stop.set()
        ended.put(None)

    try:
        for play in lanes:
            # As daemons, lanes that wait on a server do not hold up the exit after an interrupt.
            Thread(target=work, args=(play,), daemon=True).start()
        for _ in lanes:
            for outcome in iter(ended.get, None):
                yield outcome
                room.release()
    finally:
        stop.set()
        room.release(len(lanes))
    if errors:
        raise errors[0]
