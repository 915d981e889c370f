"""`crewplan.export`: write the examples of some runs and suites to one file."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO, get_args

from crewplan.benchmarks.export.example import UnfitError
from crewplan.benchmarks.export.sources import Kind, Maker, Wanted, from_run, from_suite
from crewplan.benchmarks.suite import suite_names
from crewplan.core.errors import InputError, as_listed
from crewplan.core.files import locate
from crewplan.core.outputs import in_the_way
from crewplan.episodes.run_folder import folder_meant


@dataclass
class Exported:
    examples: int = 0
    episodes: int = 0
    #: Examples that were the same as an earlier one, and so were not written.
    repeats: int = 0
    #: How many episodes gave none, by cause.
    left_out: Counter[str] = field(default_factory=Counter)


def export(
    sources: str | Path | Sequence[str | Path],
    out: str | Path,
    *,
    kind: Kind = "goal",
    short_prompt: bool = False,
    failures: bool = False,
    **selection: Any,
) -> Exported:
    """Write chat data from runs' folders and suites. `selection` narrows a suite, as in `bench`."""
    names = [str(sources)] if isinstance(sources, str | Path) else list(map(str, sources))
    wanted = Wanted(as_listed("kind", kind, get_args(Kind)), short_prompt, failures)  # type: ignore[arg-type]
    if short_prompt and wanted.kind != "goal":
        raise InputError("only goals have a short prompt. Leave out --short-prompt")
    if os.path.lexists(path := locate(out)):
        raise in_the_way(path)
    if all(map(_is_run, names)) and (given := [key for key, value in selection.items() if value is not None]):
        raise InputError(f"{given[0]}: narrows a suite, and a run is exported whole. Leave it out")
    makers = [
        from_run(folder_meant(name), wanted) if _is_run(name) else from_suite(name, wanted, selection)
        for name in names
    ]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # The file appears whole or not at all.
        with TemporaryDirectory(dir=path.parent) as folder:
            with (draft := Path(folder, "draft")).open("w", encoding="utf-8") as file:
                exported = _write(chain.from_iterable(makers), file)
            if not exported.examples:
                causes = "; ".join(f"{count} left out: {why}" for why, count in exported.left_out.items())
                raise InputError(f"there is nothing to export ({causes or 'no episodes'})")
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path} ({error.strerror}). Choose another place with --out") from None
    return exported


def _is_run(name: str) -> bool:
    return name.casefold() not in suite_names() and os.path.isdir(folder_meant(name))  # noqa: PTH112 (long names)


def _write(makers: Iterable[Maker], file: TextIO) -> Exported:
    exported, written = Exported(), set[bytes]()
    for make in makers:
        try:
            lines = [example.line() for example in make()]
        except (UnfitError, InputError) as error:
            exported.left_out[str(error)] += 1
            continue
        exported.episodes += 1
        for line in lines:
            if (digest := sha256(line.encode()).digest()) not in written:
                written.add(digest)
                file.write(line)
        exported.repeats += len(lines) - (len(written) - exported.examples)
        exported.examples = len(written)
    return exported
