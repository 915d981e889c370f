"""The one way that users' files are read: YAML 1.2 (so JSON too), checked against a pydantic model."""

import reprlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from crewplan.core.errors import InputError, nearest

MAX_BYTES = 2_000_000
MAX_DEPTH = 32
#: Counted with every alias written out.
MAX_VALUES = 500_000

#: The keys and list indices that lead to a value, such as `("tasks", 0, "goal")`.
Location = Sequence[str | int]
Parsed = TypeVar("Parsed", bound=BaseModel)


def folded(value: object) -> object:
    return value.strip().casefold() if isinstance(value, str) else value


#: Lets a keyword be written in any letter case.
AnyCase = BeforeValidator(folded)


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


@dataclass(frozen=True)
class Document:
    """A file's data, and the line that each value came from."""

    path: Path
    data: Any
    root: Node

    @classmethod
    def read(cls, path: Path | str) -> "Document":
        path = Path(path)
        yaml = YAML(typ="safe", pure=True)
        yaml.max_depth = MAX_DEPTH
        content = _read_bytes(path)
        try:
            root = yaml.compose(content)
            if root is None:
                raise InputError(f"{path}: the file is empty")
            for node in _expanded(path, root):
                if isinstance(node, ScalarNode):
                    # JSON escapes an emoji as two halves, which ruamel.yaml leaves apart.
                    node.value = node.value.encode("utf-16", "surrogatepass").decode("utf-16")
            return cls(path, yaml.constructor.construct_document(root), root)
        except MarkedYAMLError as error:
            raise InputError(_describe_syntax(path, error)) from None
        except ReaderError as error:
            raise InputError(f"{path}: not plain text ({error.reason}). Save it as UTF-8") from None
        except (ValueError, TypeError, KeyError, AssertionError) as error:
            # ruamel.yaml lets these out for an impossible date, a wrong tag or an unknown %YAML version.
            raise InputError(f"{path}: a value cannot be read ({error}). If it is text, quote it") from None

    def parse(self, model: type[Parsed]) -> Parsed:
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            # A misspelt key is also a missing one; the misspelling is the cause.
            fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
            raise self.error(fault["loc"], self._explain(fault, model)) from None

    def error(self, location: Location, message: str) -> InputError:
        """An error that names the file, line and field of `location`."""
        _, line, field = self._follow(location)
        return InputError(f"{self.path}:{line}: {f'{field}: ' if field else ''}{message}")

    @contextmanager
    def at(self, *location: str | int) -> Iterator[None]:
        """Add the file, line and field to any `InputError` raised inside."""
        try:
            yield
        except InputError as error:
            raise self.error(location, str(error)) from None

    def _follow(self, location: Location) -> tuple[Node, int, str]:
        """Parts that the file lacks, such as pydantic's names for a union's members, are passed over."""
        node, marked, field = self.root, self.root, ""
        for part in location:
            if isinstance(node, SequenceNode) and isinstance(part, int) and part < len(node.value):
                node = marked = node.value[part]
                field += f"[{part}]"
            elif isinstance(node, MappingNode):
                entries = {str(key.value): (key, value) for key, value in node.value}
                if str(part) in entries:
                    marked, node = entries[str(part)]
                    field += f".{part}"
        return node, marked.start_mark.line + 1, field.removeprefix(".")

    def _explain(self, fault: ErrorDetails, model: type[BaseModel]) -> str:
        if fault["type"] == "missing" and isinstance(fault["loc"][-1], str):
            return f"the key {fault['loc'][-1]!r} is missing"
        if fault["type"] == "extra_forbidden":
            unknown = str(fault["loc"][-1])
            siblings = {key.value for key, _ in self._follow(fault["loc"][:-1])[0].value} - {unknown}
            fits = [(len(siblings.intersection(keys)), keys) for keys in _key_sets(model)]
            best = max(fit for fit, _ in fits)
            valid = [key for fit, keys in fits if fit == best for key in keys if key != unknown]
            return f"unknown key. Nearest: {', '.join(nearest(unknown, valid))}"
        return _describe_value(fault)


_PLAIN_WORDS = {
    **dict.fromkeys(("model_type", "dict_type", "dataclass_type"), "should be a mapping of keys to values"),
    **dict.fromkeys(("list_type", "tuple_type", "frozen_set_type"), "should be a list"),
}


def read_yaml(path: Path | str, model: type[Parsed]) -> Parsed:
    """Read a file as `model`. For later checks that name a line too, keep a `Document` and use its `at`."""
    return Document.read(path).parse(model)


def check_data(model: type[Parsed], data: object) -> Parsed:
    """What was read from a program's JSON file, as `model`. An error names the field."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"])
        problem = "this key is missing" if fault["type"] == "missing" else _describe_value(fault)
        raise InputError(f"{field[1:][:200]}: {problem}") from None


def check_arguments(model: type[Parsed], **arguments: object) -> Parsed:
    """Values from the command line or a call, held to the same rules as a file's."""
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{fault['loc'][0]}: {_describe_value(fault)}") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Make the folder of `path`, and turn a failure to write there into an `InputError`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Choose another place with --out") from None


def _describe_value(fault: ErrorDetails) -> str:
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    expected = _PLAIN_WORDS.get(fault["type"], fault["msg"].removeprefix("Input "))
    found = "nothing" if fault["input"] is None else reprlib.repr(fault["input"])
    return f"{expected} (found {found})"


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES // 1_000_000} MB. Split it")
    return content


def _expanded(path: Path, root: Node) -> Iterator[Node]:
    """Every node, with aliases written out, as far as the limits allow."""
    pending, count = [(root, 1)], 1
    while pending:
        node, depth = pending.pop()
        yield node
        if isinstance(node, MappingNode):
            children = [child for entry in node.value for child in entry]
        else:
            children = node.value if isinstance(node, SequenceNode) else []
        count += len(children)
        if depth > MAX_DEPTH or count > MAX_VALUES:
            raise InputError(
                f"{path}:{node.start_mark.line + 1}: with its aliases written out, the file is past the "
                f"limit of {MAX_VALUES:,} values or {MAX_DEPTH} levels"
            )
        pending.extend((child, depth + 1) for child in children)


def _describe_syntax(path: Path, error: MarkedYAMLError) -> str:
    line = error.problem_mark.line + 1
    if isinstance(error, MaxDepthExceededError):
        return f"{path}:{line}: nested deeper than the limit of {MAX_DEPTH} levels"
    problem = str(error.problem).partition(" with value ")[0]
    if "'\\t'" in problem:
        problem = "found a tab. Use spaces"
    elif problem.startswith("mapping values are not allowed"):
        problem = "found an unexpected ':'. Check the indentation and spaces, and quote text that holds ': '"
    elif error.context and error.context_mark:
        problem = f"{error.context} (from line {error.context_mark.line + 1}), {problem}"
    return f"{path}:{line}: not valid YAML: {problem}"


def _key_sets(model: type[BaseModel]) -> list[list[str]]:
    schema = model.model_json_schema()
    return [list(part.get("properties", ())) for part in (schema, *schema.get("$defs", {}).values())]
