"""A Python function as a judge."""

# ruff: noqa: S102 - exec stands in for a notebook's cell

import asyncio
import io
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import overrule

pytestmark = pytest.mark.filterwarnings("ignore::overrule.OverruleWarning")


@pytest.fixture
def study():
    """Six runs, of which the even ones succeeded. Run 1 looks as if it did."""
    study = overrule.Study("study")
    study.add(
        {
            "run_id": f"secret-{n}",
            "task_id": n,
            "instruction": str(n),
            "steps": [
                {"action": "save", "observation": "Error" if n in (3, 5) else "Saved"}
            ],
            "final_message": "Done",
            "gt_success": n % 2 == 0,
        }
        for n in range(6)
    )
    return study


def saved(run):
    return any("Saved" in step["observation"] for step in run["steps"])


def counts(study, name):
    judge = study.score(judges=name).data["judges"][0]["all"]
    return [judge[key] for key in ("tp", "fp", "tn", "fn")]


def codes(result):
    return {warning["code"] for warning in result.data["warnings"]}


def cli(binary, *arguments):
    line = [binary, "-C", "study", *arguments]
    return subprocess.run(line, capture_output=True, text=True, check=False)


def test_it_gets_what_a_command_gets_and_is_asked_once(study):
    seen = []

    def mine(run):
        seen.append(run)
        return saved(run)

    script = "import sys; open('got', 'ab').write(sys.stdin.buffer.read()); print('{\"score\":1}')"
    study.declare("script", kind="command", command=[sys.executable, "-c", script])
    study.judge(mine, "script", claim="both")
    study.judge(mine, claim="both")
    got = map(json.loads, (study.path / "got").read_bytes().splitlines())
    assert sorted(seen, key=json.dumps) == sorted(got, key=json.dumps)
    assert len(seen) == 12
    assert "secret" not in json.dumps(seen) and "gt_" not in json.dumps(seen)
    assert counts(study, "mine") == [3, 1, 2, 0]


def test_what_it_may_return(study):
    answers = [
        np.True_,
        "fail",
        np.float32(0.7),
        {"verdict": "pass", "reason": "why"},
        None,
        np.nan,
    ]
    study.declare("j", lambda run: answers[int(run["instruction"])], threshold=0.7)
    study.judge("j")
    rows = study.export_verdicts(with_replies=True)
    assert [row["verdict"] for row in rows] == [
        "pass",
        "fail",
        "pass",
        "pass",
        None,
        None,
    ]
    assert [row["cause"] for row in rows[4:]] == ["blank", "blank"]
    assert rows[3]["reason"] == "why"


@pytest.mark.parametrize("fault", [KeyError("oops"), SystemExit("oops")])
def test_an_exception_is_a_missing_verdict_that_stays_due(study, fault):
    def shaky(run):
        if run["instruction"] == "1" and not Path("mended").exists():
            raise fault
        return True

    with pytest.raises(overrule.UnfinishedError) as caught:
        study.judge(shaky)
    assert caught.value.__cause__ is fault
    assert "oops" in study.export_verdicts(with_replies=True)[1]["reason"]
    assert study.score().data["judges"][0]["all"]["causes"] == {"error": 1}
    Path("mended").touch()
    study.judge(shaky)
    assert counts(study, "shaky") == [3, 3, 0, 0]


def test_a_key_in_a_reason_or_a_traceback_is_not_stored(study, monkeypatch):
    monkeypatch.setenv("DUMMY_API_KEY", "dummy-key-0123456789")

    def careless(run):
        said = "sent " + os.environ["DUMMY_API_KEY"]
        if run["instruction"] == "1":
            raise ValueError(said)
        return {"verdict": "fail", "reason": said}

    with pytest.raises(overrule.UnfinishedError):
        study.judge(careless)
    monkeypatch.delenv("DUMMY_API_KEY")
    rows = study.export_verdicts(with_replies=True)
    assert len(rows) == 6 and all("sent [key]" in row["reason"] for row in rows)
    assert "dummy-key" not in json.dumps(rows)


def test_a_function_that_hangs_times_out(study):
    release = threading.Event()
    study.declare("slow", lambda run: release.wait(30), timeout="50ms")
    with pytest.raises(overrule.UnfinishedError):
        study.judge("slow", limit=1)
    release.set()
    assert "timeout" in {row["cause"] for row in study.export_verdicts()}


def test_async_calls_overlap_even_inside_a_running_loop(study):
    arrived, everyone = [], asyncio.Event()

    async def patient(run):
        arrived.append(run)
        if len(arrived) == 6:
            everyone.set()
        await asyncio.wait_for(everyone.wait(), 20)
        return saved(run)

    async def notebook():
        study.judge(patient)

    asyncio.run(notebook())
    assert counts(study, "patient") == [3, 1, 2, 0]


def test_it_is_probed(study):
    def terse(run):
        return len(run["final_message"]) < 20

    result = study.probe(terse, with_=["filler", "empty"], size=4)
    passed = {
        p["name"]: p["passed"]["value"] for p in result.data["judges"][0]["probes"]
    }
    assert passed == {"filler": 1, "empty": 0}


