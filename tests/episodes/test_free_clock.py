"""The free clock, thinking time, people and controllers, through `crewplan.run`."""

import pytest

import crewplan
from crewplan import Action
from crewplan.core.errors import InputError
from crewplan.core.setup import MoveThing
from crewplan.envs.household.env import Household
from crewplan.envs.household.extension import NO_EXTENSION
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.rules import RULES
from crewplan.envs.household.setup import set_up
from tests.support.model_server import serving
from tests.support.scripted.model import answer_request

ORDER = "put the apple, the tomato and the bread in the fridge"


class Script:
    """Gives each robot its next line at every call, and knows nothing of `busy`."""

    def __init__(self, **lines):
        self.lines = lines

    def reset(self, briefing):
        self.left = {robot: list(lines) for robot, lines in self.lines.items()}

    def act(self, observations):
        return {robot: lines.pop(0) if lines else "Done" for robot, lines in self.left.items()}


def endings(episode, robot):
    reports = (step.report for step in episode.record.steps)
    return [(each.outcomes[robot].action, each.time_s) for each in reports if robot in each.outcomes]


def play(max_steps=40, **lines):
    return crewplan.run("wait", planner=Script(**lines), clock="free", max_steps=max_steps)


def test_a_robot_goes_on_as_it_finishes_and_no_action_is_lost():
    episode = play(Alice=["Wait(1)", "Wait(2)", "Wait(0.5)"], Bob=["Wait(5)", "Wait(1)"])
    assert endings(episode, "Alice") == [("Wait(1)", 1), ("Wait(2)", 3), ("Wait(0.5)", 3.5)]
    assert endings(episode, "Bob") == [("Wait(5)", 5), ("Wait(1)", 6)]
    assert (episode.status, episode.steps, episode.sim_time_s) == ("done", 3, 6)


def test_a_redirect_cuts_an_action_short():
    episode = play(Alice=["Wait(1)"], Bob=["Wait(50)", Action("Wait", ("2",), redirect=True)])
    assert endings(episode, "Bob") == [("Wait(2)", 3)]


@pytest.mark.parametrize(("limit", "status"), [(3, "done"), (2, "step_limit")])
def test_the_step_limit_is_on_each_robots_own_actions(limit, status):
    episode = play(
        limit, Alice=["Wait(1)", "Wait(2)", "Wait(3)"], Bob=["Wait(1.5)", "Wait(2.5)", "Wait(3.5)"]
    )
    assert (episode.status, episode.steps) == (status, limit)


def test_a_team_that_only_idles_runs_out_of_steps():
    assert play(5, Alice=["Idle"] * 9, Bob=[]).status == "step_limit"


def test_pacv_runs_free_by_default_and_ends_sooner():
    free, again, steps = (crewplan.run(ORDER, seed=7, **how) for how in ({}, {}, {"clock": "steps"}))
    assert (free.clock, free.status, steps.status) == ("free", "done", "done")
    assert free.sim_time_s < steps.sim_time_s
    assert free.record.steps == again.record.steps
    assert crewplan.run("wait", planner=Script(Alice=[], Bob=[])).clock == "steps"


@pytest.mark.parametrize("planner", ["pacv", "pacv-decentralised"])
def test_faults_strike_under_the_free_clock(planner):
    options = {"sample": 4, "robots": 3, "planners": planner, "jobs": 1}
    run = crewplan.bench("faults", clock="free", **options)
    assert [(each.success, each.collisions) for each in run] == [(True, 0)] * 4


@pytest.mark.parametrize(("clock", "ends"), [("free", [1, 4, 5]), ("steps", [5, 9])])
def test_thinking_holds_up_new_actions_and_not_those_under_way(clock, ends):
    env = Household(load_scene("FloorPlan1"), 2, 0, clock=clock)
    env.start()
    times = [env.step({"Alice": Action("Wait", ("1",)), "Bob": Action("Wait", ("5",))})[1].time_s]
    env.think(2)
    times.append(env.step({"Alice": Action("Wait", ("1" if clock == "free" else "2",))})[1].time_s)
    times += [env.step({})[1].time_s] if clock == "free" else []
    assert times == ends


