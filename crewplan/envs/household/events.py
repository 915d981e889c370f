"""The changes of a set-up that happen during the episode."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from crewplan.core.briefing import RulesName
from crewplan.core.errors import InputError
from crewplan.core.setup import AddThing, Change, LeaveNote, MoveThing, SetState, time_of
from crewplan.core.things import Scene, Thing
from crewplan.envs.household.extension import NO_EXTENSION, Extension
from crewplan.envs.household.setup import SceneEditor, later_changes


class Events:
    """A clock, and the changes still to come."""

    def __init__(
        self,
        scene: Scene,
        changes: Sequence[Change] = (),
        extension: Extension = NO_EXTENSION,
        rules: RulesName = "thor",
    ) -> None:
        self._scene, self._extension, self._rules = scene, extension, rules
        self._pending = deque(later_changes(changes))
        self._seconds = 0.0

    def due(self, seconds: float) -> Iterator[Change]:
        """Move the clock on, and yield each change whose time has come."""
        self._seconds = round(self._seconds + seconds, 6)
        while self._pending and time_of(self._pending[0]) <= self._seconds:
            yield self._pending.popleft()

    def changed_by(self, change: Change, things: Mapping[str, Thing]) -> list[Thing]:
        """Return what a change alters or adds. It passes over what robots have cut up or are carrying."""
        editor = SceneEditor(
            replace(self._scene, things=tuple(things.values())), self._extension, self._rules
        )
        with suppress(InputError):
            editor.make(change)
        return [thing for key, thing in editor.things.items() if thing != things.get(key)]


def in_words(change: Change) -> str:
    match change:
        case SetState():
            return f"someone made the {change.set} {change.to}"
        case MoveThing():
            return f"someone moved the {change.move} to the {change.to}"
        case AddThing():
            return f"someone brought a new {change.add}"
    assert isinstance(change, LeaveNote)
    return f"someone left a note on the {change.on}"
