"""A position in an instruction, from which the grammar takes phrases and to which it can return."""

from collections.abc import Mapping
from itertools import takewhile
from typing import TypeVar

from crewplan.core.things import PIECES_OF
from crewplan.planner.household.reader.tokens import MARKS, Token, is_adverb
from crewplan.planner.household.reader.words import Noun, Verb, Words

Meaning = TypeVar("Meaning")
Mark = tuple[int, int]

_LONGEST_PHRASE = 10
_PIECE_TYPES = frozenset(kind.lower() for kind in PIECES_OF.values())


class Cursor:
    def __init__(self, tokens: list[Token], words: Words) -> None:
        self.tokens = tokens
        self.words = words
        self.at = 0
        #: The stretches of tokens that were accepted though nothing will be done about them.
        self.passed: list[range] = []
        self._text = [token.word for token in tokens]
        self._runs: dict[tuple[int, str], list[tuple[int, str]]] = {}

    def peek(self, ahead: int = 0) -> str:
        """A word to come, or one gone by. Beyond each end of the text there are full stops."""
        return self._text[self.at + ahead] if 0 <= self.at + ahead < len(self._text) else "."

    @property
    def ended(self) -> bool:
        return self.at >= len(self._text)

    def sees(self, *names: str) -> bool:
        """Whether a phrase of any of these lists starts here."""
        return any(map(self.length, names))

    def mark(self) -> Mark:
        return self.at, len(self.passed)

    def back(self, mark: Mark) -> None:
        self.at = mark[0]
        del self.passed[mark[1] :]

    def since(self, start: int) -> str:
        return self.quote(range(start, self.at))

    def quote(self, span: range) -> str:
        return " ".join(self._text[span.start : span.stop]).replace(" ,", ",").strip(" ,.:")

    def as_typed(self, span: range) -> str:
        return " ".join(token.typed or token.word for token in self.tokens[span.start : span.stop])

    def pass_over(self, start: int) -> None:
        """Note that the words from `start` to here will not be acted on."""
        self.passed.append(range(start, self.at))

    def word(self, *options: str) -> bool:
        found = not self.ended and self.peek() in options
        self.at += found
        return found

    def take(self, name: str) -> str | None:
        """The meaning of the longest phrase of a list of grammar.toml that starts here."""
        return self._take(self.words.small[name], " ")

    def length(self, name: str) -> int:
        """How many words `take` would take."""
        return self._find(self.words.small[name], " ")[0]

    def verb(self) -> Verb | None:
        return self._take(self.words.verbs, " ")

    def noun(self) -> Noun | None:
        return self._take(self.words.nouns, "")

    def verb_length(self) -> int:
        return self._find(self.words.verbs, " ")[0]

    def noun_length(self) -> int:
        return self._find(self.words.nouns, "")[0]

    def names_thing(self, ahead: int = 0) -> bool:
        """Whether a word to come is, by itself, the name of a type of thing."""
        noun = self.words.nouns.get(self.peek(ahead))
        return noun is not None and bool(noun.kinds)

    def padding(self) -> bool:
        """Take one polite phrase or one adverb, unless its words begin something longer."""
        start = self.at
        filler, manner = self.length("fillers"), self.length("manner") or is_adverb(self.peek())
        if max(filler, manner) < max(1, self.verb_length(), self.noun_length(), self.length("relative")):
            return False
        self.at += max(filler, manner)
        if manner > filler:
            self.pass_over(start)
        return True

    def skip_padding(self) -> None:
        while self.padding():
            pass

    def _take(self, table: Mapping[str, Meaning], joint: str) -> Meaning | None:
        length, meaning = self._find(table, joint)
        self.at += length
        return meaning

    def _find(self, table: Mapping[str, Meaning], joint: str) -> tuple[int, Meaning | None]:
        for length, phrase in self._phrases(joint):
            # "The apple sliced" is a noun and a state, whereas "AppleSliced" is a type.
            if phrase in table and not (length > 1 and phrase in _PIECE_TYPES):
                return length, table[phrase]
        return 0, None

    def _phrases(self, joint: str) -> list[tuple[int, str]]:
        """Every run of words that starts here, the longest first."""
        if (self.at, joint) not in self._runs:
            words = list(
                takewhile(lambda word: word not in MARKS, self._text[self.at : self.at + _LONGEST_PHRASE])
            )
            self._runs[self.at, joint] = [(n, joint.join(words[:n])) for n in range(len(words), 0, -1)]
        return self._runs[self.at, joint]
