"""Running one instruction, with a set-up, and reading what came of it."""

import json

import crewplan
from crewplan.core.things import supports
from crewplan.episodes.scoring import final_state


def play(
    folder,
    instruction,
    goal,
    scene="FloorPlan1",
    setup=(),
    planner="pacv",
    max_steps=40,
    task=None,
    **options,
):
    """The record of one scored episode."""
    basics = {
        "id": "it",
        "instruction": instruction,
        "goal": goal,
        "setup": list(setup),
        "max_steps": max_steps,
    }
    task = basics | (task or {})
    folder = folder / str(len(list(folder.iterdir())))
    folder.mkdir()
    (folder / "suite.json").write_text(json.dumps({"tasks": [task | {"scenes": [scene]}]}))
    crewplan.bench(folder / "suite.json", planners=[planner], out=folder / "run", jobs=1, **options)
    [path] = (folder / "run" / "episodes").iterdir()
    return crewplan.load_record(path)


def put(what, where, **more):
    return {"put": what, "in": where, **more}


def make(what, state, **more):
    return {"make": what, "state": state, **more}


def actions(record):
    return [outcome.action for step in record.steps for outcome in step.report.outcomes.values()]


def notes(record, kind):
    everything = [note for step in record.steps for note in step.notes] + record.closing_notes
    return [note.text for note in everything if note.kind == kind]


def of_kind(record, kind):
    return [thing for thing in final_state(record).values() if thing.kind == kind]


def places(record, kind):
    """The types of all that things of a type end up in or on."""
    things = final_state(record)
    return {support.kind for thing in of_kind(record, kind) for support in supports(thing, things)}
