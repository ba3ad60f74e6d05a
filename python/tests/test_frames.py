"""Frames and datasets as people have them give the result of a clean table."""

import datetime
import decimal
import io
import json
import random
import uuid

import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from PIL import Image

import overrule
from overrule import _tables

pytestmark = pytest.mark.filterwarnings("ignore::overrule.OverruleWarning")


@pytest.fixture(params=["python", "arrow"], autouse=True)
def writer(request, monkeypatch):
    if request.param == "arrow":
        monkeypatch.setattr(_tables, "FEWEST_ROWS_FOR_ARROW", 0)


def frame(**changed):
    """The last run has no label, and the one before it no verdict."""
    return pd.DataFrame(
        {
            "run_id": [1, 2, 3, 4, 5, 6],
            "task_id": list("abcdef"),
            "gt_success": [True, False, False, True, False, None],
            "j_verdict": ["pass", "pass", "fail", "fail", None, "pass"],
            **changed,
        }
    )


def assert_clean(data, **options):
    judge = overrule.score(data, **options).data["judges"][0]["all"]
    counts = {key: judge[key] for key in ("tp", "fp", "tn", "fn", "causes")}
    assert counts == {"tp": 1, "fp": 1, "tn": 1, "fn": 1, "causes": {"not_judged": 1}}


def objects(*values):
    return pd.Series(values, dtype=object)


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA, pd.NaT, np.float32("nan")])
@pytest.mark.parametrize(
    ("yes", "no"), [(True, False), (np.True_, np.False_), (1, 0.0), ("pass", False)]
)
def test_a_gap_is_neither_a_pass_nor_a_fail(gap, yes, no):
    assert_clean(
        frame(
            gt_success=objects(yes, no, no, yes, no, gap),
            j_verdict=objects(yes, yes, no, no, gap, yes),
        )
    )


@pytest.mark.parametrize(
    "dtype",
    ["boolean", "float16", "float32", "Float32", "Int8", "category", "bool[pyarrow]"],
)
def test_labels_and_verdicts_of_any_type(dtype):
    assert_clean(
        frame(
            gt_success=pd.Series([1, 0, 0, 1, 0, None]).astype(dtype),
            j_verdict=pd.Series([1, 1, 0, 0, None, 1]).astype(dtype),
        )
    )


@pytest.mark.parametrize(
    "dtype",
    ["float32", "Float32", "float[pyarrow]", "float16", "category", "Sparse[float32]"],
)
def test_a_narrow_score_meets_the_threshold_that_it_reads_as(dtype):
    scores = pd.Series([0.7, 0.7, 0.6, 0.6, None, 0.7], dtype="float32").astype(dtype)
    data = frame(j_score=scores).drop(columns="j_verdict")
    assert_clean(data, threshold={"j": 0.7})
    assert_clean(data, threshold={"j": np.float32(0.7)})


@pytest.mark.parametrize(
    ("values", "groups"),
    [
        ([1234567890123, 7, None] * 2, {"1234567890123", "7", ""}),
        (objects(1, "1", 1.0, np.int8(1), "b", np.nan), {"1", "b", ""}),
        (pd.Categorical(["x", None] * 3, ["x", "unused"]), {"x", ""}),
        (
            pd.to_datetime(["2026-01-02 00:00", "2026-01-02 03:04", None] * 2),
            {"2026-01-02", "2026-01-02T03:04:00", ""},
        ),
        (['a"\\\n', "é😀", "nan"] * 2, {'a"\\', "é😀", "nan"}),
    ],
)
def test_groups_read_as_in_a_clean_file(values, groups):
    judge = overrule.score(frame(group=values), by="group").data["judges"][0]
    # The run that has no label is in no group, so every value comes twice.
    assert set(judge["by"]["group"]) | {""} == groups | {""}


def test_where_takes_the_frames_own_values():
    data = frame(day=pd.to_datetime(["2026-01-02"] * 6), step=[2.0] * 6, kept=True)
    assert_clean(data, where={"day": data["day"][0], "step": 2.0, "kept": np.True_})


def test_a_named_index_is_a_column():
    tasks = frame(task_id=list("aabbcc"))
    for data in (
        tasks.set_index("task_id"),
        tasks.set_index(["run_id", "task_id"]),
        tasks.set_index("task_id", drop=False),
    ):
        assert overrule.score(data).data["judges"][0]["all"]["tasks"] in (2, 3)
        assert_clean(data)


def test_column_names_need_not_be_text_or_single():
    data = frame().rename(columns={"gt_success": 0})
    assert_clean(pd.concat([data, data[["task_id"]]], axis=1), truth=0)


def test_columns_of_no_use_do_no_harm():
    class Opaque:
        pass

    assert_clean(
        frame(
            image=[Image.new("RGB", (2, 2))] * 6,
            messages=[[{"role": "user", "content": "x"}], None] * 3,
            embedding=[np.ones(3)] * 6,
            when=pd.date_range("2026-01-01", periods=6, tz="UTC"),
            took=pd.to_timedelta(range(6)),
            odd=objects(
                Opaque(), b"\xff", uuid.uuid4(), decimal.Decimal("NaN"), {1}, 1j
            ),
            cut=objects(*["half \ud83d"] * 6),
            huge=[10**30, float("inf")] * 3,
        )
    )


