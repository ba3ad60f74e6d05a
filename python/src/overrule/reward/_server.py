"""A reward server that lives no longer than this process."""

from __future__ import annotations

import collections
import contextlib
import os
import re
import subprocess
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence

from overrule._command import Event, Program, failure, flags
from overrule._functions import FunctionJudge

_TOKEN_VARIABLE = "OVERRULE_REWARD_TOKEN"
_SERVING = re.compile(r"Serving .* at (http://\S+)/v1/reward")

# How long the requests in flight get when the server is stopped.
_GRACE_SECONDS = 10

_running: weakref.WeakSet[Program] = weakref.WeakSet()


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
        self._warnings: collections.deque[str] = collections.deque(maxlen=50)
        _running.add(self._program)
        try:
            self.url = self._wait_for_address()
        except BaseException:
            self._program.kill()
            raise
        self._listener = threading.Thread(
            target=_listen,
            args=(self._program, self._last_events, self._warnings),
            daemon=True,
        )
        self._listener.start()

    def _wait_for_address(self) -> str:
        for event in self._program.events():
            self._last_events.append(event)
            if event["event"] == "note" and (at := _SERVING.match(event["message"])):
                return at[1]
        raise failure(self._program.wait(), self._last_events)

    def new_warnings(self) -> Iterator[str]:
        """What it has warned of while serving, such as another model behind the judge."""
        with contextlib.suppress(IndexError):  # which another thread may cause as well
            while True:
                yield self._warnings.popleft()

    def why_gone(self) -> str | None:
        """What ended the server. It is None while it runs, and in a forked process."""
        if os.getpid() != self._owner or self._program.process.poll() is None:
            return None
        self._listener.join(1)
        return str(failure(self._program.wait(), list(self._last_events)))


def _listen(
    program: Program, events: collections.deque[Event], warnings: collections.deque[str]
) -> None:
    for event in program.events():
        events.append(event)
        if event["event"] == "warning":
            warnings.append(event["message"])


def _let_go_of_servers() -> None:
    """A server ends with its input, which a fork that outlives its parent would hold open."""
    for program in _running:
        pipe = program.process.stdin
        if pipe is not None and not pipe.closed:
            # Closing it needs a lock, which a thread of the parent may have held.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), pipe.fileno(), inheritable=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_let_go_of_servers)


def _stop(program: Program, owner: int) -> None:
    if os.getpid() != owner:  # a fork that ends leaves the server to its parent
        return
    try:
        program.interrupt()
        with contextlib.suppress(subprocess.TimeoutExpired):
            program.process.wait(_GRACE_SECONDS)
    finally:
        program.kill()
