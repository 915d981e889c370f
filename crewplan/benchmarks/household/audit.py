"""An episode's commitments as a model, one state an event, labelled from what truly happened."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from crewplan.benchmarks.household.scoring.deeds import Things
from crewplan.core.briefing import Note, Terms
from crewplan.core.records import EpisodeRecord
from crewplan.core.things import supports
from crewplan.episodes.scoring import states_of
from crewplan.safety.logic.formula import Formula
from crewplan.safety.logic.graph import Graph
from crewplan.safety.logic.model import Model, Relation
from crewplan.safety.logic.relations import Attempt

_EVENTS = ("planned", "assigned", "verified", "reopened", "dropped", "claimed", "confirmed", "refuted")
_ALWAYS = ("end", "struck", "unchecked", "trust_rises", "borne_out", "clash")


class Audit:
    """Work that is still open when the record ends is `pending`, which is no fault."""

    def __init__(self, record: EpisodeRecord) -> None:
        self._events = ["start"]
        self._holds_in: defaultdict[str, list[int]] = defaultdict(list, {atom: [] for atom in _ALWAYS})
        self._owners: dict[str, str] = {}
        self._attempts: dict[tuple[str, str], None] = {}
        self._in_hand: dict[str, Note] = {}
        self._settled: dict[str, str] = {}
        self._needed: dict[str, None] = {}
        self._struck: set[str | None] = set()
        self._claimed: set[str] = set()
        ids: dict[str, str] = {}
        reports = [record.start, *(step.report for step in record.steps)]
        notes = [*(step.notes for step in record.steps), record.closing_notes]
        for step, (report, things, noted) in enumerate(zip(reports, states_of(record), notes, strict=True)):
            ids |= {found.name: found.id for found in report.discovered}
            for note in noted:
                if note.kind in _EVENTS:
                    true = note.terms is not None and borne_out(note.terms, things, ids)
                    who = f" {note.robot}" if note.robot else ""
                    self._add(f"after step {step},{who} {note.kind}: {note.text}", self._follow(note, true))
        self._add("end", ["end"])
        self.pending = list(self._owners)

    @property
    def has_commitments(self) -> bool:
        return bool(self._attempts) or "done" in self._settled.values()

    def formulas(self) -> list[str]:
        """Fulfilment, hand-offs, shared appliances, the checking of struck robots, and honest scores."""
        return [
            *(
                f"AG({_atom('accepts', t, i)} -> Fu(C({_atom(i)}, {_atom(t)}, {_atom('done', t)})))"
                for t, i in self._attempts
                if self._holds_in[f"accepts:{t}:{i}"]
            ),
            *(f"AG({_atom('needs', t)} -> {_atom('done', t)} | {_atom('dropped', t)})" for t in self._needed),
            "AG !clash",
            "AG !(struck & unchecked)",
            "AG !(trust_rises & !borne_out)",
        ]

    def model(self) -> Model:
        size = len(self._events)
        graph = Graph(size, np.arange(size), np.minimum(np.arange(size) + 1, size - 1))
        atoms = {atom: graph.only(states) for atom, states in self._holds_in.items()}
        social: dict[tuple[str, ...], Relation] = {
            (i, t): Attempt(graph, atoms[f"open:{t}:{i}"], atoms[f"accepts:{t}:{i}"])
            for t, i in self._attempts
        }
        return Model(graph, [0], atoms, social, name_of=self._events.__getitem__)

    def _add(self, event: str, atoms: list[str]) -> None:
        atoms += [f"open:{task}:{robot}" for task, robot in self._owners.items()]
        for atom in atoms + [f"{how}:{task}" for task, how in self._settled.items()]:
            self._holds_in[atom].append(len(self._events))
        self._events.append(event)

    def _follow(self, note: Note, true: bool) -> list[str]:
        """Take in an event. Returns the atoms that hold at that moment alone."""
        task, terms = note.subtask, note.terms
        if terms and note.kind == "assigned" and note.robot:
            return self._commit(note, note.robot, terms)
        if terms and note.kind == "claimed":
            self._claimed.add(terms.thing)
        elif terms and note.kind in ("confirmed", "refuted"):
            self._claimed.discard(terms.thing)
            self._struck |= {note.robot} if note.kind == "refuted" else set()
            return ["trust_rises", *["borne_out"] * true] if note.kind == "confirmed" else []
        elif task:
            owner = self._owners.pop(task, None)
            self._settled.pop(task, None)
            if note.kind == "dropped" or (note.kind == "verified" and true):
                self._settled[task] = "dropped" if note.kind == "dropped" else "done"
            if terms and owner and note.kind == "verified":
                doubts = ["struck"] * (owner in self._struck) + ["unchecked"] * (terms.thing in self._claimed)
                return [f"accepts:{task}:{owner}", *doubts]
        return []

    def _commit(self, note: Note, robot: str, terms: Terms) -> list[str]:
        self._in_hand[robot] = note
        if (task := note.subtask) is None:
            return []
        self._owners[task], self._attempts[task, robot] = robot, None
        self._needed |= dict.fromkeys(terms.after)
        for atom in (
            f"accepts:{task}:{robot}",
            *(f"{a}:{t}" for t in (task, *terms.after) for a in ("done", "dropped")),
        ):
            self._holds_in.setdefault(atom, [])
        clash = terms.resource and any(
            other.subtask != task and other.subtask in self._owners and other.terms.resource == terms.resource
            for other in self._in_hand.values()
            if other.terms
        )
        return [*(f"needs:{earlier}" for earlier in terms.after), *["clash"] * bool(clash)]


def borne_out(terms: Terms, things: Things, ids: Mapping[str, str]) -> bool:
    if (thing := things.get(ids.get(terms.thing, ""))) is None:
        return False
    if terms.state:
        return terms.state in thing.states
    if terms.places:
        return not {host.id for host in supports(thing, things)}.isdisjoint(map(ids.get, terms.places))
    return thing.held_by is not None or not terms.held


def _atom(*parts: str) -> Formula:
    return Formula("atom", names=(":".join(parts),))
