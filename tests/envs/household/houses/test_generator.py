from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crewplan.core.actions import Action
from crewplan.core.errors import InputError
from crewplan.envs.household.driving import reaching_cells
from crewplan.envs.household.env import Household
from crewplan.envs.household.scenes.files import checked
from crewplan.envs.household.scenes.houses.generator import generate
from crewplan.envs.household.scenes.library import find_scene
from crewplan.envs.household.sensing.vision import Vision
from crewplan.envs.household.state import HouseholdState


@settings(max_examples=5)
@given(st.integers(1, 12), st.integers(0, 2**63 - 1))
def test_every_house_is_sound_and_all_in_it_can_be_reached(rooms, seed):
    house = checked(find_scene(f"House{rooms}-{seed}"))
    assert len(house.rooms) == rooms
    assert Counter(t.kind for t in house.things) == Counter(t.kind for t in generate(rooms, 0).things)
    world = HouseholdState(house, None)
    for thing in house.things[1:]:
        assert reaching_cells(world.vision.distances_to(thing.id, world.room.floor.cells)).any(), thing.id


def test_a_name_fixes_a_house():
    assert find_scene(" house3-017") == generate.__wrapped__(3, 17)
    assert find_scene("House3-18").floor != find_scene("House3-17").floor


@pytest.mark.parametrize("name", ["House0", "House13-1"])
def test_the_number_of_rooms_is_limited(name):
    with pytest.raises(InputError, match="1 to 12 rooms"):
        find_scene(name)


def test_a_large_house_holds_32_robots_and_a_small_one_says_how_many():
    observations, _ = Household(find_scene("House12-0"), 32, seed=0).start()
    assert len({observation.position for observation in observations.values()}) == 32
    with pytest.raises(InputError, match=r"holds \d+"):
        Household(find_scene("House2-0"), 32, seed=0)


def test_a_look_round_goes_into_every_room():
    house = find_scene("House5-1")
    env = Household(house, 2, seed=0)
    observations, _ = env.start()
    found = set()
    for _ in range(12):
        observations, _ = env.step(dict.fromkeys(env.robots, Action("Explore")))
        found |= {thing.name for seen in observations.values() for thing in seen.seen}
        if not observations["Alice"].unexplored:
            break
    assert not observations["Alice"].unexplored
    assert sum(name.startswith("LightSwitch") for name in found) == 5


def test_sight_that_is_kept_up_to_date_equals_sight_worked_out_afresh():
    world = HouseholdState(find_scene("House2-0"), None)
    cells = world.room.floor.cells[::9]
    views = np.column_stack((cells, np.full((len(cells), 2), np.nan)))
    for verb, kind in [
        ("OpenObject", "Fridge"), ("PickupObject", "Spoon"), ("PutObject", "Mug"), ("PickupObject", "Mug"),
        ("PutObject", "Fridge"), ("CloseObject", "Fridge"), ("SliceObject", "Bread"),
    ]:  # fmt: skip
        world.act("Alice", (1, 1), verb, next(t for t in world.things.values() if t.kind == kind))
        afresh = Vision(world.room, world.things)
        assert world.vision.first_sights(views) == afresh.first_sights(views)
        assert world.vision.within(1.5, cells) == afresh.within(1.5, cells)
