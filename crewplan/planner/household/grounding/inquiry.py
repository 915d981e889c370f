"""What must still be seen before a description or a condition can be relied on."""

from collections.abc import Iterator, Sequence

from crewplan.core.briefing import Vocabulary
from crewplan.core.goals import clauses
from crewplan.core.goals.clauses import Clause
from crewplan.core.goals.goal import selectors_of, walk
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import CONTAINERS
from crewplan.planner.belief import Belief
from crewplan.planner.household.grounding.selection import Selection, is_relative
from crewplan.planner.household.search.search import Finder, Want


class Inquiry:
    """Each method returns the next search, or None once there is no more to see."""

    def __init__(
        self, belief: Belief, selection: Selection, finder: Finder, vocabulary: Vocabulary, exact: bool
    ) -> None:
        self._belief, self._selection, self._finder, self._exact = belief, selection, finder, exact
        self._every_kind = tuple(vocabulary.kinds)

    def to_compare(self, selectors: Sequence[Selector]) -> Want | None:
        """Before "the largest" or "the nearest" can be told, its rivals and landmarks must be seen."""
        for selector in filter(is_relative, selectors):
            if not self._belief.looked_round:
                return Want(self._kinds(selector))
            for each in selector.walk():
                if each.near and not self._selection.names(each.near):
                    return self._finder.for_named(self._selection.kinds(each.near), ())
                if self._exact and (each.which or each.near):
                    kinds = (*self._kinds(each), *self._selection.kinds(each.near))
                    if want := self._finder.for_all(kinds, each.likely):
                        return want
        return None

    def to_see_within(self, kinds: tuple[str, ...], sources: Sequence[Selector]) -> Want | None:
        """See all that is in or on some places."""
        if want := self.to_compare(sources):
            return want
        if names := self._selection.sources(sources):
            return self._finder.within(kinds, list(names))
        return self._finder.for_named(self._selection.kinds(sources), ())

    def to_settle(self, clause: Clause, holds: bool, sure: bool = False) -> Want | None:
        """`holds` is whether it is true of what has been seen. One example can prove it, and none cannot."""
        parts = [part for _, part in walk(clause)]
        selectors = [selector for part in parts for _, selector in selectors_of(part)]
        sweeping = any(isinstance(p, clauses.Clear) or getattr(p, "count", 1) == "all" for p in parts)
        if want := self.to_compare([self._selection.described(each) for each in selectors]):
            return want
        if holds and not sweeping:
            return None
        return next((want for part in parts for want in self._to_see(part, sure) if want), None)

    def to_count(self, selector: Selector, sure: bool = False, every: bool = False) -> Want | None:
        """See what a selector picks out in the open, and in its usual closed places.

        To be `sure`, look everywhere before taking it that there is none; for `every` one, do so in any case.
        """
        selector = self._selection.described(selector)
        kinds, seen = self._kinds(selector), len(self._selection.picked(selector))
        if seen == self._selection.objects_named([selector]):
            return None
        if selector.from_:
            return self.to_see_within(kinds, selector.from_)
        want = self.to_compare([selector]) or self._finder.for_all(kinds, selector.likely)
        if sure and self._finder.hurried and self._belief.looked_round:
            return None  # An answer with a caveat is better than none.
        if want or self._finder.hurried:
            return want
        if not self._belief.of_kinds(kinds) and (sure or self._exact):
            return self._finder.for_named(kinds, selector.likely)
        return self._finder.for_all(kinds, (), only=tuple(CONTAINERS)) if every else None

    def could_hide(self, selector: Selector) -> bool:
        """Whether a closed place could hold an object that the selector picks out."""
        return not selector.from_ and self._finder.is_portable(self._kinds(selector))

    def _to_see(self, part: object, sure: bool) -> Iterator[Want | None]:
        match part:
            case clauses.Clear():
                yield self.to_see_within(self._every_kind, [part.clear])
            case clauses.Put(relation="in" | "inside" | "on_top") if part.count != "all":
                yield from (self.to_see_within(self._kinds(each), part.places) for each in part.subjects)
            case clauses.BaseClause():
                yield from (self.to_count(selector, sure) for _, selector in selectors_of(part))

    def _kinds(self, selector: Selector) -> tuple[str, ...]:
        return self._selection.kinds([selector]) or self._every_kind
