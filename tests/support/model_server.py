"""A chat-completions server on loopback, whose answers a test chooses."""

import json
import threading
import time
from collections.abc import Generator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from crewplan.planner.llm.provider import load_litellm
from crewplan.planner.llm.settings import ModelSettings


@dataclass
class Http:
    """A response just as it is sent."""

    status: int
    #: Text, bytes, or chunks of bytes to send with no stated length.
    body: str | bytes | Generator
    headers: dict = field(default_factory=dict)
    #: Seconds between the body's bytes.
    trickle_s: float = 0


def failure(status, message="it went wrong", **headers):
    body = json.dumps({"error": {"message": message}})
    return Http(status, body, {name.replace("_", "-"): value for name, value in headers.items()})


def completion(content, finish_reason="stop", usage=None):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content},
        "finish_reason": finish_reason,
    }
    body = {"id": "1", "object": "chat.completion", "created": 0, "model": "any", "choices": [choice]}
    return Http(200, json.dumps(body | ({"usage": usage} if usage else {})))


def in_turn(*answers):
    """Each answer once, and then the last for ever."""
    remaining = list(answers)
    return lambda request: remaining.pop(0) if len(remaining) > 1 else remaining[0]


def text_of(message):
    content = message["content"]
    return content if isinstance(content, str) else content[0]["text"]


def _billed(request, reply):
    """Tokens in cl100k_base. The schema counts too, as hosted providers bill for it."""
    count = load_litellm().token_counter
    sent = [*map(text_of, request["messages"]), json.dumps(request.get("response_format", ""))]
    usage = {"prompt_tokens": count(text="\n".join(sent)), "completion_tokens": count(text=reply or " ")}
    return usage | {"total_tokens": sum(usage.values())}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            sent = {"key": self.headers["Authorization"], "path": self.path, "headers": self.headers.items()}
            server.requests.append(request | sent | {"at": time.monotonic()})
            server.busy += 1
            server.most_at_once = max(server.most_at_once, server.busy)
        time.sleep(server.delay_s)
        answer = server.answer(request)
        if not isinstance(answer, Http):
            text = answer if isinstance(answer, str) else json.dumps(answer)
            answer = completion(text, usage=_billed(request, text))
        with server.lock:
            server.busy -= 1
        with suppress(ConnectionError):  # The client may have timed out.
            self._send(answer)

    def _send(self, answer):
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        if isinstance(body, Generator):
            self.end_headers()
            with closing(body):
                for chunk in body:
                    self.wfile.write(chunk)
            return
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **answer.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        size = 1 if answer.trickle_s else len(body) or 1
        for start in range(0, len(body), size):
            self.wfile.write(body[start : start + size])
            time.sleep(answer.trickle_s)

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, answer, delay_s):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.delay_s = answer, delay_s
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.lock = threading.Lock()
        self.busy = self.most_at_once = 0

    def settings(self, name="openai/scripted", **changes):
        return ModelSettings(name=name, api_base=self.url, **changes)


@contextmanager
def serving(answer, delay_s=0.0):
    """`answer` takes a request's body, and gives an `Http`, or the reply as text or data."""
    load_litellm()
    with ModelServer(answer, delay_s) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
