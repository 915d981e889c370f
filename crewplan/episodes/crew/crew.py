"""`crewplan.Crew`. Each order is an episode that starts from a snapshot of where the last one ended."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from crewplan.core.errors import InputError
from crewplan.core.files import check_arguments, check_data, locate
from crewplan.core.questions import Ask
from crewplan.core.records import EpisodeRecord
from crewplan.envs.household.resuming import ResumedHousehold
from crewplan.episodes.conditions import DEFAULT_ENV, Conditions, given_options
from crewplan.episodes.crew.knowledge import Learning
from crewplan.episodes.crew.saved import CrewState, SavedCrew, read_crew, write_crew
from crewplan.episodes.crew.steering import STOPPED, Controls, Steered
from crewplan.episodes.loop import EpisodeLoop, Watcher
from crewplan.episodes.models import choose_model, connect
from crewplan.episodes.planner_spec import PlannerChoice, PlannerSpec, choose_planner
from crewplan.episodes.registry import bare_case, check_conditions, env_of_scene, world_of
from crewplan.episodes.run import Episode, check_order
from crewplan.episodes.settings import MAX_STEPS, EpisodeSettings
from crewplan.episodes.world import Resumable
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.llm.settings import ModelSettings

#: The conditions that a snapshot could not carry from one order to the next, or that need a suite.
_NOT_FOR_A_CREW = ("people", "memory", "tell")


class Crew:
    """A household and a team that go on from order to order, with what they have learned.

    The arguments are those of `crewplan.run`. `max_steps` is for each order, and a model's budget for all.
    """

    def __init__(
        self,
        scene: str | Path | None = None,
        *,
        robots: int = 2,
        planner: PlannerChoice = "pacv",
        seed: int = 0,
        max_steps: int = MAX_STEPS,
        model: str | ModelSettings | None = None,
        api_base: str | None = None,
        conditions: Conditions | None = None,
        **options: Any,
    ) -> None:
        self._spec = choose_planner(planner)
        if self._spec.privileged:
            raise InputError(f"{self._spec.name} needs a task's goal, so it cannot take a crew's orders")
        given = {"env": env_of_scene(scene), "clock": "free"}
        conditions = check_data(Conditions, given | given_options(options | {"conditions": conditions}))
        _check_for_a_crew(conditions)
        case = bare_case(world_of(conditions), conditions, scene, instruction="none", max_steps=max_steps)
        self.settings = check_arguments(
            EpisodeSettings,
            case=case,
            conditions=conditions,
            planner=self._spec.name,
            robots=robots,
            seed=seed,
        )
        self.model = choose_model(model, api_base=api_base)
        self._client = connect(self.model, [self._spec])
        #: With these, another thread stops the robots or steers one.
        self.controls = Controls()
        self._orders, self._working = 0, threading.Lock()
        self._before: CrewState | None = None
        self._state: CrewState = CrewState()
        self._go_to(self._state)

    @classmethod
    def open(cls, path: Path | str, **arguments: Any) -> Self:
        """Open what `save` wrote. A planner, model or controller is not saved, so give those again."""
        saved = read_crew(locate(path))
        if fixed := arguments.keys() & {"scene", "robots", "seed", "rules", "extend"}:
            raise InputError(f"a saved crew has its own {min(fixed)}. Leave that out")
        stored = check_data(Conditions, saved.conditions | {"controller": None}).given()
        crew = cls(saved.scene, robots=saved.robots, seed=saved.seed, **(stored | arguments))
        crew._orders, crew._before = saved.orders, saved.before
        crew._go_to(saved.now)
        return crew

    def order(
        self, instruction: str, *, watcher: Watcher | None = None, answers: Ask | None = None
    ) -> Episode:
        """Carry out an order from how things stand. Ctrl-C stops the robots, and is raised once they rest."""
        check_order(instruction, answers)
        return self.play(instruction, watcher or Watcher(), answers)

    def undo(self) -> None:
        """Go back to before the last order that moved a robot. The team forgets what it has learned since."""
        with self._alone():
            if self._before is None:
                raise InputError("there is no order to take back. Only the last one can be")
            self._go_to(self._before)
            self._before = None

    def save(self, path: Path | str) -> None:
        case, conditions = self.settings.case, self.settings.conditions
        located = check_data(Conditions, conditions.given(Path.cwd()) | {"controller": None})
        saved = SavedCrew(
            scene=str(case.file.absolute()) if case.file else case.scene,
            robots=self.settings.robots,
            seed=self.settings.seed,
            conditions=located.model_dump(mode="json", exclude_defaults=True) | {"clock": conditions.clock},
            orders=self._orders,
            now=self._state,
            before=self._before,
        )
        write_crew(saved, locate(path))

    @property
    def can_undo(self) -> bool:
        return self._before is not None

    def play(
        self, words: str, watcher: Watcher, answers: Ask | None = None, *, planned: bool = True
    ) -> Episode:
        """Play the next episode. Unless it is `planned`, only the robot in `controls` acts."""
        with self._alone(), _stopping_on_interrupt(self.controls):
            learning, before = Learning(self._state.knowledge), self._state
            settings = self._settings_for(words)
            try:
                record = self._record(
                    settings, learning, self._spec if planned else None, self._client, watcher, answers
                )
                self._orders, ended = self._orders + 1, record.result
                world = self.env.snapshot() if record.steps else before.world
                # Before a step, sightings would be of names that the snapshot does not have.
                known = learning.after(words, "stopped" if ended.reason == STOPPED else ended.status)
                known = known if record.steps else replace(before.knowledge, past=known.past)
                self._state = CrewState(world=world, knowledge=known)
                self._before = before if record.steps else self._before
            finally:
                self.controls.stop = False
                self._go_to(self._state)
        return Episode(**dict(record.result), record=record)

    def warm_up(self, words: str) -> None:
        """Have `pacv` begin an order offline and forget it, so that the next waits for no code to load."""
        with self._alone():
            settings = self._settings_for(words, max_steps=2)
            self._record(
                settings, Learning(self._state.knowledge), choose_planner("pacv"), None, Watcher(), None
            )
            self._go_to(self._state)

    def _settings_for(self, words: str, **limits: int) -> EpisodeSettings:
        case = self.settings.case
        own = {"task": f"order-{self._orders + 1:03}", "instruction": words, **limits}
        return self.settings.model_copy(update={"case": check_data(type(case), dict(case) | own)})

    def _record(
        self,
        settings: EpisodeSettings,
        learning: Learning,
        planner: PlannerSpec | None,
        client: ModelClient | None,
        watcher: Watcher,
        answers: Ask | None,
    ) -> EpisodeRecord:
        def steered() -> Steered:
            made = planner.create(settings, self.env.scene) if planner else None
            return Steered(made, self.controls, learning, self._state.knowledge.past)

        spec = replace(self._spec, factory=steered)
        return EpisodeLoop(settings, spec, client, watcher, answers, env=self.env).play()

    def _go_to(self, state: CrewState) -> None:
        world = world_of(self.settings.conditions)
        assert isinstance(world, Resumable)
        #: Ready for the next order. Its `scene` has every object as it stands.
        self.env: ResumedHousehold = world.resume(self.settings, state.world)
        self._state = state

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if not self._working.acquire(blocking=False):
            raise InputError("the crew is at work. Wait for it, or set crew.controls.stop")
        try:
            yield
        finally:
            self._working.release()


def _check_for_a_crew(conditions: Conditions) -> None:
    if conditions.env != DEFAULT_ENV:
        raise InputError(f"a crew works in the household, not in the {conditions.env} world. Use `run` there")
    for key in _NOT_FOR_A_CREW:
        if getattr(conditions, key) != Conditions.model_fields[key].default:
            raise InputError(f"a crew cannot have `{key}`. Leave that option out")
    check_conditions(conditions)


@contextmanager
def _stopping_on_interrupt(controls: Controls) -> Iterator[None]:
    """Turn a first Ctrl-C into a stop, and raise it afterwards. A second is raised at once."""
    is_main = threading.current_thread() is threading.main_thread()
    if not (is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler):
        yield
        return

    def stop(*_: object) -> None:
        controls.stop = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        interrupted = signal.signal(signal.SIGINT, signal.default_int_handler) is not stop
    if interrupted:
        raise KeyboardInterrupt
