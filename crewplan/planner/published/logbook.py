"""The history and prompt parts that every published planner is shown."""

import re
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from operator import is_not

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing
from crewplan.core.model import Reply
from crewplan.core.observations import Observation, Sighting
from crewplan.planner import prompts
from crewplan.planner.belief import Belief
from crewplan.planner.prompts import Part
from crewplan.planner.published.extras import heavy_things, search_part, standing_extras
from crewplan.planner.published.person import Dialogue
from crewplan.planner.published.timers import Timers
from crewplan.planner.wording import WordingError, parse_wording

#: How many of the latest steps a prompt recalls.
STEPS_RECALLED = 10
#: Under the free clock a step has about one action, so this many are recalled for each robot.
_STEPS_A_ROBOT = 5
_INSTEAD = re.compile(r"\W*instead\b[ ,:]*", re.IGNORECASE)
#: What a robot does while it asks under the free clock. It ends the step, so that the answer is seen at once.
_PAUSE = Action("Wait", ("0.1",))


class Logbook:
    """What a team has observed, or one robot if it is given only that robot's observations."""

    def __init__(self, briefing: Briefing, pictures: bool) -> None:
        self.briefing = briefing
        self._belief = Belief()
        self.observations: dict[str, Observation] = {}
        self._pictures = pictures
        self._history: deque[str] = deque(maxlen=max(STEPS_RECALLED, _STEPS_A_ROBOT * len(briefing.robots)))
        self._dialogue, self._timers = Dialogue(briefing), Timers(briefing.vocabulary, self._belief)
        #: By robot: the question that it has just asked, and why that failed if it did.
        self._asked: dict[str, tuple[str, str | None]] = {}
        self._unreadable: dict[str, str] = {}
        self._notes: dict[str, str] = {}
        self._told: tuple[list[Sighting], Part, set[str]] | None = None
        #: The robots whose observations it was first given.
        self._reporting: tuple[str, ...] = ()

    @property
    def known(self) -> dict[str, Sighting]:
        """The latest sighting of each object that has not been cut up."""
        cut_up = {sighting.cut_from for sighting in self._belief.things.values()}
        return {name: sighting for name, sighting in self._belief.things.items() if name not in cut_up}

    @property
    def names(self) -> list[str]:
        """The names of the objects and robots that an action may take."""
        return [*self.known, *self.briefing.robots]

    @property
    def step(self) -> int:
        return self._belief.step

    def has_seen(self, name: str) -> bool:
        return name in self._belief.things

    def update(self, observations: Mapping[str, Observation], thought: str = "") -> None:
        """Take in a step's observations, with the thought that led to its actions."""
        self.observations = {
            robot: replace(seen, reason=self._unreadable[robot]) if robot in self._unreadable else seen
            for robot, seen in observations.items()
        }
        for robot, (wording, fault) in self._asked.items():
            if seen := self.observations.get(robot):
                asking = Action.parse(wording)
                self.observations[robot] = replace(seen, last_action=asking, success=not fault, reason=fault)
        # Under the free clock, a robot's action can fail some steps after it was given.
        self._unreadable = {
            k: v for k, v in self._unreadable.items() if k in observations and observations[k].busy
        }
        self._asked = {}
        self._timers.update(observations)
        self._belief.update(observations)
        self._dialogue.hear(observations)
        self._reporting = self._reporting or tuple(observations)
        if free := self._belief.free_clock:
            self._belief.lose(set(self._reporting) - observations.keys())
        for seen in observations.values():
            self._notes |= {note.on: f"on {note.on}: {note.text}" for note in seen.writings}
        outcomes = [
            f"{robot}: {prompts.outcome_text(seen)}"
            for robot, seen in self.observations.items()
            if seen.last_action and not (free and seen.last_action == IDLE)
        ]
        if outcomes:
            thinking = [f"thought: {thought}"] if thought else []
            when = f"{self._seconds():.1f} s:" if free else f"{self.step}."
            self._history.append(f"{when} {'; '.join(thinking + outcomes)}")

    def ask(self, role: str, job: str, schema: type[Reply], *extra: Part) -> Reply:
        """Put the whole situation to the model, with what its job is and the planner's own parts."""
        assert self.briefing.model is not None  # A planner that asks has refused to start without one.
        parts = [*self.standing_parts(job), *self.situation_parts(), *extra]
        return self.briefing.model.ask(prompts.build_prompt(role, parts, unguarded=True), schema)

    def standing_parts(self, job: str) -> list[Part]:
        vocabulary = self.briefing.vocabulary
        return [
            prompts.rules_part(vocabulary),
            prompts.verbs_part(vocabulary),
            prompts.kinds_part(vocabulary),
            *standing_extras(self.briefing, self._belief.free_clock),
            *self._dialogue.standing_parts(),
            prompts.guidance(job, "Your job"),
        ]

    def situation_parts(self) -> list[Part]:
        briefing, belief, free = self.briefing, self._belief, self._belief.free_clock
        objects, shut_in = self._objects()
        history = list(self._history)[0 if free else -STEPS_RECALLED :]
        return [
            *self._dialogue.situation_parts(),
            prompts.trusted("Team", [" ".join(briefing.robots), *self._broken_down()]),
            objects,
            *(search_part(briefing, belief) if free else ()),
            *([prompts.hearsay("Notes seen", list(self._notes.values())[-8:])] if self._notes else ()),
            prompts.hearsay(f"Latest steps ({self.step} of {briefing.max_steps} used)", history),
            *self._clock_part(),
            prompts.robots_part(self.observations, shut_in=shut_in),
            *(prompts.pictures_part(self.observations) if self._pictures else ()),
        ]

    def _objects(self) -> tuple[Part, set[str]]:
        """The part on the objects, and the names of those that are shut in. Many steps change neither."""
        sightings = list(self._belief.things.values())
        if (
            self._told is None
            or len(sightings) != len(self._told[0])
            or any(map(is_not, sightings, self._told[0]))
        ):
            part = prompts.objects_part(self.known.values(), heavy_things(self.briefing, self._belief))
            self._told = sightings, part, self._belief.shut_in()
        return self._told[1:]

    def _seconds(self) -> float:
        return self._belief.time_s + self._dialogue.seconds

    def _clock_part(self) -> list[Part]:
        deadline, lines = self.briefing.deadline_s, self._timers.lines()
        if deadline is None and not (lines or self._belief.free_clock):
            return []
        used = f"{self._seconds():.1f} s used" + ("" if deadline is None else f"; deadline: {deadline:g} s")
        return [prompts.trusted("Clock", [used, *lines])]

    def _broken_down(self) -> list[str]:
        gone = [robot for robot in self._reporting if robot not in self.observations]
        return [f"Broken down: {' '.join(gone)}"] if gone and self._belief.free_clock else []

    def action(self, robot: str, wording: str) -> Action:
        """Parse an action. Unreadable wording goes to the world to fail, and the next prompt says why.

        A busy robot carries on, unless the wording opens with "Instead". A question is put at once.
        """
        seen = self.observations[robot]
        if instead := _INSTEAD.match(wording):
            wording = wording[instead.end() :]
        if seen.busy and (not instead or self._dialogue.is_question(wording)):
            return seen.busy
        if self._dialogue.is_question(wording):
            self._asked[robot] = wording, self._dialogue.ask(wording)
            return _PAUSE if self._belief.free_clock else IDLE
        action = self._parsed(robot, wording)
        return replace(action, redirect=True) if seen.busy else action

    def _parsed(self, robot: str, wording: str) -> Action:
        holding = self.observations[robot].holding
        try:
            return parse_wording(wording, self.briefing.vocabulary, self.names, holding)
        except WordingError as error:
            self._unreadable[robot] = str(error)
            return Action.parse(wording)

    def actions(self, wordings: Mapping[str, str]) -> dict[str, Action]:
        return {robot: self.action(robot, wordings[robot]) for robot in self.observations}
