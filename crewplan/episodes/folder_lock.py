"""One run at a time in a folder. The system lets go of the lock when its process is killed."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from crewplan.core.errors import InputError


class FolderLock:
    """SQLite's file lock works on every system, and between threads too."""

    def __init__(self, path: Path, folder: Path) -> None:
        self._path = path
        try:
            self._database = sqlite3.connect(path, timeout=0, isolation_level=None)
            self._database.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            problem = f"another run is writing to {folder}" if busy else f"cannot lock {path}: {error}"
            raise InputError(f"{problem}. Choose another folder") from None

    def release(self) -> None:
        """Its folder goes too, unless that holds more."""
        self._database.close()
        with suppress(OSError):
            self._path.unlink()
            self._path.parent.rmdir()
