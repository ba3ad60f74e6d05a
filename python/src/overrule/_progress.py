"""Shows what a running command reports: its progress, notes and warnings."""

from __future__ import annotations

import datetime
import sys
import time

from overrule._command import Event, warn

_BAR_WIDTH = 24
_LOG_EVERY_SECONDS = 10


class Display:
    """Redraws one line in a notebook or a terminal, and writes a line now and then to a log."""

    def __init__(self, *, progress: bool = True) -> None:
        self._progress = progress
        # A notebook colours standard error as if it were a failure.
        in_notebook = type(sys.stdout).__module__.startswith("ipykernel")
        self._out = sys.stdout if in_notebook else sys.stderr
        self._redraws = in_notebook or bool(self._out and self._out.isatty())
        self._drawn = 0
        self._started = self._logged = time.monotonic()

    def show(self, event: Event) -> None:
        kind = event["event"]
        if kind == "progress":
            if self._progress and event["total"] > 0:
                self._draw(event["doing"], event["done"], event["total"])
            return
        self.end_line()
        if kind == "warning":
            warn(event["message"], event.get("code"))
        elif kind == "note":
            print(event["message"], file=self._out, flush=True)

    def end_line(self) -> None:
        if self._drawn:
            print(file=self._out, flush=True)
            self._drawn = 0

    def _draw(self, doing: str, done: int, total: int) -> None:
        now = time.monotonic()
        count = f"{done:,} of {total:,}"
        if done == 0:
            self._started = now
        elif done < total:
            left = round((now - self._started) * (total - done) / done)
            count += f", {datetime.timedelta(seconds=left)} left"
        if self._redraws:
            filled = _BAR_WIDTH * min(done, total) // total
            line = f"{doing} [{'=' * filled:<{_BAR_WIDTH}}] {count}"
            print(f"\r{line:<{self._drawn}}", end="", file=self._out, flush=True)
            self._drawn = len(line)
        elif now - self._logged >= _LOG_EVERY_SECONDS:
            self._logged = now
            print(f"{doing}: {count}", file=self._out, flush=True)
