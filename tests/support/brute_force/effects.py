"""The section "Effects" of docs/goals.md, at one moment."""

from itertools import combinations, pairwise, product

from crewplan.core.things import HOLLOW, can_be, supports
from crewplan.geometry.relations import is_next_to, to_box
from crewplan.planner.household.lexicon import usual_places
from tests.support.brute_force.objects import Objects, room_of

EFFECTS = ("put", "make", "clear", "hold", "visit")


class Effects(Objects):
    def effect(self, clause, t, banned=False):
        """In a ban, it is true once it is true of any one object."""
        if "clear" in clause:
            return self._cleared(clause, t, banned)
        subjects = clause.get("put") or clause.get("make") or [clause.get("hold", clause.get("visit"))]
        every = clause.get("count") == "all"
        if banned:
            return any(self._ways(each, clause, t) for each in self.present(subjects, t, filtering=True))
        # Each way to meet a name is a list of places, with one for each object that is used.
        ways = [list(self._ways_of_name(subject, clause, t, every)) for subject in subjects]
        for choice in product(*ways):
            places = [place for way in choice for place in way]
            if len(set(places)) <= 1 if clause.get("together") else True:
                if len(set(places)) == len(places) or not clause.get("apart"):
                    return True
        return False

    def _ways_of_name(self, subject, clause, t, every):
        def ways(body):
            return self._ways(body, clause, t) if self.complies(body, subject, t, every) else []

        groups = [bodies for key in self.picked(subject, every) if (bodies := self.bodies(key, t))]
        if every:
            able = [body for bodies in groups for body in bodies if self._is_able(body, clause, t)]
            yield from product(*map(ways, able))
            return
        for some in combinations(groups, clause.get("count", 1)):
            yield from product(*({way for body in bodies for way in ways(body)} for bodies in some))

    def _is_able(self, thing, clause, t):
        if "put" in clause:
            return "pickup" in thing.abilities
        return clause["state"] in thing.states or can_be(thing, clause["state"])

    def _ways(self, thing, clause, t):
        """The places by which an object meets the clause; `[None]` where no place is involved."""
        ways = self._meets(thing, clause, t)
        if not (ways and "by" in clause) or "hold" in clause or "visit" in clause:
            return ways
        came = self._came_to(t, lambda n: self._meets(self.then(thing, n), clause, n))
        return ways if came == 0 or self._last_handler(thing, came) == clause["by"] else []

    def _came_to(self, t, test):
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
                    and relation in ("in", "inside" if outer.kind in HOLLOW and not inner.on_top else "on_top")
                ]
        if "next_to" in clause:
            met = any(is_next_to(thing, mark, things) for mark in self.present(clause["next_to"], t))
        elif "room" in clause:
            met = not chain[-1].held_by and room_of(thing.box.ground) == clause["room"]
        elif "away" in clause:
            kinds = [kind for kind in usual_places(thing.kind) if any(kind == it.kind for it in things.values())]
            met = any([place.kind] == kinds[:1] for place in chain[1:])
        elif "make" in clause:
            met = self._is_made(thing, clause, t)
        elif "hold" in clause:
            met = thing.held_by in robots and (
                "near" not in clause
                or any(self._in_reach(robots[thing.held_by], mark, t) for mark in self.present(clause["near"], t))
            )
        else:
            met = any(self._in_reach(point, thing, t) for point in robots.values())
        return [None] * met

    def _in_reach(self, point, thing, t):
        return to_box(point, thing.box) <= 1.5

    def _is_made(self, thing, clause, t):
        def is_so(n):
            then = self.then(thing, n)
            return clause["state"] in then.states and clause.get("liquid") in (None, then.liquid)

        if not is_so(t) or "using" not in clause:
            return is_so(t)
        came = self._came_to(t, is_so)
        under = {each.id for each in supports(self.then(thing, came), self.frames[came].things)}
        return any(each.id in under for each in self.present(clause["using"], came))

    def _cleared(self, clause, t, banned):
        def lies_there(thing, n):
            places = {place.id for place in self.present([clause["clear"]], n, filtering=True)}
            under = {each.id for each in supports(self.then(thing, n), self.frames[n].things)}
            return bool(places & under)

        def is_off(thing):
            came = self._came_to(t, lambda n: not lies_there(thing, n))
            by_them = came == 0 or clause.get("by") in (None, self._last_handler(thing, came))
            return not lies_there(thing, t) and by_them

        loose = [it for it in self.frames[t].things.values() if "pickup" in it.abilities and not it.cut_up]
        if banned:
            return any(is_off(thing) for thing in loose if lies_there(thing, 0))
        return all(map(is_off, loose))
