"""Put an order into a talk's transcript as it happens, at the pace of a real room."""

import time

from crewplan.core.briefing import Note
from crewplan.core.records import Result
from crewplan.core.steps import StepReport
from crewplan.episodes.crew.steering import STOPPED, Controls
from crewplan.episodes.crew.transcript import Transcript
from crewplan.episodes.loop import Watcher

_TOLD = {"assigned": "", "assumed": "Assumed: ", "dropped": "Dropped: ", "corrected": ""}
_ENDINGS = {"gave_up": "Gave up", "step_limit": "Out of steps", "error": "Error", "refused": "Refused"}


class Reporter(Watcher):
    """`speed` is simulated seconds to a real one. At 0 nothing is held back."""

    def __init__(self, transcript: Transcript, controls: Controls, speed: float) -> None:
        self._transcript, self._controls, self._speed = transcript, controls, speed
        self._notes: list[Note] = []
        self._said: set[str] = set()
        #: The simulated time that has been shown, and the real time at which that ended.
        self._shown = self._due = 0.0

    def noted(self, note: Note) -> None:
        self._notes.append(note)
        if note.kind == "answer":
            self._transcript.add_line("answer", note.text)
        elif note.kind in _TOLD:
            text = f"{note.robot}: {note.text}" if note.robot else _TOLD[note.kind] + note.text
            if text not in self._said:
                self._said.add(text)
                self._transcript.add_line("note", text)

    def stepped(self, number: int, report: StepReport) -> None:
        self._transcript.add_step(self._notes, report)
        self._notes = []
        if (outcome := report.outcomes.get(self._controls.robot or "")) and not outcome.success:
            self._transcript.add_line("problem", f"{outcome.action} failed: {outcome.reason}")
        if self._speed:
            seconds, self._shown = (report.time_s - self._shown) / self._speed, report.time_s
            # Time that went on thinking is not made up for, or the robots would leap.
            self._due = max(self._due, time.monotonic() - seconds / 2) + seconds
            time.sleep(max(self._due - time.monotonic(), 0))

    def ended(self, result: Result) -> None:
        if result.status == "done":
            took = f" in {result.sim_time_s:.1f} s" if result.sim_time_s else ", with nothing to do"
            self._transcript.add_line("done", f"Done{took}.")
        elif result.reason == STOPPED:
            self._transcript.add_line("info", "Stopped.")
        else:
            self._transcript.add_line("problem", f"{_ENDINGS[result.status]}: {result.reason}")
