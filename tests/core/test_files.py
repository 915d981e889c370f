import json
from pathlib import Path
from typing import Annotated

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from crewplan.core import parsing
from crewplan.core.errors import InputError
from crewplan.core.files import MAX_BYTES, Document, FileModel, OneOrMore, check_arguments, locate


class Lamp(FileModel):
    name: str
    state: str = "off"
    watts: int = 40
    dims: bool = False


class Room(FileModel):
    lamps: Annotated[list[Lamp], OneOrMore]
    tags: Annotated[list[str], OneOrMore] = []


ROOM = "lamps:\n  - name: café\n    state: on\n  - {name: 7, watts: 060}\n"
EXPECTED = Room(lamps=[Lamp(name="café", state="on"), Lamp(name="7", watts=60)])


def read_yaml(path, model):
    return Document.read(path).parse(model)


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
        f"{ROOM}---\n",
        ROOM.replace(" ", "\xa0"),
        ROOM.replace("é", "e\u0301"),
        ROOM.replace(": ", ":\t"),
        json.dumps(EXPECTED.model_dump(), indent="\t"),
        "lamps:\n  - &first {name: café, state: on}\n  - {<<: *first, name: 7, state: off, watts: 60}",
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, content):
    assert read_yaml(write(tmp_path, content), Room) == EXPECTED


def test_an_emoji_that_json_escaped_is_whole(tmp_path):
    assert read_yaml(write(tmp_path, json.dumps({"name": "💡"})), Lamp).name == "💡"


@pytest.mark.parametrize(
    "name", ["007", "1.10", "1.5", "1e3", "0x1F", "1_000", "-0", "2027-13-45", "true", "no"]
)
def test_a_name_stays_as_it_was_typed(tmp_path, name):
    assert read_yaml(write(tmp_path, f"name: {name}"), Lamp).name == name


@pytest.mark.parametrize(
    ("word", "flag"), [("true", True), ("Yes", True), ("on", True), ("FALSE", False), ("off", False)]
)
def test_a_flag_may_be_any_of_the_usual_words(tmp_path, word, flag):
    assert read_yaml(write(tmp_path, f"name: a\ndims: {word}"), Lamp).dims is flag


def test_one_value_stands_for_a_list(tmp_path):
    room = read_yaml(write(tmp_path, "lamps: {name: a}\ntags: f(x, y)"), Room)
    assert room == Room(lamps=[Lamp(name="a")], tags=["f(x, y)"])


def test_the_first_of_several_merged_mappings_wins_and_keeps_its_lines(tmp_path):
    document = Document.read(write(tmp_path, "a: &a {x: 1}\nb: &b {x: 2, y: 2}\nc: {z: 3, <<: [*a, *b]}"))
    assert document.data["c"] == {"x": 1, "y": 2, "z": 3}
    assert ":2: c.y: odd" in str(document.error(("c", "y"), "odd"))


_WORDS = st.text("ab :#-'\"\n{,é💡", min_size=1).map(lambda text: f"w{text}w")
_DATA = st.recursive(
    _WORDS | st.integers(-999, 999) | st.none(),
    lambda inner: st.lists(inner) | st.dictionaries(_WORDS, inner),
    max_leaves=10,
)


@given(st.lists(_DATA))
def test_what_other_programs_write_reads_back(data):
    for text in (json.dumps(data), yaml.safe_dump(data * 2), yaml.safe_dump(data, allow_unicode=True)):
        assert parsing.parse_yaml(text.encode())[0] == yaml.safe_load(text.replace("\\ud83d\\udca1", "💡"))


def test_paths_are_taken_as_people_type_them(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ana")
    assert locate("~/a.yaml", Path("here")) == Path("/home/ana/a.yaml")
    assert locate("rooms\\a.json", Path("here")) == Path("here/rooms/a.json")
    assert locate("~no-such-user/a.yaml") == Path("~no-such-user/a.yaml")


def test_an_argument_is_held_to_the_same_rules():
    with pytest.raises(
        InputError, match=r"^watts: should be a whole number, .* no unit or comma \(found '5 W'"
    ):
        check_arguments(Lamp, name="a", watts="5 W")


@pytest.mark.parametrize("entry", ["- a\n", "0,"])
def test_too_many_values_are_refused(tmp_path, entry):
    with pytest.raises(InputError, match="past the limit of 4,000,000 lines and commas"):
        Document.read(write(tmp_path, entry * 4_000_001))


STAIRS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(40))
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("lamps:\n  - name: a\n    watts: None", r":3: lamps\[0\].watts: .*whole number.*'None'"),
        ("lamps:\n  - state: on\n    nmae: a", r":3: lamps\[0\].nmae: unknown key. Nearest: name"),
        ("lamps:\n  - name: a\n  - state: on", r":3: lamps\[1\]: the key 'name' is missing"),
        ("lamps: []\nlamps: []", r':2: .*duplicate key "lamps"'),
        ("lamps:\n\t- name: a", ":2: .*tab"),
        ("lamps:\n  - name: a: b", ":2: .*quote"),
        ("lamps: [\n  {name: a}\n", "from line 1"),
        ("- a", ":1: should be a mapping"),
        ("# nothing\n", "empty"),
        ("lamps: !!python/name:os.getcwd", ":1: .*needs quotes"),
        ("lamps: []\ntags:\n  - ! paid", ":3: .*needs quotes"),
        ("lamps: {name: a, watts: true}", r"lamps.watts: should be a whole number \(found 'true'"),
        ("lamps: {name: a, watts: 1,5}", "write 1.5, not 1,5"),
        ("lamps: {name: red, or blue}", "a comma ends a value"),
        ("lamps: {name: a, watts:5}", "a space after the colon"),
        ("lamps: []\ntags:red\nmore: 1", ":2: .*a space after the colon"),
        ("fleet: []\noperation: []", "for another command\\? This one takes lamps, tags"),
        ("lamps: []\ntags: red, blue", r":2: tags: .*in brackets: \[red, blue\]"),
        ("lamps:\n  name: \u201ca\u201d", ":2: .*curly quote"),
        ('lamps: []\ntags: "C:\\Users\\me"', ":2: .*write / in a path"),
        ("```yaml\nlamps: []\n```", ":1: .*Markdown"),
        ('{\n  // mine\n  "lamps": []\n}', "start a comment with #"),
        ("lamps: []\n---\nlamps: []", ":2: a second document"),
        ("{3: a, '3': b}", 'duplicate key "3"'),
        ("lamps: {<<: 3}", "<< takes a mapping"),
        ("lamps:\n  name: a\0", ":2: .*control character"),
        pytest.param(STAIRS, "limit of 32 levels", id="deep by aliases"),
        pytest.param(f"a: &a {'x' * 10**6}\nb: [{'*a, ' * 9}]", "limit of 5 MB", id="long alias"),
        (ROOM.encode("cp1252"), "UTF-8"),
        pytest.param("[" * 5000, "limit of 32 levels", id="deep"),
        pytest.param(LAUGHS, "aliases", id="aliases"),
        ("lamps: &loop [*loop]", "no whole &loop"),
        pytest.param("#" * (MAX_BYTES + 1), "limit of 20 MB", id="large"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, message):
    with pytest.raises(InputError, match=f"room.yaml.*{message}"):
        read_yaml(write(tmp_path, content), Room)


@pytest.mark.parametrize(
    ("name", "cause"), [("absent.yaml", "No such file"), (".", "Is a directory"), ("\0", "null")]
)
def test_what_is_no_file_is_bad_input(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_yaml(tmp_path / name, Room)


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
