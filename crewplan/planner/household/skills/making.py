"""Choosing how to bring a thing into a state, from the actions and treatments that the rules offer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from crewplan.core.actions import Action
from crewplan.core.briefing import Verb
from crewplan.core.observations import Sighting
from crewplan.core.things import PIECES_OF, WET, State
from crewplan.planner.household.skills.appliances import PANS, ban_on_using, ways_to_treat
from crewplan.planner.household.skills.handling import Handling
from crewplan.planner.household.skills.method import LETTING_GO, Method, on
from crewplan.planner.household.skills.placing import Placing
from crewplan.planner.household.skills.tools import Tools
from crewplan.planner.household.skills.treating import Treating


class Making:
    def __init__(self, hands: Handling, placing: Placing) -> None:
        self._hands, self._belief, self._placing = hands, hands.belief, placing
        self._treating = Treating(hands, placing, lambda vessel, liquid: self.make(vessel, "filled", liquid))
        self._tools = Tools(hands, placing, self._treating)

    def refresh(self) -> None:
        self._treating.blame.refresh()

    def make(
        self, thing: Sighting, state: State, liquid: str | None = None, using: Sequence[str] = ()
    ) -> Method:
        method = self._choose(self._methods(thing, state, liquid, using), thing)
        means = f" with {' or '.join(using)}" if using else ""
        return method or Method(lack=f"no action or appliance makes it {state}{means}")

    def _methods(
        self, thing: Sighting, state: State, liquid: str | None, using: Sequence[str]
    ) -> Iterator[Method]:
        """Yield the ways to do it, the handiest first."""
        yield from self._direct_methods(thing, state, liquid, using)
        if state in ("filled", WET) and not using and self._hands.vocabulary.verb("Pour"):
            poured = liquid or "water"
            yield self._tools.by_pouring(
                thing,
                poured,
                lambda vessel: self._choose(self._direct_methods(vessel, "filled", poured), vessel),
            )
        if verb := LETTING_GO.get(state):
            yield Method((*self._hands.fetch(thing), on(verb, thing)), True, thing.name)
        if state == "sliced" and "break" in thing.abilities and thing.kind in PIECES_OF:  # An egg cracks.
            yield from self._direct_methods(thing, "broken", None, using)

    def _direct_methods(
        self, thing: Sighting, state: State, liquid: str | None, using: Sequence[str] = ()
    ) -> Iterator[Method]:
        vocabulary = self._hands.vocabulary
        verb = vocabulary.verb_for(state)
        if verb and (thing.kind in verb.refuses or (verb.tap and liquid not in (None, "water"))):
            verb = None
        if verb and not using:
            yield self._by_hand(thing, verb, liquid)
        ways = ways_to_treat(vocabulary, state, thing.kind, thing.materials, liquid)
        if ways and "pickup" in thing.abilities:
            around = {host.kind for host in self._belief.hosts(thing.name)}
            around |= {"StoveBurner"} if not around.isdisjoint(PANS) else set()
            for treatment, host in sorted(ways, key=lambda way: way[1] not in around):
                if method := self._treating.treat(thing, treatment, host, using):
                    yield method
        if verb and using and not verb.tap:
            is_there = any(host.name in using for host in self._belief.hosts(thing.name))
            yield (
                self._by_hand(thing, verb, liquid)
                if is_there
                else self._placing.put(thing, using).as_a_means()
            )

    def _by_hand(self, thing: Sighting, verb: Verb, liquid: str | None) -> Method:
        hands, state = self._hands, str(verb.makes)
        work = hands.make(thing, state)
        if liquid:
            named = (liquid,) if any("liquid" in form for form in verb.forms) else ()
            pour_out = hands.make(thing, "empty") if "filled" in thing.states else []
            work = [*pour_out, Action(verb.name, (thing.name, *named))]
        if thing.held_by and (state == "sliced" or verb.tools):
            home = None if verb.tools else self._placing.home_of(thing)
            return self._placing.put(thing, [(home or self._placing.spare_place(thing)).name]).as_a_means()
        if verb.tools:
            return self._tools.with_tool(thing, verb.tools, work)
        if verb.tap and "pickup" in thing.abilities:
            return self._tools.at_tap(thing, work)
        if any(self._placing.undoes(host, thing, state) for host in self._belief.hosts(thing.name)):
            return Method((*hands.fetch(thing), *work), True, thing.name)
        return Method((*hands.uncover(thing), *work), ends=True)

    def _choose(self, methods: Iterable[Method], thing: Sighting) -> Method | None:
        """Take the first method that nothing bars. One that lacks a means waits for a look round."""
        passed: list[Method] = []
        seeking: list[Method] = []
        for each in methods:
            lack = each.load and self._hands.lack_of_one_robot(each.actions, each.load)
            method = replace(each, lack=lack) if lack else each
            if self._forbids_the_effect(method):
                return method
            if self._is_barred(method, thing):
                passed.append(method)
            elif method.unseen and self._belief.looked_round:
                seeking.append(method)
            else:
                return method
        # A look round shows every fixture, but a pan or a knife may yet be found behind a door.
        kinds = self._hands.vocabulary.kinds
        seeking.sort(key=lambda method: "pickup" not in kinds.get(method.unseen[0], ()))
        if seeking and passed and "pickup" not in kinds.get(seeking[0].unseen[0], ()):
            return passed[0]
        return next(iter(seeking + passed), None)

    def _forbids_the_effect(self, method: Method) -> bool:
        """Whether a ban covers the action that would end it. Another way to the same end is no better."""
        last = method.actions[-1:] if method.ends and not method.appliance else ()
        return any(self._hands.bans.on_action(action) for action in last)

    def _is_barred(self, method: Method, thing: Sighting) -> bool:
        bans = self._hands.bans
        if method.appliance and bans.all and ban_on_using(method.appliance, thing.kind, bans):
            return True
        return bool((method.lack and not method.unseen) or self._hands.obstacle(method.actions, method.load))
