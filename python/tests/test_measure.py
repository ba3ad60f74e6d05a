"""The measuring commands: their results, errors, warnings and arguments."""

import inspect
import json
import pickle
import subprocess
import sys
import tempfile
import warnings
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest

import overrule

pytestmark = pytest.mark.filterwarnings("ignore::overrule.OverruleWarning")


@pytest.fixture
def example(repository):
    return repository / "examples" / "verdicts.jsonl"


def test_compare_gates_the_change_since_a_baseline():
    def verdicts(name, passed):
        return [
            {"run_id": i, "gt_success": i >= 100, name: i < passed or i >= 100}
            for i in range(120)
        ]

    before = verdicts("old_verdict", 0)
    same = overrule.compare(
        verdicts("new_verdict", 0), against=before, max_fpr_rise=0.05
    )
    assert same.data["gates"][0]["passed"]
    pd.DataFrame(before).to_csv("baseline.csv", index=False)
    with pytest.raises(overrule.UnsoundError, match="FPR rose by 9 points"):
        overrule.compare(
            verdicts("new_verdict", 9),
            against="baseline.csv",
            was={"new": "old"},
            max_fpr_rise=0.05,
        )


def small(**columns):
    """One judge, with 1 true pass, 1 false pass and 2 true fails."""
    return pd.DataFrame(
        {
            "task_id": ["a", "b", "c", "d"],
            "label": [True, False, False, False],
            "j_verdict": ["pass", "pass", "fail", "fail"],
            **columns,
        }
    )


@pytest.mark.parametrize(
    ("command", "options", "flags"),
    [
        (
            "score",
            {"by": "task_id", "threshold": {"rm": 0.7}},
            "--by task_id --threshold rm=0.7",
        ),
        (
            "score",
            {"where": {"source": ["natural"]}, "confidence": 0.9},
            "--where source=natural --confidence 0.9",
        ),
        ("compare", {"family": {"rm": "gpt"}}, "--family rm=gpt"),
        ("calibrate", {"judge": "rm", "max_fpr": 0.2}, "--judge rm --max-fpr 0.2"),
        ("panel", {"rule": "all"}, "--rule all"),
        ("check", {"split": "test", "judges": "rm"}, "--split test --judges rm"),
        ("report", {"judges": ["rm"]}, "--judges rm"),
    ],
)
def test_a_frame_gives_what_the_command_gives(binary, example, command, options, flags):
    def printed(format, *more):
        # A file has the result alone, without the next command.
        line = [binary, command, example, "--format", format, "-o", "out", *more]
        subprocess.run([*line, *flags.split()], capture_output=True, check=True)
        return Path("out").read_text(encoding="utf-8")

    frame = pd.read_json(example, lines=True, precise_float=True)
    from_path = getattr(overrule, command)(example, **options)
    assert from_path.data == json.loads(printed("json"))
    assert repr(from_path) + "\n" == printed("text")
    assert from_path.details + "\n" == printed("text", "--details")
    from_frame = getattr(overrule, command)(frame, **options)
    pd.testing.assert_frame_equal(from_frame.to_pandas(), from_path.to_pandas())
    assert list(from_frame.to_pandas()) == printed("csv").splitlines()[0].split(",")


def test_a_result_prints_its_answer_and_keeps_the_rest(example):
    result = overrule.score(example)
    assert len(str(result).splitlines()) < 12
    assert "overrule " not in str(result)
    assert "By source" not in str(result)
    assert "By source" in result.details


def test_claims_and_estimate_take_their_columns():
    claims = overrule.claims(
        small(said=[True, True, False, None]), truth="label", claimed="said"
    )
    assert [claims.data["all"][k] for k in ("false_success", "no_claim")] == [1, 1]
    rows = [
        {"task_id": n, "ok": n % 2 == 0 if n < 100 else None, "v": n % 2 == 0}
        for n in range(400)
    ]
    judge = overrule.estimate(rows, truth="ok", verdict="v").data["judges"][0]
    assert judge["pass_rate"]["value"] == pytest.approx(0.5)


def test_to_pandas_has_a_row_for_each_judge_and_group():
    frame = small(agent=["=x", "=x", "y", "y"])
    table = overrule.score(frame, truth="label", by="agent").to_pandas()
    assert table["fpr"].tolist() == [1 / 3, 1, 0]
    assert "=x" in table.iloc[1].tolist()
    assert pd.isna(table["tpr"][2])
    assert table["cost_usd"].dtype == float


def test_a_result_outlasts_its_frame_and_the_program(monkeypatch):
    frame = small()
    result = overrule.score(frame, truth="label")
    frame["j_verdict"] = "fail"
    monkeypatch.setenv("OVERRULE_BIN", "gone")
    result = pickle.loads(pickle.dumps(result))
    assert result.to_pandas()["fp"][0] == 1
    assert repr(result).startswith("j passed 33% of failed runs")
    assert "1 of 3 failed" in result.details
    result.save_html("page.html")
    assert "1 of 3 failed" in Path("page.html").read_text(encoding="utf-8")


