"""Python functions as judges: which ones a study has, and answering the program's calls.

To let a command call a study's functions, start it with `functions=offered(folder)`.
"""

from __future__ import annotations

import contextlib
import inspect
import json
import os
import threading
import traceback
from collections.abc import Awaitable, Callable, Iterator
from typing import TYPE_CHECKING, Any

from overrule._fingerprint import Description, Survey, digest, survey
from overrule._values import plain

if TYPE_CHECKING:
    import asyncio

#: Takes a run's evidence. docs/python.md says what it may return.
Function = Callable[[dict[str, Any]], Any]


# By study and fingerprint, the unseen objects with which verdicts were last got.
_judged_with: dict[tuple[str, str], dict[tuple[str, ...], int]] = {}


class FunctionJudge:
    """A function under a judge's name."""

    def __init__(
        self, name: str, function: Function, version: str | None, folder: str = ""
    ) -> None:
        self.folder = folder
        self.name = name
        self.version = version
        #: The fingerprint that this process last wrote into overrule.yaml.
        self.declared: str | None = None
        #: The first exception of the latest command, for its traceback.
        self.raised: BaseException | None = None
        # What the function itself has made of a value, and what that value was before.
        self._own_changes: dict[tuple[str, ...], tuple[str | None, str | None]] = {}
        self.bind(function)

    def bind(self, function: Function) -> None:
        self._function = function
        defined = inspect.unwrap(function)
        scope = getattr(defined, "__globals__", {})
        # Under another name it is not followed: a loop may declare many from one def.
        self._scope = scope if scope.get(self.name) is function else {}

    @property
    def function(self) -> Function:
        """The function as it is defined now: its cell may have been run again."""
        if getattr(self._scope.get(self.name), "__name__", None) == self.name:
            self._function = self._scope[self.name]
        return self._function

    @property
    def is_async(self) -> bool:
        function = self.function
        return any(
            map(inspect.iscoroutinefunction, (function, type(function).__call__))
        )

    def _survey(self) -> Survey:
        return survey(self.function, with_containers=self.version is None)

    def describe(self) -> Description:
        description = self._survey().description
        for path, (made, before) in self._own_changes.items():
            if description.get(path) != made:
                continue
            if before is None:
                description.pop(path, None)
            else:
                description[path] = before
        return description

    def fingerprint(self) -> str:
        # With the name in it, two functions that differ only in what cannot be seen
        # never share their verdicts.
        return digest((self.name, self.version, sorted(self.describe().items())))

    @contextlib.contextmanager
    def judging(self) -> Iterator[None]:
        """Filling a cache or a log within this does not make the function another judge."""
        before, self.raised = self.describe(), None
        try:
            yield
        finally:
            now, unseen = self._survey()
            self._own_changes = {
                path: (now.get(path), before.get(path))
                for path in now.keys() | before.keys()
                if now.get(path) != before.get(path)
            }
            _judged_with[self.folder, self.fingerprint()] = unseen

    def replaced_unseen(self) -> list[str]:
        """The names of objects that are new since it last judged as this same judge."""
        before = _judged_with.get((self.folder, self.fingerprint()), {})
        now = self._survey().unseen
        return [
            ".".join(path)
            for path, identity in before.items()
            if now.get(path, identity) != identity
        ]

    def start_call(
        self, evidence: dict[str, Any], answer: Callable[[dict[str, str]], None]
    ) -> None:
        """Calls the function on a thread of its own. The program limits how many."""
        call = threading.Thread(
            target=lambda: answer(self._call(evidence)), name=self.name, daemon=True
        )
        call.start()

    def _call(self, evidence: dict[str, Any]) -> dict[str, str]:
        try:
            value = self._function(evidence)
            if inspect.isawaitable(value):
                value = _wait_for(value)
            return {"reply": _reply(value)}
        except BaseException as error:  # noqa: BLE001 - or the call would never end
            self.raised = self.raised or error
            cause = f"{type(error).__name__}: {error}".removesuffix(": ")
            return {
                "reply": json.dumps({"error": cause}),
                "traceback": traceback.format_exc(),
            }


def _reply(returned: Any) -> str:
    """What a command judge would print."""
    value = plain(returned)
    if value is None:
        return ""
    if isinstance(value, bool | str):
        value = {"verdict": value}
    elif isinstance(value, int | float):
        value = {"score": value}
    elif not isinstance(value, dict):
        raise TypeError(
            f"a judge returns True, False, a score, a dict or None, not {returned!r:.80}"
        )
    return json.dumps(value)


_starting = threading.Lock()
_loops: dict[int, asyncio.AbstractEventLoop] = {}


def _wait_for(awaitable: Awaitable[Any]) -> Any:
    """Runs it on one loop that lasts, since an async client is tied to its first loop."""
    import asyncio  # which is slow to load

    with _starting:
        loop = _loops.get(os.getpid())
        if loop is None:
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, daemon=True).start()

    async def outcome() -> tuple[Any, BaseException | None]:
        try:
            return await awaitable, None
        except BaseException as error:  # noqa: BLE001 - SystemExit stops the loop
            return None, error

    value, error = asyncio.run_coroutine_threadsafe(outcome(), loop).result()
    if error is not None:
        raise error
    return value


_by_study: dict[str, dict[str, FunctionJudge]] = {}


def of_study(folder: str | os.PathLike[str]) -> dict[str, FunctionJudge]:
    """The functions that this process has given to a study, by name."""
    return _by_study.setdefault(os.path.normcase(os.path.realpath(folder)), {})


def offered(folder: str | os.PathLike[str]) -> dict[str, FunctionJudge]:
    """The same by their present fingerprints, so that a changed one is refused."""
    return {judge.fingerprint(): judge for judge in of_study(folder).values()}
