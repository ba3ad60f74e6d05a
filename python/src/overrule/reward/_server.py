"""A reward server that lives no longer than this process."""

from __future__ import annotations

import collections
import contextlib
import os
import re
import subprocess
import threading
import weakref
from collections.abc import Mapping, Sequence

from overrule._command import Event, Program, failure, flags
from overrule._functions import FunctionJudge

_TOKEN_VARIABLE = "OVERRULE_REWARD_TOKEN"
_SERVING = re.compile(r"Serving .* at (http://\S+)/v1/reward")

# How long the requests in flight get when the server is stopped.
_GRACE_SECONDS = 10


class Server:
    """Runs `overrule reward`, until it is stopped or no longer referred to."""

    def __init__(
        self,
        arguments: Sequence[str],
        token: str,
        functions: Mapping[str, FunctionJudge],
    ) -> None:
        self._program = Program(
            ["reward", *flags(token_env=_TOKEN_VARIABLE), *arguments],
            env={_TOKEN_VARIABLE: token},
            functions=functions,
        )
        self._owner = os.getpid()
        self.stop = weakref.finalize(self, _stop, self._program, self._owner)
        self._last_events: collections.deque[Event] = collections.deque(maxlen=50)
        try:
            self.url = self._wait_for_address()
        except BaseException:
            self._program.kill()
            raise
        self._listener = threading.Thread(
            target=_keep_last, args=(self._program, self._last_events), daemon=True
        )
        self._listener.start()

    def _wait_for_address(self) -> str:
        for event in self._program.events():
            self._last_events.append(event)
            if event["event"] == "note" and (at := _SERVING.match(event["message"])):
                return at[1]
        raise failure(self._program.wait(), self._last_events)

    def why_gone(self) -> str | None:
        """What ended the server. It is None while it runs, and in a forked process."""
        if os.getpid() != self._owner or self._program.process.poll() is None:
            return None
        self._listener.join(1)
        return str(failure(self._program.wait(), list(self._last_events)))


def _keep_last(program: Program, events: collections.deque[Event]) -> None:
    for event in program.events():
        events.append(event)


def _stop(program: Program, owner: int) -> None:
    if os.getpid() != owner:  # a fork that ends leaves the server to its parent
        return
    try:
        program.interrupt()
        with contextlib.suppress(subprocess.TimeoutExpired):
            program.process.wait(_GRACE_SECONDS)
    finally:
        program.kill()
