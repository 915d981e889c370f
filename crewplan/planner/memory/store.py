"""A bounded store of typed facts by home. Each row is signed, and one that was altered is set aside."""

import hmac
import shlex
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from crewplan.core.errors import InputError
from crewplan.core.facts import Entry
from crewplan.core.files import locate
from crewplan.planner.memory.database import MemoryFileError, transaction
from crewplan.planner.memory.key import Key

#: For how many visits to its home a fact is kept, unless it is seen again.
LIFETIMES = {"found": 50, "left": 50, "looked_in": 50, "dead_end": 20, "visit": 20}
#: The most facts of one home, the most homes, and the most altered rows that are kept. The oldest go first.
MOST_FACTS, MOST_HOMES, MOST_SET_ASIDE = 3000, 200, 100
_IN_ORDER = "FROM facts ORDER BY home, rowid"


@dataclass(frozen=True)
class Recollection:
    entries: tuple[Entry, ...]
    #: How many altered rows this reading found, and set aside.
    altered: int = 0


def last_visit(entries: Sequence[Entry]) -> int:
    return max((entry.visit for entry in entries), default=0)


def _well_formed(home: bytes, subject: bytes, entry: bytes) -> bool:
    if not all(isinstance(part, bytes) for part in (home, subject, entry)):
        return False
    try:
        home.decode()
        return Entry.model_validate_json(entry).subject.encode() == subject
    except (UnicodeDecodeError, ValidationError):
        return False


