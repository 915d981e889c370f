"""llama.cpp's server on loopback, from the folder that scripts/prepare_local_model.sh fills."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import pytest

FOLDER_VARIABLE = "CREWPLAN_TEST_MODEL"
CONTEXT = 4096


@contextmanager
def llama_server(log):
    """Yields the API base. Skips the test if no folder is named, and fails it if the folder is unusable."""
    if not os.environ.get(FOLDER_VARIABLE):
        pytest.skip(f"no local model: run scripts/prepare_local_model.sh DIR, and set {FOLDER_VARIABLE}=DIR")
    folder = Path(os.environ[FOLDER_VARIABLE])
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [folder / "llama/bin/llama-server", "-m", folder / "model.gguf", "-c", str(CONTEXT), "-np", "1"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--offline", "--no-webui", "--cache-ram", "1024"]
    # This build has no half-precision instructions, so attention is several times faster in 32 bits.
    command += ["-ctk", "f32", "-ctv", "f32", "-fa", "off"]
    # On a busy machine, threads that wait for each other are tens of times slower than one.
    command += ["-t", "1"]
    env = os.environ | {"MKL_NUM_THREADS": "1"}
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, env=env) as server:
        try:
            _wait_until_ready(f"http://127.0.0.1:{port}/health", server, log)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _wait_until_ready(url, server, log):
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), urlopen(url, timeout=5):
            return
        time.sleep(0.1)
    pytest.fail(f"llama-server did not start:\n{log.read_text()[-2000:]}")
