"""An episode as a visit to a home: what the memory tells its planner, and what it adds to the memory."""

from collections.abc import Callable
from pathlib import Path

from crewplan.core.briefing import Note, Vocabulary
from crewplan.core.text import counted
from crewplan.episodes.checkpoint import Checkpoint
from crewplan.planner.memory.recorder import Recorder
from crewplan.planner.memory.store import Memory, Recollection, last_visit


class HomeVisit:
    def __init__(
        self,
        path: Path,
        home: str,
        vocabulary: Vocabulary,
        checkpoint: Checkpoint,
        note: Callable[[Note], None],
    ) -> None:
        self._memory, self._home = Memory(path), home
        # Another run may write to the memory before this episode is resumed.
        recalled = checkpoint.once("recalled", Recollection, lambda: self._memory.recall(home))
        # A visit's result is written after its facts, so a run that was stopped between the two has them.
        now = self._memory.recall(home) if checkpoint.steps else recalled
        self._is_added = last_visit(now.entries) > last_visit(recalled.entries)
        entries = [entry for entry in recalled.entries if vocabulary.covers(entry.fact)]
        self.facts = tuple(entry.fact for entry in entries)
        self.recorder = Recorder(vocabulary, entries)
        note(Note("report", f"memory: {counted(len(entries), 'fact')} of this home recalled"))
        if recalled.altered:
            note(Note("report", f"memory: {counted(recalled.altered, 'altered row')} set aside"))

    def end(self) -> None:
        self._memory.remember(
            self._home, self.recorder.entries(), set(self.recorder.disproved()), again=self._is_added
        )