class Tags(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_in_a_notebook_the_page_is_framed_and_users_text_stays_text():
    name = '"><script>{x}</script>'
    frame = small(agent=[name, name, "b", "b"])
    outer = Tags(overrule.score(frame, truth="label", by="agent")._repr_html_())
    assert [tag for tag, _ in outer.tags] == ["div", "iframe", "pre"]
    iframe = outer.tags[1][1]
    assert "allow-scripts" not in iframe["sandbox"]
    inner = Tags(iframe["srcdoc"])
    assert {"style", "table"} <= {tag for tag, _ in inner.tags}
    assert "script" not in {tag for tag, _ in inner.tags}
    assert name in inner.text


def test_a_missed_gate_keeps_its_result():
    with pytest.raises(overrule.UnsoundError, match="FPR") as caught:
        overrule.score(small(), truth="label", max_fpr=0.05)
    assert caught.value.result.data["judges"][0]["all"]["fp"] == 1


def test_an_error_names_the_frame_and_no_temporary_file():
    with pytest.raises(overrule.InputError) as caught:
        overrule.score(
            small(rm_score=[0.1, 0.2, 0.3, 0.4], inclusion_probability=[1, 7, 1, 1]),
            truth="label",
        )
    message = str(caught.value)
    assert message.startswith("the frame, line 2, column inclusion_probability")
    assert message.endswith("(line 1 is the first row)")
    assert tempfile.gettempdir() not in message


def test_a_warning_has_its_code_and_points_at_the_caller_each_time():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        for _ in range(2):
            line = inspect.currentframe().f_lineno + 1
            result = overrule.score(small().drop(columns="task_id"), truth="label")
    codes = [warning["code"] for warning in result.data["warnings"]]
    assert codes
    assert [warning.message.code for warning in caught] == codes * 2
    assert {(w.filename, w.lineno) for w in caught} == {(__file__, line)}


def test_values_that_look_like_flags_stay_values():
    frame = small(**{"--help, me": ["-a", "-a", "-b", "-b"]})
    frame.to_csv("-o.csv", index=False)
    for data in (frame, "-o.csv"):
        options = {"by": "--help, me", "where": {"--help, me": "-a"}}
        result = overrule.score(data, truth="label", **options)
        assert list(result.data["judges"][0]["by"]["--help, me"]) == ["-a"]


def test_labels_may_be_a_second_frame():
    frame = small(run_id=[1, 2, 3, 4])
    labels = frame[["run_id", "label"]].astype({"run_id": float})[::-1]
    result = overrule.score(frame.drop(columns="label"), labels=labels, truth="label")
    assert result.to_pandas().loc[0, ["tp", "fp", "tn"]].tolist() == [1, 1, 2]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"truht": "label"}, TypeError, "truht"),
        ({"output": "x"}, TypeError, "output"),
        ({"judges": []}, overrule.InputError, "empty list"),
        ({"where": {"task_id": []}}, overrule.InputError, "empty list"),
        ({"where": "a=b"}, overrule.InputError, "takes a dict"),
        ({"threshold": 0.7}, overrule.InputError, "takes a dict"),
        ({"max_fpr": 5}, overrule.InputError, "max-fpr"),
        ({"by": "absent"}, overrule.InputError, "absent"),
        ({"by": "a\0"}, overrule.InputError, "null"),
    ],
)
def test_a_bad_argument_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        overrule.score(small(), truth="label", **options)


def test_every_argument_is_in_the_signature_and_the_help():
    methods = inspect.getmembers(overrule.Study, inspect.isfunction)
    for name, method in methods:
        for argument in list(inspect.signature(method).parameters)[1:]:
            assert name.startswith("_") or f"    {argument}: " in method.__doc__, name


def test_a_crash_is_not_taken_for_bad_input(monkeypatch, tmp_path):
    if sys.platform == "win32":
        pytest.skip("needs a shell script")
    script = tmp_path / "crash"
    script.write_text("#!/bin/sh\necho 'panic: oh no' >&2\nexit 2\n")
    script.chmod(0o755)
    monkeypatch.setenv("OVERRULE_BIN", str(script))
    with pytest.raises(overrule.OverruleError, match="panic: oh no") as caught:
        overrule.score(small())
    assert not isinstance(caught.value, overrule.InputError)


def test_a_list_needs_no_other_library():
    code = (
        "import sys, overrule\n"
        "overrule.score([{'gt_success': False, 'j_verdict': 'pass'}])\n"
        "assert not {'pandas', 'numpy', 'pyarrow', 'asyncio'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-W", "ignore", "-c", code], check=True)


def test_errors_lists_the_wrong_runs():
    result = overrule.errors(
        small(run_id=list("wxyz")), "j", truth="label", split="all"
    )
    assert result.to_pandas()["run_id"].tolist() == ["x"]
