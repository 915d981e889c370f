"""The recipe of docs/training.md, and untuned models beside it.

CREWPLAN_TRAINERS names the folder of prepare_trainers.sh. CREWPLAN_TUNED names a model that is tuned already.
"""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import crewplan
from crewplan.benchmarks.sweep.experiment import load_experiment
from crewplan.core.records import Result
from crewplan.episodes.run_folder import Run
from scripts.figures.lab import Lab, Rows, mean, solved
from scripts.figures.outside import outside_data

SMALL, LARGE = "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-1.7B-Instruct"
PLANNER = "pacv[short_prompt=true]"
HEADING = "Model | Tasks | Solved | Success | Conditions | Calls | Rejected replies"


def script(name: str, *arguments: object) -> list[str]:
    trainers = os.environ.get("CREWPLAN_TRAINERS")
    python = Path(trainers, "bin/python") if trainers else sys.executable
    return list(map(str, [python, Path(__file__).parents[1] / "tuning" / name, *arguments]))


@contextmanager
def served(model: object, *options: object) -> Iterator[str]:
    """Yield the API base of serve.py."""
    line = script("serve.py", model, "--port", 0, *options)
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (said := server.stdout.readline()):
                sys.exit(f"{' '.join(line)} failed. Set CREWPLAN_TRAINERS, as docs/training.md says")
            yield said.split()[-1]
        finally:
            server.kill()


def play(api_base: str, suite: str, max_tokens: int, **options: Any) -> Run:
    patient = {"concurrency": 64, "timeout_s": 3600, "max_tokens": max_tokens}
    model = crewplan.ModelSettings(name="openai/local", api_base=api_base, **patient)
    return crewplan.bench(suite, planners=PLANNER, model=model, **options)


def row(model: str, tasks: str, results: Sequence[Result]) -> str:
    means = (f"{mean(results, key):.3f}" for key in ("success", "transport_rate"))
    calls, rejected = (
        sum(getattr(each, key) for each in results) for key in ("llm_calls", "invalid_replies")
    )
    return " | ".join([model, tasks, solved(results), *means, str(calls), str(rejected)])


def sampled(run: Run, data: Path) -> list[Result]:
    """The results of the episodes that the untuned models play."""
    names = set(load_experiment("alfred", [PLANNER], data=data, split="valid_unseen", sample=100).names())
    return [result for result in run if result.episode in names]


def train(lab: Lab, alfred: dict[str, Any]) -> Path:
    model, files = lab.folder / "tuned", [lab.folder / "alfred.jsonl", lab.folder / "teamwork.jsonl"]
    crewplan.export("alfred", files[0], **alfred)
    crewplan.export("teamwork", files[1], split="train", sample=lab.size(700, 1), short_prompt=True)
    steps = lab.size([], ["--steps", 3])
    subprocess.run(script("train.py", *files, "--out", model, *steps), check=True, stdout=sys.stderr)
    return model


def tuned(lab: Lab) -> Rows:
    yield HEADING
    data, examples = outside_data(lab), lab.folder / "examples.jsonl"
    training = {"data": data, "split": lab.size("train", "valid_seen"), "short_prompt": True}
    crewplan.export("alfred", examples, sample=21, **training)
    unseen = {"suite": "alfred", "data": data, "split": "valid_unseen", "max_tokens": lab.size(64, 4)}
    with served(os.environ.get("CREWPLAN_TUNED") or train(lab, training)) as api_base:
        run = play(api_base, **unseen)
        lab.expect(mean(run, "success") >= 0.7, "0.70 on valid_unseen")
        yield row("135M, tuned", "valid_unseen", run)
        yield row("135M, tuned", "100 of valid_unseen", sampled(run, data))
        run = play(api_base, "teamwork", lab.size(1000, 4), split="validation", sample=lab.size(None, 1))
        yield row("135M, tuned", "teamwork's validation", run)
    for name in lab.size([SMALL, LARGE], []):
        with served(name, "--examples", examples) as api_base:
            size = name.split("-")[1]
            yield row(
                f"{size}, untuned, 21 examples", "100 of valid_unseen", play(api_base, **unseen, sample=100)
            )
