import json

import pytest

from crewplan.core.errors import InputError
from crewplan.envs.rescue.library import built_in_name, read_layout
from tests.support.rescue import YARD

FIRE, POND = YARD["fires"][0], YARD["reservoirs"][0]


def read(folder, **changes):
    """Each key is written on a line of its own."""
    lines = (f"{key}: {json.dumps(value)}" for key, value in (YARD | changes).items())
    (folder / "yard.yaml").write_text("\n".join(lines))
    return read_layout(folder / "yard.yaml")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"reservoirs": []},
            r":5: fires\[0\].supply: the scene cannot be won: there is no Water for BarnFire",
        ),
        ({"reservoirs": [POND | {"stock": 0}]}, "no Water for BarnFire"),
        ({"walls": [[15, 0, 1, 12]]}, r":3: deposit.at: the scene cannot be won: no way leads to Clinic"),
        ({"walls": [[9, 3, 3, 1]]}, r":5: fires\[0\].at: a wall runs through BarnFire"),
        ({"walls": [[20, 0, 9, 1]]}, r":8: walls\[0\]: .* off the map"),
        ({"fires": [FIRE | {"supply": "Foam"}]}, r":5: fires\[0\].supply: should be 'Sand' or 'Water'"),
        ({"fires": [FIRE | {"at": [23, 2]}]}, "part of BarnFire is off the map"),
        ({"people": [{"name": "Ana Lee", "at": [3, 3]}]}, r":6: people\[0\].name: .* one word"),
        ({"people": [{"name": "pond", "at": [3, 3]}]}, "pond is also the name of"),
        ({"people": [{"name": "Ana", "at": [1, 0]}]}, "Ana is on the same cell as Pond"),
        ({"starts": [[0, 1], [24, 1]]}, r":7: starts\[1\]: Bob's start is off the map"),
        ({"rules": {"like": "hard", "sped": 3}}, ":2: rules.sped: unknown key. Nearest: speed"),
        ({"rules": "easy"}, ":2: rules: should be 'published' or 'hard'"),
        ({"size": [5000, 5000]}, r":1: size\[0\]: .* 200"),
        ({"fires": [], "people": []}, "nothing to do"),
    ],
)
def test_a_fault_is_named_by_line_and_field(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, **changes)


def test_settings_override_their_preset_and_letter_case_is_free(tmp_path):
    layout = read(tmp_path, rules={"like": "Hard", "speed": 2}, fires=[FIRE | {"supply": "water"}])
    assert (layout.name, layout.rules.speed, layout.rules.carry) == ("yard", 2, "together")
    assert layout.fires[0].supply == "Water"


def test_built_in_scenes_have_several_spellings():
    assert {built_in_name(name) for name in ("3", "scene 3", "rescue3", "SAR-3")} == {"Rescue3"}
    with pytest.raises(InputError, match="Nearest: Rescue"):
        built_in_name("Rescue9")
