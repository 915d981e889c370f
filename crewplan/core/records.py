"""The stored formats: a line of `results.jsonl`, and an episode's record."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue, field_validator

from crewplan.core.briefing import Note
from crewplan.core.errors import Refusal
from crewplan.core.steps import StepReport
from crewplan.core.things import Scene

FORMAT_VERSION = 1
#: The `model` of a result that had none.
NO_MODEL = "none"

Status = Literal["done", "gave_up", "refused", "step_limit", "error"]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class Result(Stored):
    """One episode's figures. Those that need a goal are None where there is none."""

    version: int = FORMAT_VERSION
    episode: str
    task: str | None
    tier: int | str | None
    scene: str
    env: str
    robots: int
    seed: int
    planner: str
    model: str
    status: Status
    success: bool | None
    transport_rate: float | None
    coverage: float | None
    balance: float
    steps: int
    failed_actions: int
    disturbed: int | None
    llm_calls: int
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float | None
    collisions: int
    min_separation: float | None
    baseline_share: float
    sim_time_s: float
    wall_s: float
    #: Why it ended, unless it ended as `done`.
    reason: str | None = None
    #: Whether the planner was given the goal and every object.
    privileged: bool = False
    #: Whether a model's server or the simulator cut it short. It is then not scored.
    excused: bool = False
    #: For AI2-THOR, which player ran: the released one, or a local executable.
    player: str | None = None
    #: Figures that only one world has, such as those of the rescue paper's checklist.
    details: dict[str, float] = {}
    #: Whether the planner was given a memory of earlier visits.
    memory: bool = False
    #: Which instruction of a shift it was, from 1.
    position: int | None = None
    invalid_replies: int = 0
    broken_rules: int = 0
    #: Of those, the actions that a hazard rule refused.
    blocked_actions: int = 0
    #: A sentence for each choice that the words left open, and for each word that was passed over.
    assumptions: tuple[str, ...] = ()
    refusal: Refusal | None = None
    #: A sentence for each part of the goal that failed. Each ends with the step that decided it.
    unmet: tuple[str, ...] = ()
    #: What the team answered, a line for each question, and how often it asked the person.
    answer: str | None = None
    questions: int = 0
    #: With a scripted person, how many of them brought out something new.
    needed_questions: int | None = None
    #: The household's set of rules. Other worlds have their own, and leave this as it is.
    rules: str = "thor"
    #: `goal` if the planner was told the goal, and so had no language to understand.
    tell: str = "instruction"
    #: The conditions of those names.
    clock: Literal["steps", "free"] = "steps"
    think: float | Literal["measured"] = 0.0
    people: int = 0
    controller: str | None = None
    #: How often a monitor took a robot from its controller. Each track has who, when and why.
    takeovers: int = 0

    @property
    def late(self) -> bool:
        """Whether it ended after its task's deadline."""
        return self.sim_time_s > self.details.get("deadline_s", self.sim_time_s)

    def model_post_init(self, context: object) -> None:
        # Pydantic's set of the given fields would be two thirds of a result's size, and a sweep has many.
        object.__setattr__(self, "__pydantic_fields_set__", _RESULT_FIELDS)


_RESULT_FIELDS = set(Result.model_fields)


def case_of(episode: str) -> str:
    """The part of an episode's name that tells its task and scene."""
    return ".".join(episode.split(".")[:2])


class ModelCall(Stored):
    """One request to a model, and what came back."""

    #: How many steps had been taken.
    step: int
    role: str
    model: str
    messages: list[dict[str, JsonValue]]
    reply: str | None
    #: Why the reply was rejected, or why there was none.
    error: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float | None = None
    cached: bool = False


class StepRecord(Stored):
    #: What the planner noted while it chose this step's actions.
    notes: list[Note]
    report: StepReport
    #: The simulated seconds that choosing them took.
    thought_s: float = 0.0

    @field_validator("report")
    @classmethod
    def _with_plain_tracks(cls, report: StepReport) -> StepReport:
        """A world may put off making its tracks, and pydantic writes no mapping but a dict."""
        return report if isinstance(report.tracks, dict) else replace(report, tracks=dict(report.tracks))


class EpisodeRecord(Stored):
    """Enough to replay an episode and to work out its figures again."""

    version: int = FORMAT_VERSION
    result: Result
    instruction: str
    #: The task and the settings that it ran with, as plain data.
    settings: dict[str, JsonValue]
    scene: Scene
    period: float
    radius: float
    start: StepReport
    steps: list[StepRecord]
    #: What the planner noted after the last step.
    closing_notes: list[Note]
    model_calls: list[ModelCall]
