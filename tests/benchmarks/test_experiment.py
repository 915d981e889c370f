import shutil
from pathlib import Path

import pytest

from crewplan.benchmarks.sweep.experiment import load_experiment
from crewplan.core.errors import InputError
from tests.support import planners

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.fixture
def experiment(tmp_path):
    shutil.copy(CONFIGS / "chores.yaml", tmp_path)
    shutil.copy(planners.__file__, tmp_path)

    def load(text, *choices, **options):
        (tmp_path / "trial.yaml").write_text(text)
        return load_experiment(tmp_path / "trial.yaml", choices, **options)

    return load


def test_the_ready_experiments_have_the_documented_sizes():
    experiments = [path for path in CONFIGS.glob("*.yaml") if not path.name.startswith("mission")]
    sizes = {path.stem: len(load_experiment(path)) for path in experiments}
    assert sizes == {"by-method": 329, "by-module": 376, "by-team-size": 470, "no-model": 828, "chores": 4}


def test_paths_start_at_the_files_folder_and_options_override_it(experiment):
    text = "suite: chores.yaml\nplanners: planners.py:Quitter\nrobots: [1, 3]\nseeds: 2\nfeedback: Reason\n"
    assert len(experiment(text)) == 4 * 2 * 2
    changed = experiment(text, "oracle", robots=[2, 2], tasks="BEDTIME", seeds=None, hazards=False)
    names = [settings.name for settings, _ in changed.episodes()]
    assert names == [f"bedtime.FloorPlan{n}.r2.s{seed}.oracle" for seed in (0, 1) for n in (201, 202)]
    assert (changed.conditions.feedback, changed.conditions.hazards) == ("reason", False)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("planners: [pacv, lamar]", r"planners\[1\]: unknown planner.*llamar"),
        ("planners: [pacv, PACV]", r"planners\[1\]: two planners"),
        ("planners: ['pacv[fast=true]']", r"planners\[0\]: .*no setting 'fast'"),
        ("planner: pacv", "planner: unknown key. Nearest: planners"),
        ("tasks: [bedtim]", "tasks: unknown task.*bedtime"),
        ("robots: [2, 0]", r"robots\[1\]: .*1"),
        ("env: thor", "env: unknown environment"),
        ("hazards: [absent.yaml]", "hazards: cannot read"),
    ],
)
def test_a_fault_names_its_line(experiment, line, message):
    with pytest.raises(InputError, match=f"trial.yaml:2: {message}"):
        experiment(f"suite: chores.yaml\n{line}\n")


def test_an_options_fault_is_not_blamed_on_the_file(experiment):
    with pytest.raises(InputError, match=r"^unknown task 'lunch'"):
        experiment("suite: chores.yaml\ntasks: [bedtime]\n", tasks=["lunch"])


@pytest.mark.parametrize("word", ["false", "off", "No"])
def test_a_flag_word_is_no_file_name(tmp_path, word):
    (tmp_path / "e.yaml").write_text(f"suite: sar\nmemory: {word}")
    assert load_experiment(tmp_path / "e.yaml").conditions.memory is None
    (tmp_path / "e.yaml").write_text(f"suite: map-thor\nhazards: {word}")
    assert load_experiment(tmp_path / "e.yaml").conditions.hazards is False


def test_paths_may_start_at_home_or_have_backslashes(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "a.yaml").write_text("version: 1")
    (tmp_path / "e.yaml").write_text("suite: map-thor\nhazards: [~/rules/a.yaml, rules\\a.yaml]")
    assert load_experiment(tmp_path / "e.yaml").conditions.hazards == [tmp_path / "rules" / "a.yaml"] * 2


def test_a_parts_file_is_taken_from_the_experiments_folder(experiment, tmp_path):
    (tmp_path / "part.py").write_text("class Mine:\n def is_done(self, job, belief): return True")
    loaded = experiment("suite: chores.yaml\nplanners: ['pacv[corrector=false, verifier=part.py:Mine]']")
    assert loaded.settings.planners == [f"pacv[corrector=false, verifier={tmp_path}/part.py:Mine]"]
