"""What an experiment is likely to ask of a model, told before anything is spent."""

from dataclasses import asdict, dataclass
from typing import Any

from crewplan.benchmarks.results.tables import Table, number
from crewplan.benchmarks.sweep.experiment import Experiment
from crewplan.core.text import counted
from crewplan.episodes.planner_spec import PlannerSpec
from crewplan.episodes.settings import LazyCase
from crewplan.planner.llm.settings import ModelSettings
from crewplan.planner.published.llamar import Llamar

#: How often a planner that makes few mistakes is asked to act in an episode of map-thor.
_GOOD_ROUNDS = 12


@dataclass(frozen=True)
class _Appetite:
    """Rounded means on map-thor in FloorPlan1 and 201: two robots, a scripted model and no pictures."""

    calls: float
    prompt_tokens: int
    completion_tokens: int
    #: Whether the figures are for each round, rather than for the episode.
    each_round: bool = True
    each_robot: bool = False


_APPETITES = {
    "pacv": _Appetite(2, 3300, 100, each_round=False),
    "smart-llm": _Appetite(3, 5400, 340, each_round=False),
    "llamar": _Appetite(3, 6800, 100),
    "act": _Appetite(1, 2300, 25),
    "react": _Appetite(1, 2500, 50),
    "cot": _Appetite(1, 2400, 50),
    "coela": _Appetite(2, 4400, 40, each_robot=True),
}
_PACV_WITHOUT_SKILLS = _Appetite(1.5, 1800, 35)
_PACV_WITH_SHORT_PROMPT = _Appetite(1, 30, 30, each_round=False)
_NOTHING = _Appetite(0, 0, 0)


@dataclass(frozen=True)
class Demand:
    """One planner's share. The figures are None for a planner that has not been measured."""

    planner: str
    episodes: int
    calls: int | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    #: Of both kinds, if every episode runs to its step limit.
    tokens_at_limit: int | None = None


@dataclass(frozen=True)
class Forecast:
    experiment: Experiment
    demands: list[Demand]

    def data(self) -> dict[str, Any]:
        planners = [asdict(demand) for demand in self.demands]
        return {"suite": self.experiment.suite.name, "episodes": len(self.experiment), "planners": planners}

    def table(self) -> Table:
        rows = [list(asdict(demand).values()) for demand in self.demands]
        columns = list(zip(*rows, strict=True))[1:]
        rows.append(["all", *(None if None in column else sum(column) for column in columns)])
        settings, pairs = self.experiment.settings, counted(len(self.experiment.cases), "task-scene pair")
        own = sorted({case.robots for case in self.experiment.cases if case.robots})
        teams = ", ".join(map(str, own or settings.robots))
        teams += f"; a sample of {settings.sample:,}" if settings.sample else ""
        return Table(
            f"{self.experiment.suite.name}: {counted(len(self.experiment), 'episode')}, none of them played",
            ["Planner", "Episodes", "Calls", "Tokens in", "Tokens out", "Tokens at the limit"],
            [[name, *(number(figure, 0) for figure in figures)] for name, *figures in rows],
            [
                f"{pairs}, {counted(settings.seeds, 'seed')}, teams of {teams}.",
                "The tokens are rough, from a scripted model that makes few mistakes.",
                "A real one takes more steps, up to the last column.",
                "Pictures, repairs and hidden reasoning come on top.",
            ],
        )


def forecast(experiment: Experiment, model: ModelSettings | None) -> Forecast:
    """Estimate the calls and tokens. If one planner needs a model, all get it, as in the real run."""
    with_model = model is not None or any(spec.needs_model for spec in experiment.planners)
    return Forecast(experiment, [_demand(each, experiment, with_model) for each in experiment.planners])


def _appetite(spec: PlannerSpec) -> _Appetite | None:
    name = spec.name.partition("[")[0].strip().casefold()
    if name == "pacv" and "short_prompt=true" in spec.name:
        return _PACV_WITH_SHORT_PROMPT
    if name == "pacv" and spec.needs_model:
        return _PACV_WITHOUT_SKILLS
    whole = _APPETITES.get(name)
    if whole and spec.factory and isinstance(planner := spec.factory(), Llamar):
        # The corrector speaks only after a failure.
        calls = 1 + planner.planner + planner.verifier
        share = calls / whole.calls
        return _Appetite(calls, round(whole.prompt_tokens * share), round(whole.completion_tokens * share))
    return whole


def _demand(spec: PlannerSpec, experiment: Experiment, with_model: bool) -> Demand:
    episodes = len(experiment) // len(experiment.planners)
    appetite = _NOTHING if spec.privileged or not with_model else _appetite(spec)
    if appetite is None:
        return Demand(spec.name, episodes)
    settings = experiment.settings
    cases = [case for _, case in experiment.seeded_cases()] if settings.sample else experiment.cases
    repeats = 1 if settings.sample else settings.seeds
    # To make every task of a generated suite would be slow, so its first stands for the rest.
    made = cases[0].whole().max_steps if isinstance(cases[0], LazyCase) else None
    # Under the free clock a planner is asked whenever one robot finishes, and the limit is on each robot.
    by_robot = appetite.each_robot or (appetite.each_round and experiment.conditions.clock == "free")
    likely = most = 0
    for case in cases:
        teams = repeats * sum((case.robots or size) if by_robot else 1 for size in settings.robots)
        limit = (made or case.max_steps) + 1 if appetite.each_round else 1
        likely, most = likely + teams * min(limit, _GOOD_ROUNDS), most + teams * limit
    return Demand(
        spec.name,
        episodes,
        calls=round(likely * appetite.calls),
        prompt_tokens=likely * appetite.prompt_tokens,
        completion_tokens=likely * appetite.completion_tokens,
        tokens_at_limit=most * (appetite.prompt_tokens + appetite.completion_tokens),
    )
