"""Greedy decoding of many requests at once, which on a CPU costs little more than one."""

import queue
from concurrent.futures import Future
from dataclasses import dataclass, field

import torch
from torch.nn.attention.bias import causal_lower_right
from torch.nn.functional import scaled_dot_product_attention as attention
from transformers import AttentionInterface, AutoModelForCausalLM, AutoTokenizer

#: Requests wait while those under way have this much room for keys and values.
MOST_CACHE_BYTES = 4 * 2**30
#: No more prompts join one step once it has this many tokens.
FULL_STEP = 1000


@dataclass
class Job:
    #: The tokens that the model reads next: first the prompt, and then each token of the reply.
    unread: list[int]
    limit: int
    reply: list[int] = field(default_factory=list)
    finish_reason: Future[str] = field(default_factory=Future)
    #: Keys and values, by layer, key or value, head and position. The first `read` positions are filled.
    cache: torch.Tensor | None = None
    read: int = 0


def attend_within_jobs(module, query, key, value, _mask, *, scaling: float, jobs: list[Job], **_):
    """The jobs' unread tokens lie end to end in one sequence, and each sees only its own job's past."""
    sizes, outputs = [len(job.unread) for job in jobs], []
    news = torch.cat([key, value]).split(sizes, dim=2)
    for job, size, asked, new in zip(jobs, sizes, query.split(sizes, dim=2), news, strict=True):
        past = job.cache[module.layer_idx, :, :, : job.read + size]
        past[:, :, job.read :] = new
        keys, values = past.split(1)
        if size == 1:  # Query heads that share a key head pass for positions, which is four times as quick.
            folded = asked.reshape(1, keys.shape[1], -1, keys.shape[3])
            outputs.append(attention(folded, keys, values, scale=scaling).reshape(asked.shape))
        else:
            mask = causal_lower_right(size, job.read + size)
            outputs.append(attention(asked, keys, values, mask, scale=scaling, enable_gqa=True))
    return torch.cat(outputs, dim=2).transpose(1, 2), None


AttentionInterface.register("within_jobs", attend_within_jobs)


class Decoder:
    """`opening` is a chat that comes before each request. Its keys and values are worked out once."""

    def __init__(self, name: str, dtype: str, opening: list[dict[str, str]]) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(
            name, dtype=dtype, attn_implementation="within_jobs"
        ).eval()
        self.jobs: queue.Queue[Job] = queue.Queue()
        self.opening = opening
        self.shared = Job(self.tokenizer.apply_chat_template(opening)["input_ids"] if opening else [], 0)
        self.shared.cache = self.empty_cache(len(self.shared.unread))
        if opening:
            self.advance([self.shared])

    def complete(self, messages: list[dict[str, str]], limit: int) -> tuple[Job, int]:
        """Wait for `work` to answer. Return the finished job, and the length of its whole prompt."""
        chat = [*self.opening, *messages]
        prompt = self.tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]
        room = self.model.config.max_position_embeddings - len(prompt)
        if room < 1:
            raise ValueError("the prompt is too long for the model's context length")
        job = Job(prompt[self.shared.read :], min(limit, room))
        self.jobs.put(job)
        job.finish_reason.result()
        return job, len(prompt)

    def work(self) -> None:
        """Answer jobs for ever. A new one joins those under way at the next token."""
        running: list[Job] = []
        while True:
            while not running or (not self.jobs.empty() and has_room(running)):
                running.append(self.begin(self.jobs.get()))
            for job, token in zip(running, self.advance(running), strict=True):
                job.unread = [token]
                job.reply.append(token)
                if (ended := token == self.tokenizer.eos_token_id) or len(job.reply) >= job.limit:
                    job.cache = None
                    job.finish_reason.set_result("stop" if ended else "length")
            running = [job for job in running if not job.finish_reason.done()]

    def begin(self, job: Job) -> Job:
        job.read = self.shared.read
        job.cache = self.empty_cache(job.read + len(job.unread) + job.limit)
        job.cache[:, :, :, : job.read] = self.shared.cache
        return job

    def empty_cache(self, positions: int) -> torch.Tensor:
        config = self.model.config
        shape = config.num_hidden_layers, 2, config.num_key_value_heads, positions, config.head_dim
        return torch.empty(shape, dtype=self.model.dtype)

    @torch.inference_mode()
    def advance(self, jobs: list[Job]) -> list[int]:
        """Read each job's unread tokens, and return the likeliest token to follow."""
        tokens = torch.tensor([[token for job in jobs for token in job.unread]])
        positions = torch.tensor([[job.read + n for job in jobs for n in range(len(job.unread))]])
        lasts = torch.tensor([len(job.unread) for job in jobs]).cumsum(0) - 1
        output = self.model(tokens, position_ids=positions, use_cache=False, logits_to_keep=lasts, jobs=jobs)
        for job in jobs:
            job.read += len(job.unread)
        return output.logits[0].argmax(-1).tolist()


def has_room(jobs: list[Job]) -> bool:
    held, unread = sum(job.cache.nbytes for job in jobs), sum(len(job.unread) for job in jobs)
    return held < MOST_CACHE_BYTES and unread < FULL_STEP
