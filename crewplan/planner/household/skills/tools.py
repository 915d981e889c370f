"""Actions that need something besides their target: a knife, a running tap, or a vessel to pour from."""

from collections.abc import Callable
from dataclasses import replace

from crewplan.core.actions import Action
from crewplan.core.observations import Sighting
from crewplan.core.things import BASINS
from crewplan.geometry.relations import to_box
from crewplan.planner.household.skills.handling import Handling
from crewplan.planner.household.skills.method import Method, on
from crewplan.planner.household.skills.placing import Placing
from crewplan.planner.household.skills.treating import Treating, liquid_in

#: How near to a basin a robot must stand to use its water, in metres.
_AT_THE_TAP = 1.5


class Tools:
    def __init__(self, hands: Handling, placing: Placing, treating: Treating) -> None:
        self._hands, self._belief, self._placing, self._treating = hands, hands.belief, placing, treating

    def with_tool(self, thing: Sighting, kinds: tuple[str, ...], work: list[Action]) -> Method:
        """Work on a thing where it lies, with a tool of one of the types in hand."""
        hands = self._hands
        if not (tools := self._belief.of_kinds(kinds)):
            return Method(unseen=kinds)
        tool = min(
            tools, key=lambda t: (hands.trouble_to_fetch(t), not t.held_by, hands.steps_between(t, thing))
        )
        fetch = hands.fetch(tool)
        if hands.obstacle(fetch) and self._belief.unopened():
            return Method(unseen=kinds, lack=hands.obstacle(fetch))
        actions = (*fetch, *(action for action in hands.uncover(thing) if action not in fetch), *work)
        # Once it is in a hand, that robot may use it on several things, in any order.
        occupies, shares = ((), (tool.name,)) if tool.held_by else ((tool.name,), ())
        return Method(actions, True, tool.name, occupies=frozenset(occupies), shares=frozenset(shares))

    def at_tap(self, thing: Sighting, work: list[Action]) -> Method:
        """Carry a thing to a basin, run the tap, and work on it there."""
        hands, basins = self._hands, self._belief.of_kinds(BASINS)
        taps = [(tap, basin) for basin in basins for tap in self._treating.switches(basin)]
        if not taps:
            return (
                self._treating.find_switch(basins)
                if basins
                else Method(unseen=BASINS, lack="no tap was found")
            )

        def start(tap: Sighting) -> list[Action]:
            return [] if "on" in tap.states else hands.make(tap, "on")

        def rank(way: tuple[Sighting, Sighting]) -> tuple[bool, int, float]:
            tap, basin = way
            barred = hands.obstacle([*start(tap), on("NavigateTo", basin)])
            return (
                bool(barred),
                hands.failures.doubts(tap.name),
                hands.distance(thing, basin) + len(start(tap)),
            )

        tap, basin = min(taps, key=rank)
        shares = frozenset({tap.name})
        if start(tap) and (
            clearing := self._treating.clear_out(basin, thing, self._belief.contents(thing.name))
        ):
            return replace(clearing.as_a_means(basin.name), shares=shares)
        holder = self._belief.robots.get(thing.held_by or "")
        there = holder is not None and to_box(holder.position, basin.box) <= _AT_THE_TAP
        approach = start(tap) or ([] if there else [on("NavigateTo", basin)])
        return Method((*hands.fetch(thing), *approach, *work), True, thing.name, shares=shares)

    def by_pouring(self, target: Sighting, liquid: str, fill: Callable[[Sighting], Method | None]) -> Method:
        """Pour a liquid from another vessel. `fill` gives the method that fills one, if there is any."""
        hands, vocabulary = self._hands, self._hands.vocabulary
        kinds = [kind for kind, abilities in vocabulary.kinds.items() if abilities >= {"pickup", "fill"}]
        vessels = [each for each in self._belief.of_kinds(kinds) if each.name != target.name]
        whole = [each for each in vessels if "broken" not in each.states]
        failed = None
        for vessel in sorted(whole, key=lambda each: self._rank_vessel(each, target, liquid)):
            full = liquid_in(vessel) == liquid
            first = Method(tuple(hands.fetch(vessel)), True, vessel.name) if full else fill(vessel)
            if first is None:
                continue
            if first.unseen or first.lack or hands.obstacle(first.actions, first.load):
                failed = failed or first
            else:
                return self._pour(vessel, target, first)
        sources = tuple(kind for kind in kinds if self._can_supply(kind, liquid))
        searching = Method(unseen=sources or tuple(kinds), lack=f"nothing to pour {liquid} from was found")
        return failed.as_a_means() if failed else searching

    def _pour(self, vessel: Sighting, target: Sighting, first: Method) -> Method:
        if not (first.ends and first.load == vessel.name):
            return first.as_a_means(vessel.name)
        if target.held_by:
            return self._placing.set_aside(target).as_a_means(vessel.name)
        if vessel in self._belief.supports(target.name):
            return self._placing.take_away(target, vessel).as_a_means(vessel.name)
        opening = [action for action in self._hands.uncover(target) if action not in first.actions]
        emptying = self._hands.make(target, "empty") if "filled" in target.states else []
        actions = (*first.actions, *opening, *emptying, on("Pour", target))
        return replace(first, actions=actions, occupies=first.occupies | {vessel.name})

    def _rank_vessel(self, vessel: Sighting, target: Sighting, liquid: str) -> tuple[object, ...]:
        """Spare what the plan has filled, and what holds something else."""
        done = (job for job in self._hands.finished if job.thing == vessel.name)
        return (
            self._hands.trouble_to_fetch(vessel),
            liquid_in(vessel) not in (None, liquid),
            any(job.state == "filled" for job in done),
            liquid_in(vessel) is None,
            not vessel.held_by,
            any(job.thing == vessel.name for job in self._hands.finished),
            "receptacle" in vessel.abilities and bool(self._belief.contents(vessel.name)),
            self._hands.steps_between(vessel, target) - (vessel.kind == "WateringCan"),
        )

    def _can_supply(self, kind: str, liquid: str) -> bool:
        vocabulary = self._hands.vocabulary
        verb = vocabulary.verb_for("filled")
        by_hand = verb is not None and (liquid == "water" or not verb.tap)
        treated = bool(vocabulary.treatments_for("filled", kind, liquid))
        return by_hand or treated or vocabulary.bottled.get(kind) == liquid
