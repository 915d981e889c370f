import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crewplan.core.errors import InputError
from crewplan.core.files import MAX_BYTES, Document, FileModel, read_yaml


class Lamp(FileModel):
    name: str
    state: str = "off"
    watts: int = 40


class Room(FileModel):
    lamps: list[Lamp]


ROOM = "lamps:\n  - name: café\n    state: on\n  - {name: 7, watts: 060}\n"
EXPECTED = Room(lamps=[Lamp(name="café", state="on"), Lamp(name="7", watts=60)])


def write(folder, content):
    path = folder / "room.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    "content",
    [
        ROOM,
        ROOM.replace("\n", "\r\n").encode("utf-8-sig"),
        ROOM.encode("utf-16"),
        f"---\n# lamps\n{ROOM}...\n",
        json.dumps(EXPECTED.model_dump(), indent="\t"),
        "lamps:\n  - &first {name: café, state: on}\n  - {<<: *first, name: 7, state: off, watts: 60}",
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, content):
    assert read_yaml(write(tmp_path, content), Room) == EXPECTED


def test_an_emoji_that_json_escaped_is_whole(tmp_path):
    assert read_yaml(write(tmp_path, json.dumps({"name": "💡"})), Lamp).name == "💡"


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("lamps:\n  - name: a\n    watts: None", r":3: lamps\[0\].watts: .*integer.*'None'"),
        ("lamps:\n  - state: on\n    nmae: a", r":3: lamps\[0\].nmae: unknown key. Nearest: name"),
        ("lamps:\n  - name: a\n  - state: on", r":3: lamps\[1\]: the key 'name' is missing"),
        ("lamps: []\nlamps: []", r':2: .*duplicate key "lamps"'),
        ("lamps:\n\t- name: a", ":2: .*tab"),
        ("lamps:\n  - name: a: b", ":2: .*quote"),
        ("lamps: [\n  {name: a}\n", "from line 1"),
        ("- a", ":1: should be a mapping"),
        ("# nothing\n", "empty"),
        ("lamps: 2027-13-45", "quote it"),
        ("lamps: !!python/name:os.getcwd", ":1: not valid YAML"),
        (ROOM.encode("cp1252"), "UTF-8"),
        pytest.param("[" * 5000, "limit of 32 levels", id="deep"),
        pytest.param(LAUGHS, "aliases", id="aliases"),
        ("lamps: &loop [*loop]", "aliases"),
        pytest.param("#" * (MAX_BYTES + 1), "limit of 2 MB", id="large"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, message):
    with pytest.raises(InputError, match=f"room.yaml.*{message}"):
        read_yaml(write(tmp_path, content), Room)


def test_a_missing_file_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_yaml(tmp_path / "absent.yaml", Room)


def test_a_later_check_names_its_line(tmp_path):
    document = Document.read(write(tmp_path, ROOM))
    with (
        pytest.raises(InputError, match=r":4: lamps\[1\].watts: too bright"),
        document.at("lamps", 1, "watts"),
    ):
        raise InputError("too bright")


@given(st.integers(0, len(ROOM)), st.text("{}[]:,-&*!?|>'\"#%\n\t a1", max_size=4))
def test_a_slip_of_the_keys_never_crashes(tmp_path_factory, index, slip):
    path = write(tmp_path_factory.getbasetemp(), ROOM[:index] + slip + ROOM[index:])
    try:
        assert isinstance(read_yaml(path, Room), Room)
    except InputError as error:
        assert str(error).startswith(str(path))


def test_a_misspelt_key_with_no_sibling_gets_the_right_suggestion(tmp_path):
    class Home(FileModel):
        address: str = ""
        lamp: Lamp

    with pytest.raises(InputError, match=r"lamp\.nmae: unknown key\. Nearest: name"):
        read_yaml(write(tmp_path, "lamp: {nmae: a}"), Home)
