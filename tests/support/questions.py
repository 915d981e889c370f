"""One small question, for tests of the model client."""

from pydantic import BaseModel

from crewplan.core.model import Prompt
from crewplan.planner.llm.client import ModelClient

QUESTION = Prompt("planner", "Name the colour.", "grass")
GREEN = {"colour": "green"}


class Colour(BaseModel):
    colour: str


def episode_on(server, seed=0, **settings):
    return ModelClient(server.settings(**settings)).for_episode(seed)


def colour_from(model, prompt=QUESTION):
    return model.ask(prompt, Colour).colour
