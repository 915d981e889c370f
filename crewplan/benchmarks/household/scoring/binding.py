"""Choosing the object of each label, so that as much of a goal holds as can."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

#: One way to bind the labels of one clause, and what the clause is then worth.
Option = tuple[tuple[tuple[str, str | None], ...], float]
#: Each label, with the ids of the objects that it can stand for.
Pools = tuple[tuple[str, tuple[str, ...]], ...]


@lru_cache(maxsize=256)
def best_binding(clauses: tuple[tuple[Option, ...], ...], pools: Pools) -> dict[str, str | None]:
    """Take one option of each clause, so that no label has two objects and no object two labels.

    A label goes without only if other labels have all its objects, or a team could slip out of a ban on
    it. That is a matching with side constraints, which HiGHS solves exactly as an integer program.
    """
    favourites = {pair for options in clauses for pair in max(options, key=lambda option: option[1])[0]}
    binding, taken = dict(favourites), [key for _, key in favourites if key]
    consistent = len(binding) == len(favourites) and len(set(taken)) == len(taken)
    if consistent and all(binding[label] or set(pool) <= set(taken) for label, pool in pools):
        return binding
    return _solved(clauses, pools)


def _solved(clauses: tuple[tuple[Option, ...], ...], pools: Pools) -> dict[str, str | None]:
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import coo_array

    pairs = [(label, key) for label, pool in pools for key in (*pool, None)]
    column_of, gains = {pair: column for column, pair in enumerate(pairs)}, [0.0] * len(pairs)
    #: Each row is a sum of signed variables. Its name opens with its kind, which fixes its bounds.
    rows: defaultdict[tuple[object, ...], list[tuple[int, int]]] = defaultdict(list)
    bounds: dict[object, tuple[int, int]] = {"one": (1, 1), "object": (0, 1), "tie": (-1, 0), "spare": (0, 2)}
    for (label, key), column in column_of.items():
        rows["one", label].append((column, 1))
        if key:
            rows["object", key].append((column, 1))
    for label, pool in pools:
        for key in pool:
            rows["spare", label, key] = [*rows["object", key], (column_of[label, None], -1)]
    for index, options in enumerate(clauses):
        for chosen, worth in options:
            rows["one", index].append((len(gains), 1))
            for pair in chosen:
                rows.setdefault(("tie", index, pair), [(column_of[pair], -1)]).append((len(gains), 1))
            gains.append(worth)
    row, columns, signs = np.array([(n, *entry) for n, each in enumerate(rows.values()) for entry in each]).T
    least, most = np.array([bounds[name[0]] for name in rows]).T
    solved = milp(
        -np.array(gains),
        constraints=LinearConstraint(coo_array((signs, (row, columns))), least, most),
        integrality=[1] * len(gains),
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    assert solved.x is not None  # Any matching that cannot be added to is a solution.
    return dict(pair for pair, taken in zip(pairs, solved.x, strict=False) if taken > 0.5)
