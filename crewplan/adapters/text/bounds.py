"""The limits that OpenEnv's server leaves out, as ASGI middleware."""

import asyncio
import ipaddress
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

LARGEST_REQUEST = 256 * 1024

_Message = MutableMapping[str, Any]
_Receive = Callable[[], Awaitable[_Message]]
_Send = Callable[[_Message], Awaitable[None]]


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    return False


@dataclass(frozen=True)
class Bounded:
    """Refuse large requests and those of other sites' pages, and drop an idle WebSocket."""

    app: Callable[[_Message, _Receive, _Send], Awaitable[None]]
    idle_s: float
    loopback: bool

    async def __call__(self, scope: _Message, receive: _Receive, send: _Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif refusal := self._refusal({key: value.decode("latin-1") for key, value in scope["headers"]}):
            await _refuse(scope, send, *refusal)
        elif scope["type"] == "websocket":
            await self._while_in_use(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    def _refusal(self, headers: dict[bytes, str]) -> tuple[int, str] | None:
        host = headers.get(b"host", "")
        try:
            foreign = self.loopback and not is_loopback(urlsplit(f"//{host}").hostname)
            foreign |= b"origin" in headers and urlsplit(headers[b"origin"]).netloc != host
        except ValueError:
            foreign = True
        if foreign:
            return 403, "this server does not answer other sites"
        if b"transfer-encoding" in headers:
            return 411, "give the request's length"
        if int(headers.get(b"content-length", 0)) > LARGEST_REQUEST:
            return 413, f"a request has at most {LARGEST_REQUEST:,} bytes"
        return None

    async def _while_in_use(self, scope: _Message, receive: _Receive, send: _Send) -> None:
        closed = False

        async def send_while_open(message: _Message) -> None:
            if not closed:
                await send(message)

        async def receive_in_time() -> _Message:
            nonlocal closed
            try:
                return await asyncio.wait_for(receive(), self.idle_s)
            except TimeoutError:
                await send({"type": "websocket.close", "code": 1001, "reason": f"idle for {self.idle_s:g} s"})
                closed = True
                return {"type": "websocket.disconnect", "code": 1001}

        await self.app(scope, receive_in_time, send_while_open)


async def _refuse(scope: _Message, send: _Send, status: int, reason: str) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
        return
    await send({"type": "http.response.start", "status": status, "headers": [(b"connection", b"close")]})
    await send({"type": "http.response.body", "body": reason.encode()})
