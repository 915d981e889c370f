"""Which steps must wait for which, and which are undone by later ones."""

from crewplan.core.things import OPPOSITE
from crewplan.planner.household.reader.steps import Step

_BY_APPLIANCE = ("hot", "cold", "cooked")


def chains(steps: list[Step]) -> list[list[Step]]:
    """Split the steps into lists that have no bearing on each other."""
    found: list[list[Step]] = []
    for step in steps:
        joined = [chain for chain in found if any(_waits_for(step, earlier) for earlier in chain)]
        merged = sorted((each for chain in joined for each in chain), key=steps.index)
        found = [*(chain for chain in found if chain not in joined), [*merged, step]]
    return sorted(found, key=lambda chain: steps.index(chain[0]))


def stages(steps: list[Step]) -> list[list[Step]]:
    """Group the steps so that each comes in the stage after the last one that it waits for."""
    depths: dict[Step, int] = {}
    for step in steps:
        depths[step] = max((at + 1 for earlier, at in depths.items() if _waits_for(step, earlier)), default=0)
    return [[step for step in steps if depths[step] == at] for at in sorted({*depths.values()})]


def lasts(step: Step, later: list[Step]) -> bool:
    """Whether what a step brings about is still to hold at the end."""
    same = [other for other in later if _share_things(step, other)]
    if step.seconds or (same and step.state in ("hot", "cold")):
        return False
    if step.do == "make":
        return all(other.state is None or other.state != OPPOSITE.get(step.state or "") for other in same)
    return not any(other.do in ("put", "hold") or other.state in _BY_APPLIANCE for other in same)


def _share_things(step: Step, other: Step) -> bool:
    overlap = {*step.what.kinds} & {*other.what.kinds}
    return step.what is other.what or (bool(overlap) and None in (step.what.count, other.what.count))


def _waits_for(step: Step, earlier: Step) -> bool:
    works_it = step.what.kinds == ["StoveKnob"] or (step.what.kinds == ["Faucet"] and step.state == "on")
    return (
        earlier.stage < step.stage
        or _share_things(step, earlier)
        or step.what in (earlier.to, earlier.what.on)
        or (works_it and earlier.to is not None)
    )
