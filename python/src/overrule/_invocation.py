"""One call of the API: the files that its data is written to, and how it ends."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any

from overrule import _command, _rows
from overrule._functions import FunctionJudge
from overrule._progress import Display
from overrule._result import Result
from overrule.exceptions import OverruleError

if TYPE_CHECKING:
    from typing_extensions import Self

StrPath = str | os.PathLike[str]

_ON_FLAGS = (
    "In Python a flag is a keyword: --pass-at 4 is pass_at=4, "
    'and --col truth=label is truth="label".'
)


def absolute(path: StrPath) -> str:
    return os.path.abspath(os.path.expanduser(path))


def paths_in(data: Any) -> list[str] | None:
    """The paths, if the data is one or a list of them."""
    items = data if isinstance(data, list | tuple) and data else [data]
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return None
    return [absolute(item) for item in items]


class Invocation(contextlib.ExitStack):
    """Runs the program in a temporary folder, in which a frame is the file "the frame".

    So no message, page or stored record has the name of a temporary file.
    """

    def __init__(self) -> None:
        super().__init__()
        self.folder = self.enter_context(
            tempfile.TemporaryDirectory(prefix="overrule-", ignore_cleanup_errors=True)
        )
        self._written: list[str] = []
        #: How the latest command ended.
        self.outcome = _command.Outcome()

    def __enter__(self) -> Self:
        return self

    def files(
        self, data: Any, write: Callable[[Any, IO[bytes]], None], name: str = ""
    ) -> list[str]:
        """Arguments for the data: its own paths, or the file that it is written to."""
        if (paths := paths_in(data)) is not None:
            return paths
        if not name:
            name = "the list" if isinstance(data, list | tuple) else "the frame"
            name = "the dataset" if _rows.is_dataset(data) else name
        with open(os.path.join(self.folder, name), "wb") as file:
            write(data, file)
        self._written.append(name)
        return [name]

    def run(
        self,
        arguments: Sequence[str],
        *,
        functions: Mapping[str, FunctionJudge] | None = None,
        progress: bool = True,
    ) -> Result | None:
        """Gives the command's result, if it has one, or raises its error."""
        display = Display(progress=progress)
        is_check = arguments[0] == "check"

        def watch(event: _command.Event) -> None:
            if not (is_check and event["event"] == "warning"):  # those are its result
                display.show(event)

        # Otherwise a path in the environment, such as a key file's, keeps its meaning.
        folder = self.folder if self._written else None
        try:
            outcome = self.outcome = _command.run(
                arguments, cwd=folder, functions=functions, watch=watch
            )
        finally:
            display.end_line()
        result = next(map(Result, outcome.of("result")), None)
        if outcome.code == 0:
            return result
        error = _command.failure(outcome.code, outcome.events)
        error.result = result
        if any(
            re.search(rf"{name}\b.*\blines? \d", str(error)) for name in self._written
        ):
            error.args = (f"{error} (line 1 is the first row)",)
        notes = [_ON_FLAGS] if re.search(r"(^|\s)--\w", str(error)) else []
        if result is not None:
            notes.append(repr(result) if is_check else "Its .result has the details.")
        if notes:
            error.__notes__ = notes  # as add_note does, from Python 3.11
        raise error

    def result(self, arguments: Sequence[str], **how: Any) -> Result:
        """As `run`, for a command that always has a result."""
        result = self.run(arguments, **how)
        if result is None:
            raise OverruleError(f"{arguments[0]} ended without a result")
        return result
