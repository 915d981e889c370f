"""A user's own allocator, corrector, verifier and search."""

import random
from pathlib import Path

import pytest

import crewplan
from crewplan import InputError, Pacv
from crewplan.testing import check_planner
from tests.manual.pages import ROOT, Page
from tests.support.commands import command as command
from tests.support.episodes import actions, make, notes, play, put

AUCTION = next(b.text for b in Page(ROOT / "docs" / "tutorial.md").blocks if b.file_name == "auction.py")
APPLE = "put the apple in the fridge", [put("Apple", "Fridge")]
HIDDEN = {"setup": [{"move": "Apple", "to": "Microwave"}], "max_steps": 80}
SLIPS = {"task": {"faults": {"action_failure": 0.5}}, "max_steps": 80}
FEW = {"scenes": "FloorPlan1", "tasks": "shakers", "jobs": 1}


def part(method, answer):
    return type("Mine", (), {method: lambda self, first, second: answer(first, second)})


@pytest.fixture
def auction(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("auction.py").write_text(AUCTION)
    return "pacv[allocator=auction.py:Auction]"


def test_the_manuals_auction_is_short_and_public_and_does_the_work(auction):
    assert len(AUCTION.splitlines()) <= 30 and "._" not in AUCTION
    run = crewplan.bench("map-thor", planners=auction, scenes="FloorPlan1", robots=3, jobs=1)
    assert {(result.planner, result.success) for result in run} == {(auction, True)}
    check_planner(auction)


@pytest.mark.parametrize("options", [HIDDEN, SLIPS])
def test_the_built_in_parts_given_by_hand_change_nothing(options, tmp_path):
    planner = Pacv(
        allocator=crewplan.LookaheadAllocator,
        corrector=crewplan.EscalatingCorrector(),
        verifier=crewplan.SightVerifier,
        search=lambda: crewplan.UsualPlacesSearch(),
    )
    own, given = (play(tmp_path, *APPLE, planner=each, **options) for each in ("pacv", planner))
    assert own.result.success and actions(own) == actions(given)


@pytest.mark.parametrize("seed", range(4))
def test_any_lawful_allocator_finishes_the_work(seed, tmp_path):
    dice = random.Random(seed)

    def at_random(works, fleet):
        given = {}
        for robot in dice.sample(fleet.robots, len(fleet.robots)):
            mine = [w for w in works if w.job and fleet.can(robot, w) and w not in given.values()]
            given[robot] = min(
                mine, key=lambda work: (not work.loaded, fleet.steps_to(robot, work)), default=None
            )
        return given

    order = "put the apple and the tomato in the fridge", [put(["Apple", "Tomato"], "Fridge")]
    planner = Pacv(allocator=part("assign", at_random))
    assert play(tmp_path, *order, planner=planner, robots=[seed + 1], max_steps=80).result.success


def test_an_allocator_decides_who_works(tmp_path):
    def only_bob(works, fleet):
        return {"Bob": next((work for work in works if work.job and fleet.can("Bob", work)), None)}

    record = play(tmp_path, *APPLE, planner=Pacv(allocator=part("assign", only_bob)))
    assert record.result.success
    assert {step.report.outcomes["Alice"].action for step in record.steps} <= {"Explore", "Idle"}


def test_a_corrector_decides_what_follows_a_failure(tmp_path):
    def corrected_by(remedy):
        return play(tmp_path, *APPLE, planner=Pacv(corrector=part("correct", lambda *_: remedy)), **SLIPS)

    stubborn, restless, quitter = map(corrected_by, ("retry", "new_pose", "give_up"))
    assert stubborn.result.success and all("try again" in text for text in notes(stubborn, "corrected"))
    assert restless.result.success and restless.result.steps > stubborn.result.steps
    assert quitter.result.status == "gave_up" and "failed 1 time" in quitter.result.reason


def test_a_verifier_that_doubts_has_a_robot_look_again(tmp_path):
    class Twice:
        def __init__(self):
            self.steps = set()

        def is_done(self, job, belief):
            if job.shown_by(belief):
                self.steps.add(belief.step)
            return len(self.steps) > 1

    order = "open the fridge", [make("Fridge", "open")]
    record = play(tmp_path, *order, planner=Pacv(verifier=Twice()), robots=[1])
    assert record.result.success and record.result.failed_actions == 0
    assert actions(record)[-2:] == ["OpenObject(Fridge_1)", "NavigateTo(Fridge_1)"]


@pytest.mark.parametrize("planner", ["pacv", "pacv-decentralised"])
def test_a_search_decides_what_is_opened(planner, tmp_path):
    file = tmp_path / "oven.py"
    file.write_text(
        "class Oven:\n    def next_containers(self, missing, belief):\n"
        "        return [each.name for each in missing.closed if each.kind == 'Microwave']\n"
    )
    order = "put the apple in the sink", [put("Apple", "SinkBasin")]
    record = play(tmp_path, *order, planner=f"{planner}[search={file}:Oven]", **HIDDEN)
    assert record.result.success
    [opened] = {action for action in actions(record) if "Open" in action}
    assert opened.startswith("OpenObject(Microwave_")


def first_job(works):
    return next((work for work in works if work.job), None)


@pytest.mark.parametrize(
    ("role", "method", "answer", "said"),
    [
        ("allocator", "assign", lambda works, fleet: None, "must return a dict"),
        ("allocator", "assign", lambda works, fleet: {"Zed": works[0]}, "named the robot 'Zed'"),
        ("allocator", "assign", lambda works, fleet: {"Bob": "Explore"}, "not one of this step's works"),
        ("allocator", "assign", lambda works, fleet: dict.fromkeys(fleet.robots, first_job(works)), "same"),
        ("allocator", "assign", lambda works, fleet: {}, "left every robot idle"),
        ("corrector", "correct", lambda *_: "pray", "must return one of 'retry'"),
        ("verifier", "is_done", lambda *_: None, "must return True or False"),
        ("search", "next_containers", lambda *_: ["Attic_1"], "names from missing.closed"),
        ("search", "next_containers", lambda *_: "Fridge_1", "names from missing.closed"),
    ],
)
def test_a_bad_answer_is_an_error_that_names_the_part(role, method, answer, said, tmp_path):
    planner = Pacv(**{role: part(method, answer)})
    result = play(tmp_path, *APPLE, planner=planner, **HIDDEN | SLIPS).result
    assert result.status == "error"
    assert f"the {role} Mine in {__file__}: {method}()" in result.reason and said in result.reason


@pytest.mark.parametrize(
    ("setting", "text", "said"),
    [
        ("allocator=mine.py:Mine", "class Mine: pass", ("mine.py", "no assign method")),
        (
            "verifier=mine.py:Mine",
            "class Mine:\n def is_done(self): pass",
            ("mine.py", "is_done(self, job, belief)"),
        ),
        ("search=mine.py:Mine", "\n1 / 0", ("mine.py, line 2", "ZeroDivisionError")),
        (
            "search=mine.py:Mine",
            "class Mine:\n def __init__(self): exit(3)",
            ("mine.py, line 2", "SystemExit"),
        ),
        ("corrector=mine.py:Yours", "class Mine: pass", ("mine.py", "Nearest: Mine")),
        ("corrector=gone.py:Mine", "", ("there is no file 'gone.py'",)),
        ("corrector=maybe", "", ("unknown corrector 'maybe'", "true, false, file.py:Class")),
        ("allocator=false", "", ("not switched off",)),
    ],
)
def test_a_bad_part_is_named_before_anything_runs(setting, text, said, command):
    Path("mine.py").write_text(text)
    ended = command("bench", "map-thor", "--planner", f"pacv[{setting}]", "--out", "run")
    assert ended.code == 2 and not Path("run").exists()
    assert all(words in " ".join(ended.err.split()) for words in said), ended.err


def test_a_world_that_cannot_use_a_part_refuses_it_before_anything_runs(auction):
    with pytest.raises(InputError, match="rescue world has its own allocator"):
        crewplan.bench("sar", planners=auction, out="run")
    with pytest.raises(InputError, match="rescue world has its own allocator"):
        crewplan.run("put out the fires", scene="Rescue1", planner=auction)
    assert not Path("run").exists()


def test_a_part_comes_from_an_entry_point(auction, tmp_path, monkeypatch):
    package = tmp_path / "auctions-1.0.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: auctions\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text(
        "[crewplan.allocators]\nbids = auction:Auction\nlost = auction:Gone\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert crewplan.run(APPLE[0], planner="pacv[allocator=bids]").status == "done"
    with pytest.raises(InputError, match=r"allocator lost.*Gone"):
        Pacv(allocator="lost")
    with pytest.raises(InputError, match="installed one: bids, lost"):
        Pacv(allocator="bid")


def test_planners_set_up_in_python_are_told_apart_in_results():
    planners = [Pacv(), Pacv(allocator=crewplan.GreedyAllocator), Pacv(verifier=False)]
    labels = {result.planner for result in crewplan.bench("map-thor", planners=planners, **FEW)}
    assert labels == {"pacv", "pacv[allocator=GreedyAllocator]", "pacv[verifier=false]"}


@pytest.mark.parametrize("in_python", [False, True])
def test_a_run_does_not_go_on_with_an_edited_part(in_python, auction):
    def bench():
        planner = Pacv(allocator="auction.py:Auction") if in_python else auction
        return crewplan.bench("map-thor", planners=planner, out="run", **FEW)

    assert len(bench()) == len(bench()) == 1
    Path("auction.py").write_text(AUCTION.replace("10 *", "11 *"))
    with pytest.raises(InputError, match=r"auction\.py"):
        bench()


def test_belief_and_skills_make_a_whole_planner(tmp_path):
    class Fetcher:
        def reset(self, briefing):
            self.belief = crewplan.Belief()
            self.skills = crewplan.Skills(self.belief, briefing.vocabulary)

        def act(self, observations):
            self.belief.update(observations)
            self.skills.refresh()
            if not {"Apple_1", "Fridge_1"} <= self.belief.things.keys():
                return {"Alice": "Explore"}
            job = crewplan.Job("it", "put", "Apple_1", places=("Fridge_1",))
            if job.shown_by(self.belief):
                return {"Alice": "Done"}
            action = self.skills.script(job)[0]
            near = action.args[0] in observations["Alice"].in_reach
            return {"Alice": action if near else f"NavigateTo({action.args[0]})"}

    assert play(tmp_path, *APPLE, planner=Fetcher, robots=[1]).result.success


LAMPLIGHTERS = """
from types import SimpleNamespace

class Lighters:
    def __init__(self, briefing, settings): ...
    def observe(self, observations): self.views = observations
    def correct(self): ...
    def read(self): return "light them all"
    def adopt(self, plan): ...
    def verify(self): return SimpleNamespace(open_jobs=[], problems=[])
    def report(self, status): ...
    def act(self, status):
        if not any(view.unexplored for view in self.views.values()):
            return {}
        dark = {robot for robot, view in self.views.items() if any(not lamp.states for lamp in view.seen)}
        return {robot: "Light" if robot in dark else "Forward" for robot in self.views}

Lamps.team = Lighters
"""


def test_a_plug_in_world_offers_its_team_and_a_missing_method_is_named(tmp_path):
    world = Page(ROOT / "docs" / "how-to" / "world.md").blocks[0].text + LAMPLIGHTERS
    (tmp_path / "whole.py").write_text(world)
    (tmp_path / "broken.py").write_text(world.replace("def correct", "def mend"))
    assert crewplan.run("light every lamp", env=f"{tmp_path}/whole.py:Lamps").success
    with pytest.raises(InputError, match=r"Lighters in .*broken\.py.* has no correct method"):
        crewplan.run("light every lamp", env=f"{tmp_path}/broken.py:Lamps")
