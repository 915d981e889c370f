"""Act, ReAct (Yao et al., 2023) and chain of thought (Wei et al., 2022): one call a step for the team."""

from collections.abc import Mapping

from crewplan.core.actions import Action
from crewplan.core.briefing import Briefing
from crewplan.core.observations import Observation
from crewplan.planner.published.base import HOW_TO_ACT, Published
from crewplan.planner.published.replies import team_reply

JOB = "You direct a team of robots. Choose each robot's next action towards the instruction." + HOW_TO_ACT


class Act(Published):
    #: What the model writes before the actions: the reply's keys, and what to put in each.
    _writes: Mapping[str, str] = {}

    def reset(self, briefing: Briefing) -> None:
        super().reset(briefing)
        self._thought = ""

    def act(self, observations: Mapping[str, Observation]) -> dict[str, Action]:
        self._log.update(observations, self._thought)
        job = JOB + "\n".join(f"{key}: {ask}" for key, ask in self._writes.items())
        reply = self._log.ask("actor", job, team_reply(tuple(observations), *self._writes)).model_dump()
        self._thought = reply.get("thought", "")
        return self._log.actions(reply["actions"])


class React(Act):
    _writes: Mapping[str, str] = {
        "thought": "what the last step showed and what to do next, in two sentences. You will see it again."
    }


class Cot(Act):
    _writes: Mapping[str, str] = {
        "reasoning": "work out step by step what is finished, what remains and who should do it."
    }
