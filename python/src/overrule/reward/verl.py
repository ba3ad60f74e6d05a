"""A reward manager for verl, which loads this module by its name."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy
from verl.experimental.reward_loop.reward_manager.naive import NaiveRewardManager

from overrule.reward._verl import PROMPT_KEY

__all__ = ["RewardManager"]


class RewardManager(NaiveRewardManager):  # type: ignore[misc]
    """verl's default manager, which also tells `Reward.verl` the prompt and the step."""

    async def run_single(self, data: Any) -> Any:
        data = data[-1:]
        prompt = await self.loop.run_in_executor(None, self._prompt_of, data[0])
        info = {
            **(data[0].non_tensor_batch.get("extra_info") or {}),
            PROMPT_KEY: prompt,
        }
        data.non_tensor_batch["extra_info"] = numpy.array([info], dtype=object)
        return await super().run_single(data)

    def _prompt_of(self, item: Any) -> dict[str, Any]:
        tokens, columns = item.batch["prompts"], item.non_tensor_batch
        is_real = item.batch["attention_mask"][: len(tokens)].bool()
        from_rollout = columns.get("tool_extra_fields") or {}
        return {
            # As in verl's dumps of rollouts.
            "input": self.tokenizer.decode(tokens[is_real], skip_special_tokens=True),
            "images": _images_in(columns.get("raw_prompt", ())),
            "step": columns.get("global_steps", from_rollout.get("max_global_steps")),
        }


def _images_in(messages: Any) -> list[Any]:
    images = [
        part.get("image") or part.get("image_url") or part.get("path")
        for message in messages
        if not isinstance(message.get("content"), str | None)
        for part in message["content"]
        if part.get("type") in ("image", "image_url")
    ]
    return [_readable(image) for image in images]


def _readable(image: Any) -> Any:
    """Marks a path as one, so that its file is sent."""
    if isinstance(image, str) and not image.startswith(("data:", "http:", "https:")):
        return Path(image.removeprefix("file://"))
    return image
