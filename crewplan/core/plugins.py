"""Load a class from a user's own Python file."""

import sys
import traceback
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.files import locate, read_bytes

MODULE_PREFIX = "crewplan_plugin_"


@dataclass(frozen=True)
class SourceFile:
    """A user's file as it was when it was read, so that a later edit does not change a run under way."""

    path: Path
    text: bytes


#: By each file's name as the user wrote it.
Sources = dict[str, SourceFile]
_pinned: ContextVar[Sources] = ContextVar("pinned")


@contextmanager
def pinned(sources: Sources) -> Iterator[Sources]:
    """Within this block, files are taken from `sources`, and those that it lacks are read and added.

    A run gathers its plug-ins in this way while it is checked, and hands them to each episode.
    """
    token = _pinned.set(sources)
    try:
        yield sources
    finally:
        _pinned.reset(token)


def read_source(spec: str) -> SourceFile:
    """The file of `file.py:Class`."""
    file, _, name = spec.strip().rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"{spec!r} does not name a class. Write it as file.py:Class.")
    sources = _pinned.get({})
    if file not in sources:
        path = locate(file)
        if not path.is_file():
            raise InputError(f"there is no file {file!r} (looked for {path.absolute()})")
        sources[file] = SourceFile(path.resolve(), read_bytes(path))
    return sources[file]


def load_class(spec: str, source: SourceFile | None = None) -> type:
    """The class that `file.py:Class` names. The file runs as Python, and may import the files beside it."""
    file, _, name = spec.strip().rpartition(":")
    module = _run(source or read_source(spec))
    found = getattr(module, name, None)
    if isinstance(found, type):
        return found
    classes = [key for key, value in vars(module).items() if isinstance(value, type)]
    if not classes:
        raise InputError(f"{file} defines no class. Add `class {name}:` to it.")
    raise UnknownNameError(f"class in {file}:", name, classes)


def describe_failure(error: BaseException, file: str | Path) -> str:
    """An exception from a user's code in one line, with the last line of `file` that it passed through."""
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)
    ]
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename == str(file):
        lines, text = [error.lineno], error.msg
    where = f"{file}, line {lines[-1]}" if lines else str(file)
    return f"{where}: {type(error).__name__}: {text}"


def _run(file: SourceFile) -> ModuleType:
    path, source = file.path, file.text
    # Named after its place and text, so that it shadows no other module and runs once until it is edited.
    name = f"{MODULE_PREFIX}{zlib.crc32(bytes(path) + source):08x}"
    if name in sys.modules:
        return sys.modules[name]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise InputError(f"cannot load {describe_failure(error, path)}") from error
    return module
