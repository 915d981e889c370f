"""Whether a clause is true of what has been seen."""

from collections.abc import Iterator, Mapping, Sequence

from crewplan.core.goals import clauses
from crewplan.core.goals.clauses import Clause
from crewplan.core.goals.selectors import Selector
from crewplan.core.observations import Sighting
from crewplan.core.things import ability_for
from crewplan.planner.belief import Belief, chain_of
from crewplan.planner.household.grounding.placement import SWITCHED, View, has_state, is_at, lies
from crewplan.planner.household.grounding.selection import Selection
from crewplan.planner.household.search.lexicon import usual_places

#: The name of the object that some labels stand for. Any other stands for whatever fits.
Binding = Mapping[str, str]


class Truth:
    """Judges clauses on a view: `belief.first` for the start, and `belief.things` for the present."""

    def __init__(self, belief: Belief, selection: Selection) -> None:
        self._belief, self._selection = belief, selection

    def holds(self, clause: Clause, view: View, binding: Binding | None = None) -> bool:
        binding = binding or {}
        match clause:
            case clauses.Put() | clauses.Make():
                return all(self._enough(clause, subject, view, binding) for subject in clause.subjects)
            case clauses.Exists():
                return bool(self.fitting([clause.exists], view, binding))
            case clauses.Clear():
                surfaces = {thing.name for thing in self.fitting([clause.clear], view, binding)}
                loose = (name for name, thing in view.items() if "pickup" in thing.abilities)
                return not any(lies(name, "in", surfaces, view) for name in loose)
            case clauses.Hold():
                return any(thing.held_by for thing in self.fitting([clause.hold], view, binding))
            case clauses.Visit():
                robots = [seen for name, seen in self._belief.robots.items() if clause.by in (None, name)]
                return any(is_at(r, t) for t in self.fitting([clause.visit], view, binding) for r in robots)
            case clauses.Either():
                return any(self.holds(each, view, binding) for each in clause.either)
            case clauses.If():
                branch = clause.then if self.holds(clause.if_, self._belief.first) else clause.else_
                return all(self.holds(each, view, binding) for each in branch)
        return all(self.holds(child, view, binding) for _, child in clause.children)

    def witnesses(self, clause: Clause, view: View) -> dict[str, tuple[str, ...]]:
        """Return, for each label of a clause, the objects that make it true."""
        labels = self._selection.labels
        pools = {label: self._selection.picked(labels[label]) for label in labels.used_in(clause)}
        return {
            label: tuple(thing.name for thing in pool if self.holds(clause, view, {label: thing.name}))
            for label, pool in pools.items()
        }

    def fitting(self, selectors: Sequence[Selector], view: View, binding: Binding) -> list[Sighting]:
        """Return the objects that are picked out, and have the states which their selector asks for."""
        return [
            thing
            for selector in selectors
            for thing in self._picked(selector, view, binding)
            if self._satisfies(thing, selector)
        ]

    def _picked(self, selector: Selector, view: View, binding: Binding) -> Iterator[Sighting]:
        bound = binding.get(self._selection.labels.of(selector) or "")
        at_start = view is self._belief.first
        for thing in self._selection.picked(selector):
            if bound in (None, thing.name) and not (at_start and thing.cut_from):
                yield view[thing.name]

    def _satisfies(self, thing: Sighting, selector: Selector) -> bool:
        return all(has_state(thing, state) for state in selector.state) and all(
            self._belief.was_ever(thing.name, state) for state in selector.was
        )

    def _enough(
        self, clause: clauses.Put | clauses.Make, subject: Selector, view: View, binding: Binding
    ) -> bool:
        things = list(self._picked(subject, view, binding))
        if isinstance(clause, clauses.Make):
            things = [thing for thing in things if _can_be(thing, clause.state)]
            met = [t for t in things if has_state(t, clause.state) and clause.liquid in (None, t.liquid)]
        else:
            places = {place.name for place in self.fitting(clause.places, view, binding)}
            met = [thing for thing in things if self._is_placed(thing, clause, places, view)]
        wanted = len(things) if clause.count == "all" else clause.count
        return sum(self._satisfies(thing, subject) for thing in met) >= wanted

    def _is_placed(self, thing: Sighting, clause: clauses.Put, places: set[str], view: View) -> bool:
        if clause.room:
            return not thing.held_by and self._selection.room_of(thing) in (None, clause.room)
        if clause.away:
            usual = next((kind for kind in usual_places(thing.kind) if self._belief.of_kinds([kind])), None)
            return any(support.kind == usual for support in chain_of(thing.name, view))
        return lies(thing.name, clause.relation, places, view)


def _can_be(thing: Sighting, state: str) -> bool:
    return ability_for(state) in thing.abilities or state in thing.states or thing.kind in SWITCHED
