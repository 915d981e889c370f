"""Choosing among objects that fit a description equally well."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from crewplan.core.actions import Action
from crewplan.core.observations import Sighting
from crewplan.core.things import HOLDERS
from crewplan.geometry.relations import between, to_box
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.grounding.matching import Matcher
from crewplan.planner.household.grounding.placement import lies
from crewplan.planner.household.plan.subtasks import Group, Subtask

#: More steps than any real difference between two choices.
_DECISIVE = 10.0


class Choices:
    """The choices that stand, by group. They outlast any one compilation of a goal."""

    def __init__(self) -> None:
        #: Those that a robot has acted on, and those that other robots have made.
        self.kept: defaultdict[int, set[str]] = defaultdict(set)
        self.agreed: dict[int, Sequence[str]] = {}


class Chooser:
    def __init__(self, matcher: Matcher, belief: Belief, failures: Failures, choices: Choices) -> None:
        self._matcher, self._belief, self._failures, self.choices = matcher, belief, failures, choices

    def best(self, group: Group, things: Sequence[Sighting], count: int) -> tuple[str, ...]:
        matcher, marks = self._matcher, [mark for each in group.selectors for mark in each.near]

        def rank(thing: Sighting) -> tuple[float, ...]:
            agreed = thing.name in self.choices.agreed.get(group.id, ())
            return (
                # Robots that each held to a place of their own would carry things to and fro for ever.
                not agreed and not matcher.work[group.id],
                self.is_barred(group, thing),
                thing.name not in self.choices.kept[group.id],
                not agreed,
                not self._works_what_was_loaded(thing),
                (matcher.selection.gap_to(marks, thing) or 0.0) if marks and not matcher.exact else 0.0,
                self._trouble(group, thing),
            )

        chosen = sorted(things, key=rank)[:count] if len(things) > count else things
        return tuple(thing.name for thing in chosen)

    def is_barred(self, group: Group, thing: Sighting) -> bool:
        """Whether a ban or a dead end keeps robots from getting at it, working on it or filling it."""
        bans, work = self._matcher.bans, self._matcher.work[group.id]
        if not (bans.all or self._failures.dead_ends):
            return False
        puts = [each for each in self._matcher.subtasks if each.to == group.id and each.relation != "next_to"]
        doors = [*self._belief.hosts(thing.name), *([thing] if puts else ())]
        script = [Action("OpenObject", (door.name,)) for door in doors if is_shut(door)]
        script += [bans.main_action(each, thing) for each in work]
        script += [Action("PutObject", (thing.name,))] if puts else []
        robot = next((each.robot for each in (*work, *puts) if each.robot), None)
        full = puts and self._matcher.exact and self._failures.doubts(thing.name) > 2
        return bool(full or bans.on_script(script, robot=robot) or self._failures.dead_end_in(script))

    def _works_what_was_loaded(self, switch: Sighting) -> bool:
        """Whether it is the knob or tap for a burner or basin that the team has put something in."""
        things, first = self._belief.things.values(), self._belief.first
        return switch.controls is not None and any(
            thing.place == switch.controls != first[thing.name].place for thing in things
        )

    def _trouble(self, group: Group, thing: Sighting) -> float:
        """About how many steps it costs to choose this object, less those that it saves."""
        robots, exact = self._belief.robots.values(), self._matcher.exact
        trouble = 3.0 * self._failures.wariness(thing.name)
        trouble += 2 * sum(map(is_shut, self._belief.hosts(thing.name)))
        trouble += min(to_box(robot.position, thing.box) for robot in robots) / 100
        trouble -= 0.5 * any(thing.name in robot.in_reach for robot in robots)
        for subtask in self._matcher.subtasks:
            if subtask.off == group.id:
                loose = sum("pickup" in each.abilities for each in self._belief.contents(thing.name))
                trouble += loose if exact else -_DECISIVE * loose
            elif subtask.to == group.id:
                trouble += self._trouble_as_place(subtask, thing)
            elif subtask.what == group.id and self._was_so_already(subtask, thing):
                # Whoever asks in words for a change means an object that needs it.
                trouble += -_DECISIVE if exact and not subtask.timer else _DECISIVE
        return trouble

    def _trouble_as_place(self, subtask: Subtask, place: Sighting) -> float:
        matcher = self._matcher
        cargo = matcher.matches(subtask.what)
        holds_some = bool(matcher.lying_on(cargo, [place.name]))
        if holds_some and matcher.groups[subtask.what].sources and not matcher.exact:
            return 5 * _DECISIVE  # not back to where they are taken from
        if place.kind in HOLDERS and matcher.groups[subtask.what].count != 1:
            return 5 * _DECISIVE  # it takes one thing
        gaps = [between(thing.box, place.box) for thing in cargo]
        return is_shut(place) + (fmean(gaps) / 2 if gaps else 0) - 4 * holds_some

    def _was_so_already(self, subtask: Subtask, thing: Sighting) -> bool:
        """For a told goal, work that was done under an earlier order counts too."""
        first = self._belief.things if self._matcher.exact else self._belief.first
        if subtask.room:
            return self._matcher.selection.room_of(first[thing.name]) == subtask.room
        if subtask.to is not None:
            return lies(thing.name, subtask.relation, self._matcher.names(subtask.to), first)
        began = first[thing.name]
        return subtask.state in began.states and subtask.liquid in (None, began.liquid)
