"""Running an appliance on a thing: loading it, starting it, waiting, and looking at what came of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from crewplan.core.briefing import Treatment
from crewplan.core.observations import Sighting
from crewplan.core.things import HOLDERS
from crewplan.planner.household.skills.appliances import PANS, SWITCH_FOR, is_unsafe_in, needs_pan
from crewplan.planner.household.skills.blame import Blame
from crewplan.planner.household.skills.handling import Handling
from crewplan.planner.household.skills.method import Method, on
from crewplan.planner.household.skills.placing import Placing, can_hold
from crewplan.planner.household.skills.timers import Timers

_MOST_RUNS = 3


def liquid_in(vessel: Sighting) -> str | None:
    """What a vessel holds. One that a scene has filled with no word of what holds water."""
    return (vessel.liquid or "water") if "filled" in vessel.states else None


class Treating:
    """`fill` gives the method that fills a vessel with a liquid."""

    def __init__(self, hands: Handling, placing: Placing, fill: Callable[[Sighting, str], Method]) -> None:
        self._hands, self._belief, self._placing, self._fill = hands, hands.belief, placing, fill
        self._timers = Timers(hands.belief)
        self.blame = Blame(hands.belief, hands.failures)

    def treat(self, thing: Sighting, treatment: Treatment, kind: str, using: Sequence[str]) -> Method | None:
        """Treat a thing in an appliance of a type. Return None if that cannot be, or hold, one of `using`."""
        belief = self._belief
        named = [
            h for h in belief.of_kinds([kind]) if any(x.name in using for x in (h, *belief.hosts(h.name)))
        ]
        vessels = [] if named else self._vessels_among(using, kind)
        if using and not (named or vessels):
            return None
        return replace(self._treat(thing, treatment, kind, named, vessels), appliance=kind)

    def switches(self, host: Sighting) -> list[Sighting]:
        if host.kind not in SWITCH_FOR:
            return [host]
        return [each for each in self._belief.of_kinds([SWITCH_FOR[host.kind]]) if each.controls == host.name]

    def find_switch(self, hosts: Sequence[Sighting]) -> Method:
        """Look for the hosts' knob or tap. One that was seen before its host does not show what it works."""
        kind = SWITCH_FOR[hosts[0].kind]
        for switch in self._belief.of_kinds([kind]):
            stale = any(not self._belief.was_seen_since_finding(switch.name, host.name) for host in hosts)
            look = on("NavigateTo", switch)
            if switch.controls is None and stale and not self._hands.obstacle([look]):
                return Method((look,))
        return Method(unseen=(kind,))

    def clear_out(self, host: Sighting, load: Sighting, keep: Sequence[Sighting] = ()) -> Method | None:
        """Take away what it would be unsafe to run the appliance on, from it and from the load."""
        names = {each.name for each in (load, *keep)}
        for other in (*self._belief.contents(host.name), *self._belief.contents(load.name)):
            if other.name in names or not self.blame.is_unsafe(other, host):
                continue
            inside = {host.name, load.name} & {each.name for each in self._belief.hosts(other.name)}
            if inside and "pickup" in other.abilities:
                return self._placing.take_away(other, load)
        return None

    def _treat(
        self, thing: Sighting, treatment: Treatment, kind: str, named: list[Sighting], vessels: list[Sighting]
    ) -> Method:
        belief = self._belief
        if refusal := self.blame.reasons.get((thing.name, kind)):
            return Method(lack=refusal)
        known = belief.of_kinds([kind])
        kinds = self._vessel_kinds(thing, treatment, kind)
        vessels = self._whole(vessels or belief.of_kinds(kinds))
        if refused := [self.blame.reasons.get((vessel.name, kind)) for vessel in vessels]:
            if all(refused):
                return Method(lack=refused[0])
            vessels = [vessel for vessel, reason in zip(vessels, refused, strict=True) if not reason]
        elif kinds:
            return Method(unseen=kinds if known else (kind,))
        if not known:
            return Method(() if vessels else tuple(self._hands.fetch(thing)), unseen=(kind,))
        if not (hosts := self._whole(named or known)):
            return Method(lack=f"{(named or known)[0].name} is broken")
        if not (wired := [host for host in hosts if self.switches(host)]):
            return self.find_switch(hosts)
        starts = {host.name: self._obstacle(host, treatment) for host in wired}
        if not (hosts := [host for host in wired if not starts[host.name]]):
            return Method(lack=starts[wired[0].name])
        vessel = self._choose_vessel(thing, vessels, treatment, kind) if vessels else None
        return self._load_and_run(thing, treatment, hosts, vessel)

    def _load_and_run(
        self, thing: Sighting, treatment: Treatment, hosts: Sequence[Sighting], vessel: Sighting | None
    ) -> Method:
        load, around = vessel or thing, self._belief.hosts(thing.name)
        host = next((each for each in self._belief.hosts(load.name) if each in hosts), None)
        names = [each.name for each in ([host] if host else hosts)]
        in_vessel = vessel is None or vessel in (around[:1] if treatment.in_liquid else around)
        loaded = host is not None and in_vessel
        if vessel and treatment.in_liquid not in (None, liquid_in(vessel)):
            return self._fill(vessel, str(treatment.in_liquid)).as_a_means(vessel.name)
        method = self._run(thing, treatment, host if loaded else None)
        if method is None or method.ends or (treatment.seconds and method.actions):
            method = self._prepare(thing, load, treatment, host or hosts[0], len(names) == 1) or method
        if method is None and vessel and not in_vessel and not vessel.held_by:
            method = self._placing.put(thing, [vessel.name]).as_a_means()
        elif method is None:
            put = self._placing.put(load, names, borrow=True)
            at_once = treatment.host_state is None and not treatment.seconds and in_vessel
            method = put if at_once else put.as_a_means()
        occupied = {vessel.name} if vessel else set()
        if hosts[0].kind != "Fridge":  # It takes many things at once.
            taken = [host] if host else hosts if len(hosts) == 1 else []
            occupied |= {each.name for one in taken for each in (one, *self.switches(one))}
        joins = not vessel and self._can_join(thing, treatment, hosts[0])
        if joins and not method.wait_s:
            return replace(method, shares=method.shares | occupied, shares_a_run=True)
        return replace(method, occupies=method.occupies | occupied, shares_a_run=joins)

    def _can_join(self, thing: Sighting, treatment: Treatment, host: Sighting) -> bool:
        """Whether the thing can share a run with others, as a longer one would do no more to it."""
        longer = (each for each in self._hands.vocabulary.treatments if each.seconds > treatment.seconds)
        harmed = any(host.kind in each.hosts and each.takes(thing.kind, thing.abilities) for each in longer)
        return bool(treatment.seconds) and host.kind == "Microwave" and not harmed

    def _prepare(
        self, thing: Sighting, load: Sighting, treatment: Treatment, host: Sighting, is_chosen: bool
    ) -> Method | None:
        if treatment.needs == "empty" and "filled" in thing.states:
            return Method((*self._hands.uncover(thing), *self._hands.make(thing, "empty")))
        return self.clear_out(host, load, [thing]) if is_chosen and treatment.host_state == "on" else None

    def _run(self, thing: Sighting, treatment: Treatment, host: Sighting | None) -> Method | None:
        """Start the appliance that holds the thing, wait, and look. Return None if none holds it."""
        state, switches = treatment.host_state, self.switches(host) if host else []
        running = [switch for switch in switches if state in (None, *switch.states)]
        left = self._timers.seconds_left(thing.name, treatment, bool(running)) if treatment.seconds else None
        if host is None:
            return None
        if self._timers.in_vain[thing.name, treatment] >= _MOST_RUNS:
            return Method(lack=f"{host.name} has run {_MOST_RUNS} times with no effect on it")
        if left:
            return Method(wait_s=left)
        look = Method(tuple(self._hands.uncover(thing) or [on("NavigateTo", thing)]))
        has_run = state and any(self._belief.was_since_seeing(s.name, state, thing.name) for s in switches)
        if left == 0 or state is None or (has_run and not treatment.seconds):
            return look
        if running and treatment.at_switch and not self._hands.uncover(thing):
            return Method(tuple(self._hands.make(running[0], str(self._hands.vocabulary.states[state]))))
        return look if running else Method(tuple(self._hands.make(switches[0], state)), not treatment.seconds)

    def _obstacle(self, host: Sighting, treatment: Treatment) -> str | None:
        if (state := treatment.host_state) is None or self.blame.is_blocked(host):
            return None
        return self._hands.obstacle([on(self._hands.verb_for(state).name, self.switches(host)[0])])

    def _vessel_kinds(self, thing: Sighting, treatment: Treatment, kind: str) -> tuple[str, ...]:
        if treatment.in_liquid:
            abilities = self._hands.vocabulary.kinds
            return tuple(k for k in HOLDERS.get(kind, abilities) if abilities[k] >= {"receptacle", "fill"})
        return PANS if needs_pan(kind, thing.kind) else ()

    def _vessels_among(self, using: Sequence[str], kind: str) -> list[Sighting]:
        things = (self._belief.things[name] for name in using if name in self._belief.things)
        dishes = [each for each in things if each.abilities >= {"pickup", "receptacle"}]
        return [
            dish
            for dish in self._whole(dishes)
            if dish.kind in HOLDERS.get(kind, (dish.kind,))
            and not is_unsafe_in(kind, dish.kind, dish.materials)
        ]

    def _choose_vessel(
        self, thing: Sighting, vessels: Sequence[Sighting], treatment: Treatment, kind: str
    ) -> Sighting:
        around, taken = self._belief.hosts(thing.name), {each.place for each in self._belief.things.values()}

        def rank(vessel: Sighting) -> tuple[float, ...]:
            in_place = any(host.kind == kind for host in self._belief.hosts(vessel.name))
            wet = treatment.in_liquid is not None
            ready = in_place and treatment.in_liquid in (None, liquid_in(vessel))
            return (
                not can_hold(vessel, thing) or (not ready and self._hands.trouble_to_fetch(vessel)[0]),
                vessel not in around,
                self._hands.failures.doubts(vessel.name),
                wet and liquid_in(vessel) != treatment.in_liquid,
                bool(vessel.held_by) != wet,
                vessel.name in taken,
                not in_place,
                self._hands.steps_between(vessel, thing),
            )

        return min(vessels, key=rank)

    @staticmethod
    def _whole(things: Sequence[Sighting]) -> list[Sighting]:
        return [thing for thing in things if "broken" not in thing.states]
