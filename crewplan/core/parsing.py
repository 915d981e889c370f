"""Parse text into plain data, within limits: YAML (so JSON too) with its lines, or JSON alone."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

import yaml

from crewplan.core.errors import InputError

MAX_DEPTH = 32
#: Lines and commas, which bound the number of values and can be counted before any is read.
MAX_ENTRIES = 4_000_000
#: The characters that a file's aliases may stand for, in all.
MAX_REPEATED = 5_000_000

#: By the `id` of a mapping or a list, the line of each of its keys or items.
Lines = dict[int, Any]

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_NULLS = ("", "~", "null", "Null", "NULL")
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]+)?")
_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "map", "seq")}
#: JSON escapes an emoji as two halves, which libyaml refuses.
_HALVES = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
#: What a line that cannot be parsed most likely suffers from.
_SLIPS = {
    r"^ *\t": "indent with spaces, not tabs",
    r"^\s*```": "remove the lines with ```, which are Markdown's",
    r"[&*][\w-]*([^\0-\x7f]|\.)": "spell an anchor with a to z, digits, - and _ alone",
    r"!\w": "put quotes round text that starts with !",
    r"^\s*(//|/\*)": "start a comment with #",
    r'"[^"]*\\[^"\\]': 'write / in a path, since a backslash inside "..." starts an escape',
    r"[\u201c\u201d]": 'type straight quotes ("), not curly ones',
    r"[\[{].*\w\[": "inside [...] or {...}, put quotes round text that holds a bracket",
}


class TextError(InputError):
    """A fault in a file's text. Its reader adds the file's name."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


def parse_yaml(content: bytes) -> tuple[Any, Lines]:
    """Parse YAML. A scalar stays text unless it is plainly a number or null; the format converts the rest.

    So `on`, `true`, `007`, `1.10` and `2027-05-01` are all good names, and `true` is never taken for 1.
    """
    text = _decoded(content).replace("\xa0", " ")
    if text.count("\n") + text.count(",") > MAX_ENTRIES:
        raise TextError(f"past the limit of {MAX_ENTRIES:,} lines and commas. Split the file")
    text = _HALVES.sub(lambda halves: json.loads(f'"{halves[0]}"'), text)
    if odd := _UNPRINTABLE.search(text):
        raise TextError(
            f"not plain text: it holds the control character {odd[0]!r}", text.count("\n", 0, odd.start()) + 1
        )
    try:
        builder = _Builder(text)
        return builder.document(), builder.lines
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text.split("\n")) from None