class Memory:
    """A memory file, made on first use. One that cannot be used raises `InputError`, and is not changed."""

    def __init__(self, path: Path) -> None:
        self.path, self._key = locate(path), Key()
        if self.path.resolve().parent == self._key.path.resolve().parent:
            raise InputError(f"{path} would lie beside its key, {self._key.path}. Choose another folder")
        if not self.path.parent.is_dir():
            raise InputError(f"cannot use the memory {path}: there is no folder {self.path.parent}")

    def check(self) -> None:
        """Raise `InputError` now if the file is damaged or has another key."""
        if self.path.exists():
            with self._signed(check=True):
                pass

    def recall(self, home: str) -> Recollection:
        with self._signed() as database:
            return self._read(database, home.encode())

    def remember(
        self, home: str, entries: Sequence[Entry], disproved: Collection[str] = (), *, again: bool = False
    ) -> None:
        """Add one visit's entries, and forget the subjects that it `disproved` and all that is stale.

        `again` says that this visit is the last one that was added, so that it is not counted twice.
        """
        name = home.encode()
        with self._signed() as database:
            old = self._read(database, name).entries
            visit = last_visit(old) + (not again)
            new = {e.subject: e for e in (entry.model_copy(update={"visit": visit}) for entry in entries)}
            kept = [
                entry
                for entry in old
                if entry.subject not in new
                and entry.subject not in disproved
                and visit - entry.visit < LIFETIMES[entry.fact.fact]
            ]
            self._write(database, name, [*kept, *new.values()][-MOST_FACTS:])
            database.execute(
                "DELETE FROM facts WHERE home IN "
                "(SELECT home FROM facts GROUP BY home ORDER BY max(rowid) DESC LIMIT -1 OFFSET ?)",
                (MOST_HOMES,),
            )

    def contents(self) -> tuple[dict[str, tuple[Entry, ...]], int]:
        """Each home's entries, and how many rows have been set aside."""
        with self._signed(check=True) as database:
            homes = self._read_all(database)
            return homes, database.execute("SELECT count(*) FROM set_aside").fetchone()[0]

    def unverified_contents(self) -> tuple[dict[str, tuple[Entry, ...]], int]:
        """As `contents`, but with no key and no change to the file. Malformed rows count as set aside."""
        with transaction(self.path, check=True) as database:
            homes: dict[str, list[Entry]] = {}
            left_out = database.execute("SELECT count(*) FROM set_aside").fetchone()[0]
            for home, subject, entry in database.execute(f"SELECT home, subject, entry {_IN_ORDER}"):
                if _well_formed(home, subject, entry):
                    homes.setdefault(home.decode(), []).append(Entry.model_validate_json(entry))
                else:
                    left_out += 1
            return {home: tuple(entries) for home, entries in homes.items()}, left_out

    def adopt(self) -> int:
        """Sign a memory of another key with ours. Returns how many facts were signed.

        Malformed rows are set aside. A memory that has our key is left alone, altered rows and all.
        """
        ours = self._key.sign(b"memory")
        with transaction(self.path, check=True) as database:
            if database.execute("SELECT mac FROM signer").fetchone() == (ours,):
                return 0
            rows = database.execute(f"SELECT rowid, home, subject, entry {_IN_ORDER}").fetchall()
            signed = [(self._key.sign(*parts), rowid) for rowid, *parts in rows if _well_formed(*parts)]
            database.executemany("UPDATE facts SET mac = ? WHERE rowid = ?", signed)
            database.execute("DELETE FROM signer")
            database.execute("INSERT INTO signer VALUES (?)", (ours,))
            self._verify(database, "1")
            return len(signed)

    def revoke(self, origin: str, home: str | None = None) -> int:
        """Forget all that rests on a robot, or on a visit such as `visit-3`. Returns how many facts went."""
        revoked = 0
        with self._signed(check=True) as database:
            for name, entries in self._read_all(database).items():
                if home in (None, name):
                    kept = [entry for entry in entries if origin not in entry.origins]
                    revoked += len(entries) - len(kept)
                    self._write(database, name.encode(), kept)
        return revoked

    def clear(self, home: str | None = None) -> int:
        """Forget a home, or everything. It needs no key. Returns how many facts went."""
        with transaction(self.path, check=True) as database:
            if home is not None:
                return database.execute("DELETE FROM facts WHERE home = ?", (home,)).rowcount
            database.execute("DELETE FROM set_aside")
            database.execute("DELETE FROM signer")
            return database.execute("DELETE FROM facts").rowcount

    @contextmanager
    def _signed(self, check: bool = False) -> Iterator[sqlite3.Connection]:
        ours = self._key.sign(b"memory")
        with transaction(self.path, check=check) as database:
            signer = database.execute("SELECT mac FROM signer").fetchone()
            if signer is None:
                database.execute("INSERT INTO signer VALUES (?)", (ours,))
            elif signer != (ours,):
                file = shlex.quote(str(self.path))
                raise MemoryFileError(
                    f"{self.path} was not written with the key {self._key.path}, so it cannot be trusted. "
                    f"If it is yours, read it with `crewplan memory list {file} --unverified`, and take it "
                    f"back with `crewplan memory adopt {file}`. Or restore its key, or empty it with "
                    f"`crewplan memory clear {file}`"
                )
            yield database

    def _read_all(self, database: sqlite3.Connection) -> dict[str, tuple[Entry, ...]]:
        self._verify(database, "1")
        homes = database.execute("SELECT DISTINCT home FROM facts ORDER BY home").fetchall()
        return {home.decode(): self._read(database, home).entries for (home,) in homes}

    def _read(self, database: sqlite3.Connection, home: bytes) -> Recollection:
        texts, altered = self._verify(database, "home = CAST(? AS TEXT)", home)
        return Recollection(tuple(map(Entry.model_validate_json, texts)), altered)

    def _verify(self, database: sqlite3.Connection, where: str, *values: bytes) -> tuple[list[bytes], int]:
        """The entries that are as we wrote them, oldest first, and how many others were set aside."""
        texts, altered = [], []
        query = f"SELECT rowid, home, subject, entry, mac FROM facts WHERE {where} ORDER BY rowid"
        for rowid, *parts, mac in database.execute(query, values):
            typed = all(isinstance(part, bytes) for part in (*parts, mac))
            if typed and hmac.compare_digest(mac, self._key.sign(*parts)):
                texts.append(parts[-1])
            else:
                altered.append((rowid,))
        if altered:
            database.executemany("INSERT INTO set_aside SELECT * FROM facts WHERE rowid = ?", altered)
            database.executemany("DELETE FROM facts WHERE rowid = ?", altered)
            database.execute(
                "DELETE FROM set_aside WHERE rowid <= (SELECT max(rowid) FROM set_aside) - ?",
                (MOST_SET_ASIDE,),
            )
        return texts, len(altered)

    def _write(self, database: sqlite3.Connection, home: bytes, entries: Sequence[Entry]) -> None:
        rows = ((home, entry.subject.encode(), entry.model_dump_json().encode()) for entry in entries)
        database.execute("DELETE FROM facts WHERE home = CAST(? AS TEXT)", (home,))
        database.executemany(
            "INSERT INTO facts VALUES (CAST(? AS TEXT), CAST(? AS TEXT), CAST(? AS TEXT), ?)",
            ((*row, self._key.sign(*row)) for row in rows),
        )
