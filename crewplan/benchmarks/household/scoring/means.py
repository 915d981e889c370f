"""Whether a room has the tools, taps, appliances and liquids that the rules ask for."""

from collections.abc import Iterator, Mapping

from crewplan.core.briefing import Treatment, Vocabulary
from crewplan.core.things import BASINS, HOLDERS, PIECES_OF, State, Thing
from crewplan.envs.household.effects import liquid_in

#: The names of things, any one of which would help. Empty where nothing is lacking.
Lack = tuple[str, ...]


class Means:
    def __init__(self, things: Mapping[str, Thing], vocabulary: Vocabulary) -> None:
        self._things, self._vocabulary = [each for each in things.values() if not each.cut_up], vocabulary
        switched = {thing.controls for thing in self._things}
        self._kinds = {thing.kind for thing in self._things if "broken" not in thing.states}
        self._switchable = {
            thing.kind
            for thing in self._things
            if "broken" not in thing.states and ("toggle" in thing.abilities or thing.id in switched)
        }

    def lack(self, thing: Thing, state: State, liquid: str | None = None) -> Lack:
        """Return what the room lacks for bringing a thing into a state."""
        if state in thing.states and liquid in (None, liquid_in(thing)):
            return ()
        ways = list(self._ways(thing, state, liquid))
        names = {name for way in ways for name in way}
        return tuple(sorted(names - {"appliance"} or names)) if all(ways) else ()

    def to_slice(self, kind: str) -> Lack:
        """An egg can be cracked by breaking it."""
        verb = self._vocabulary.verb_for("sliced")
        return self._one_of(verb.tools) if verb and kind != "Egg" else ()

    def _ways(self, thing: Thing, state: State, liquid: str | None) -> Iterator[Lack]:
        if state == "sliced":
            yield self.to_slice(thing.kind)
            return
        yield from self._direct_ways(thing, state, liquid)
        if state == "filled":
            yield from self._by_pouring(thing, liquid or "water")
        if state == "cooked" and "cook" not in thing.abilities and (piece := PIECES_OF.get(thing.kind)):
            for treatment in self._vocabulary.treatments_for(state, piece):
                yield self.to_slice(thing.kind) or self._for_treatment(treatment, piece)

    def _direct_ways(self, thing: Thing, state: State, liquid: str | None) -> Iterator[Lack]:
        verb, portable = self._vocabulary.verb_for(state), "pickup" in thing.abilities
        if verb and thing.kind not in verb.refuses and not (verb.tap and liquid not in (None, "water")):
            yield self._tap() if verb.tap and portable else ()
        for treatment in self._vocabulary.treatments_for(state, thing.kind, liquid) if portable else ():
            yield self._for_treatment(treatment, thing.kind)

    def _by_pouring(self, thing: Thing, liquid: str) -> Iterator[Lack]:
        vessels = [
            each for each in self._things if each.abilities >= {"pickup", "fill"} and each is not thing
        ]
        if any(liquid_in(vessel) == liquid for vessel in vessels):
            yield ()
        for vessel in vessels:
            yield from self._direct_ways(vessel, "filled", liquid)
        yield (liquid,) if vessels else (f"vessel of {liquid}",)

    def _for_treatment(self, treatment: Treatment, kind: str) -> Lack:
        usable = self._switchable if treatment.host_state == "on" else self._kinds
        lacks: list[str] = []
        for host in treatment.hosts:
            carried = host == "StoveBurner" and kind not in HOLDERS[host]
            if not carried and kind not in HOLDERS.get(host, (kind,)):
                continue
            if host not in usable:
                lack: Lack = ("tap",) if host in BASINS else (host,)
            elif treatment.in_liquid:
                lack = self._one_of(("Pot",)) or self._tap()
            else:
                lack = self._one_of(("Pan", "Pot")) if carried else ()
            if not lack:
                return ()
            lacks += lack
        return tuple(lacks) or ("appliance",)

    def _tap(self) -> Lack:
        return ("tap",) if self._switchable.isdisjoint(BASINS) else ()

    def _one_of(self, kinds: tuple[str, ...]) -> Lack:
        return kinds if self._kinds.isdisjoint(kinds) else ()
