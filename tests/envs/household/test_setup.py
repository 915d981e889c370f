import pytest

from crewplan.core.errors import InputError
from tests.support.puppet import Puppet


def test_changes_apply_in_order_and_have_their_effects():
    kitchen = Puppet(
        setup=[
            {"move": "apple", "to": "BOWL"},
            {"move": "Bowl", "to": "Fridge"},
            {"move": "Mug", "to": "Floor", "at": [1.25, 0.5]},
            {"set": "Bread", "to": "Sliced"},
        ]
    )
    assert kitchen["Apple_1"].place == kitchen["Bowl_1"].id
    assert "cold" in kitchen["Apple_1"].states
    assert (kitchen["Mug_1"].box.ground, kitchen["Mug_1"].box.bottom) == (
        (1.25, 0.5),
        pytest.approx(0, abs=0.01),
    )
    assert kitchen["BreadSliced_1"].cut_from == kitchen["Bread_1"].id


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"set": "Mugg", "to": "dirty"}, "Nearest: Mug"),
        ({"set": "Sofa", "to": "dirty"}, "FloorPlan1 has no Sofa"),
        ({"set": "Apple", "to": "open"}, "cannot be open"),
        ({"move": "Fridge", "to": "Floor"}, "cannot be moved"),
        ({"move": "Mug", "to": "Apple"}, "cannot hold"),
        ({"move": "Mug", "to": "Mug"}, "cannot hold"),
        ({"move": "Mug", "to": "Floor", "at": [40, 0]}, "outside FloorPlan1"),
    ],
)
def test_a_bad_change_names_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        Puppet(setup=[change])


def test_objects_can_be_added_and_removed():
    added = [
        {"add": "mug", "to": "Fridge"},
        {"add": "Mug", "to": "CounterTop"},
        {"add": "Pillow", "to": "Floor"},
    ]
    kitchen = Puppet(setup=[{"move": "Apple", "to": "Bowl"}, {"remove": "Bowl"}, {"remove": "Mug"}, *added])
    kinds = [thing.kind for thing in kitchen.things.values()]
    assert (kinds.count("Mug"), kinds.count("Pillow"), kinds.count("Bowl")) == (2, 1, 0)
    assert kitchen.things["Mug|added_1"].states == {"clean", "empty", "cold"}
    assert kitchen.things[kitchen["Apple_1"].place].kind == "CounterTop"
    kitchen.carry(kitchen.name_of("Mug|added_2"), "SinkBasin_1")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"add": "Banana", "to": "Fridge"}, "unknown type 'Banana'"),
        ({"add": "Sofa", "to": "Floor"}, "Sofa cannot be added"),
        ({"add": "BreadSliced", "to": "Fridge"}, "Add Bread, and set it to sliced"),
        ({"add": "Mug", "to": "Apple"}, "Apple cannot hold Mug"),
        ({"remove": "Fridge"}, "Fridge cannot be removed"),
    ],
)
def test_what_cannot_be_added_or_removed_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        Puppet(setup=[change])
