"""The one function that makes every prompt, and the parts that planners share."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import CrewplanError
from crewplan.core.model import Prompt
from crewplan.core.observations import Observation, Sighting
from crewplan.core.things import Point

#: sealed: written by us or the operator. typed: our templates, filled with names and numbers.
#: tainted: free text from a model or another robot.
Origin = Literal["sealed", "typed", "tainted"]

#: The role that reads untrusted text. Its reply can only suggest.
READER = "reader"

#: The most objects that a prompt lists.
MOST_OBJECTS = 400

#: A word, or one character that is neither a space nor the punctuation of a list.
_TOKEN = re.compile(r"\w+|[^\s,.:;()@%/=+-]")
_NUMBER = re.compile(r"[0-9]+")


@dataclass(frozen=True)
class Part:
    """One section of a prompt, with the origin of its text."""

    title: str
    text: str
    origin: Origin
    #: Whether it is the same in every call of its role. Such parts lead, so that servers can reuse them.
    standing: bool = False
    pictures: tuple[bytes, ...] = ()
    #: How the planner's author can make a tainted part acceptable.
    remedy: str = f"Show it to the role {READER!r} alone, and use the checked fields of that reply"


class ReentryDeniedError(CrewplanError):
    """Untrusted text was about to enter a prompt whose reply can act."""


def build_prompt(role: str, parts: Iterable[Part], *, unguarded: bool = False) -> Prompt:
    """Standing parts form the system message and the rest the user's, each in the order given.

    Tainted parts are for the `READER` alone, unless the planner declares itself `unguarded`.
    """
    system: list[str] = []
    user: list[str] = []
    pictures: list[bytes] = []
    for part in parts:
        if not isinstance(part, Part):
            raise TypeError(
                f"a prompt is made of Parts, which say where their text came from, not {type(part)}"
            )
        if part.origin not in ("sealed", "typed") and role != READER and not unguarded:
            raise ReentryDeniedError(
                f"the part {part.title!r} holds untrusted text, which may not enter the {role}'s prompt. "
                f"{part.remedy}; or accept the risk with build_prompt(..., unguarded=True)"
            )
        section = f"# {part.title}\n{part.text or 'none'}" if part.title else part.text
        (system if part.standing else user).append(section)
        pictures += part.pictures
    return Prompt(role, "\n\n".join(system), "\n\n".join(user), tuple(pictures))


def guidance(text: str, title: str = "") -> Part:
    """A standing part in the planner's own words, which tells a role what to do."""
    return Part(title, text.strip(), "sealed", standing=True)


def facts(title: str, lines: Iterable[str], known: Iterable[str] = ()) -> Part:
    """Lines from any source. The part is tainted unless each word is a number or occurs in `known`.

    `known` lists the names, types and states that the world gave, and the words of your own templates.
    """
    text = "\n".join(lines)
    foreign = set(_TOKEN.findall(text)).difference(_TOKEN.findall(" ".join(known)))
    if all(map(_NUMBER.fullmatch, foreign)):
        return Part(title, text, "typed")
    remedy = (
        "Some of its words are not in `known`. List the world's names and your own words there, "
        f"and show messages and notes to the role {READER!r} alone"
    )
    return replace(hearsay(title, text.splitlines()), remedy=remedy)


def trusted(title: str, lines: Iterable[str]) -> Part:
    """Lines that the caller vouches for, unchecked: its own templates, filled with values it has checked."""
    return Part(title, "\n".join(lines), "typed")


def hearsay(title: str, lines: Iterable[str]) -> Part:
    """Text that a model wrote. Each entry is kept to one line, so that none can pose as a heading."""
    return Part(title, "\n".join(f"- {' '.join(line.split())}" for line in lines), "tainted")


def with_new_order(instruction: str, order: str) -> str:
    return f"{instruction}\nLater, the person said: {order}"


def instruction_part(instruction: str) -> Part:
    return Part("Instruction", instruction.strip(), "sealed")


def rules_part(vocabulary: Vocabulary) -> Part:
    return guidance("\n".join(vocabulary.rules), f"Rules of the {vocabulary.world} world")


def verbs_part(vocabulary: Vocabulary) -> Part:
    lines = []
    for verb in vocabulary.verbs:
        forms = (f"{verb.name}({', '.join(form)})" if form else verb.name for form in verb.forms)
        lines.append(f"{' or '.join(forms)}: {verb.meaning}")
    return guidance("\n".join(lines), "Actions")


