"""What may have been meant by a sentence that cannot be read as it stands. Each guess is one change."""

from collections.abc import Iterator

from crewplan.planner.household.reader.cursor import Cursor
from crewplan.planner.household.reader.heads import is_small
from crewplan.planner.household.reader.mentions import mention, mentions
from crewplan.planner.household.reader.tokens import MARKS, Token, is_known, slips_of
from crewplan.planner.household.reader.words import Words

_LONGEST_GUESSED = 30
_LONGEST_PART = 12
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
#: Stands where the reader has supplied a word.
_LEFT_OUT = "(no word)"


def second_guesses(tokens: list[Token], words: Words) -> Iterator[list[Token]]:
    typed = [token.typed or token.word for token in tokens]
    said = typed[1:] if typed[:1] == ["but"] else typed  # "but" for "put"
    if len(typed) > _LONGEST_GUESSED or not words.small["negatives"].keys().isdisjoint(said):
        return  # a wrong guess must not undo a prohibition
    cursor = Cursor(tokens, words)
    for at, token in enumerate(tokens):
        for slip, meant in words.slips:
            span = slip.split()
            if typed[at : at + len(span)] == span:
                yield [*tokens[:at], Token(meant, slip), *tokens[at + len(span) :]]
        for meant in _two_word_names(typed[at : at + 2], words):
            yield [*tokens[:at], Token(meant, " ".join(typed[at : at + 2])), *tokens[at + 2 :]]
        cursor.at = at
        if not is_known(token.word, words):
            options = [word for word in _next_keys(token.word) if _may_be_meant(word, words)]
            for meant in options + ["move"] * _is_verb_of_moving(cursor):
                yield [*tokens[:at], Token(meant, token.word), *tokens[at + 1 :]]
        elif _follows_a_gap(cursor):
            yield [*tokens[:at], Token("on", _LEFT_OUT), *tokens[at:]]


def _two_word_names(pair: list[str], words: Words) -> list[str]:
    """The names that two words miss by one slip: "key chair"."""
    nouns = [words.nouns.get(word) for word in pair]
    joined = "".join(pair)
    if len(pair) < 2 or not all(3 <= len(word) <= _LONGEST_PART for word in pair) or joined in words.nouns:
        return []
    if any(noun and noun.role == "absent" for noun in nouns):
        return []
    near = set().union(*slips_of(joined)) & words.nouns.keys()
    return sorted(name for name in near if words.nouns[name].kinds)


def _next_keys(word: str) -> Iterator[str]:
    """The word, with one letter changed for the key to its left or right."""
    for at, letter in enumerate(word):
        for row in _KEYBOARD:
            if (key := row.find(letter)) >= 0:
                yield from (word[:at] + other + word[at + 1 :] for other in row[max(key - 1, 0) : key + 2])


def _may_be_meant(word: str, words: Words) -> bool:
    """Three letters are too few to tell a slip from the name of something else."""
    return word in words.common and (len(word) > 3 or word not in words.nouns)


def _is_verb_of_moving(cursor: Cursor) -> bool:
    """Whether an unknown word takes small things "into" furniture, which can only be to move them."""
    if cursor.peek(-1) not in (*MARKS, "and", "then", "please") or cursor.peek().startswith(("un", "dis")):
        return False
    cursor.at += 1
    things = mentions(cursor)
    cursor.word("over", "back", "across", "up", "down")
    place = mention(cursor) if cursor.word("into", "onto") else None
    is_furniture = bool(place and place.kinds and not is_small(place.kinds))
    return is_furniture and bool(things) and all(is_small(one.kinds) for one in things)


def _follows_a_gap(cursor: Cursor) -> bool:
    """Whether an order ends in furniture, straight after its object: "put the mug the desk"."""
    before = cursor.words.nouns.get(cursor.peek(-1))
    if not (before and is_small(before.kinds)) or cursor.peek(-1) + cursor.peek() in cursor.words.nouns:
        return False
    if any(cursor.peek(-back) in cursor.words.small["relations"] for back in (2, 3)):
        return False
    place = mention(cursor)
    return bool(place and place.kinds and not is_small(place.kinds) and cursor.peek() in (*MARKS, "and"))
