"""Gets the answers for one call's runs, in batches that the server takes."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from overrule.exceptions import InputError, UnfinishedError
from overrule.reward._endpoint import Cancellation, Endpoint, TooLargeError

#: One run's answer, with the keys of docs/reference/reward.md.
Answer = dict[str, Any]

#: Gives a run as JSON has it. It is called late, so that few images are in memory at once.
Rollout = Callable[[], Mapping[str, Any]]

#: Encoded runs, by their place in the call.
_Batch = dict[int, bytes]

# The runs that the server lets wait are split over this many requests. Each that ends
# makes room for another, so one slow run never leaves the judge idle.
_REQUESTS = 16

# The pauses before a run whose call failed is sent again. The server has retried it too.
_RETRY_SECONDS = (0.5, 2.0)

# Windows cannot interrupt a wait that has no end.
_POLL_SECONDS = 0.1


class Call:
    """One list of runs on its way to the judge."""

    def __init__(
        self, endpoint: Endpoint, limits: Mapping[str, int], shape: str | None
    ) -> None:
        self._endpoint = endpoint
        self._route = "/v1/reward" + (f"?from={shape}" if shape else "")
        self._most_bytes = limits["request_bytes"]
        self._batch_runs = max(1, limits["pending"] // _REQUESTS)
        self._requests = min(_REQUESTS, limits["pending"])
        self._cancellation = Cancellation()
        self._answers: dict[int, Answer] = {}

    def answers(self, rollouts: Iterable[Rollout]) -> list[Answer]:
        """An answer for each rollout, in order. It raises if the judge is dead."""
        under_way: set[Future[None]] = set()
        try:
            for batch in self._batches(rollouts):
                under_way = _wait_until_fewer(under_way, self._requests)
                under_way.add(_start(self._settle, batch))
            _wait_until_fewer(under_way, 1)
        finally:
            self._cancellation.cancel()
        return [self._answers[place] for place in range(len(self._answers))]

    def _batches(self, rollouts: Iterable[Rollout]) -> Iterator[_Batch]:
        # At this size the server has memory for the requests of several ranks.
        batch_bytes = self._most_bytes // 4
        batch: _Batch = {}
        size = 0
        for place, rollout in enumerate(rollouts):
            try:
                run = self._encode(rollout)
            except (ValueError, RecursionError) as error:
                self._refuse(place, error)
                continue
            if batch and size + len(run) > batch_bytes:
                yield batch
                batch, size = {}, 0
            batch[place] = run
            size += len(run) + len(",")
            if len(batch) == self._batch_runs:
                yield batch
                batch, size = {}, 0
        if batch:
            yield batch

    def _encode(self, rollout: Rollout) -> bytes:
        text = json.dumps(
            rollout(), separators=(",", ":"), ensure_ascii=False, allow_nan=False
        )
        # Half a surrogate pair becomes its JSON escape.
        run = text.encode(errors="backslashreplace")
        if len(run) + len("[]") > self._most_bytes:
            raise InputError(
                f"it has {len(run):,} bytes, and the server takes {self._most_bytes:,}: "
                "shorten it, or raise the server's max_request_mb"
            )
        return run

    def _refuse(self, place: int, error: Exception) -> None:
        self._answers[place] = {
            "reward": None,
            "cause": "invalid_run",
            "reason": str(error),
            "score": None,
            "cost_usd": 0,
        }

    def _settle(self, batch: _Batch) -> None:
        self._send(batch)
        for pause in _RETRY_SECONDS:
            batch = {
                p: run for p, run in batch.items() if self._answers[p].get("retry")
            }
            if not batch:
                return
            self._cancellation.sleep(pause)
            self._send(batch)

    def _send(self, batch: _Batch) -> None:
        body = b"[" + b",".join(batch.values()) + b"]"
        try:
            answers = self._endpoint.request(self._route, body, self._cancellation)
        except TooLargeError as error:
            runs = list(batch.items())
            if len(runs) == 1:
                self._refuse(runs[0][0], error)
            else:
                self._send(dict(runs[: len(runs) // 2]))
                self._send(dict(runs[len(runs) // 2 :]))
            return
        for place, answer in zip(batch, answers, strict=True):
            if "fatal" in answer:
                raise UnfinishedError(
                    f"{answer['judge']} gives no verdicts: {answer['fatal']}"
                )
            self._answers[place] = answer


def _start(work: Callable[[_Batch], None], batch: _Batch) -> Future[None]:
    """Unlike an executor's, this thread does not hold up an interpreter that is ending."""
    future: Future[None] = Future()

    def run() -> None:
        try:
            work(batch)
        except BaseException as error:  # noqa: BLE001 - the caller raises it
            future.set_exception(error)
        else:
            future.set_result(None)

    threading.Thread(target=run, name="overrule-reward", daemon=True).start()
    return future


def _wait_until_fewer(under_way: set[Future[None]], limit: int) -> set[Future[None]]:
    """Returns those that are still under way, or raises the error of one that failed."""
    while len(under_way) >= limit:
        done, under_way = wait(under_way, _POLL_SECONDS, FIRST_COMPLETED)
        for future in done:
            future.result()
    return under_way
