"""A reward function for TRL's GRPOTrainer that asks a measured judge.

Start `overrule reward NAME --port 8400`, then pass `reward_funcs=overrule_reward`.
"""

from __future__ import annotations

import json
import os
import time
import urllib.error
import urllib.request
from collections.abc import Sequence
from typing import Any

# Plain text, or chat messages with their tool calls and results.
Turns = str | list[dict[str, Any]]

URL = os.environ.get("OVERRULE_REWARD_URL", "http://127.0.0.1:8400/v1/reward")
TOKEN = os.environ.get("OVERRULE_REWARD_TOKEN")
BATCH = 256
PATIENCE_SECONDS = 600


def overrule_reward(
    prompts: Sequence[Turns], completions: Sequence[Turns], **columns: Any
) -> list[float | None]:
    """Return 1.0 or 0.0 for each completion, or None where there is no verdict.

    A dataset column `gt_success` decides the runs that have a value in it.
    """
    truths = columns.get("gt_success") or [None] * len(prompts)
    runs = [
        {"run_id": str(i), "gt_success": truth, **as_run(prompt, completion)}
        for i, (prompt, completion, truth) in enumerate(
            zip(prompts, completions, truths, strict=True)
        )
    ]
    answers = [a for i in range(0, len(runs), BATCH) for a in post(runs[i : i + BATCH])]
    for answer in answers:
        if answer["cause"] == "invalid_run":
            raise ValueError(answer["reason"])
    return [None if a["reward"] is None else float(a["reward"]) for a in answers]


def as_run(prompt: Turns, completion: Turns) -> dict[str, Any]:
    """Shape a rollout. Use the shape of the runs that the judge was measured on."""
    if isinstance(prompt, str):
        prompt = [{"role": "user", "content": prompt}]
    if isinstance(completion, str):
        completion = [{"role": "assistant", "content": completion}]
    return {"messages": prompt + completion}


def post(runs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Send one batch, waiting for as long as the server sheds load."""
    headers = {"Content-Type": "application/json"}
    if TOKEN:
        headers["Authorization"] = f"Bearer {TOKEN}"
    request = urllib.request.Request(URL, json.dumps(runs).encode(), headers)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            with urllib.request.urlopen(request, timeout=PATIENCE_SECONDS) as response:
                answers: list[dict[str, Any]] = json.load(response)
                return answers
        except urllib.error.HTTPError as error:
            if error.code != 429 or time.monotonic() > deadline:
                raise RuntimeError(error.read().decode()) from error
            time.sleep(float(error.headers["Retry-After"]))
