"""A memory's SQLite file: its format, and transactions that several runs can share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"crew")
_SMALLEST = 512
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
    "CREATE TABLE facts (home TEXT, subject TEXT, entry TEXT, mac BLOB, UNIQUE (home, subject))",
    "CREATE TABLE set_aside (home, subject, entry, mac)",
    "CREATE TABLE signer (mac BLOB)",
)


class MemoryFileError(InputError, StopRunError):
    """The file cannot be used, so no further episode can be played with it."""


@contextmanager
def transaction(path: Path, *, check: bool = False) -> Iterator[sqlite3.Connection]:
    """Open an exclusive transaction. With `check`, first search the whole file for damage."""
    try:
        # SQLite would take a very short file for a new one, and write over it.
        if path.is_file() and 0 < path.stat().st_size < _SMALLEST:
            raise sqlite3.DatabaseError("it is too short")
        with closing(sqlite3.connect(path.absolute(), timeout=60, isolation_level=None)) as database:
            database.text_factory = bytes  # An altered row need not be text.
            database.execute("BEGIN IMMEDIATE")
            if check and database.execute("PRAGMA integrity_check(1)").fetchone() != (b"ok",):
                raise sqlite3.DatabaseError("its pages do not agree")
            _check_format(database, path)
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        damaged = type(error) is not sqlite3.OperationalError or str(error).startswith("no such")
        problem = f"{path} is damaged, or is not a memory" if damaged else f"cannot use the memory {path}"
        raise MemoryFileError(f"{problem}: {error}. It was left as it is; name another file") from None


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        for statement in _SCHEMA:
            database.execute(statement)
    elif application != _APPLICATION_ID:
        raise sqlite3.DatabaseError("it is another program's database")
    elif version == VERSION:
        database.execute("SELECT subject, entry, mac FROM facts UNION SELECT 1, 1, 1 FROM set_aside LIMIT 0")
    else:
        raise MemoryFileError(
            f"{path} has format {version}, and this crewplan reads {VERSION}. "
            "Upgrade crewplan, or name another file"
        )
