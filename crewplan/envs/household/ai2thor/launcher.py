"""A script that becomes the player: `launcher.py OWNER_PID COMMAND...`.

It first forks a guard, which ends the player's whole process group once the player or its owner is gone.
So neither a wrapper script's children nor a killed run leave a process behind.
"""

import os
import signal
import sys
import time
from contextlib import suppress


def main(owner: str, *command: str) -> None:
    os.setsid()
    player = os.getpid()
    if os.fork():
        os.execv(command[0], command)
    with suppress(ProcessLookupError):
        while os.getppid() == player:
            os.kill(int(owner), 0)
            time.sleep(0.1)
    os.killpg(player, signal.SIGKILL)


if __name__ == "__main__":
    main(*sys.argv[1:])
