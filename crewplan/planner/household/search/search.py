"""Where to look for what has not been seen: round the room first, then in the likeliest closed places."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crewplan.core.actions import Action
from crewplan.core.briefing import Vocabulary
from crewplan.core.things import WHOLE_OF
from crewplan.planner.belief import Belief
from crewplan.planner.household.bans.bans import Bans
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.search.hints import Hints
from crewplan.planner.household.search.lexicon import hiding_places, usual_places
from crewplan.planner.memory.leads import Leads
from crewplan.planner.pacv.parts import bad_answer
from crewplan.planner.pacv.roles import Missing, Search

#: After the look round, this many more viewpoints are tried for a thing that is still missing.
_SECOND_LOOKS = 6
_LOOKS_FOR_MISLAID = 40


@dataclass(frozen=True)
class Want:
    """Something still to be looked for."""

    kinds: tuple[str, ...]
    #: Whether another `Explore` would help.
    explore: bool = True
    #: The containers to open next.
    containers: tuple[str, ...] = ()
    #: Whether the work cannot be done without it. If not, the search only makes sure of "all".
    missing: bool = True


def _first_explorer(actions: Mapping[str, Action]) -> str | None:
    return next((robot for robot, action in actions.items() if action == Action("Explore")), None)


class UsualPlacesSearch:
    """Opens one type of container at a time: the likely ones, then the usual ones, then all others."""

    def next_containers(self, missing: Missing, belief: Belief) -> list[str]:
        places = [*missing.likely, *(place for kind in missing.kinds for place in hiding_places(kind))]
        if not missing.exploring:
            places += [place for kind in missing.kinds for place in usual_places(kind)]
            places += [container.kind for container in missing.closed]
        of_each = ([each.name for each in missing.closed if each.kind == place] for place in places)
        return next(filter(None, of_each), [])


class Finder:
    """Decides what is left to explore and open, for each thing that the plan speaks of."""

    def __init__(
        self,
        belief: Belief,
        failures: Failures,
        bans: Bans,
        vocabulary: Vocabulary,
        thorough: bool,
        leads: Leads,
        hints: Hints,
        search: Search | None = None,
    ) -> None:
        self._search = UsualPlacesSearch() if search is None else search
        self._belief, self._failures, self._vocabulary = belief, failures, vocabulary
        self._thorough, self._leads, self._hints = thorough, leads, hints
        self._bans = bans
        self._second_looks = self._looks_for_mislaid = 0
        self._looked_round = self._seeks_mislaid = False
        #: Whether the step limit is close.
        self.hurried = False
        #: The types of container that are searched last, as the goal opens them in their turn.
        self.deferred: set[str] = set()

    def refresh(self) -> None:
        taken = (seen.last_action for seen in self._belief.robots.values() if seen.last_action)
        # A robot that is barred from a room is given each of its viewpoints.
        looks = sum(each.verb == "Explore" and (self._bans.are_personal or not each.args) for each in taken)
        self._looks_for_mislaid = self._looks_for_mislaid + looks if self._belief.missing else 0
        if self._looked_round and not self._seeks_mislaid:
            self._second_looks += looks
        self._seeks_mislaid = False
        self._looked_round = self._belief.looked_round

    def steer(self, actions: Mapping[str, Action], wants: Sequence[Want]) -> dict[str, Action]:
        """Send explorers first to where memory has the missing things."""
        sought = dict.fromkeys(want.kinds for want in wants if want.missing and want.explore)
        steered = self._leads.steer(actions, list(sought))
        belief = self._belief
        # A turn on the spot finds work for the others soonest. It is too poor a view to make sure of "all".
        hasty = belief.free_clock and belief.step == 0 and all(want.missing for want in wants)
        if hasty and len(belief.robots) > 1 and (first := _first_explorer(steered)):
            steered[first] = Action("Explore", tuple(f"{each:.2f}" for each in belief.robots[first].position))
        return steered

    def for_all(
        self,
        kinds: tuple[str, ...],
        likely: Sequence[str],
        only: Sequence[str] | None = None,
        skip: Sequence[str] = (),
    ) -> Want | None:
        """What is left of a look round the room and into the usual closed places of these types."""
        places = only if only is not None else [*likely, *(p for kind in kinds for p in hiding_places(kind))]
        unopened = self._unopened(kinds)
        # A memory adds places here and rules none out, since anything may have been put there since.
        recalled = [*self._recalled(kinds), *self._hinted(kinds)] if only is None else []
        containers = [
            name
            for name, kind in unopened
            if kind not in skip and (kind in places or name in recalled or (self._thorough and only is None))
        ]
        return self._want(kinds, containers, missing=False)

    def within(self, kinds: tuple[str, ...], places: Sequence[str]) -> Want | None:
        """What is left of a look at all that is in or on some known places."""
        return self._want(kinds, [name for name, _ in self._unopened(kinds) if name in places], missing=False)

    def for_named(
        self, kinds: tuple[str, ...], likely: Sequence[str], has_stand_in: bool = False
    ) -> Want | None:
        """The next places to look for something that must be found, until there are none.

        With a stand-in to hand, such as a mug for a cup, the search ends while there is time to use that.
        """
        if self._belief.knows_all:
            return None
        if (recalled := self._recalled(kinds)) and not (has_stand_in and self.hurried):
            return Want(kinds, not self._looked_round, recalled)
        if (hinted := self._hinted(kinds)) and not (has_stand_in and self.hurried):
            return Want(kinds, not self._looked_round, hinted[: len(self._belief.robots)])
        if not self._looked_round:
            return Want(kinds)
        if has_stand_in and (self.hurried or not self.is_portable(kinds)):
            return None
        unopened = self._unopened(kinds)
        unopened = [each for each in unopened if not self._leads.was_without(each[0], kinds)] or unopened
        unopened = [each for each in unopened if each[1] not in self.deferred] or unopened
        # The look round may have missed a corner, which is cheaper to try than most doors.
        glance = self._second_looks < _SECOND_LOOKS // 3
        closed = tuple(self._belief.things[name] for name, _ in unopened)
        if closed and (containers := self._next_containers(Missing(kinds, closed, tuple(likely), glance))):
            return Want(kinds, glance, containers)
        return Want(kinds) if glance or (self._second_looks < _SECOND_LOOKS and not has_stand_in) else None

    def for_mislaid(self, kinds: tuple[str, ...]) -> Want | None:
        """Explore for a thing that has gone from its place. Whoever moved it left it in the open."""
        self._seeks_mislaid = self._looks_for_mislaid < _LOOKS_FOR_MISLAID
        return Want(kinds) if self._seeks_mislaid else None

    def barred(self, kinds: Sequence[str]) -> dict[str, str]:
        """Return the containers that could hide one of these types but cannot be opened, with the cause."""
        if not ((self._bans.all or self._failures.dead_ends) and self.is_portable(kinds)):
            return {}
        causes = {}
        for thing in self._belief.unopened():
            opening = Action("OpenObject", (thing.name,))
            ban = self._bans.on_action(opening)
            if cause := ban.reason if ban else self._failures.dead_end_in([opening]):
                causes[thing.name] = cause
        return causes

    def _next_containers(self, missing: Missing) -> tuple[str, ...]:
        names, closed = (
            self._search.next_containers(missing, self._belief),
            [each.name for each in missing.closed],
        )
        if not isinstance(names, list | tuple) or any(name not in closed for name in names):
            fault = (
                f"must return a list of names from missing.closed, such as {closed[:1]}, not {names!r:.80}"
            )
            raise bad_answer("search", self._search, fault)
        return tuple(dict.fromkeys(names))

    def _recalled(self, kinds: Sequence[str]) -> tuple[str, ...]:
        names = self._leads.containers(kinds)
        return tuple(name for name, _ in self._unopened(kinds) if name in names) if names else ()

    def _hinted(self, kinds: Sequence[str]) -> tuple[str, ...]:
        suggested = self._hints.containers(kinds)
        unopened = dict(self._unopened(kinds)) if suggested else {}
        return tuple(name for name in suggested if name in unopened)

    def is_portable(self, kinds: Sequence[str]) -> bool:
        """Whether one of these types could be shut away. Slices are made, not found."""
        return any(
            "pickup" in self._vocabulary.kinds.get(kind, ()) and kind not in WHOLE_OF for kind in kinds
        )

    def _want(self, kinds: tuple[str, ...], containers: list[str], missing: bool) -> Want | None:
        if self._looked_round and not containers:
            return None
        return Want(kinds, not self._looked_round, tuple(containers), missing)

    def _unopened(self, kinds: Sequence[str]) -> list[tuple[str, str]]:
        """The names and types of the containers that could still hide one of these types."""
        if not self.is_portable(kinds):
            return []
        barred = self.barred(kinds)
        return [(thing.name, thing.kind) for thing in self._belief.unopened() if thing.name not in barred]
