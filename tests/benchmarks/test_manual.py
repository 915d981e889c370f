import re
from pathlib import Path

import crewplan
from crewplan.benchmarks.experiment import load_experiment
from crewplan.benchmarks.run_folder import RunInfo

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_manuals_files_load(tmp_path):
    sizes = []
    for text in examples("suites.md", "yaml") + examples("running.md", "yaml"):
        if text.startswith("order:"):  # two keys of a task, not a whole file
            continue
        (tmp_path / "example.yaml").write_text(text)
        sizes.append(len(load_experiment(tmp_path / "example.yaml")))
    assert sizes == [2, 138, 2 * 2 * 47 * 3]


def test_every_stored_field_is_described():
    page = (DOCS / "formats.md").read_text()
    fields = [
        name for model in (crewplan.Result, crewplan.EpisodeRecord, RunInfo) for name in model.model_fields
    ]
    assert [name for name in fields if f"`{name}`" not in page] == []
