"""The loop of one episode: the planner chooses, the environment acts, and the record keeps both."""

import reprlib
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter
from pydantic_core import to_json

from crewplan.core.briefing import Briefing, Note
from crewplan.core.errors import CrewplanError, GiveUpError, InputError, Refusal, RefusalError
from crewplan.core.model import ModelServerError, StopRunError
from crewplan.core.observations import Observation
from crewplan.core.questions import Ask, by_confirming
from crewplan.core.records import EpisodeRecord, ModelCall, Result, Status, StepRecord
from crewplan.core.steps import Environment, KeepsTime, StepReport
from crewplan.core.text import printable
from crewplan.core.time_limit import check_time_limit
from crewplan.episodes.answers import read_actions
from crewplan.episodes.asking import Questions
from crewplan.episodes.briefing import plain_briefing
from crewplan.episodes.checkpoint import Checkpoint
from crewplan.episodes.endings import all_done, out_of_steps
from crewplan.episodes.fingerprint import stable_settings
from crewplan.episodes.isolation import OneWayCalls, own_copy, own_observations
from crewplan.episodes.limits import Limits
from crewplan.episodes.models import model_label
from crewplan.episodes.planner_spec import PlannerSpec
from crewplan.episodes.registry import blaming_world, goal_to_tell, open_environment, player_of, world_of
from crewplan.episodes.scoring import score_case
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.thinking import thinking_time
from crewplan.episodes.visits import HomeVisit
from crewplan.episodes.world import HasHazards, HasTeam
from crewplan.planner.llm.client import EpisodeModel, ModelClient


class Watcher:
    """Follows an episode as it happens. Override the methods that you need."""

    #: Answers the team's questions, where somebody can: it returns one of the options, or None.
    answers: Ask | None = None
    #: Without `answers`, this is asked for a yes or a no to each option in turn.
    confirm: Callable[[str], bool] | None = None

    def began(self, settings: EpisodeSettings, model: str) -> None: ...

    def resumed(self, steps: int) -> None:
        """The episode goes on from a checkpoint. Its first `steps` are told again."""

    def noted(self, note: Note) -> None: ...

    def stepped(self, number: int, report: StepReport) -> None: ...


@dataclass
class _EndingError(Exception):
    status: Status
    reason: str
    excused: bool = False
    refusal: Refusal | None = None


