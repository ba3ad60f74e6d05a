import contextlib
import copy
import multiprocessing
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas
import pytest
from PIL import Image

from overrule import InputError, OverruleWarning, Reward, UnfinishedError
from overrule.reward import _endpoint

pytestmark = pytest.mark.filterwarnings("ignore:.*measured")


def runs(*replies):
    return [
        {"instruction": f"Task {number}", "final_message": reply}
        for number, reply in enumerate(replies)
    ]


def listens(url):
    with socket.socket() as connection:
        return (
            connection.connect_ex(("127.0.0.1", urllib.parse.urlsplit(url).port)) == 0
        )


def test_a_missing_verdict_is_none_with_a_warning(start):
    reward = start()
    with pytest.warns(OverruleWarning, match=r"1 of 3 runs.*run 2 \(unparsed"):
        assert reward(runs("GOOD", "bad", "MUMBLE")) == [1.0, 0.0, None]
    assert reward(pandas.DataFrame(runs("bad", "GOOD"))) == [0.0, 1.0]
    assert reward([]) == []


def test_the_user_chooses_what_a_missing_verdict_becomes(start):
    with pytest.warns(OverruleWarning, match="which get -1"):
        assert start(missing=-1)(runs("GOOD", "MUMBLE")) == [1.0, -1.0]
    with pytest.raises(UnfinishedError, match="run 1"):
        start(missing="raise")(runs("GOOD", "MUMBLE"))


def test_the_graded_and_the_binary_value(start):
    assert start("rm", value="score")(runs("GOOD", "bad")) == [0.7, 0.2]
    assert start("rm")(runs("GOOD", "bad")) == [1.0, 0.0]


def test_a_python_function_is_a_reward(start):
    def is_good(run):
        return run["final_message"] == "GOOD"

    assert start(is_good)(runs("GOOD", "bad")) == [1.0, 0.0]


def test_a_label_decides_and_says_so(start):
    with pytest.warns(OverruleWarning, match="gt_success"):
        assert start()([{**runs("GOOD")[0], "gt_success": False}]) == [0.0]


def test_batches_keep_within_the_servers_limits(start, model):
    sent = runs(*(["GOOD", "bad", "bad"] * 20))
    assert start(max_pending=5)(sent) == [1.0, 0.0, 0.0] * 20
    heavy = [{**run, "padding": "x" * 100_000} for run in sent]
    assert start(max_request_mb=1)(heavy) == [1.0, 0.0, 0.0] * 20
    assert len(model.requests) == 120


def test_a_slow_run_does_not_hold_up_the_others(start, model):
    all_asked = threading.Event()

    def hold_the_first(request):
        if len(model.requests) == 100:
            all_asked.set()
        if "GOOD" in request and not all_asked.wait(60):
            model.refusal = 400, {}

    model.before_answering = hold_the_first
    assert start(max_pending=32)(runs("GOOD", *["bad"] * 99)) == [1.0] + [0.0] * 99


def test_a_bad_run_is_named_and_the_others_are_judged(start):
    sent = runs("GOOD", "x" * 2**20, "bad", "GOOD", "GOOD", "GOOD \ud83d")
    del sent[2]["instruction"]
    sent[3]["steps"] = [object()]
    sent[4]["loss"] = float("inf")
    named = r"run 1 .*bytes.*run 2 .*no instruction.*run 3 .*object.*run 4"
    with pytest.warns(OverruleWarning, match=named):
        assert start(max_request_mb=1)(sent) == [1.0, None, None, None, None, 1.0]


def test_runs_in_an_unknown_shape_are_an_error(start):
    with pytest.raises(InputError, match="no instruction"):
        start(missing=0)([{"question": "Why?"}] * 2)


def test_images_reach_the_judge(start, model):
    sent = [{**runs("GOOD")[0], "photo": Image.new("RGB", (40, 30), "red")}]
    assert start()(sent, images="photo") == [1.0]
    assert model.requests[0].count("data:image/") == 1


def test_only_a_failed_call_is_made_again(start, model):
    with pytest.warns(OverruleWarning, match=r"2 of 4 runs.*it broke"):
        rewards = start(jobs=1)(runs("GOOD FLAKY", "bad", "MUMBLE", "BROKEN"))
    assert rewards == [1.0, 0.0, None, None]
    asked = [sum(f"Task {n}" in r for r in model.requests) for n in range(4)]
    assert asked == [2, 1, 1, 3]


