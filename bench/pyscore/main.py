"""Times overrule.score on a frame, beside the command on the same rows in a JSONL file.

    python bench/pyscore/main.py

The table has the shape of bench/score's. The whole call is timed, up to its frame of
figures. It needs the package, pandas and pyarrow, and exits with 1 if a target is missed.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import overrule
import pandas as pd
from overrule._binary import find_binary

TARGET = 2


def make_table(rows: int) -> pd.DataFrame:
    """Made-up runs, with a tenth as many tasks in no order."""
    random = np.random.default_rng(1)
    succeeded = random.random(rows) < 0.45
    passed = succeeded == (random.random(rows) < 0.85)
    is_trap = ~succeeded & (random.random(rows) < 0.3)
    return pd.DataFrame(
        {
            "run_id": [f"r{row}" for row in range(rows)],
            "task_id": [f"t{task}" for task in random.integers(rows // 10, size=rows)],
            "source": np.where(is_trap, "truncated", "natural"),
            "gt_success": succeeded,
            "vlm_verdict": np.where(passed, "SUCCESS", "FAIL"),
            "rm_score": (random.integers(600, size=rows) + 400 * succeeded) / 1000,
        }
    )


def score_file(path: Path) -> Any:
    command = [find_binary(), "score", "--format", "json", str(path)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def score_frame(frame: pd.DataFrame) -> Any:
    result = overrule.score(frame)
    result.to_pandas()
    return result.data


def time_in_turn(
    cases: dict[str, Callable[[], Any]], repeats: int, false_passes: int
) -> dict[str, float]:
    """The median of each. Taking turns spreads a busy spell over all of them."""
    times: dict[str, list[float]] = {name: [] for name in cases}
    first = None
    for _ in range(repeats):
        for name, case in cases.items():
            start = time.perf_counter()
            data = case()
            times[name].append(time.perf_counter() - start)
            first = first or data
            counted = {judge["name"]: judge["all"]["fp"] for judge in data["judges"]}
            if data != first or counted["vlm"] != false_passes:
                sys.exit(f"{name} gives other figures than the table has")
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=5, help="the median counts")
    given = parser.parse_args()
    if given.rows < 100 or given.repeats < 1:
        parser.error("give at least 100 rows and 1 repeat")
    warnings.simplefilter("ignore", overrule.OverruleWarning)

    table = make_table(given.rows)
    texts = ["run_id", "task_id", "source", "vlm_verdict"]
    strings = table.astype(dict.fromkeys(texts, "string[pyarrow]"))
    objects = table.astype(dict.fromkeys(texts, object))
    false_passes = int(
        (~table["gt_success"] & (table["vlm_verdict"] == "SUCCESS")).sum()
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "verdicts.jsonl")
        table.to_json(path, orient="records", lines=True)
        cases = {
            "the command on a file": lambda: score_file(path),
            "a frame of string columns": lambda: score_frame(strings),
            "a frame of object columns": lambda: score_frame(objects),
        }
        medians = time_in_turn(cases, given.repeats, false_passes)

    baseline = medians.pop("the command on a file")
    print(f"the command on a file      {given.rows:,} rows  {baseline:.2f} s")
    for name, seconds in medians.items():
        ratio = seconds / baseline
        outcome = "met" if ratio <= TARGET else "MISSED"
        print(
            f"{name}  {given.rows:,} rows  {seconds:.2f} s  "
            f"{ratio:.2f} times (at most {TARGET}: {outcome})"
        )
    return int(max(medians.values()) > TARGET * baseline)


if __name__ == "__main__":
    sys.exit(main())
