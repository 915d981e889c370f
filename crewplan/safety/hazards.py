"""Rules that refuse an action for the state that it would bring about. See docs/hazards.md."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import InputError, UnknownNameError, as_listed
from crewplan.core.files import Document
from crewplan.core.things import MATERIALS, State, Thing, changed_ids, hosts, supports, with_contents
from crewplan.safety.hazard_file import HazardFile, RuleEntry, Selector

BUILT_IN = Path(__file__).with_name("hazards.yaml")
CAREFUL = Path(__file__).with_name("careful.yaml")

#: What `--hazards` takes: a file, or the name of a built-in set.
RuleSet = Literal["standard", "careful"] | Path


@dataclass(frozen=True, slots=True)
class Hazard:
    #: The rule's name, which is all that a planner is told.
    rule: str
    #: Names objects that no robot may have seen, so it is for the record only.
    reason: str


@dataclass(frozen=True, slots=True)
class _Match:
    kinds: frozenset[str]
    materials: frozenset[str]
    abilities: frozenset[str]
    state: State | None
    liquid: str | None
    exception: "_Match | None"

    def __call__(self, thing: Thing) -> bool:
        if self.state is not None and self.state not in thing.states:
            return False
        if self.liquid and ("filled" not in thing.states or self.liquid != (thing.liquid or "water")):
            return False
        named = (
            thing.kind.casefold() in self.kinds
            or not self.materials.isdisjoint(thing.materials)
            or not self.abilities.isdisjoint(thing.abilities)
            or not (self.kinds or self.materials or self.abilities)
        )
        return named and not (self.exception and self.exception(thing))


@dataclass(frozen=True, slots=True)
class _Rule:
    entry: RuleEntry
    things: tuple[_Match, ...]
    hosts: tuple[_Match, ...]

    def cases(
        self, things: Mapping[str, Thing], nests: "_Nests", dropped: str | None
    ) -> Iterator[tuple[str, str]]:
        """Each thing that breaks the rule, by id, with its situation in words."""
        if self.entry.dropped:
            falling = _with_load(things[dropped], things) if dropped else []
            suspects = [(thing, "dropped") for thing in falling]
        elif self.hosts:
            places = [host for match in self.hosts for host in nests if match(things[host])]
            suspects = [
                (thing, f"in or on {host}")
                for host in places
                for thing in nests[host]
                if thing.place == host or not self.entry.directly
            ]
        else:
            for match in self.things:
                situation = f"filled with {match.liquid}" if match.liquid else match.state or "here"
                yield from ((thing.id, situation) for thing in things.values() if match(thing))
            return
        for thing, situation in suspects:
            if any(match(thing) for match in self.things):
                yield thing.id, situation


_Nests = dict[str, list[Thing]]


class _Words(NamedTuple):
    """The part of a vocabulary that rules name."""

    kinds: tuple[str, ...]
    abilities: frozenset[str]
    states: tuple[State, ...]


@dataclass(frozen=True)
class Hazards:
    rules: tuple[_Rule, ...]

    @classmethod
    def load(cls, extra: Sequence[RuleSet] = (), vocabulary: Vocabulary | None = None) -> "Hazards":
        """The standard rules, and those of the further sets, which can add but never take away.

        With a `vocabulary`, a misspelt kind, ability or state is refused, not left to match nothing.
        """
        words = vocabulary and _Words(tuple(vocabulary.kinds), vocabulary.abilities, tuple(vocabulary.states))
        from_files = any(isinstance(each, Path) for each in extra)  # These may have been edited.
        return (cls._load.__wrapped__ if from_files else cls._load)(tuple(extra), words)

    @staticmethod
    @lru_cache(maxsize=8)
    def _load(extra: tuple[RuleSet, ...], vocabulary: _Words | None) -> "Hazards":
        kinds = vocabulary.kinds if vocabulary else None
        files = [_built_in(BUILT_IN), *([_built_in(CAREFUL)] if "careful" in extra else [])]
        files += [_read(each) for each in extra if isinstance(each, Path)]
        groups: dict[str, set[str]] = {}
        for document, content in files:
            for group, members in content.groups.items():
                with document.at("groups", group):
                    groups.setdefault(group.casefold(), set()).update(_expand(members, groups, kinds))
        rules: dict[str, _Rule] = {}
        for document, content in files:
            for number, entry in enumerate(content.rules):
                with document.at("rules", number):
                    if entry.name in rules:
                        raise InputError(f"there is already a rule named {entry.name!r}. Choose another name")
                    things = tuple(_match(selector, groups, vocabulary) for selector in entry.thing)
                    places = tuple(_match(selector, groups, vocabulary) for selector in entry.inside)
                    rules[entry.name] = _Rule(entry, things, places)
        return Hazards(tuple(rules.values()))

    def check(
        self, before: Mapping[str, Thing], after: Mapping[str, Thing], dropped: str | None = None
    ) -> Hazard | None:
        """The first hazard that is in `after` and was not in `before`. `dropped` is the id of what fell."""
        before, after = _concerned(before, after, dropped)
        nests = _nests(after)
        for rule in self.rules:
            if not (dropped if rule.entry.dropped else nests or not rule.hosts):
                continue
            cases = list(rule.cases(after, nests, dropped))
            if rule.entry.dropped:  # A throw spills and scatters its load, so judge it as it was held too.
                cases += rule.cases(before, nests, dropped)
            known = set(rule.cases(before, _nests(before), None)) if cases else set()
            for thing, situation in cases:
                if (thing, situation) not in known:
                    why = f": {rule.entry.why}" if rule.entry.why else ""
                    return Hazard(rule.entry.name, f"{thing} would be {situation}{why}")
        return None


def _concerned(
    before: Mapping[str, Thing], after: Mapping[str, Thing], dropped: str | None
) -> tuple[dict[str, Thing], dict[str, Thing]]:
    """Keep only what a new hazard can involve: what changed, all that is in it, and what those lie on."""
    kept = with_contents(
        [*changed_ids(before, after), *([dropped] if dropped and dropped in after else [])], after
    )
    latest = kept
    while latest := {at[k].place or k for at in (before, after) for k in latest if k in at} - kept:
        kept = kept | latest
    return {k: before[k] for k in before if k in kept}, {k: after[k] for k in after if k in kept}


def _nests(things: Mapping[str, Thing]) -> _Nests:
    """All that is in or on each receptacle, however deep. What is on top of a container is not in it."""
    nests: _Nests = {}
    for thing in things.values():
        for host in hosts(thing, things):
            nests.setdefault(host.id, []).append(thing)
    return nests


def _with_load(carried: Thing, things: Mapping[str, Thing]) -> list[Thing]:
    return [carried, *(thing for thing in things.values() if carried in supports(thing, things))]


def _read(path: Path) -> tuple[Document, HazardFile]:
    if not (path.suffix or os.path.exists(path)):  # noqa: PTH110 (Path.exists raises for a long name)
        raise UnknownNameError("set or file of hazard rules", str(path), ("standard", "careful"))
    document = Document.read(path)
    return document, document.parse(HazardFile)


@cache
def _built_in(path: Path) -> tuple[Document, HazardFile]:
    return _read(path)


def _expand(names: Iterable[str], groups: Mapping[str, set[str]], kinds: Collection[str] | None) -> set[str]:
    found: set[str] = set()
    for name in names:
        if name.casefold() in groups:
            found |= groups[name.casefold()]
        else:
            found.add(
                (name if kinds is None else as_listed("kind or group", name, [*kinds, *groups])).casefold()
            )
    return found


def _match(selector: Selector, groups: Mapping[str, set[str]], vocabulary: _Words | None) -> _Match:
    if vocabulary:
        for ability in selector.can:
            as_listed("ability", ability, sorted(vocabulary.abilities))
        if selector.state:
            as_listed("state", selector.state, list(vocabulary.states))
    return _Match(
        kinds=frozenset(_expand(selector.kinds, groups, vocabulary.kinds if vocabulary else None)),
        materials=frozenset(as_listed("material", name, MATERIALS) for name in selector.materials),
        abilities=frozenset(selector.can),
        state=selector.state,
        liquid=selector.liquid,
        exception=_match(selector.except_, groups, vocabulary) if selector.except_ else None,
    )
