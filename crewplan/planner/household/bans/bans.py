"""What the user has forbidden, and which actions would do it."""

from collections.abc import Iterable, Sequence

from crewplan.core.actions import Action
from crewplan.core.briefing import Vocabulary
from crewplan.core.goals.bans import MOVE, PUT, TOUCH, Forbidden
from crewplan.core.goals.deeds import deed_of
from crewplan.core.goals.selectors import Selector
from crewplan.core.observations import Sighting
from crewplan.core.things import WHOLE_OF
from crewplan.planner.belief import Belief
from crewplan.planner.household.bans.barred_rooms import Fence
from crewplan.planner.household.bans.deeds import Deed, Deeds, words_for
from crewplan.planner.household.bans.rules import ENTER, Rule, becoming, rules_of
from crewplan.planner.household.grounding.selection import Selection, is_relative
from crewplan.planner.household.plan.subtasks import Subtask
from crewplan.planner.household.plan.truth import Truth

__all__ = ["Bans", "Rule"]


class Bans:
    """The bans of every goal so far. Each query returns the rule that stands in the way, or None.

    A query that names no robot asks whether every working robot is barred.
    """

    def __init__(
        self,
        belief: Belief,
        vocabulary: Vocabulary,
        selection: Selection | None = None,
        fence: Fence | None = None,
        robots: Sequence[str] = (),
    ) -> None:
        self._belief, self._vocabulary, self._fence = belief, vocabulary, fence
        self._robots = robots
        self._selection = selection or Selection(belief, vocabulary)
        self._deeds, self._truth = Deeds(belief, vocabulary), Truth(belief, self._selection)
        self.all: list[Rule] = []
        #: Whether some rule is for one robot, or bars a room, which robots may be on either side of.
        self.are_personal = False
        self._verdicts: dict[tuple[Action, str | None, str | None], Rule | None] = {}

    def add(self, never: Iterable[Forbidden]) -> None:
        for rule in (rule for forbidden in never for rule in rules_of(forbidden, self._selection)):
            if rule not in self.all:
                self.all.append(rule)
                self.are_personal |= bool(rule.by or rule.room)
                if self._fence and rule.room:
                    self._fence.bar(rule.room, rule.by)
        self.refresh()

    def refresh(self) -> None:
        """Take in a new step."""
        self._verdicts = {}

    def need_look_round(self) -> bool:
        """Whether a ban speaks of "the largest" or "the nearest", which cannot be told yet."""
        selectors = (each for rule in self.all for each in (*rule.what, *rule.to))
        return not self._belief.looked_round and any(map(is_relative, selectors))

    def on_deed(self, do: str, kind: str, to: str | None = None) -> Rule | None:
        """For any robot, and every object of a type."""
        general = (rule for rule in self.all if not (rule.by or rule.during) and rule.relation == "in")
        return next((rule for rule in general if self._covers_type(rule, do, kind, to)), None)

    def on_subtask(self, subtask: Subtask, kind: str, places: Sequence[str] = ()) -> Rule | None:
        """For the subtask's own effect on a type, whatever the room is like. `places` are types too."""
        if not self.all or subtask.do in ("visit", "leave"):
            return None
        if subtask.state:
            verb = self._vocabulary.verb_for(subtask.state)
            words = words_for((deed_of(verb) if verb else None) or TOUCH, kind, subtask.state)
            return next(filter(None, (self.on_deed(word, kind) for word in words)), None)
        barred = [self.on_deed(PUT, kind, place) for place in places or [""]] if subtask.do == "put" else []
        return self.on_deed(MOVE, kind) or (barred[0] if barred and all(barred) else None)

    def main_action(self, subtask: Subtask, thing: Sighting) -> Action:
        """Return the action on the thing itself that a subtask cannot do without."""
        verb = self._vocabulary.verb_for(subtask.state)
        carried = "NavigateTo" if subtask.do in ("visit", "leave") else "PickupObject"
        return Action(verb.name if verb else carried, (thing.name,))

    def on_action(self, action: Action, held: str | None = None, robot: str | None = None) -> Rule | None:
        """For an action by a robot that holds `held`, with all that follows from it."""
        if not self.all:
            return None
        key = action, held, robot if self.are_personal else None
        if key not in self._verdicts:
            working = [each for each in self._robots or self._belief.robots if each not in self._belief.lost]
            robots = [robot] if robot else working[: None if self.are_personal else 1]
            found = [self._for_robot(action, held, each) for each in robots]
            self._verdicts[key] = found[0] if all(found) else None
        return self._verdicts[key]

    def on_script(
        self, script: Iterable[Action], held: str | None = None, robot: str | None = None
    ) -> Rule | None:
        for action in script if self.all else ():
            if ban := self.on_action(action, held, robot):
                return ban
            held = action.args[0] if action.verb == "PickupObject" else held
        return None

    def depend_on_type(self, action: Action) -> bool:
        """Whether the action would be banned if its object were of another type, or held something else."""
        do, verb = self._deeds.word_for(action), self._vocabulary.verb(action.verb)
        if do in (None, PUT) or verb is None:
            return False
        covering = (MOVE, PUT, TOUCH) if do == MOVE else (do, TOUCH, becoming(verb.makes or ""))
        return any(rule.what and rule.do in covering for rule in self.all)

    def _for_robot(self, action: Action, held: str | None, robot: str) -> Rule | None:
        deeds = list(self._deeds.of(action, held))
        target = self._belief.things.get(action.args[0]) if action.args else None
        for rule in (rule for rule in self.all if rule.by in (None, robot)):
            if rule.do == ENTER:
                if self._fence and target and target.name != held and not self._fence.reaches(robot, target):
                    return rule
            elif any(self._covers(rule, deed) for deed in deeds) and self._is_in_force(rule):
                return rule
        return None

    def _is_in_force(self, rule: Rule) -> bool:
        return all(self._truth.holds(clause, self._belief.things) for clause in rule.during)

    def _covers(self, rule: Rule, deed: Deed) -> bool:
        if rule.do == TOUCH:
            return not deed.do.startswith(becoming("")) and self._names(rule.what, deed.thing)
        if rule.do != deed.do or not self._names(rule.what, deed.thing):
            return False
        if deed.place is None:
            return True
        how = deed.relation == rule.relation or (
            rule.relation in ("in", "room") and deed.relation != "next_to"
        )
        return how and self._names(rule.to, deed.place)

    def _names(self, selectors: Sequence[Selector], thing: Sighting) -> bool:
        if not selectors or self._takes_in(selectors, thing.kind):
            return True
        return not self._selection.names(selectors).isdisjoint((thing.name, thing.cut_from))

    def _covers_type(self, rule: Rule, do: str, kind: str, to: str | None) -> bool:
        named = not rule.what or self._takes_in(rule.what, kind)
        if rule.do == TOUCH:
            return named or self._takes_in(rule.what, to)
        return rule.do == do and named and (do != PUT or not rule.to or self._takes_in(rule.to, to))

    def _takes_in(self, selectors: Sequence[Selector], kind: str | None) -> bool:
        """Whether the selectors pick out every object of a type."""
        kinds = self._selection.kinds(each for each in selectors if self._selection.are_types([each]))
        return kind in kinds or WHOLE_OF.get(kind or "") in kinds
