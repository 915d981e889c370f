"""Decide whether a run may go on in a folder, and which of the results there it keeps."""

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from crewplan.core.errors import InputError
from crewplan.core.outputs import in_the_way
from crewplan.core.records import Result
from crewplan.core.text import counted
from crewplan.episodes.run_folder import (
    CHECKPOINTS,
    EPISODES,
    RESULTS_FILE,
    RUN_FILE,
    Run,
    RunInfo,
    load_info,
    load_run,
    record_path,
)

#: What may differ when a run goes on, since it changes no result, or is checked in another way.
_MAY_DIFFER: Any = dict.fromkeys(("not_run", "stopped", "files"), True) | {
    "settings": {"suite", "data"},
    "model": {"api_key_env", "budget", "cache", "concurrency", "replay", "retries", "timeout_s"},
}


def check_same_run(folder: Path, info: RunInfo) -> None:
    """Raise `InputError`, with the first difference, if the folder holds another run."""
    if not (folder / RUN_FILE).exists():
        if (folder / RESULTS_FILE).exists() or any((folder / EPISODES).glob("*")):
            raise _taken(folder)
        if log := next((folder / CHECKPOINTS).glob("*.log"), None):
            raise in_the_way(log)
        return
    then, now = (dict(_leaves(each.model_dump(exclude=_MAY_DIFFER))) for each in (load_info(folder), info))
    for key in sorted(then | now, key=lambda key: not key.startswith("settings")):
        if then.get(key) != now.get(key):
            raise _taken(
                folder, f" That run has {key} {then.get(key)!r:.200}, and this one {now.get(key)!r:.200}."
            )


def _leaves(data: dict[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        yield from _leaves(value, f"{path}{key}.") if isinstance(value, dict) else [(path + key, value)]


def results_to_keep(folder: Path, info: RunInfo, repeatable: bool) -> tuple[Result, ...]:
    check_same_run(folder, info)
    if not (folder / RESULTS_FILE).exists():
        return ()
    earlier = load_run(folder)
    if earlier.missing <= 0 and not repeatable:
        raise _taken(folder)
    kept = tuple(result for result in earlier if not is_played_again(result))
    _check_same_files(folder, info, earlier, kept)
    lost = {result.episode: result for result in kept if _lost_its_record(folder, result)}
    if built_on := next((result for result in lost.values() if result.position or result.memory), None):
        raise InputError(
            f"{record_path(folder, built_on)} is missing or cut short, and later episodes build on it. "
            "Restore it to go on, or choose another folder"
        )
    if lost:
        logging.getLogger("crewplan").warning(
            "Playing %s again, whose record is missing or cut short.", counted(len(lost), "episode")
        )
    return tuple(result for result in kept if result.episode not in lost)


def _lost_its_record(folder: Path, result: Result) -> bool:
    """Whether the record is missing or cut short. Only its end is read, since parsing thousands is slow."""
    try:
        with record_path(folder, result).open("rb") as file:
            file.seek(-3, os.SEEK_END)
            return not file.read().endswith((b"}\n", b"}\r\n"))
    except FileNotFoundError:
        return result.status != "error"  # An episode whose process died never had one.
    except OSError:
        return True


def is_played_again(result: Result) -> bool:
    """An error is played again, unless later episodes have built on it, in a shift or with a memory."""
    return result.status == "error" and not (result.position or result.memory)


def _check_same_files(folder: Path, info: RunInfo, earlier: Run, kept: Sequence[Result]) -> None:
    """Refuse a file that was edited between tries, unless its planner had episodes that ended in errors."""
    failed = {f"planner {result.planner}" for result in earlier if is_played_again(result)}
    for name, digest in info.files.items():
        if kept and earlier.info.files.get(name, digest) != digest:
            if not any(f"{name}, ".startswith(f"{planner}, ") for planner in failed):
                raise _taken(folder, f" The file of the {name} has been edited since.")
            logging.getLogger("crewplan").warning(
                "The %s has been edited. Its episodes that ended without an error keep their results.", name
            )


def _taken(folder: Path, difference: str = "") -> InputError:
    way_out = "Put that back to go on, or choose" if difference else "Choose"
    return InputError(
        f"{folder} already holds results, which are never overwritten.{difference} {way_out} another folder"
    )
