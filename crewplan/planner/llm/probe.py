"""One cheap call to each model of a run, to learn what works before anything is played."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from crewplan.core.errors import CrewplanError, InputError
from crewplan.core.model import Prompt
from crewplan.core.text import counted
from crewplan.planner.llm.client import ModelClient
from crewplan.planner.llm.settings import ModelSettings

_QUESTION = Prompt("planner", "", "What colour is grass?")


class _Colour(BaseModel):
    colour: Literal["red", "green", "blue"]


@dataclass(frozen=True)
class Probe:
    model: str
    #: Whether the server gave a reply, and whether that had the shape asked for.
    answered: bool
    usable: bool
    #: What the server refused, and anything else that went wrong.
    faults: list[str]
    tokens: int
    cost_usd: float | None

    def lines(self) -> list[str]:
        cost = "no known price" if self.cost_usd is None else f"${self.cost_usd:.5f}"
        verdict = "the address and key work, and the reply was " + ("usable" if self.usable else "not usable")
        verdict += f" ({counted(self.tokens, 'token')}, {cost})"
        details = self.faults or ["The server took the JSON schema and every setting."]
        return [f"{self.model}: {verdict if self.answered else 'no answer'}", *(f"  {d}" for d in details)]


def probe_models(settings: ModelSettings) -> list[Probe]:
    if settings.replay:
        raise InputError("a replay contacts no server, so there is none to check. Leave out --replay")
    once: dict[str, object] = {"role_models": {}, "cache": None, "retries": 0, "repairs": 0}
    names = dict.fromkeys((settings.name, *settings.role_models.values()))
    return [_probe(settings.model_copy(update=once | {"name": name})) for name in names]


def _probe(settings: ModelSettings) -> Probe:
    model, problem = ModelClient(settings).for_episode(0), ""
    try:
        model.ask(_QUESTION, _Colour)
    except CrewplanError as error:
        problem = str(error)
    faults = [call.error for call in model.calls if call.error and call.error not in problem]
    reply = next((call for call in model.calls if call.reply is not None), None)
    return Probe(
        settings.name,
        answered=reply is not None,
        usable=not problem,
        faults=[*faults, problem] if problem else faults,
        tokens=reply.prompt_tokens + reply.completion_tokens if reply else 0,
        cost_usd=reply.cost_usd if reply else None,
    )
