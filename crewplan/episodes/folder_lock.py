"""Let one run at a time write to a folder. The system releases the lock when its process is killed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from crewplan.core.errors import InputError


@contextmanager
def locked(path: Path, folder: Path) -> Iterator[None]:
    """Hold the lock file `path`. Then delete it, and its own folder if that is empty."""
    try:
        held = FileLock(path).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is writing to {folder}. Choose another folder") from None
    try:
        with held:
            yield
    finally:
        with suppress(OSError):
            path.unlink(missing_ok=True)
            path.parent.rmdir()
