"""Choosing the object of each label, so that as much of a goal holds as can."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

#: One way to bind the labels of one clause, and the share of that clause which then holds.
Option = tuple[tuple[tuple[str, str | None], ...], float]


@lru_cache(maxsize=256)
def best_binding(clauses: tuple[tuple[Option, ...], ...]) -> dict[str, str | None]:
    """Take at most one option of each clause, so that no label has two objects and no object two labels.

    That is a matching with side constraints, which HiGHS solves exactly as an integer program.
    """
    favourites = {pair for options in clauses if options for pair in max(options, key=lambda o: o[1])[0]}
    objects = [key for _, key in favourites if key]
    if len(dict(favourites)) == len(favourites) and len(set(objects)) == len(objects):
        return dict(favourites)

    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import coo_array

    pairs = list(dict.fromkeys(pair for options in clauses for chosen, _ in options for pair in chosen))
    gains = [0.0] * len(pairs)
    #: Each row is a sum of signed variables: at most 1, or at most 0 where it ties options to a pair.
    rows: defaultdict[tuple[object, ...], list[tuple[int, int]]] = defaultdict(list)
    column_of = {pair: column for column, pair in enumerate(pairs)}
    for (label, key), column in column_of.items():
        rows["label", label].append((column, 1))
        rows["object", key or (label,)].append((column, 1))
    for index, options in enumerate(clauses):
        for chosen, share in options:
            rows["clause", index].append((len(gains), 1))
            for pair in chosen:
                rows.setdefault(("tie", index, pair), [(column_of[pair], -1)]).append((len(gains), 1))
            gains.append(share)
    row, columns, signs = np.array([(n, *entry) for n, each in enumerate(rows.values()) for entry in each]).T
    limits = LinearConstraint(coo_array((signs, (row, columns))), ub=[name[0] != "tie" for name in rows])
    solved = milp(
        -np.array(gains),
        constraints=limits,
        integrality=[1] * len(gains),
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    assert solved.x is not None  # Taking no option is always allowed.
    return dict(pair for pair, taken in zip(pairs, solved.x, strict=False) if taken > 0.5)
