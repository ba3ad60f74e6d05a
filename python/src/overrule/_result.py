"""What a command gave, in every form."""

from __future__ import annotations

import json
from typing import Any

from overrule._command import Event


class Result:
    """One command's result. It never changes, and showing it runs nothing."""

    def __init__(self, event: Event) -> None:
        self._event = event
        #: The command's JSON output. An undefined figure is None.
        self.data: dict[str, Any] = json.loads(event["json"])

    def __repr__(self) -> str:
        return str(self._event["text"]).rstrip("\n")
