"""A run's folder: `run.json`, `results.jsonl`, and a record for each episode under `episodes/`."""

import errno
import logging
import os
import platform
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, overload

from pydantic import Field, JsonValue, ValidationError

from crewplan.core.errors import InputError
from crewplan.core.files import locate, read_bytes
from crewplan.core.records import FORMAT_VERSION, NO_MODEL, EpisodeRecord, Result, Stored
from crewplan.core.validation import explain
from crewplan.episodes.checkpoint import Checkpoint
from crewplan.episodes.folder_lock import FolderLock

RUN_FILE, RESULTS_FILE, EPISODES, CHECKPOINTS = "run.json", "results.jsonl", "episodes", "checkpoints"
#: What may differ when a run goes on, since it changes no result, or is checked in another way.
_MAY_DIFFER: Any = dict.fromkeys(("not_run", "stopped", "files"), True) | {
    "settings": {"suite"},
    "model": {"budget", "cache", "concurrency", "replay", "retries", "timeout_s"},
}

_Format = TypeVar("_Format", bound=Stored)


class _Versioned(Stored):
    version: int = FORMAT_VERSION


class NotRun(Stored):
    episode: str
    reason: str


def _versions() -> dict[str, str]:
    libraries = ("crewplan", "numpy", "numba", "shapely", "litellm")
    return {"python": platform.python_version()} | {name: version(name) for name in libraries}


class RunInfo(Stored):
    """What `run.json` holds."""

    version: int = FORMAT_VERSION
    #: None for a bare instruction.
    suite: str | None = None
    #: A hash of all of the suite's cases, which tells two editions of it apart.
    suite_digest: str | None = None
    #: A hash of each file of rules, scene or planner, under a key such as "planner mine.py:Mine".
    files: dict[str, str | None] = {}
    settings: dict[str, JsonValue]
    #: The model's settings, which never hold a key.
    model: dict[str, JsonValue] | None = None
    versions: dict[str, str] = Field(default_factory=_versions)
    #: How many episodes were asked for.
    planned: int = 1
    #: Episodes whose room cannot hold the team, or whose goal is impossible or already true there.
    not_run: list[NotRun] = []
    #: Why the run ended early.
    stopped: str | None = None


@dataclass(frozen=True, repr=False)
class Run(Sequence[Result]):
    """A run's results, one for each episode."""

    info: RunInfo
    results: tuple[Result, ...]
    folder: Path | None = None

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | Sequence[Result]:
        return self.results[index]

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        return f"<Run of {self.info.suite or 'one instruction'}: {len(self)} results, folder {self.folder}>"

    @property
    def missing(self) -> int:
        """How many of the planned episodes were never reached."""
        return self.info.planned - len(self.results) - len(self.info.not_run)

    def record(self, result: Result) -> EpisodeRecord:
        if self.folder is None:
            raise InputError("this run kept no records. Give it a folder with `out`")
        return load_record(record_path(self.folder, result))


class RunWriter:
    """Claims a folder that holds no results, or the same run unfinished, and adds to it as episodes end.

    A `repeatable` run may be taken up even when it has finished, to play again what ended in an error.
    """

    def __init__(self, folder: Path, info: RunInfo, *, repeatable: bool = False) -> None:
        self.folder = folder
        self._repeatable, self._created = repeatable, not folder.exists()
        _check_same_run(folder, info)
        with self._writing():
            (folder / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
        self._lock = FolderLock(folder / CHECKPOINTS / "lock", folder)
        try:
            #: The results that were there already. Until the lock was held, another run could add to them.
            self.finished = _results_to_keep(folder, info, repeatable)
            for path in sorted((folder / CHECKPOINTS).glob("*.log")):
                Checkpoint(path)
            with self._writing():
                (folder / EPISODES).mkdir(exist_ok=True)
            self.describe(info)
            if not _holds_just(folder / RESULTS_FILE, len(self.finished)):
                # Written anew, without the errors and any last line that a kill or a full disk cut short.
                self._replace(folder / RESULTS_FILE, *(result.model_dump_json() for result in self.finished))
        except BaseException:
            self._lock.release()
            raise

    def __enter__(self) -> "RunWriter":
        return self

    def __exit__(self, *_: object) -> None:
        """A run that fails with nothing to keep gives the folder back, so that another can be tried there."""
        self._lock.release()
        with suppress(OSError):
            if (self.folder / RESULTS_FILE).stat().st_size == 0 and not (self.folder / CHECKPOINTS).exists():
                (self.folder / EPISODES).rmdir()
                (self.folder / RESULTS_FILE).unlink()
                (self.folder / RUN_FILE).unlink()
                if self._created:
                    self.folder.rmdir()

    def checkpoint(self, episode: str) -> Path:
        return self.folder.absolute() / CHECKPOINTS / f"{episode}.log"

    def describe(self, info: RunInfo) -> None:
        self._replace(self.folder / RUN_FILE, info.model_dump_json(indent=2))

    def attach(self, name: str, text: str) -> None:
        """Keep a further file with the results."""
        with self._writing():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        self._replace(self.folder / name, text)

    def add(self, result: Result, record: str | None) -> None:
        """The record goes first, so that a result's line vouches for a whole record."""
        if record is None:
            record_path(self.folder, result).unlink(missing_ok=True)  # An earlier try's.
        else:
            self._replace(record_path(self.folder, result), record)
        with self._writing(), (self.folder / RESULTS_FILE).open("a", encoding="utf-8") as file:
            file.write(result.model_dump_json() + "\n")
        # Where the planner was not seen to be at fault, the next try need not pay for the same replies again.
        paid = result.model != NO_MODEL and (result.excused or record is None)
        if not (paid and self._repeatable and _is_played_again(result)):
            self.checkpoint(result.episode).unlink(missing_ok=True)

    def _replace(self, path: Path, *lines: str) -> None:
        partial = path.with_suffix(".partial")
        with self._writing():
            with partial.open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in lines)
                file.flush()
                os.fsync(file.fileno())  # Or a machine that loses power may keep the name without the text.
            partial.replace(path)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            way_out = "Make room, and repeat the command to go on" if full else "Choose another folder"
            raise InputError(f"cannot write to {self.folder}: {error.strerror}. {way_out}") from None


