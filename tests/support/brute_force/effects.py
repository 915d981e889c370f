"""The section "Effects" of docs/goals.md, at one moment."""

import math
from itertools import combinations, pairwise, product

from crewplan.core.things import HOLLOW, can_be, hosts, supports
from crewplan.geometry.relations import is_next_to, to_box
from crewplan.planner.household.search.lexicon import usual_places
from tests.support.brute_force.objects import Objects, room_of


def is_effect(clause):
    return any(key in clause for key in ("put", "make", "clear", "hold", "visit"))


class Effects(Objects):
    def effect(self, clause, t, banned=False):
        """In a ban, it is true once it is true of any one object."""
        if "clear" in clause:
            return self._cleared(clause, t, banned)
        subjects = clause.get("put") or clause.get("make") or [clause.get("hold", clause.get("visit"))]
        every = clause.get("count") == "all"
        if banned:
            return any(self.effect(one, t) for one in self._one_by_one(clause, subjects, t))
        # Each way to meet a name is a list of places, with one for each object that is used.
        ways = [list(self._ways_of_name(subject, clause, t, every)) for subject in subjects]
        for choice in product(*ways):
            places = [place for way in choice for place in way]
            split, crowded = len(set(places)) > 1, len(set(places)) < len(places)
            if not (clause.get("together") and split) and not (clause.get("apart") and crowded):
                return True
        return False

    def _one_by_one(self, clause, subjects, t):
        key, every = next(iter(clause)), clause.get("count") == "all"
        if key in ("hold", "visit"):
            yield clause
            return
        for subject in subjects:
            for name in self.picked(subject, every):
                if name in self.frames[t].things and self._is_able(self.frames[t].things[name], clause):
                    asked = {each: subject[each] for each in ("state", "was")[every:] if each in subject}
                    yield clause | {key: [{"type": [name], **asked}], "count": "all" if every else 1}

    def _ways_of_name(self, subject, clause, t, every):
        def ways(bodies):
            each = [set(self._ways(body, subject, clause, t, every)) for body in bodies]
            if not (every or clause.get("apart")):
                return set.union(*each)
            if not (clause.get("together") or clause.get("apart")):
                return {None} if all(each) else set()
            shared = [
                place.id for place in supports(bodies[0], things) if place.id in set.intersection(*each)
            ]
            return shared[:1] if clause.get("apart") else shared

        things = self.frames[t].things
        keys = [
            key for key in self.picked(subject, every) if key in things and self._is_able(things[key], clause)
        ]
        if every and not keys and "PotatoSliced" in subject.get("type", []):
            return
        for some in combinations(keys, len(keys) if every else clause.get("count", 1)):
            yield from product(*(ways(self.bodies(key, t)) for key in some))

    def _is_able(self, thing, clause):
        if "make" not in clause:
            return "pickup" in thing.abilities or "put" not in clause
        return clause["state"] in thing.states or can_be(thing, clause["state"])

    def _ways(self, thing, subject, clause, t, every):
        """The places by which an object meets the clause; `[None]` where no place is involved."""

        def meets(n):
            then = self.then(thing, n)
            return self._meets(then, clause, n) if self.complies(then, subject, n, every) else []

        ways = meets(t)
        if ways and not self._used(thing, clause, t):
            return []
        if not (ways and "by" in clause) or "hold" in clause or "visit" in clause:
            return ways
        came = self.came_to(t, meets)
        return ways if came == 0 or self._last_handler(thing, came) == clause["by"] else []

    def came_to(self, t, test):
        while t and test(t - 1):
            t -= 1
        return t

    def _last_handler(self, thing, t):
        deeds = [deed for frame in self.frames[: t + 1] for deed in frame.deeds]
        return next((deed.robot for deed in deeds[::-1] if deed.objects & {thing.id, thing.cut_from}), None)

    def _meets(self, thing, clause, t):
        frame = self.frames[t]
        things = frame.things
        chain = [thing, *supports(thing, things)]
        robots = {name: path[-1] for name, path in frame.paths.items() if clause.get("by") in (None, name)}
        for relation in ("in", "inside", "on_top"):
            if relation in clause:
                places = {place.id for place in self.present(clause[relation], t)}
                return [
                    outer.id
                    for inner, outer in pairwise(chain)
                    if outer.id in places
                    and relation
                    in ("in", "inside" if outer.kind in HOLLOW and not inner.on_top else "on_top")
                ]
        if "next_to" in clause:
            met = any(is_next_to(thing, mark, things) for mark in self.present(clause["next_to"], t))
        elif "room" in clause:
            met = not chain[-1].held_by and room_of(thing.box.ground) == clause["room"]
        elif "away" in clause:
            kinds = [
                kind for kind in usual_places(thing.kind) if any(kind == it.kind for it in things.values())
            ]
            met = any([place.kind] == kinds[:1] for place in chain[1:])
        elif "make" in clause:
            met = clause["state"] in thing.states and clause.get("liquid") in (None, thing.liquid)
        elif "hold" in clause:
            met = thing.held_by in robots and (
                "near" not in clause
                or any(
                    self._in_reach(robots[thing.held_by], mark, t) for mark in self.present(clause["near"], t)
                )
            )
        else:
            met = any(self._in_reach(point, thing, t) for point in robots.values())
        return [None] * met

    def _in_reach(self, point, thing, t):
        if carrier := [thing, *supports(thing, self.frames[t].things)][-1].held_by:
            return math.dist(point, self.frames[t].paths[carrier][-1]) <= 1.5
        return to_box(point, thing.box) <= 1.5

    def _used(self, thing, clause, t):
        if "using" not in clause:
            return True
        came = self.came_to(t, lambda n: self._meets(self.then(thing, n), clause, n))
        under = {each.id for each in hosts(self.then(thing, came), self.frames[came].things)}
        return came == 0 or any(each.id in under for each in self.present(clause["using"], came))

    def _cleared(self, clause, t, banned):
        def lies_there(thing, n):
            places = {place.id for place in self.present([clause["clear"]], n, filtering=True)}
            under = {each.id for each in supports(self.then(thing, n), self.frames[n].things)}
            return bool(places & under)

        def is_off(thing):
            came = self.came_to(t, lambda n: not lies_there(thing, n))
            by_them = not lies_there(thing, 0) or clause.get("by") in (None, self._last_handler(thing, came))
            return not lies_there(thing, t) and by_them

        loose = [it for it in self.frames[t].things.values() if "pickup" in it.abilities and not it.cut_up]
        if banned:
            began = (
                key
                for key, it in self.frames[0].things.items()
                if "pickup" in it.abilities and lies_there(it, 0)
            )
            return any(all(map(is_off, self.bodies(key, t))) for key in began)
        return all(map(is_off, loose))
