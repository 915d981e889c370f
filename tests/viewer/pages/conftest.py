import json
from dataclasses import replace

import pytest

import crewplan
from crewplan.core.records import ModelCall
from tests.support.browser import browser as browser
from tests.support.browser import visit as visit
from tests.support.commands import command as command


class Fumbler:
    """Fails once, corrects itself, and then moves the apple to the fridge."""

    def reset(self, briefing):
        self.note = briefing.note

    def act(self, observations):
        step = observations["Alice"].step
        notes = {
            0: [("planned", "store the apple", "apple"), ("assigned", "store the apple", "apple", "Alice")],
            2: [("corrected", "drive to the apple first", None, "Alice")],
            7: [("verified", "the apple is in the fridge", "apple")],
        }
        for note in notes.get(step, []):
            self.note(crewplan.Note(*note))
        script = [
            {"Alice": "Explore", "Bob": "Explore"},
            {"Alice": "PutObject(Fridge_1)"},
            {"Alice": "NavigateTo(Apple_1)", "Bob": "NavigateTo(LightSwitch_1)"},
            {"Alice": "PickupObject(Apple_1)", "Bob": "ToggleObjectOff(LightSwitch_1)"},
            {"Alice": "NavigateTo(Fridge_1)"},
            {"Alice": "OpenObject(Fridge_1)"},
            {"Alice": "PutObject(Fridge_1)"},
        ]
        return script[step] if step < len(script) else dict.fromkeys(observations, "Done")


@pytest.fixture(scope="session")
def record():
    """A real episode, to which a model's call and a spell on Bob's baseline are added."""
    played = crewplan.run("put the apple in the fridge", planner=Fumbler(), model="none").record
    assert [step.report.outcomes["Alice"].success for step in played.steps] == [True, False, *[True] * 5]
    first = played.steps[0]
    tracks = {name: replace(track, baseline=()) for name, track in first.report.tracks.items()}
    tracks["Bob"] = replace(tracks["Bob"], baseline=tuple(range(10, 20)))
    first = first.model_copy(update={"report": replace(first.report, tracks=tracks)})
    messages = [{"role": "system", "content": "You plan."}, {"role": "user", "content": "What next?"}]
    call = ModelCall(step=2, role="corrector", model="scripted", messages=messages, reply='{"go": "apple"}')
    return played.model_copy(update={"steps": [first, *played.steps[1:]], "model_calls": [call]})


@pytest.fixture(scope="session")
def replay(record, tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / "episode.json"
    path.write_text(record.model_dump_json())
    return crewplan.write_page(path)


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """32 episodes: the oracle solves its 16, and a planner that does nothing solves none."""
    folder = tmp_path_factory.mktemp("report")
    tasks = [
        {
            "id": kind.lower(),
            "tier": tier,
            "instruction": f"put the {kind.lower()} in the fridge",
            "goal": [{"put": kind, "in": "Fridge"}],
            "scenes": ["FloorPlan1", "FloorPlan4"],
        }
        for tier, kind in ((1, "Bread"), (2, "Bowl"))
    ]
    (folder / "suite.json").write_text(json.dumps({"name": "chores", "tasks": tasks}))
    # A planner is named by its path, which must not widen a narrow page wherever the checkout is.
    planner = folder / f"{'a_long_name_' * 6}.py"
    planner.write_text("from tests.support.planners import Quitter")
    planners = ["oracle", f"{planner}:Quitter"]
    return crewplan.bench(
        folder / "suite.json", planners=planners, robots=[1, 2], seeds=2, jobs=1, out=folder / "run"
    )


@pytest.fixture(scope="session")
def report(run):
    return crewplan.write_page(run.folder)


@pytest.fixture(scope="session")
def page_of(tmp_path_factory):
    """Writes a record's replay."""

    def write(record):
        path = tmp_path_factory.mktemp("page") / "replay.html"
        path.write_text(crewplan.replay_html(record), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def house(page_of):
    """Twenty robots in eight rooms: the page, and its record."""
    played = crewplan.run("put all the books on the sofa", "House8-17", robots=20).record
    return page_of(played), played
