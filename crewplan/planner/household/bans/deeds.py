"""All that an action would do, in the words of bans."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crewplan.core.actions import Action
from crewplan.core.briefing import Verb, Vocabulary
from crewplan.core.goals.bans import MOVE, PUT, TOUCH
from crewplan.core.goals.deeds import deed_of
from crewplan.core.observations import Sighting
from crewplan.core.things import HOLLOW
from crewplan.geometry.relations import NEXT_TO, gap
from crewplan.planner.belief import Belief
from crewplan.planner.household.bans.rules import becoming

#: What running water or a coffee machine does to a thing, by the state that it leaves.
_SOAKED = {"clean": "clean", "filled": "fill"}


class Deed(NamedTuple):
    do: str
    thing: Sighting
    #: For a put: what the thing comes to lie in or on, and how.
    place: Sighting | None = None
    relation: str = "in"


class Deeds:
    def __init__(self, belief: Belief, vocabulary: Vocabulary) -> None:
        self._belief, self._vocabulary = belief, vocabulary
        self._verbs = {verb.name: verb for verb in vocabulary.verbs}

    def word_for(self, action: Action) -> str | None:
        return deed_of(verb) if (verb := self._verbs.get(action.verb)) else None

    def of(self, action: Action, held: str | None) -> Iterator[Deed]:
        """For a robot that holds `held`."""
        belief, do = self._belief, self.word_for(action)
        if do is None:
            return
        name = action.args[0] if action.args else next((t.name for t in belief.of_kinds(["Floor"])), "")
        if (target := belief.things.get(name) or belief.missing.get(name)) is None:
            return
        load = self._with_contents(belief.things[held]) if held and held in belief.things else []
        if do == PUT:
            yield from self._of_put(action.verb, target, load)
        elif do == MOVE:
            yield from (Deed(do, thing) for thing in self._with_contents(target))
        else:
            yield from self._of_change(self._verbs[action.verb], do, target, action.args[1:])
            if do == "pour" and load:
                yield from (Deed(do, load[0]), Deed(becoming("empty"), load[0]))
                yield from (Deed(becoming("filled", liquid), target) for liquid in (None, load[0].liquid))

    def _of_put(self, verb: str, target: Sighting, load: list[Sighting]) -> Iterator[Deed]:
        belief = self._belief
        around = belief.supports(target.name) if target.name in belief.things else []
        if verb == "PutNextTo":
            yield from (Deed(PUT, thing, target, "next_to") for thing in load[:1])
            hosts = around
        else:
            hosts = [target, *around]
            beside = (t for t in belief.things.values() if t.place == target.name or _adjoins(t, target))
            yield from (Deed(PUT, thing, mark, "next_to") for mark in beside for thing in load[:1])
        yield from (Deed(TOUCH, host) for host in hosts[:1])
        for host in hosts:
            inside = host.kind in HOLLOW and not (verb == "PutOnTop" and host is target)
            yield from (Deed(PUT, thing, host, "inside" if inside else "on_top") for thing in load)
            if verb != "PutOnTop":
                yield from self._treating(host, load, running="on" in host.states)

    def _of_change(self, verb: Verb, do: str, target: Sighting, extra: tuple[str, ...]) -> Iterator[Deed]:
        worked = self._belief.things.get(target.controls or "", target)
        words = words_for(do, target.kind, verb.makes)
        words += [becoming("filled", extra[0] if extra else "water")] if verb.makes == "filled" else []
        yield from (Deed(word, thing) for word in words for thing in (target, worked))
        if verb.makes == "on" and worked.name in self._belief.things:
            yield from self._treating(worked, self._belief.contents(worked.name), running=True)

    def _treating(self, host: Sighting, things: Iterable[Sighting], running: bool) -> Iterator[Deed]:
        """Yield what an appliance does to the things in it."""
        for treatment in self._vocabulary.treatments:
            if host.kind not in treatment.hosts or (treatment.host_state == "on" and not running):
                continue
            for thing in things:
                if treatment.takes(thing.kind, thing.abilities) and treatment.needs in (None, *thing.states):
                    for state in treatment.makes:
                        yield from (
                            Deed(becoming(state, liquid), thing) for liquid in (None, treatment.liquid)
                        )
                        yield from [Deed(_SOAKED[state], thing)] if state in _SOAKED else []

    def _with_contents(self, thing: Sighting) -> list[Sighting]:
        return [thing, *self._belief.contents(thing.name)]


def words_for(do: str, kind: str, state: str | None) -> list[str]:
    """Return the words for a change of state. To crack an egg is both to slice it and to break it."""
    if kind == "Egg" and do in ("slice", "break"):
        return ["slice", "break", becoming("sliced"), becoming("broken")]
    return [do, becoming(state)] if state else [do]


def _adjoins(fixture: Sighting, place: Sighting) -> bool:
    is_fixture = fixture is not place and fixture.place is None and "pickup" not in fixture.abilities
    return is_fixture and gap(fixture.box, place.box) <= NEXT_TO
