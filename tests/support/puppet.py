"""Drives the household simulator by hand, as a planner would."""

from pydantic import TypeAdapter

from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.core.actions import Action
from crewplan.core.goals.goal import Goal
from crewplan.core.setup import Change, PlaceRobot
from crewplan.envs.household.env import Household
from crewplan.envs.household.events import Events
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.rules import RULES
from crewplan.envs.household.setup import set_up


def changes(*entries):
    return TypeAdapter(list[Change]).validate_python(entries)


class Puppet:
    def __init__(
        self, scene="FloorPlan1", setup=(), robots=1, seed=0, omniscient=True, rules="thor", **options
    ):
        options.setdefault("feedback", "reason")
        scene = set_up(load_scene(scene), changes(*setup), rules=rules)
        options.setdefault("vocabulary", RULES[rules])
        starts = [change for change in changes(*setup) if isinstance(change, PlaceRobot)]
        events = Events(scene, changes(*setup), rules=rules)
        self.env = Household(
            scene, robots, seed, omniscient=omniscient, starts=starts, events=events, **options
        )
        self._start()

    def _start(self):
        self.things = {thing.id: thing for thing in self.env.scene.things}
        self.ids = {}
        self._take(*self.env.start())
        self._history = History(self.env.scene, self.env.vocabulary, self.env.period)
        self._history.begin(self.report)

    def _take(self, observations, report):
        self.observations, self.report = observations, report
        self.seen = observations["Alice"]
        self.things.update({thing.id: thing for thing in report.changed})
        self.ids.update({found.name: found.id for found in report.discovered})

    def step(self, *texts):
        actions = dict(zip(self.env.robots, map(Action.parse, texts), strict=False))
        self._take(*self.env.step(actions))
        self._history.add(self.report)
        return self.seen

    def attempt(self, verb, name, *extra):
        """Drive to the object, then act on it."""
        assert self.step(f"NavigateTo({name})").success, self.seen.reason
        return self.step(f"{verb}({', '.join((name, *extra))})")

    def do(self, verb, name, *extra):
        assert self.attempt(verb, name, *extra).success, self.seen.reason

    def carry(self, name, place):
        self.do("PickupObject", name)
        self.do("PutObject", place)

    def meets(self, goal, never=()):
        """Whether the scorer finds the goal met by what has been done."""
        return self.scorer({"goal": goal, "never": never}).progress() == 1

    def scorer(self, whole_goal):
        return GoalScorer(Goal.model_validate(whole_goal), self._history)

    def sighting(self, name):
        return next(each for each in self.seen.seen if each.name == name)

    def __getitem__(self, name):
        """The true state of a named thing."""
        return self.things[self.ids[name]]

    def name_of(self, thing_id):
        return next(name for name, known in self.ids.items() if known == thing_id)
