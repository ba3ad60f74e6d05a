"""The errors and warnings of the program, with its own messages."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from overrule._result import Result

__all__ = [
    "InputError",
    "OverruleError",
    "OverruleWarning",
    "UnfinishedError",
    "UnsoundError",
]


class OverruleError(Exception):
    """Anything that Overrule could not do."""

    #: What the command gave before it failed, such as the scores behind a missed gate.
    result: Result | None = None


class UnfinishedError(OverruleError):
    """The work failed or stopped early (exit 1). What was done is stored."""


class InputError(OverruleError, ValueError):
    """The arguments, the config or the data are bad (exit 2). Nothing was changed."""


class UnsoundError(OverruleError):
    """A gate was missed, or the measurement is unsound (exit 3)."""


class OverruleWarning(UserWarning):
    """A reason to read a result with care."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        #: The code under which docs/reference/findings.md explains it, if it has one.
        self.code = code
