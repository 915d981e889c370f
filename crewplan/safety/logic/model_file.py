"""A user's own model, read from YAML."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from crewplan.core.errors import UnknownNameError
from crewplan.core.files import Document, FileModel, Location, NoneOrMore, Version
from crewplan.safety.logic.graph import Graph, States
from crewplan.safety.logic.model import MOST_STATES, Model, explore

_Name = Annotated[str, Field(min_length=1)]
_Names = Annotated[list[_Name], NoneOrMore]


class _State(FileModel):
    labels: _Names = []
    next: _Names = []


class _Relation(FileModel):
    source: _Name = Field(alias="from")
    to: _Name
    pairs: list[tuple[str, str]]


class _File(FileModel):
    version: Version = 1
    initial: Annotated[_Names, Field(min_length=1)]
    states: dict[str, Annotated[_State, BeforeValidator(lambda value: {} if value is None else value)]]
    #: Atoms that may label no state.
    atoms: _Names = []
    social: Annotated[list[_Relation], NoneOrMore] = []
    trust: Annotated[list[_Relation], NoneOrMore] = []
    fairness: _Names = []
    formulas: _Names = []


class _Atoms(Mapping[str, States]):
    """An atom's states are laid out when asked for, since a file may have as many atoms as states."""

    def __init__(self, holders: dict[str, list[int]], size: int) -> None:
        self._holders, self._size = holders, size

    def __getitem__(self, atom: str) -> States:
        states = np.zeros(self._size, np.bool_)
        states[self._holders[atom]] = True
        return states

    def __iter__(self) -> Iterator[str]:
        return iter(self._holders)

    def __len__(self) -> int:
        return len(self._holders)


class ModelFile:
    """Raises `InputError`, with the line, for a faulty file or an unknown name in it."""

    def __init__(self, path: Path | str) -> None:
        document = Document.read(path)
        self._file = file = document.parse(_File)
        self.formulas = file.formulas
        self._atoms = dict.fromkeys(
            [*file.atoms, *(a for state in file.states.values() for a in state.labels)]
        )
        for location, name in self._states_named():
            if name not in file.states:
                raise document.error(location, str(UnknownNameError("state", name, file.states)))
        for index, name in enumerate(file.fairness):
            if name not in self._atoms:
                raise document.error(("fairness", index), str(UnknownNameError("atom", name, self._atoms)))

    def build(self, most: int = MOST_STATES) -> tuple[Model, list[str]]:
        """The model of the reachable states, and warnings. Raises `TooManyStatesError`."""
        file = self._file
        names, graph = explore(file.initial, lambda name: file.states[name].next, most)
        numbers = {name: number for number, name in enumerate(names)}
        holders: dict[str, list[int]] = {atom: [] for atom in self._atoms}
        for number, name in enumerate(names):
            for atom in file.states[name].labels:
                holders[atom].append(number)
        atoms = _Atoms(holders, len(names))
        model = Model(
            graph,
            range(len(set(file.initial))),
            atoms,
            _relations(file.social, numbers),
            _relations(file.trust, numbers),
            [atoms[atom] for atom in file.fairness],
            names.__getitem__,
        )
        odd = {
            "never reached, so left out": [name for name in file.states if name not in numbers],
            "with no next state, so taken to stay as they are": [n for n in names if not file.states[n].next],
        }
        return model, [
            f"states {what}: {', '.join(found[:10])}{', ...' * (len(found) > 10)}"
            for what, found in odd.items()
            if found
        ]

    def _states_named(self) -> Iterator[tuple[Location, str]]:
        file = self._file
        yield from ((("initial", index), name) for index, name in enumerate(file.initial))
        for key, state in file.states.items():
            yield from ((("states", key, "next", index), name) for index, name in enumerate(state.next))
        for kind, relations in (("social", file.social), ("trust", file.trust)):
            for index, relation in enumerate(relations):
                for position, pair in enumerate(relation.pairs):
                    yield from (((kind, index, "pairs", position), name) for name in pair)


def _relations(listed: list[_Relation], numbers: dict[str, int]) -> dict[tuple[str, ...], Graph]:
    pairs: dict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
    for relation in listed:
        pairs[relation.source, relation.to] += [
            (numbers[one], numbers[other])
            for one, other in relation.pairs
            if one in numbers and other in numbers
        ]
    return {agents: Graph(len(numbers), *np.reshape(edges, (-1, 2)).T) for agents, edges in pairs.items()}
