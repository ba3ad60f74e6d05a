"""The keyword arguments that several commands share, and their flags."""

from __future__ import annotations

import functools
import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ParamSpec, TypedDict, TypeVar

from overrule._command import flags, texts
from overrule._values import text
from overrule.exceptions import InputError, OverruleError

#: One name, or several.
Names = str | Sequence[str]


class Selection(TypedDict, total=False):
    """
    where: Only the runs with these values, as in {"agent": "a", "step": [1, 2]}.
    split: Only the "calibration" or the "test" tasks.
    set: Only the runs of this sample or hard set of a study.
    """

    where: Mapping[str, Any] | None
    split: str | None
    set: str | None


class Columns(TypedDict, total=False):
    """
    truth: The column of the label (default gt_success).
    run: The column of the run's id (default run_id), or several that make a key.
    task: The column of the task (default task_id).
    claimed: The column of the agent's claim of success (default claimed).
    columns: The columns of any other roles, as in {"agent": "model"}.
    pass_at: A label that is a grade passes at or above this.
    """

    truth: str | None
    run: Names | None
    task: Names | None
    claimed: str | None
    columns: Mapping[str, Names] | None
    pass_at: float | None


class Runs(Selection, Columns, total=False):
    """
    labels: A second table or file, whose columns are joined to the runs.
    before_audit: Take a study's labels as they were before any audit.
    confidence: The level of intervals (default 0.95).
    seed: The seed of anything that is drawn at random (default 0).
    """

    labels: Any
    before_audit: bool
    confidence: float | None
    seed: int | None


class OneJudge(Runs, total=False):
    """
    verdict: The column of one judge's verdicts. NAME_verdict is found unasked.
    score: The column of one judge's scores. NAME_score is found unasked.
    threshold: The least score that passes, as in {"rm": 0.7} (default 0.5).
    """

    verdict: str | None
    score: str | None
    threshold: Mapping[str, float] | None


class Verdicts(OneJudge, total=False):
    """
    judges: Only these judges.
    """

    judges: Names | None


class Spending(TypedDict, total=False):
    """
    jobs: The most calls in flight (default 8, or 1 with a function that is not async).
    limit: Get at most this many verdicts.
    budget: Start no call once this command has spent so many US dollars.
    dry_run: Only say what is due, and its likely cost.
    progress: Draw a progress bar (default True).
    """

    jobs: int | None
    limit: int | None
    budget: float | None
    dry_run: bool
    progress: bool


class Judging(Selection, Spending, total=False):
    """
    trials: Have this many verdicts of each judge on each run (default 1).
    claim: Whether judges see the agent's claim: "shown" (default), "hidden" or "both".
    retry: Ask again where the verdict is missing for these causes, such as "refused".
    """

    trials: int | None
    claim: str | None
    retry: Names | None


_GROUPS = (Columns, OneJudge, Verdicts, Judging, Selection, Runs, Spending)

P = ParamSpec("P")
R = TypeVar("R")


def takes(group: type) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Spells a function's **options out in its signature and help, and refuses others."""
    shared = [
        g for g in _GROUPS if g.__annotations__.keys() <= group.__annotations__.keys()
    ]
    lines = [
        line for g in shared for line in inspect.cleandoc(g.__doc__ or "").splitlines()
    ]

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        spelled = [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=_DEFAULTS.get(name)
            )
            for name in group.__annotations__
        ]
        signature = signature.replace(parameters=own + spelled)

        @functools.wraps(function)
        def checked(*args: P.args, **kwargs: P.kwargs) -> R:
            for name in kwargs.keys() - signature.parameters.keys():
                raise TypeError(
                    f"{function.__name__}() got an unexpected keyword argument {name!r}"
                )
            try:
                return function(*args, **kwargs)
            except OverruleError as error:
                # The package's own frames would only bury the message.
                error.__traceback__ = None
                raise

        checked.__signature__ = signature  # type: ignore[attr-defined]
        described = textwrap.indent("\n".join(lines), "    ")
        checked.__doc__ = f"{inspect.getdoc(function)}\n{described}"
        return checked

    return decorate


_DEFAULTS = {"before_audit": False, "dry_run": False, "progress": True}
_ROLES = (
    *("truth", "run", "task", "claimed", "verdict", "score"),
    *("instruction", "messages", "final_message"),
)
#: The arguments that hold a table of their own, and what messages call it.
FURTHER_TABLES = {"labels": "the labels", "against": "the baseline"}
# The program reads each of these as a line of CSV.
_LISTS = ("by", "judges", "with_")


def roles_in(options: Mapping[str, Any]) -> dict[str, list[str]]:
    """The columns of each role that was given."""
    roles = {
        role: texts(names) for role, names in (options.get("columns") or {}).items()
    }
    for role in _ROLES:
        if options.get(role) is not None:
            if role in roles:
                raise InputError(f"{role} is given twice: by itself, and in columns")
            roles[role] = texts(options[role])
    return roles


def named_columns(options: Mapping[str, Any]) -> list[str]:
    """Every column that the options name."""
    groups = [] if options.get("by") is None else texts(options["by"])
    mapped = [name for names in roles_in(options).values() for name in names]
    return [*mapped, *groups, *texts(_mapping(options, "where"))]


def id_columns(options: Mapping[str, Any]) -> list[str]:
    roles = roles_in(options)
    return [*roles.get("run", ["run_id"]), *roles.get("task", ["task_id"])]


def to_flags(options: Mapping[str, Any]) -> list[str]:
    """The flags for a command's keyword arguments, but for those that hold data."""
    own = {*_ROLES, *FURTHER_TABLES, "columns", "progress"}
    values = {name: value for name, value in options.items() if name not in own}
    values["col"] = {role: "+".join(c) for role, c in roles_in(options).items()}
    values["threshold"] = _mapping(options, "threshold")
    values["where"] = [
        f"{text(column)}={value}"
        for column, wanted in _mapping(options, "where").items()
        for value in _some(wanted, f"where[{column!r}]")
    ]
    for name in _LISTS:
        if options.get(name) is not None and (name != "by" or texts(options[name])):
            values[name] = [_quoted(item) for item in _some(options[name], name)]
    if options.get("best_of") is not None:
        values["best_of"] = ",".join(_some(options["best_of"], "best_of"))
    return flags(**{name.removesuffix("_"): value for name, value in values.items()})


def _mapping(options: Mapping[str, Any], name: str) -> Mapping[Any, Any]:
    value = options.get(name)
    if value is None or isinstance(value, Mapping):
        return value or {}
    example = '{"agent": "a"}' if name == "where" else '{"rm": 0.7}'
    raise InputError(f"{name} takes a dict, such as {example}, not {value!r:.40}")


def _some(value: Iterable[Any], name: str) -> list[str]:
    """With no flag at all, an empty list would mean everything."""
    if items := texts(value):
        return items
    raise InputError(f"{name} is an empty list, which chooses nothing")


def _quoted(item: str) -> str:
    return '"' + item.replace('"', '""') + '"'
