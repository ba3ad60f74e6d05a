"""Keeps what judges themselves put in a cache, a counter or a log out of their identities.

It goes by the object that was changed, so it holds for every judge that shares it.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from overrule._contents import Parts, simple

_ABSENT = object()


class Reading(NamedTuple):
    """Some of what an object holds."""

    holder: object
    #: Gives it as it is now.
    read: Callable[[], Parts]
    #: As it was at the time of reading, without the judges' own changes.
    parts: Parts


# By the holder's id, which keeping the holder keeps from being used again:
# what judges made of each part, and what it was before.
_changes: dict[int, tuple[object, dict[str, tuple[Any, Any]]]] = {}


def reading(holder: object, read: Callable[[], Parts]) -> Reading:
    parts = read()
    _, changed = _changes.get(id(holder), (None, {}))
    for name, (made, before) in changed.items():
        if not _is_same(parts.get(name, _ABSENT), made):
            continue  # the user has changed it since
        if before is _ABSENT:
            parts.pop(name, None)
        else:
            parts[name] = before
    return Reading(holder, read, parts)


@contextlib.contextmanager
def recorded(readings: Sequence[Reading]) -> Iterator[None]:
    """Takes whatever changes within this for a judge's own doing."""
    try:
        yield
    finally:
        for holder, read, before in readings:
            now = read()
            for name in now.keys() | before.keys():
                change = (now.get(name, _ABSENT), before.get(name, _ABSENT))
                if not _is_same(*change):
                    _changes.setdefault(id(holder), (holder, {}))[1][name] = change
                elif id(holder) in _changes:
                    _changes[id(holder)][1].pop(name, None)


def _is_same(one: object, other: object) -> bool:
    return one is other or (simple(one) is not None and simple(one) == simple(other))
