"""TRL's trainer, on a tiny model that is first taught to call the tool."""

import sys

import pytest

import crewplan

trl = pytest.importorskip("trl")
torch = pytest.importorskip("torch")
torch.set_num_threads(1)

CALL = '<tool_call>\n{"name": "act", "arguments": {"actions": {"Alice": "Explore"}}}\n</tool_call>'


def save_tiny_model(folder):
    """It mostly replies with `CALL`, and else with nothing. Long words keep its prompts short."""
    from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
    from trl.chat_template_utils import qwen3_chat_template

    words = ["<|im_end|>", "<|im_start|>", "<pad>", "?", "assistant\n", CALL]
    split = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "?"))
    split.pre_tokenizer = pre_tokenizers.Split(Regex("\n\n"), "removed")
    split.decoder = decoders.Fuse()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=split, eos_token=words[0], pad_token="<pad>", chat_template=qwen3_chat_template
    )
    tokenizer.add_tokens([words[1], *words[4:]])
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(words), eos_token_id=0, pad_token_id=2, **sizes))
    optimiser = torch.optim.Adam(model.parameters(), 0.02)
    replies = torch.tensor([[3, 4, 5, 0]] * 4 + [[3, 4, 0, 0]])
    for _ in range(60):
        optimiser.zero_grad()
        model(replies, labels=replies).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def test_grpo_takes_a_step_on_rollouts_that_call_the_tool(example, tmp_path, monkeypatch):
    save_tiny_model(tmp_path / "tiny")
    monkeypatch.setattr(sys, "argv", ["train_grpo.py", str(tmp_path / "tiny")])
    trainer = example("agents.md", "train_grpo.py")["trainer"]
    logged = {key: value for entry in trainer.state.log_history for key, value in entry.items()}
    played = [each._env for each in trainer.environments]
    assert trainer.state.global_step == 1 and [tool.__name__ for tool in trainer.tools] == ["act"]
    assert logged["tools/call_frequency"] > 0 == logged["tools/failure_frequency"]
    assert any(env.steps for env in played) and len({env.seed for env in played}) == 1
    assert logged["reward"] == pytest.approx(sum(env.score for env in played) / 2)


def test_rollouts_with_no_seed_share_their_episodes():
    env = crewplan.agent_env("map-thor")
    first, second = ([each.reset(), each.reset()] for each in (crewplan.GrpoEnv(env), crewplan.GrpoEnv(env)))
    assert first == second and first[0] != first[1]
