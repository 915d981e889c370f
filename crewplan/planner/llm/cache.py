"""Exchanges kept on disk, shared safely between threads and processes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from crewplan.core.errors import InputError
from crewplan.core.files import locate
from crewplan.core.model import StopRunError
from crewplan.planner.llm.exchange import Exchange

_FILE = "replies-v1.sqlite"


class Cache:
    def __init__(self, folder: Path, *, read_only: bool) -> None:
        self._path = locate(folder).resolve() / _FILE
        self._uri = f"{self._path.as_uri()}?mode={'ro' if read_only else 'rwc'}"
        if read_only and not self._path.is_file():
            raise InputError(f"{folder} holds no replies to replay. Run once with this cache first")
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._database() as database:
                database.execute(
                    "CREATE TABLE IF NOT EXISTS exchanges (key TEXT PRIMARY KEY, answered INT, json TEXT)"
                )
        except (OSError, StopRunError) as error:
            raise InputError(f"cannot keep replies in {folder} ({error}). Name another folder") from None

    def get(self, key: str) -> Exchange | None:
        with self._database() as database:
            row = database.execute("SELECT json FROM exchanges WHERE key = ?", (key,)).fetchone()
        return Exchange.model_validate_json(row[0]) if row else None

    def settle(self, key: str, exchange: Exchange) -> Exchange:
        """Store `exchange` unless the key has an answer already, and return whichever stands.

        Episodes that ask the same thing at once thus all go on with the answer that a replay will find.
        """
        with self._database() as database:
            database.execute(
                "INSERT INTO exchanges VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE "
                "SET answered = excluded.answered, json = excluded.json WHERE NOT answered",
                (key, exchange.answer is not None, exchange.model_dump_json()),
            )
        return self.get(key) or exchange

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._uri, uri=True, timeout=60)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise StopRunError(f"{self._path}: {error}") from None