def test_lists_and_objects_reach_the_roles_that_take_them():
    data = frame(
        selected_by=[np.array(["j"])] * 6,
        gt_criteria=[{"done": np.False_}] * 6,
        j_criteria=[{"done": True}] * 6,
    )
    judge = overrule.score(data, criteria=True).data["judges"][0]
    assert judge["criteria"]["done"]["fp"] >= 5
    assert list(judge["on_misses_of"]) == ["j"]


def test_a_dataset_is_read_as_it_is_shown():
    extra = frame(run_id=range(10, 16), j_verdict="pass")
    both = datasets.Dataset.from_pandas(
        pd.concat([extra, frame()]), preserve_index=False
    )
    both = both.add_column("chat", [[{"role": "user", "content": "x"}]] * 12)
    assert_clean(both.select(range(6, 12)))
    assert_clean(both.shuffle(seed=1).filter(lambda row: row["run_id"] < 10))
    assert_clean(both.select(range(6, 12)).with_format("numpy"))
    assert_clean(both.select(range(6, 12)).to_iterable_dataset())
    assert_clean(pa.Table.from_pandas(frame()))


def test_a_datasets_mixed_types_are_not_read_as_their_json():
    mixed = frame(
        run_id=objects(1, "b", 3, 4, 5, 6),
        j_verdict=objects("pass", True, "fail", False, None, "pass"),
    )
    mixed.to_json("mixed.jsonl", orient="records", lines=True)
    data = datasets.Dataset.from_json("mixed.jsonl", cache_dir="cache")
    assert isinstance(data.features["j_verdict"], datasets.Json)
    assert_clean(data, where={"run_id": [1, "b", 3, 4, 5, 6]})
    assert_clean(datasets.IterableDataset.from_generator(lambda: iter(data)))


def test_a_datasets_classes_go_by_name():
    data = datasets.Dataset.from_pandas(frame(gt_success=[0, 1, 1, 0, 1, -1]))
    data = data.cast_column(
        "gt_success", datasets.ClassLabel(names=["success", "failure"])
    )
    assert_clean(data)
    assert_clean(data.to_iterable_dataset())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: frame().iloc[:0], "no rows"),
        (list, "no rows"),
        (
            lambda: frame().rename(columns={"run_id": "task_id"}),
            "two different columns",
        ),
        (lambda: pd.concat({"a": frame()}, axis=1), "levels"),
        (lambda: frame(run_id=[2**60 + n for n in range(5)] + [None]), "too large"),
        (lambda: frame(run_id=objects(*"abcde", 2.0**60)), "too large"),
        (lambda: frame(task_id=np.float32(2**24 + np.arange(6))), "too large"),
        (lambda: pa.table(frame(task_id=np.float32([2**24] * 6))), "too large"),
        (lambda: frame()["j_verdict"], "row 0 is a str"),
        (
            lambda: datasets.Dataset.from_pandas(frame()).with_transform(dict),
            "transform",
        ),
        (lambda: {"gt_success": [True]}, "not a dict"),
        (
            lambda: datasets.DatasetDict(test=datasets.Dataset.from_pandas(frame())),
            r"data\['test'\]",
        ),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(make, message):
    with pytest.raises(overrule.InputError, match=message):
        overrule.score(make())


def test_scores_that_repeat_or_do_not_are_written_exactly():
    for scores in ([0.1, None, 1 / 3] * 2000, [n / 7 for n in range(6000)]):
        _tables.write_table(pd.DataFrame({"s": scores}), file := io.BytesIO(), (), ())
        assert [json.loads(row)["s"] for row in file.getvalue().splitlines()] == scores


def test_both_writers_give_the_same_cells(monkeypatch):
    pools = [
        [True, False], ["a", "", 'q"', "\t", "é"], ["a", "b"], [1, -2, 2**62], [0.5, 1.0, 1e-9],
        [1.0, 2e12], [0.5, 2e12], [float("inf"), 1.5], [True, 0.5], [True, 1.0], ["a", 0.5],
        [1, 0.5], [datetime.date(2026, 1, 2)], [2**70], [],
    ]  # fmt: skip
    monkeypatch.setattr("overrule._arrow._ROWS_AT_ONCE", 3)
    draw = random.Random(1)
    for _ in range(150):
        columns = {}
        for name in "abc":
            pool = draw.choice(pools) + draw.choice([[], [None], [np.nan]]) or [None]
            values = draw.choices(pool, k=8)
            columns[name] = pd.Series(values, dtype=draw.choice([object, None]))
        data, written = pd.DataFrame(columns)[1:], []
        for fewest in (0, 100):
            monkeypatch.setattr(_tables, "FEWEST_ROWS_FOR_ARROW", fewest)
            _tables.write_table(data, file := io.BytesIO(), named="abc", ids=())
            rows = map(json.loads, file.getvalue().splitlines())
            written.append([[(type(v), v) for v in row.values()] for row in rows])
        assert written[0] == written[1], data
