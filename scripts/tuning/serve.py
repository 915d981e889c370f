"""Serve a chat model on loopback, in OpenAI's protocol, with greedy decoding. See docs/training.md.

Requests that arrive together are decoded as one batch, which on a CPU costs little more than one.
"""

import argparse
import copy
import json
import queue
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import torch
from pydantic import BaseModel, Field, ValidationError
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

MOST_BYTES = 1_000_000
LONGEST_REPLY = 400
#: No more prompts join a batch once it has this many tokens, since attention grows with their square.
FULL_BATCH = 1000
#: The owner of the tokens that all jobs see.
OPENING = -1


class Message(BaseModel):
    role: str
    content: str


class Request(BaseModel):
    messages: list[Message] = Field(min_length=1)
    max_tokens: int = Field(LONGEST_REPLY, ge=1)
    temperature: float = Field(0, ge=0, le=0)


@dataclass
class Job:
    prompt: list[int]
    limit: int
    tokens: list[int] = field(default_factory=list)
    finish_reason: Future[str] = field(default_factory=Future)


class Decoder:
    """`opening` is a chat that comes before each request. Its keys and values are worked out once."""

    def __init__(self, name: str, dtype: str, opening: list[dict[str, str]]) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(
            name, dtype=dtype, attn_implementation="sdpa"
        ).eval()
        self.jobs: queue.Queue[Job] = queue.Queue()
        self.opening = opening
        self.shared = self.tokenizer.apply_chat_template(opening)["input_ids"] if opening else []
        self.cache = DynamicCache()
        if opening:
            with torch.inference_mode():
                self.model.base_model(torch.tensor([self.shared]), cache=self.cache)

    def complete(self, request: Request) -> dict:
        chat = [*self.opening, *(message.model_dump() for message in request.messages)]
        prompt = self.tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]
        room = self.model.config.max_position_embeddings - len(prompt)
        if room < 1:
            raise ValueError("the prompt is too long for the model's context length")
        job = Job(prompt[len(self.shared) :], min(request.max_tokens, LONGEST_REPLY, room))
        self.jobs.put(job)
        choice = {"index": 0, "finish_reason": job.finish_reason.result()}
        text = self.tokenizer.decode(job.tokens, skip_special_tokens=True)
        return {
            "object": "chat.completion",
            "choices": [choice | {"message": {"role": "assistant", "content": text}}],
            "usage": {"prompt_tokens": len(prompt), "completion_tokens": len(job.tokens)},
        }

    def work(self, wait_s: float) -> None:
        while True:
            batch = [self.jobs.get()]
            with suppress(queue.Empty):
                while sum(len(job.prompt) for job in batch) < FULL_BATCH:
                    batch.append(self.jobs.get(timeout=wait_s))
            self.decode(batch)

    @torch.inference_mode()
    def decode(self, jobs: list[Job]) -> None:
        """All jobs share one sequence, in which a token sees only the opening and its own job's past."""
        cache, owners = copy.deepcopy(self.cache), torch.full([len(self.shared)], OPENING)
        unread = {number: job.prompt for number, job in enumerate(jobs)}
        while unread:
            tokens = torch.tensor([[token for each in unread.values() for token in each]])
            lengths = torch.tensor([len(each) for each in unread.values()])
            askers = torch.tensor(list(unread)).repeat_interleave(lengths)
            past, owners = len(owners), torch.cat([owners, askers])
            sees = ((owners == askers[:, None]) | (owners == OPENING)).tril(past)
            positions, lasts = sees.sum(1)[None] - 1, lengths.cumsum(0) - 1
            output = self.model(tokens, sees[None, None], positions, cache, logits_to_keep=lasts)
            for number, token in zip(list(unread), output.logits[0].argmax(-1).tolist(), strict=True):
                job, unread[number] = jobs[number], [token]
                job.tokens.append(token)
                if (ended := token == self.tokenizer.eos_token_id) or len(job.tokens) >= job.limit:
                    job.finish_reason.set_result("stop" if ended else "length")
                    del unread[number]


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
            status, answer = 200, self.server.decoder.complete(request)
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
    parser.add_argument("--wait", type=float, default=0.1, help="seconds to wait for a batch's next request")
    parser.add_argument("--dtype", choices=["bfloat16", "float32"], default="bfloat16", help="of the weights")
    args = parser.parse_args()
    lines = args.examples.read_text().splitlines() if args.examples else []
    opening = [message for line in lines for message in json.loads(line)["messages"]]
    with Server(("127.0.0.1", args.port), Handler) as server, suppress(KeyboardInterrupt):
        server.decoder = Decoder(args.model, args.dtype, opening)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(f"Serving at http://127.0.0.1:{server.server_port}/v1", flush=True)
        server.decoder.work(args.wait)


if __name__ == "__main__":
    main()
