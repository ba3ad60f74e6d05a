"""A study's folder, and the entries of its judges in overrule.yaml."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from overrule import _functions
from overrule._command import flags
from overrule._functions import Function, FunctionJudge
from overrule._invocation import Invocation, StrPath, absolute
from overrule._values import plain
from overrule.exceptions import InputError


class StudyFolder:
    """What the commands need of a Study."""

    def __init__(self, path: StrPath) -> None:
        #: The study's folder.
        self.path = Path(absolute(path))

    def __fspath__(self) -> str:
        return str(self.path)

    def _arguments(self) -> list[str]:
        """The flag that names the study, once its Python judges' entries are up to date.

        A function that has changed is then an outdated judge, as an edited script is.
        """
        for judge in _functions.of_study(self.path).values():
            if judge.fingerprint() != judge.declared:
                self._declare_function(judge, {}, update=True)
        return flags(dir=self.path)

    def _declare(
        self, name: str, settings: Mapping[str, Any], *, update: bool
    ) -> str | None:
        """Writes an entry, and gives the version that it then has."""
        written = json.dumps(plain(settings), ensure_ascii=False)
        with Invocation() as call:
            call.run(
                ["declare", *flags(dir=self.path, update=update), "--", name, written]
            )
        return call.outcome.of("declared")[0]["version"] or None

    def _declare_function(
        self, judge: FunctionJudge, settings: Mapping[str, Any], *, update: bool
    ) -> None:
        fingerprint = judge.fingerprint()
        entry = {**settings, "kind": "python", "fingerprint": fingerprint}
        judge.version = self._declare(judge.name, entry, update=update)
        judge.declared = fingerprint
        _functions.of_study(self.path)[judge.name] = judge
        # A version that an earlier process declared leaves containers out of it.
        if update and judge.version and judge.fingerprint() != fingerprint:
            judge.declared = entry["fingerprint"] = judge.fingerprint()
            self._declare(judge.name, entry, update=True)

    def _name_of(self, judge: str | Function) -> str:
        """A judge's name. A function is declared on the way, under its own."""
        if isinstance(judge, str):
            return judge
        if not callable(judge):
            raise InputError(f"a judge is a name or a function, not {judge!r:.60}")
        known = _functions.of_study(self.path)
        name = next(
            (name for name, j in known.items() if j.function == judge),
            getattr(judge, "__name__", "<none>"),
        )
        if name.startswith(("<", "_")):
            raise InputError(
                "this function has no name that a judge can have: "
                'give it one with study.declare("mine", function)'
            )
        entry = known.get(name) or FunctionJudge(name, judge, None, str(self.path))
        entry.bind(judge)
        self._declare_function(entry, {}, update=True)
        return name
