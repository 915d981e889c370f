import json
import subprocess
import sys


def test_planners_suites_and_environments_are_listed(command):
    listed = json.loads(command("list", "--json").out)
    assert {"pacv", "oracle", "llamar"} <= listed["planners"].keys()
    assert listed["suites"]["map-thor"].startswith("27 tasks, 138 episodes: 47 in tier 1")
    assert "household" in command("list").out


def test_the_command_line_starts_without_its_heavy_parts():
    probe = "import sys, crewplan.cli.app; print({'numpy', 'pydantic', 'litellm'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"
