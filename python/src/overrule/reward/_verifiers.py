"""The reward function of verifiers: for a task's traces, and for an earlier Rubric."""

from __future__ import annotations

import functools
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from overrule._runs import Run
from overrule._values import plain
from overrule.exceptions import InputError
from overrule.reward._client import Client, new_id

# As many as a server judges at once. The event loop's own executor may have only five.
_THREADS = 256


class ScoringStopped(BaseException):
    """Gets past a Rubric, which turns every Exception into a reward of 0."""


def function(client: Client) -> Callable[..., Awaitable[float]]:
    # A partial can be pickled, and is still known for a coroutine function.
    bound = functools.partial(_score, client)
    # With "judge" in its name, `import` knows this reward for a model's opinion.
    bound.__name__ = f"judge_{client.judge}"  # type: ignore[attr-defined]
    return bound


async def _score(
    client: Client,
    /,
    trace: Any = None,
    prompt: Any = None,
    completion: Any = None,
    **_: object,
) -> float:
    if prompt is None and trace is not None:
        rollout = functools.partial(_of_trace, trace)
        return await _ask(client, rollout, "verifiers records this trace as failed")
    try:
        if prompt is None or completion is None:
            raise InputError("give a trace, or a prompt and its completion")
        run = {"run_id": new_id(), "prompt": prompt, "completion": completion}
        return await _ask(client, lambda: plain(run), "A Rubric counts None as 0")
    except Exception as error:
        raise ScoringStopped(str(error)) from error


async def _ask(client: Client, rollout: Callable[[], Run], unsafe: str) -> float:
    import asyncio  # which is slow to load

    return await asyncio.get_running_loop().run_in_executor(
        _executor(os.getpid()), client.number, rollout, "verifiers", unsafe
    )


@functools.cache
def _executor(pid: int) -> ThreadPoolExecutor:
    """One for each process, since a fork has none of its parent's threads."""
    return ThreadPoolExecutor(_THREADS, "overrule-reward")


def _of_trace(trace: Any) -> Run:
    """The part of a saved trace that `import` shows a judge, and the task's key."""
    task = trace.task
    return {
        "run_id": new_id(),
        "task": {"key": task.key or task.hash or new_id()},
        "nodes": [
            {"message": node.message.model_dump(mode="json"), "sampled": node.sampled}
            for node in trace.nodes
        ],
    }
