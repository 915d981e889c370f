"""Whether a long shift stays as it began: success, prompt size, CPU time and memory, by tenth."""

import json
import resource
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crewplan.benchmarks.sweep.experiment import load_experiment
from crewplan.benchmarks.sweep.runner import carry_out
from crewplan.core.records import Result
from scripts.figures.lab import Lab, Rows, mean, megabytes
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


def play(folder: Path, steps: int) -> list[Sample]:
    suite, memory = folder / "shift.json", folder / "memory.db"
    suite.write_text(
        json.dumps({"shift": {"scene": "FloorPlan1", "instructions": max(_WARM_UP, steps // 3)}})
    )
    samples: list[Sample] = []
    clock = 0.0

    def sample(result: Result) -> None:
        nonlocal clock
        before, clock = clock, time.process_time()
        peak = megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        so_far = result.steps + (samples[-1].steps if samples else 0)
        samples.append(Sample(result, so_far, clock - before, peak, memory.stat().st_size / 1000))
        if so_far >= steps:
            raise _EnoughError

    with serving(answer_request) as server, suppress(_EnoughError):
        model = server.settings()
        # Loading the simulator would otherwise count against the first tenth.
        carry_out(load_experiment(suite, tasks=[f"{n + 1:05}" for n in range(_WARM_UP)]), model, 1, None)
        experiment = load_experiment(suite, memory=memory)
        clock = time.process_time()

        def report(result: Result) -> None:
            sample(result)
            server.requests.clear()

        carry_out(experiment, model, 1, folder / "run", report)
    return samples


def shift(lab: Lab) -> Rows:
    yield (
        "Tenth | Instructions | Success | Steps each | Broken rules | Tokens a prompt | CPU ms a step "
        "| Peak MB | Memory kB"
    )
    samples, parts = play(lab.folder, lab.size(10_000, 12)), []
    lab.expect(all(sample.result.success for sample in samples), "success in every instruction")
    for tenth in lab.size((1, 5, 10), (10,)):
        part = [each for each in samples if max(1, -(-10 * each.steps // samples[-1].steps)) == tenth]
        results = [sample.result for sample in part]
        steps, tokens = (
            sum(each.steps for each in results),
            mean(results, "prompt_tokens") / mean(results, "llm_calls"),
        )
        cpu_ms = 1000 * sum(sample.cpu_s for sample in part) / steps
        parts.append((tokens, cpu_ms, part[-1].peak_mb))
        yield (
            f"{tenth} | {len(results)} | {mean(results, 'success'):.3f} | {steps / len(results):.1f} "
            f"| {sum(each.broken_rules for each in results)} | {tokens:,.0f} | {cpu_ms:.1f} "
            f"| {part[-1].peak_mb:.0f} | {part[-1].file_kb:.0f}"
        )
    steady = all(last <= 1.1 * first for first, last in zip(parts[0], parts[-1], strict=True))
    lab.expect(steady, "the first tenth's tokens, time and memory in the last")
