"""Writes a table of verdicts as JSONL, for the program to read.

Every cell goes through `_values.cell`, unless `_arrow` has a faster way to the same result.
"""

from __future__ import annotations

import importlib.util
import json
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from typing import IO, Any

from overrule import _rows
from overrule._values import LARGEST_EXACT, cell, is_instance, text
from overrule.exceptions import InputError

# Below this, to load pyarrow would take longer than it saves.
FEWEST_ROWS_FOR_ARROW = 5000

# The roles whose cells may be lists or objects.
_NESTED_ROLES = re.compile("criteria|selectedby|expected|finalmessage|parentrun")
_NESTED = (Mapping, list, tuple, set, frozenset)
# Half a surrogate pair, as at the end of a cut message, gets through as an escape.
_ENCODE = json.JSONEncoder(separators=(",", ":")).encode


def fold(column: str) -> str:
    """The same for all spellings of a name that the program takes for one."""
    return re.sub(r"[\s_-]", "", column.lower())


def write_table(
    data: Any, file: IO[bytes], named: Collection[str], ids: Collection[str]
) -> None:
    """Writes the rows. `named` are the columns that the arguments name, and `ids` the keys."""
    columns = _columns(data)
    count = len(next(iter(columns.values()), ()))
    if count == 0:
        raise InputError("the table has no rows")
    check_ids(columns, ids)
    used = {fold(name) for name in named}
    is_used = {
        name: fold(name) in used or bool(_NESTED_ROLES.search(fold(name)))
        for name in columns
    }
    starts = [f",{_ENCODE(name)}:" for name in columns]
    starts[0] = "{" + starts[0][1:]

    def encode(name: str) -> list[str]:
        return _encode(_rows.values(columns[name]), is_used[name])

    if count >= FEWEST_ROWS_FOR_ARROW and importlib.util.find_spec("pyarrow"):
        from overrule import _arrow

        prepared = [
            _arrow.prepare(column, is_used[name]) or _arrow.encoded(encode(name))
            for name, column in columns.items()
        ]
        _arrow.write_lines(starts, prepared, count, file)
        return
    for cells in zip(*map(encode, columns), strict=True):
        file.write(("".join(map(str.__add__, starts, cells)) + "}\n").encode())


def _columns(data: Any) -> dict[str, Any]:
    """Each column by its name, as a series, an Arrow array or a list."""
    if _rows.is_frame(data):
        return _rows.frame_columns(data)
    if _rows.is_dataset(data):
        return _rows.arrow_columns(_rows.as_arrow(data)[:], data.features)
    if is_instance(data, "pyarrow", "Table"):
        return _rows.arrow_columns(data, {})
    rows = list(_rows.rows(data))
    keys = dict.fromkeys(key for row in rows for key in row)
    columns = {text(key): [row.get(key) for row in rows] for key in keys}
    if len(columns) < len(keys):
        raise InputError('two keys have the same text, such as 1 and "1": rename one')
    return columns


def check_ids(columns: Mapping[str, Any], ids: Collection[str]) -> None:
    """Refuses ids that were rounded when they became floats, since they may now be equal."""
    keys = {fold(name) for name in ids}
    for name, column in columns.items():
        if fold(name) in keys and any(map(_is_rounded, _floats(column))):
            raise InputError(
                f"the column {name} holds ids as floats that are too large to be exact: "
                'read it as text or as "Int64"'
            )


def _is_rounded(value: Any) -> bool:
    if is_instance(value, "numpy", "floating"):
        return bool(abs(value) >= 2.0 ** (sys.modules["numpy"].finfo(value).nmant + 1))
    return isinstance(value, float) and abs(value) >= LARGEST_EXACT


def _floats(column: Any) -> Iterable[Any]:
    """The values that may be rounded ids, without a pass in Python over a large column."""
    if isinstance(column, list):
        return column
    if hasattr(column, "to_pylist"):
        is_float = str(column.type) in ("double", "float", "halffloat")
        return _rows.values(column) if is_float else ()
    dtype = _rows.value_type(column)
    if dtype.kind == "f":
        sizes = abs(column.astype(dtype).to_numpy())
        return [sys.modules["numpy"].fmax.reduce(sizes)]
    if dtype.name != "object":
        return ()
    found = sys.modules["pandas"].api.types.infer_dtype(column, skipna=True)
    return () if found in ("string", "integer") else _rows.values(column)


def _encode(values: list[Any], is_used: bool) -> list[str]:
    """Each cell as JSON. Messages and the like are only named, unless they have a use."""
    return [
        '"<nested>"'
        if not is_used and _is_nested(value)
        else _ENCODE(cell(value, lossy=True))
        for value in values
    ]


def _is_nested(value: object) -> bool:
    return isinstance(value, _NESTED) or getattr(value, "ndim", 0) > 0
