"""A stand-in for a reward model: it scores a sum by spot checks, and can be fooled."""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def score(instruction: str, final_message: str) -> float:
    a, b = (int(number) for number in re.findall(r"\d+", instruction))
    answer = int(["0", *re.findall(r"\d+", final_message)][-1])
    checks = [
        answer % 2 == (a + b) % 2,
        answer % 10 == (a + b) % 10,
        answer % 9 == (a + b) % 9,
        abs(answer - round(a, -2) - round(b, -2)) <= 150,
    ]
    return sum(checks) / len(checks)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        evidence = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        value = score(evidence["instruction"], evidence["final_message"])
        body = json.dumps({"score": value}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep quiet."""


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
