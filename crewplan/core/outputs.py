"""Tell crewplan's own pages and pictures from a user's files, so that only the former are replaced."""

import os
from pathlib import Path

from crewplan.core.errors import InputError

#: Every picture and video carries this in its metadata.
STAMP = "Written by crewplan"
#: Pages and SVG drawings are known by how they begin, so those of earlier versions count too.
_SIGNS = (
    STAMP.encode(),
    ' · crewplan</title>\n<link rel="icon" href="data:,">'.encode(),
    b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1100 590"\nfont-family="sans-serif"',
)
#: How much of each end of a file is searched. An MP4 keeps its metadata last.
_END_BYTES = 1 << 16


def may_replace(path: Path) -> bool:
    """Whether `path` is free, or holds a page or picture that crewplan wrote."""
    if not os.path.lexists(path):
        return True
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            head = file.read(_END_BYTES).replace(b"\r\n", b"\n")
            file.seek(max(0, path.stat().st_size - _END_BYTES))
            ends = head + file.read()
    except OSError:
        return False
    return not ends or any(sign in ends for sign in _SIGNS)


def check_replaceable(path: Path) -> None:
    if not may_replace(path):
        raise in_the_way(path)


def in_the_way(path: Path) -> InputError:
    return InputError(
        f"{path} is there already, and is never overwritten. Move it, or choose another place with --out"
    )
