"""Tell what a typed line is: a word to the talk itself, an answer, or an order for now or for later."""

import re
from typing import Literal

from crewplan.core.questions import Question

Kind = Literal["stop", "undo", "later", "now"]

_STOP = re.compile(
    r"(\W*\b(please|no|all|everyone|robots|now|it|that|stop|halt|wait|freeze|cancel)\b)+\W*", re.I
)
_STOP_WORD = re.compile(r"\b(stop|halt|wait|freeze|cancel)\b", re.I)
_UNDO = re.compile(r"\W*(undo( that| it)?|take that back)\W*", re.I)
_AFTERWARDS = re.compile(r"((and|then|also|after that|afterwards|next(?! to))\b[\s,]*)+(?=\w)", re.I)
_INSTEAD = re.compile(r"(((no|wait|stop|sorry)[,.!]+|(actually|instead)\b,?)\s*)+(?=\w)", re.I)
_QUESTION = re.compile(r"(where|what|which|how many|is|are|does|did)\b", re.I)


def classify(text: str, has_model: bool) -> tuple[Kind, str]:
    """Return the line's kind, and its words without an opening that only says when to act on them."""
    if _STOP.fullmatch(text) and _STOP_WORD.search(text):
        return "stop", text
    if _UNDO.fullmatch(text):
        return "undo", text
    if opening := _AFTERWARDS.match(text):
        return "later", text[opening.end() :]
    # A model can use a "no" to tell what is being corrected. The offline reader would refuse it.
    if not has_model and (opening := _INSTEAD.match(text)):
        return "now", text[opening.end() :]
    return "later" if _QUESTION.match(text) else "now", text


def option_meant(text: str, question: Question) -> str | None:
    """Return the option that a line gives by its number or its words, or by words that only it has."""
    words = re.findall(r"[^\W_]+", text.casefold())
    for number, option in enumerate(question.options, 1):
        if words in ([str(number)], re.findall(r"[^\W_]+", option.casefold())):
            return option
    if question.is_yes_or_no:
        return next((option for option in question.options if words == [option[0]]), None)
    telling = set(words) - {"the", "a", "one", "in", "on", "please"}
    fitting = [each for each in question.options if telling <= set(re.findall(r"[^\W_]+", each.casefold()))]
    return fitting[0] if len(fitting) == 1 else None
