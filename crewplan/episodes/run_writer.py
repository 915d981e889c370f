"""Write a run's folder, so that a kill at any moment loses nothing that had ended."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from crewplan.core.errors import InputError
from crewplan.core.files import read_bytes
from crewplan.core.outputs import in_the_way
from crewplan.core.records import NO_MODEL, Result
from crewplan.episodes.checkpoint import Checkpoint
from crewplan.episodes.folder_lock import locked
from crewplan.episodes.resume import check_same_run, is_played_again, results_to_keep
from crewplan.episodes.run_folder import CHECKPOINTS, EPISODES, RESULTS_FILE, RUN_FILE, RunInfo, record_path


class RunWriter:
    """Claims a folder that holds no results, or the same run unfinished, and adds to it as episodes end.

    A `repeatable` run may be taken up even when it has finished, to play again what ended in an error.
    """

    def __init__(self, folder: Path, info: RunInfo, *, repeatable: bool = False) -> None:
        self.folder = folder
        self._repeatable, self._created = repeatable, not folder.exists()
        check_same_run(folder, info)
        with self._writing(), ExitStack() as stack:
            (folder / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(folder / CHECKPOINTS / "lock", folder))
            #: The results that were there already. Until the lock was held, another run could add to them.
            self.finished = results_to_keep(folder, info, repeatable)
            for path in sorted((folder / CHECKPOINTS).glob("*.log")):
                Checkpoint(path)
            (folder / EPISODES).mkdir(exist_ok=True)
            self.describe(info)
            if not _holds_just(folder / RESULTS_FILE, len(self.finished)):
                # Written anew, without the errors and any last line that a kill or a full disk cut short.
                self._replace(folder / RESULTS_FILE, *(result.model_dump_json() for result in self.finished))
            self._lock = stack.pop_all()

    def __enter__(self) -> "RunWriter":
        return self

    def __exit__(self, *_: object) -> None:
        """Empty the folder of a run that has nothing to keep, so that another can be tried there."""
        self._lock.close()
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
        """Keep a further file with the results. Only an interrupted try's copy of it is replaced."""
        path = self.folder / name
        with self._writing():
            if os.path.lexists(path) and path.read_text(encoding="utf-8", errors="replace") != f"{text}\n":
                raise in_the_way(path)
            path.parent.mkdir(parents=True, exist_ok=True)
        self._replace(path, text)

    def add(self, result: Result, record: str | None) -> None:
        """Write the record and then the result's line, so that a line never comes without its record."""
        if record is None:
            record_path(self.folder, result).unlink(missing_ok=True)  # An earlier try's.
        else:
            self._replace(record_path(self.folder, result), record)
        with self._writing(), (self.folder / RESULTS_FILE).open("a", encoding="utf-8") as file:
            file.write(result.model_dump_json() + "\n")
        # Where the planner was not seen to be at fault, the next try need not pay for the same replies again.
        paid = result.model != NO_MODEL and (result.excused or record is None)
        if not (paid and self._repeatable and is_played_again(result)):
            self.checkpoint(result.episode).unlink(missing_ok=True)

    def _replace(self, path: Path, *lines: str) -> None:
        # Outside `episodes/`, a plainer name might be that of a user's file.
        partial = path.with_suffix(".partial" if path.parent.name == EPISODES else ".crewplan-partial")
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
