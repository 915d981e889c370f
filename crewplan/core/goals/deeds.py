"""The words by which bans name a vocabulary's actions."""

from crewplan.core.briefing import Verb
from crewplan.core.goals.bans import DEED_FOR_STATE, MOVE, PUT


def deed_of(verb: Verb) -> str | None:
    """The word by which a ban names an action. Driving, looking and talking have none."""
    if verb.deed:
        return verb.deed
    if verb.makes:
        return DEED_FOR_STATE.get(verb.makes, verb.name.casefold())
    return {"empty": MOVE, "full": PUT, None: None}[verb.hand]
