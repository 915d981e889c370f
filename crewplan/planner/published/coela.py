"""CoELA (Zhang et al., 2024): each robot knows only what it saw or was told, and decides for itself."""

from collections import deque
from collections.abc import Mapping

from pydantic import BaseModel

from crewplan.core.actions import Action
from crewplan.core.briefing import Briefing
from crewplan.core.observations import Observation
from crewplan.core.things import PERSON
from crewplan.planner.prompts import hearsay
from crewplan.planner.published.base import HOW_TO_ACT, Published
from crewplan.planner.published.logbook import Logbook
from crewplan.planner.published.replies import Paragraph, Wording

_SEAT = """
You are the robot listed under Robots. Your teammates have the same instruction and decide for themselves; \
they learn what you know only from your messages."""
_MESSENGER = f"""{_SEAT}
Draft the one short message that would help them most: what you found, what you have finished, or what you \
will take on. Leave it empty if the dialogue already says it all.
"""
_ACTOR = f"""{_SEAT}
Choose your own next action.{HOW_TO_ACT}\
You may also name an object that a teammate told you of.
reasoning: what remains, and which part is yours, in a sentence or two.
action: the word Send sends your draft message, if you have one. That takes the whole step.
"""
_MESSAGES_RECALLED = 12


class Draft(BaseModel):
    message: Paragraph


class Choice(BaseModel):
    reasoning: Paragraph
    action: Wording


class Coela(Published):
    decentralised = True

    def reset(self, briefing: Briefing) -> None:
        super().reset(briefing)
        self._robots = {robot: _Robot(robot, briefing, self.pictures) for robot in briefing.robots}

    def act(self, observations: Mapping[str, Observation]) -> dict[str, Action]:
        return {robot: self._robots[robot].act(seen) for robot, seen in observations.items()}


class _Robot:
    def __init__(self, name: str, briefing: Briefing, pictures: bool) -> None:
        self._name = name
        self._log = Logbook(briefing, pictures)
        self._dialogue: deque[str] = deque(maxlen=_MESSAGES_RECALLED)
        verbs = [verb.name for verb in briefing.vocabulary.verbs]
        self._talks = len(briefing.robots) > 1 and "SendMessage" in verbs

    def act(self, seen: Observation) -> Action:
        self._log.update({self._name: seen})
        self._dialogue += (f"{each.sender}: {each.text}" for each in seen.messages if each.sender != PERSON)
        if seen.busy:
            return seen.busy
        dialogue = hearsay("Dialogue", self._dialogue)
        draft = self._log.ask("messenger", _MESSENGER, Draft, dialogue).message.strip() if self._talks else ""
        offer = hearsay("Your draft message", [draft] if draft else [])
        wording = self._log.ask("actor", _ACTOR, Choice, dialogue, offer).action
        sends = draft and wording.strip(" .()").casefold() in ("send", "sendmessage")
        # A name that a teammate has sent is unknown here, yet the world takes it if written exactly.
        action = Action("SendMessage", (draft,)) if sends else self._log.action(self._name, wording)
        if action.verb == "SendMessage" and action.args:
            self._dialogue.append(f"{self._name}: {action.args[0]}")
        return action