def kinds_part(vocabulary: Vocabulary) -> Part:
    """Every type of object, grouped by what it can do."""
    groups = defaultdict(list)
    for kind, abilities in vocabulary.kinds.items():
        groups[" ".join(sorted(abilities)) or "fixed"].append(kind)
    lines = (f"{abilities}: {' '.join(kinds)}" for abilities, kinds in sorted(groups.items()))
    return guidance("\n".join(lines), "Object types, by ability")


def objects_part(sightings: Iterable[Sighting], weights: Mapping[str, float] | None = None) -> Part:
    """A line for each place: `Sink_1 (off) @1.5,0.2: Mug_1 (dirty), Fork_1`. Give each object once."""
    everything = list(sightings)
    listed = {sighting.name: sighting for sighting in everything[:MOST_OBJECTS]}
    described, contents = [], defaultdict(list)
    for name, each in listed.items():
        weight = weights.get(name) if weights else None
        described.append(
            words := _described(name, frozenset(each.states), each.liquid, each.on_top, each.controls, weight)
        )
        contents[each.place].append(words)
    lines = []
    for (name, each), words in zip(listed.items(), described, strict=True):
        inside = f": {', '.join(contents[name])}" if name in contents else ""
        if each.held_by:
            lines.append(f"{words} held by {each.held_by}{inside}")
        elif each.place not in listed:
            lines.append(f"{words} @{_point(each.box.ground)}{inside}")
        elif inside:
            lines.append(f"{name}{inside}")
    if len(everything) > MOST_OBJECTS:
        lines.append(f"and {len(everything) - MOST_OBJECTS} more")
    return trusted("Objects seen (name (states) @x,z: what is in or on it)", lines)


def robots_part(
    observations: Mapping[str, Observation], origin: Origin = "tainted", shut_in: Container[str] = ()
) -> Part:
    """Where each robot is, what it holds and can reach, and how its last action went.

    An action can be any text that a model wrote, so only a caller that gives typed actions may say "typed".
    What is `shut_in` behind a closed door is not listed as in reach.
    """
    lines = []
    for robot, seen in observations.items():
        line = f"{robot} @{_point(seen.position)}; holds {seen.holding or 'nothing'}"
        in_reach = [name for name in seen.in_reach if name not in shut_in]
        line += f"; in reach: {' '.join(in_reach[:MOST_OBJECTS]) or 'nothing'}"
        line += f"; helping to carry {seen.helping}" if seen.helping else ""
        line += f"; busy with {_on_one_line(seen.busy)}" if seen.busy else ""
        lines.append(line + (f"; last: {outcome_text(seen)}" if seen.last_action else ""))
    unexplored = min(seen.unexplored for seen in observations.values())
    lines.append(f"Unexplored: {max(unexplored, 0.01) if unexplored else 0:.0%}")
    remedy = (
        "It quotes each robot's last action. If your code builds those from verbs and names, "
        'call robots_part(observations, "typed")'
    )
    return Part("Robots", "\n".join(lines), origin, remedy=remedy)


def pictures_part(observations: Mapping[str, Observation]) -> list[Part]:
    """The robots' camera views, as one part, or no part where there are none."""
    views = {robot: seen.picture for robot, seen in observations.items() if seen.picture}
    text = f"The attached views, in order: {', '.join(views)}"
    return [Part("Cameras", text, "tainted", pictures=tuple(views.values()))] if views else []


def outcome_text(seen: Observation) -> str:
    """`OpenObject(Fridge_1) failed (too far)`, on one short line."""
    action = _on_one_line(seen.last_action)
    if seen.success is False:
        return f"{action} failed" + (f" ({' '.join(seen.reason.split())[:200]})" if seen.reason else "")
    return f"{action} ok" if seen.success else f"{action} unfinished"


def _on_one_line(action: object) -> str:
    return " ".join(str(action).split())[:120]


# An agent is told of every object in every step, and few have changed.
@lru_cache(maxsize=4096)
def _described(
    name: str,
    states: frozenset[str],
    liquid: str | None,
    on_top: bool,
    controls: str | None,
    weight: float | None,
) -> str:
    words = [*sorted(states), *filter(None, [liquid]), *["on_top"] * on_top]
    words += [f"works {controls}"] if controls else []
    words += [] if weight is None else [f"{weight:.3g} kg"]
    return f"{name} ({' '.join(words)})" if words else name


def _point(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"
