"""Planners that misbehave, or follow a script. Tests name them as `planners.py:Class` too."""

import os
import subprocess
import sys
import time

from pydantic import BaseModel

import crewplan


class Quitter:
    def reset(self, briefing):
        self.briefing = briefing

    def act(self, observations):
        return dict.fromkeys(observations, "Done")


class Scripted(Quitter):
    """Gives each answer in turn, raising those that are exceptions, and then says Done."""

    def __init__(self, *answers):
        self.answers = list(answers)

    def act(self, observations):
        answer = self.answers.pop(0) if self.answers else super().act(observations)
        if isinstance(answer, BaseException):
            raise answer
        return answer


class Noisy(Quitter):
    def act(self, observations):
        print("from print")
        subprocess.run([sys.executable, "-S", "-c", "print('from a child')"], check=True)
        self.briefing.note(crewplan.Note("report", "[red]plain[/red] \x1b[2Jtext"))
        return super().act(observations)


class Fatal(Quitter):
    """Takes its whole process down on the first seed."""

    def act(self, observations):
        return os._exit(3) if self.briefing.seed == 0 else super().act(observations)


class Sleeper(Quitter):
    """Hangs on the first seed."""

    def act(self, observations):
        time.sleep(0 if self.briefing.seed else 600)
        return super().act(observations)


class Answer(BaseModel):
    action: str


class Asker(Quitter):
    needs_model = True

    def act(self, observations):
        prompt = crewplan.Prompt("actor", "Choose.", self.briefing.instruction)
        return dict.fromkeys(observations, self.briefing.model.ask(prompt, Answer).action)


def spec(planner):
    return f"{__file__}:{planner.__name__}"
