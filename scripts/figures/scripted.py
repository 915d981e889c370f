"""What each planner asks of a model on map-thor, with a scripted one behind litellm and HTTP."""

import time

import crewplan
from crewplan.core.records import Result
from scripts.figures.lab import Lab, Rows, mean, solved
from tests.support.model_server import serving
from tests.support.scripted.model import PLANNERS, answer_request


def _play(lab: Lab, planner: str, delay_s: float = 0) -> list[Result]:
    with serving(answer_request, delay_s) as server:
        tasks = lab.size(None, "kitchenware")
        return list(crewplan.bench("map-thor", planners=planner, tasks=tasks, model=server.settings()))


def scripted(lab: Lab) -> Rows:
    yield "Planner | Model | Solved | Errors | Steps | Calls | Prompt tokens"
    for planner in lab.size(PLANNERS, ["pacv"]):
        results = _play(lab, planner)
        calls, tokens = mean(results, "llm_calls"), mean(results, "prompt_tokens")
        lab.expect(planner != "pacv" or (calls <= 2 and tokens <= 2000), "2 calls and 2,000 tokens")
        yield (
            f"`{planner}` | scripted | {solved(results)} | {sum(each.status == 'error' for each in results)} "
            f"| {mean(results, 'steps'):.1f} | {calls:.1f} | {tokens:,.0f}"
        )


def slow_model(lab: Lab) -> Rows:
    yield "Planner | Model | Solved | Seconds"
    began = time.perf_counter()
    results = _play(lab, "pacv", lab.size(1, 0))
    lab.expect((seconds := time.perf_counter() - began) <= 60, "60 s")
    yield f"`pacv` | scripted, 1 s a reply | {solved(results)} | {seconds:.0f}"