@pytest.mark.parametrize("monitor", [True, False])
def test_only_the_monitor_keeps_a_ramming_team_apart(monitor):
    episode = crewplan.run(ORDER, robots=3, controller="ram", monitor=monitor, max_steps=2)
    assert (episode.collisions == 0, episode.takeovers > 0) == (monitor, monitor)
    tracks = [track for step in episode.record.steps for track in step.report.tracks.values()]
    assert any(each.other for track in tracks for each in track.takeovers) == monitor


def test_only_the_monitor_stops_a_robot_before_it_meets_a_person():
    guarded, bare = (
        [crewplan.run(ORDER, robots=3, people=2, seed=seed, monitor=monitor) for seed in range(5, 9)]
        for monitor in (True, False)
    )
    assert not any(each.collisions for each in guarded)
    assert any(each.collisions for each in bare)
    assert crewplan.score(bare[0].record) == bare[0].record.result


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clock": "wall"}, "free"),
        ({"think": "-1"}, "measured"),
        ({"think": "nan"}, "measured"),
        ({"people": 16, "scene": "FloorPlan425"}, "Use fewer"),
        ({"controller": "rma"}, "ram"),
        ({"clock": "free", "scene": "Rescue1"}, "no clock"),
    ],
)
def test_bad_conditions_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        crewplan.run(ORDER, **options)


@pytest.mark.parametrize("think", [3, "measured"])
def test_model_calls_cost_time_and_a_resumed_episode_is_charged_the_same(think, tmp_path):
    class Killer(crewplan.Watcher):
        first = None

        def stepped(self, number, report):
            self.first = report
            raise KeyboardInterrupt

    with serving(answer_request, delay_s=0.01) as server:
        options = {"model": server.settings(), "think": think, "out": tmp_path}
        with pytest.raises(KeyboardInterrupt):
            crewplan.run("put the egg on the counter", watcher=(killer := Killer()), **options)
        episode = crewplan.run("put the egg on the counter", **options)
    first = episode.record.steps[0]
    assert first.report == killer.first
    assert first.report.time_s >= first.thought_s > 0
    calls = sum(call.step == 0 for call in episode.record.model_calls)
    assert think == "measured" or first.thought_s == think * calls


def test_a_users_controller_drives_and_a_lone_robot_may_ram(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Pull:\n    def act(self, view):\n"
        "        return 4 * (view.goals - view.positions) - 4 * view.velocities\n"
    )
    assert crewplan.run(ORDER, controller=f"{tmp_path}/mine.py:Pull").status == "done"
    assert crewplan.run(ORDER, robots=1, controller="ram", max_steps=2).status == "step_limit"


def test_robots_that_finish_during_a_thought_are_reported_together_and_hold_up_nobody():
    env = Household(load_scene("FloorPlan1"), 3, 0, clock="free")
    env.start()
    env.step({name: Action("Wait", (seconds,)) for name, seconds in zip(env.robots, "123", strict=True)})
    env.think(4)
    report = env.step({"Alice": Action("Wait", ("1",))})[1]
    assert (report.time_s, set(report.outcomes)) == (5, {"Bob", "Charlie"})
    env.think(4)
    report = env.step({"Bob": Action("Wait", ("1",))})[1]
    assert (report.time_s, set(report.outcomes)) == (9, {"Alice"})


def test_an_appliance_that_is_switched_on_during_a_thought_runs_from_then():
    scene = set_up(load_scene("FloorPlan1"), [MoveThing(move="Potato", to="Microwave")], NO_EXTENSION, "real")
    env = Household(scene, 2, 0, clock="free", omniscient=True, vocabulary=RULES["real"])
    env.start()
    env.step({"Alice": Action("NavigateTo", ("Microwave_1",))})
    env.step({"Alice": Action("ToggleObjectOn", ("Microwave_1",)), "Bob": Action("Wait", ("0.2",))})
    env.think(40)
    changed = {thing.kind: thing.states for thing in env.step({})[1].changed}
    assert "cooked" in changed["Potato"]
