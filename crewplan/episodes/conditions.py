"""How the world behaves, alike for every episode of a run."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    BeforeValidator,
    PrivateAttr,
    TypeAdapter,
    ValidationError,
)

from crewplan.core.files import AnyCase, FileModel, listed, locate
from crewplan.episodes.checksums import Seal, seal_of


def _as_flag(value: object) -> bool | None:
    """What a word such as `off` means, where a file's name could also stand."""
    with suppress(ValidationError):
        return TypeAdapter(bool).validate_python(value) if isinstance(value, str | bool) else None
    return None


def _hazard_files(value: object) -> object:
    flag = _as_flag(value)
    return listed(value) if flag is None else [] if flag else False


def _memory_file(value: object) -> object:
    if (flag := _as_flag(str(value))) is True:
        raise ValueError("name the file to keep it in, such as home.db")
    return value if flag is None else None


class Conditions(FileModel):
    env: Annotated[str, AnyCase] = "household"
    feedback: Annotated[Literal["flag", "reason"], AnyCase] = "flag"
    physics: bool = False
    #: Whether each observation has a picture from the robot's camera.
    pictures: bool = False
    monitor: bool = True
    #: Files of further hazard rules, or False for no rules at all.
    hazards: Annotated[list[Path] | Literal[False], BeforeValidator(_hazard_files)] = []
    #: The file that keeps what robots saw on earlier visits.
    memory: Annotated[Path | None, BeforeValidator(_memory_file)] = None
    _seal: Seal = PrivateAttr()

    def model_post_init(self, context: object) -> None:
        self._seal = seal_of(map(locate, self.hazards or ()))

    @property
    def seal(self) -> Seal:
        """The digest of each file of rules, as it was when these conditions were set."""
        return self._seal
