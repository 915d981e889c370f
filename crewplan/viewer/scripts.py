"""Records as scripts, since a script is the one thing that a page on disk may load.

A record is compressed as it stands, which keeps a report of thousands quick to write.
"""

import gzip
import re
from base64 import b64encode
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from crewplan.viewer.document import embedded

KEY_LENGTH = 20
_OWN_FILE = re.compile(rf"[0-9a-f]{{{KEY_LENGTH}}}\.(js|partial)")


def record_script(key: str, record: bytes, explanation: object) -> str:
    """A script that hands the record and its explanation to `web/common/records.js`."""
    packed = b64encode(gzip.compress(record, compresslevel=1, mtime=0)).decode()
    return f"(globalThis.records ??= {{}})[{embedded(key)}] = {embedded([packed, explanation])};"


def write_scripts(keys: Collection[str], script_of: Callable[[str], str], folder: Path) -> None:
    """Write `KEY.js` for each key that has none, and remove those of other keys."""

    def write(key: str) -> None:
        target = folder / f"{key}.js"
        if not target.exists():
            partial = target.with_suffix(".partial")
            partial.write_text(script_of(key), encoding="ascii")
            partial.replace(target)

    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(write, keys))
    remove_scripts(folder, keep=keys)


def remove_scripts(folder: Path, keep: Collection[str] = ()) -> None:
    """Remove the folder too, if that empties it. Files of other names are a user's, and stay."""
    if not folder.is_dir():
        return
    for path in list(folder.iterdir()):
        if _OWN_FILE.fullmatch(path.name) and path.stem not in keep:
            path.unlink()
    if not any(folder.iterdir()):
        folder.rmdir()
