"""A reader who follows a page from top to bottom, in one folder."""

import os
import re
import shlex
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

#: The commands that no test runs, each with the reason. Those of `crewplan` are still parsed.
NOT_RUN = {
    r"uv sync|pip |npm |scripts/prepare_local_model\.sh|python scripts/build_scenes\.py": "needs a download",
    r"python -c .*download_only|CREWPLAN_TEST_UNITY=": "needs Unity's player",
    r"(\w+=\S+ uv run --dev )?pytest (-n|tests/)|ruff |mypy|lint-imports|\.ci/run": "is a part of .ci/run",
    r"scripts/prepare_trainers\.sh": "needs PyTorch",
    r"(\S+/)?(python train_\w+\.py|inspect eval|crewplan (mcp|serve))": "is tested with its library",
    r"\S+/python scripts/tuning/|crewplan bench .*short_prompt": "is run by tests/trainers/test_tuning.py",
    r"sbatch ": "needs SLURM",
}
_PATIENCE_S = 300
_DASK_PORT = "8786"


def reason_not_to_run(command):
    line = " ".join(command.words)
    return next((reason for pattern, reason in NOT_RUN.items() if re.match(pattern, line)), None)


class Reader:
    """`crewplan` and Python blocks run in this process, where the stand-ins are. The rest get their own."""

    def __init__(self, crewplan, cleanup):
        self._crewplan, self._cleanup = crewplan, cleanup
        self._names = {"__name__": "__main__"}
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self._port = str(spare.getsockname()[1])

    def follow(self, page):
        for block in page.blocks:
            where = f"{page.path.name}:{block.line}"
            if block.file_name:
                Path(block.file_name).write_text(block.text, encoding="utf-8")
            elif block.language == "python":
                exec(compile("\n" * block.line + block.text, page.path, "exec"), self._names)
            elif block.language in ("sh", "console"):
                for command in block.commands:
                    if not reason_not_to_run(command):
                        self._type(command, where)
            else:
                assert block.language == "text", f"{where}: start a file with `# NAME.EXT`, or mark it text"

    def _type(self, command, where):
        words = [word.replace(_DASK_PORT, self._port) for word in command.words]
        words += ["--quick"] * ("scripts.figures" in words)
        if words[-1] == "&":
            self._cleanup.enter_context(_in_background(words[:-1]))
            return
        if words[0] == "crewplan":
            ran = self._crewplan(*words[1:])
            code, printed = ran.code, ran.out + ran.err
        else:
            ran = subprocess.run(words, capture_output=True, text=True, timeout=_PATIENCE_S)
            code, printed = ran.returncode, ran.stdout + ran.stderr
        assert code == command.exit_code, f"{where}: `{command.text}` exits with {code}:\n{printed[-2000:]}"
        assert command.output in (None, printed), f"{where}: `{command.text}` prints:\n{printed}"


@contextmanager
def _in_background(words):
    """A Dask server. It serves HTTP on every interface unless told otherwise, even with no dashboard."""
    for option in ("--host 127.0.0.1", "--dashboard-address 127.0.0.1:"):
        assert option in shlex.join(words), f"a server in the manual needs {option}"
    with subprocess.Popen(words, start_new_session=True, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(re.search("Scheduler at:|Registered to:", line) for line in process.stderr), words
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)
