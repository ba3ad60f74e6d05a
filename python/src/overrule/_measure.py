"""The measuring commands. Each is also a method of Study."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from overrule import _options
from overrule._command import flags
from overrule._folder import StudyFolder
from overrule._invocation import Invocation
from overrule._options import Names, OneJudge, Runs, Verdicts, takes
from overrule._result import Result
from overrule._tables import write_table
from overrule.exceptions import InputError

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: A pandas frame, a Hugging Face dataset, a list of dicts, one or more paths, or a Study.
Data = Any


def table_writer(options: Mapping[str, Any]) -> functools.partial[None]:
    named, ids = _options.named_columns(options), _options.id_columns(options)
    return functools.partial(write_table, named=named, ids=ids)


def table_arguments(
    call: Invocation, data: Data, options: Mapping[str, Any]
) -> tuple[list[str], list[str]]:
    """The flags and the files of a command that reads tables, or else a study."""
    given = _options.to_flags(options)
    write = table_writer(options)
    for name, title in _options.FURTHER_TABLES.items():
        if options.get(name) is not None:
            files = call.files(options[name], write, title)
            if len(files) > 1:
                raise InputError(f"{name} takes one table or file")
            given += flags(**{name: files})
    if isinstance(data, StudyFolder):
        return given + data._arguments(), []
    return given, call.files(data, write)


def measure(command: str, data: Data, shared: Mapping[str, Any], **own: Any) -> Result:
    with Invocation() as call:
        given, files = table_arguments(call, data, {**shared, **own})
        return call.result([command, "--format=json", *given, "--", *files])


@takes(Verdicts)
def score(
    data: Data,
    /,
    *,
    by: Names | None = None,
    max_fpr: float | None = None,
    min_tpr: float | None = None,
    best_of: int | Sequence[int] | None = None,
    criteria: bool = False,
    planned: bool = False,
    **options: Unpack[Verdicts],
) -> Result:
    """Sets judges' verdicts against the labels: how often does each pass a failed run?

    Args:
        data: A frame, a dataset, a list of dicts, a path or a Study.
        by: Also give the figures for each value of these columns (default source).
        max_fpr: Raise UnsoundError unless every judge's FPR is shown to be at most this.
        min_tpr: Likewise unless its TPR is shown to be at least this.
        best_of: Say how often a judge's pick among so many runs of a task succeeded.
        criteria: Also set each criterion of a rubric against its own label.
        planned: Take the runs, judges, groups and gates from a study's plan.
    """
    return measure(
        "score",
        data,
        options,
        by=by,
        max_fpr=max_fpr,
        min_tpr=min_tpr,
        best_of=best_of,
        criteria=criteria,
        planned=planned,
    )


@takes(Runs)
def claims(
    data: Data,
    /,
    *,
    by: Names | None = None,
    reader: str | None = None,
    budget: float | None = None,
    **options: Unpack[Runs],
) -> Result:
    """Sets agents' claims against what they achieved.

    Args:
        data: A frame, a dataset, a list of dicts, a path or a Study.
        by: Also give the figures for each value of these columns (default task_id).
        reader: Have this reader of a study find the claim in each final message.
        budget: Start no call to the reader once it has cost so many US dollars.
    """
    return measure("claims", data, options, by=by, reader=reader, budget=budget)


@takes(Verdicts)
def compare(
    data: Data,
    /,
    *,
    against: Data = None,
    max_fpr_rise: float | None = None,
    max_tpr_drop: float | None = None,
    was: Mapping[str, str] | None = None,
    family: Mapping[str, str] | None = None,
    planned: bool = False,
    **options: Unpack[Verdicts],
) -> Result:
    """Compares judges in pairs, on the runs that both answered.

    Args:
        data: A frame, a dataset, a list of dicts, a path or a Study.
        against: A baseline of exported verdicts. Each judge is set against its earlier self.
        max_fpr_rise: Raise UnsoundError unless every FPR is shown to have risen by at most this.
        max_tpr_drop: Likewise for a fall in TPR.
        was: Judges' names in the baseline, as in {"new": "old"}.
        family: Judges' model families, as in {"strict": "gpt"}.
        planned: Take the runs and judges from a study's plan.
    """
    return measure(
        "compare",
        data,
        options,
        against=against,
        max_fpr_rise=max_fpr_rise,
        max_tpr_drop=max_tpr_drop,
        was=was,
        family=family,
        planned=planned,
    )


@takes(Verdicts)
def calibrate(
    data: Data,
    /,
    *,
    judge: str | None = None,
    max_fpr: float | None = None,
    dry_run: bool = False,
    forget: bool = False,
    **options: Unpack[Verdicts],
) -> Result:
    """Finds the lowest threshold that keeps a judge's FPR under max_fpr. A study stores it.

    Raises UnsoundError if there is none.

    Args:
        data: A frame, a dataset, a list of dicts, a path or a Study.
        judge: The judge, if more than one gives scores.
        max_fpr: The highest share of failed runs that may be passed, such as 0.05.
        dry_run: Store nothing.
        forget: Remove the judge's stored threshold instead.
    """
    return measure(
        "calibrate",
        data,
        options,
        judge=judge,
        max_fpr=max_fpr,
        dry_run=dry_run,
        forget=forget,
    )


@takes(Verdicts)
def panel(
    data: Data,
    /,
    *,
    rule: str | None = None,
    max_fpr: float | None = None,
    save: str | None = None,
    forget: str | None = None,
    **options: Unpack[Verdicts],
) -> Result:
    """Scores judges that vote together.

    Args:
        data: A frame, a dataset, a list of dicts, a path or a Study.
        rule: Only this rule: "all", "any" or "majority".
        max_fpr: Search for the best panel whose FPR is at most this.
        save: Store the panel in a study, as a judge of this name.
        forget: Remove the stored panel of this name instead.
    """
    return measure(
        "panel", data, options, rule=rule, max_fpr=max_fpr, save=save, forget=forget
    )


@takes(Verdicts)
def estimate(
    data: Data,
    /,
    *,
    judge: str | None = None,
    by: Names | None = None,
    method: str | None = None,
    sample: str | None = None,
    **options: Unpack[Verdicts],
) -> Result:
    """Estimates the true pass rate, from verdicts on all runs and labels on some.

    Args:
        data: A frame, a dataset, a list of dicts, a path or a Study.
        judge: Only this judge or panel.
        by: Also estimate for each value of these columns, and give the differences.
        method: "rogan-gladen" (default), or "ppi" if the labelled runs are a random sample.
        sample: Take the labels from this sample of a study alone, with its weights.
    """
    return measure(
        "estimate", data, options, judge=judge, by=by, method=method, sample=sample
    )


@takes(Verdicts)
def check(
    data: Data, /, *, planned: bool = False, **options: Unpack[Verdicts]
) -> Result:
    """Lists what is wrong with a measurement. Raises UnsoundError if any of it is an error.

    Args:
        data: A frame, a dataset, a list of dicts, a path or a Study.
        planned: Take the runs and judges from a study's plan.
    """
    return measure("check", data, options, planned=planned)


@takes(Verdicts)
def report(
    data: Data,
    /,
    *,
    by: Names | None = None,
    max_fpr: float | None = None,
    min_tpr: float | None = None,
    best_of: int | Sequence[int] | None = None,
    planned: bool = False,
    **options: Unpack[Verdicts],
) -> Result:
    """Gives all the findings as one page with charts, which Result.save_html writes.

    Args:
        data: A frame, a dataset, a list of dicts, a path or a Study.
        by: Also give the figures for each value of these columns (default source).
        max_fpr: Raise UnsoundError unless every judge's FPR is shown to be at most this.
        min_tpr: Likewise unless its TPR is shown to be at least this.
        best_of: Say how often a judge's pick among so many runs of a task succeeded.
        planned: Take the runs, judges, groups and gates from a study's plan.
    """
    return measure(
        "report",
        data,
        options,
        by=by,
        max_fpr=max_fpr,
        min_tpr=min_tpr,
        best_of=best_of,
        planned=planned,
    )


@takes(OneJudge)
def errors(data: Data, /, judge: str, **options: Unpack[OneJudge]) -> Result:
    """Lists the runs that a judge gets wrong, and what they share.

    It reads the calibration tasks, unless split is "test" or "all".

    Args:
        data: A frame, a dataset, a list of dicts, a path or a Study.
        judge: The judge's name.
    """
    if not isinstance(judge, str):
        raise InputError(f"give the judge's name, not {judge!r:.60}")
    with Invocation() as call:
        given, files = table_arguments(call, data, options)
        return call.result(["errors", *given, "--", judge, *files])
