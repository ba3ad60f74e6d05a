"""What becomes of the runs that got no verdict."""

from __future__ import annotations

import math
import numbers
from collections.abc import Sequence
from typing import Literal

from overrule._command import warn
from overrule.exceptions import InputError, UnfinishedError
from overrule.reward._batches import Answer

#: The user's choice. None leaves it to what is safe for the trainer.
Missing = float | Literal["raise", "skip"] | None

_FAILED_CALLS = {"error", "timeout"}
_NAMED_RUNS = 5


def check_choice(missing: object) -> None:
    is_number = isinstance(missing, numbers.Real) and not isinstance(missing, bool)
    if is_number and math.isfinite(missing):  # type: ignore[arg-type]
        return
    if missing not in (None, "raise", "skip"):
        raise InputError(
            f'missing is {missing!r:.40}: give a number, "skip" or "raise"'
        )


def check_alive(judge: str, answers: Sequence[Answer]) -> None:
    """Raises if a call got nothing but errors, whatever missing verdicts are to become."""
    asked = [answer for answer in answers if answer.get("decided_by") != "label"]
    causes = {answer["cause"] for answer in asked}
    if causes == {"invalid_run"} and len(asked) == len(answers):
        raise InputError(f"no run could be judged: {_listed(answers)}")
    if causes & _FAILED_CALLS and causes <= {*_FAILED_CALLS, "invalid_run"}:
        raise UnfinishedError(f"{judge} gave nothing but errors: {_listed(answers)}")


def rewards(
    judge: str, answers: Sequence[Answer], missing: Missing, none_is_unsafe: str | None
) -> list[float | None]:
    """The answers' rewards. `none_is_unsafe` says why, if this trainer should not get None."""
    values = [None if a["reward"] is None else float(a["reward"]) for a in answers]
    count = values.count(None)
    if count == 0:
        return values
    problem = f"{judge} gave no verdict on {count} of {len(values)} runs"
    listed = _listed(answers)
    if missing == "raise":
        raise UnfinishedError(f"{problem}: {listed}")
    if missing is not None and missing != "skip":
        warn(f"{problem}, which get {float(missing):g}: {listed}")
        return [float(missing) if value is None else value for value in values]
    if none_is_unsafe is not None:
        raise UnfinishedError(
            f"{problem}: {listed}. {none_is_unsafe}, so choose what such a run gets, "
            "as with Reward(..., missing=0.0)"
        )
    warn(f"{problem}, which get None: {listed}")
    return values


def _listed(answers: Sequence[Answer]) -> str:
    """Names the first runs with no reward, by their place in the call."""
    lacking = [(place, a) for place, a in enumerate(answers) if a["reward"] is None]
    # The user can mend these.
    lacking.sort(key=lambda pair: pair[1]["cause"] != "invalid_run")
    named = [
        f"run {place} ({answer['cause']}"
        + (f": {answer['reason']:.300})" if answer.get("reason") else ")")
        for place, answer in lacking[:_NAMED_RUNS]
    ]
    if len(lacking) > _NAMED_RUNS:
        named.append(f"and {len(lacking) - _NAMED_RUNS} more")
    return ", ".join(named)
