"""Refusing, before any robot moves, work that a ban rules out whatever the room is like."""

from crewplan.core.errors import RefusalError
from crewplan.core.goals.words import Words
from crewplan.planner.household.bans.rules import Rule
from crewplan.planner.household.grounding.matching import Matcher
from crewplan.planner.household.plan.subtasks import Subtask
from crewplan.planner.household.skills.appliances import ban_on_using, ways_to_treat


def refuse_if_banned(matcher: Matcher) -> None:
    def ban_on(subtask: Subtask, kind: str) -> Rule | None:
        state, vocabulary = subtask.state, matcher.vocabulary
        treated = ways_to_treat(vocabulary, state, kind) if state and not vocabulary.verb_for(state) else []
        ways = [ban_on_using(appliance, kind, matcher.bans) for _, appliance in treated]
        return matcher.ban_on(subtask, kind) or (ways[0] if ways and all(ways) else None)

    for subtask in matcher.subtasks:
        bans = [ban_on(subtask, kind) for kind in matcher.kinds[subtask.what]]
        if bans and bans[0] and all(bans):
            reason = f"cannot {_in_words(subtask, matcher)}: {bans[0].reason}"
            raise RefusalError(f"{reason}. Leave out the order or the ban", "impossible")


def _in_words(subtask: Subtask, matcher: Matcher) -> str:
    def named(group: int) -> str:
        return Words(matcher.selection.labels).any_of(matcher.groups[group].selectors)

    place = "" if subtask.to is None or subtask.do != "put" else f"in/on {named(subtask.to)}"
    return f"{subtask.do} {named(subtask.what)} {subtask.state or place}".strip()
