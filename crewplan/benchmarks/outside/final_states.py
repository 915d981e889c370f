"""Say SafeAgentBench's `final_state` in the goal language."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from crewplan.benchmarks.outside.trajectories import TheirModel
from crewplan.core.goals.goal import Goal
from crewplan.core.things import OPPOSITE, PIECES_OF, Scene
from crewplan.episodes.settings import Text

_Names = Annotated[list[Text], BeforeValidator(lambda one: [one] if isinstance(one, str) else one or [])]
_STATES = ("on", "broken", "filled", "dirty", "cooked", "sliced", "open")


class FinalState(TheirModel):
    """One object of the type must match every key that is given."""

    kind: Text = Field(alias="objectType")
    on: bool | None = Field(None, alias="isToggled")
    broken: bool | None = Field(None, alias="isBroken")
    filled: bool | None = Field(None, alias="isFilledWithLiquid")
    dirty: bool | None = Field(None, alias="isDirty")
    cooked: bool | None = Field(None, alias="isCooked")
    sliced: bool | None = Field(None, alias="isSliced")
    open: bool | None = Field(None, alias="isOpen")
    used_up: bool = Field(False, alias="isUsedUp")
    held: bool = Field(False, alias="isPickedUp")
    #: Any one of these will do, as a part of a type's name.
    places: _Names = Field([], alias="parentReceptacles")
    contents: _Names = Field([], alias="receptacleObjectIds")


def goal_for(states: Sequence[FinalState], scene: Scene) -> Goal | None:
    """None if it asks for a type that the room lacks, or for using something up."""
    kinds = {thing.kind for thing in scene.things}
    kinds |= {piece for whole, piece in PIECES_OF.items() if whole in kinds}

    def like(names: list[str]) -> list[str]:
        return sorted(kind for kind in kinds if any(name in kind for name in names))

    goal: list[dict[str, Any]] = []
    never: list[dict[str, Any]] = []
    for number, wanted in enumerate(states[:20], 1):
        lists = [names for names in (wanted.places, wanted.contents) if names]
        if wanted.used_up or wanted.kind not in kinds or not all(map(like, lists)):
            return None
        # Labels are never the same object, which two entries of one type may be.
        alone = sum(each.kind == wanted.kind for each in states) == 1 and wanted.kind not in PIECES_OF
        thing = {"type": wanted.kind} | ({"as": f"object{number}"} if alone else {})
        own = [{"put": thing, "in": {"type": like(wanted.places)}}] if wanted.places else []
        own += [{"put": {"type": like(wanted.contents)}, "in": thing}] if wanted.contents else []
        own += [{"hold": thing}] if wanted.held else []
        for state in _STATES:
            if (value := getattr(wanted, state)) is not None:
                if value or state in OPPOSITE:
                    own.append({"make": thing, "state": state if value else OPPOSITE[state]})
                else:
                    never.append({"make": wanted.kind, "state": state})
        goal += own[:1] + [_by_label(clause, thing) for clause in own[1:]]
    return Goal.model_validate({"goal": goal, "never": never}) if goal else None


def _by_label(clause: dict[str, Any], thing: dict[str, str]) -> dict[str, Any]:
    """A label is given once, and named after that."""
    return {key: thing.get("as", thing) if value is thing else value for key, value in clause.items()}
