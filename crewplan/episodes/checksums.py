"""The operator's rule files are read for each episode, so a run holds them to what they were at its start."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from crewplan.core.model import StopRunError

Seal = Mapping[Path, str | None]


def seal_of(paths: Iterable[Path]) -> Seal:
    return {path: _digest(path) for path in paths}


def check_seal(sealed: Seal) -> None:
    for path, digest in sealed.items():
        if _digest(path) != digest:
            raise StopRunError(f"{path} has changed since the run began. Restore it, or start a new run")


def _digest(path: Path) -> str | None:
    """None for a file that cannot be read, which whatever reads it will report."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None
