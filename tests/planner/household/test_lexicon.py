import pytest

from crewplan.core.things import CONTAINERS
from crewplan.envs.household.kinds import KINDS
from crewplan.planner.household.search.lexicon import hiding_places, usual_places


def test_every_portable_type_and_no_other_has_receptacles_to_go_to():
    for kind, abilities in KINDS.items():
        assert bool(usual_places(kind)) == ("pickup" in abilities), kind
        assert all("receptacle" in KINDS[place] for place in usual_places(kind)), kind


def test_things_hide_only_in_what_closes():
    assert {place for kind in KINDS for place in hiding_places(kind)} <= CONTAINERS


@pytest.mark.parametrize(
    ("kind", "place", "hiding"),
    [("Egg", "Fridge", ("Fridge",)), ("Fork", "Drawer", ("Drawer",)), ("Book", "Shelf", ())],
)
def test_the_likeliest_place_comes_first(kind, place, hiding):
    assert usual_places(kind)[0] == place
    assert hiding_places(kind) == hiding