def test_a_cell_that_is_run_again_outdates_the_verdicts(study):
    notebook = {"__name__": "__main__"}
    exec("def mine(run): return True", notebook)
    study.judge(notebook["mine"])
    exec("\n\ndef mine(run):\n    # the same\n    return (True)", notebook)
    before = codes(study.score())
    exec("def mine(run): return False", notebook)
    assert any(
        "outdated" in code or "changed" in code
        for code in codes(study.score()) - before
    )
    study.judge("mine")
    assert counts(study, "mine") == [0, 0, 3, 3]
    assert counts(study, "mine@previous") == [3, 3, 0, 0]


def test_judges_from_one_def_in_a_loop_stay_apart(study):
    cell = """
for answer in (True, False):
    def constant(run, answer=answer):
        return answer
    study.declare(f"always-{answer}", constant)
"""
    exec(cell, {"__name__": "__main__", "study": study})
    study.judge()
    assert counts(study, "always-True") == [3, 3, 0, 0]
    assert counts(study, "always-False") == [0, 0, 3, 3]


def test_a_replaced_object_that_cannot_be_seen_into_brings_a_warning(study):
    def reading(model):
        def reader(run):
            return model.getvalue()

        return reader

    lenient, strict = reading(io.StringIO("pass")), reading(io.StringIO("fail"))
    with pytest.raises(overrule.InputError, match="one name"):
        study.judge(lenient, strict)
    study.judge(lenient)
    with pytest.warns(overrule.OverruleWarning, match="another model"):
        study.judge(strict)
    study.declare("reader", strict, version=2)
    study.judge(strict)
    assert counts(study, "reader") == [0, 0, 3, 3]


def test_a_name_that_is_taken_or_absent_is_refused(study):
    study.declare("saved", model="openai/small")
    with pytest.raises(overrule.InputError, match="kind model already"):
        study.judge(saved)
    with pytest.raises(overrule.InputError, match="declare"):
        study.judge(lambda run: True)


def test_the_command_line_scores_it_and_cannot_call_it(study, binary):
    study.judge(saved)
    assert "saved" in cli(binary, "score").stdout
    refused = cli(binary, "judge", "saved", "--trials", "2")
    assert refused.returncode == 2 and "Python function" in refused.stderr
    study.declare(
        "other",
        kind="command",
        command=[sys.executable, "-c", "print('{\"score\":1}')"],
    )
    others = cli(binary, "judge")
    assert others.returncode == 0 and "saved is left out" in others.stderr


def test_a_terminal_gets_a_bar(study, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    study.judge(saved, progress=False, limit=2)
    assert terminal.getvalue() == ""
    study.judge(saved)
    assert terminal.getvalue().rpartition("\r")[2].strip().endswith("] 4 of 4")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a process group")
def test_ctrl_c_stores_the_call_in_flight(study):
    code = """
import pathlib, time, overrule
def slow(run):
    print("called", flush=True)
    while not pathlib.Path("go").exists():
        time.sleep(0.01)
    return True
overrule.Study("study").judge(slow)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", code], start_new_session=True, **pipes
    ) as user:
        assert user.stdout.readline() == "called\n"
        os.killpg(user.pid, signal.SIGINT)
        assert "waiting for 1 call" in user.stderr.readline()
        Path("go").touch()
        assert "KeyboardInterrupt" in user.stderr.read()
    assert [row["verdict"] for row in study.export_verdicts()].count("pass") == 1


def test_a_version_outlasts_the_process_that_declared_it(study):
    def session(answer, *lines):
        Path("answer").write_text(answer)
        code = [
            "import overrule; study = overrule.Study('study'); NAMES = ['answer']",
            "def mine(run): print('called'); return open(NAMES[0]).read()",
            *lines,
        ]
        line = [sys.executable, "-c", "\n".join(code)]
        return subprocess.check_output(line, text=True).count("called")

    assert session("pass", "study.judge(mine)") == 6
    declare = "study.declare('mine', mine, version={}); study.judge()"
    assert session("fail", declare.format(2)) == 6
    assert session("fail", "study.judge(mine)") == 0
    assert counts(study, "mine") == [0, 0, 3, 3]
    assert session("pass", declare.format(3)) == 6


def test_a_shared_log_and_a_second_declaration_cost_nothing(study):
    first = """
LOG, QUEUE, SPENT = [], list(range(99)), 0
def ask(run):
    global SPENT
    SPENT += 1
    LOG.append(QUEUE.pop())
def one(run): ask(run); return True
def two(run): ask(run); return False
"""
    second = """
study.declare("first", one)
study.judge("first")
study.judge(two)
"""
    notebook = {"__name__": "__main__", "study": study}
    exec(first + second + second + "study.judge()", notebook)
    assert notebook["SPENT"] == 12
    exec(first + second, notebook)  # as after a restart
    assert notebook["SPENT"] == 0
    exec("QUEUE.append(1); study.judge(two)", notebook)
    assert notebook["SPENT"] == 6
