"""An outside agent for tests: it takes the steps that `pacv` took in the same episode."""

import crewplan

EPISODE = "groceries.FloorPlan1"


def winning_turns(folder, episode=EPISODE):
    """The actions of each step of a MAP-THOR episode under seed 0, and then Done."""
    task, scene = episode.split(".")
    run = crewplan.bench("map-thor", tasks=task, scenes=scene, jobs=1, out=folder / f"pacv-{episode}")
    assert run[0].success
    steps = run.record(run[0]).steps
    turns = [{name: outcome.action for name, outcome in step.report.outcomes.items()} for step in steps]
    return [*turns, dict.fromkeys(turns[0], "Done")]
