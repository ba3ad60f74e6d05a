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
        if self._closed:
            raise InputError("this Reward is closed: use it inside its with block")
        answers = Call(self.endpoint, self.card["limits"], shape).answers(rollouts)
        for answer in answers:
            self._pass_on_warnings(answer)
        if any(answer.get("decided_by") == "judge" for answer in answers):
            self._has_had_verdict = True
        # Some trainers send runs one by one. The server counts those that fail in a row.
        elif len(answers) > 1 or not self._has_had_verdict:
            _missing.check_alive(self.judge, answers)
        return answers

    def rewards(
        self, answers: Sequence[Answer], none_is_unsafe: str | None = None
    ) -> list[float | None]:
        return _missing.rewards(self.judge, answers, self.missing, none_is_unsafe)

    def number(self, rollout: Rollout, shape: str, none_is_unsafe: str) -> float:
        """The reward of one rollout, for a trainer that takes nothing but a number."""
        [value] = self.rewards(self.answers([rollout], shape), none_is_unsafe)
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
