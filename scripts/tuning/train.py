"""Tune a small chat model on the files of `crewplan export`, on a CPU. See docs/training.md."""

import argparse
import json
import random
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

#: The model's own template would add a system message and role names, which double a short example.
TEMPLATE = (
    "{% for message in messages %}{{ message.content }}"
    "{{ eos_token if message.role == 'assistant' else bos_token }}{% endfor %}"
)
WARM_UP = 0.03
#: The share of layers, from the bottom, that stay as they are, which saves their backward pass.
FROZEN = 0.4
#: The likeliest tokens at each place that enter the loss. The rest would cost much and add next to nothing.
RIVALS = 16

#: An example's tokens, and how many of them are its prompt.
Tokens = tuple[list[int], int]


def read_examples(files: list[Path], tokenizer) -> list[Tokens]:
    chats = [json.loads(line)["messages"] for file in files for line in file.read_text().splitlines()]
    if not chats:
        raise SystemExit("the files hold no examples. Make some with `crewplan export`")
    whole = tokenizer.apply_chat_template(chats)["input_ids"]
    prompts = tokenizer.apply_chat_template([chat[:-1] for chat in chats])["input_ids"]
    return list(zip(whole, map(len, prompts), strict=True))


def batches(examples: list[Tokens], size: int, rng: random.Random) -> Iterator[list[Tokens]]:
    """Yield batches of at most `size` tokens with their padding, or else of one example, without end."""
    while True:
        cut: list[list[Tokens]] = [[]]
        for example in sorted(rng.sample(examples, len(examples)), key=lambda example: len(example[0])):
            if cut[-1] and (len(cut[-1]) + 1) * len(example[0]) > size:
                cut.append([])
            cut[-1].append(example)
        yield from rng.sample(cut, len(cut))


def reply_loss(model, batch: list[Tokens]) -> torch.Tensor:
    """Cross-entropy of the replies, over their own tokens and those that the model finds likeliest."""
    # Padding comes last, where causal attention never looks.
    tokens = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids, _ in batch], batch_first=True)
    is_reply = torch.zeros_like(tokens, dtype=torch.bool)
    for row, (ids, prompt) in enumerate(batch):
        is_reply[row, prompt : len(ids)] = True
    hidden = model.base_model(tokens[:, :-1], use_cache=False).last_hidden_state[is_reply[:, 1:]]
    head, wanted = model.get_output_embeddings().weight, tokens[is_reply]
    rivals = (hidden.detach() @ head.T).topk(RIVALS).indices
    vocabulary = torch.cat([wanted, rivals.flatten()]).unique()
    logits = hidden @ head[vocabulary].T
    return torch.nn.functional.cross_entropy(logits.float(), torch.searchsorted(vocabulary, wanted))


class Optimiser:
    """AdamW on float32 copies of the weights, since bfloat16 would round most updates away."""

    def __init__(self, weights: list[torch.Tensor]) -> None:
        self.weights = weights
        self.copies = [each.detach().float() for each in weights]
        for each in self.copies:
            each.grad = torch.zeros_like(each)
        self.adam = torch.optim.AdamW(self.copies, betas=(0.9, 0.98), weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, exact in zip(self.weights, self.copies, strict=True):
            exact.grad.copy_(weight.grad)
            weight.grad = None
        torch.nn.utils.clip_grad_norm_(self.copies, 1.0)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        for weight, exact in zip(self.weights, self.copies, strict=True):
            weight.copy_(exact)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the tuned model")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name or folder")
    parser.add_argument("--steps", type=int, default=1750, help="the most batches")
    parser.add_argument("--minutes", type=float, default=40, help="the most time")
    parser.add_argument("--batch", type=int, default=600, help="tokens in a batch")
    parser.add_argument("--rate", type=float, default=7e-4, help="the highest learning rate")
    parser.add_argument("--dtype", choices=["bfloat16", "float32"], default="bfloat16", help="of the weights")
    parser.add_argument("--seed", type=int, default=0, help="for the order of the examples")
    args = parser.parse_args()
    if args.out.exists():
        parser.error(f"{args.out} is there already, and is never overwritten. Choose another --out")
    if min(args.steps, args.minutes, args.batch, args.rate) <= 0:
        parser.error("--steps, --minutes, --batch and --rate must be above 0")
    if missing := [file for file in args.files if not file.is_file()]:
        parser.error(f"there is no file {missing[0]}")

    tokenizer = AutoTokenizer.from_pretrained(args.model)
    tokenizer.chat_template = TEMPLATE
    examples = read_examples(args.files, tokenizer)
    # On a CPU, plain attention is the quickest for such short texts.
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=args.dtype, attn_implementation="eager")
    layers = model.train().base_model.layers
    for frozen in (model.get_input_embeddings(), layers[: int(len(layers) * FROZEN)]):
        frozen.requires_grad_(False)
    optimiser = Optimiser([each for each in model.parameters() if each.requires_grad])

    began, cpu_began, losses, seen, tokens = time.monotonic(), time.process_time(), [], 0, 0
    for step, batch in enumerate(batches(examples, args.batch, random.Random(args.seed))):
        progress = max(step / args.steps, (time.monotonic() - began) / 60 / args.minutes)
        if progress >= 1:
            break
        loss = reply_loss(model, batch)
        loss.backward()
        optimiser.step(args.rate * min((progress + 1 / args.steps) / WARM_UP, 1 - progress))
        losses.append(loss.item())
        seen, tokens = seen + len(batch), tokens + sum(len(ids) for ids, _ in batch)
        if step % 10 == 0:
            recent, cpu_s = sum(losses[-10:]) / len(losses[-10:]), time.process_time() - cpu_began
            print(f"step {step + 1}: loss {recent:.3f}, {seen} examples, {cpu_s:.0f} CPU s", flush=True)

    model.save_pretrained(args.out)
    tokenizer.save_pretrained(args.out)
    spent = {
        "steps": len(losses),
        "examples": seen,
        "tokens": tokens,
        "cpu_s": time.process_time() - cpu_began,
    }
    (args.out / "training.json").write_text(json.dumps(spent | {"losses": losses}))
    print(f"Wrote {args.out}: {spent}")


if __name__ == "__main__":
    main()
