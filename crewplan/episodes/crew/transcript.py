"""All that a talk shows: its lines, the world as it moves, and who is doing what. Any thread may read it."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from crewplan.core.briefing import Note
from crewplan.core.questions import Question
from crewplan.core.records import StepRecord
from crewplan.core.steps import Environment, StepReport
from crewplan.core.text import printable
from crewplan.core.things import Scene

_MOST_LINES = 500
_PATIENCE_S = 20.0

LineKind = Literal["you", "note", "question", "answer", "done", "problem", "info"]


@dataclass(frozen=True)
class Line:
    number: int
    kind: LineKind
    text: str
    #: Those of a question.
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Opening:
    """The world before an order, in the terms of a record."""

    scene: Scene
    period: float
    radius: float
    start: StepReport


@dataclass(frozen=True)
class Status:
    working: bool = False
    can_undo: bool = False
    #: The robot that the person has taken over.
    steered: str | None = None
    question: Question | None = None
    closed: bool = False


@dataclass(frozen=True)
class Cursor:
    """How much a reader has had: of changes of any kind, lines, openings, and the last opening's steps."""

    changes: int = 0
    lines: int = 0
    openings: int = 0
    steps: int = 0


@dataclass(frozen=True)
class News:
    cursor: Cursor
    status: Status
    lines: list[Line]
    opening: Opening | None
    steps: list[StepRecord]


class Transcript:
    def __init__(self, on_line: Callable[[Line], None]) -> None:
        self.status = Status()
        self._on_line, self._changed = on_line, threading.Condition()
        self._lines: deque[Line] = deque(maxlen=_MOST_LINES)
        self._opening: Opening | None = None
        self._steps: list[StepRecord] = []
        self._changes = self._said = self._openings = 0

    def add_line(self, kind: LineKind, text: str, options: tuple[str, ...] = ()) -> None:
        with self._changed:
            self._said += 1
            self._lines.append(line := Line(self._said, kind, printable(text), options))
            self._on_line(line)
            self._announce()

    def add_step(self, notes: list[Note], report: StepReport) -> None:
        with self._changed:
            self._steps.append(StepRecord(notes=notes, report=report))
            self._announce()

    def show_world(self, env: Environment) -> None:
        with self._changed:
            self._opening, self._steps = Opening(env.scene, env.period, env.radius, env.start()[1]), []
            self._openings += 1
            self._announce()

    def set_status(self, **changes: object) -> None:
        with self._changed:
            self.status = replace(self.status, **changes)  # type: ignore[arg-type]
            self._announce()

    def wait_for(self, condition: Callable[[Status], object]) -> None:
        with self._changed:
            self._changed.wait_for(lambda: condition(self.status))

    def since(self, had: Cursor) -> News:
        """Return what a reader has not had, after waiting a while for something if there is nothing."""
        with self._changed:
            self._changed.wait_for(lambda: self._changes != had.changes, _PATIENCE_S)
            same = had.openings == self._openings
            return News(
                Cursor(self._changes, self._said, self._openings, len(self._steps)),
                self.status,
                [line for line in self._lines if line.number > had.lines],
                None if same else self._opening,
                self._steps[had.steps if same else 0 :],
            )

    def _announce(self) -> None:
        self._changes += 1
        self._changed.notify_all()
