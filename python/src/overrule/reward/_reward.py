"""The class Reward: starting a server or finding one, and calling it with runs."""

from __future__ import annotations

import contextlib
import functools
import os
import secrets
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from overrule import _functions, _options, _rows, _runs
from overrule._command import flags
from overrule._folder import StudyFolder
from overrule._invocation import StrPath
from overrule.exceptions import InputError
from overrule.reward import _missing, _trl, _verifiers, _verl
from overrule.reward._batches import Rollout
from overrule.reward._client import Client, new_id
from overrule.reward._endpoint import Endpoint
from overrule.reward._server import Server

if TYPE_CHECKING:
    from typing_extensions import Self

# The server's own defaults, which are raised so that runs are always waiting for a job.
_LEAST_PENDING = 1024
_PENDING_PER_JOB = 4


class Reward:
    """A measured judge or panel, as a function from runs to rewards.

    Reward(study, judge) starts a server, which ends with close(), a with block, or this
    process. Reward(url=...) uses one that `overrule reward --port` runs.

    Args:
        study: A Study, or its folder.
        judge: The name of a judge or a saved panel, or a function that the study measured.
        url: The address of a running server.
        token: That server's token. A server that is started here makes one up.
        value: "verdict" (default) for 1 or 0, or "score" for the score scaled to 0-1.
        missing: What a run with no verdict gets: a number, "skip" for None, or "raise".
            By default it gets None and a warning, or raises where a trainer may count
            None as 0.
        timeout: The seconds that one batch may take, waiting included.
        options: The flags of `overrule reward`, such as jobs=64, keep=0.05, batch="run-7",
            where={"agent": "a"} and max_request_mb=64.
    """

    def __init__(
        self,
        study: StrPath | None = None,
        judge: str | _functions.Function | None = None,
        *,
        url: str | None = None,
        token: str | None = None,
        value: str | None = None,
        missing: _missing.Missing = None,
        timeout: float = 1800,
        **options: Any,
    ) -> None:
        _missing.check_choice(missing)
        if not timeout > 0:
            raise InputError(
                f"timeout is {timeout!r}: give a number of seconds above 0"
            )
        token = None if token is None else _checked_token(token)
        self._folder = None if study is None else StudyFolder(study).path
        self._within: contextlib.ExitStack | None = None
        if url is not None:
            for name in [*options, *(["study"] if study is not None else [])]:
                raise InputError(
                    f"{name} is for a server that Reward starts, not for url"
                )
            self._client = Client(Endpoint(url, token, timeout), missing, None)
            self._check_served(judge=judge, value=value)
            return
        if study is None or judge is None:
            raise InputError("give a study and a judge, or the url of a running server")
        # Without a token, any user of this machine could spend on the judge.
        token = token or secrets.token_urlsafe()
        server = _start(StudyFolder(study), judge, token, {**options, "value": value})
        try:
            endpoint = Endpoint(server.url, token, timeout)
            endpoint.why_gone = server.why_gone
            self._client = Client(endpoint, missing, server)
        except BaseException:
            server.stop()
            raise

    def _check_served(self, **wanted: object) -> None:
        for key, value in wanted.items():
            if value is not None and value != self.data[key]:
                raise InputError(
                    f"{self.url} serves the {key} {self.data[key]!r}, not {value!r}"
                )

    @property
    def url(self) -> str:
        """The server's address."""
        return self._client.endpoint.url

    @property
    def data(self) -> dict[str, Any]:
        """Who judges and how far it can be trusted: `identity`, `fpr`, `tpr` and so on."""
        return self._client.card

    def __call__(
        self, runs: Any, /, *, images: str | None = None
    ) -> list[float | None]:
        """Returns each run's reward, with None for no verdict unless `missing` says otherwise.

        Raises UnfinishedError, with the cause, if the judge or the server is dead.

        Args:
            runs: A frame, a dataset or a list of dicts, with the keys that `import` reads.
            images: A column of images to show the judge with the task.
        """
        return self._client.rewards(self.answers(runs, images=images))

    def answers(
        self, runs: Any, /, *, images: str | None = None
    ) -> list[dict[str, Any]]:
        """Returns each run's whole answer: its `reward`, `cause`, `reason`, `score` and so on."""
        answers = self._client.answers(self._rollouts(runs, images))
        if any(answer.get("decided_by") == "label" for answer in answers):
            self._client.warn_once(
                "runs that have a label, as in gt_success, get their reward from that: "
                "leave it out to ask the judge"
            )
        return answers

    def _rollouts(self, runs: Any, images: str | None) -> Iterator[Rollout]:
        if isinstance(runs, str | bytes | os.PathLike | Mapping):
            raise InputError(
                "give the runs as a frame, a dataset or a list of dicts, "
                f"not as a {type(runs).__name__}"
            )
        return (functools.partial(self._run, row, images) for row in _rows.rows(runs))

    def _run(self, row: Mapping[Any, Any], images: str | None) -> _runs.Run:
        run = _runs.whole_run(row, images)
        for message in _runs.drop_unseen_images(run):
            self._client.warn_once(message)
        if run.get("run_id") is None:
            run["run_id"] = new_id()
        return run

    @property
    def trl(self) -> Callable[..., list[float | None]]:
        """The function for the `reward_funcs` of TRL's trainers."""
        return _trl.TRLFunction(self._client)

    @property
    def verl(self) -> Callable[..., float]:
        """The `compute_score` for verl's `custom_reward_function`."""
        return _verl.ComputeScore(self._client)

    @property
    def verifiers(self) -> Callable[..., Awaitable[float]]:
        """The async function for verifiers. It takes a trace, or a Rubric's arguments."""
        return _verifiers.function(self._client)

    def close(self) -> None:
        """Stops the server, if this object started it."""
        self._client.close()

    def __enter__(self) -> Self:
        self._within = contextlib.ExitStack()
        if self._folder is not None:
            for function in _functions.of_study(self._folder).values():
                self._within.enter_context(function.judging())
        return self

    def __exit__(self, *_: object) -> None:
        with self._within or contextlib.nullcontext():
            self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_folder": None, "_within": None}

    def __repr__(self) -> str:
        return f"Reward(judge={self._client.judge!r}, url={self.url!r})"


def _checked_token(token: str) -> str:
    token = token.strip()
    if not (token and token.isascii() and token.isprintable()):
        raise InputError(
            "the token is empty, or has characters that a header cannot hold"
        )
    return token


def _start(
    study: StudyFolder,
    judge: str | _functions.Function,
    token: str,
    options: Mapping[str, Any],
) -> Server:
    name = study._name_of(judge)
    folder = study._arguments()
    jobs = options.get("jobs")
    # Few functions are written to be called from several threads at once.
    serial = [
        function.name
        for function in _functions.of_study(study.path).values()
        if jobs is None and not function.is_async
    ]
    pending = max(_LEAST_PENDING, _PENDING_PER_JOB * int(jobs or 0))
    given = _options.to_flags({"port": 0, "max_pending": pending, **options})
    given += flags(events_serial=serial)
    return Server([*given, *folder, "--", name], token, _functions.offered(study.path))
