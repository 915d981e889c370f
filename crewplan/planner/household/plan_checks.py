"""Checking a plan against the world's vocabulary and what has been seen."""

from collections import defaultdict
from collections.abc import Collection

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import RefusalError
from crewplan.core.things import PIECES_OF, WHOLE_OF, Ability, ability_for
from crewplan.planner.household.appliances import BY_APPLIANCE, appliances_for, ban_on_using
from crewplan.planner.household.matching import Matcher
from crewplan.planner.household.plan import Ban, Condition, Group, Plan, Subtask


def check_plan(plan: Plan, vocabulary: Vocabulary, seen: Collection[str]) -> None:
    """Raise `ValueError` for the first fault. The message gives positions and never quotes the plan."""
    groups = {group.id: group for group in plan.groups}
    _need(len(groups) == len(plan.groups), "two groups have the same id")
    _need(set(plan.leave_alone) <= vocabulary.kinds.keys(), "leave_alone has a type that is not in the list")
    banned = {kind for ban in plan.never for kind in (*ban.what, *ban.to)}
    _need(banned <= vocabulary.kinds.keys(), "never has a type that is not in the list")
    _need(all(ban.do == "put" or not ban.to for ban in plan.never), "never: only put takes to")
    for group in plan.groups:
        where = f"group {group.id}"
        _need(
            {*group.kinds, *group.but_not} <= vocabulary.kinds.keys(),
            f"{where} has a type that is not in the list",
        )
        _need(
            set(group.likely) <= vocabulary.kinds.keys(),
            f"{where}: likely has a type that is not in the list",
        )
        _need(
            set(group.names) <= set(seen),
            f"{where} names an object that has not been seen; use kinds instead",
        )
        _need(
            not group.kinds or set(_kinds_named(group)) <= set(group.kinds),
            f"{where} names an object that is not of its kinds",
        )
        _need(not isinstance(group.count, int) or group.count > 0, f"{where}: count must be at least 1")
        _need({group.on, group.near} <= {None, *groups}, f"{where} refers to a group that does not exist")
    for group in plan.groups:
        _need(not _rests_on_itself(group, groups), f"group {group.id} is on itself")
        listed = list(groups)
        source_is_later = group.on is not None and listed.index(group.on) > listed.index(group.id)
        _need(
            not (source_is_later and any(other.another for other in plan.groups)),
            f"group {group.id} must be listed after the group that it is on",
        )
    for index, subtask in enumerate(plan.subtasks):
        _check_subtask(index, subtask, groups, vocabulary)
        kinds = set(_kinds_named(groups[subtask.what]) or groups[subtask.what].kinds)
        _need(
            subtask.do == "visit" or not kinds or not kinds <= set(plan.leave_alone),
            f"subtask {index} acts on a type that must be left alone; leave_alone covers all of a type",
        )


def refuse_if_banned(matcher: Matcher) -> None:
    """Refuse a plan with a subtask that would break a ban whatever the room is like."""

    def ban_on(subtask: Subtask, kind: str) -> Ban | None:
        ways = [ban_on_using(each, kind, matcher.bans) for each in appliances_for(subtask.state, kind)]
        return matcher.ban_on(subtask, kind) or (ways[0] if ways and all(ways) else None)

    for subtask, words in zip(matcher.plan.subtasks, matcher.plan.in_words(), strict=True):
        bans = [ban_on(subtask, kind) for kind in matcher.kinds[subtask.what]]
        if subtask.only_if is None and bans and bans[0] and all(bans):
            raise RefusalError(f"cannot {words}: {bans[0].reason}", "impossible")


def with_slicing(plan: Plan, vocabulary: Vocabulary) -> Plan:
    """The plan, with the cutting that it takes for granted: for a slice, and for toast or a fried egg."""
    groups = {group.id: group for group in plan.groups}
    cut = {subtask.what for subtask in plan.subtasks if subtask.state == "sliced"}
    cut_kinds = {kind for group_id in cut for kind in groups[group_id].kinds}
    added: dict[str, int] = {}
    #: For each group to cut, the conditions of the subtasks that need it cut.
    needs: defaultdict[int, set[Condition | None]] = defaultdict(set)
    for subtask in plan.subtasks:
        kinds = groups[subtask.what].kinds
        whole = WHOLE_OF.get(kinds[0]) if kinds and not groups[subtask.what].names else None
        cooks_whole = any("cook" in vocabulary.kinds.get(kind, ()) for kind in kinds)
        if whole and whole not in cut_kinds:
            group_id = added.setdefault(whole, max(groups) + 1)
            groups[group_id] = Group(id=group_id, kinds=[whole])
            needs[group_id].add(subtask.only_if)
        elif subtask.state == "cooked" and subtask.what not in cut and kinds and not cooks_whole:
            needs[subtask.what].add(subtask.only_if)
    cutting = [
        Subtask(do="make", what=group_id, state="sliced", only_if=None if len(when) > 1 else when.pop())
        for group_id, when in needs.items()
    ]
    shifted = [s.model_copy(update={"after": [k + len(cutting) for k in s.after]}) for s in plan.subtasks]
    return plan.model_copy(update={"groups": list(groups.values()), "subtasks": cutting + shifted})


def _need(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _kinds_named(group: Group) -> list[str]:
    return [name.rpartition("_")[0] for name in group.names]


def _rests_on_itself(group: Group, groups: dict[int, Group]) -> bool:
    for _ in groups:
        if group.on is None:
            return False
        group = groups[group.on]
    return True


def _check_subtask(index: int, subtask: Subtask, groups: dict[int, Group], vocabulary: Vocabulary) -> None:
    where = f"subtask {index}"
    condition = subtask.only_if
    used = {subtask.what, subtask.to, *((condition.what, condition.on) if condition else ())}
    _need(used <= {None, *groups}, f"{where} refers to a group that does not exist")
    _need(
        all(0 <= earlier < index for earlier in subtask.after), f"{where}: after must list earlier subtasks"
    )
    _need(
        (subtask.state is not None) == (subtask.do == "make"), f"{where}: make, and only make, takes a state"
    )
    _need(subtask.liquid is None or subtask.state == "filled", f"{where}: only filled takes a liquid")
    _need(subtask.to is None or subtask.do == "put", f"{where}: only put takes to")
    _need(subtask.to != subtask.what, f"{where} puts a group into itself")
    if subtask.state and subtask.state not in BY_APPLIANCE:
        _need(subtask.state in vocabulary.states, f"{where} has a state that is not in the list")
        _need(bool(vocabulary.verb_for(subtask.state)), f"{where}: no action makes things {subtask.state}")
    _need(groups[subtask.what].count != "any", f'{where}: count "any" is for destinations; use 1 or "all"')

    def able(group: Group, ability: Ability) -> bool:
        def has(kind: str) -> bool:
            return any(
                ability in vocabulary.kinds.get(each, ()) for each in (kind, PIECES_OF.get(kind, kind))
            )

        return all(map(has, _kinds_named(group))) and (not group.kinds or any(map(has, group.kinds)))

    if subtask.do != "visit":
        ability = ability_for(subtask.state) if subtask.state else "pickup"
        _need(able(groups[subtask.what], ability), f"{where}: that type lacks the ability '{ability}'")
    if subtask.to is not None:
        _need(able(groups[subtask.to], "receptacle"), f"{where}: its place is not a receptacle")
