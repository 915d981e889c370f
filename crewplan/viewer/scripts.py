"""Records as scripts, since a script is the one thing that a page on disk may load.

A record is compressed as it stands, unparsed, which keeps a report of thousands quick to write.
"""

import gzip
import json
from base64 import b64encode
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def record_script(key: str, record: bytes) -> str:
    """A script that hands the record to `web/common/records.js`."""
    packed = b64encode(gzip.compress(record, compresslevel=1, mtime=0)).decode()
    return f'(globalThis.records ??= {{}})[{json.dumps(key)}] = "{packed}";'


def write_scripts(records: Mapping[str, Path], folder: Path) -> None:
    """Write `KEY.js` for each record. Those left by an earlier call are kept."""

    def write(key: str) -> None:
        target = folder / f"{key}.js"
        if not target.exists():
            partial = target.with_suffix(".partial")
            partial.write_text(record_script(key, records[key].read_bytes()), encoding="ascii")
            partial.replace(target)

    folder.mkdir(exist_ok=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(write, records))
