"""Checksums of the files that are read anew for each episode, so that an edit cannot mix a run's results."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from crewplan.core.model import StopRunError

#: None for a file that cannot be read, which whatever reads it will report.
Checksums = Mapping[Path, str | None]


def checksums_of(paths: Iterable[Path]) -> Checksums:
    return {path: _checksum(path) for path in paths}


def check_unchanged(checksums: Checksums) -> None:
    for path, checksum in checksums.items():
        if _checksum(path) != checksum:
            raise StopRunError(f"{path} has changed since the run began. Restore it, or start a new run")


def _checksum(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None
