"""A scripted model, a study whose judges ask it, and ways to see what it was asked."""

import contextlib
import json
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import overrule

CONFIG = """judges:
  j: {{model: openai/scripted, base_url: "{url}/v1", retries: 0}}
  rm: {{kind: reward, url: "{url}/score", score: score, range: [0, 10]}}
"""


class Model(ThreadingHTTPServer):
    """Passes a run that says GOOD, and gives no verdict on one that says MUMBLE.

    It answers BROKEN with an error, and FLAKY with one the first time.
    """

    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.name = "scripted"
        self.refusal = None
        self.before_answering = lambda request: None

    def handle_error(self, request, address):
        """A client may hang up."""

    def answer(self, route, request):
        is_first = request not in self.requests
        self.requests.append(request)
        self.before_answering(request)
        if self.refusal:
            return self.refusal
        if "BROKEN" in request or ("FLAKY" in request and is_first):
            return 500, {"error": {"message": "it broke"}}
        if route == "/score":
            return 200, {"score": 7 if "GOOD" in request else 2}
        text = "VERDICT: SUCCESS" if "GOOD" in request else "VERDICT: FAIL"
        message = {
            "role": "assistant",
            "content": "Hm" if "MUMBLE" in request else text,
        }
        choice = {"message": message, "finish_reason": "stop"}
        return 200, {"model": self.name, "choices": [choice]}

    def take_requests(self):
        taken, self.requests = self.requests, []
        return sorted(taken)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        status, reply = self.server.answer(self.path, request)
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with Model() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def study(model, tmp_path):
    folder = tmp_path / "study"
    folder.mkdir()
    (folder / "overrule.yaml").write_text(CONFIG.format(url=model.url))
    return overrule.Study(folder)


@pytest.fixture
def start(study):
    """Starts a Reward that ends with the test."""
    with contextlib.ExitStack() as stack:

        def start(judge="j", **options):
            with pytest.warns(
                overrule.OverruleWarning
            ):  # of a judge that is not measured
                return stack.enter_context(overrule.Reward(study, judge, **options))

        yield start


@pytest.fixture
def serve(binary, study):
    """Starts the command's server, and returns the URL that it prints and its process."""
    with contextlib.ExitStack() as stack:

        def serve(*flags):
            command = [binary, "-C", study.path, "reward", "j", "--port=0", *flags]
            server = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
            stack.enter_context(server)
            stack.callback(server.kill)
            found = (re.search(r"http://\S+/v1/reward", line) for line in server.stderr)
            return next(filter(None, found))[0], server

        yield serve


@pytest.fixture
def measured(binary, study, model, tmp_path):
    """Imports a trainer's log and judges it, and returns the judge's requests."""

    def measured(log):
        if isinstance(log, list):
            records, log = log, tmp_path / "log.jsonl"
            log.write_text("".join(json.dumps(record) + "\n" for record in records))
        for command in (["import", log], ["judge", "j"]):
            subprocess.run([binary, "-C", study.path, *command], check=True)
        requests = model.take_requests()
        assert requests
        assert not any("LEAK" in request for request in requests)
        return requests

    return measured
