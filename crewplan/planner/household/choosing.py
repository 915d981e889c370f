"""Choosing among objects that fit a description equally well."""

import math
from collections.abc import Sequence
from statistics import fmean

from crewplan.core.actions import Action
from crewplan.core.observations import Sighting
from crewplan.core.things import Point
from crewplan.geometry.relations import between, to_box
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.matching import Matcher
from crewplan.planner.household.plan import Group, Subtask, Which

#: More steps than any real difference between two choices.
_DECISIVE = 10.0


class Chooser:
    def __init__(self, matcher: Matcher, belief: Belief, failures: Failures, middle: Point) -> None:
        self._matcher, self._belief, self._failures, self._middle = matcher, belief, failures, middle
        self._kept: dict[int, set[str]] = {group_id: set() for group_id in matcher.groups}
        #: Other robots' choices, by group.
        self.agreed: dict[int, Sequence[str]] = {}

    def keep(self, group_id: int, names: Sequence[str]) -> None:
        """Let a choice stand, since a robot has acted on it."""
        self._kept[group_id].update(names)

    def best(self, group: Group, things: Sequence[Sighting], count: int) -> tuple[str, ...]:
        def rank(thing: Sighting) -> tuple[float, ...]:
            kept, agreed = thing.name in self._kept[group.id], thing.name in self.agreed.get(group.id, ())
            return (
                # Robots that each held to a place of their own would carry things to and fro for ever.
                not agreed and not self._matcher.is_acted_on(group.id),
                self._is_barred(group, thing),
                not kept,
                not agreed,
                not self._works_what_was_loaded(thing),
                self._by_word(group.which, thing),
                self._matcher.nearness(group, thing),
                self._trouble(group, thing),
            )

        chosen = sorted(things, key=rank)[:count] if len(things) > count else things
        return tuple(thing.name for thing in chosen)

    def _is_barred(self, group: Group, thing: Sighting) -> bool:
        """Whether a ban keeps robots from getting at it, from lifting it or from putting things in it."""
        bans, subtasks = self._matcher.bans, self._matcher.plan.subtasks
        if not bans.all:
            return False
        is_place = any(subtask.to == group.id for subtask in subtasks)
        doors = [*self._belief.hosts(thing.name), *([thing] if is_place else ())]
        script = [Action("OpenObject", (door.name,)) for door in doors if is_shut(door)]
        if any(subtask.what == group.id and subtask.do in ("put", "hold") for subtask in subtasks):
            script.append(Action("PickupObject", (thing.name,)))
        return bool(bans.on_script(script) or (is_place and bans.on_deed("touch", thing.kind)))

    def _works_what_was_loaded(self, switch: Sighting) -> bool:
        """Whether it is the knob or tap for a burner or basin that the team has put something in."""
        things, first = self._belief.things.values(), self._belief.first
        return switch.controls is not None and any(
            thing.place == switch.controls != first[thing.name].place for thing in things
        )

    def _by_word(self, which: Which | None, thing: Sighting) -> float:
        width, _, depth = thing.box.size
        match which:
            case "middle":  # an L-shaped counter's box can have its centre there too, but its corners are far
                return math.dist(thing.box.ground, self._middle) + math.hypot(width, depth) / 2
            case "largest" | "smallest":
                return width * depth * (-1 if which == "largest" else 1)
            case "highest" | "lowest":
                return round(thing.box.centre[1], 1) * (-1 if which == "highest" else 1)
        return 0.0

    def _trouble(self, group: Group, thing: Sighting) -> float:
        """About how many steps it costs to choose this object, less those that it saves."""
        robots = self._belief.robots.values()
        trouble = 3.0 * self._failures.wariness(thing.name)
        trouble += 2 * sum(map(is_shut, self._belief.hosts(thing.name)))
        trouble += min(to_box(robot.position, thing.box) for robot in robots) / 100
        trouble -= 0.5 * any(thing.name in robot.in_reach for robot in robots)
        trouble -= _DECISIVE * len(self._matcher.taken_from(group.id, thing))
        for subtask in self._matcher.plan.subtasks:
            if subtask.to == group.id:
                trouble += self._trouble_as_place(subtask, thing)
            elif subtask.what == group.id and self._was_so_already(subtask, thing):
                trouble += _DECISIVE  # whoever asks for a change means one that needs it
        return trouble

    def _trouble_as_place(self, subtask: Subtask, place: Sighting) -> float:
        cargo = self._matcher.matches(subtask.what)
        holds_some = bool(self._matcher.lying_on(cargo, [place.name]))
        if holds_some and self._matcher.groups[subtask.what].on is not None:
            return 5 * _DECISIVE  # not back to where they are taken from
        gaps = [between(thing.box, place.box) for thing in cargo]
        return is_shut(place) + (fmean(gaps) / 2 if gaps else 0) - 4 * holds_some

    def _was_so_already(self, subtask: Subtask, thing: Sighting) -> bool:
        if subtask.to is not None:
            kinds = self._matcher.kinds[subtask.to]
            return any(support.kind in kinds for support in self._belief.first_supports(thing.name))
        return subtask.state in self._belief.first[thing.name].states
