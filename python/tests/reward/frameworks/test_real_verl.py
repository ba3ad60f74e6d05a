import asyncio

import numpy
import pytest
import torch
from omegaconf import OmegaConf
from PIL import Image
from verl import DataProto
from verl.trainer.ppo.reward import load_reward_manager

from overrule import UnfinishedError

PROMPT = (
    "system\nBe exact\nuser\nAdd 1 and 1\nassistant\n2\nuser\nAdd 2 and 2\nassistant\n"
)


class Tokenizer:
    """A token for each character. The padding is not special, as verl's 0 often is not."""

    def decode(self, tokens, skip_special_tokens):
        return "".join(map(chr, tokens.tolist()))


def rollout(reply, **columns):
    prompt, response = list(map(ord, "!!" + PROMPT)), list(map(ord, reply + "!"))
    mask = [0, 0] + [1] * (len(PROMPT) + len(reply)) + [0]
    columns |= {
        "data_source": "sums",
        "reward_model": {"ground_truth": "LEAK"},
        "extra_info": {"answer": "LEAK"},
        "global_steps": 7,
    }
    tensors = {"prompts": prompt, "responses": response, "attention_mask": mask}
    return DataProto.from_dict(
        {name: torch.tensor([values]) for name, values in tensors.items()},
        {name: numpy.array([value]) for name, value in columns.items()},
    )


def score(url, folder, data):
    """Loads the reward from the settings that docs/reference/trainers.md gives."""
    file = folder / "my_reward.py"
    file.write_text(
        f"import overrule\ncompute_score = overrule.Reward(url={url!r}).verl\n"
    )
    config = OmegaConf.from_dotlist(
        [
            f"reward.custom_reward_function.path={file}",
            "reward.custom_reward_function.name=compute_score",
            "reward.reward_manager.source=importlib",
            "reward.reward_manager.module.path=pkg://overrule.reward.verl",
            "reward.reward_manager.name=RewardManager",
        ]
    )

    async def run():
        return await load_reward_manager(config, Tokenizer()).run_single(data)

    return asyncio.run(run())["reward_score"]


def test_a_rollout_is_judged_as_its_dump_is(serve, measured, model, study, tmp_path):
    expected = measured(
        [{"input": PROMPT, "output": "GOOD", "gts": "LEAK", "score": 0}]
    )
    url, _ = serve("--keep=1")
    assert score(url, tmp_path, rollout("GOOD")) == 1.0
    assert model.take_requests() == expected
    assert len(study.export_runs(where={"step": 7})) == 1


def test_images_arrive(serve, model, tmp_path):
    image = Image.new("RGB", (40, 30), "red")
    image.save(tmp_path / "red.png")
    parts = [
        {"type": "image", "image": i} for i in (image, f"file://{tmp_path}/red.png")
    ]
    data = rollout("bad", raw_prompt=[{"role": "user", "content": parts}])
    assert score(serve()[0], tmp_path, data) == 0.0
    assert model.requests[0].count("data:image/") == 2


def test_a_missing_verdict_raises(serve, tmp_path):
    with pytest.raises(UnfinishedError, match="no verdict"):
        score(serve()[0], tmp_path, rollout("MUMBLE"))
