"""Calls and tokens of each planner on map-thor, with a scripted model behind litellm and HTTP.

Usage, from the repository's root: python -m scripts.scripted_table [PLANNER]... [--delay S] [--out DIR]
"""

import argparse
import time
from statistics import fmean

import crewplan
from tests.support.model_server import serving
from tests.support.scripted.model import PLANNERS, answer_request


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("planners", nargs="*", default=PLANNERS)
    parser.add_argument("--delay", type=float, default=0, help="seconds that the server takes for a reply")
    parser.add_argument("--out", help="keep each planner's results in a folder under this one")
    options = parser.parse_args()
    print("| Planner | Model | Success | Errors | Steps | Calls | Prompt tokens | Wall s | CPU s |")
    print("|---" * 9 + "|")
    for planner in options.planners:
        began, cpu_before = time.perf_counter(), time.process_time()
        with serving(answer_request, options.delay) as server:
            out = options.out and f"{options.out}/{planner}"
            results = crewplan.bench("map-thor", planners=planner, model=server.settings(), out=out).results
        print(
            f"| `{planner}` | scripted | {sum(bool(result.success) for result in results)}/{len(results)} "
            f"| {sum(result.status == 'error' for result in results)} "
            f"| {fmean(result.steps for result in results):.1f} "
            f"| {fmean(result.llm_calls for result in results):.1f} "
            f"| {fmean(result.prompt_tokens for result in results):,.0f} "
            f"| {time.perf_counter() - began:.0f} | {time.process_time() - cpu_before:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
