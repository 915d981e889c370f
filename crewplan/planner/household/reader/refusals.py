"""Refusals. Each quotes the part at fault, gives the cause, shows a wording that works and names --model."""

from crewplan.core.errors import RefusalError
from crewplan.planner.household.reader.words import load

_LONGEST_QUOTE = 80


def refusal(cause: str, part: str, **fields: object) -> RefusalError:
    """Build the refusal for one of the causes in refusals.toml."""
    data = load("refusals")
    impossible = cause in data["impossible"]
    why, example, *_ = data["impossible" if impossible else "unclear"][cause]
    reason = f'"{printable(part)}": {why.format(**fields)}. An order that works: "{example}".'
    if impossible:
        return RefusalError(f"{reason} If you meant something else, reword it or use --model", "impossible")
    return RefusalError(f"{reason} Freer wording needs --model", "unclear")


def printable(text: str) -> str:
    """Shorten the user's words to one line that is safe to print."""
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}..."
