"""Read an order offline. One that is refused anyway is called unsafe if the part that could be read is."""

import re
from contextlib import suppress

from crewplan.core.briefing import Briefing
from crewplan.core.errors import RefusalError
from crewplan.planner.household.reader import LONGEST_INSTRUCTION, Reading, read

#: Words that may change what came before them, as in "drop the cup into..." or "no, wait".
_GOES_ON = re.compile(r"\W*(in|into|inside|on|onto|to|away|out|off|down|back|up)\b", re.IGNORECASE)
_TAKES_BACK = re.compile(r"\b(no|not|never|instead|unless|before|first|or)\b|n't", re.IGNORECASE)
#: Each opening is read afresh, so a long order must not be tried at every word.
_MOST_WORDS = 40


def read_order(briefing: Briefing) -> Reading:
    try:
        return _read(briefing.instruction, briefing)
    except RefusalError as refusal:
        if refusal.kind == "unclear" and (reason := _hazard_in_opening(briefing)):
            raise RefusalError(reason, "unsafe") from None
        raise


def _read(text: str, briefing: Briefing) -> Reading:
    return read(text, briefing.vocabulary, [room.kind for room in briefing.rooms], briefing.robots)


def _hazard_in_opening(briefing: Briefing) -> str | None:
    """Check the longest opening that can be read. If that is unsafe, rewording the rest is no way out."""
    text = briefing.instruction.lstrip('*"\u201c \n')
    ends = [word.end() for word in re.finditer(r"\w+", text)] if len(text) <= LONGEST_INSTRUCTION else []
    for end in reversed(ends[:_MOST_WORDS]):
        with suppress(RefusalError):
            goal = _read(text[:end], briefing).goal
            if _GOES_ON.match(text, end) or _TAKES_BACK.search(text, end):
                return None
            hazard = briefing.hazard_in(goal)
            return hazard and f'{hazard}. The offline reader got as far as "{" ".join(text[:end].split())}"'
    return None
