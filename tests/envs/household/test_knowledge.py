"""In a decentralised run, a robot knows only what it saw or was told."""

from dataclasses import dataclass

import pytest

import crewplan
from crewplan.core.actions import Action
from crewplan.core.faults import Faults
from crewplan.envs.household.env import Household
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.setup import set_up
from crewplan.episodes.planner_spec import choose_planner
from tests.support.puppet import changes

CLOCKS = pytest.mark.parametrize("clock", ["steps", "free"])


class Pair:
    """Alice and Bob in a kitchen, with a fork in the shut microwave. Bob has his back to it."""

    def __init__(self, decentralised=True, clock="steps", **faults):
        scene = set_up(load_scene("FloorPlan1"), changes({"move": "Fork", "to": "Microwave"}))
        starts = changes({"robot": "Bob", "at": (1.5, 1.75), "heading": 0})
        self.env = Household(
            scene, 2, 0, feedback="reason", clock=clock, faults=Faults(**faults), starts=starts
        )
        if decentralised:
            self.env.decentralise()
        self.names = {"Alice": {}, "Bob": {}}
        self.to_bob = []
        self._take(self.env.start()[0])

    def _take(self, observations):
        self.seen = observations
        self.to_bob.append(observations["Bob"])
        for robot, observation in observations.items():
            self.names[robot] |= {each.kind: each.name for each in observation.seen}

    def do(self, robot, verb, *args, say=None):
        self._take(self.env.step({robot: Action(verb, args, say=say)})[0])
        while self.seen[robot].busy:
            self._take(self.env.step({})[0])
        return self.seen[robot]

    def find(self, robot, kind):
        for _ in range(8):
            if kind not in self.names[robot]:
                self.do(robot, "Explore")
        return self.names[robot][kind]

    def use(self, robot, verb, kind):
        name = self.find(robot, kind)
        assert self.do(robot, "NavigateTo", name).success
        assert self.do(robot, verb, name).success, self.seen[robot].reason
        return name

    def peek(self):
        """Alice opens the microwave and shuts it. Returns the name of the fork."""
        self.use("Alice", "OpenObject", "Microwave")
        self.use("Alice", "CloseObject", "Microwave")
        assert "Fork" not in self.names["Bob"]
        return self.names["Alice"]["Fork"]


@dataclass
class Found:
    names: list


@CLOCKS
@pytest.mark.parametrize("loss", [0, 1])
@pytest.mark.parametrize("as_data", [False, True])
def test_only_a_message_that_arrives_lets_a_robot_name_what_its_teammate_saw(clock, loss, as_data):
    pair = Pair(clock=clock, message_loss=loss)
    fork = pair.peek()
    pair.do("Alice", "SendMessage", "hello", say={"nothing": 1})
    assert "nothing of that name" in pair.do("Bob", "NavigateTo", fork).reason
    if as_data:
        pair.do("Alice", "Wait", "1", say={"found": Found([fork])})
    else:
        pair.do("Alice", "SendMessage", f"{fork.lower()} is in the microwave.")
    bob = pair.do("Bob", "NavigateTo", fork)
    assert (bob.success, fork in bob.in_reach) == (not loss, not loss)


@pytest.mark.parametrize("decentralised", [True, False])
def test_a_deaf_robot_hears_nothing_of_what_its_teammate_saw(decentralised):
    pair = Pair(decentralised, message_loss=1)
    fork = pair.peek()
    pair.do("Alice", "SendMessage", fork, say=pair.seen["Alice"].seen)
    assert pair.do("Bob", "NavigateTo", pair.find("Bob", "Microwave")).success
    assert pair.do("Bob", "NavigateTo", "Fork_0").success is False
    assert (fork in repr(pair.to_bob)) != decentralised


def test_what_is_in_reach_was_seen_by_that_robot():
    pair = Pair(message_loss=1)
    for robot in ("Alice", "Alice", "Alice", "Bob"):
        pair.do(robot, "Explore")
    seen = set()
    for observation in pair.to_bob:
        seen |= {each.name for each in observation.seen}
        links = {name for each in observation.seen for name in (each.place, each.controls) if name}
        assert {*observation.in_reach, *links} <= seen
    assert pair.seen["Bob"].in_reach


def test_names_do_not_depend_on_what_was_seen_before():
    def names(*order):
        pair = Pair()
        for robot in order:
            pair.do(robot, "Explore")
        return {each.id: each.name for observation in pair.to_bob for each in observation.seen}

    first, second = names("Bob", "Bob"), names("Alice", "Alice", "Alice", "Bob")
    both = first.keys() & second.keys()
    assert len(both) > 20
    assert all(first[key] == second[key] for key in both)


@CLOCKS
@pytest.mark.parametrize("told", [False, True])
def test_a_robot_drives_to_where_it_believes_a_thing_to_be(clock, told):
    pair = Pair(clock=clock)
    pair.do("Alice", "SendMessage", fork := pair.peek())
    microwave = pair.use("Alice", "OpenObject", "Microwave")
    pair.use("Alice", "PickupObject", "Fork")
    fridge = pair.use("Alice", "OpenObject", "Fridge")
    pair.use("Alice", "PutObject", "Fridge")
    pair.use("Alice", "CloseObject", "Fridge")
    pair.do("Alice", "SendMessage", f"{microwave} {fridge} {fork if told else ''}")
    bob = pair.do("Bob", "NavigateTo", fork)
    assert bob.success and (fridge if told else microwave) in bob.in_reach
    reason = "inside something closed" if told else "no longer where it was seen"
    assert reason in pair.do("Bob", "PickupObject", fork).reason


@pytest.mark.parametrize(("loss", "say", "shared"), [(0, "map", True), (1, "map", False), (0, None, False)])
def test_the_explored_map_travels_only_with_data_that_arrives(loss, say, shared):
    pair = Pair(message_loss=loss)
    for _ in range(12):
        if pair.seen["Alice"].unexplored:
            pair.do("Alice", "Explore")
    before = pair.seen["Bob"].unexplored
    assert pair.seen["Alice"].unexplored == 0 < before
    pair.do("Alice", "SendMessage", "done", say=say)
    assert (pair.seen["Bob"].unexplored < before) == shared


def test_a_late_message_passes_nothing_on_until_it_arrives():
    pair = Pair(message_delay=1)
    pair.do("Alice", "SendMessage", fork := pair.peek())
    assert not pair.seen["Bob"].messages
    while not pair.seen["Bob"].messages:
        assert not pair.do("Bob", "NavigateTo", fork).success
    assert pair.do("Bob", "NavigateTo", fork).success


class Copycat:
    """Bob drives to something that only Alice has seen."""

    def reset(self, briefing):
        self.acted = False

    def act(self, observations):
        if self.acted:
            return {"Alice": "Done", "Bob": "Done"}
        self.acted = True
        alice, bob = ({each.name for each in observations[robot].seen} for robot in ("Alice", "Bob"))
        return {"Alice": "Idle", "Bob": f"NavigateTo({min(alice - bob)})"}


class LoneCopycat(Copycat):
    decentralised = True


@pytest.mark.parametrize("planner", [Copycat, LoneCopycat, LoneCopycat()])
def test_a_planner_declares_that_it_is_decentralised(planner):
    [step] = crewplan.run("look", planner=planner, robots=2).record.steps
    assert step.report.outcomes["Bob"].success == (planner is Copycat)


def test_which_built_in_planners_are_decentralised():
    names = ("pacv", "pacv-decentralised", "coela", "llamar")
    assert [choose_planner(name).decentralised for name in names] == [False, True, True, False]
