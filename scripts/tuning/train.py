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
#: Examples are sorted by length within this many batches, so that little of a batch is padding.
POOL = 40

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
    while True:
        shuffled = rng.sample(examples, len(examples))
        for start in range(0, len(shuffled), size * POOL):
            pool = sorted(shuffled[start : start + size * POOL], key=lambda example: len(example[0]))
            cut = [pool[at : at + size] for at in range(0, len(pool), size)]
            yield from rng.sample(cut, len(cut))


def reply_loss(model, batch: list[Tokens]) -> torch.Tensor:
    """Logits are worked out for replies alone. Padding comes last, where causal attention never looks."""
    tokens = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids, _ in batch], batch_first=True)
    is_reply = torch.zeros_like(tokens, dtype=torch.bool)
    for row, (ids, prompt) in enumerate(batch):
        is_reply[row, prompt : len(ids)] = True
    hidden = model.base_model(tokens[:, :-1], use_cache=False).last_hidden_state
    logits = model.get_output_embeddings()(hidden[is_reply[:, 1:]])
    return torch.nn.functional.cross_entropy(logits.float(), tokens[is_reply])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the tuned model")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name or folder")
    parser.add_argument("--steps", type=int, default=1000, help="the most batches")
    parser.add_argument("--minutes", type=float, default=40, help="the most time")
    parser.add_argument("--batch", type=int, default=12, help="examples in a batch")
    parser.add_argument("--rate", type=float, default=5e-4, help="the highest learning rate")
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
    weights = [each for each in model.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0, fused=True)

    began, cpu_began, losses, seen, tokens = time.monotonic(), time.process_time(), [], 0, 0
    for step, batch in enumerate(batches(examples, args.batch, random.Random(args.seed))):
        progress = max(step / args.steps, (time.monotonic() - began) / 60 / args.minutes)
        if progress >= 1:
            break
        optimiser.param_groups[0]["lr"] = args.rate * min((progress + 1 / args.steps) / WARM_UP, 1 - progress)
        loss = reply_loss(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()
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
