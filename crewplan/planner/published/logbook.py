"""The history and prompt parts that every published planner is shown."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace

from crewplan.core.actions import Action
from crewplan.core.briefing import Briefing
from crewplan.core.model import Reply
from crewplan.core.observations import Observation, Sighting
from crewplan.planner import prompts
from crewplan.planner.belief import Belief
from crewplan.planner.prompts import Part
from crewplan.planner.wording import WordingError, parse_wording

#: How many of the latest steps a prompt recalls.
STEPS_RECALLED = 10


class Logbook:
    """What a team has observed, or one robot if it is given only that robot's observations."""

    def __init__(self, briefing: Briefing, pictures: bool) -> None:
        self.briefing = briefing
        self._belief = Belief()
        self.observations: dict[str, Observation] = {}
        self._pictures = pictures
        self._history: deque[str] = deque(maxlen=STEPS_RECALLED)
        self._unreadable: dict[str, str] = {}
        self._notes: dict[str, str] = {}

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
            robot: replace(seen, reason=self._unreadable.get(robot, seen.reason))
            for robot, seen in observations.items()
        }
        self._unreadable = {}
        self._belief.update(observations)
        for seen in observations.values():
            self._notes |= {note.on: f"on {note.on}: {note.text}" for note in seen.writings}
        outcomes = [
            f"{robot}: {prompts.outcome_text(seen)}"
            for robot, seen in self.observations.items()
            if seen.last_action
        ]
        if outcomes:
            thinking = [f"thought: {thought}"] if thought else []
            self._history.append(f"{self.step}. {'; '.join(thinking + outcomes)}")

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
            prompts.guidance(job, "Your job"),
        ]

    def situation_parts(self) -> list[Part]:
        return [
            prompts.instruction_part(self.briefing.instruction),
            prompts.trusted("Team", [" ".join(self.briefing.robots)]),
            prompts.objects_part(self.known.values()),
            *([prompts.hearsay("Notes seen", list(self._notes.values())[-8:])] if self._notes else ()),
            prompts.hearsay(f"Latest steps ({self.step} of {self.briefing.max_steps} used)", self._history),
            prompts.robots_part(self.observations, shut_in=self._belief.shut_in()),
            *(prompts.pictures_part(self.observations) if self._pictures else ()),
        ]

    def action(self, robot: str, wording: str) -> Action:
        """Parse an action. Unreadable wording goes to the world to fail, and the next prompt says why."""
        holding = self.observations[robot].holding
        try:
            return parse_wording(wording, self.briefing.vocabulary, self.names, holding)
        except WordingError as error:
            self._unreadable[robot] = str(error)
            return Action.parse(wording)

    def actions(self, wordings: Mapping[str, str]) -> dict[str, Action]:
        """A robot that is still busy carries on."""
        robots = self.observations.items()
        return {robot: seen.busy or self.action(robot, wordings[robot]) for robot, seen in robots}
