"""Every way that a plan can go, with failures as branches. Tasks, robots and resources are numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from crewplan.safety.logic.graph import States
from crewplan.safety.logic.model import MOST_STATES, Model, Relation, explore
from crewplan.safety.logic.relations import Attempt, SameView

WAITING, COMMITTED, CLAIMED, ACCEPTED = range(4)


@dataclass(frozen=True)
class Task:
    #: The first of these that has not broken down takes it.
    candidates: tuple[int, ...]
    after: tuple[int, ...] = ()
    resource: int | None = None
    #: Whether a claim that it is done is checked before it is accepted.
    checked: bool = False
    #: Robots that could do it, but are not in the plan.
    reserves: tuple[int, ...] = ()


@dataclass(frozen=True)
class Draft:
    """A plan's shape. It holds no names, so plans of one shape share their verdicts."""

    tasks: tuple[Task, ...]
    #: The robots that may claim falsely.
    untrusted: frozenset[int] = frozenset()
    #: The resources that one task at a time may take.
    locks: frozenset[int] = frozenset()
    #: Whether a robot with a strike is always checked.
    strike_rule: bool = True
    #: How many things can go wrong.
    faults: int = 1


class Progress(NamedTuple):
    stage: int = WAITING
    owner: int = -1
    done: bool = False


class Situation(NamedTuple):
    tasks: tuple[Progress, ...]
    faults: int
    down: frozenset[int] = frozenset()
    strikes: frozenset[int] = frozenset()


class Event(NamedTuple):
    what: Literal["commit", "succeed", "fail", "drop", "false_claim", "reject", "accept"]
    robot: int
    task: int


class PlanModel:
    """Raises `TooManyStatesError`."""

    def __init__(self, draft: Draft, most: int = MOST_STATES) -> None:
        self.draft = draft
        start = Situation((Progress(),) * len(draft.tasks), draft.faults)
        self.states, self._graph = explore([start], lambda now: (then for _, then in self._moves(now)), most)
        self.model = self._labelled()

    def event(self, source: int, target: int) -> Event:
        return next(event for event, then in self._moves(self.states[source]) if then == self.states[target])

    def _moves(self, now: Situation) -> Iterator[tuple[Event, Situation]]:
        for t, (stage, robot, done) in enumerate(now.tasks):
            if stage == WAITING and (taker := self._taker(now, t)) is not None:
                yield _happen(now, Event("commit", taker, t), Progress(COMMITTED, taker))
            elif stage == COMMITTED:
                yield _happen(now, Event("succeed", robot, t), Progress(CLAIMED, robot, done=True))
                if now.faults:
                    yield _happen(now, Event("fail", robot, t), Progress())
                    yield _happen(now, Event("drop", robot, t), Progress())
                if now.faults and robot in self.draft.untrusted:
                    yield _happen(now, Event("false_claim", robot, t), Progress(CLAIMED, robot))
            elif stage == CLAIMED and not done and self._is_checked(now, t):
                yield _happen(now, Event("reject", robot, t), Progress())
            elif stage == CLAIMED:
                yield _happen(now, Event("accept", robot, t), Progress(ACCEPTED, robot, done))

    def _taker(self, now: Situation, t: int) -> int | None:
        task = self.draft.tasks[t]
        robot = next((robot for robot in task.candidates if robot not in now.down), None)
        if any(now.tasks[earlier].stage != ACCEPTED for earlier in task.after):
            return None
        for other, progress in zip(self.draft.tasks, now.tasks, strict=True):
            locked = other.resource == task.resource and task.resource in self.draft.locks
            if progress.stage in (COMMITTED, CLAIMED) and (locked or progress.owner == robot):
                return None
        return robot

    def _is_checked(self, now: Situation, t: int) -> bool:
        return self.draft.tasks[t].checked or (self.draft.strike_rule and now.tasks[t].owner in now.strikes)

    def _labelled(self) -> Model:
        """A task stands as its own creditor: whoever needs it. The coordinator is the truster."""
        graph, states = self._graph, self.states
        stages, owners, done = np.array([state.tasks for state in states]).transpose(2, 1, 0)
        atoms: dict[str, States] = {
            "all_accepted": (stages == ACCEPTED).all(axis=0),
            "goal": ((stages == ACCEPTED) & (done == 1)).all(axis=0),
            "dead_end": graph.only(graph.sources[graph.sources == graph.targets]),
        }
        social: dict[tuple[str, ...], Relation] = {}
        trust: dict[tuple[str, ...], Relation] = {}
        for robot in {robot for task in self.draft.tasks for robot in task.candidates}:
            atoms[f"strike_r{robot}"] = np.array([robot in state.strikes for state in states])
            trust["team", f"r{robot}"] = SameView(graph, atoms[f"strike_r{robot}"])
        for t, task in enumerate(self.draft.tasks):
            is_open = (stages[t] == COMMITTED) | (stages[t] == CLAIMED)
            atoms |= {
                f"waiting_t{t}": stages[t] == WAITING,
                f"committed_t{t}": stages[t] == COMMITTED,
                f"open_t{t}": is_open,
                f"done_t{t}": done[t] == 1,
                f"unchecked_t{t}": ~np.array([self._is_checked(state, t) for state in states]),
            }
            for robot in task.candidates:
                owns = owners[t] == robot
                atoms[f"committed_t{t}_r{robot}"] = owns & (stages[t] == COMMITTED)
                atoms[f"claimed_t{t}_r{robot}"] = owns & (stages[t] == CLAIMED)
                social[f"r{robot}", f"t{t}"] = Attempt(graph, owns & is_open, stages[t] == ACCEPTED)
        return Model(graph, [0], atoms, social, trust)


def _happen(now: Situation, event: Event, progress: Progress) -> tuple[Event, Situation]:
    what, robot, t = event
    return event, Situation(
        (*now.tasks[:t], progress, *now.tasks[t + 1 :]),
        now.faults - (what in ("fail", "drop", "false_claim")),
        now.down | {robot} if what == "drop" else now.down,
        now.strikes | {robot} if what in ("fail", "reject") else now.strikes,
    )
