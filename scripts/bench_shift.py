"""Whether a long shift stays as it began: success, prompt size, CPU time and memory, by tenth. Unix only.

Usage, from the repository's root: python -m scripts.bench_shift [--steps N] [--no-memory] [--scripted]
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from crewplan.benchmarks.experiment import load_experiment
from crewplan.benchmarks.runner import carry_out
from crewplan.core.records import Result
from tests.support.model_server import serving
from tests.support.scripted.model import answer_request

_WARM_UP = 3


@dataclass(frozen=True)
class Sample:
    result: Result
    #: Of the shift so far.
    steps: int
    cpu_s: float
    peak_mb: float
    file_kb: float


class _EnoughError(Exception):
    pass


def play(folder: Path, steps: int, remember: bool, scripted: bool) -> list[Sample]:
    suite, memory = folder / "shift.json", folder / "memory.db"
    suite.write_text(json.dumps({"shift": {"scene": "FloorPlan1", "instructions": steps // 3}}))
    samples: list[Sample] = []
    clock = 0.0

    def sample(result: Result) -> None:
        nonlocal clock
        before, clock = clock, time.process_time()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 2**10
        )
        so_far = result.steps + (samples[-1].steps if samples else 0)
        samples.append(
            Sample(result, so_far, clock - before, peak, memory.stat().st_size / 1000 if remember else 0)
        )
        if so_far >= steps:
            raise _EnoughError

    with serving(answer_request) if scripted else nullcontext() as server, suppress(_EnoughError):
        model = server and server.settings()
        # Loading the simulator would otherwise count against the first tenth.
        carry_out(load_experiment(suite, tasks=[f"{n + 1:05}" for n in range(_WARM_UP)]), model, 1, None)
        experiment = load_experiment(suite, memory=memory if remember else None)
        clock = time.process_time()

        def report(result: Result) -> None:
            sample(result)
            if server:
                server.requests.clear()

        carry_out(experiment, model, 1, folder / "run", report)
    return samples


def row(tenth: int, samples: list[Sample]) -> str:
    results = [sample.result for sample in samples]
    steps, calls = sum(result.steps for result in results), sum(result.llm_calls for result in results)
    cells = [
        f"{tenth} | {len(results)} | {fmean(bool(result.success) for result in results):.3f}",
        f"{steps / len(results):.1f} | {sum(result.broken_rules for result in results)}",
        f"{sum(result.prompt_tokens for result in results) / calls:.0f}" if calls else "-",
        f"{1000 * sum(sample.cpu_s for sample in samples) / steps:.1f}",
        f"{samples[-1].peak_mb:.0f} | {samples[-1].file_kb:.0f}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--no-memory", action="store_true")
    parser.add_argument("--scripted", action="store_true", help="ask a scripted model, to measure prompts")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        samples = play(Path(folder), given.steps, not given.no_memory, given.scripted)
    total, model = samples[-1].steps, samples[-1].result.model
    print(f"household, pacv, 2 robots, model {model}: {len(samples)} instructions, {total} steps\n")
    print(
        "| Tenth | Instructions | Success | Steps each | Broken rules | Tokens a prompt | CPU ms a step "
        "| Peak MB | Memory kB |\n" + "|--:" * 9 + "|"
    )
    for tenth in range(1, 11):
        print(row(tenth, [sample for sample in samples if max(1, -(-10 * sample.steps // total)) == tenth]))
    for result in (sample.result for sample in samples if not sample.result.success):
        print(f"Failed at {result.position}: {result.status}: {result.reason}")


if __name__ == "__main__":
    main()
