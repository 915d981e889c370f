"""A run's results by planner and team size, and the table by tier that `bench` ends with."""

import re
from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from crewplan.benchmarks.results.statistics import Summary, question_measures, summarise
from crewplan.benchmarks.results.tables import Table, interval, number
from crewplan.core.records import NO_MODEL, Result
from crewplan.core.text import counted
from crewplan.episodes.run_folder import Run

#: The words for each value of `failure_of`.
FAILURES = {
    "done": "wrongly done",
    "late": "late",
    "gave_up": "gave up",
    "refused": "refused",
    "step_limit": "out of steps",
    "out_of_time": "out of time",
    "error": "error",
}
PRIVILEGE = "is given the goal and every object"
TOLD = "is told the goal, but no object"
REMEMBERS = "is given a memory of earlier visits"
_SIMULATORS = {
    "household": "household (crewplan's own, not AI2-THOR)",
    "rescue": "rescue (crewplan's own)",
    "airspace": "airspace (crewplan's own, kinematic)",
}


@dataclass(frozen=True)
class ResultGroup:
    """The results of one planner with one team size, in one run."""

    run: Run
    results: list[Result]

    @property
    def identity(self) -> dict[str, Any]:
        first = self.results[0].model_dump(
            include={"planner", "robots", "model", "env", "privileged", "memory", "tell"}
        )
        return {"suite": self.run.info.suite, **first, "robots": self.team_size}

    @property
    def team_size(self) -> int | str:
        """The number of robots, or its range where each task brings its own team."""
        sizes = {result.robots for result in self.results}
        return sizes.pop() if len(sizes) == 1 else f"{min(sizes)} to {max(sizes)}"


def result_groups(run: Run) -> list[ResultGroup]:
    """The run's groups, in the order that the planners were named, then by team size."""
    groups: defaultdict[tuple[str, int], list[Result]] = defaultdict(list)
    sizes = run.info.settings.get("robots")
    one_size_asked = isinstance(sizes, list) and len(sizes) == 1
    for result in run:
        pooled = one_size_asked and result.env == "household"  # Tasks may bring their own teams.
        groups[result.planner, 0 if pooled else result.robots].append(result)
    named = run.info.settings.get("planners")
    order = {str(name): index for index, name in enumerate(named)} if isinstance(named, list) else {}
    return [
        ResultGroup(run, groups[key]) for key in sorted(groups, key=lambda key: (order.get(key[0], 0), key))
    ]


def is_told(identity: dict[str, Any]) -> bool:
    return identity["tell"] == "goal" and not identity["privileged"]


def simulator_name(*results: Result) -> str:
    names = {f"{each.env} ({each.player})" if each.player else each.env for each in results}
    return ", ".join(_SIMULATORS.get(name, name) for name in sorted(names))


def tier_label(result: Result) -> str:
    """The result's tier, marked if its name would be taken for the total or for having no tier."""
    tier = str(result.tier)
    return "none" if result.tier is None else re.sub(r"^(all|none)( \(tier\))*$", r"\g<0> (tier)", tier)


def by_tier(group: ResultGroup) -> dict[str, Summary]:
    """Each tier's summary, and last that of "all"."""
    groups: defaultdict[str, list[Result]] = defaultdict(list)
    for result in group.results:
        groups[tier_label(result)].append(result)
    tiers = sorted(groups, key=lambda tier: tier.zfill(9) if tier.isdecimal() else tier)
    summaries = {tier: summarise(groups[tier]) for tier in tiers if tiers != ["none"]}
    return summaries | {"all": summarise(group.results)}


def tier_data(group: ResultGroup) -> dict[str, Any]:
    return group.identity | {"tiers": {tier: asdict(summary) for tier, summary in by_tier(group).items()}}


def tier_table(group: ResultGroup) -> Table:
    first, summaries = group.results[0], by_tier(group)
    rows = [
        [
            tier,
            str(summary.episodes),
            interval(summary.success),
            *(number(summary.means[name]) for name in ("transport_rate", "coverage", "balance")),
            number(summary.means["steps"], 1),
            number(summary.means["disturbed"]),
            str(summary.collisions),
        ]
        for tier, summary in summaries.items()
    ]
    notes = [
        f"Simulator: {simulator_name(*group.results)}. Model: {first.model}.",
        *([f"A sample of {sample} episodes."] if (sample := group.run.info.settings.get("sample")) else []),
        *_remarks(group.results, summaries["all"]),
    ]
    team = counted(first.robots, "robot") if group.team_size == first.robots else f"{group.team_size} robots"
    return Table(
        f"{group.run.info.suite}: {first.planner}, {team}",
        [
            "Tier",
            "N",
            "Success [95%]",
            "Transport",
            "Coverage",
            "Balance",
            "Steps",
            "Disturbed",
            "Collisions",
        ],
        rows,
        notes,
    )


def _remarks(results: list[Result], summary: Summary) -> list[str]:
    first = results[0]
    remarks = [f"{first.planner} {PRIVILEGE}."] if first.privileged else []
    if is_told(first.model_dump(include={"tell", "privileged"})):
        remarks.append(f"{first.planner} {TOLD}.")
    if first.memory:
        remarks.append(f"{first.planner} {REMEMBERS}.")
    if first.model != NO_MODEL and summary.episodes:
        calls, prompt, reply = (
            summary.means[name] for name in ("llm_calls", "prompt_tokens", "completion_tokens")
        )
        cost = "price unknown" if summary.cost_usd is None else f"${summary.cost_usd:.4f}"
        remarks.append(
            f"An episode: {number(calls, 1)} calls, {number(prompt, 0)} prompt and "
            f"{number(reply, 0)} completion tokens, {cost}."
        )
    if summary.details:
        means = (f"{name.replace('_', ' ')} {number(mean)}" for name, mean in summary.details.items())
        remarks.append(f"Also: {', '.join(means)}.")
    if measures := question_measures(results):
        remarks.append(f"Questions: {', '.join(f'{name} {number(x)}' for name, x in measures.items())}.")
    if summary.failures:
        causes = ", ".join(f"{count} {FAILURES[status]}" for status, count in summary.failures.items())
        remarks.append(f"Failed: {causes}.")
    if summary.excused:
        remarks.append(f"Not scored: {summary.excused}, which a model's server or the simulator cut short.")
    return remarks
