"""Serve a talk's page on loopback. Every path begins with a secret, so only that page is answered."""

import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from pydantic_core import from_json, to_json

from crewplan.core.errors import InputError
from crewplan.core.files import FileModel, check_data
from crewplan.episodes.crew.talk import LONGEST_LINE, Talk
from crewplan.episodes.crew.transcript import Cursor
from crewplan.viewer.document import document

LARGEST_REQUEST = 16_384
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Request(FileModel):
    """The body of a POST. Each path reads its own fields."""

    cursor: Cursor = Cursor()
    text: str = ""
    robot: str | None = None
    verb: str = ""
    name: str = ""


class _Server(ThreadingHTTPServer):
    def __init__(self, talk: Talk, port: int, speed: float) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.talk, self.token = talk, secrets.token_urlsafe(24)
        self.hosts = [f"{name}:{self.server_port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]
        crew = talk.crew
        data = {"speed": speed, "longest": LONGEST_LINE, "model": crew.model and crew.model.label}
        self.page = document(f"Chat in {crew.settings.case.scene}", data, live=True).encode()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # As when a page is closed or reloaded.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    #: For a client that stalls in the middle of its request.
    timeout = 10
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self._own_path(needs_origin=False) == "":
            self._send(HTTPStatus.OK, self.server.page, "text/html")
        else:
            self._send(HTTPStatus.FORBIDDEN, b"Open the address that crewplan chat printed.")

    def do_POST(self) -> None:
        path, length = self._own_path(needs_origin=True), self.headers.get("Content-Length", "")
        if path is None:
            self._send(HTTPStatus.FORBIDDEN, b"this server answers only its own page")
        elif not (length.isdecimal() and len(length) < 10 and int(length) <= LARGEST_REQUEST):
            limit = f"a request must state its length, of at most {LARGEST_REQUEST:,} bytes"
            self._send(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit.encode())
        else:
            try:
                answer = self._answer(path, _parse(self.rfile.read(int(length))))
                self._send(HTTPStatus.OK, to_json(answer), "application/json")
            except InputError as error:
                self._send(HTTPStatus.BAD_REQUEST, str(error).encode(errors="replace"))

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each request would fill the terminal, and would show the secret."""

    def _answer(self, path: str, request: _Request) -> object:
        talk = self.server.talk
        match path:
            case "news":
                return talk.transcript.since(request.cursor)
            case "say":
                talk.say(request.text)
            case "take":
                talk.take_over(request.robot)
            case "steer":
                talk.steer(request.verb, request.name)
            case _:
                raise InputError("there is no such path")
        return None

    def _own_path(self, needs_origin: bool) -> str | None:
        """Return the path after the secret, or None for a request from anywhere but the page."""
        host, origin = self.headers.get("Host"), self.headers.get("Origin")
        if host not in self.server.hosts or ((origin or needs_origin) and origin != f"http://{host}"):
            return None
        token, slash, path = self.path.removeprefix("/").partition("/")
        return path if slash and secrets.compare_digest(token.encode(), self.server.token.encode()) else None

    def _send(self, status: HTTPStatus, body: bytes, kind: str = "text/plain") -> None:
        self.send_response(status)
        sized = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | sized).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


def _parse(body: bytes) -> _Request:
    try:
        data = from_json(body)
    except ValueError:
        raise InputError("the request is not JSON") from None
    return check_data(_Request, data)


@contextmanager
def serving(talk: Talk, port: int, speed: float) -> Iterator[str]:
    """Yield the page's address."""
    try:
        server = _Server(talk, port, speed)
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}. Give another --port") from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield f"http://{server.hosts[0]}/{server.token}/"
        finally:
            server.shutdown()
