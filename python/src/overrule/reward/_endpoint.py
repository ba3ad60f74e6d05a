"""Requests to a reward server.

They go straight to it: a proxy from the environment, or a redirect, would get the token.
Each has its own connection, so threads, forks and copies share nothing.
"""

from __future__ import annotations

import contextlib
import http.client
import json
import random
import socket
import threading
import time
import urllib.parse
from collections.abc import Callable
from typing import Any

from overrule.exceptions import InputError, UnfinishedError

# How long a server may be away: at first, as while it starts, and once a training relies on it.
_FIRST_ABSENCE_SECONDS = 10
_LATER_ABSENCE_SECONDS = 300
_CONNECT_SECONDS = 10


class TooLargeError(Exception):
    """The server, or a proxy before it, refused a request for its size."""


class Cancellation:
    """Ends the requests of one call, so that the judge stops working on them."""

    def __init__(self) -> None:
        self.event = threading.Event()
        self.sockets: set[socket.socket] = set()

    def cancel(self) -> None:
        self.event.set()
        for open_socket in self.sockets.copy():
            with contextlib.suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

    def sleep(self, seconds: float) -> None:
        if self.event.wait(seconds):
            raise UnfinishedError("the call was cancelled")


class Endpoint:
    """A server's address and token."""

    def __init__(self, url: str, token: str | None, timeout: float) -> None:
        self._parts = _split(url)
        self.url = self._parts.geturl()
        self._timeout = timeout
        self._headers = {"Content-Type": "application/json"}
        if token is not None:
            self._headers["Authorization"] = f"Bearer {token}"
        self._has_answered = False
        #: Says what ended the server, if this process started it and it has ended.
        self.why_gone: Callable[[], str | None] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "why_gone": None}

    def request(self, route: str, body: bytes | None, call: Cancellation) -> Any:
        """Returns the reply's JSON. It waits while the server is busy, or briefly away."""
        started = time.monotonic()
        away_since = None
        while True:
            call.sleep(0)
            try:
                status, retry_after, reply = self._exchange(route, body, call)
            except (OSError, http.client.HTTPException) as error:
                status, retry_after, reply = 0, "", str(error).encode()
            if status == 200:
                self._has_answered = True
                return self._parse(reply)
            waited, reason = time.monotonic() - started, _reason(status, reply)
            if status == 413:
                raise TooLargeError(reason)
            if status not in (0, 408, 429, 502, 503, 504):
                raise InputError(self._refusal(status, reason))
            if waited > self._timeout:
                raise UnfinishedError(
                    f"{self.url} gave no answer within the timeout of "
                    f"{self._timeout:g} seconds ({reason})"
                )
            if status == 429:
                away_since = None
            else:
                away_since = away_since or time.monotonic()
                self._check_absence(time.monotonic() - away_since, reason)
            # The ranks of a trainer should not all come back at once.
            pause = float(retry_after) if retry_after.isdecimal() else 0.25
            call.sleep(
                min(pause, self._timeout) * random.SystemRandom().uniform(0.5, 1)
            )

    def _exchange(
        self, route: str, body: bytes | None, call: Cancellation
    ) -> tuple[int, str, bytes]:
        is_secure = self._parts.scheme == "https"
        kind = http.client.HTTPSConnection if is_secure else http.client.HTTPConnection
        connection = kind(self._parts.netloc, timeout=_CONNECT_SECONDS)
        with contextlib.closing(connection):
            connection.connect()
            open_socket = connection.sock
            open_socket.settimeout(self._timeout)
            call.sockets.add(open_socket)
            try:
                call.sleep(0)
                method = "GET" if body is None else "POST"
                connection.request(
                    method, self._parts.path + route, body, self._headers
                )
                with connection.getresponse() as reply:
                    return (
                        reply.status,
                        reply.getheader("Retry-After", ""),
                        reply.read(),
                    )
            finally:
                call.sockets.discard(open_socket)

    def _parse(self, reply: bytes) -> Any:
        try:
            return json.loads(reply)
        except ValueError:
            raise InputError(f"{self.url} is not a server of overrule reward") from None

    def _check_absence(self, seconds: float, reason: str) -> None:
        if self.why_gone is not None and (why := self.why_gone()):
            raise UnfinishedError(f"the reward server has ended: {why}")
        most = _LATER_ABSENCE_SECONDS if self._has_answered else _FIRST_ABSENCE_SECONDS
        if seconds > most:
            raise UnfinishedError(
                f"the reward server at {self.url} cannot be reached ({reason})"
            )

    def _refusal(self, status: int, reason: str) -> str:
        if status == 401 and "Authorization" in self._headers:
            return f"{self.url} refused the token"
        if status == 401:
            return f"{self.url} needs a token: give it as token="
        return f"{self.url} refused the request: {reason}"


def _split(url: str) -> urllib.parse.SplitResult:
    """Takes the address with or without the route that the server prints."""
    # The URL is never quoted, since it may hold a secret.
    try:
        parts = urllib.parse.urlsplit(url.strip())
        is_valid = (
            parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        )
    except ValueError:
        is_valid = False
    if not is_valid or "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(
            "url should be like http://127.0.0.1:8400, with any token given as token="
        )
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/v1/reward"))


def _reason(status: int, reply: bytes) -> str:
    if status == 0:
        return reply.decode()
    with contextlib.suppress(ValueError, KeyError, TypeError):
        return str(json.loads(reply)["error"])
    # Any other server's page may repeat the request's headers.
    return f"HTTP status {status}"
