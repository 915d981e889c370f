import numpy as np
import pytest
from scipy.spatial.distance import pdist

from crewplan.core.errors import InputError
from crewplan.envs.household.pack import load_scene, scene_names
from crewplan.envs.motion.placement import capacity, place_robots
from crewplan.geometry.floor import Floor


def test_every_room_holds_what_it_says_and_every_kitchen_five():
    for name in scene_names():
        scene = load_scene(name)
        floor = Floor(scene.floor)
        assert capacity(floor) >= (5 if int(name.removeprefix("FloorPlan")) < 100 else 2), name
        for seed in range(3):
            places = floor.cells[
                place_robots(floor, capacity(floor), scene.start, np.random.default_rng(seed))
            ]
            assert pdist(places).min() >= 0.5
            assert np.hypot(*(places[0] - scene.start)) == np.hypot(*(floor.cells - scene.start).T).min()


def test_the_seed_fixes_the_places():
    scene = load_scene("FloorPlan1")
    floor = Floor(scene.floor)
    first, again, other = (place_robots(floor, 4, scene.start, np.random.default_rng(s)) for s in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize(
    ("count", "message"), [(8, r"this room holds [2-5]\b"), (0, "1 to 32"), (33, "1 to 32")]
)
def test_a_team_that_does_not_fit_is_refused(count, message):
    scene = load_scene("FloorPlan420")
    with pytest.raises(InputError, match=message):
        place_robots(Floor(scene.floor), count, scene.start, np.random.default_rng(0))
