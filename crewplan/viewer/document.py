"""One HTML file that holds a page's scripts, styles and data, and asks nothing of a network."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from string import Template

_WEB = Path(__file__).with_name("web")


def document(title: str, data: object, scripts: Iterable[str] = (), *, live: bool = False) -> str:
    """Build a page that runs `scripts`, and then hands `data` to `web/main.js`.

    A `live` page hands it to `web/chat/main.js`, and may call the server that it came from.
    """
    return Template((_WEB / "page.html").read_text(encoding="utf-8")).substitute(
        title=escape(title),
        main="chat/main.js" if live else "main.js",
        connect="'self'" if live else "'none'",
        style="\n".join(text for _, text in _sources("*.css")),
        modules=json.dumps({"imports": {name: _module(name, text) for name, text in _sources("*.js")}}),
        data=embedded(data),
        scripts="".join(f"<script>{script}</script>\n" for script in scripts),
    )


def embedded(data: object) -> str:
    """JSON with no "<" left in it, so that no text can close the element that it stands in."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _sources(pattern: str) -> Iterator[tuple[str, str]]:
    for path in sorted(_WEB.rglob(pattern)):
        yield path.relative_to(_WEB).as_posix(), path.read_text(encoding="utf-8")


def _module(name: str, text: str) -> str:
    """Encode a module as a data URL for the import map, since browsers import none from disk."""
    named = f"{text}\n//# sourceURL={name}"
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(named.encode()).decode()}"
