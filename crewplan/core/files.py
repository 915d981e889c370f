"""Find and read users' files, and check them against a pydantic model."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from crewplan.core.errors import InputError
from crewplan.core.parsing import Lines, TextError, parse_yaml
from crewplan.core.validation import Location as Location
from crewplan.core.validation import at_field, diagnose, explain, steps

MAX_BYTES = 20_000_000

Parsed = TypeVar("Parsed", bound=BaseModel)


class FileModel(BaseModel):
    """The base of what users write: unknown keys are refused, and `id: 7` is the text "7"."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        defer_build=True,
    )


def folded(value: object) -> object:
    return value.strip().casefold() if isinstance(value, str) else value


def listed(value: object) -> object:
    if isinstance(value, str) and re.fullmatch(r"[^(\[,]*,[^(\[]*", value):
        raise ValueError(f"write several as a list, in brackets: [{value:.60}]")
    return [value] if isinstance(value, str | int | float | dict | Path) else value


def _readable(version: int) -> int:
    if version != 1:
        raise ValueError(f"this crewplan reads version 1, not {version}. Upgrade crewplan, or write 1")
    return version


#: Lets a keyword be written in any letter case.
AnyCase = BeforeValidator(folded)
#: Lets a single value stand for a list of one.
OneOrMore = BeforeValidator(listed)
#: The same, and a key with nothing after it stands for an empty list.
NoneOrMore = BeforeValidator(lambda value: [] if value is None else listed(value))
Version = Annotated[int, AfterValidator(_readable)]


@dataclass(frozen=True)
class Document:
    """A YAML or JSON file's data, and the line that each value came from."""

    path: Path
    data: Any
    _lines: Lines

    @classmethod
    def read(cls, path: Path | str) -> "Document":
        path = locate(path)
        content = read_bytes(path)
        with faults_of(path):
            return cls(path, *parse_yaml(content))

    def parse(self, model: type[Parsed]) -> Parsed:
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            raise self.error(*diagnose(error, self.data, model)) from None

    def error(self, location: Location, message: str) -> InputError:
        """An error that names the file, line and field of `location`."""
        way = list(steps(self.data, location))
        line = self._lines[id(way[-1][0])][way[-1][1]] if way else 1
        return InputError(f"{self.path}:{line}: {at_field([key for _, key in way], message)}")

    @contextmanager
    def at(self, *location: str | int) -> Iterator[None]:
        """Add the file, line and field to any `InputError` raised inside."""
        try:
            yield
        except InputError as error:
            raise self.error(location, str(error)) from None


def first_repeat(names: Iterable[str]) -> int | None:
    """The index of the first name that came before, in any letter case."""
    seen: dict[str, int] = {}
    return next((n for n, name in enumerate(names) if seen.setdefault(name.casefold(), n) != n), None)


def locate(name: Path | str, folder: Path = Path()) -> Path:
    """Resolve a path from `folder`, accepting `~` and Windows' backslashes."""
    # Path.expanduser raises for an unknown user, where this leaves the path to be reported as missing.
    return folder / os.path.expanduser(str(name).replace("\\", "/"))  # noqa: PTH111


def read_bytes(path: Path, limit: int | None = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(-1 if limit is None else limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if limit is not None and len(content) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 10**6} MB. Split it")
    return content


@contextmanager
def faults_of(path: Path) -> Iterator[None]:
    """Add the file, and the line if it is known, to any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        line = f":{error.line}" if isinstance(error, TextError) and error.line else ""
        raise InputError(f"{path}{line}: {error}") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Make the folder of `path`, and turn a failure to write there into an `InputError`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Choose another place with --out") from None


def check_data(model: type[Parsed], data: object) -> Parsed:
    """Validate data that came from no file as `model`. An error names the field."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(explain(error, data, model)) from None


def check_arguments(model: type[Parsed], **arguments: object) -> Parsed:
    """Validate values from the command line or a call, by the same rules as a file's."""
    return check_data(model, arguments)