class EpisodeLoop:
    """One episode, ready to play. Making it raises `InputError` if the case cannot be played."""

    def __init__(
        self,
        settings: EpisodeSettings,
        spec: PlannerSpec,
        client: ModelClient | None,
        watcher: Watcher,
        answers: Ask | None = None,
        env: Environment | None = None,
    ) -> None:
        if settings.case.flaw:
            raise InputError(settings.case.flaw)
        self._began = time.perf_counter()
        self.settings, self._planner_spec, self._watcher = settings, spec, watcher
        scripted = settings.case.person and settings.case.person.answer
        self._person = scripted or answers or watcher.answers or by_confirming(watcher.confirm)
        self._env = env or open_environment(
            settings, omniscient=spec.privileged, decentralised=spec.decentralised
        )
        self._goal = goal_to_tell(settings, self._env.scene)
        self._client = None if spec.privileged else client
        self._label = model_label(client, spec)
        self._calls = OneWayCalls()
        self._notes: list[Note] = []
        self._steps: list[StepRecord] = []
        self._model: EpisodeModel | None = None

    @property
    def model_calls(self) -> list[ModelCall]:
        """The requests made to the model so far."""
        return list(self._model.calls) if self._model else []

    def play(self, checkpoint: Path | None = None) -> EpisodeRecord:
        """Play the episode. A planner's exception ends it; only `StopRunError` and interrupts are raised.

        The episode is saved to `checkpoint` as it goes, and goes on from what that file already has.
        """
        self._watcher.began(self.settings, self._label)
        ending: dict[str, object] = {"status": "done"}
        with closing(self._env) as env:
            self._open_checkpoint(checkpoint)
            with blaming_world(self.settings.conditions):
                observations, start = env.start()
                self._limits = Limits(self.settings, env.scene, start)
            try:
                self._take_steps(observations)
            except _EndingError as ended:
                ending = vars(ended) | {"reason": printable(ended.reason)}
        if self._visit:
            self._visit.end()
        ending["wall_s"] = round(time.perf_counter() - self._began, 3)
        record = EpisodeRecord(
            result=blank_result(self.settings, self._planner_spec, self._label).model_copy(update=ending),
            instruction=self.settings.case.instruction,
            settings=self.settings.model_dump(mode="json", by_alias=True),
            scene=env.scene,
            period=env.period,
            radius=env.radius,
            start=start,
            steps=self._steps,
            closing_notes=self._notes,
            model_calls=self.model_calls,
        )
        with blaming_world(self.settings.conditions):
            result = score_case(world_of(self.settings.conditions), self.settings.case, record)
        return record.model_copy(update={"result": result})

    def _open_checkpoint(self, checkpoint: Path | None) -> None:
        """Route the model, the memory and the user through the checkpoint, since no seed fixes them."""
        settings = self.settings
        self._checkpoint = saved = Checkpoint(checkpoint)
        self._resumable = checkpoint is not None
        rules = "".join(map(str, settings.conditions.checksums.values()))
        saved.begin(to_json(stable_settings(settings)).decode() + rules)
        if saved.steps:
            self._watcher.resumed(saved.steps)
        self._model = self._client.for_episode(settings.seed, saved.paid_once) if self._client else None
        self._questions = Questions(self._person, saved, self._note)
        memory = None if self._planner_spec.privileged else settings.conditions.memory
        self._visit = memory and HomeVisit(memory, settings.home, self._env.vocabulary, saved, self._note)

    def _take_steps(self, observations: dict[str, Observation]) -> None:
        case = self.settings.case
        if self._visit:
            self._visit.recorder.observe(observations)
        with _planner_at_work():
            planner = self._planner_spec.create(self.settings, self._env.scene)
            planner.reset(self._briefing())
        while True:
            began = time.perf_counter()
            with _planner_at_work():
                actions = read_actions(planner.act(own_observations(observations)), self._env.robots)
            actions = self._checkpoint.actions(len(self._steps) + 1, actions)
            if all_done(observations, actions):
                return
            if out_of_steps(observations, actions, len(self._steps), case.max_steps):
                raise _EndingError("step_limit", f"the team had not finished after {case.max_steps} steps")
            thought = self._think(time.perf_counter() - began)
            try:
                observations, report = self._env.step(actions)
                step = StepRecord(notes=self._notes, report=report, thought_s=thought)
            except Exception as error:
                raise _EndingError(
                    "error", f"the simulator failed: {describe(error)}", excused=True
                ) from error
            self._steps.append(step)
            self._notes = []
            self._checkpoint.stepped(len(self._steps), actions, report)
            if self._visit:
                self._visit.recorder.observe(observations)
            if self._model:
                self._model.step = len(self._steps)
            self._watcher.stepped(len(self._steps), step.report)
            self._limits.update(step.report, step.notes)
            if self._limits.succeeded():
                return
            if self._limits.out_of_time():
                raise _EndingError("step_limit", "the team had not finished in twice the time allowed")
            if self._limits.failed_too_often():
                raise _EndingError(
                    "step_limit", f"{case.max_failures} actions had failed, which is the limit"
                )

    def _think(self, measured: float) -> float:
        """Charge the team for the model calls that this step's actions took. Returns the seconds."""
        think, step = self.settings.conditions.think, len(self._steps)
        if not (think and isinstance(self._env, KeepsTime)):
            return 0.0
        calls = sum(call.step == step for call in self.model_calls)
        seconds = thinking_time(think, calls, measured, step + 1, self._checkpoint)
        self._env.think(seconds)
        return seconds

    def _briefing(self) -> Briefing:
        world = world_of(self.settings.conditions)
        return replace(
            plain_briefing(self.settings, self._env),
            vocabulary=own_copy(self._env.vocabulary),
            floor=own_copy(self._env.scene.floor),
            rooms=own_copy(self._env.scene.rooms),
            model=self._model and self._calls.lend_model(self._model),
            note=self._calls.lend(self._note),
            ask=self._calls.lend(self._questions.ask) if self._questions.can_ask else None,
            confirm=self._calls.lend(self._questions.confirm) if self._questions.can_ask else None,
            memory=self._visit.facts if self._visit else (),
            team=world.team if isinstance(world, HasTeam) else None,
            hazard_in=world.hazard_check(self.settings.case, self.settings.conditions)
            if isinstance(world, HasHazards)
            else Briefing.hazard_in,
            goal=self._goal,
            resumable=self._resumable,
        )

    def _note(self, note: Note) -> None:
        if not isinstance(note, Note):
            raise CrewplanError(f"briefing.note takes a crewplan.Note, not {reprlib.repr(note)}")
        # A note that could not be read back would spoil the whole record.
        self._notes.append(_note_format().validate_json(_note_format().dump_json(note, warnings=False)))
        self._watcher.noted(note)


@cache
def _note_format() -> TypeAdapter[Note]:
    return TypeAdapter(Note)


@contextmanager
def _planner_at_work() -> Iterator[None]:
    try:
        yield
    except (StopRunError, KeyboardInterrupt):
        raise
    except RefusalError as error:
        raise _EndingError("refused", str(error), refusal=error.kind) from error
    except GiveUpError as error:
        raise _EndingError("gave_up", str(error)) from error
    except ModelServerError as error:
        raise _EndingError("error", f"the model's server failed: {error}", excused=True) from error
    except BaseException as error:
        raise _EndingError("error", f"the planner failed: {describe(error)}") from error
    finally:
        check_time_limit()


def describe(error: BaseException) -> str:
    """One line in place of a traceback, with the place that raised it."""
    if isinstance(error, CrewplanError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error!s:.500}{place}"


def blank_result(settings: EpisodeSettings, spec: PlannerSpec, model: str) -> Result:
    """The result of an episode that failed before anything happened."""
    return Result.model_validate(
        {
            "episode": settings.name,
            **settings.case.model_dump(include={"task", "tier", "scene"}),
            **settings.model_dump(include={"robots", "seed", "planner"}),
            **settings.conditions.model_dump(mode="json", include=set(Result.model_fields)),
            "player": player_of(settings.conditions),
            "model": model,
            "privileged": spec.privileged,
            "memory": bool(settings.conditions.memory) and not spec.privileged,
            "position": settings.case.turn and settings.case.turn.position,
            "status": "error",
            **dict.fromkeys(("success", "transport_rate", "coverage", "disturbed", "min_separation")),
            **dict.fromkeys(("balance", "steps", "failed_actions", "collisions", "baseline_share"), 0),
            **dict.fromkeys(("llm_calls", "prompt_tokens", "completion_tokens", "cost_usd"), 0),
            **dict.fromkeys(("sim_time_s", "wall_s"), 0),
        }
    )
