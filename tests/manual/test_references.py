"""What the manual links to and names exists, and what exists is in the manual."""

import re
import shlex
from pkgutil import resolve_name
from urllib.parse import urlsplit

import pytest
import typer

import crewplan
from crewplan.cli.app import app
from crewplan.episodes.run_folder import RunInfo
from tests.manual.pages import PAGES, ROOT, Page
from tests.manual.reader import NOT_RUN, reason_not_to_run

each_page = pytest.mark.parametrize("page", list(map(Page, PAGES)), ids=lambda page: page.path.name)


def leaves(command):
    below = getattr(command, "commands", None)
    return [leaf for each in below.values() for leaf in leaves(each)] if below else [command]


@pytest.fixture(scope="module")
def parser():
    """The real command line, which does nothing once it has parsed. Prose may leave out an argument."""
    root = typer.main.get_command(app)
    for command in leaves(root):
        command.callback = None
        for parameter in command.params:
            parameter.required = False
    return root


@pytest.fixture(scope="module")
def options(parser):
    parameters = [parameter for command in leaves(parser) for parameter in command.params]
    return {name for each in parameters for name in each.opts + each.secondary_opts if name.startswith("--")}


def commands_of(page):
    return [command for block in page.blocks for command in block.commands]


@each_page
def test_links_lead_somewhere(page):
    for link in map(urlsplit, page.links):
        if not link.scheme:
            target = page.path.parent / link.path if link.path else page.path
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in Page(target).anchors, link.geturl()


def test_the_readme_links_to_every_page():
    linked = {ROOT / urlsplit(link).path for link in Page(ROOT / "README.md").links}
    assert set(PAGES) - linked == {ROOT / "README.md"}


@each_page
def test_commands_parse(page, parser, options):
    """In prose, a word in capitals stands for a value, and square brackets mark what may be left out."""
    in_prose = [shlex.split(re.sub(r"\b[A-Z]+\b|\[(--.*?)\]", _filled, code)) for code in page.code
                if code.startswith("crewplan ")]  # fmt: skip
    for words in [*in_prose, *(command.words for command in commands_of(page))]:
        if words[0] == "crewplan" and words[1:] not in (["memory"], ["--help"]):
            parser.main(words[1:], "crewplan", standalone_mode=False)
    named = {name for code in page.code if code.startswith("--") for name in re.findall(r"--[\w-]+", code)}
    assert named <= options | {"--help", "--quick", "--write"}  # The last two are of scripts.figures.


def _filled(match):
    return re.sub(r"\b[A-Z]+\b", "1", match[1] or match[0])


@each_page
def test_paths_and_python_names_exist(page):
    for text in [*page.code, *(command.text for command in commands_of(page))]:
        for path in re.findall(r"(?<![\w/.$-])(?:crewplan|configs|scripts|tests)/[\w./-]*", text):
            is_inspect_task = path == "crewplan/robots"  # tests/trainers runs it by this name.
            assert (ROOT / path).exists() or re.search("[A-Z]{2}", path) or is_inspect_task, path
        for module in re.findall(r"-m (scripts[\w.]+)", text):
            assert any(ROOT.glob(module.replace(".", "/") + "*")), module
    for code in page.code:
        if name := re.match(r"crewplan(\.\w+)+", code):
            resolve_name(name[0])


@each_page
def test_each_file_shown_is_used(page):
    for index, block in enumerate(page.blocks):
        if block.file_name:
            module = block.file_name.removesuffix(".py")
            later = "".join(each.text for each in page.blocks[index + 1 :])
            assert block.file_name in later or f"from {module} import" in later, block.file_name


@pytest.mark.parametrize(
    "text",
    [
        "[gone](gone.md)",
        "[here](#gone)",
        "`crewplan run --wide`",
        "`crewplan bench SUITE --robots two`",
        "`--wide`",
        "`crewplan.walk()`",
        "`crewplan/core/gone.py`",
        "```yaml\n# unused.yaml\n```",
    ],
)
def test_a_broken_reference_fails(tmp_path, parser, options, text):
    (tmp_path / "page.md").write_text(text)
    page = Page(tmp_path / "page.md")
    with pytest.raises(Exception, match=r"gone|wide|integer|walk|unused"):
        test_links_lead_somewhere(page)
        test_commands_parse(page, parser, options)
        test_paths_and_python_names_exist(page)
        test_each_file_shown_is_used(page)


def test_every_option_is_described(options):
    manual = "".join(path.read_text(encoding="utf-8") for path in PAGES)
    assert options - set(re.findall(r"--[\w-]+", manual)) == set()


def test_every_stored_field_is_described():
    described = Page(ROOT / "docs" / "formats.md").code
    models = crewplan.Result, crewplan.EpisodeRecord, RunInfo
    assert [name for model in models for name in model.model_fields if name not in described] == []


def test_every_reason_not_to_run_is_still_needed():
    given = {reason_not_to_run(command) for path in PAGES for command in commands_of(Page(path))}
    assert given >= set(NOT_RUN.values())
