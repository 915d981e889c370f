"""Check each HTTP request that litellm makes for us, and bound the reply while it arrives.

litellm builds many httpx clients, finds credentials in many places, and reads a reply whole. All of its
clients end in `httpx.HTTPTransport`, so that is wrapped. Outside a `RequestGuard`, the wrapper does nothing.
"""

import re
import time
import zlib
from contextlib import closing
from contextvars import ContextVar
from typing import NoReturn

import httpx

from crewplan.planner.llm.failures import TIMED_OUT, Failure
from crewplan.planner.llm.keys import Access

#: For a reply as sent, and again once it is decompressed. The longest real replies are under 1 MB.
MOST_BYTES = 8_000_000
_LONGEST_COMPLAINT = 10_000
_TOO_LARGE = Failure("fail", f"the reply is over the limit of {MOST_BYTES // 10**6} MB. Check the API base")
#: The headers that say nothing of the user. To a server that is not the provider's, no other is sent.
_PLAIN = re.compile(r"host|accept|connection|user-agent|content-(type|length)|anthropic-(version|beta)")
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32

_active: ContextVar["RequestGuard | None"] = ContextVar("guard", default=None)
_send = httpx.HTTPTransport.handle_request


class RequestGuard:
    """Applies `access` and the limits to the requests that this thread makes within a `with` block."""

    def __init__(self, access: Access, timeout_s: float) -> None:
        #: Why a request was stopped. It is kept here because litellm rewrites every exception.
        self.failure: Failure | None = None
        #: The start of an error's body, of which litellm may keep only a part.
        self.complaint = ""
        self._access, self._deadline = access, time.monotonic() + timeout_s

    def __enter__(self) -> None:
        self._token = _active.set(self)

    def __exit__(self, *_: object) -> None:
        _active.reset(self._token)

    def send(self, transport: httpx.HTTPTransport, request: httpx.Request) -> httpx.Response:
        self._check_time()
        # A copy, since OpenAI's client reads its own headers back from the request.
        request = httpx.Request(
            request.method,
            request.url,
            headers=request.headers,
            stream=request.stream,
            extensions=request.extensions,
        )
        self._check_credentials(request)
        request.headers["Accept-Encoding"] = "gzip"
        with closing(_send(transport, request)) as response:
            body = self._decompress(self._read(response), response.headers.get("Content-Encoding", ""))
        self.complaint = body[:_LONGEST_COMPLAINT].decode(errors="replace") if response.is_error else ""
        for name in ("Content-Encoding", "Content-Length", "Transfer-Encoding"):
            response.headers.pop(name, None)
        return httpx.Response(
            response.status_code,
            headers=response.headers,
            stream=httpx.ByteStream(body),
            extensions=response.extensions,
        )

    def _check_credentials(self, request: httpx.Request) -> None:
        access = self._access
        if access.foreign_key and any(_carries(v, access.foreign_key) for v in request.headers.values()):
            self._stop(Failure("stop", "it would be sent OPENAI_API_KEY. Set its own provider's key"))
        if access.only_to is None:
            return
        if _origin(request.url) != _origin(httpx.URL(access.only_to)):
            problem = f"the request was led away from the API base, to {_origin(request.url):.100}"
            self._stop(Failure("stop", f"{problem}. If that is your server, give it as --api-base"))
        for name, value in list(request.headers.items()):
            if not (_PLAIN.fullmatch(name) or _carries(value, access.key)):
                del request.headers[name]

    def _read(self, response: httpx.Response) -> bytes:
        body = bytearray()
        for chunk in response.iter_raw():
            body += chunk
            self._check_time()
            if len(body) > MOST_BYTES:
                self._stop(_TOO_LARGE)
        return bytes(body)

    def _decompress(self, body: bytes, encoding: str) -> bytes:
        if encoding.casefold() in ("", "identity"):
            return body
        try:
            body = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(body, MOST_BYTES + 1)
        except zlib.error:
            self._stop(Failure("retry", "the reply is damaged, or is compressed with other than gzip"))
        if len(body) > MOST_BYTES:
            self._stop(_TOO_LARGE)
        return body

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            self._stop(TIMED_OUT)

    def _stop(self, failure: Failure) -> NoReturn:
        self.failure = failure
        raise httpx.RequestError(failure.text)


def _carries(header: str, key: str | None) -> bool:
    return key in (header, header.partition(" ")[2])


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _handle_request(self: httpx.HTTPTransport, request: httpx.Request) -> httpx.Response:
    guard = _active.get()
    return guard.send(self, request) if guard else _send(self, request)


httpx.HTTPTransport.handle_request = _handle_request  # type: ignore[method-assign]
