"""What a Reward and its adapters share: a server to ask, and the user's choices."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from overrule._command import warn
from overrule.exceptions import InputError
from overrule.reward import _missing
from overrule.reward._batches import Answer, Call, Rollout
from overrule.reward._endpoint import Cancellation, Endpoint
from overrule.reward._server import Server

# The server cannot count the runs that could not even be sent.
_MOST_INVALID = 100


class Client:
    """Asks one server. A pickled copy asks the same one, and does not own it."""

    def __init__(
        self, endpoint: Endpoint, missing: _missing.Missing, server: Server | None
    ) -> None:
        self.endpoint = endpoint
        self.missing = missing
        self._server = server
        self._closed = False
        self._has_had_verdict = False
        self._invalid_in_a_row = 0
        self._warned: set[str] = set()
        card = endpoint.request("/v1/judge", None, Cancellation())
        if not isinstance(card, dict) or "limits" not in card:
            raise InputError(
                f"{endpoint.url} is not a server of overrule reward, "
                "or is older than this package"
            )
        self.card: dict[str, Any] = card
        self.judge: str = card["judge"]
        self._pass_on_warnings(card)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_server": None}

    def __deepcopy__(self, memo: object) -> Client:
        """A copy in this process keeps the server alive, as the original does."""
        return self

    def close(self) -> None:
        self._closed = True
        if self._server is not None:
            self._server.stop()

    def answers(
        self, rollouts: Iterable[Rollout], shape: str | None = None
    ) -> list[Answer]:
        """`shape` names the trainer in whose log a rollout could be a record."""
        answers = self._ask(rollouts, shape)
        if all(answer["cause"] == "invalid_run" for answer in answers):
            self._invalid_in_a_row += len(answers)
        else:
            self._invalid_in_a_row = 0
        # Later on a call may hold just the rollouts of one bad prompt, or meet a brief
        # outage. The server then says when the judge is dead.
        if not self._has_had_verdict or self._invalid_in_a_row >= _MOST_INVALID:
            _missing.check_alive(self.judge, answers)
        return answers

    def _ask(self, rollouts: Iterable[Rollout], shape: str | None) -> list[Answer]:
        if self._closed:
            raise InputError("this Reward is closed: use it inside its with block")
        answers = Call(self.endpoint, self.card["limits"], shape).answers(rollouts)
        for answer in answers:
            self._pass_on_warnings(answer)
        for message in self._server.new_warnings() if self._server else ():
            self.warn_once(message)
        if any(answer.get("decided_by") == "judge" for answer in answers):
            self._has_had_verdict = True
        return answers

    def rewards(
        self, answers: Sequence[Answer], none_is_unsafe: str | None = None
    ) -> list[float | None]:
        return _missing.rewards(self.judge, answers, self.missing, none_is_unsafe)

    def number(self, rollout: Rollout, shape: str, none_is_unsafe: str) -> float:
        """The reward of one rollout, for a trainer that takes nothing but a number."""
        [value] = self.rewards(self._ask([rollout], shape), none_is_unsafe)
        assert value is not None
        return value

    def warn_once(self, message: str, code: str | None = None) -> None:
        if (code or message) not in self._warned:
            self._warned.add(code or message)
            warn(message, code)

    def _pass_on_warnings(self, answer: Mapping[str, Any]) -> None:
        for warning in answer.get("warnings") or []:
            if answer is self.card:  # a panel may have one code for several members
                self._warned.discard(warning["code"])
            self.warn_once(warning["message"], warning["code"])
        if answer.get("identity", self.card["identity"]) != self.card["identity"]:
            self.warn_once(
                f"{self.endpoint.url} now serves another judge than at the start: "
                f"{answer['judge']}, with the identity {answer['identity']}"
            )


def new_id() -> str:
    """With an id, a rollout that is sent again is kept at most once."""
    return uuid.uuid4().hex
