"""The figures of LLaMAR's own checker, kept so that tables can be compared with the paper's."""

from collections import Counter
from collections.abc import Sequence

from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.steps import StepReport
from crewplan.core.things import Scene


def checklist_figures(scene: Scene, reports: Sequence[StepReport]) -> dict[str, float]:
    """`reports` begins with the start's. An item is credited for good once any robot has done it."""
    items, objects = _checklist(scene)
    credited: set[tuple[str, str | None]] = set()
    mentioned: set[str | None] = set()
    work = Counter[str]()
    for report in reports:
        credited.update(("Spot", found.id) for found in report.discovered)
        for thing in report.changed:
            if thing.place or thing.details.get("burning") == []:
                credited.add(("Finish", thing.id))
        for robot, outcome in report.outcomes.items():
            action = Action.parse(outcome.action)
            mentioned.update((outcome.target, *action.args))
            if outcome.success and action not in (IDLE, DONE):
                credited.add((action.verb, outcome.target))
                work[robot] += 1
    return {
        "checklist_success": float(items <= credited),
        "checklist_transport_rate": len(items & credited) / len(items),
        "checklist_coverage": len(objects & mentioned) / len(objects),
        "checklist_balance": min(work.values(), default=0) / max(work.values(), default=1),
    }


def _checklist(scene: Scene) -> tuple[set[tuple[str, str]], set[str]]:
    """The items, and the objects that they speak of."""
    verbs = {
        "Fire": ("NavigateTo", "UseSupply", "Finish"),
        "Reservoir": ("NavigateTo", "GetSupply"),
        "Person": ("Spot", "NavigateTo", "Carry", "Finish"),
        "Deposit": ("NavigateTo",),
    }
    needed = {thing.details["supply"] for thing in scene.things if thing.kind == "Fire"}
    items = {
        (verb, thing.id)
        for thing in scene.things
        if thing.kind != "Reservoir" or thing.details["supply"] in needed
        for verb in verbs.get(thing.kind, ())
    }
    return items, {name for _, name in items}
