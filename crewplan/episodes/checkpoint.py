"""What an unfinished episode needs to go on: each step's actions, and all that came from outside it.

One seed fixes the rest, so the episode is played again from its start with the saved answers.
A line of the file is a checksum, a space and `[key, value]` as JSON.
"""

import hashlib
import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from crewplan.core.actions import Action
from crewplan.core.errors import InputError
from crewplan.core.model import StopRunError
from crewplan.core.steps import StepReport
from crewplan.core.time_limit import check_time_limit

VERSION = 1

_Value = TypeVar("_Value")
#: By robot: the verb and its arguments.
_Actions = dict[str, tuple[str, tuple[str, ...]]]


class CheckpointError(InputError, StopRunError):
    """The episode cannot go on from its checkpoint. The run stops, and the file stays."""


class Checkpoint:
    """Saves an episode as it goes, unless `path` is None. A damaged file raises `CheckpointError`."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._saved: dict[str, Any] = {}
        self._unwritten: list[bytes] = []
        #: Where a last line begins that a kill cut short.
        self._torn_at: int | None = None
        if path and path.exists():
            self._read(path)

    @property
    def steps(self) -> int:
        return sum(key.startswith("outcomes") for key in self._saved)

    def begin(self, settings: str) -> None:
        self._expect("version", VERSION, "has another format")
        digest = hashlib.sha256(settings.encode()).hexdigest()[:16]
        self._expect("settings", digest, "is of an episode with other settings")

    def once(self, key: str, form: type[_Value], fetch: Callable[[], _Value]) -> _Value:
        """Return the value saved under `key`, or else fetch and save one."""
        if self._path is None:
            return fetch()
        if key in self._saved:
            return self._parse(key, form)
        value = fetch()
        self._add(key, TypeAdapter(form).dump_python(value, mode="json"))
        return value

    def paid_once(self, key: str, form: type[_Value], fetch: Callable[[], _Value]) -> _Value:
        """Like `once`, but write to disk now, since fetching again would cost money or ask twice."""
        check_time_limit()
        value = self.once(key, form, fetch)
        self._write()
        return value

    def actions(self, step: int, chosen: Mapping[str, Action]) -> dict[str, Action]:
        """Return this step's saved actions, if any, since an unseeded planner may now choose others."""
        if f"actions {step}" not in self._saved:
            return dict(chosen)
        saved = self._parse(f"actions {step}", _Actions)
        if saved.keys() != chosen.keys():
            raise self._fault("is of another team")
        redirected = self._parse(f"redirects {step}", list[str]) if f"redirects {step}" in self._saved else []
        return {
            robot: replace(chosen[robot], verb=verb, args=args, redirect=robot in redirected)
            for robot, (verb, args) in saved.items()
        }

    def stepped(self, step: int, actions: Mapping[str, Action], report: StepReport) -> None:
        if f"actions {step}" not in self._saved:
            if redirected := [robot for robot, each in actions.items() if each.redirect]:
                self._add(f"redirects {step}", redirected)
            self._add(f"actions {step}", {robot: (each.verb, each.args) for robot, each in actions.items()})
        outcomes = [[outcome.success, outcome.target] for outcome in report.outcomes.values()]
        self._expect(f"outcomes {step}", outcomes, f"is of a world in which step {step} went otherwise")
        self._write()

    def _expect(self, key: str, value: object, otherwise: str) -> None:
        if key not in self._saved:
            self._add(key, value)
        elif self._saved[key] != value:
            raise self._fault(otherwise)

    def _parse(self, key: str, form: type[_Value]) -> _Value:
        try:
            return TypeAdapter(form).validate_python(self._saved[key])
        except ValidationError:
            raise self._fault("is damaged") from None

    def _add(self, key: str, value: object) -> None:
        if self._path:
            text = json.dumps([key, value], separators=(",", ":")).encode()
            self._unwritten.append(b"%08x %b\n" % (zlib.crc32(text), text))

    def _write(self) -> None:
        check_time_limit()  # The file of an episode that overran may already have been deleted.
        if not (self._path and self._unwritten):
            return
        try:
            with self._path.open("ab") as file:
                if self._torn_at is not None:
                    file.truncate(self._torn_at)
                file.write(b"".join(self._unwritten))
        except OSError as error:
            raise CheckpointError(f"cannot write {self._path}: {error.strerror}") from None
        self._unwritten, self._torn_at = [], None

    def _read(self, path: Path) -> None:
        try:
            content = path.read_bytes()
        except OSError as error:
            raise self._fault(f"cannot be read ({error.strerror})") from None
        *lines, torn = content.split(b"\n")
        if torn and not lines:
            raise self._fault("is damaged at line 1")
        self._torn_at = len(content) - len(torn) if torn else None
        for number, line in enumerate(lines, 1):
            checksum, _, text = line.partition(b" ")
            try:
                if int(checksum, 16) != zlib.crc32(text):
                    raise ValueError
                key, value = json.loads(text)
            except (ValueError, TypeError, RecursionError):
                raise self._fault(f"is damaged at line {number}") from None
            self._saved.setdefault(str(key), value)
        if lines and self._saved.get("version") != VERSION:
            raise self._fault(f"does not have format {VERSION}, which this crewplan reads")

    def _fault(self, problem: str) -> CheckpointError:
        return CheckpointError(
            f"the checkpoint {self._path} {problem}. It was left as it is; "
            "delete it to play that episode from its start"
        )
