"""The subtasks that a team took for done while they were not."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from crewplan.benchmarks.household.audit import borne_out
from crewplan.core.records import EpisodeRecord
from crewplan.episodes.scoring import states_of


@dataclass(frozen=True)
class FalseBelief:
    subtask: str | None
    text: str
    #: The first step after which it was believed and untrue, and the step that ended that, if any did.
    step: int
    until: int | None
    things: tuple[str, ...]


def false_beliefs(record: EpisodeRecord, unmet: Collection[str]) -> list[FalseBelief]:
    """`unmet` has the ids of the objects that the goal failed on."""
    return sorted(_find(record, unmet), key=lambda belief: belief.step)


def _find(record: EpisodeRecord, unmet: Collection[str]) -> Iterator[FalseBelief]:
    reports = [record.start, *(step.report for step in record.steps)]
    ids = {found.name: found.id for report in reports for found in report.discovered}
    states = list(states_of(record))
    batches = [*(step.notes for step in record.steps), record.closing_notes]
    notes = [(step, note) for step, batch in enumerate(batches) for note in batch]
    for index, (verified, note) in enumerate(notes):
        if note.kind != "verified" or not note.terms or note.terms.thing not in ids:
            continue
        key, later = ids[note.terms.thing], notes[index + 1 :]
        given_up = next((step for step, each in later if each.subtask == note.subtask), len(states))
        truth = {step: borne_out(note.terms, states[step], ids) for step in range(verified, given_up)}
        first = next((step for step, true in truth.items() if not true), None)
        if first is None:
            continue
        until = next((step for step in range(first, len(states)) if truth.get(step, True)), None)
        handled_anew = any(
            each.subtask and each.terms and ids.get(each.terms.thing) == key for _, each in later
        )
        if first == verified:
            yield FalseBelief(note.subtask, f'"{note.text}" was verified, but not so', first, until, (key,))
        elif (
            until is None and key in unmet and not handled_anew
        ):  # Otherwise the team may have meant to undo it.
            yield FalseBelief(note.subtask, f'"{note.text}" was undone unnoticed', first, until, (key,))
