import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from crewplan.geometry import jit

CALLER = """
from crewplan.callee import answer
from crewplan.constants import SCALE
from crewplan.geometry.jit import compiled

@compiled
def ask():
    return SCALE * answer()

print(ask(), len(ask.stats.cache_hits))
"""
CALLEE = "from crewplan.geometry.jit import inner\n@inner\ndef answer(): return {}"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "crewplan"
    (folder / "geometry").mkdir(parents=True)
    shutil.copy(jit.__file__, folder / "geometry")
    (folder / "__init__.py").touch()
    (folder / "constants.py").write_text("SCALE = 1")
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(CALLEE.format(1))
    return folder


def answer_and_hits(package: Path):
    home = package.with_name("home")
    env = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home), "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, "-B", "-m", "crewplan.caller"]
    return subprocess.check_output(command, cwd=package.parent, env=env, text=True).split()


def block(folder):
    """A file in a folder's place stops even root from writing there."""
    folder.touch()


def test_a_read_only_package_keeps_its_code_in_the_users_cache_until_what_it_uses_changes(package):
    block(package / "__pycache__")
    assert answer_and_hits(package) == ["1", "0"]
    assert answer_and_hits(package) == ["1", "1"]
    (package / "callee.py").write_text(CALLEE.format(2))
    assert answer_and_hits(package) == ["2", "0"]
    (package / "constants.py").write_text("SCALE = 10")
    assert answer_and_hits(package) == ["20", "0"]


def test_code_runs_where_no_cache_can_be_written(package):
    block(package / "__pycache__")
    block(package.with_name("home"))
    assert answer_and_hits(package) == ["1", "0"]
