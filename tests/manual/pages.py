"""The manual's pages, as the blocks, inline code, links and anchors that a Markdown parser finds in them."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


@dataclass(frozen=True)
class Command:
    text: str
    #: What a `console` block shows under it.
    output: str | None

    @property
    def words(self):
        """Without its comment, and without `uv run`, since the tests are in that environment already."""
        return shlex.split(re.sub(r"^uv run( --dev| --(group|extra) \w+)* ", "", self.text), comments=True)

    @property
    def exit_code(self):
        said = re.search(r"#.*exits with (\d+)", self.text)
        return int(said[1]) if said else 0


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    line: int

    @property
    def file_name(self):
        """A block that starts with the comment `# NAME.EXT`, after any `#!` line, is that file."""
        named = re.match(r"(?:#!.*\n)?# ([\w-]+\.\w+)\n", self.text)
        return named and named[1]

    @property
    def commands(self):
        text = re.sub(r"\\\n\s*", "", self.text)
        if self.language == "console":
            return [Command(*part.split("\n", 1)) for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]]
        lines = text.splitlines() if self.language == "sh" else []
        return [Command(line, None) for line in lines if line and not line.startswith("#")]


class Page:
    def __init__(self, path):
        self.path = path
        self.blocks, self.code, self.links, self.anchors = [], [], [], []
        tokens = MarkdownIt().enable("table").parse(path.read_text(encoding="utf-8"))
        for before, token in zip([None, *tokens], tokens, strict=False):
            if token.type in ("fence", "code_block"):
                self.blocks.append(Block(token.info, token.content, token.map[0] + 1))
            elif token.type == "inline":
                if before.type == "heading_open":
                    self._add_anchor(token.content)
                self.code += [part.content for part in token.children if part.type == "code_inline"]
                self.links += filter(
                    None, (part.attrGet("href") or part.attrGet("src") for part in token.children)
                )

    def _add_anchor(self, heading):
        """As GitHub spells it. A heading that comes again gets a number."""
        anchor = plain = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in self.anchors:
            repeats += 1
            anchor = f"{plain}-{repeats}"
        self.anchors.append(anchor)