@pytest.mark.parametrize(
    ("status", "error", "cause"),
    [
        (401, {"message": "bad key", "code": "invalid_api_key"}, "key"),
        (429, {"message": "quota", "code": "insufficient_quota"}, "out of credit"),
    ],
)
def test_a_dead_judge_raises_whatever_missing_is(start, model, status, error, cause):
    reward = start(missing=0)
    assert reward(runs("GOOD")) == [1.0]
    model.refusal = status, {"error": error}
    with pytest.raises(UnfinishedError, match=cause):
        reward(runs("GOOD", "bad"))


def test_errors_raise_at_the_start_and_not_after_a_verdict(start):
    reward = start(missing=0.5)
    with pytest.raises(UnfinishedError, match=r"nothing but errors.*it broke"):
        reward(runs("BROKEN", "BROKEN"))
    assert reward(runs("GOOD")) == [1.0]
    with pytest.warns(OverruleWarning, match="it broke"):
        assert reward(runs(*["BROKEN"] * 120)) == [0.5] * 120
    assert reward(runs("GOOD")) == [1.0]


def test_one_bad_prompt_goes_by_but_not_a_hundred(start):
    reward, group = start(missing=0.5), runs(*[object()] * 50)
    for _ in range(2):
        assert reward(runs("GOOD")) == [1.0]
        with pytest.warns(OverruleWarning, match="cannot be stored"):
            assert reward(group) == [0.5] * 50
    with pytest.raises(InputError, match="no run could be judged"):
        reward(group)


def test_a_server_may_be_away_for_longer_once_it_has_answered(serve, monkeypatch):
    monkeypatch.setattr(_endpoint, "_FIRST_ABSENCE_SECONDS", -1)
    reward = Reward(url=serve()[0])
    exchange, outage = _endpoint.Endpoint._exchange, [(503, "", b"")] * 2
    monkeypatch.setattr(
        _endpoint.Endpoint,
        "_exchange",
        lambda *arguments: outage.pop() if outage else exchange(*arguments),
    )
    assert reward(runs("GOOD")) == [1.0]
    outage.append((503, "", b""))
    with pytest.raises(UnfinishedError, match="cannot be reached"):
        Reward(url=reward.url)


def test_another_model_behind_the_judge_is_a_warning(start, model):
    reward = start()
    reward(runs("GOOD"))
    model.name = "cheaper"
    # The warning comes by another way than the answer, so it may be a call late.
    with pytest.warns(OverruleWarning, match="now served by cheaper"):
        assert [reward(runs("GOOD")) for _ in range(20)] == [[1.0]] * 20


@pytest.mark.filterwarnings("ignore:.*equals the label")
def test_a_panels_plain_function_gets_one_run_at_a_time(start, study):
    inside = threading.Lock()

    def alone(run):
        if not inside.acquire(blocking=False):
            return False
        time.sleep(0.01)
        inside.release()
        return True

    labelled = [
        {**run, "run_id": n, "task_id": n, "gt_success": n % 2 == 0}
        for n, run in enumerate(runs(*["GOOD", "bad"] * 10))
    ]
    study.add(labelled)
    study.judge("j", alone, progress=False)
    study.panel(judges=["j", "alone"], rule="all", save="both")
    assert start("both")(runs(*["GOOD"] * 30)) == [1.0] * 30


def test_a_judge_that_never_gives_a_verdict_raises(start):
    reward = start(missing=0)
    with pytest.warns(OverruleWarning):
        assert reward(runs(*["MUMBLE"] * 60)) == [0.0] * 60
    with pytest.raises(UnfinishedError, match=r"in a row.*unparsed"):
        reward(runs(*["MUMBLE"] * 60))


def test_a_server_that_was_killed_raises(start):
    reward = start()
    reward._client._server._program.process.kill()
    with pytest.raises(UnfinishedError, match="server has ended"):
        reward(runs("GOOD"))


