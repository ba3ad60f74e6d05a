"""The reward function of TRL's GRPOTrainer and RLOOTrainer."""

from __future__ import annotations

import functools
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from overrule._runs import Run, empty_image_parts, place_images
from overrule._values import plain
from overrule.exceptions import InputError
from overrule.reward._client import Client, new_id

# From this version on, a completion with no reward at all is left out of its group.
_SKIPS_NONE_SINCE = (1, 6)
# Other trainers, even those that are derived from these, may sum the rewards their own way.
_SKIPS_NONE_IN = ("trl.trainer.grpo_trainer", "trl.trainer.rloo_trainer")


class TRLFunction:
    """An object and not a closure, so that it can be pickled."""

    def __init__(self, client: Client) -> None:
        self._client = client
        #: TRL logs the rewards under this.
        self.__name__ = f"judge_{client.judge}"

    def __call__(
        self, prompts: Sequence[Any], completions: Sequence[Any], **columns: Any
    ) -> list[float | None]:
        if len(prompts) != len(completions):
            raise InputError(
                f"there are {len(prompts)} prompts and {len(completions)} completions"
            )
        unsafe = None if self._client.missing == "skip" else _why_none_is_zero(columns)
        if unsafe is not None and self._client.missing is None:
            # Better now than hours into a training.
            self._client.warn_once(
                f"{unsafe}, so the first run with no verdict will stop this training: "
                "choose what such a run gets, as with Reward(..., missing=0.0)"
            )
        step = getattr(columns.get("trainer_state"), "global_step", None)
        images = columns.get("images", columns.get("image"))
        answers = self._client.answers(
            (
                functools.partial(
                    _rollout,
                    {"prompt": prompts[i], "completion": completions[i], "step": step},
                    None if images is None else images[i],
                )
                for i in range(len(prompts))
            ),
            "trl",
        )
        if answers and callable(log_metric := columns.get("log_metric")):
            share = sum(answer["reward"] is None for answer in answers) / len(answers)
            log_metric(f"rewards/{self.__name__}/missing", share)
        return self._client.rewards(answers, unsafe)


def _rollout(logged: Mapping[str, Any], images: Any) -> Run:
    run: Run = {"run_id": new_id(), **plain(logged)}
    # TRL has usually put the column's images into the prompt already.
    if images is not None and (
        empty_image_parts(run, ["prompt"]) or not _has_images(run["prompt"])
    ):
        place_images(run, images, ["prompt", "completion"])
    return run


def _has_images(prompt: Any) -> bool:
    return isinstance(prompt, list) and any(
        isinstance(part, dict) and part.get("type") in ("image", "image_url")
        for message in prompt
        if isinstance(message, dict) and isinstance(message.get("content"), list)
        for part in message["content"]
    )


def _why_none_is_zero(columns: Mapping[str, Any]) -> str | None:
    """Says so if the trainer that is calling is not known to leave out a None."""
    if "trl" not in sys.modules:
        return None
    version = str(getattr(sys.modules["trl"], "__version__", ""))
    numbers = tuple(int(number) for number in re.findall(r"\d+", version)[:2])
    if numbers and numbers < _SKIPS_NONE_SINCE:
        return f"TRL {version} counts None as 0"
    trainer = getattr(columns.get("log_metric"), "__self__", None)
    if len(getattr(trainer, "reward_funcs", ())) > 1:
        return "Among several reward functions, TRL counts None as 0"
    scoring = getattr(trainer, "_generate_and_score_completions", None)
    if getattr(scoring, "__module__", None) not in _SKIPS_NONE_IN:
        return (
            "Unless GRPOTrainer or RLOOTrainer is the caller, TRL may count None as 0"
        )
    return None
