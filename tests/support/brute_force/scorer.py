"""The sections "Logic and time" and "Bans" of docs/goals.md: every binding, every moment, nothing kept."""

from itertools import pairwise, product

from crewplan.core.things import supports
from tests.support.brute_force.effects import Effects, is_effect
from tests.support.brute_force.objects import room_of

QUESTIONS = ("whether", "how_many", "where")


def succeeds(goal, episode):
    labels = {each["as"]: each for each in mappings(goal) if "as" in each}
    return any(judge.all_met(goal) for judge in _judges(episode, labels, labels))


def mappings(data):
    if isinstance(data, dict):
        yield data
    for each in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from mappings(each)


def _judges(episode, labels, bound):
    """One for each binding. A label may stand for nothing, where nothing is left for it."""
    free = Judge(episode, labels, {})
    for keys in product(*([*free.picked(labels[label]), None] for label in bound)):
        taken = [key for key in keys if key]
        if len(set(taken)) == len(taken):
            spare = (
                set(free.picked(labels[label])) - set(taken)
                for label, key in zip(bound, keys, strict=True)
                if not key
            )
            if not any(spare):
                yield Judge(episode, labels, dict(zip(bound, keys, strict=True)))


class Judge(Effects):
    def all_met(self, goal):
        end = len(self.frames) - 1
        questions = [clause for clause in goal["goal"] if any(key in clause for key in QUESTIONS)]
        wanted = [clause for clause in goal["goal"] if clause not in questions]
        answers = [*self.episode.answers, *[""] * len(questions)]
        return (
            all(self.holds(clause, end) for clause in [*wanted, {"order": goal.get("order", [])}])
            and all(
                said in self.right_answers(asked) for asked, said in zip(questions, answers, strict=False)
            )
            and not any(self._broken(ban) for ban in goal.get("never", []))
        )

    def holds(self, clause, t, since=0, waits=False):
        """Whether it would hold if the episode ended at moment `t`.

        `since` is the moment of its `when`, and with `waits` its effects may not date from before that.
        """
        if "within" not in clause:
            return self._holds(clause, t, since, waits)
        deadline = self.frames[since].ended_s + clause["within"]
        return self._holds(clause, t, since, waits) and any(
            all(self._holds(clause, n, since, False) for n in range(first, t + 1))
            for first in range(since, t + 1)
            if self.frames[first].ended_s <= deadline
        )

    def _holds(self, clause, t, since, waits):
        def inner(each):
            return self.holds(each, t, since, waits)

        def at(each, n):
            return self.holds(each, n, since)

        if "for" in clause:
            return self._lasted(clause, t, since)
        if is_effect(clause):
            came = self.came_to(t, lambda n: self.effect(clause, n))
            return self.effect(clause, t) and not (waits and 0 < came < since)
        if "either" in clause or "all" in clause:
            return any(map(inner, clause["either"])) if "either" in clause else all(map(inner, clause["all"]))
        if "once" in clause:
            return any(at(clause["once"], n) for n in range(since, t + 1))
        if "order" in clause:
            return self._in_order(clause["order"], range(since, t + 1), at)
        if "if" in clause:
            if self._at_first(clause["if"]):
                return self.holds(clause["if"], 0) and all(map(inner, clause["then"]))
            return all(map(inner, clause.get("else", [])))
        if "when" in clause:
            event = next((n for n in range(since, t + 1) if at(clause["when"], n)), None)
            return event is not None and all(self.holds(each, t, event, True) for each in clause["then"])
        if "exists" in clause:
            return bool(self.present([clause["exists"]], t))
        first, now = self.frames[0].things, self.frames[t].things
        return all(key in first and _looks(first[key]) == _looks(thing) for key, thing in now.items())

    def _at_first(self, clause):
        return Judge(self.episode, self.labels, {}).holds(clause, 0)

    def _lasted(self, clause, t, since):
        so, start = [self.effect(clause, n) for n in range(t + 1)], self.frames[since].ended_s
        return any(
            all(so[first:last])
            and not so[last]
            and (first == since or not so[first - 1])
            and 0 <= self.frames[last].began_s - max(self.frames[first].began_s, start) - clause["for"] <= 60
            for first in range(since, t)
            for last in range(first + 1, t + 1)
        )

    def _in_order(self, clauses, moments, is_true):
        turn = moments[0]
        for index, clause in enumerate(clauses):
            times = [n for n in moments if is_true(clause, n)]
            if moments[0] in times or clause in clauses[:index]:
                times = [n for n in times if n >= turn]
            elif times and times[0] <= turn:
                return False
            if not times:
                return False
            turn = times[0]
        return True

    def right_answers(self, question):
        if "whether" in question:
            return {"yes" if self._at_first(question["whether"]) else "no"}
        found = {each.id: each for each in self.present([question.get("where", question.get("how_many"))], 0)}
        if "how_many" in question:
            return {str(len(found))}
        first = self.frames[0].things
        return {place.kind for each in found.values() for place in supports(each, first)} or {"nowhere"}

    def _broken(self, ban):
        robots = [ban["by"]] if "by" in ban else list(self.frames[0].paths)
        if "enter" in ban:
            rooms = ([room_of(at) for frame in self.frames for at in frame.paths[robot]] for robot in robots)
            return any(old != new == ban["enter"] for each in rooms for old, new in pairwise(each))
        if "do" not in ban:
            return any(
                self.effect(ban, n, banned=True) if is_effect(ban) else self.holds(ban, n)
                for n in range(len(self.frames))
            )

        def covers(key, ids, t):
            named = {
                each.id for n in (t - 1, t) for each in self.present(ban.get(key, []), n, filtering=True)
            }
            return key not in ban or named & ids

        return any(
            covers("what", deed.objects | (deed.touched if ban["do"] == "touch" else set()), t)
            and covers("to", deed.places, t)
            for t, frame in enumerate(self.frames)
            for deed in frame.deeds
            if deed.robot in robots and ban["do"] in ("touch", deed.do)
        )


def _looks(thing):
    return thing.place, thing.on_top, thing.held_by, thing.states
