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
import weakref
from collections.abc import Awaitable, Callable, Iterator
from typing import TYPE_CHECKING, Any

from overrule import _own_changes
from overrule._contents import digest
from overrule._fingerprint import Path, Survey
from overrule._values import plain

if TYPE_CHECKING:
    import asyncio

#: Takes a run's evidence. docs/reference/python.md says what it may return.
Function = Callable[[dict[str, Any]], Any]


# By study, fingerprint and version: tests for the unseen objects that it last judged with.
_judged_with: dict[tuple[str, str, str | None], dict[Path, Callable[[Any], bool]]] = {}


def _test_for(known: object) -> Callable[[Any], bool]:
    """Tells that very object from others, without keeping a model's weights in memory."""
    try:
        reference = weakref.ref(known)
    except TypeError:
        address = id(known)
        return lambda value: id(value) == address
    return lambda value: value is reference()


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
        return Survey(self.function, with_containers=self.version is None)

    def fingerprint(self) -> str:
        """With the entry's version, this is the judge's identity."""
        return self._fingerprint_of(self._survey())

    def _fingerprint_of(self, survey: Survey) -> str:
        # With the name in it, two functions that differ only in what cannot be seen
        # never share their verdicts.
        return digest((self.name, sorted(survey.description.items())))

    @contextlib.contextmanager
    def judging(self) -> Iterator[None]:
        """Filling a cache or a log within this does not make the function another judge."""
        survey, self.raised = self._survey(), None
        key = (self.folder, self._fingerprint_of(survey), self.version)
        _judged_with[key] = {path: _test_for(v) for path, v in survey.unseen.items()}
        with _own_changes.recorded(survey.readings):
            yield

    def replaced_unseen(self) -> list[str]:
        """The names of objects that are new since it last judged as this same judge."""
        survey = self._survey()
        key = (self.folder, self._fingerprint_of(survey), self.version)
        return [
            ".".join(path)
            for path, is_same in _judged_with.get(key, {}).items()
            if path in survey.unseen and not is_same(survey.unseen[path])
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
