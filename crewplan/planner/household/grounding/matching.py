"""Which of the objects seen so far fit a group, and can take the work that is asked of it."""

from collections.abc import Collection, Sequence

from crewplan.core.briefing import Vocabulary
from crewplan.core.observations import Sighting
from crewplan.core.things import WET, Ability, ability_for
from crewplan.planner.belief import Belief
from crewplan.planner.household.bans.bans import Bans, Rule
from crewplan.planner.household.grounding.placement import SWITCHED
from crewplan.planner.household.grounding.selection import Selection, is_of
from crewplan.planner.household.plan.subtasks import Decided, Group, Program, Subtask


class Matcher:
    """A goal that is `exact` was given as such. One that was read from words may be a little off."""

    def __init__(
        self,
        program: Program,
        decided: Decided,
        selection: Selection,
        vocabulary: Vocabulary,
        belief: Belief,
        bans: Bans,
        exact: bool,
    ) -> None:
        self.selection, self.bans, self.exact, self.groups = selection, bans, exact, program.groups
        self.vocabulary = vocabulary
        self._belief, self._witnesses, self._opposites = belief, decided.witnesses, vocabulary.states
        self.subtasks = [subtask for subtask in program.subtasks if subtask.is_work]
        #: The work on each group's objects.
        self.work = {key: [each for each in self.subtasks if each.what == key] for key in self.groups}
        self._matches: dict[int, list[Sighting]] = {}
        self._from_anywhere = {
            key: [each.model_copy(update={"from_": ()}) for each in group.selectors]
            for key, group in self.groups.items()
            if group.sources
        }
        self._needs = {key: self._abilities_needed(key) for key in self.groups}
        #: The types that each group may have, the likeliest first.
        self.kinds = {key: self._kinds(group, vocabulary) for key, group in self.groups.items()}
        #: The groups for which a choice of objects can be a guess.
        self.loose = set() if exact else {key for key, group in self.groups.items() if self._is_loose(group)}
        self._spared = {key: self._exceptions(key) for key in self.groups}
        #: For each group, those whose objects it should not share.
        self.rivals = {
            key: [other.id for other in self.groups.values() if self._are_rivals(group, other)]
            for key, group in self.groups.items()
        }

    def refresh(self) -> None:
        """Take in a new step."""
        self._matches = {}

    def matches(self, group_id: int) -> list[Sighting]:
        if group_id not in self._matches:
            described = self._described(self.groups[group_id])
            self._matches[group_id] = [thing for thing in described if self._is_able(group_id, thing)]
        return self._matches[group_id]

    def wherever_from(self, group_id: int) -> list[Sighting]:
        """Return what would match, had the goal not said what it lies on."""
        things = self.selection.things(self._from_anywhere[group_id])
        return [thing for thing in things if self._is_able(group_id, thing)]

    def fixed(self, group_id: int) -> list[Sighting]:
        """Return what cannot be lifted, and would match but for an ability."""
        described = self.selection.things(self.groups[group_id].selectors)
        return [t for t in described if "pickup" not in t.abilities and not self._is_able(group_id, t)]

    def names(self, group_id: int) -> tuple[str, ...]:
        return tuple(thing.name for thing in self.matches(group_id))

    def has_any(self, group_id: int) -> bool:
        """Whether anything of the group's types has been seen in its room, fitting or not."""
        kinds, rooms = self.kinds[group_id], {each.room for each in self.groups[group_id].selectors}
        alike = (thing for thing in self._belief.things.values() if is_of(thing, kinds))
        anywhere = None in rooms or not self.selection.rooms
        return any(anywhere or self.selection.room_of(thing) in rooms for thing in alike)

    def ban_on(self, subtask: Subtask, kind: str) -> Rule | None:
        places = () if subtask.to is None or subtask.relation == "next_to" else self.kinds[subtask.to]
        return self.bans.on_subtask(subtask, kind, places)

    def lying_on(self, things: Sequence[Sighting], places: Collection[str]) -> list[Sighting]:
        """Return those that began in or on one of the places."""
        return [t for t in things if any(s.name in places for s in self._belief.first_supports(t.name))]

    def _is_loose(self, group: Group) -> bool:
        if group.on is not None or any(each.room for selector in group.selectors for each in selector.walk()):
            return True
        return group.count != "all" and bool(group.sources or self.kinds[group.id][1:])

    def _described(self, group: Group) -> list[Sighting]:
        things = self.selection.things(group.selectors)
        if witnesses := self._witnesses.get(group.label or ""):
            things = [thing for thing in things if thing.name in witnesses]
        spared = self._spared[group.id]
        return [thing for thing in things if not is_of(thing, spared)] if spared else things

    def _is_able(self, group_id: int, thing: Sighting) -> bool:
        if self._needs[group_id] <= thing.abilities:
            return True
        lacking = self._needs[group_id] - thing.abilities
        if "sliced" in thing.states:
            lacking -= {"slice", "pickup"}
        if thing.kind in SWITCHED:
            lacking -= {"toggle", "receptacle"}  # A sink takes things in its basin.
        return not lacking

    def _exceptions(self, group_id: int) -> tuple[str, ...]:
        """Return the types that bans take out of a group, as in "all the food, but don't move the eggs"."""
        work = [each for each in self.work[group_id] if each.do != "visit"]
        if not (work and self.bans.all) or self.exact:
            return ()
        kinds = self.kinds[group_id]
        spared = tuple(kind for kind in kinds if all(self.ban_on(subtask, kind) for subtask in work))
        return () if spared == kinds else spared

    def _kinds(self, group: Group, vocabulary: Vocabulary) -> tuple[str, ...]:
        if group.is_typed:
            return self.selection.kinds(group.selectors)
        needs = self._needs[group.id]
        return tuple(kind for kind, abilities in vocabulary.kinds.items() if needs <= abilities)

    def _abilities_needed(self, group_id: int) -> set[Ability]:
        work = [each for each in self.work[group_id] if each.do not in ("visit", "leave")]
        needs = {ability_for(each.state) if each.state else "pickup" for each in work} - {WET}
        if any(s.to == group_id and s.do == "put" and s.relation != "next_to" for s in self.subtasks):
            needs.add("receptacle")
        # An egg is cooked once cracked, by the ability of its piece.
        return needs - {"cook"} if "slice" in needs else needs

    def _are_rivals(self, one: Group, other: Group) -> bool:
        """Whether they are two labels, or ask for ends that one object cannot have."""
        if one is other or set(self.kinds[one.id]).isdisjoint(self.kinds[other.id]):
            return False
        if one.label and other.label:
            return True
        pairs = ((first, second) for first in self.work[one.id] for second in self.work[other.id])
        return not (one.on or other.on) and any(self._clash(*pair) for pair in pairs)

    def _clash(self, first: Subtask, second: Subtask) -> bool:
        if first.yields and second.yields:
            return first.yields != second.yields
        if first.apart and first.apart == second.apart:
            return True
        if not first.lasts == second.lasts == "end":
            return False
        if first.state and second.state:
            liquids = {first.liquid, second.liquid} - {None}
            return self._opposites.get(first.state) == second.state or len(liquids) > 1
        ends = [(each.do, each.to, each.room, each.relation) for each in (first, second)]
        return {first.do, second.do} <= {"put", "hold"} and ends[0] != ends[1]
