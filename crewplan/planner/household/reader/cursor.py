"""A place in the order's words. It moves on only when a word is used, or is listed as passed over."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Container, Iterator
from typing import NamedTuple

from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.errors import RefusalError
from crewplan.core.things import RoomKind
from crewplan.planner.household.reader.refusals import printable, refusal
from crewplan.planner.household.reader.words import Lexicon, Name, Phrase, load, phrases, table

_TOKEN = re.compile(
    r"(?P<item>^[ \t]*(?:\d{1,2}[.)]|[-*\u2022])(?=\s))|(?P<word>[^\W_]+(?:'[^\W_]+)?)"
    r"|(?P<hyphen>(?<=\w)-(?=\w))|(?P<dash>[-\u2013\u2014]+)|(?P<stop>[.!;]+)|\S",
    re.MULTILINE,
)
_LONGEST_PHRASE = 9
#: Shorter words are a slip away from too many others for a suggestion to help.
_SHORTEST_MISSPELLING = 6


class _Token(NamedTuple):
    word: str
    start: int
    end: int


def _tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        word = match[0].casefold()
        if match["item"]:
            word = "then" if word[-1] in ".)" else ","
        elif match["dash"] or match["stop"]:
            word = "," if match["dash"] else "."
        elif match["word"]:
            word = load("grammar")["contractions"].get(word, word.replace("'s", " 's"))
        if not match["hyphen"]:
            yield from (_Token(part, *match.span()) for part in word.split(" "))


class Cursor:
    def __init__(self, text: str, lexicon: Lexicon, house: Collection[RoomKind]) -> None:
        text = unicodedata.normalize("NFKC", text).replace("\u2019", "'").replace("\ufeff", "").strip()
        self._text = re.sub(r'^["\u201c](.*)["\u201d]$', r"\1", text, flags=re.DOTALL)
        self._tokens = list(_tokens(self._text))
        self._words = tuple(token.word for token in self._tokens)
        self._assumed: list[tuple[int, str]] = []
        self.lexicon, self.house, self.at = lexicon, house, 0

    @property
    def word(self) -> str:
        """The next word, or "" at the end."""
        return "".join(self._words[self.at : self.at + 1])

    @property
    def assumptions(self) -> list[str]:
        return [sentence for _, sentence in self._assumed]

    @property
    def at_stop(self) -> bool:
        return self.word in ("", ".", "?")

    @property
    def ends_clause(self) -> bool:
        return self.at_stop or self.word in (",", "and", "but", "then")

    @property
    def at_new_line(self) -> bool:
        if not (self.at and self.word):
            return False
        return "\n" in self._text[self._tokens[self.at - 1].end : self._tokens[self.at].start]

    @property
    def refers_back_later(self) -> bool:
        return not {"it", "them", "same"}.isdisjoint(self._words[self.at :])

    def sees(self, pattern: str) -> bool:
        return bool(self._longest(phrases(pattern)))

    def sees_verb(self, gerund: bool = False) -> bool:
        return bool(self._longest(table("verbs", gerund)))

    def take(self, pattern: str) -> str:
        """Move past the longest phrase of the pattern and return it, or return ""."""
        phrase = self._longest(phrases(pattern))
        self.at += len(phrase)
        return " ".join(phrase)

    def take_comma(self) -> bool:
        found = self.word == ","
        self.at += found
        return found

    def pick(self, name: str, gerund: bool = False) -> str:
        """Move past the longest phrase in a table of grammar.toml and return its key, or return ""."""
        entries = table(name, gerund)
        phrase = self._longest(entries)
        self.at += len(phrase)
        return entries.get(phrase, "")

    def take_name(self) -> Name | None:
        """Move past the longest noun. Spaces within it do not count."""
        for end in range(min(self.at + _LONGEST_PHRASE, len(self._words)), self.at, -1):
            if name := self.lexicon.nouns.get("".join(self._words[self.at : end])):
                self.at = end
                return name
        return None

    def pass_over(self, *lists: str) -> bool:
        """Move past any phrases on these closed lists, and record each. Return whether there were some."""
        first = self.at
        while True:
            start = self.at
            found = next((name for name in lists if self.take(load("grammar")["passed_over"][name])), None)
            if found is None:
                return self.at > first
            self.assume(
                f'Passed over "{self.since(start)}", {load("grammar")["passed_over_because"][found]}.'
            )

    def assume(self, sentence: str) -> None:
        """Record an assumption about the words just taken."""
        self._assumed.append((self.at, sentence))

    def back_to(self, at: int) -> None:
        self.at = at
        self._assumed = [(end, sentence) for end, sentence in self._assumed if end <= at]

    def since(self, start: int, end: int | None = None) -> str:
        """The words from `start` on, as they were typed."""
        tokens = self._tokens[start : self.at if end is None else end]
        return printable(self._text[tokens[0].start : tokens[-1].end]) if tokens else ""

    def rest(self, start: int) -> str:
        """The words from `start` to the next punctuation mark."""
        return self.since(start, self._next(",.?", max(start + 1, self.at)))

    def fault(self, otherwise: str = "unread", start: int | None = None) -> RefusalError:
        """Build the refusal for the words ahead, with the cause that they suggest, quoting from `start`."""
        while self.word in (",", "and", "but") and self.at + 1 < len(self._words):
            self.at += 1
        here, word = self.at, self.word
        part = self.rest(here if start is None else start) or self.since(0)
        if word.title() in ROBOT_NAMES:
            return refusal("robot", part)
        for at in range(here, self._next(",.?", here + 1)):
            self.at = at
            for cause, (_, _, *cues) in load("refusals")["unclear"].items():
                if cues and self.sees(cues[0]) and (at == here or otherwise != "statement"):
                    return refusal(cause, part)
        if otherwise == "noun" and len(word) >= _SHORTEST_MISSPELLING:
            for meant in difflib.get_close_matches(word, self.lexicon.nouns, 1, cutoff=0.82):
                return refusal("misspelt", part, word=printable(word), meant=meant)
        return refusal(otherwise, part)

    def _next(self, marks: str, start: int) -> int:
        ahead = range(start, len(self._words))
        return next((at for at in ahead if self._words[at] in marks), len(self._words))

    def _longest(self, known: Container[Phrase]) -> Phrase:
        ahead = (self._words[self.at : self.at + size] for size in range(_LONGEST_PHRASE, 0, -1))
        return next((phrase for phrase in ahead if phrase in known), ())
