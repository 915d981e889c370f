"""Records that version 0.1.0 made and scored, mostly failures: of `pacv`, the oracle and random play."""

import json
import tarfile
from pathlib import Path

import crewplan


def test_the_same_actions_get_the_same_figures(tmp_path):
    with tarfile.open(Path(__file__).with_name("released_records.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    successes = []
    for path in sorted(tmp_path.iterdir()):
        stored = json.loads(path.read_text())["result"]
        scored = crewplan.score(crewplan.load_record(path)).model_dump(mode="json")
        assert {key: scored[key] for key in stored} == stored
        successes.append(stored["success"])
    assert successes.count(False) > 5
