"""Every example in the manual runs. CONTRIBUTING.md tells how to write one.

Three things differ from a user's machine: a suite is cut to its first episode, every model is the scripted
one on loopback, and AI2-THOR's player is the stand-in.
"""

import os
import shutil
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

import crewplan
from crewplan.benchmarks.sweep import experiment
from crewplan.planner.llm.provider import load_litellm
from tests.manual.pages import PAGES, ROOT, Page
from tests.manual.reader import Reader
from tests.support.commands import command as command
from tests.support.houses import write_house
from tests.support.missions import drone, inspect, mission
from tests.support.model_server import serving, text_of
from tests.support.outside import write_clones, write_trajectory
from tests.support.scripted.model import answer_request
from tests.support.thor.launch import standing_in

#: What a page takes its reader to have already.
BROUGHT = {
    "houses.md": lambda: write_house(Path()).rename("house.json"),
    "outside.md": lambda: write_clones(Path()),
    "training.md": lambda: write_trajectory(Path("alfred"), split="train"),
    "formats.md": lambda: crewplan.bench("map-thor", out="runs/first"),
}
#: The pages whose examples need PyBullet, which has wheels for few platforms.
NEED_PHYSICS = {"viewer.md", "motion.md"}


@pytest.fixture
def first_episode_only(monkeypatch):
    """The whole suite is still read and checked. Each planner and team size then plays one episode of it."""
    whole = experiment.Experiment

    def cut(*arguments, **named):
        made = whole(*arguments, **named)
        return replace(made, cases=made.cases[:1], settings=made.settings.model_copy(update={"seeds": 1}))

    monkeypatch.setattr(experiment, "Experiment", cut)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # Workers would take longer to start than to play.


def _answer(request):
    if '"mission"' in text_of(request["messages"][0]).splitlines()[-1]:
        return {"mission": mission([drone(1)], [inspect("roof", (0, 111))])}
    return answer_request(request)


@pytest.fixture
def scripted_model(monkeypatch):
    """Whatever model and server an example names, its requests go to loopback, with no real key."""
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-real-key")
    with serving(_answer) as server:
        litellm = load_litellm()
        complete = litellm.completion
        monkeypatch.setattr(litellm, "completion", lambda **call: complete(**call | {"api_base": server.url}))
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)  # For the other processes.
        yield server


@pytest.fixture
def reader(command, first_episode_only, scripted_model, monkeypatch, tmp_path_factory):
    """In an empty folder but for `configs/`, with this environment's programs on the path."""
    shutil.copytree(ROOT / "configs", "configs")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.syspath_prepend(Path.cwd())
    with standing_in(tmp_path_factory.mktemp("player")), ExitStack() as cleanup:
        yield Reader(command, cleanup)


@pytest.mark.parametrize("path", [path for path in PAGES if Page(path).blocks], ids=lambda path: path.name)
def test_a_page_can_be_followed(reader, path):
    if path.name in NEED_PHYSICS:
        pytest.importorskip("pybullet")
    BROUGHT.get(path.name, lambda: None)()
    reader.follow(Page(path))


def test_the_guides_planner_does_its_job(tmp_path):
    opener = Page(ROOT / "docs" / "writing-a-planner.md").blocks[0]
    (tmp_path / opener.file_name).write_text(opener.text)
    planner = f"{tmp_path / opener.file_name}:Opener"
    run = crewplan.bench("map-thor", planners=planner, tasks="all-drawers-open", scenes="FloorPlan1", jobs=1)
    assert [(result.status, result.success) for result in run] == [("done", True)]


@pytest.mark.parametrize(
    ("language", "example", "fault", "said"),
    [
        ("sh", "crewplan scenes --wide", AssertionError, "page.md:1: .* exits with 2"),
        ("sh", "uv run crewplan --help  # exits with 1", AssertionError, "exits with 0"),
        ("sh", "python -c 'raise SystemExit(3)'", AssertionError, "exits with 3"),
        ("sh", "dask scheduler --host 127.0.0.1 &", AssertionError, "needs --dashboard-address"),
        ("console", "$ crewplan --help\nNothing", AssertionError, "prints"),
        ("python", "import crewplan\ncrewplan.walk()", AttributeError, "walk"),
        ("yaml", "seeds: 3", AssertionError, "start a file"),
        ("", "crewplan list", AssertionError, "mark it"),
    ],
)
def test_a_broken_example_fails(reader, tmp_path, language, example, fault, said):
    (tmp_path / "page.md").write_text(f"```{language}\n{example}\n```\n")
    with pytest.raises(fault, match=said):
        reader.follow(Page(tmp_path / "page.md"))
