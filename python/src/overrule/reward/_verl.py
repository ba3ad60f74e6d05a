"""verl's compute_score."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from overrule._runs import Run
from overrule._values import plain
from overrule.exceptions import InputError
from overrule.reward._client import Client, new_id

#: The key of extra_info under which our reward manager puts a prompt's "input" and
#: "images", and the "step".
PROMPT_KEY = "overrule"


class ComputeScore:
    """An object and not a closure, so that it can be pickled."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.__name__ = f"judge_{client.judge}"

    def __call__(
        self,
        data_source: object = None,
        solution_str: str | None = None,
        ground_truth: object = None,
        extra_info: Mapping[str, Any] | None = None,
        **_: object,
    ) -> float:
        if solution_str is None:
            raise InputError(
                "this takes one solution_str: use the reward manager of docs/reference/trainers.md"
            )
        info = extra_info or {}
        run: Run = {"run_id": new_id(), "data_source": data_source}
        prompt = info.get("raw_prompt", info.get("prompt"))
        if PROMPT_KEY in info:
            shape = "verl"
            run.update(info[PROMPT_KEY], output=solution_str)
        elif isinstance(prompt, str):
            shape = "verl"
            run.update(input=prompt, output=solution_str)
        elif prompt is not None:
            shape = "trl"  # which is a prompt and a completion, as messages
            reply = {"role": "assistant", "content": solution_str}
            run.update(prompt=prompt, completion=[reply])
        else:
            raise InputError(
                "verl does not give compute_score the prompt. Set "
                "reward.reward_manager.source=importlib, "
                "reward.reward_manager.module.path=pkg://overrule.reward.verl and "
                "reward.reward_manager.name=RewardManager, "
                'or put the prompt into the dataset\'s extra_info as "prompt"'
            )
        return self._client.number(lambda: plain(run), shape, "verl takes only numbers")
