"""What an instruction forbids or excepts."""

from dataclasses import dataclass

from crewplan.core.errors import RefusalError
from crewplan.core.things import CONTAINERS, OPPOSITE, State
from crewplan.planner.household.reader.abilities import require_present
from crewplan.planner.household.reader.referents import Referent
from crewplan.planner.household.reader.steps import Step
from crewplan.planner.household.reader.syntax import Clause, Mention

_MOVING = ("put", "take", "store", "remove", "rid", "throw", "gather", "clear", "neaten")


@dataclass(frozen=True)
class Ban:
    text: str
    kinds: tuple[str, ...]
    #: What is forbidden: a state, moving, or with neither, anything at all.
    state: State | None = None
    moving: bool = False
    #: With `moving`: only to these types of place.
    to: tuple[str, ...] = ()
    #: From an "except", which binds its own clause only.
    soft: bool = False

    def covers(self, step: Step) -> bool:
        """Whether it forbids this kind of step, whatever the step's things."""
        if self.state:
            return step.state == self.state
        if self.to:
            return step.to is not None and step.to.kinds[:1] == list(self.to[:1])
        return step.do in ("put", "hold") if self.moving else step.do != "visit"


def is_ban(clause: Clause, earlier: list[Step]) -> bool:
    """Whether a clause forbids. "Leave the keys on the desk" does so only if they would else be moved."""
    part = clause.parts[0]
    if clause.negated:
        return clause.mood != "fact"
    if "alone" in part.particles:
        return True
    if clause.verb.action != "leave" or not part.objects:
        return False
    if not part.objects[0].kinds:
        return part.objects[0].pronoun and "out" in part.particles and not part.phrases
    if part.state:  # "turn off the lights but keep the lamp on"
        undone = [step for step in earlier if step.state and step.state == OPPOSITE.get(part.state)]
        return any(
            _sweeps_up(step.what, part.objects[0].kinds) and len(step.what.kinds) > 1 for step in undone
        )
    return (
        clause.link == "but"
        or not part.phrases
        or any(_sweeps_up(step.what, part.objects[0].kinds) for step in earlier)
    )


def _sweeps_up(group: Referent, kinds: tuple[str, ...]) -> bool:
    return group.count == "all" and (not group.kinds or not set(kinds).isdisjoint(group.kinds))


def whole_types(mention: Mention) -> tuple[str, ...]:
    """The types that a mention spares. A plan cannot spare one mug and move another."""
    require_present(mention)
    if not mention.kinds:
        raise RefusalError(f'name the things that "{mention.text}" stands for, so that I can spare them')
    if mention.which or mention.found or mention.states or mention.described:
        raise RefusalError(
            f'I can spare a whole type of thing, but not only "{mention.text}"; name what to act on instead'
        )
    return mention.kinds


def bans_of(clause: Clause, ignored: list[str]) -> list[Ban]:
    """The bans of a "do not" or "leave ... alone" clause."""
    bans = []
    action, drops = clause.verb.action, clause.verb.place == "Floor"
    for part in clause.parts:
        state = (part.state or next(iter(clause.verb.states), None)) if clause.negated else None
        places = [p.noun for p in part.phrases if p.relation in ("in", "to") and p.noun.kinds]
        to = (
            places[0].kinds if places and action in ("put", "store", "be", "leave") and clause.negated else ()
        )
        for noun in part.objects:
            if noun.kinds and not drops:
                bans.append(Ban(clause.text, whole_types(noun), state, action in _MOVING, to))
            elif to:
                bans.append(Ban(clause.text, whole_types(places[0])))
            elif state not in (None, "broken") or (any(p.noun.kinds for p in part.phrases) and not drops):
                if state is None:
                    raise RefusalError(f'name the types of thing to spare, in "{clause.text}"')
                bans.append(Ban(clause.text, (), state))
            else:
                ignored.append(clause.text)  # robots drop, break and move nothing unasked
        if not part.objects:
            bans += [Ban(clause.text, whole_types(p.noun)) for p in part.phrases if p.noun.kinds]
            ignored += [] if bans else [clause.text]
    return bans


def spare(steps: list[Step], mentions: list[Mention]) -> list[Ban]:
    """Apply an "except" to its own clause's steps. What it names besides is to be left alone."""
    bans = []
    for mention in mentions:
        kinds = whole_types(mention)
        groups = [step.what for step in steps if _sweeps_up(step.what, kinds)]
        for group in groups:
            _exclude(group, kinds, mention.text)
        if not groups or any(not group.kinds for group in groups):
            bans.append(Ban(mention.text, kinds, soft=True))
    return bans


def enforce(bans: list[Ban], steps: list[Step]) -> list[str]:
    """Take what is forbidden out of every "all", and return the types to leave alone."""
    for ban in bans:
        for step in () if ban.soft else steps:
            _restrict(step, ban)
    used = {kind for step in steps for group in (step.what, step.to) if group for kind in _meant(group)}
    takes_anything = any(not step.what.kinds for step in steps)
    alone: list[str] = []
    for ban in bans:
        if ban.to:  # keeps the place out of the choice of where to put things away
            alone += ban.to if any(step.do == "put" and step.to is None for step in steps) else ()
        elif ban.state in (None, "open") or not takes_anything:
            alone += ban.kinds
    return [kind for kind in dict.fromkeys(alone) if kind not in used]


def _meant(group: Referent) -> list[str]:
    kinds = group.kinds[:1] if group.count == 1 else group.kinds
    return [kind for kind in kinds if kind not in group.but_not]


def _restrict(step: Step, ban: Ban) -> None:
    named = not ban.kinds or not step.what.kinds or not set(ban.kinds).isdisjoint(step.what.kinds)
    if named and ban.covers(step):
        _exclude(step.what, ban.kinds, ban.text)
    if step.to and step.to.kinds[0] in ban.kinds:
        stays_shut = ban.state == "open" and step.to.kinds[0] in CONTAINERS
        if stays_shut or not (ban.state or ban.moving):
            raise RefusalError(
                f'"{ban.text}" rules out putting anything in {step.to.text}; which do you mean?'
            )


def _exclude(group: Referent, kinds: tuple[str, ...], text: str) -> None:
    meant = group.kinds if group.count == "all" else group.kinds[:1]
    if not kinds or (meant and set(meant) <= set(kinds)):
        raise RefusalError(f'"{text}" rules out what is asked for {group.text}; which do you mean?')
    group.but_not += [kind for kind in kinds if kind not in group.but_not and kind in (group.kinds or kinds)]
