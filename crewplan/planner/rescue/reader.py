"""The offline reader for rescue orders. It refuses rather than guess, and names the words at fault."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from crewplan.core.observations import Sighting
from crewplan.planner.rescue.clauses import Clause, Mention, clauses_of
from crewplan.planner.rescue.plan import MOST_SUBTASKS, RescuePlan, Subtask, name_parts, named
from crewplan.planner.rescue.words import meanings, refusal

_VERB_KINDS = {"extinguish": "Fire", "rescue": "Person"}
_OTHER_SUPPLY = {"Sand": "Water", "Water": "Sand"}
#: In characters. It leaves room to name the most subtasks that a plan can hold.
_LONGEST_INSTRUCTION = 5000


def read(instruction: str, seen: Mapping[str, Sighting]) -> tuple[RescuePlan, list[str]]:
    """Return the plan, and a sentence for each thing that was passed over."""
    if len(instruction) > _LONGEST_INSTRUCTION:
        raise refusal(
            f"the instruction has {len(instruction)} characters; the most is {_LONGEST_INSTRUCTION}"
        )
    seen = {name: thing for name, thing in seen.items() if thing.kind != "Region"}
    words, assumptions = meanings(instruction, seen)
    clauses = clauses_of(words)
    settled = [(clause, mention) for clause in clauses for mention in _settle(clause, seen)]
    spared = [mention for clause, mention in settled if clause.negated]
    found_only = [m for clause, m in settled if clause.verb == "find" and not clause.negated]
    stages: dict[tuple[str, Mention], int] = {}
    for clause, mention in settled:
        if not clause.negated:
            # In "find Timmy and carry the person home", the person is Timmy.
            meant = [m for m in found_only if m.kind == mention.kind and m.name]
            for each in meant if meant and not (mention.name or mention.count) else [mention]:
                stages[_work(clause, each), each] = clause.stage
    # Whatever is put out or rescued is found on the way.
    worked_on = {mention for work, mention in stages if work in _VERB_KINDS}
    kept = [key for key in stages if key[0] in _VERB_KINDS or key[1] not in worked_on]
    kept.sort(key=stages.__getitem__)
    for work, mention in kept:
        if _is_forbidden(work, mention, spared):
            what = mention.name or ("the fires" if mention.kind == "Fire" else "the people")
            raise refusal(f"this both asks for work on {what} and forbids it", "impossible")
    if not kept or len(kept) + len(spared) > MOST_SUBTASKS:
        raise refusal("this names too many things" if kept else "this names no fire or person to work on")
    subtasks = [
        _subtask(*key, [n for n, other in enumerate(kept) if stages[other] < stages[key]], spared, seen)
        for key in kept
    ]
    return RescuePlan(subtasks=subtasks, leave_alone=[m.name for m in spared if m.name]), assumptions


def _work(clause: Clause, mention: Mention) -> str:
    if clause.verb == "find":
        return f"find_{mention.kind}".lower()
    return "extinguish" if mention.kind == "Fire" else "rescue"


def _settle(clause: Clause, seen: Mapping[str, Sighting]) -> Iterator[Mention]:
    """The clause's fires and people. "The fire" gives way to a name beside it."""
    mentions = [_with_kind(mention, clause, seen) for mention in clause.mentions]
    if not mentions:
        raise refusal("it is not clear which fire or person is meant; name it")
    have_names = {mention.kind for mention in mentions if mention.name}
    for mention in mentions:
        if mention.kind == "Reservoir" or mention.kind != _VERB_KINDS.get(clause.verb, mention.kind):
            what = mention.name or f"a {mention.kind}".lower()
            raise refusal(f"a robot cannot {clause.verb} {what}", "impossible")
        known = seen.get(mention.name or "")
        needs = known.details.get("supply") if known else mention.supply
        if needs and (needs not in (clause.supplies or {needs}) or mention.supply not in (None, needs)):
            raise refusal(f"{mention.name or 'that kind of fire'} needs {needs}", "impossible")
        is_meant = mention.name or mention.kind not in have_names
        if is_meant and not needs and len(clause.supplies) == 1:
            raise refusal(
                f'"{min(clause.supplies).lower()}": each fire takes only its own supply; name the fire'
            )
        if mention.name or mention.count == "all" or mention.supply or mention.kind not in have_names:
            yield mention


def _with_kind(mention: Mention, clause: Clause, seen: Mapping[str, Sighting]) -> Mention:
    if mention.name is None:
        return mention
    known = named(mention.name, seen)
    if len(known) > 1:
        raise refusal(f"{mention.name!r} could be any of {', '.join(known[:6])}")
    if known:
        return replace(mention, kind=seen[known[0]].kind, name=known[0])
    nouns = [each.kind for each in clause.mentions if each.kind]
    parts = "".join(name_parts(mention.name))
    by_name = "Fire" if parts.endswith("fire") else "Person" if "person" in parts else None
    return replace(mention, kind=by_name or _VERB_KINDS.get(clause.verb) or next(iter(nouns), "Person"))


def _is_forbidden(work: str, mention: Mention, spared: list[Mention]) -> bool:
    """Whether a ban covers the very thing that is asked for."""
    return work in _VERB_KINDS and any(
        (each.kind, each.name) == (mention.kind, mention.name) and each.supply in (None, mention.supply)
        for each in spared
    )


def _subtask(
    work: str, mention: Mention, after: list[int], spared: list[Mention], seen: Mapping[str, Sighting]
) -> Subtask:
    count = mention.count or ("all" if mention.plural or mention.name else 1)
    supply = None if mention.name else mention.supply
    if mention.kind == "Fire" and not mention.name:
        supply = supply or next((_OTHER_SUPPLY[each.supply] for each in spared if each.supply), None)
        fires = [
            name for name, t in seen.items() if t.kind == "Fire" and supply in (None, t.details["supply"])
        ]
        if not (mention.count or mention.plural) and len(fires) > 1:
            raise refusal(f'"the fire" could be any of {", ".join(fires[:6])}')
    return Subtask.model_validate(
        {"do": work, "name": mention.name, "count": count, "supply": supply, "after": after}
    )
