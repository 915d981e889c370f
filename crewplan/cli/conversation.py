"""A talk in the terminal."""

import sys
from contextlib import suppress

from crewplan.cli.terminal import open_in_browser, say
from crewplan.core.errors import InputError
from crewplan.core.records import NO_MODEL
from crewplan.core.text import counted
from crewplan.episodes.crew.talk import Talk
from crewplan.episodes.crew.transcript import Line

_STYLES = {"you": "bold", "note": "dim", "question": "cyan", "answer": "bold green", "done": "green"}
_HELP = (
    "Give an order, or ask a question. While the robots work, a new order replaces theirs, and one "
    'that begins with "then" waits. Also: stop (or Ctrl-C), undo, help, quit.'
)
_PROMPT = "> "


class Conversation:
    """Lines that are typed may interrupt the robots. Those of a pipe each wait their turn."""

    def __init__(self, with_page: bool) -> None:
        self.is_typed = bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
        self._with_page, self._is_prompting = with_page, False
        #: The line just typed, which the terminal has shown by itself.
        self._typed: str | None = None

    def show(self, line: Line) -> None:
        if line.kind == "you" and line.text == self._typed:
            self._typed = None
            return
        redraws = self._is_prompting and self.is_typed
        if redraws:
            print("\r\x1b[K", end="", flush=True)
        style = "yellow" if line.kind == "problem" else _STYLES.get(line.kind, "")
        say(_PROMPT if line.kind == "you" else "  ", (line.text, style))
        for number, option in enumerate(line.options, 1):
            say(f"    {number}. {option}")
        if redraws:
            print(_PROMPT + self._unfinished(), end="", flush=True)

    def hold(self, talk: Talk, address: str | None) -> None:
        """Read lines until the person leaves. Ctrl-C stops the robots, or leaves if they are at rest."""
        settings, model = talk.crew.settings, talk.crew.model
        team = f"{settings.case.scene}, {counted(settings.robots, 'robot')}"
        say((f"{team}. Planner: {settings.planner}. Model: {model.label if model else NO_MODEL}.", "bold"))
        if address:
            say("The page is at ", address, (" (Ctrl-C ends it)", "dim"))
            open_in_browser(address)
        if self.is_typed:
            say((_HELP, "dim"))
            self._unfinished()
        while True:
            try:
                return self._read_lines(talk)
            except KeyboardInterrupt:
                self._is_prompting = False
                say()
                if not (self.is_typed and talk.transcript.status.working):
                    return None
                talk.stop()

    def _read_lines(self, talk: Talk) -> None:
        while (text := self._read()) is not None:
            word = text.strip().casefold()
            if word in ("quit", "exit", "bye"):
                return
            try:
                if word in ("help", "?"):
                    say((_HELP, "dim"))
                else:
                    talk.say(text)
            except InputError as error:
                say("  ", (str(error), "yellow"))
            if not self.is_typed:
                talk.transcript.wait_for(lambda status: status.question or not status.working)
        while not self.is_typed and talk.transcript.status.question and not self._with_page:
            talk.say("")
            talk.transcript.wait_for(lambda status: status.question or not status.working)
        if self._with_page and not self.is_typed:
            talk.transcript.wait_for(lambda status: status.closed)

    def _read(self) -> str | None:
        if not self.is_typed:
            return (sys.stdin and sys.stdin.buffer.readline().decode(errors="replace")) or None
        self._is_prompting = True
        try:
            text = input(_PROMPT)
        except EOFError:
            say()
            return None
        finally:
            self._is_prompting = False
        self._typed = " ".join(text.split())
        return text

    @staticmethod
    def _unfinished() -> str:
        """Return what has been typed of the next line. The import also gives `input` editing and history."""
        with suppress(ImportError):  # Python has no such module on Windows.
            import readline

            text = readline.get_line_buffer()
            return "" if text.endswith("\n") else text
        return ""