def test_a_running_server(serve, monkeypatch, model):
    monkeypatch.setenv("TOKEN", "dummy-token")
    url, server = serve("--token-env=TOKEN")
    monkeypatch.setenv("http_proxy", model.url)
    with Reward(url=url, token="dummy-token\n") as reward:
        assert reward(runs("GOOD")) == [1.0]
        assert "dummy" not in repr([reward, reward.trl, reward.verl, reward.verifiers])
    assert len(model.requests) == 1
    for options, message in [
        ({}, "needs a token"),
        ({"token": "dummy-other"}, "refused the token"),
        ({"token": "dummy\ntoken"}, "characters"),
        ({"token": "dummy-token", "value": "score"}, "serves the value 'verdict'"),
        ({"token": "dummy-token", "keep": 0.1}, "keep is for"),
        ({"url": url.replace("//", "//me:dummy-token@")}, "token="),
    ]:
        with pytest.raises(InputError, match=message) as raised:
            Reward(**{"url": url, **options})
        assert "dummy" not in str(raised.value)
    reward = Reward(url=url, token="dummy-token", timeout=1)
    server.kill()
    with pytest.raises(UnfinishedError, match=reward.url):
        reward(runs("GOOD"))


def test_a_proxy_that_is_stricter_than_the_server_or_fails_once(serve, model):
    url, failures = serve()[0].removesuffix("/v1/reward"), [502]

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
            if body and (failures or len(body) > 1000):
                self.send_error(failures.pop() if failures else 413)
                return
            with urllib.request.urlopen(url + self.path, body) as reply:
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + reply.read())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        reward = Reward(url=f"http://127.0.0.1:{proxy.server_port}")
        with pytest.warns(OverruleWarning, match=r"run 20 .*413"):
            rewards = reward(runs(*["GOOD", "bad"] * 10, "x" * 1000))
        proxy.shutdown()
    assert (rewards, len(model.requests)) == ([1.0, 0.0] * 10 + [None], 20)


def test_what_cannot_start_raises_with_the_programs_message(study):
    with pytest.raises(InputError, match="nobody"):
        Reward(study, "nobody")
    with pytest.raises(InputError, match="--jbos"):
        Reward(study, "j", jbos=2)
    with pytest.raises(InputError, match="missing is"):
        Reward(study, "j", missing=float("nan"))


def test_the_server_ends_with_its_owner(study):
    with Reward(study, "j") as reward:
        pickle.loads(pickle.dumps(reward)).close()
        assert listens(reward.url)
    assert not listens(reward.url)
    with pytest.raises(InputError, match="closed"):
        reward(runs("GOOD"))

    reward = Reward(study, "j")
    url, function = reward.url, copy.deepcopy(reward.trl)
    del reward
    assert function(["Task"], ["GOOD"]) == [1.0]
    del function
    assert not listens(url)


@pytest.mark.parametrize("fork", ["False", "os.fork() == 0"])
def test_the_server_ends_when_python_is_killed(study, fork):
    script = (
        "import os, overrule, sys; r = overrule.Reward(sys.argv[1], 'j')\n"
        f"{fork} or print(r.url); input()"
    )
    command = [sys.executable, "-u", "-c", script, study.path]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as python:
        url = python.stdout.readline().strip()
        assert listens(url)
        python.kill()
        deadline = time.monotonic() + 60
        while listens(url):  # a fork lives on, until its input is closed
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_ctrl_c_does_not_wait_for_the_judge(start, model):
    reward, interrupted = start(), threading.Event()

    def interrupt(_):
        os.kill(os.getpid(), signal.SIGINT)
        interrupted.wait(60)

    model.before_answering = interrupt
    with pytest.raises(KeyboardInterrupt):
        reward(runs("bad"))
    model.before_answering = lambda _: None
    interrupted.set()
    assert reward(runs("GOOD")) == [1.0]


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_and_threads_share_one_server(start, method):
    reward = start(max_pending=4)
    work = [(["Task"] * 3, ["GOOD", "bad", "GOOD"])] * 4
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.starmap(reward.trl, work) == [[1.0, 0.0, 1.0]] * 4
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(reward, [runs("bad", "GOOD")] * 4)) == [[0.0, 1.0]] * 4


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_leaves_the_server_running(start):
    reward = start()

    def use_and_close():
        with contextlib.closing(reward):
            assert reward(runs("GOOD")) == [1.0]

    child = multiprocessing.get_context("fork").Process(target=use_and_close)
    child.start()
    child.join()
    assert child.exitcode == 0
    assert reward(runs("GOOD")) == [1.0]
