"""One episode that an agent plays in text, by the rules of `bench`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from crewplan.adapters.source import AGENT, Opened
from crewplan.adapters.text.replies import Reply, read_reply
from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing, Note
from crewplan.core.errors import GiveUpError
from crewplan.core.observations import Observation
from crewplan.episodes.asking import Questions
from crewplan.episodes.briefing import plain_briefing
from crewplan.episodes.checkpoint import Checkpoint
from crewplan.episodes.endings import all_done, out_of_steps
from crewplan.episodes.limits import Limits
from crewplan.episodes.loop import EpisodeLoop, Watcher
from crewplan.episodes.planner_spec import PlannerSpec
from crewplan.episodes.settings import EpisodeSettings
from crewplan.episodes.world import Listening
from crewplan.planner import prompts
from crewplan.planner.published.direct import JOB
from crewplan.planner.published.logbook import Logbook

_HOW_TO_REPLY = """Reply with JSON, such as {example}. A robot that is left out idles.
If the instruction is a question, add the key "answer". The episode ends when every robot says Done."""
_NO_STEPS_LEFT = "No steps are left."


@dataclass(frozen=True)
class _Turn:
    actions: dict[str, Action]
    notes: list[Note]


class TextEpisode:
    """It is copied and pickled as its settings and replies, and then played again to the same point."""

    def __init__(self, opened: Opened, replies: Sequence[Reply] = ()) -> None:
        self.settings, self._env, self._scorer = opened.settings, opened.env, opened.scorer
        case, self.robots = self.settings.case, tuple(self._env.robots)
        self._observations, start = self._env.start()
        self._limits = Limits(self.settings, self._env.scene, start)
        if isinstance(self._scorer, Listening):
            self._scorer.begin(start)
        #: The questions of the turn that is being read.
        self._asked: list[Note] = []
        questions = Questions(case.person and case.person.answer, Checkpoint(None), self._asked.append)
        briefing = plain_briefing(self.settings, self._env)
        self._log = Logbook(replace(briefing, ask=questions.ask) if case.person else briefing, pictures=False)
        self._log.update(self._observations)
        self._replies: list[Reply] = []
        self._turns: list[_Turn] = []
        self._fault: str | None = None
        self.steps = 0
        #: Why it is over, once it is.
        self.ending: str | None = None
        for reply in replies:
            self._take(reply)

    def __reduce__(self) -> tuple[Any, ...]:
        return _played_again, (self.settings, self._replies)

    def __deepcopy__(self, memo: object) -> "TextEpisode":
        return _played_again(self.settings, self._replies)

    @property
    def progress(self) -> float | None:
        return None if self._scorer is None else float(self._scorer.progress())

    @property
    def score(self) -> float | None:
        """The progress, or 0 once the task's deadline has passed."""
        return 0.0 if self._limits.is_late() else self.progress

    @property
    def turns(self) -> int:
        return len(self._turns)

    def rules(self) -> str:
        """The world's rules and actions, and how to reply. They are the same at every step."""
        example = "{" + ", ".join(f'"{robot}": "Explore"' for robot in self.robots[:2]) + "}"
        parts = self._log.standing_parts(JOB + _HOW_TO_REPLY.format(example=example))
        return prompts.build_prompt(AGENT, parts).system

    def situation(self) -> str:
        """The instruction, and all that the robots have seen."""
        parts = self._log.situation_parts()
        if self._fault:
            parts.append(prompts.hearsay("Not understood", [self._fault]))
        if self.ending:
            parts.append(prompts.trusted("The episode is over", [self.ending]))
        return prompts.build_prompt(AGENT, parts, unguarded=True).user

    def step(self, given: object) -> None:
        """Take one step. A reply that cannot be read costs the step too, so that every episode ends."""
        self._take(read_reply(given, self.robots))

    def _take(self, reply: Reply) -> None:
        self._fault = reply.fault
        actions = dict.fromkeys(self.robots, IDLE)
        for robot in self._observations:
            if robot in reply.wordings:
                actions[robot] = self._action(robot, reply.wordings[robot])
        turn = _Turn(actions, [*self._asked, *([Note("answer", reply.answer)] if reply.answer else [])])
        self._asked.clear()
        self._replies.append(reply)
        self._turns.append(turn)
        if turn.notes and isinstance(self._scorer, Listening):
            self._scorer.hear(turn.notes)
        if all_done(self._observations, actions):
            self.end("Every robot said Done.")
        elif out_of_steps(self._observations, actions, self.steps, self.settings.case.max_steps):
            self.end(_NO_STEPS_LEFT)
        else:
            self._act(turn)

    def end(self, why: str) -> None:
        if self.ending is None:
            self.ending = why
            self._env.close()

    def loop(self) -> EpisodeLoop:
        """The same turns in the ordinary loop, which makes the record."""
        planner = partial(_Again, tuple(self._turns), self.ending == _NO_STEPS_LEFT)
        return EpisodeLoop(self.settings, PlannerSpec(AGENT, planner), None, Watcher())

    def _action(self, robot: str, wording: str) -> Action:
        """Most wording is already exact, and reading it as plain words would take longer than the step."""
        action, vocabulary = Action.parse(wording), self._env.vocabulary
        verb = vocabulary.verb(action.verb)
        if (
            verb
            and not self._observations[robot].busy
            and any(len(form) == len(action.args) for form in verb.forms)
        ):
            words = (each for each in action.args if not self._log.has_seen(each))
            if all(word in verb.choices for word in words):
                return action
        return self._log.action(robot, wording)

    def _act(self, turn: _Turn) -> None:
        case = self.settings.case
        self._observations, report = self._env.step(turn.actions)
        self.steps = report.steps_used or self.steps + 1
        self._log.update(self._observations)
        self._limits.update(report, turn.notes)
        if self._scorer:
            self._scorer.update(report)
        if self._limits.succeeded():
            self.end("The task is complete.")
        elif self._limits.out_of_time():
            self.end("The deadline is long past.")
        elif self._limits.failed_too_often():
            self.end(f"{case.max_failures} actions have failed, which is the limit.")
        elif self.steps >= case.max_steps and report.steps_used is None:
            self.end(_NO_STEPS_LEFT)


def _played_again(settings: EpisodeSettings[Any], replies: Sequence[Reply]) -> TextEpisode:
    return TextEpisode(Opened.of(settings), replies)


class _Again:
    """A planner that takes an agent's turns."""

    def __init__(self, turns: Sequence[_Turn], at_limit: bool) -> None:
        self._turns, self._at_limit = iter(turns), at_limit

    def reset(self, briefing: Briefing) -> None:
        self._note = briefing.note

    def act(self, observations: Mapping[str, Observation]) -> Mapping[str, Action]:
        if (turn := next(self._turns, None)) is None:
            if self._at_limit:
                return {}
            raise GiveUpError("the agent left before it said Done")
        for note in turn.notes:
            self._note(note)
        return turn.actions
