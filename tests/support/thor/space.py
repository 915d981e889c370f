"""The stand-in's room: where an agent fits, and what it sees."""

import numpy as np

from crewplan.core.things import supports
from crewplan.envs.household.effects import settle
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.room import room_of
from crewplan.envs.household.sensing.vision import Vision
from crewplan.geometry.sight import ground_distances, pack_boxes

HEIGHT = 0.901
#: Unity measures 1.5 m to points inside an object, which comes to less from its box.
VISIBLE_WITHIN = 1.4
#: A fridge's door covers the floor this far from it.
SWING = 0.65


def point(x, y, z):
    return {"x": x, "y": y, "z": z}


class Agent:
    def __init__(self, position):
        #: x, z, rotation and horizon.
        self.view = (*position, 0, 0)
        self.standing = True
        self.result = {"lastActionSuccess": True, "errorMessage": "", "errorCode": None, "actionReturn": None}


class Space:
    def __init__(self, name):
        self.scene = load_scene(name)
        self._room = room_of(self.scene)
        self.cells = self._room.floor.cells
        self.update(settle({thing.id: thing for thing in self.scene.things}))

    def update(self, things):
        self.things, self._vision, self._sights = things, None, {}

    def sight(self, view):
        """The ids of what is drawn, and of what is `visible`."""
        if view not in self._sights:
            self._vision = self._vision or Vision(self._room, self.things)
            drawn = self._vision.first_sights(np.array([view], float))
            near = self._vision.within(VISIBLE_WITHIN, np.array([view[:2]], float))[0]
            self._sights[view] = list(drawn), drawn.keys() & set(near)
        return self._sights[view]

    def test_of(self, key):
        """A function that picks the angles at which the object is `visible` from a place."""
        chain = self.things[key], *supports(self.things[key], self.things)
        vision = Vision(self._room, {thing.id: thing for thing in chain})

        def usable(x, z, angles):
            if vision.distances_to(key, np.array([(x, z)], float))[0] > VISIBLE_WITHIN:
                return []
            return [each for each in angles if key in vision.first_sights(np.array([(x, z, *each)], float))]

        return usable

    def in_swing(self, thing, places):
        if thing.kind != "Fridge":
            return np.zeros(len(places), bool)
        return ground_distances(places, pack_boxes(thing.shape)).min(axis=1) < SWING

    def open_cells(self):
        free = np.ones(len(self.cells), bool)
        for thing in self.things.values():
            if "open" in thing.states:
                free &= ~self.in_swing(thing, self.cells)
        return self.cells[free]
