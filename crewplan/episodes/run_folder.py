"""A run's folder: `run.json`, `results.jsonl`, and a record for each episode under `episodes/`."""

import platform
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, overload

from pydantic import Field, JsonValue, ValidationError

from crewplan.core.errors import InputError
from crewplan.core.files import locate, read_bytes
from crewplan.core.records import FORMAT_VERSION, EpisodeRecord, Result, Stored
from crewplan.core.validation import explain

RUN_FILE, RESULTS_FILE, EPISODES, CHECKPOINTS = "run.json", "results.jsonl", "episodes", "checkpoints"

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


def fresh_folder() -> Path:
    """A name under `runs/` that sorts by time, and that runs started together do not share."""
    return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")


def record_path(folder: Path, result: Result) -> Path:
    return folder / EPISODES / f"{Path(result.episode).name}.json"


def folder_meant(name: Path | str) -> Path:
    """The run's folder if `name` is its `results.jsonl`, `run.json` or `episodes/`, and else that path."""
    path = locate(name)
    is_part = path.name in (RESULTS_FILE, RUN_FILE, EPISODES) and not (path / RUN_FILE).exists()
    return path.parent if is_part and (path.parent / RUN_FILE).is_file() else path


def load_record(path: Path | str) -> EpisodeRecord:
    """Read one file of a run's `episodes/`."""
    if Path(path).name == RESULTS_FILE:
        raise InputError(f"{path} holds results, not a record. Name a file of the run's {EPISODES}/ folder")
    return _parse(EpisodeRecord, read_bytes(locate(path), limit=None), str(path), "an episode's record")


def load_run(folder: Path | str) -> Run:
    """Read a run's folder. Its records are read on demand, with `Run.record`."""
    folder = folder_meant(folder)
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
    return Run(load_info(folder), tuple(results.values()), folder)


def load_info(folder: Path) -> RunInfo:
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
