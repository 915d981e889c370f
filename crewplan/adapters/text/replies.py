"""Read an agent's reply as the wording of each robot's action."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from crewplan.core.actions import Action
from crewplan.core.text import printable

LONGEST_REPLY = 100_000
_LONGEST_ANSWER = 500
_MOST_OBJECTS_TRIED = 200
_ANSWER = "answer"


@dataclass(frozen=True)
class Reply:
    wordings: dict[str, str] = field(default_factory=dict)
    #: What the agent answers, where the instruction is a question.
    answer: str | None = None
    #: What could not be read, in words for the agent.
    fault: str | None = None


def read_reply(reply: object, robots: Sequence[str]) -> Reply:
    """Read a mapping, or text with JSON or `Alice: Explore` lines. Whatever else it is, this never raises."""
    if isinstance(reply, str):
        if len(reply) > LONGEST_REPLY:
            return Reply(fault=f"the reply has more than {LONGEST_REPLY:,} characters")
        reply = _entries_in(reply.rpartition("</think>")[2].strip(), robots)
    if not isinstance(reply, Mapping) or not reply:
        return Reply(
            fault=f'no action was found. Write {{"{robots[0]}": "Explore"}}, with a key for each robot'
        )
    if isinstance(inner := reply.get("actions"), Mapping):
        reply = {**inner, _ANSWER: reply.get(_ANSWER, inner.get(_ANSWER))}
    named, wordings, answer, faults = {robot.casefold(): robot for robot in robots}, {}, None, []
    for key, value in reply.items():
        name = str(key).strip().casefold()
        if name == _ANSWER:
            answer = None if value is None else printable(str(value)[:_LONGEST_ANSWER])
        elif name not in named:
            faults.append(f"there is no robot {printable(str(key)[:40])!r}; the team is {', '.join(robots)}")
        elif isinstance(value, str | Action):
            text = str(value)
            wordings[named[name]] = text if text.isprintable() else printable(text)
        else:
            faults.append(f"{named[name]}'s action should be text")
    return Reply(wordings, answer, "; ".join(faults[:3]) or None)


def _entries_in(text: str, robots: Sequence[str]) -> Mapping[str, object]:
    keys = {"actions", _ANSWER, *(robot.casefold() for robot in robots)}
    fitting = [each for each in _objects_in(text) if keys & {key.casefold() for key in each}]
    if fitting:
        return fitting[-1]
    names = "|".join(map(re.escape, (*robots, _ANSWER)))
    # A robot's name opens a line or follows a separator, with any of Markdown's or Python's marks round it.
    label = rf"(?:^|[,;{{])[-*`'\" \t]{{0,8}}({names})[*`'\"]{{0,4}} ?:"
    _, *parts = re.split(label, text, flags=re.IGNORECASE | re.MULTILINE)
    actions = (rest.strip().partition("\n")[0].strip("*`'\"},; ") for rest in parts[1::2])
    if lines := dict(zip(parts[::2], actions, strict=True)):
        return lines
    if text and "\n" not in text and (len(robots) == 1 or text.strip(".`*").casefold() == "done"):
        return dict.fromkeys(robots, text)
    return {}


def _objects_in(text: str) -> Iterator[dict[str, object]]:
    decoder, at = json.JSONDecoder(), 0
    for _ in range(_MOST_OBJECTS_TRIED):
        if (at := text.find("{", at)) < 0:
            return
        try:
            found, at = decoder.raw_decode(text, at)
            yield found
        except (ValueError, RecursionError):
            at += 1