def _holds_just(path: Path, lines: int) -> bool:
    content = read_bytes(path, limit=None) if path.exists() else b""
    return content.endswith(b"\n") and content.count(b"\n") == lines


def _check_same_run(folder: Path, info: RunInfo) -> None:
    if not (folder / RUN_FILE).exists():
        if (folder / RESULTS_FILE).exists() or any((folder / EPISODES).glob("*")):
            raise _taken(folder)
        return
    then, now = (dict(_leaves(each.model_dump(exclude=_MAY_DIFFER))) for each in (_load_info(folder), info))
    for key in sorted(then | now, key=lambda key: not key.startswith("settings")):
        if then.get(key) != now.get(key):
            raise _taken(
                folder, f" That run has {key} {then.get(key)!r:.200}, and this one {now.get(key)!r:.200}."
            )


def _leaves(data: dict[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        yield from _leaves(value, f"{path}{key}.") if isinstance(value, dict) else [(path + key, value)]


def _results_to_keep(folder: Path, info: RunInfo, repeatable: bool) -> tuple[Result, ...]:
    _check_same_run(folder, info)
    if not (folder / RESULTS_FILE).exists():
        return ()
    earlier = load_run(folder)
    if earlier.missing <= 0 and not repeatable:
        raise _taken(folder)
    kept = tuple(result for result in earlier if not _is_played_again(result))
    _check_same_files(folder, info, earlier, kept)
    return kept


def _is_played_again(result: Result) -> bool:
    """In a shift, or with a memory, later episodes have built on one that ended in an error."""
    return result.status == "error" and not (result.position or result.memory)


def _check_same_files(folder: Path, info: RunInfo, earlier: Run, kept: Sequence[Result]) -> None:
    """A planner whose episodes ended in errors may be mended between tries. Nothing else may be edited."""
    failed = {f"planner {result.planner}" for result in earlier if _is_played_again(result)}
    for name, digest in info.files.items():
        if kept and earlier.info.files.get(name, digest) != digest:
            if name not in failed:
                raise _taken(folder, f" The file of the {name} has been edited since.")
            logging.getLogger("crewplan").warning(
                "The %s has been edited. Its episodes that ended without an error keep their results.", name
            )


def _taken(folder: Path, difference: str = "") -> InputError:
    way_out = "Put that back to go on, or choose" if difference else "Choose"
    return InputError(
        f"{folder} already holds results, which are never overwritten.{difference} {way_out} another folder"
    )


def fresh_folder() -> Path:
    """A name under `runs/` that sorts by time, and that runs started together do not share."""
    return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")


def record_path(folder: Path, result: Result) -> Path:
    return folder / EPISODES / f"{Path(result.episode).name}.json"


def load_record(path: Path | str) -> EpisodeRecord:
    """Read one file of a run's `episodes/`."""
    return _parse(EpisodeRecord, read_bytes(locate(path), limit=None), str(path), "an episode's record")


def load_run(folder: Path | str) -> Run:
    """Read a run's folder. Its records are read on demand, with `Run.record`."""
    folder = locate(folder)
    if not (folder / RUN_FILE).is_file():
        raise InputError(f"{folder} is not a run's folder: it has no {RUN_FILE}")
    path = folder / RESULTS_FILE
    *lines, unended = read_bytes(path, limit=None).split(b"\n")
    with suppress(ValidationError):  # A line that is being written, or was cut short, is not yet a result.
        Result.model_validate_json(unended)
        lines.append(unended)
    results: dict[str, Result] = {}
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{path}:{number}"
            result = _parse(Result, line, place, "a result", ". Delete that line, and `bench` plays it again")
            if results.setdefault(result.episode, result) is not result:
                raise InputError(f"{place} is a second result of {result.episode}. Delete one of the two")
    return Run(_load_info(folder), tuple(results.values()), folder)


def _load_info(folder: Path) -> RunInfo:
    return _parse(
        RunInfo, read_bytes(folder / RUN_FILE, limit=None), str(folder / RUN_FILE), "a run's settings"
    )


def _parse(model: type[_Format], content: bytes, place: str, what: str, way_out: str = "") -> _Format:
    try:
        parsed = model.model_validate_json(content)
    except ValidationError as error:
        with suppress(ValidationError):  # A later format may differ in any other field.
            _check_version(_Versioned.model_validate_json(content), place)
        raise InputError(f"{place} is damaged, or is not {what}: {explain(error)}{way_out}") from None
    _check_version(parsed, place)
    return parsed


def _check_version(stored: Any, place: str) -> None:
    if stored.version > FORMAT_VERSION:
        raise InputError(
            f"{place} has format {stored.version}, and this crewplan reads {FORMAT_VERSION}. Upgrade crewplan"
        )
