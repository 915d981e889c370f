import pickle

import pytest

from crewplan.core.briefing import Planner
from crewplan.core.errors import InputError
from crewplan.planner.registry import load_planner, planner_names

SOURCE = """
from __future__ import annotations

class Mine:
    def __init__(self, depth: int = 1, tag: str = "", careful=False, rate=1, other=None):
        if depth < 0:
            raise ValueError("depth cannot be negative")
        self.settings = depth, tag, careful, rate, other

    def reset(self, briefing): ...
    def act(self, observations): ...

class Lazy:
    def reset(self, briefing): ...
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    (tmp_path / "my_planners.py").write_text(SOURCE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", planner_names())
def test_each_name_makes_fresh_planners_in_any_process(name):
    make = pickle.loads(pickle.dumps(load_planner(name)))
    assert isinstance(make(), Planner)
    assert make() is not make()


def test_settings_take_the_types_of_the_constructor(mine):
    make = load_planner("my_planners.py:Mine[depth=3, tag=7, careful=Yes, rate=0.5, other=False]")
    assert make().settings == (3, "7", True, 0.5, False)


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("lamar", "Nearest: llamar"),
        ("pacv[thorough=true", "Nearest: pacv"),
        ("pacv[corector=false]", "no setting 'corector'. Its settings: thorough, corrector"),
        ("pacv[thorough]", "setting=value"),
        ("pacv[thorough=true,thorough=false]", "once"),
        ("pacv[thorough=maybe]", "true or false"),
        ("my_planners.py", "file.py:Class"),
        ("my_planners.py:Lazy", "has no act method"),
        ("my_planners.py:Mine[depth=-1]", "depth cannot be negative"),
    ],
)
def test_a_bad_spec_is_refused_before_anything_runs(mine, spec, said):
    with pytest.raises(InputError, match=said):
        load_planner(spec)


def test_it_is_known_up_front_which_planners_need_a_model(mine):
    specs = ["pacv", "my_planners.py:Mine", "pacv[skills=false]", "llamar[verifier=false]", "coela"]
    assert [load_planner(spec).needs_model for spec in specs] == [False, False, True, True, True]


def test_an_installed_package_adds_planners_but_replaces_none(mine, monkeypatch):
    package = mine / "my_planners-1.0.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: my-planners\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text(
        "[crewplan.planners]\nmine = my_planners:Mine\nact = my_planners:Mine\nbroken = my_planners:Gone\n"
    )
    monkeypatch.syspath_prepend(mine)
    assert "my_planners:Mine" in planner_names()["mine"]
    assert load_planner("mine[depth=2]")().settings[0] == 2
    assert type(load_planner("act")()).__name__ == "Act"
    with pytest.raises(InputError, match="Gone"):
        load_planner("broken")
