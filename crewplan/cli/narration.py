"""An episode, told in the terminal as it happens."""

import sys

import typer
from numba.core.event import Event, Listener

from crewplan.cli.terminal import say
from crewplan.core.actions import DONE, IDLE
from crewplan.core.briefing import Note
from crewplan.core.questions import NO, YES, Question
from crewplan.core.records import NO_MODEL, Result
from crewplan.core.steps import StepReport
from crewplan.core.text import counted, printable
from crewplan.episodes.loop import Watcher
from crewplan.episodes.registry import player_of
from crewplan.episodes.settings import EpisodeSettings

_MARGIN = " " * 9
_WIDTH = 10
_NOTE_STYLES = {
    "planned": "cyan", "assigned": "dim", "verified": "green", "reopened": "yellow",
    "dropped": "yellow", "corrected": "yellow", "report": "magenta",
    "claimed": "dim", "confirmed": "dim", "refuted": "red", "assumed": "magenta",
    "asked": "cyan", "answer": "bold green",
}  # fmt: skip
_ENDINGS = {
    "done": ("Done", "bold green"),
    "gave_up": ("Gave up", "bold yellow"),
    "step_limit": ("Out of steps", "bold yellow"),
    "error": ("Error", "bold red"),
}


def _ask(question: Question) -> str | None:
    try:
        if question.is_yes_or_no:
            return YES if typer.confirm(printable(question.text), err=True) else NO
        choices = {str(number): option for number, option in enumerate(question.options, 1)}
        listed = [f"  {number}. {printable(option)}" for number, option in choices.items()]
        menu = "\n".join([printable(question.text), *listed, "A number, or Enter for no answer"])
        while (reply := typer.prompt(menu, "", show_default=False, err=True).strip()) not in ("", *choices):
            pass
        return choices.get(reply)
    except typer.Abort:
        raise KeyboardInterrupt from None  # Otherwise it would count as the planner's crash.


class Narrator(Watcher):
    def __init__(self) -> None:
        if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
            self.answers = _ask

    def began(self, settings: EpisodeSettings, model: str) -> None:
        team = f"{settings.case.scene}, {counted(settings.robots, 'robot')}, seed {settings.seed}"
        player = player_of(settings.conditions)
        env = settings.conditions.env + (f" ({player})" if player else "")
        say((settings.case.instruction, "bold"))
        say(
            (
                f"{team}. Simulator: {env}. Planner: {settings.planner}. Model: {model}.",
                "dim",
            )
        )
        say()

    def resumed(self, steps: int) -> None:
        say((f"Going on from a checkpoint: {counted(steps, 'step')} to replay first.", "dim"))

    def noted(self, note: Note) -> None:
        style = _NOTE_STYLES[note.kind]
        text = f"{note.robot}: {note.text}" if note.robot else note.text
        say(_MARGIN, (f"{note.kind:<{_WIDTH}} ", style), (text, "dim" if style == "dim" else ""))

    def stepped(self, number: int, report: StepReport) -> None:
        when = f"Step {number}" if report.steps_used is None else f"{report.time_s:.1f} s"
        for index, (robot, outcome) in enumerate(report.outcomes.items()):
            margin = _MARGIN if index else when.ljust(len(_MARGIN))
            action = (outcome.action, "dim" if outcome.action in (IDLE.verb, DONE.verb) else "")
            failure = "" if outcome.success else f"  failed: {outcome.reason}"
            say((margin, "bold"), (f"{robot:<{_WIDTH}} ", "bold"), action, (failure, "red"))
        for event in report.events:
            say(_MARGIN, (f"{'fault':<{_WIDTH}} ", "red"), event)
        for account in report.forced:
            say(_MARGIN, (f"{'forced':<{_WIDTH}} ", "yellow"), account)


def tell_ending(result: Result) -> None:
    ending, style = _ENDINGS[result.status]
    figures = [
        counted(result.steps, "step"),
        f"{result.sim_time_s:.1f} simulated seconds",
        counted(result.failed_actions, "failed action"),
        counted(result.collisions, "collision"),
    ]
    figures += [counted(result.takeovers, "takeover")] if result.takeovers else []
    if result.model != NO_MODEL:
        tokens = counted(result.prompt_tokens + result.completion_tokens, "token")
        figures += [counted(result.llm_calls, "model call"), tokens]
        figures += [f"${result.cost_usd:.4f}"] if result.cost_usd else []
    say()
    say((ending, style), f": {result.reason}" if result.reason else "")
    say(f"{', '.join(figures)}.")
    for line in (result.answer or "").splitlines():
        say(("Answer", "bold green"), f": {line}")


class CompileNotice(Listener):
    """Explains the wait, the first time that numba compiles rather than reads its cache."""

    _told = False

    def on_start(self, event: Event) -> None:
        if not self._told:
            self._told = True
            say(("The first run compiles the simulator; later runs start at once.", "dim"), error=True)

    def on_end(self, event: Event) -> None: ...
