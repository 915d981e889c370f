"""Where to look for what has not been seen: round the room first, then in the likeliest closed places."""

from collections.abc import Sequence
from dataclasses import dataclass

from crewplan.core.actions import Action
from crewplan.core.briefing import Vocabulary
from crewplan.core.things import PIECES_OF
from crewplan.planner.belief import Belief
from crewplan.planner.household.corrector import Corrector
from crewplan.planner.household.lexicon import hiding_places, usual_places

#: After the look round, this many more viewpoints are tried for a thing that is still missing.
_SECOND_LOOKS = 6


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


class Search:
    def __init__(self, belief: Belief, corrector: Corrector, vocabulary: Vocabulary, thorough: bool) -> None:
        self._belief, self._corrector, self._vocabulary = belief, corrector, vocabulary
        self._thorough = thorough
        self._second_looks = 0
        self._looked_round = False
        #: Types that the instruction forbids opening.
        self.off_limits: Sequence[str] = ()

    def refresh(self) -> None:
        if self._looked_round:
            self._second_looks += sum(
                seen.last_action == Action("Explore") for seen in self._belief.robots.values()
            )
        self._looked_round = self._belief.looked_round

    def for_all(
        self,
        kinds: tuple[str, ...],
        likely: Sequence[str],
        only: Sequence[str] | None = None,
        skip: Sequence[str] = (),
    ) -> Want | None:
        """What is left of a look round the room and into the usual closed places of these types."""
        places = only if only is not None else [*likely, *(p for kind in kinds for p in hiding_places(kind))]
        containers = [
            name
            for name, kind in self._unopened(kinds)
            if kind not in skip and (kind in places or (self._thorough and only is None))
        ]
        return self._want(kinds, containers, missing=False)

    def within(self, kinds: tuple[str, ...], places: Sequence[str]) -> Want | None:
        """What is left of a look at all that is in or on some known places."""
        return self._want(kinds, [name for name, _ in self._unopened(kinds) if name in places], missing=False)

    def for_named(self, kinds: tuple[str, ...], likely: Sequence[str]) -> Want | None:
        """The next places to look for something that must be found, until there are none."""
        if not self._looked_round:
            return Want(kinds)
        unopened = self._unopened(kinds)
        hiding = [*likely, *(place for kind in kinds for place in hiding_places(kind))]
        for place in hiding:
            if containers := [name for name, kind in unopened if kind == place]:
                return Want(kinds, False, tuple(containers))
        # A thing that is seldom shut away is likelier in a corner that the look round missed.
        if self._second_looks < _SECOND_LOOKS // 3:
            return Want(kinds)
        for place in (*(place for kind in kinds for place in usual_places(kind)), *(k for _, k in unopened)):
            if containers := [name for name, kind in unopened if kind == place]:
                return Want(kinds, False, tuple(containers))
        return Want(kinds) if self._second_looks < _SECOND_LOOKS else None

    @staticmethod
    def usual_kinds(kinds: Sequence[str]) -> tuple[str, ...]:
        """The one type of place where all of these types belong, if they agree."""
        firsts = {usual_places(kind)[:1] for kind in kinds}
        return firsts.pop() if len(firsts) == 1 else ()

    def _want(self, kinds: tuple[str, ...], containers: list[str], missing: bool) -> Want | None:
        if self._looked_round and not containers:
            return None
        return Want(kinds, not self._looked_round, tuple(containers), missing)

    def _unopened(self, kinds: Sequence[str]) -> list[tuple[str, str]]:
        """The names and types of the containers that could still hide one of these types."""
        portable = [kind for kind in kinds if "pickup" in self._vocabulary.kinds[kind]]
        if all(kind in PIECES_OF.values() for kind in portable):
            return []
        return [
            (thing.name, thing.kind)
            for thing in self._belief.unopened()
            if thing.kind not in self.off_limits
            and not self._corrector.dead_end_in([Action("OpenObject", (thing.name,))])
        ]
