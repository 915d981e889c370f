"""Text for people to read."""


def printable(text: str) -> str:
    """One line with no control codes, so that text from a user or a model cannot drive a terminal."""
    return "".join(each if each.isprintable() else " " if each.isspace() else "\ufffd" for each in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
