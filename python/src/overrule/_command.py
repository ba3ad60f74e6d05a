"""Builds the program's arguments, runs it, and reads what it reports.

The program is given --events (internal/cli/events.go). It then writes lines of JSON to
standard error. Its standard input takes the answers of Python judges, and any other
line there, or its end, makes the program wind down.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
import queue
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

from overrule._binary import find_binary
from overrule._functions import FunctionJudge
from overrule._values import text
from overrule.exceptions import (
    InputError,
    OverruleError,
    OverruleWarning,
    UnfinishedError,
    UnsoundError,
)

#: "event" is result, warning, note, error, progress, progress_end, or output for a line
#: that is no event, such as one of a crash.
Event = dict[str, Any]

_ERRORS = {1: UnfinishedError, 2: InputError, 3: UnsoundError}

# Windows cannot interrupt a wait that has no end.
_POLL_SECONDS = 0.1


def flags(**options: object) -> list[str]:
    """Turns max_fpr=0.05 into --max-fpr=0.05, a form in which any value stays a value.

    None and False give nothing, and True the bare flag. A list repeats the flag, and so
    does a mapping, as NAME=VALUE.
    """
    return [
        argument
        for name, value in options.items()
        for argument in _flag("--" + name.replace("_", "-"), value)
    ]


def _flag(flag: str, value: object) -> list[str]:
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if isinstance(value, os.PathLike):
        return [f"{flag}={os.fspath(value)}"]
    if isinstance(value, Mapping):
        return [f"{flag}={text(name)}={text(item)}" for name, item in value.items()]
    return [f"{flag}={item}" for item in texts(value)]


def texts(value: object) -> list[str]:
    """The text of one value, or of each in a list."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [text(item) for item in value]
    return [text(value)]


def warn(message: str, code: str | None = None) -> None:
    """Raises a warning at the user's line, however deep in the package this is."""
    inside = (os.path.dirname(__file__) + os.sep, contextlib.__file__)
    frame = sys._getframe()
    while frame.f_back is not None and frame.f_code.co_filename.startswith(inside):
        frame = frame.f_back
    # With no registry it is shown each time: the same words may now be about other data.
    warnings.warn_explicit(
        OverruleWarning(message, code),
        OverruleWarning,
        frame.f_code.co_filename,
        frame.f_lineno,
        frame.f_globals.get("__name__", "<string>"),
    )


class Program:
    """The running program. It ends by itself if this process dies."""

    def __init__(
        self,
        arguments: Sequence[str],
        *,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        stdout: int | IO[bytes] = subprocess.DEVNULL,
        functions: Mapping[str, FunctionJudge] | None = None,
    ) -> None:
        """Starts it, with `env` added to this process's environment.

        `functions` are the judges that it may call, from `_functions.offered`.
        """
        self._functions = functions or {}
        self._writing = threading.Lock()
        ours = flags(events=True, events_function=list(self._functions))
        # In a group of its own, it hears of Ctrl-C once, from us.
        group = 0
        if sys.platform == "win32":
            group = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        try:
            self.process = subprocess.Popen(
                [find_binary(), *ours, *arguments],
                cwd=cwd,
                env={**os.environ, **(env or {})},
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=subprocess.PIPE,
                start_new_session=True,
                creationflags=group,
            )
        except ValueError as error:
            raise InputError(f"an argument cannot be passed on: {error}") from None
        except OSError as error:
            raise OverruleError(f"cannot start the program: {error}") from None
        self._events: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
        self._ended = False
        threading.Thread(target=self._read, name="overrule", daemon=True).start()

    def _read(self) -> None:
        assert self.process.stderr is not None
        with self.process.stderr as lines:
            for line in lines:
                event = _parse(line.decode(errors="replace"))
                if event["event"] == "call":
                    answer = functools.partial(self._answer, event["id"])
                    judge = self._functions[event["function"]]
                    judge.start_call(event["evidence"], answer)
                else:
                    self._events.put(event)
        self._events.put(None)

    def _answer(self, call: int, answer: dict[str, str]) -> None:
        self._write(json.dumps({"id": call, **answer}))

    def _write(self, line: str) -> None:
        assert self.process.stdin is not None
        # A program that has ended has no use for it.
        with self._writing, contextlib.suppress(OSError, ValueError):
            self.process.stdin.write(line.encode() + b"\n")
            self.process.stdin.flush()

    def events(self) -> Iterator[Event]:
        """Yields what it reports, until it ends. A later call goes on from there."""
        while not self._ended:
            try:
                event = self._events.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if event is None:
                self._ended = True
            else:
                yield event

    def interrupt(self) -> None:
        """Asks it to store what is under way and stop, as a first Ctrl-C does."""
        self._write("stop")

    def wait(self) -> int:
        """Returns its exit code, once it has ended."""
        code = self.process.wait()
        assert self.process.stdin is not None
        with self._writing, contextlib.suppress(OSError):
            self.process.stdin.close()
        return code

    def kill(self) -> None:
        """Ends it at once."""
        self.process.kill()
        self.wait()


def _parse(line: str) -> Event:
    with contextlib.suppress(ValueError):
        event = json.loads(line)
        if isinstance(event, dict) and "event" in event:
            return event
    return {"event": "output", "message": line.rstrip()}


def failure(code: int, events: Iterable[Event]) -> OverruleError:
    """The exception for a program that reported the events and did not exit with 0."""
    output = []
    for event in events:
        if event["event"] == "error":
            return _ERRORS.get(code, OverruleError)(event["message"])
        if event["event"] == "output":
            output.append(event["message"])
    # A crash exits with 2 as well, so the code alone says nothing of the input.
    return OverruleError("\n".join([f"the program ended with code {code}", *output]))


@dataclass
class Outcome:
    """How a command ended, and all that it reported but its progress."""

    code: int = 0
    events: list[Event] = field(default_factory=list)

    def of(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["event"] == kind]


def run(
    arguments: Sequence[str],
    *,
    cwd: str | None = None,
    env: Mapping[str, str] | None = None,
    functions: Mapping[str, FunctionJudge] | None = None,
    watch: Callable[[Event], None] = lambda _: None,
) -> Outcome:
    """Runs one command to its end, and shows `watch` each event as it comes.

    Ctrl-C lets the program store the calls in flight, and is then raised again. A second
    one does not wait.
    """
    program = Program(arguments, cwd=cwd, env=env, functions=functions)
    outcome = Outcome()
    try:
        for event in program.events():
            if event["event"] != "progress":
                outcome.events.append(event)
            watch(event)
        outcome.code = program.wait()
    except BaseException:
        try:
            program.interrupt()
            for event in program.events():
                with contextlib.suppress(Exception):
                    watch(event)
            program.wait()
        finally:
            program.kill()
        raise
    return outcome
