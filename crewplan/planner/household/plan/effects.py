"""The subtasks of a clause about one moment, with the slicing and the states that it takes for granted."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import RefusalError
from crewplan.core.goals.clauses import Clear, Effect, Hold, Make, Put, Visit
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import PIECES_OF, WHOLE_OF
from crewplan.planner.household.grounding.selection import Selection
from crewplan.planner.household.plan.groups import Groups
from crewplan.planner.household.plan.subtasks import Subtask


class Effects:
    def __init__(self, groups: Groups, selection: Selection, vocabulary: Vocabulary) -> None:
        self._groups, self._selection, self._vocabulary = groups, selection, vocabulary

    def subtasks(self, clause: Effect, base: Subtask) -> list[Subtask]:
        """`base` has the key and the terms that they all share."""
        found = self._of_clause(clause, replace(base, robot=clause.by))
        return [replace(each, key=(*base.key, index)) for index, each in enumerate(found)]

    def ending(self, subtask: Subtask) -> Subtask:
        """Return the subtask that ends another's effect, once it has lasted long enough."""
        plain = replace(subtask, to=None, room=None, relation="in", liquid=None, using=None, apart=None)
        if subtask.do == "visit":
            return replace(plain, do="leave")
        if subtask.do != "make":
            return replace(plain, do="put", off=subtask.to if subtask.do == "put" else None)
        if not (opposite := self._vocabulary.states.get(subtask.state or "")):
            raise RefusalError(f"nothing ends the state {subtask.state}, so it cannot be timed", "impossible")
        return replace(plain, state=opposite)

    def is_portable(self, selectors: Sequence[Selector]) -> bool:
        return any("pickup" in self._vocabulary.kinds.get(k, ()) for k in self._selection.kinds(selectors))

    def _of_clause(self, clause: Effect, base: Subtask) -> Iterator[Subtask]:
        groups, lasting = self._groups, base.lasts == "end"
        match clause:
            case Put():
                yield from self._put(clause, base)
            case Make():
                using = groups.of(clause.using, "any", "using") if clause.using else None
                pair = frozenset({clause.state, self._vocabulary.states.get(clause.state)})
                for subject in clause.subjects:
                    end = (clause.state, clause.liquid) if lasting else None
                    what = groups.subject(subject, clause.count, pair, end)
                    yield from self._preparing(subject, what, base, clause.state)
                    yield replace(
                        base, do="make", what=what, state=clause.state, liquid=clause.liquid, using=using
                    )
            case Clear():
                surface = groups.of([clause.clear], "all")
                yield replace(base, do="put", what=groups.of([Selector()], "all", on=surface), off=surface)
            case Hold():
                what = groups.subject(clause.hold, 1, "place", clause if lasting else None)
                near = yield from self._places(clause.near, base, one=False)
                yield from self._preparing(clause.hold, what, base)
                yield replace(base, do="hold", what=what, to=near)
            case Visit():
                what = groups.of([clause.visit], 1)
                yield from self._preparing(clause.visit, what, base)
                yield replace(base, do="visit", what=what)

    def _put(self, clause: Put, base: Subtask) -> Iterator[Subtask]:
        alike = set(self._selection.kinds(clause.places)) & set(self._selection.kinds(clause.subjects))
        to = yield from self._places(clause.places, base, clause.together, bool(alike) or clause.apart)
        end = (to, clause.relation, clause.room) if base.lasts == "end" else None
        for index, subject in enumerate(clause.subjects):
            again = clause.apart and clause.subjects[:index].count(subject)
            what = self._groups.subject(subject, clause.count, "place", (end, again) if again else end)
            yield from self._preparing(subject, what, base)
            apart = base.key if clause.apart else None
            yield replace(
                base, do="put", what=what, to=to, relation=clause.relation, room=clause.room, apart=apart
            )

    def _places(
        self, places: Sequence[Selector], base: Subtask, one: bool, several: bool = False
    ) -> Generator[Subtask, None, int | None]:
        """Yield the work that a place needs, and return its group. Of a choice, the first is prepared."""
        if not places:
            return None
        if plain := [place for place in places if not (place.state or place.was)]:
            return self._groups.places(plain, one, self.is_portable(plain) and not several)
        group = self._groups.of(places[:1], 1)
        yield from self._preparing(places[0], group, base)
        return group

    def _preparing(self, selector: Selector, what: int, base: Subtask, aim: str = "") -> Iterator[Subtask]:
        """Yield the cutting and the states that a selector asks for. `aim` is its clause's own state."""
        group, kinds = self._groups.all[what], self._selection.kinds([selector])
        making = replace(base, do="make", what=what)
        names = group.selectors[0].type
        if kinds and kinds[0] in WHOLE_OF and self._selection.is_type(names[0]):
            whole = group.selectors[0].model_copy(update={"type": (WHOLE_OF[kinds[0]],)})
            # An egg gives one piece, and anything else gives several.
            count, variant = (group.count, what) if whole.type == ("Egg",) else (1, 0)
            wholes = self._groups.of([whole], "all" if group.count == "all" else count, variant)
            yield replace(making, what=wholes, state="sliced", yields=what, robot=None)
        elif "cooked" in (aim, *selector.state, *selector.was) and self._cooks_in_pieces(kinds):
            yield replace(making, state="sliced")
        yield from (replace(making, state=state, lasts="once") for state in selector.was)
        yield from (replace(making, state=state) for state in selector.state)

    def _cooks_in_pieces(self, kinds: Sequence[str]) -> bool:
        whole = any("cook" in self._vocabulary.kinds.get(kind, ()) for kind in kinds)
        return not whole and any(kind in PIECES_OF for kind in kinds)
