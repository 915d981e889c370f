"""Choose the episodes of `--sample`: the same ones each time, spread over tiers and tasks."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

from crewplan.episodes.settings import Case

_Item = TypeVar("_Item")


def sample_episodes(cases: Sequence[Case], seeds: range, count: int) -> list[tuple[int, Case]]:
    """Choose up to `count` pairs of a seed and a case, and return them in the order of the whole run.

    Every task gets one before any gets two, and a task's scenes are used up before its next seed.
    A larger sample contains every smaller one.
    """
    tiers: defaultdict[object, defaultdict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index in sorted(range(len(cases)), key=lambda index: _rank(cases[index])):
        tiers[cases[index].tier][cases[index].task].append(index)

    def episodes(task: list[int]) -> Iterator[tuple[int, int]]:
        return ((seed, index) for seed in seeds for index in task)

    tasks = _in_turn(tier.values() for tier in tiers.values())
    return [(seed, cases[index]) for seed, index in sorted(islice(_in_turn(map(episodes, tasks)), count))]


def _rank(case: Case) -> tuple[bytes, bytes]:
    """A shuffle that depends on names alone, so that it is the same on every machine."""
    task, scene = (f"{case.task}", f"{case.task} {case.scene} {case.variant}")
    return hashlib.sha256(task.encode()).digest(), hashlib.sha256(scene.encode()).digest()


def _in_turn(groups: Iterable[Iterable[_Item]]) -> Iterator[_Item]:
    return (item for item in chain.from_iterable(zip_longest(*groups)) if item is not None)
