"""A talk with a crew. One thread carries out the orders, so the person can speak while the robots work."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from crewplan.core.actions import Action
from crewplan.core.errors import InputError, as_listed
from crewplan.core.questions import Question
from crewplan.episodes.crew.crew import Crew
from crewplan.episodes.crew.keeping import TalkFolder
from crewplan.episodes.crew.phrases import classify, option_meant
from crewplan.episodes.crew.reporting import Reporter
from crewplan.episodes.crew.transcript import Line, Transcript
from crewplan.episodes.loop import describe

LONGEST_LINE = 2000
_MOST_WAITING = 20


class Talk:
    """Any thread may call its methods. What they cannot accept raises `InputError`, and changes nothing."""

    def __init__(self, crew: Crew, out: Path, speed: float, on_line: Callable[[Line], None]) -> None:
        self.crew, self.transcript, self._speed = crew, Transcript(on_line), speed
        crew.warm_up("put the apple in the fridge")
        self.folder = TalkFolder(out, crew)
        self._lock = threading.Condition()
        self._waiting: deque[Callable[[], None]] = deque()
        self._answers: SimpleQueue[str | None] = SimpleQueue()
        self._closing = False
        self._show_world()
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def say(self, text: str) -> None:
        """Take a line from the person. A new order replaces the one under way, unless it is for later."""
        if len(text := " ".join(text.split())) > LONGEST_LINE:
            raise InputError(f"that is longer than the limit of {LONGEST_LINE:,} characters. Split it")
        with self._lock:
            status = self.transcript.status
            if text:
                self.transcript.add_line("you", text)
            if status.question and (not text or option_meant(text, status.question)):
                self._answer(option_meant(text, status.question) if text else None)
            elif text:
                self._take(text)

    def stop(self) -> None:
        """Halt the robots, and drop the orders that wait."""
        with self._lock:
            self._waiting.clear()
            self.crew.controls.actions = deque()
            self.crew.controls.stop = self.transcript.status.working
            if self.transcript.status.question:
                self._answer(None)

    def take_over(self, robot: str | None) -> None:
        """Take one robot from the planner, or with None give it back."""
        robot = robot and as_listed("robot", robot, self.crew.env.robots)
        with self._lock:
            before, controls = self.crew.controls.robot, self.crew.controls
            controls.robot, controls.actions = robot or None, deque()
            self.transcript.set_status(steered=controls.robot)
            if robot or before:
                self.transcript.add_line("info", f"You steer {robot}." if robot else f"{before} is back.")

    def steer(self, verb: str, name: str) -> None:
        """Have the robot that was taken over drive to an object and act on it."""
        action, controls = Action(verb, (name,)), self.crew.controls
        if fault := self.crew.env.vocabulary.fault_in(action):
            raise InputError(fault)
        with self._lock:
            if controls.robot is None:
                raise InputError("take over a robot first")
            if len(controls.actions) >= _MOST_WAITING:
                raise InputError(f"{controls.robot} has {_MOST_WAITING} things to do already")
            self.transcript.add_line("you", f"{controls.robot}: {action}")
            controls.actions.append(action)
            self.transcript.set_status(working=True)
            self._lock.notify()

    def close(self) -> None:
        """Stop the robots, and wait until all is written."""
        with self._lock:
            self.stop()
            self._closing = True
            self._lock.notify()
        self._worker.join()
        self.folder.close()
        self.transcript.set_status(closed=True)

    def _take(self, text: str) -> None:
        status = self.transcript.status
        kind, words = classify(text, self.crew.model is not None)
        if status.question and kind == "now" and len(text.split()) <= 2 and not status.question.is_yes_or_no:
            raise InputError("that is not one of the options. Give its number, or a whole new order")
        if kind != "later":
            self.stop()
        if kind == "stop":
            if not status.working:
                self.transcript.add_line("info", "The robots are at rest.")
            return
        if len(self._waiting) >= _MOST_WAITING:
            raise InputError(f"{_MOST_WAITING} orders are waiting already")
        self._waiting.append(self._undo if kind == "undo" else partial(self._play, words, planned=True))
        self.transcript.set_status(working=True)
        self._lock.notify()

    def _work(self) -> None:
        while task := self._next_task():
            try:
                task()
            except Exception as error:  # The talk goes on, whatever became of one order.
                self.transcript.add_line("problem", describe(error))
                self.crew.controls.actions = deque()
            self._show_world()

    def _next_task(self) -> Callable[[], None] | None:
        controls = self.crew.controls
        with self._lock:
            if not (self._waiting or controls.actions):
                self.transcript.set_status(working=False)
            self._lock.wait_for(lambda: self._waiting or controls.actions or self._closing)
            controls.stop = False
            if self._closing:
                return None
            if self._waiting:
                return self._waiting.popleft()
            return partial(self._play, f"{controls.robot}, by hand: {controls.actions[0]}", planned=False)

    def _play(self, words: str, planned: bool) -> None:
        reporter = Reporter(self.transcript, self.crew.controls, self._speed)
        self.crew.env.cut_steps_short()
        episode = self.crew.play(words, reporter, self._ask, planned=planned)
        if episode.status != "done":
            reporter.ended(episode)
            if not planned:  # Or what went wrong could be tried again for ever.
                self.crew.controls.actions = deque()
        elif planned and not episode.answer:
            reporter.ended(episode)
        self.folder.add(episode.record)

    def _undo(self) -> None:
        self.crew.undo()
        self.transcript.add_line("info", "All is as it was before the last order.")
        self.folder.save_crew()

    def _show_world(self) -> None:
        self.transcript.show_world(self.crew.env)
        self.transcript.set_status(can_undo=self.crew.can_undo)

    def _ask(self, question: Question) -> str | None:
        with self._lock:
            if self.crew.controls.stop:
                return None
            self.transcript.add_line("question", question.text, tuple(question.options))
            self.transcript.set_status(question=question)
        return self._answers.get()

    def _answer(self, option: str | None) -> None:
        self.transcript.set_status(question=None)
        self._answers.put(option)
