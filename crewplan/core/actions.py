"""What one robot does in one step."""

import re
from dataclasses import dataclass, field

_CALL = re.compile(r"(\w+)\s*(?:\((.*)\))?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Action:
    """A verb of the world's vocabulary and its arguments, written `Verb(first, second)`."""

    verb: str
    args: tuple[str, ...] = ()
    #: Data that the robot radios to the others while it acts. They get it as `Message.data`.
    say: object = field(default=None, compare=False, repr=False)
    #: Under the free clock, whether it cuts short the robot's drive or wait, instead of following it.
    redirect: bool = field(default=False, compare=False, repr=False)
    #: Kinds of room. From now on the robot drives round them, and does not make way into them.
    keep_out: frozenset[str] = field(default=frozenset(), compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.verb}({', '.join(self.args)})" if self.args else self.verb

    @classmethod
    def parse(cls, text: str) -> "Action":
        """Read `Verb`, `Verb()` or `Verb(a, b)`.

        Any other text becomes the verb, so that the environment fails it with a reason.
        """
        call = _CALL.fullmatch(text.strip())
        if call is None:
            return cls(text.strip())
        verb, inside = call[1], (call[2] or "").strip()
        if not inside:
            return cls(verb)
        if verb == "SendMessage":
            return cls(verb, (inside,))
        return cls(verb, tuple(arg.strip() for arg in inside.split(",")))


IDLE = Action("Idle")
DONE = Action("Done")
#: The verb by which a robot takes hold of a load that another is to lift.
HELP = "HelpCarry"


class ActionFailedError(Exception):
    """Raised inside an environment, which makes it the action's outcome. The message is the reason."""
