"""What the user has forbidden, and which actions would do it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from crewplan.core.actions import Action
from crewplan.core.briefing import Vocabulary
from crewplan.core.observations import Sighting
from crewplan.core.things import WHOLE_OF
from crewplan.planner.belief import Belief
from crewplan.planner.household.plan import Ban, Plan, Subtask

Rule = Ban

_DEED_FOR_STATE: Mapping[str, str] = {
    "open": "open", "closed": "close", "on": "switch_on", "off": "switch_off", "sliced": "slice",
    "clean": "clean", "broken": "break", "filled": "fill", "empty": "empty",
}  # fmt: skip
#: What a running host does to a thing in it that is in some state.
_SOAKED: Mapping[str, str] = {"dirty": "clean", "empty": "fill"}
_WET = frozenset({"Bathtub", "BathtubBasin", "CoffeeMachine", "Sink", "SinkBasin"})

#: What is done, to which type of thing, and for a put, into which type of place.
_Deed = tuple[str, str, str | None]


class Bans:
    """The bans of every plan so far. Each query returns the ban that stands in the way, or None."""

    def __init__(self, belief: Belief, vocabulary: Vocabulary) -> None:
        self._belief = belief
        self._deed_of_verb = {"PickupObject": "move"} | {
            verb.name: _DEED_FOR_STATE.get(verb.makes, "touch") for verb in vocabulary.verbs if verb.makes
        }
        self.all: list[Ban] = []

    def add(self, plan: Plan) -> None:
        spared = [Ban(do="touch", what=plan.leave_alone)] if plan.leave_alone else []
        self.all += [ban for ban in (*spared, *plan.never) if ban not in self.all]

    def on_deed(self, do: str, kind: str, to: str | None = None) -> Ban | None:
        return next((ban for ban in self.all if _covers(ban, do, kind, to)), None)

    def on_subtask(self, subtask: Subtask, kind: str, places: Sequence[str] = ()) -> Ban | None:
        """For the subtask's own effect on a type, whatever the room is like. `places` are types too."""
        if not self.all or subtask.do == "visit":
            return None
        if subtask.state:
            do = _DEED_FOR_STATE.get(subtask.state, "touch")
            return self._first(_changes(do, kind))
        barred = [self.on_deed("put", kind, place) for place in places or [""]] if subtask.do == "put" else []
        return self.on_deed("move", kind) or (barred[0] if barred and all(barred) else None)

    def on_action(self, action: Action, held: str | None = None) -> Ban | None:
        """For an action by a robot that holds `held`, with all that follows from it."""
        return self._first(self._deeds(action, held)) if self.all else None

    def on_script(self, script: Iterable[Action], held: str | None = None) -> Ban | None:
        for action in script if self.all else ():
            if ban := self.on_action(action, held):
                return ban
            held = action.args[0] if action.verb == "PickupObject" else held
        return None

    def depend_on_type(self, action: Action) -> bool:
        """Whether the action would be banned if its object were of another type, or held something else."""
        do = self._deed_of_verb.get(action.verb)
        covering = ("move", "put", "touch") if do == "move" else (do, "touch")
        return do is not None and any(ban.what and ban.do in covering for ban in self.all)

    def _first(self, deeds: Iterable[_Deed]) -> Ban | None:
        return next(filter(None, (self.on_deed(*deed) for deed in deeds)), None)

    def _deeds(self, action: Action, held: str | None) -> Iterator[_Deed]:
        belief = self._belief
        load = self._with_contents(belief.things[held]) if held and held in belief.things else []
        if action.verb == "DropHandObject":
            yield from (("put", thing.kind, "Floor") for thing in load)
        if action.verb == "NavigateTo" or not action.args:
            return
        if (target := belief.things.get(action.args[0]) or belief.missing.get(action.args[0])) is None:
            return
        do = self._deed_of_verb.get(action.verb, "touch")
        if action.verb == "PutObject":
            hosts = [target, *(belief.supports(target.name) if target.name in belief.things else ())]
            yield "touch", target.kind, None
            yield from (("put", thing.kind, host.kind) for thing in load for host in hosts)
            if any(host.kind in _WET and "on" in host.states for host in hosts):
                yield from _soaking(load)
        elif do == "move":
            yield from ((do, thing.kind, None) for thing in self._with_contents(target))
        else:
            worked = belief.things.get(target.controls or "", target)
            yield from (*_changes(do, target.kind), (do, worked.kind, None))
            if do == "switch_on" and worked.kind in _WET:
                yield from _soaking(belief.contents(worked.name))

    def _with_contents(self, thing: Sighting) -> list[Sighting]:
        return [thing, *self._belief.contents(thing.name)]


def _covers(ban: Ban, do: str, kind: str, to: str | None) -> bool:
    named = not ban.what or kind in ban.what or WHOLE_OF.get(kind) in ban.what
    if ban.do == "touch":
        return named or to in ban.what
    return ban.do == do and named and (do != "put" or not ban.to or to in ban.to)


def _changes(do: str, kind: str) -> list[_Deed]:
    """To crack an egg is both to slice it and to break it."""
    deeds = ("slice", "break") if kind == "Egg" and do in ("slice", "break") else (do,)
    return [(deed, kind, None) for deed in deeds]


def _soaking(things: Iterable[Sighting]) -> Iterator[_Deed]:
    return ((do, thing.kind, None) for thing in things for was, do in _SOAKED.items() if was in thing.states)
