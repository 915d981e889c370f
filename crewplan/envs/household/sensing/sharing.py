"""How knowledge passes between the robots of a decentralised run: only with a message that arrives."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import NamedTuple

from pydantic import BaseModel

from crewplan.core.observations import Message, Sighting
from crewplan.envs.household.sensing.knowledge import Memory, OwnKnowledge
from crewplan.envs.household.sensing.survey import Coverage
from crewplan.envs.radio import LONGEST_DELAY

_WORD = re.compile(r"\w+")


class _Sent(NamedTuple):
    step: int
    message: Message
    memories: dict[str, Memory]
    coverage: Coverage | None


class Sharing:
    """A message passes on the things that it names and, if it has data, where its sender has looked."""

    def __init__(self, knowledge: Mapping[str, OwnKnowledge]) -> None:
        self.knowledge = knowledge
        #: By identity, since a planted message may equal a real one.
        self._on_air: dict[int, _Sent] = {}
        #: As of each robot's last observation, from which its planner wrote the next message.
        self._coverage: dict[str, Coverage] = {}

    def send(self, step: int, messages: Iterable[Message]) -> None:
        """Note what the senders knew. Call it before they take in the step's sights."""
        self._on_air = {key: sent for key, sent in self._on_air.items() if step <= sent.step + LONGEST_DELAY}
        for message in messages:
            words = _WORD.findall(" ".join(dict.fromkeys(_texts([message.text, message.data]))).casefold())
            coverage = None if message.data is None else self._coverage[message.sender]
            memories = self.knowledge[message.sender].recall(words)
            self._on_air[id(message)] = _Sent(step, message, memories, coverage)

    def deliver(self, heard: Mapping[str, Iterable[Message]]) -> None:
        for robot, messages in heard.items():
            own = self.knowledge[robot]
            for sent in filter(None, (self._on_air.get(id(message)) for message in messages)):
                own.learn(sent.memories)
                if sent.coverage:
                    own.survey.add_coverage(sent.coverage)
            self._coverage[robot] = own.survey.coverage()


def _texts(waiting: list[object]) -> Iterator[str]:
    """Yield the strings in some data, through lists, tuples, sets, mappings, dataclasses and models."""
    passed: dict[int, object] = {}
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, Sighting):
            yield from filter(None, (item.name, item.place, item.cut_from, item.controls))
        elif id(item) not in passed:
            passed[id(item)] = item
            if isinstance(item, list | tuple):
                waiting += reversed(item)
            elif isinstance(item, set | frozenset):
                waiting += sorted(item, key=repr)  # A set's own order differs from run to run.
            elif isinstance(item, Mapping):
                waiting += item.items()
            elif isinstance(item, BaseModel):
                waiting += vars(item).values()
            elif is_dataclass(item):
                waiting += (getattr(item, field.name, None) for field in fields(item))
