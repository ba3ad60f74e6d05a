"""Gives every test the real program, an empty folder and a cleared environment."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import result_schemas

from overrule._command import Program
from overrule._result import Result
from overrule.reward._endpoint import Endpoint

ROOT = Path(__file__).resolve().parents[2]

# Whatever else the machine has set, such as a key or a proxy, must not reach a test.
KEPT_VARIABLES = {"PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "TMP", "PYTEST_CURRENT_TEST"}

NO_SKIP = pytest.StashKey[bool]()


@pytest.fixture(scope="session")
def repository():
    return ROOT


@pytest.fixture(scope="session")
def binary(tmp_path_factory):
    """The program's path: OVERRULE_BIN, or else a build of this checkout."""
    if given := os.environ.get("OVERRULE_BIN"):
        return os.path.abspath(given)
    name = "overrule.exe" if sys.platform == "win32" else "overrule"
    path = tmp_path_factory.mktemp("bin") / name
    subprocess.run(["go", "build", "-o", path, "./cmd/overrule"], cwd=ROOT, check=True)
    return str(path)


@pytest.fixture(scope="session")
def go_cache():
    """Go's build cache, which it could not find from a cleared environment."""
    if not shutil.which("go"):
        return None
    return subprocess.check_output(["go", "env", "GOCACHE"], text=True).strip()


@pytest.fixture(scope="session", autouse=True)
def cleared_environment(binary, go_cache, tmp_path_factory):
    """Lasts for the session, so that fixtures of every scope get it too."""
    with pytest.MonkeyPatch.context() as patch:
        for name in set(os.environ) - KEPT_VARIABLES:
            patch.delenv(name)
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("OVERRULE_BIN", binary)
        patch.setenv("PYTHONPATH", str(ROOT / "python" / "src"))
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_works():
    """A shell's background job ignores SIGINT, and so would every process that it starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def schemas(monkeypatch):
    """Holds each result that the package gets, and each key that it reads, to its schema."""
    checker = result_schemas.Checker()
    events, make_result, request = Program.events, Result.__init__, Endpoint.request

    def checked_events(self):
        arguments = self.process.args[1:]
        for event in events(self):
            # A sheet to label is a table, and has no JSON form.
            if event["event"] == "result" and "--format=csv" not in arguments:
                name = result_schemas.name_of(arguments)
                event["checked"] = checker.check(name, json.loads(event["json"]))
            yield event

    def watched_result(self, event):
        make_result(self, event)
        if self.data == event.get("checked"):
            self.data = event["checked"]

    def checked_request(self, route, *more):
        reply = request(self, route, *more)
        if route == "/v1/judge":
            return checker.check("reward-judge", reply)
        return [checker.check("reward", answer) for answer in reply]

    monkeypatch.setattr(Endpoint, "request", checked_request)
    monkeypatch.setattr(Program, "events", checked_events)
    monkeypatch.setattr(Result, "__init__", watched_result)
    yield checker
    assert checker.faults == []


def pytest_configure(config):
    config.stash[NO_SKIP] = bool(os.environ.get("OVERRULE_NO_SKIP"))


def pytest_sessionfinish(session):
    """With OVERRULE_NO_SKIP set, as in CI, a skipped test or module fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.stash[NO_SKIP] and reporter.stats.get("skipped"):
        reporter.write_line("\nOVERRULE_NO_SKIP is set, and tests were skipped")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
