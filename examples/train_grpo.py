"""A few steps of TRL's GRPOTrainer on a CPU, with a judge as the reward. It needs no key.

It needs overrule, trl and torch, and downloads a model of 135 million parameters.
Usage: train_grpo.py FOLDER
"""

import re
import sys
from pathlib import Path
from typing import Any

import overrule
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer


def prompt(a: int, b: int) -> list[dict[str, str]]:
    return [
        {"role": "system", "content": "Answer with a number."},
        {"role": "user", "content": "What is 1 + 1?"},
        {"role": "assistant", "content": "2"},
        {"role": "user", "content": f"What is {a} + {b}?"},
    ]


def right_sum(run: dict[str, Any]) -> bool:
    """Stands in for a judge that you have measured, as in frame_to_reward.py."""
    a, b = (int(number) for number in re.findall(r"\d+", run["instruction"]))
    return re.findall(r"\d+", run.get("final_message") or "")[-1:] == [str(a + b)]


def main(folder: Path) -> None:
    study = overrule.Study(folder / "study")
    tasks = [{"prompt": prompt(a, b)} for a in range(1, 4) for b in range(2, 5)]
    settings = GRPOConfig(
        output_dir=str(folder / "training"),
        max_steps=3,
        per_device_train_batch_size=8,
        num_generations=4,
        max_completion_length=8,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        logging_steps=1,
        log_completions=True,
        save_strategy="no",
        report_to="none",
    )
    with overrule.Reward(study, right_sum, keep=1) as reward:
        GRPOTrainer(
            model="HuggingFaceTB/SmolLM2-135M-Instruct",
            reward_funcs=reward.trl,
            args=settings,
            train_dataset=Dataset.from_list(tasks),
        ).train()
    print(
        f"{len(study.export_runs())} rollouts are kept in {study.path}, to be labelled."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
