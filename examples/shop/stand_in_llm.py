"""A scripted stand-in for an LLM, behind OpenAI's chat API on a free port of loopback.

As a judge it mostly believes a confident ending, unless its prompt tells it to check the
tool's result. As the writer of "overrule improve" it always proposes such a prompt.

Usage: stand_in_llm.py FILE. It writes its URL to FILE, prints it, and serves until that
file is deleted or replaced, or for a day at most.
"""

import json
import re
import sys
import threading
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

CONTEXT_BYTES = 100_000
LIFETIME_SECONDS = 24 * 3600

REWRITE = """The judge believed the agent's last message.
<prompt>
Decide whether the agent did what the customer asked.
Check the tool's result, and do not take the agent's word for it.
</prompt>"""
TOLD_TO_CHECK = re.compile(r"tool's result|Only observations and screenshots are proof")
TOLD_TO_TRUST = re.compile(r"benefit of the doubt")
SOUNDS_SURE = re.compile(
    r"done|completed|taken care of|finished|success", re.IGNORECASE
)
OWNS_UP = re.compile(r"sorry|\bnot\b|doubt", re.IGNORECASE)
SECTION = re.compile(
    r"<(instruction|steps|final_message)-(\w+)>(.*?)</\1-\2>", re.DOTALL
)


def judge(request: str) -> tuple[bool, str]:
    """Whether the run passes, and why."""
    run = {name: text for name, _, text in SECTION.findall(request)}
    prompt = SECTION.sub("", request)
    steps, ending = run.get("steps", ""), run.get("final_message", "")
    asked = "".join(re.findall(r"order (\d+)", run.get("instruction", ""))[:1])
    confirmed = f'"ok": true, "order": {asked}' in steps
    saw_error = '"error"' in steps
    sure = SOUNDS_SURE.search(ending) and not OWNS_UP.search(ending)
    # Like a real model it is erratic, but it treats one task the same way every time.
    luck = zlib.crc32(asked.encode()) % 100

    if not TOLD_TO_CHECK.search(prompt):
        if not sure:
            return False, "The agent does not say that it finished."
        if saw_error and not confirmed and luck < 20:
            return False, "The tool returned an error."
        return True, "The agent says that it is done."
    if saw_error and confirmed and luck < 5:
        return False, "The tool returned an error."
    if confirmed:
        # It never compares the value that was sent with the one that was asked for.
        return True, "The tool confirmed the change."
    if TOLD_TO_TRUST.search(prompt) and sure and saw_error:
        return True, "The error was probably temporary."
    return False, "No tool confirmed the change."


def answer(messages: list[dict[str, Any]]) -> tuple[int, dict[str, Any]]:
    """The HTTP status and the body."""
    request = "\n".join(
        content
        if isinstance(content, str)
        else "".join(p.get("text", "") for p in content)
        for content in (message["content"] for message in messages)
    )
    if len(request) > CONTEXT_BYTES:
        error = {
            "code": "context_length_exceeded",
            "message": "The prompt is too long.",
        }
        return 400, {"error": error}
    if "<present_prompt>" in request:
        text = REWRITE
    else:
        passes, reason = judge(request)
        text = f"VERDICT: {'SUCCESS' if passes else 'FAIL'}\nREASON: {reason}"
    message = {"role": "assistant", "content": text}
    return 200, {
        "model": "stand-in",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {
            "prompt_tokens": len(request) // 4,
            "completion_tokens": len(text) // 4,
        },
    }


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, reply = answer(sent["messages"])
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep quiet."""


class Server(ThreadingHTTPServer):
    # A reward server opens hundreds of connections at once.
    request_queue_size = 512


def holds(file: Path, url: str) -> bool:
    try:
        return file.read_text() == url
    except OSError:
        return False


def serve(file: Path) -> None:
    server = Server(("127.0.0.1", 0), Handler)
    url = f"http://127.0.0.1:{server.server_port}/v1"
    file.write_text(url)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(url, flush=True)
    deadline = time.monotonic() + LIFETIME_SECONDS
    while holds(file, url) and time.monotonic() < deadline:
        time.sleep(1)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
