"""Small rescue scenes, and a way to step them with text."""

from crewplan.core.actions import Action
from crewplan.envs.rescue.env import Rescue
from crewplan.envs.rescue.layout import RescueLayout

#: Alice and Bob start beside the pond and Ana. The fire's one source is at (10, 3) for every seed.
YARD = {
    "size": [24, 12],
    "rules": "hard",
    "deposit": {"name": "Clinic", "at": [20, 10]},
    "reservoirs": [{"name": "Pond", "at": [1, 0], "supply": "Water", "stock": 7}],
    "fires": [{"name": "BarnFire", "at": [9, 2], "size": [2, 2], "supply": "Water"}],
    "people": [{"name": "Ana", "at": [1, 2]}],
    "starts": [[0, 1], [2, 1], [5, 9]],
}

#: The vocabulary under the published rules.
RESCUE = Rescue(RescueLayout.model_validate(YARD | {"rules": "published"}), 2, 0).vocabulary


class Game:
    def __init__(self, layout=None, robots=2, seed=0, **changes):
        layout = layout or RescueLayout.model_validate(YARD | changes)
        self.env = Rescue(layout, robots, seed, feedback="reason")
        self.things = {thing.id: thing for thing in self.env.scene.things}
        self.seen = list(self.env.start()[0].values())

    def step(self, *actions, times=1):
        """Returns the observations, in the team's order."""
        for _ in range(times):
            chosen = {
                robot: Action.parse(str(text)) for robot, text in zip(self.env.robots, actions, strict=False)
            }
            observations, self.report = self.env.step(chosen)
            self.things.update((thing.id, thing) for thing in self.report.changed)
        self.seen = list(observations.values())
        return self.seen

    def flames(self, fire="BarnFire"):
        return {(x, y): level for x, y, level in self.things[fire].details["burning"]}

    @property
    def known(self):
        return {each.name for each in self.seen[0].seen}

    @property
    def won(self):
        things = self.things.values()
        return not any(
            each.details.get("burning") or (each.kind == "Person" and not each.place) for each in things
        )
