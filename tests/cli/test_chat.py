import io
import os
import select
import signal
import subprocess
import sys

import pytest

import crewplan


@pytest.fixture
def chat(command, monkeypatch):
    def call(typed, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        return command("chat", *arguments)

    return call


def test_a_piped_talk_is_kept_as_a_run_and_can_go_on(chat, command):
    ended = chat(
        b"put the apple in the fridge\n\n\xff\x1b[2J\nopen the microwave\nundo\nundo\n", "--out", "one"
    )
    assert ended.code == 0 and "\x1b" not in ended.out and "no order to take back" in ended.out
    assert [result.status for result in crewplan.load_run("one")] == ["done", "refused", "done"]
    assert command("view", "one").code == 0
    ended = chat(
        b"is the apple in the fridge?\nis the microwave open?\nquit\nflurb", "--resume", "one", "--out", "two"
    )
    assert [result.answer.split(":")[0] for result in crewplan.load_run("two")] == ["yes", "no"]
    ended = chat(b"", "--out", "one")
    assert ended.code == 2 and "--resume" in ended.err


@pytest.mark.parametrize(
    "arguments", [["--speed", "nan"], ["--port", "80"], ["--resume", "nowhere"], ["--scene", "Rescue1"]]
)
def test_bad_options_are_refused_and_leave_nothing(chat, arguments, tmp_path):
    ended = chat(b"", *arguments)
    assert ended.code == 2 and ended.err.startswith("crewplan: ") and not list(tmp_path.iterdir())


def test_at_a_terminal_ctrl_c_stops_the_robots_and_the_talk_goes_on(tmp_path):
    ours, theirs = pytest.importorskip("pty").openpty()

    def read_until(words, shown=b""):
        while words not in shown:
            assert select.select([ours], [], [], 120)[0], shown
            shown += os.read(ours, 4096)

    line = [sys.executable, "-m", "crewplan", "chat", "--speed", "0.1", "--out", "talk"]
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    with subprocess.Popen(line, cwd=tmp_path, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        signal.signal(signal.SIGINT, before)
        os.close(theirs)
        try:
            read_until(b"quit.")
            os.write(ours, b"put all the groceries in the fridge\n")
            read_until(b"in/on")
            process.send_signal(signal.SIGINT)
            read_until(b"Stopped.")
            os.write(ours, b"quit\n")
            read_until(b"--resume talk")
            assert process.wait() == 0
        finally:
            process.kill()
            os.close(ours)
    assert [result.reason for result in crewplan.load_run(tmp_path / "talk")] == ["you stopped them"]
