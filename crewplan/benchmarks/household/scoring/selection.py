"""The true objects that a selector stands for."""

from collections.abc import Iterable, Mapping

from crewplan.benchmarks.household.scoring.history import History, bodies, origin
from crewplan.core.goals.goal import Labels
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import Thing, supports
from crewplan.geometry.relations import ABOUT_AS_NEAR, between, middle_of, rank_by

#: The id of each label's object, or None. A label that is left out stands for any that fits.
Binding = Mapping[str, str | None]


class Selection:
    def __init__(self, history: History, labels: Labels) -> None:
        self._history, self.labels = history, labels
        self._picked: dict[tuple[Selector, int], list[str]] = {}

    def things(self, selectors: Iterable[Selector], step: int, binding: Binding) -> list[Thing]:
        """The objects that any of the selectors picks out, as they are after a step."""
        things = self._history.moments[step].things
        ids: list[str | None] = []
        for selector in selectors:
            label = self.labels.of(selector)
            ids += [binding[label]] if label and label in binding else self.picked(selector)
        return [things[key] for key in dict.fromkeys(ids) if key and key in things]

    def fitting(self, selectors: Iterable[Selector], step: int, binding: Binding) -> list[Thing]:
        """Those of them, or of their pieces, that also have the states which their selector asks for."""
        things = self._history.moments[step].things
        named = ((each, thing) for each in selectors for thing in self.things([each], step, binding))
        found = ((each, body) for each, thing in named for body in bodies(thing, things))
        return list({thing.id: thing for each, thing in found if self.satisfies(thing, each, step)}.values())

    def satisfies(self, thing: Thing, selector: Selector, step: int) -> bool:
        return all(has_state(thing, state) for state in selector.state) and all(
            self._history.had(thing, state, step) for state in selector.was
        )

    def picked(self, selector: Selector) -> list[str]:
        """The ids of all the objects that a selector describes, whatever its label is bound to."""
        if label := self.labels.of(selector):
            selector = self.labels[label]
        key = selector, len(self._history.first)
        if key not in self._picked:
            self._picked[key] = [thing.id for thing in self._pick(selector)]
        return self._picked[key]

    def _pick(self, selector: Selector) -> list[Thing]:
        first = self._history.first
        names = {name.casefold() for name in selector.type}
        # With no type, a whole stands for its pieces.
        things = [
            thing
            for thing in first.values()
            if (
                not names.isdisjoint((thing.kind.casefold(), thing.id.casefold()))
                if names
                else not thing.cut_from
            )
            and self._began_so(thing, selector)
        ]
        if selector.near and things:
            marks = [first[key] for key in self._among(selector.near)]
            gaps = {
                thing.id: min(found)
                for thing in things
                if (found := [between(self._began(thing).box, m.box) for m in marks if m is not thing])
            }
            limit = min(gaps.values(), default=0.0) + ABOUT_AS_NEAR
            things = [thing for thing in things if thing.id in gaps and gaps[thing.id] <= limit]
        if selector.which and things:
            middle = middle_of(self._history.scene.floor[0])
            ranks = [rank_by(selector.which, self._began(thing).box, middle) for thing in things]
            things = [thing for thing, rank in zip(things, ranks, strict=True) if rank == min(ranks)]
        return things

    def _began_so(self, thing: Thing, selector: Selector) -> bool:
        began, start = self._began(thing), self._history.first
        materials = {material.casefold() for material in thing.materials}
        return (
            all(has_state(began, state) for state in selector.began)
            and (not selector.material or any(each.casefold() in materials for each in selector.material))
            and (not selector.room or self._history.room_at(began.box.ground) == selector.room)
            and (
                not selector.from_ or any(s.id in self._among(selector.from_) for s in supports(began, start))
            )
            and self._among(selector.except_).isdisjoint((thing.id, origin(thing)))
        )

    def _among(self, selectors: Iterable[Selector]) -> set[str]:
        """Inside another selector, `state` picks objects out."""
        return {key for selector in selectors for key in self.picked(selector.as_filter())}

    def _began(self, thing: Thing) -> Thing:
        """A piece that was cut during the episode began as its whole."""
        history = self._history
        return thing if thing.id in history.moments[0].things else history.first[origin(thing)]


def has_state(thing: Thing, state: str) -> bool:
    """A burner or basin that was never on has no state for it, and is off."""
    return "on" not in thing.states if state == "off" else state in thing.states
