"""Text to words, with slips of the keyboard mended where only one word can be meant."""

import difflib
import re
import string
import unicodedata
from dataclasses import dataclass
from itertools import pairwise, takewhile

from crewplan.planner.household.reader.rewordings import reworded
from crewplan.planner.household.reader.words import Words

MARKS = frozenset(",.:()")

_TOKEN = re.compile(r"w/(?!\w)|[^\W_]+(?:'[^\W_]+)?|\S")
_REWRITES = (
    (r"[\u2018\u2019`]", "'"),
    (r"(?i)\b(e)\.g\.|\b(i)\.e\.", " such as "),
    (r"(?i)\b(t|c)\.(v|d)\b(?:\.(?= [a-z]))?", r"\1\2"),
    (r",? etc\b\.?(?= [a-z])|,? etc\b", " etc"),
    (r"(?m)^\s*(?:[-*\u2022]|\d+[.)])\s+", ", "),
    (r"(?i)\bstep \d+\s*[:.]|(?<=[.,;] )\d+[.)](?= )", " then "),
    (r"(?i)\b(?:to|on) (the \w+(?: \w+)?)'s (left|right)\b(?! \w)", r"to the \2 of \1"),
    (r"(?i)\(the one ([^()]*)\)", r" that is \1 "),
    (r"[-=]*>|\u2192", " to "),
    (r"[:;]-?[)D](?!\w)|[\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]", " "),
    (r"\s-+\s|--+|[\u2013\u2014]", " : "),
    (r"[;!?\u2026]|\n(?!,)(?=\s*[A-Z])", " . "),
)
_SILENT = frozenset("-_'\"\u201c\u201d*[]")
_ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'d": "would", "'ve": "have", "'ll": "will"}
_LONGEST_WORD = 24


@dataclass(frozen=True)
class Token:
    word: str
    #: What was typed, if it was taken for a misspelling of `word`.
    typed: str | None = None


def tokenize(text: str, words: Words) -> list[Token]:
    text = unicodedata.normalize("NFKC", text)
    text = "".join(c for c in text if c.isprintable() or c.isspace())
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    raw = _TOKEN.findall(text.lower())
    typed = reworded([word for at in range(len(raw)) for word in _spell_out(raw, at, words)])
    mended = {word: _mend(word, words) for word in dict.fromkeys(typed) if not is_known(word, words)}
    tokens = []
    for before, word, after in zip(["", *typed], typed, [*typed[1:], ""], strict=False):
        in_compound = before + word in words.nouns or word + after in words.nouns
        if mended.get(word) and not in_compound:
            tokens += [Token(part, word) for part in mended[word]]
        elif word != before or word.isdigit():
            tokens.append(Token(word))
    return tokens


def is_known(word: str, words: Words) -> bool:
    return word in words.known or word in words.nouns or word in MARKS or word.isdecimal() or is_adverb(word)


def is_adverb(word: str) -> bool:
    return len(word) > 5 and word.isalpha() and word.endswith("ly") and word not in ("supply", "family")


def _spell_out(raw: list[str], at: int, words: Words) -> list[str]:
    word = raw[at]
    if word in words.small["contractions"]:
        return words.small["contractions"][word].split()
    for ending, full in _ENDINGS.items():
        if word.endswith(ending):
            return [word.removesuffix(ending), *full.split()]
    if word.endswith("'s"):
        owner = word.removesuffix("'s")
        if _is_owned(raw[at + 1 : at + 4], words):
            return [owner if is_known(owner, words) and owner not in words.small["manner"] else "the"]
        return [f"{owner}s"] if _is_in_an_order(raw[:at], words) else [owner, "is"]  # "put two CD's away"
    return [] if word in _SILENT else [word]


def _is_in_an_order(before: list[str], words: Words) -> bool:
    clause = list(takewhile(lambda word: word not in MARKS, reversed(before)))
    return (
        next((word for word in reversed(clause) if word not in ("please", "to", "then")), "") in words.verbs
    )


def _is_owned(following: list[str], words: Words) -> bool:
    """Whether a noun comes next: "the sofa's left cushion", as against "the tap's running"."""
    for before, word in pairwise(["", *following]):
        if word in MARKS or any(word in words.small[name] for name in ("relations", "definite", "articles")):
            return False
        if word in words.nouns or before + word in words.nouns or word in words.small["parts"]:
            return True
    return False


def slips_of(word: str) -> list[set[str]]:
    """The spellings that are one slip away."""
    cuts, letters = _cuts(word), string.ascii_lowercase
    # Likelier slips first. Short words differ from other real words by one letter, so they get fewer.
    slips = [
        {a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1}
        | {a + b[1:] for a, b in cuts if a and a[-1] == b[:1]}
        | {a + a[-1] + b for a, b in cuts if a}
    ]
    if len(word) >= 4:
        slips.append({a + c + b for a, b in cuts if a for c in letters if b or c != "s"})
    if len(word) >= 5:
        slips.append({a + c + b[1:] for a, b in cuts if a and b for c in ("", *letters)})
    return slips


def _cuts(word: str) -> list[tuple[str, str]]:
    return [(word[:i], word[i:]) for i in range(len(word) + 1)]


def _mend(word: str, words: Words) -> list[str]:
    """The known word or two that `word` must stand for, or nothing if that is in doubt."""
    if not 3 <= len(word) <= _LONGEST_WORD:
        return []
    for candidates in slips_of(word):
        found = candidates & words.common or candidates & words.known & words.verbs.keys()
        if found:
            # "bowel" is one slip from both "bowl" and "bowls"; the shorter form stands for the pair.
            stems = {c for c in found if not (c.endswith("s") and c[:-1] in found)}
            return list(stems) if len(stems := stems & words.nouns.keys() or stems) == 1 else []
    for a, b in _cuts(word):
        glued = a in ("a", "the", "in", "on", "to", "put", "and", "of") or b in ("the", "in", "on", "and")
        if glued and len(word) > 4 and a in words.common and b in words.common:
            return [a, b]
    if len(word) >= 7:
        alike = sorted(known for known in words.common if known[0] == word[0] and known in words.nouns)
        return difflib.get_close_matches(word, alike, 1, cutoff=0.82)
    return []
