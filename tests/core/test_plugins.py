import sys

import pytest

from crewplan.core.errors import InputError
from crewplan.core.plugins import load_class


def test_a_class_loads_with_its_dataclasses_and_the_files_beside_it(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    (tmp_path / "plugin_neighbour.py").write_text("GAIN = 3")
    (tmp_path / "json.py").write_text(
        "\ufefffrom __future__ import annotations\nimport dataclasses, json, plugin_neighbour\n"
        "@dataclasses.dataclass\nclass Mine:\n    gain: str = json.dumps(plugin_neighbour.GAIN)\n",
        encoding="utf-8",
        newline="\r\n",
    )
    assert load_class(f"{tmp_path}/json.py:Mine")().gain == "3"


def test_a_file_runs_once_until_it_is_edited(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("class Mine: size = 1")
    assert load_class(f"{path}:Mine") is load_class(f"{path}:Mine")
    path.write_text("class Mine: size = 2")
    assert load_class(f"{path}:Mine").size == 2


@pytest.mark.parametrize(
    ("source", "spec", "message"),
    [
        ("", "mine.py", "file.py:Class"),
        ("", "other.py:Mine", "no file"),
        ("x = 1\nclass Mine(:\n", "mine.py:Mine", "line 2: SyntaxError"),
        ("\n\nimport not_installed\n", "mine.py:Mine", "line 3: ModuleNotFoundError"),
        ("raise SystemExit(0)", "mine.py:Mine", "line 1: SystemExit"),
        ("class Miner: pass", "mine.py:Mine", "Nearest: Miner"),
        ("def Mine(): pass", "mine.py:Mine", "defines no class"),
    ],
)
def test_a_faulty_plug_in_is_refused_with_its_cause(tmp_path, source, spec, message):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=message):
        load_class(f"{tmp_path}/{spec}")
