"""Write `0.1.0.tar.xz`, or the like for the version that runs this: a small sample of all that it stores.

Run it with a released crewplan. An archive that exists is never written again.
"""

import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import chdir, suppress
from importlib.metadata import version
from pathlib import Path

import crewplan

MISSION = """version: 1
origin: {lat: 47.3977, lon: 8.5456, amsl_m: 488, geoid_m: 47.3}
start: "2027-05-01T09:00:00Z"
fleet:
  - {id: u1, home: {lat: 47.3977, lon: 8.5450}, speed_mps: 10, climb_mps: 3, endurance_s: 900}
operation:
  - {id: roof, inspect: {points: [{lat: 47.3979, lon: 8.5452}], alt_m: 15, hold_s: 2}}
"""


def interrupt_after(steps, play):
    """Ctrl-C, once `steps` steps have been played."""
    left, stepped = iter(range(steps - 1)), crewplan.Watcher.stepped

    def count(*_):
        if next(left, None) is None:
            raise KeyboardInterrupt

    crewplan.Watcher.stepped = count
    with suppress(KeyboardInterrupt):
        play()
    crewplan.Watcher.stepped = stepped


def write_samples():
    os.environ["XDG_STATE_HOME"] = "state"  # So the key is one of the samples, and nobody's own.
    Path("mission.yaml").write_text(MISSION)
    groceries = {"tasks": "groceries", "scenes": "FloorPlan1", "jobs": 1}
    both = crewplan.bench("map-thor", planners=["pacv", "oracle"], out="household", **groceries)
    crewplan.bench("sar", scenes="Rescue1", seeds=1, jobs=1, out="rescue")
    crewplan.fly("mission.yaml", out="mission")
    crewplan.run("put the apple in the fridge", memory="home.db", out="instruction")
    listing = [sys.executable, "-m", "crewplan", "memory", "list", "home.db", "--json"]
    Path("home.json").write_bytes(subprocess.check_output(listing))
    interrupt_after(
        both[0].steps + 3, lambda: crewplan.bench("map-thor", seeds=2, out="unfinished-bench", **groceries)
    )
    interrupt_after(2, lambda: crewplan.run("put the apple in the fridge", out="unfinished-run"))


if __name__ == "__main__":
    archive = Path(__file__).absolute().with_name(f"{version('crewplan')}.tar.xz")
    with tarfile.open(archive, "x:xz") as tar, tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_samples()
        tar.add(".", filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False))
