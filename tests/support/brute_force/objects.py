"""The section "Objects" of docs/goals.md. Distances and ranks are the geometry's own."""

from crewplan.core.things import supports
from crewplan.geometry.relations import between, middle_of, rank_by
from tests.support.brute_force.episodes import WALL


def room_of(point):
    return "kitchen" if point[0] <= WALL else "bedroom"


class Objects:
    """What selectors name in one episode, under one binding of labels to ids."""

    def __init__(self, episode, labels, binding):
        self.episode, self.frames, self.labels, self.binding = episode, episode.frames, labels, binding

    def at_start(self, key):
        """A piece began as its whole."""
        return self.frames[0].things[self.frames[-1].things[key].cut_from or key]

    def picked(self, selector, filtering=False):
        """The ids of all that ever exist and fit the keys about the start."""
        names = selector.get("type", [])
        label = selector.get("as") or (names[0] if names and names[0] in self.labels else None)
        began = [*selector.get("began", []), *(selector.get("state", []) if filtering else [])]
        if label in self.binding:
            keys = [self.binding[label]] if self.binding[label] else []
        elif label and "as" not in selector:
            keys = self.picked(self.labels[label])
        else:
            keys = self._described(selector, began)
        return [key for key in keys if set(began) <= self.at_start(key).states]

    def _described(self, selector, began):
        def inner(key):
            return {each for one in selector[key] for each in self.picked(one, filtering=True)}

        first, names, fitting = self.frames[0].things, selector.get("type"), []
        for key, thing in self.frames[-1].things.items():
            start = self.at_start(key)
            if (
                (thing.kind in names or key in names if names else not thing.cut_from)
                and set(began) <= start.states
                and ("material" not in selector or thing.materials & set(selector["material"]))
                and ("from" not in selector or inner("from") & {each.id for each in supports(start, first)})
                and selector.get("room") in (None, room_of(start.box.ground))
                and ("except" not in selector or not inner("except") & {key, start.id})
            ):
                fitting.append(key)
        if "near" in selector:
            gaps = {
                key: min(between(self.at_start(key).box, self.at_start(mark).box) for mark in marks)
                for key in fitting
                if (marks := inner("near") - {key})
            }
            fitting = [key for key, gap in gaps.items() if gap <= min(gaps.values()) + 0.75]
        if "which" in selector:
            middle = middle_of(self.episode.scene.outline)
            ranks = {key: rank_by(selector["which"], self.at_start(key).box, middle) for key in fitting}
            fitting = [key for key, rank in ranks.items() if rank == min(ranks.values())]
        return fitting

    def bodies(self, key, t):
        """The object at a moment, or the slices that stand for it."""
        things = self.frames[t].things
        pieces = [thing for thing in things.values() if thing.cut_from == key]
        return pieces or ([things[key]] if key in things else [])

    def then(self, thing, t):
        """The thing at an earlier moment, when it may still have been part of its whole."""
        return self.frames[t].things.get(thing.id) or self.frames[t].things[thing.cut_from]

    def complies(self, thing, selector, t, filtering=False):
        now = filtering or set(selector.get("state", [])) <= thing.states
        had = {state for n in range(t + 1) for state in self.then(thing, n).states}
        return now and set(selector.get("was", [])) <= had

    def present(self, selectors, t, filtering=False):
        """Everything that the selectors name at a moment, and that is in the states asked for."""
        return [
            body
            for selector in selectors
            for key in self.picked(selector, filtering)
            for body in self.bodies(key, t)
            if self.complies(body, selector, t, filtering)
        ]
