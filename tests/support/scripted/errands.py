"""What remains to be done, worked out afresh from each prompt."""

import math
import re
from dataclasses import dataclass
from functools import cache

from crewplan.core.things import PIECES_OF
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.planner.household.reader.reading import meaning_of
from crewplan.planner.household.search.lexicon import hiding_places, usual_places
from tests.support.scripted.situation import kind_of


@dataclass(frozen=True)
class Errand:
    """Put `thing` in one of `places`, or else bring it into `state`."""

    thing: str
    state: str | None = None
    places: tuple = ()
    #: For a look inside: the object that is missing.
    seeking: str | None = None

    def __str__(self):
        return (
            f"put {self.thing} in/on {self.places[0]}" if self.places else f"make {self.thing} {self.state}"
        )

    @classmethod
    def parse(cls, text, situation):
        if found := re.fullmatch(r"put (\w+) in/on (any )?(.+)", text):
            alike = situation.of_kinds(found[3].split(" or "))
            places = tuple(thing.name for thing in alike) if found[2] else (found[3],)
            return cls(found[1], places=places) if places else None
        if found := re.fullmatch(r"make (\w+) (\w+)|look in (\w+)", text):
            return cls(found[1] or found[3], found[2] or "open")
        return None


@cache
def steps_for(instruction):
    """The offline reader stands in for a model's grasp of language."""
    return meaning_of(instruction, VOCABULARY).steps


def kinds_in(group):
    return list(dict.fromkeys(group.kinds + group.also))


class Work:
    """The open errands, and whether the robots should look around for more."""

    def __init__(self, situation):
        self._situation = situation
        steps = steps_for(situation.instruction)
        self.errands = []
        self._incomplete = False
        for subtask in steps:
            for thing in self._objects(subtask):
                busy = any(errand.thing == thing.name for errand in self.errands)
                if not busy and (errand := self._errand(subtask, thing)):
                    self.errands.append(errand)
        self.explore = self._incomplete and not situation.explored
        stay_open = any(subtask.state == "open" for subtask in steps)
        doors = [] if stay_open else situation.of_kinds(["Fridge", "Drawer", "Cabinet", "Microwave"])
        #: For when all else is done.
        self.closing = [Errand(door.name, "closed") for door in doors if "open" in door.states]

    @property
    def remaining(self):
        return self.errands or ([] if self.explore else self.closing)

    def _objects(self, subtask):
        group, situation = subtask.what, self._situation
        kinds = kinds_in(group)
        things = situation.of_kinds(kinds)
        if not isinstance(group.count, int):
            self._incomplete = True
            if group.on is not None:
                sources = self._places(group.on)[:1]
                return [thing for thing in things if thing.held or thing.place in sources]
            self._look_inside(kinds, only=("Fridge",), seeking="Fridge_1")
            return things
        cut = subtask.state == "sliced" and situation.of_kinds([PIECES_OF.get(kind) for kind in kinds])
        if len(things) < group.count and not cut:
            self._incomplete = True
            self._look_inside(kinds, seeking=f"{kinds[0]}_1")
        if things and things[0].kind != kinds[0] and not situation.explored:
            self._incomplete = True
            return []
        return [] if cut else things[: group.count]

    def _look_inside(self, kinds, seeking, only=None):
        if self._situation.explored:
            likely = dict.fromkeys(place for kind in kinds for place in hiding_places(kind))
            hosts = self._situation.of_kinds([kind for kind in likely if only is None or kind in only])
            taken = self._situation.searched | {errand.thing for errand in self.errands}
            shut = [host.name for host in hosts if "closed" in host.states and host.name not in taken]
            self.errands += [Errand(name, "open", seeking=seeking) for name in shut]

    def _errand(self, subtask, thing):
        if subtask.do == "make":
            is_able = subtask.state in ("sliced", "broken") or thing.states
            return (
                Errand(thing.name, subtask.state) if is_able and subtask.state not in thing.states else None
            )
        if subtask.to is not None:
            places = self._places(subtask.to)
        else:
            places = self._usual_places(thing, subtask.what)
        if places and not set(places) & set(self._situation.supports(thing.name)):
            return Errand(thing.name, places=tuple(places))
        return None

    def _usual_places(self, thing, group):
        self._incomplete = True
        sources = [] if group.on is None else self._places(group.on)[:1]
        places = self._situation.of_kinds(usual_places(thing.kind)) if self._situation.explored else []
        places = [place.name for place in places if place.name not in sources]
        refused = {name for verb, name in self._situation.failures if verb == "PutObject"}
        best = next((kind_of(place) for place in places if place not in refused), None)
        return [place for place in places if kind_of(place) == best]

    def _places(self, group):
        """The likeliest first, and only of one type."""
        situation = self._situation
        things = situation.of_kinds(kinds_in(group))
        if not things or group.which or things[0].kind != group.kinds[0]:
            self._incomplete = True
            if not situation.explored:
                return []
        names = [thing.name for thing in things if thing.kind == things[0].kind]
        if group.which == "middle":
            spots = zip(*(thing.at for thing in situation.things.values() if thing.at), strict=True)
            middle = [(min(along) + max(along)) / 2 for along in spots]
            names.sort(key=lambda name: math.dist(situation.position(name), middle))
        return names
