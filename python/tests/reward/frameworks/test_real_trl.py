"""A real GRPOTrainer, with a model of random weights that says one word."""

import pytest
from datasets import Dataset
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
from trl import GRPOConfig, GRPOTrainer

from overrule import UnfinishedError

PROMPT = [
    {"role": "system", "content": "Be exact"},
    {"role": "user", "content": "Add 1 and 1"},
    {"role": "assistant", "content": "2"},
    {"role": "user", "content": "Add 2 and 2"},
]


def train(functions, folder):
    vocabulary = {"<end>": 0, "GOOD": 1, "bad": 2, "MUMBLE": 3}
    words = Tokenizer(models.WordLevel(vocabulary, unk_token="bad"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=words,
        eos_token="<end>",
        pad_token="<end>",
        chat_template="{% for m in messages %}{{ m.content }} {% endfor %}",
    )
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = LlamaConfig(vocab_size=4, num_hidden_layers=1, eos_token_id=0, **sizes)
    settings = GRPOConfig(
        output_dir=str(folder),
        max_steps=1,
        per_device_train_batch_size=32,
        num_generations=32,
        max_completion_length=1,
        use_cpu=True,
        bf16=False,
        logging_steps=1,
        log_completions=True,
        save_strategy="no",
        report_to="none",
    )
    data = Dataset.from_list([{"prompt": PROMPT, "solution": "LEAK"}])
    trainer = GRPOTrainer(
        LlamaForCausalLM(config), functions, settings, data, processing_class=tokenizer
    )
    trainer.train()
    return trainer


@pytest.mark.filterwarnings("ignore::overrule.OverruleWarning")
def test_rollouts_are_judged_as_their_log_is(start, measured, model, tmp_path):
    trainer = train(start().trl, tmp_path)
    served = model.take_requests()
    assert served == measured(tmp_path / "completions")

    log = Dataset.from_parquet(str(next((tmp_path / "completions").iterdir())))
    advantages = {row["completion"][0]["content"]: row["advantage"] for row in log}
    assert advantages["bad"] < advantages["MUMBLE"] == 0 < advantages["GOOD"]
    share = sum("MUMBLE" in request for request in served) / 32
    assert trainer.state.log_history[0]["rewards/judge_j/missing"] == share


@pytest.mark.filterwarnings("ignore::overrule.OverruleWarning")
def test_beside_another_function_a_missing_verdict_needs_a_choice(start, tmp_path):
    def brevity(completions, **_):
        return [1.0] * len(completions)

    with pytest.raises(UnfinishedError, match="several reward functions"):
        train([start().trl, brevity], tmp_path)
