"""The Verify role: bind a plan to the fires and people seen, and accept only what observations show."""

from collections.abc import Callable, Mapping

from crewplan.core.briefing import Note
from crewplan.core.observations import Sighting
from crewplan.planner.rescue.jobs import OpenWork, label
from crewplan.planner.rescue.plan import KIND_FOR, RescuePlan, Subtask, named
from crewplan.planner.rescue.situation import Situation


class Goals:
    def __init__(self, situation: Situation, note: Callable[[Note], None]) -> None:
        self._situation, self._note = situation, note
        #: The labels of the work accepted, in order.
        self.accepted: list[str] = []
        #: Fires and people whose work is taken on trust.
        self.trusted: set[str] = set()
        self._announced: set[str] = set()

    def review(self, plan: RescuePlan, dead_ends: Mapping[str, str]) -> OpenWork:
        open_work, finished = OpenWork(), list[bool]()
        spared = {name for each in plan.leave_alone for name in named(each, self._situation.belief.things)}
        for subtask in plan.subtasks:
            things, complete = self._bind(subtask, spared)
            its_turn = all(finished[earlier] for earlier in subtask.after)
            left = [thing for thing in things if not self._accepts(subtask, thing)]
            finished.append(complete and not left)
            if not complete and self._can_find_more(subtask):
                self._announce(f"search, to {subtask}")
                open_work.open_jobs.append(str(subtask))
                if its_turn:
                    open_work.sought.add(KIND_FOR[subtask.do])
            elif not complete:
                found = f"only {len(things)}" if things else "none"
                open_work.problems.append(f"cannot {subtask}: the whole map has {found}")
            elif f"search, to {subtask}" in self._announced:
                self._accept(f"search, to {subtask}")
            for thing in left:
                if obstacle := dead_ends.get(thing.name) or self._lack_of_supply(thing):
                    open_work.problems.append(f"cannot {label(thing)}: {obstacle}")
                elif label(thing) not in open_work.open_jobs:
                    open_work.open_jobs.append(label(thing))
                    if its_turn:
                        (open_work.fires if thing.kind == "Fire" else open_work.people).append(thing)
        return open_work

    def _bind(self, subtask: Subtask, spared: set[str]) -> tuple[list[Sighting], bool]:
        """The things that the subtask speaks of, in the order found, and whether those are all of them."""
        things = {
            thing.name: thing
            for thing in self._situation.all(KIND_FOR[subtask.do])
            if thing.name not in spared and subtask.supply in (None, thing.details.get("supply"))
        }
        if subtask.name:
            names = named(subtask.name, things)
            return [things[name] for name in names], bool(names)
        if subtask.count == "all":
            return list(things.values()), not self._can_find_more(subtask)
        return list(things.values())[: subtask.count], len(things) >= subtask.count

    def _can_find_more(self, subtask: Subtask) -> bool:
        can_hide = KIND_FOR[subtask.do] == "Person" or self._situation.fires_are_hidden
        return can_hide and not self._situation.belief.looked_round

    def _accepts(self, subtask: Subtask, thing: Sighting) -> bool:
        if subtask.do in ("find_fire", "find_person"):
            self._accept(f"find {thing.name}")
            return True
        self._announce(label(thing))
        shown = not thing.details["burning"] if thing.kind == "Fire" else thing.place is not None
        if shown or thing.name in self.trusted:
            self._accept(label(thing))
        return label(thing) in self.accepted

    def _lack_of_supply(self, thing: Sighting) -> str | None:
        supply, members = thing.details.get("supply"), self._situation.members.values()
        if (
            supply
            and not self._situation.sources(supply)
            and not any(m.supplies.get(supply) for m in members)
        ):
            return f"no {supply} is left"
        return None

    def _announce(self, work: str) -> None:
        if work not in self._announced:
            self._announced.add(work)
            self._note(Note("planned", work, work))

    def _accept(self, work: str) -> None:
        self._announce(work)
        if work not in self.accepted:
            self.accepted.append(work)
            self._note(Note("verified", work, work))
