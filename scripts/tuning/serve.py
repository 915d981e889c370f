"""Serve a chat model on loopback, in OpenAI's protocol, with greedy decoding. See docs/training.md."""

import argparse
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from decoding import Decoder
from pydantic import BaseModel, Field, ValidationError

MOST_BYTES = 1_000_000
LONGEST_REPLY = 1000


class Message(BaseModel):
    role: str
    content: str


class Request(BaseModel):
    messages: list[Message] = Field(min_length=1)
    max_tokens: int = Field(LONGEST_REPLY, ge=1)
    temperature: float = Field(0, ge=0, le=0)


def complete(decoder: Decoder, request: Request) -> dict:
    messages = [message.model_dump() for message in request.messages]
    job, prompt_tokens = decoder.complete(messages, min(request.max_tokens, LONGEST_REPLY))
    message = {"role": "assistant", "content": decoder.tokenizer.decode(job.reply, skip_special_tokens=True)}
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "finish_reason": job.finish_reason.result(), "message": message}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": len(job.reply)},
    }


class Server(ThreadingHTTPServer):
    request_queue_size = 256
    decoder: Decoder


class Handler(BaseHTTPRequestHandler):
    timeout = 60
    server: Server

    def do_POST(self) -> None:
        try:
            if not 0 < (size := int(self.headers.get("Content-Length", 0))) <= MOST_BYTES:
                raise ValueError(f"a request has 1 to {MOST_BYTES} bytes")
            request = Request.model_validate_json(self.rfile.read(size))
            status, answer = 200, complete(self.server.decoder, request)
        except ValidationError as error:
            fault = error.errors()[0]
            status, answer = 400, {"error": {"message": f"{fault['loc']}: {fault['msg']}"}}
        except ValueError as error:
            status, answer = 400, {"error": {"message": str(error)}}
        body = json.dumps(answer | {"created": int(time.time())}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("model", help="the folder that train.py wrote, or a model's name")
    parser.add_argument("--port", type=int, default=8080, help="0 takes any free one")
    parser.add_argument("--examples", type=Path, help="short-prompt data, to show an untuned model first")
    parser.add_argument("--dtype", choices=["bfloat16", "float32"], default="bfloat16", help="of the weights")
    args = parser.parse_args()
    lines = args.examples.read_text().splitlines() if args.examples else []
    opening = [message for line in lines for message in json.loads(line)["messages"]]
    with Server(("127.0.0.1", args.port), Handler) as server, suppress(KeyboardInterrupt):
        server.decoder = Decoder(args.model, args.dtype, opening)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(f"Serving at http://127.0.0.1:{server.server_port}/v1", flush=True)
        server.decoder.work()


if __name__ == "__main__":
    main()
