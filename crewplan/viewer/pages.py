"""The pages of `crewplan view`: an episode's replay, and the report of runs."""

import hashlib
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

from pydantic_core import from_json

from crewplan.core.errors import InputError
from crewplan.core.files import locate
from crewplan.core.outputs import check_replaceable, may_replace
from crewplan.core.records import FORMAT_VERSION, EpisodeRecord, Result
from crewplan.episodes.run_folder import EPISODES, Run, folder_meant, load_record, load_run, record_path
from crewplan.viewer.document import document
from crewplan.viewer.explanation import explain
from crewplan.viewer.scripts import KEY_LENGTH, record_script, remove_scripts, write_scripts

PAGE_ENDINGS = (".html", ".htm")
#: A report holds its replays up to this many bytes of records. Past it, they go in a folder beside it.
INLINE_BYTES = 12_000_000
#: A record's instruction comes after its result, within so many bytes.
_HEAD_BYTES = 8192


def replay_html(record: EpisodeRecord) -> str:
    """An episode's replay, as the text of one self-contained page."""
    return document(
        record.instruction,
        _facts([record.result]),
        [record_script("episode", record.model_dump_json().encode(), explain(record))],
    )


def write_page(*sources: Path | str, out: Path | str | None = None) -> Path:
    """Write the replay of one record, or the report of runs' folders, and return the page's path."""
    paths = _distinct(sources)
    if not paths:
        raise InputError("name a run's folder or an episode's record")
    if out is not None and Path(out).suffix.lower() not in PAGE_ENDINGS:
        raise InputError(f"{out}: the name of a page must end in .html")
    record = sole_record(paths)
    page = _free(_default_page(paths, record is not None)) if out is None else locate(out)
    check_replaceable(page)
    try:
        html = (
            _report_html([load_run(path) for path in paths], page) if record is None else replay_html(record)
        )
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(html, encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"cannot make {page}: {error.filename or page}: {error.strerror}. Choose another place with --out"
        ) from None
    return page


def _distinct(sources: Iterable[Path | str]) -> list[Path]:
    return list({path.resolve(): path for path in map(folder_meant, sources)}.values())


def sole_record(sources: Iterable[Path | str]) -> EpisodeRecord | None:
    """The episode, if the paths name just one: its record, or the folder that `run` made for it."""
    paths = _distinct(sources)
    if len(paths) > 1:
        if stray := [path for path in paths if not path.is_dir()]:
            raise InputError(f"{stray[0]} is not a folder. Name one episode's record, or the folders of runs")
        return None
    if not paths[0].is_dir():
        return _playable(load_record(paths[0]), paths[0])
    run = load_run(paths[0])
    return _playable(run.record(run[0]), paths[0]) if run.info.suite is None and len(run) == 1 else None


def _playable(record: EpisodeRecord, path: Path) -> EpisodeRecord:
    """Return the record, or raise `InputError` if its fields, each valid alone, disagree."""
    robots = set(record.start.tracks)
    if not (robots and record.period > 0 and record.radius > 0 and len(record.scene.outline) > 2):
        raise InputError(
            f"{path} is damaged: it lacks its robots, their size, its period or the room's outline"
        )
    for number, report in enumerate([record.start, *(step.report for step in record.steps)]):
        placed = {robot for robot, track in report.tracks.items() if track.poses}
        # A robot that has broken down keeps its track, but has no outcome.
        if placed != robots or not robots.issuperset(report.outcomes):
            raise InputError(f"{path} is damaged: step {number} does not account for every robot")
    return record


def _free(page: Path) -> Path:
    """`page`, or if a user's file has that name, the first numbered name that none has."""
    numbered = (page.with_stem(f"{page.stem}-{number}") for number in count(2))
    return next(filter(may_replace, chain([page], numbered)))


def _default_page(paths: list[Path], replay: bool) -> Path:
    first = paths[0]
    if first.is_dir():
        return first / ("replay.html" if replay else "report.html" if len(paths) == 1 else "comparison.html")
    folder = first.parent.parent if first.parent.name == EPISODES else first.parent
    return folder / f"{first.stem}.html"


def replays_folder(page: Path) -> Path:
    """Where a large report keeps its replays."""
    return page.with_name(f"{page.stem}_replays")


def _report_html(runs: list[Run], page: Path) -> str:
    from crewplan.viewer.report import report_data

    for run in runs:
        if not run:
            raise InputError(f"{run.folder} holds no results yet, so there is nothing to show")
    results = [result for run in runs for result in run]
    paths = [record_path(Path(run.folder or ""), result) for run in runs for result in run]
    keys = [_key(path) if path.is_file() else None for path in paths]
    records = {key: (path, result) for key, path, result in zip(keys, paths, results, strict=True) if key}
    inline = sum(path.stat().st_size for path, _ in records.values()) <= INLINE_BYTES

    def script_of(key: str) -> str:
        path, result = records[key]
        # To judge thousands again is slow, and a success needs no explaining.
        return record_script(key, path.read_bytes(), _explain(path) if inline or not result.success else None)

    report = report_data(runs, keys, list(map(_instruction, paths)))
    data, folder = _facts(results) | {"report": report}, replays_folder(page)
    if inline:
        remove_scripts(folder)
        return document(report["title"], data, map(script_of, records))
    write_scripts(records, script_of, folder)
    return document(report["title"], data | {"folder": folder.name})


def _key(path: Path) -> str:
    """It changes with the record, so that a script is never out of date, but not when a run is moved."""
    status = path.stat()
    identity = f"explained {path.name} {status.st_size} {status.st_mtime_ns}"
    return hashlib.sha256(identity.encode()).hexdigest()[:KEY_LENGTH]


def _explain(path: Path) -> object:
    """None for a damaged record, whose replay says so."""
    try:
        return explain(_playable(load_record(path), path))
    except InputError:
        return None


def _instruction(path: Path) -> str:
    """Read it from the head of a record. Empty if that is gone or damaged."""
    try:
        with path.open("rb") as file:
            return str(from_json(file.read(_HEAD_BYTES), allow_partial="trailing-strings")["instruction"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""


def _facts(results: list[Result]) -> dict[str, object]:
    from crewplan.benchmarks.results.groups import FAILURES, PRIVILEGE, REMEMBERS, TOLD, simulator_name

    envs = sorted({result.env for result in results})
    return {
        "format": FORMAT_VERSION,
        "simulators": {env: simulator_name(*(each for each in results if each.env == env)) for env in envs},
        "failures": FAILURES,
        "privilege": PRIVILEGE,
        "told": TOLD,
        "remembers": REMEMBERS,
    }
