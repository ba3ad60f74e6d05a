"""A reward function for TRL's GRPOTrainer, with nothing but the standard library.

Start `overrule reward NAME --port 8400`, then pass `reward_funcs=overrule_reward`.
The package's `overrule.Reward` does more: it starts the server, sends several batches at
once, retries, and lets you choose what a missing verdict becomes. See docs/reference/trainers.md.
"""

from __future__ import annotations

import base64
import io
import json
import os
import time
import urllib.error
import urllib.request
import uuid
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

# Plain text, or chat messages with their images, tool calls and results.
Turns = str | list[dict[str, Any]]

URL = os.environ.get("OVERRULE_REWARD_URL", "http://127.0.0.1:8400/v1/reward")
TOKEN = os.environ.get("OVERRULE_REWARD_TOKEN")
BATCH = 256
BATCH_BYTES = 8 << 20
PATIENCE_SECONDS = 600


def overrule_reward(
    prompts: Sequence[Turns], completions: Sequence[Turns], **columns: Any
) -> list[float | None]:
    """Return a reward from 0 to 1 for each completion, or None where there is none.

    A dataset column `gt_success` decides the runs that have a value in it.
    """
    truths = columns.get("gt_success") or [None] * len(prompts)
    step = getattr(columns.get("trainer_state"), "global_step", None)
    runs = [
        {
            # These two matter for the runs that `--keep` stores.
            "run_id": uuid.uuid4().hex,
            "step": step,
            "gt_success": truth,
            "prompt": prompt,
            "completion": completion,
        }
        for prompt, completion, truth in zip(prompts, completions, truths, strict=True)
    ]
    answers = [answer for batch in batches(runs) for answer in post(batch)]
    for i, answer in enumerate(answers):
        if "fatal" in answer:
            raise RuntimeError(f"the judge gives no verdicts: {answer['fatal']}")
        if answer["cause"] == "invalid_run":
            raise ValueError(f"completion {i}: {answer['reason']}")
        if answer["reward"] is None:
            why = answer.get("reason", answer["cause"])
            warnings.warn(f"completion {i} has no verdict: {why}", stacklevel=2)
    return [None if a["reward"] is None else float(a["reward"]) for a in answers]


def batches(runs: list[dict[str, Any]]) -> Iterator[list[str]]:
    """Encode the runs, and split them by count and by size."""
    batch: list[str] = []
    for run in runs:
        text = json.dumps(run, default=image_url)
        if len(batch) == BATCH or (
            batch and sum(map(len, [*batch, text])) > BATCH_BYTES
        ):
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def image_url(image: Any) -> str:
    """Encode one of the PIL images that TRL puts into prompts."""
    if not hasattr(image, "convert"):
        raise TypeError(f"a {type(image).__name__} cannot be sent to a judge")
    png = io.BytesIO()
    image.convert("RGB").save(png, "PNG")
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()


def post(runs: list[str]) -> list[dict[str, Any]]:
    """Send one batch, waiting for as long as the server sheds load."""
    headers = {"Content-Type": "application/json"}
    if TOKEN:
        headers["Authorization"] = f"Bearer {TOKEN}"
    body = f"[{','.join(runs)}]".encode()
    # The server then reads each run as `import` reads TRL's logs.
    request = urllib.request.Request(URL + "?from=trl", body, headers)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            with direct.open(request, timeout=PATIENCE_SECONDS) as response:
                answers: list[dict[str, Any]] = json.load(response)
                return answers
        except urllib.error.HTTPError as error:
            if error.code != 429 or time.monotonic() > deadline:
                raise RuntimeError(error.read().decode()) from error
            time.sleep(float(error.headers["Retry-After"]))
