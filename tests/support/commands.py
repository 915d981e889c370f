"""Calling the command line: in this process, which is quick, or in its own, as a user does."""

import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from crewplan.cli.app import main


@pytest.fixture
def command(monkeypatch, capfd, tmp_path):
    """Runs `crewplan ARGUMENTS` in an empty folder, and gives its `code`, `out` and `err`."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["crewplan", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capfd.readouterr()
        return SimpleNamespace(code=ended.value.code, out=out, err=err)

    return call


def start(folder, *arguments):
    """`crewplan ARGUMENTS` in a process group of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    line = [sys.executable, "-m", "crewplan", *map(str, arguments)]
    # In a background job SIGINT is ignored, which a child would inherit. A handler is not inherited.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen(line, cwd=folder, start_new_session=True, **pipes)
    finally:
        signal.signal(signal.SIGINT, before)
