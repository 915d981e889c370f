"""The recipe of docs/training.md: export, tune SmolLM2-135M for a few steps, serve it, and score it."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

import crewplan
from scripts.figures.tuned import play, script, served

pytest.importorskip("transformers")

SUITE = """
tasks:
  - {id: apple, instruction: Chill the apple, goal: [{put: Apple, in: Fridge}], scenes: [FloorPlan1]}
  - {id: mug, instruction: The mug goes in the sink, goal: [{put: Mug, in: SinkBasin}], scenes: [FloorPlan1]}
"""


def reply(api_base, **request):
    with urlopen(f"{api_base}/chat/completions", json.dumps(request).encode()) as response:
        return json.load(response)["choices"][0]["message"]["content"]


def test_a_few_steps_teach_the_model_two_tasks(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    suite, chats, model = tmp_path / "errands.yaml", tmp_path / "chats.jsonl", tmp_path / "tuned"
    suite.write_text(SUITE)
    crewplan.export(suite, chats, short_prompt=True)
    # Not every CPU is quick at bfloat16.
    exact = "--dtype", "float32"
    subprocess.run(script("train.py", chats, "--out", model, "--steps", 14, *exact), check=True)
    learnt = [json.loads(line)["messages"] for line in chats.read_text().splitlines()]
    with served(model, *exact) as api_base, ThreadPoolExecutor() as pool:
        together = pool.map(lambda chat: reply(api_base, messages=chat[:1]), learnt)
        assert list(together) == [chat[1]["content"] for chat in learnt]
        assert [result.success for result in play(api_base, suite, 30)] == [True, True]
        with pytest.raises(HTTPError, match="400"):
            reply(api_base, messages=[])
        asked = [{"role": "user", "content": "The egg goes in the pan"}]
        after_examples = reply(api_base, messages=[*learnt[0], *learnt[1], *asked], max_tokens=12)
    with served(model, "--examples", chats, *exact) as api_base:
        assert reply(api_base, messages=asked, max_tokens=12) == after_examples
