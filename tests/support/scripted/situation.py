"""A prompt, read back into objects and robots. The scripted model knows nothing else about an episode."""

import re
from dataclasses import dataclass

_NAME = r"[A-Za-z]+_\d+"
_DESCRIBED = re.compile(rf"({_NAME})(?: \(([\w ]+)\))?")
_POINT = re.compile(r"@(-?[\d.]+),(-?[\d.]+)")
_ROBOT = re.compile(r"(\w+) (@\S+); holds (\w+); in reach: ([^;]*)")


@dataclass
class Thing:
    name: str
    states: tuple
    place: str | None = None
    held: bool = False
    at: tuple | None = None

    @property
    def kind(self):
        return kind_of(self.name)


@dataclass
class Robot:
    name: str
    at: tuple
    holding: str | None
    reach: list


def kind_of(name):
    return name.rpartition("_")[0]


class Situation:
    def __init__(self, user_message):
        self._sections = dict(re.findall(r"^# (.*)\n((?:(?!# ).+\n?)*)", user_message, re.MULTILINE))
        self.instruction = " ".join(self.lines("Instruction"))
        self.team = " ".join(self.lines("Team")).split()
        self.things = {}
        # What the robot has seen for itself overrides what it was told.
        told = [line for message in self.lines("Dialogue") for line in message.partition(": ")[2].split("; ")]
        for line in told + self.lines("Objects seen"):
            self._read_place(line)
        self.robots = [
            Robot(found[1], _point(found[2]), None if found[3] == "nothing" else found[3], found[4].split())
            for found in map(_ROBOT.match, self.lines("Robots"))
            if found
        ]
        self.explored = "Unexplored: 0%" in self.lines("Robots")
        self.failures = re.findall(rf"(\w+)\(({_NAME})\) failed", user_message)
        opened = re.findall(rf"(?:Open|Close)Object\(({_NAME})\) ok", user_message)
        last_use = {
            name: verb for verb, name in re.findall(rf"(Open|Close|Put)Object\(({_NAME})\) ok", user_message)
        }
        self.just_closed = {name for name, verb in last_use.items() if verb == "Close"}
        self.searched = {*opened, *(thing.place for thing in self.things.values())}

    def has(self, title):
        return any(heading.startswith(title) for heading in self._sections)

    def lines(self, title):
        text = next((text for heading, text in self._sections.items() if heading.startswith(title)), "")
        return [line.removeprefix("- ") for line in text.splitlines() if line != "none"]

    def of_kinds(self, kinds):
        """In the order of the kinds, and then by number."""
        things = sorted(self.things.values(), key=lambda thing: int(thing.name.rpartition("_")[2]))
        return [thing for kind in kinds for thing in things if thing.kind == kind]

    def supports(self, name):
        found = []
        while name in self.things and (name := self.things[name].place) and name not in found:
            found.append(name)
        return found

    def position(self, name):
        chain = [self.things[each] for each in (name, *self.supports(name)) if each in self.things]
        return next((thing.at for thing in chain if thing.at), (0, 0))

    def _read_place(self, line):
        head, _, contents = line.partition(": ")
        if not (host := _DESCRIBED.match(head)):
            return
        if head != host[1]:
            states = tuple((host[2] or "").split())
            self.things[host[1]] = Thing(host[1], states, held=" held by " in head, at=_point(head))
        for name, states in _DESCRIBED.findall(contents):
            self.things[name] = Thing(name, tuple(states.split()), place=host[1])


def _point(text):
    found = _POINT.search(text)
    return found and (float(found[1]), float(found[2]))