def parse_json(content: bytes) -> Any:
    """Parse JSON that a program wrote: values keep their JSON types, and lines are not kept."""
    try:
        data = json.loads(_decoded(content), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise TextError(f"not valid JSON: {error.msg} (column {error.colno})", error.lineno) from None
    except ValueError:
        raise TextError("a number has too many digits") from None
    except RecursionError:
        raise TextError(_TOO_DEEP) from None
    level = [data]
    for _ in range(MAX_DEPTH):
        level = [inner for outer in level for inner in _members(outer) if isinstance(inner, dict | list)]
    if level:
        raise TextError(_TOO_DEEP)
    return data


class _Builder:
    """Builds values from libyaml's events.

    PyYAML's own loader would first hold a node for every value, which is slower, takes twice the memory
    and checks no limit until the end. It also refuses an anchor's name that is used again, as YAML allows.
    """

    def __init__(self, text: str) -> None:
        self.lines: Lines = {}
        self._next: Any = yaml.CSafeLoader(text).get_event
        #: Each anchor's value, with its characters and levels once its own aliases are written out.
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._repeated = self._deepest = 0

    def document(self) -> Any:
        data = None
        while event := self._next():
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(self._next(), 1)
                if data is not None and value is not None:
                    raise TextError(
                        "a second document starts here. Remove the ---, or split the file", _line(event)
                    )
                data = value if data is None else data
        if data is None:
            raise TextError("the file is empty")
        return data

    def _value(self, event: Any, depth: int) -> Any:
        if type(event) is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.tag and event.tag not in _TAGS:
            raise TextError("a value that starts with ! needs quotes round it", _line(event))
        if event.anchor is None:
            return _scalar(event) if type(event) is yaml.ScalarEvent else self._collection(event, depth)[0]
        repeated, deepest, self._deepest = self._repeated, self._deepest, depth - 1
        last: Any
        value, last = (
            (_scalar(event), event) if type(event) is yaml.ScalarEvent else self._collection(event, depth)
        )
        size = last.end_mark.index - event.start_mark.index + self._repeated - repeated
        self._anchors[event.anchor] = value, size, self._deepest - depth + 1
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise TextError(
                f"no whole &{event.anchor} comes before this alias. If it is text, quote it", _line(event)
            )
        value, size, levels = self._anchors[event.anchor]
        self._repeated += size
        if self._repeated > MAX_REPEATED:
            raise TextError(f"aliases repeat more than the limit of {MAX_REPEATED // 10**6} MB", _line(event))
        self._reach(depth + levels - 1, event)
        return value

    def _reach(self, depth: int, event: Any) -> None:
        if depth > MAX_DEPTH:
            raise TextError(_TOO_DEEP, _line(event))
        self._deepest = max(self._deepest, depth)

    def _collection(self, start: Any, depth: int) -> tuple[Any, Any]:
        """A list or a mapping, and the event that ends it."""
        self._reach(depth, start)
        if type(start) is yaml.MappingStartEvent:
            return self._mapping(depth)
        items, lines = [], []
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            lines.append(_line(event))
            items.append(self._value(event, depth + 1))
        self.lines[id(items)] = lines
        return items, event

    def _mapping(self, depth: int) -> tuple[Any, Any]:
        entries: dict[str, Any] = {}
        lines: dict[str, int] = {}
        while type(event := self._next()) is not yaml.MappingEndEvent:
            key, line = self._value(event, depth + 1), _line(event)
            if not isinstance(key, str | int | float):
                raise TextError("a key should be a word or a number. If it is text, quote it", line)
            if (key := str(key).strip()) in lines:
                raise TextError(f'duplicate key "{key:.60}", first on line {lines[key]}. Remove one', line)
            entries[key], lines[key] = self._value(self._next(), depth + 1), line
        if "<<" in entries:
            merged = entries.pop("<<")
            for other in merged if isinstance(merged, list) else [merged]:
                if not isinstance(other, dict):
                    raise TextError("<< takes a mapping, as in <<: *name", lines["<<"])
                entries, lines = other | entries, self.lines[id(other)] | lines
        self.lines[id(entries)] = lines
        return entries, event


def _scalar(event: Any) -> str | float | None:
    text: str = event.value
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        if not event.style and text[0] in "\u2018\u2019\u201c\u201d\u201e":
            raise TextError(f'{text:.60} starts with a curly quote. Type straight ones (")', _line(event))
    if event.style or event.tag == "tag:yaml.org,2002:str":
        return text
    if text.startswith(("// ", "/* ")):
        raise TextError("start a comment with #", _line(event))
    if _NUMBER.fullmatch(text) and str(number := float(text) if "." in text else int(text)) == text:
        return number
    return None if text in _NULLS else text


def _line(event: Any) -> int:
    line: int = event.start_mark.line
    return line + 1


def _syntax_error(error: Any, lines: list[str]) -> TextError:
    line, problem = error.problem_mark.line, str(error.problem)
    if "nesting depth" in problem:  # Newer releases of libyaml look ahead with a limit of their own.
        return TextError(_TOO_DEEP, line + 1)
    written = "".join(lines[line : line + 1])[:300]
    if slip := next((slip for sign, slip in _SLIPS.items() if re.search(sign, written)), None):
        problem = f"{problem}. Perhaps: {slip}"
    elif problem.startswith("mapping values are not allowed"):
        problem = "found an unexpected ':'. Check the indentation and spaces, and quote text that holds ': '"
    elif problem == "could not find expected ':'":
        line, problem = error.context_mark.line, "write it as key: value, with a space after the colon"
    elif error.context_mark:
        problem = f"{error.context} (from line {error.context_mark.line + 1}), {problem}"
    return TextError(f"not valid YAML: {problem}", line + 1)


def _decoded(content: bytes) -> str:
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TextError("not plain text in UTF-8. Save it as UTF-8", line) from None


def _members(value: object) -> Iterable[object]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(entries := dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise TextError(f'duplicate key "{key:.60}". Remove one')
    return entries
