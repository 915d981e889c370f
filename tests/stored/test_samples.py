"""All that a released version stored opens whole. `make_samples.py` wrote the archives."""

import json
import tarfile
from pathlib import Path

import pytest

import crewplan
from crewplan.episodes.run_folder import RunInfo

FINISHED = ["household", "rescue", "mission", "instruction"]
GO_ON = {
    "unfinished-bench": [
        "bench",
        "map-thor",
        "--task=groceries",
        "--scene=FloorPlan1",
        "--seeds=2",
        "--jobs=1",
    ],
    "unfinished-run": ["run", "put the apple in the fridge"],
}


@pytest.fixture(autouse=True, params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda p: p.name)
def samples(request, tmp_path, monkeypatch, own_key):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def lost(stored, read, place=""):
    """Each place at which `read` lacks what was `stored`. It may have more."""
    if isinstance(stored, dict) and isinstance(read, dict):
        return [at for key in stored for at in lost(stored[key], read.get(key, ...), f"{place}.{key}")]
    if isinstance(stored, list) and isinstance(read, list) and len(stored) == len(read):
        return [at for n, item in enumerate(stored) for at in lost(item, read[n], f"{place}[{n}]")]
    return [] if stored == read else [place]


def lost_from(text, model):
    return lost(json.loads(text), json.loads(model.model_dump_json()))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("folder", FINISHED)
def test_a_run_opens_with_every_value_and_scores_as_it_did(folder):
    run = crewplan.load_run(folder)
    assert lost_from(Path(folder, "run.json").read_text(), run.info) == []
    lines = Path(folder, "results.jsonl").read_text().splitlines()
    assert len(lines) == run.info.planned
    for line, result in zip(lines, run, strict=True):
        path = Path(folder, "episodes", f"{result.episode}.json")
        record = crewplan.load_record(path)
        assert lost_from(path.read_text(), record) == []
        assert lost_from(line, result) == lost_from(line, crewplan.score(record)) == []


@pytest.mark.parametrize("folder", FINISHED)
def test_a_run_and_its_records_can_be_viewed(command, folder):
    record = next(Path(folder, "episodes").iterdir())
    for source in (folder, record):
        assert command("view", source, "--out", "page.html").code == 0
    assert crewplan.load_record(record).result.env in Path("page.html").read_text(encoding="utf-8")


def test_a_stored_run_is_paired_with_a_new_one():
    new = crewplan.bench("map-thor", tasks="groceries", scenes="FloorPlan1", jobs=1)
    compared = crewplan.compare("household", new)
    assert (compared.shared, [row["success"] for row in compared.data()]) == (1, [1, 1, 1])
    assert [warning for warning in compared.warnings if "version" not in warning] == []
    assert crewplan.compare("rescue").shared == 1


@pytest.mark.parametrize("folder", GO_ON)
def test_an_unfinished_run_goes_on_and_loses_nothing(command, folder):
    """Its checkpoint may no longer replay. Then it is kept, and the message tells how to go on."""
    info = json.loads(Path(folder, "run.json").read_text())
    info["versions"] = RunInfo(settings={}).versions  # A run with other versions is refused.
    Path(folder, "run.json").write_text(json.dumps(info))
    earlier, [checkpoint] = list(crewplan.load_run(folder)), Path(folder, "checkpoints").glob("*.log")
    records, steps = contents(f"{folder}/episodes"), checkpoint.read_bytes()

    ended = command(*GO_ON[folder], "--out", folder)
    if ended.code != 0:
        assert "delete it to play that episode from its start" in " ".join(ended.err.split())
        assert checkpoint.read_bytes() == steps
        checkpoint.unlink()
        assert command(*GO_ON[folder], "--out", folder).code == 0
    run = crewplan.load_run(folder)
    assert (run.missing, list(run[: len(earlier)])) == (0, earlier)
    assert records.items() <= contents(f"{folder}/episodes").items()


def test_a_memory_is_listed_whole_and_used(command):
    def listed():
        return json.loads(command("memory", "list", "home.db", "--json").out)

    assert lost(json.loads(Path("home.json").read_text()), listed()) == []
    assert crewplan.run("put the apple in the sink", memory="home.db").status == "done"
    origins = {origin for fact in listed()["homes"]["FloorPlan1"] for origin in fact["origins"]}
    assert {"visit-1", "visit-2"} <= origins
