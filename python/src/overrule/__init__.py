"""Measure how far the judges of AI agents can be trusted.

The package runs the `overrule` program, which computes every figure.
"""

from overrule._measure import (
    calibrate,
    check,
    claims,
    compare,
    errors,
    estimate,
    panel,
    report,
    score,
)
from overrule._result import Result
from overrule._study import Study
from overrule.exceptions import (
    InputError,
    OverruleError,
    OverruleWarning,
    UnfinishedError,
    UnsoundError,
)
from overrule.reward import Reward

__all__ = [
    "InputError",
    "OverruleError",
    "OverruleWarning",
    "Result",
    "Reward",
    "Study",
    "UnfinishedError",
    "UnsoundError",
    "calibrate",
    "check",
    "claims",
    "compare",
    "errors",
    "estimate",
    "panel",
    "report",
    "score",
]
