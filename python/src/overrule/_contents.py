"""What values hold, in a form that is the same in every process."""

from __future__ import annotations

import collections
import datetime
import decimal
import enum
import fractions
import hashlib
import inspect
import operator
import os
import re
import string
import sys
import types
from collections.abc import Mapping
from typing import Any

from overrule import _rows
from overrule._values import is_instance, plain

#: What an object holds, by name.
Parts = dict[str, Any]

_SELF_DESCRIBING = (
    *(type(None), type(...), int, float, complex, str, bytes, range, slice),
    *(decimal.Decimal, fractions.Fraction),
    *(datetime.date, datetime.time, datetime.timedelta),
)
_GETTERS = (operator.itemgetter, operator.attrgetter, operator.methodcaller)
_CONTAINERS = (
    *(dict, list, set, tuple, frozenset, bytearray, types.MappingProxyType),
    *(collections.deque, collections.ChainMap, collections.UserDict),
)


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def without_addresses(value: object) -> str:
    return re.sub(r" at 0x\w+", "", repr(value))


def simple(value: Any) -> str | None:
    """A text for a value that cannot change, or None for any other."""
    # Most of what a large list holds is told at once.
    if type(value) in (str, int, float):
        return repr(value)
    if type(value) in (list, dict, tuple):
        return None
    if isinstance(value, (enum.Enum, *_GETTERS)):
        return without_addresses(value)
    if is_instance(value, "numpy", "generic"):
        return repr(value.item())
    if isinstance(value, re.Pattern):  # whose repr is cut short
        return repr((value.pattern, value.flags))
    if isinstance(value, string.Template):
        return repr(("Template", value.template))
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    return repr(value) if isinstance(value, _SELF_DESCRIBING) else None


def is_container(value: object) -> bool:
    return (
        isinstance(value, _CONTAINERS)
        or is_instance(value, "numpy", "ndarray")
        or is_instance(value, "pandas", "DataFrame", "Series", "Index")
    )


def items(container: Any) -> Parts:
    """A container's content. Its order counts, as it does for rules that are tried in turn."""
    if is_instance(container, "pandas", "DataFrame", "Series", "Index"):
        return {"<content>": digest(_of_pandas(container))}
    if is_instance(container, "numpy", "ndarray"):
        if not container.dtype.hasobject:
            content = hashlib.sha256(container.tobytes()).hexdigest()
            return {"<content>": f"{container.dtype} {container.shape} {content}"}
        container = container.tolist() if container.ndim else [container.item()]
    if isinstance(container, Mapping):
        parts = attributes(container, "default_factory")
        for position, (key, item) in enumerate(list(container.items())):
            if (name := simple(key)) is None:
                parts[f"<key {position}>"] = key
            parts[f"{position}:{name}"] = item
        return parts
    listed = list(container)
    if isinstance(container, set | frozenset):  # whose order differs in each process
        listed.sort(key=_order)
    return {str(position): item for position, item in enumerate(listed)}


def attributes(value: object, *names: str) -> Parts:
    return {name: getattr(value, name) for name in names if hasattr(value, name)}


def _order(item: Any) -> str:
    if isinstance(item, tuple | frozenset):
        return repr([_order(part) for part in items(item).values()])
    if inspect.isfunction(item):
        return f"{item.__qualname__} {item.__code__.co_firstlineno:09}"
    state = [simple(part) for part in getattr(item, "__dict__", {}).values()]
    return simple(item) or f"{without_addresses(item)} {state}"


def _of_pandas(data: Any) -> object:
    if _rows.is_frame(data):
        columns = [data.iloc[:, n] for n in range(data.shape[1])]
        return [_of_column(c) for c in (data.index, data.columns, *columns)]
    return [_of_column(c) for c in (getattr(data, "index", data), data)]


def _of_column(column: Any) -> str:
    if column.dtype.kind in "biufmM" or column.dtype.name in ("str", "string"):
        hashes = sys.modules["pandas"].util.hash_pandas_object(column, index=False)
        return hashlib.sha256(hashes.to_numpy().tobytes()).hexdigest()
    return digest(plain(column.tolist(), lossy=True))
