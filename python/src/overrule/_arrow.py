"""Writes the JSONL of a large table with Arrow's kernels, a column at a time.

It gives what `_tables` would, or leaves the column to that.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from overrule._rows import value_type
from overrule._values import LARGEST_EXACT

#: Gives a slice of a column as JSON: the cells, and the quote to put around each.
Cells = Callable[[int, int], tuple[Any, str]]

_TEXT = pa.large_string()
_ROWS_AT_ONCE = 32768
_SAMPLE = 4096
_NEED_ESCAPES = bytes(range(32)) + b'"\\'


def prepare(column: Any, is_used: bool) -> Cells | None:
    """None if only Python can write the column."""
    try:
        array = _to_arrow(column)
    except (pa.ArrowException, OverflowError, UnicodeError):
        return None
    if array is None:
        return None
    kind = array.type
    if pa.types.is_nested(kind) and not is_used:
        array = pc.if_else(array.is_valid(), "<nested>", None)
    elif pa.types.is_timestamp(kind) and not is_used:
        array = array.cast(pa.timestamp(kind.unit)).cast(_TEXT)
    elif pa.types.is_float32(kind) or pa.types.is_float64(kind):
        array = _numbers(array)
    elif not (
        pa.types.is_boolean(kind)
        or pa.types.is_integer(kind)
        or pa.types.is_null(kind)
        or _is_text(kind)
    ):
        return None
    if array is None:
        return None
    return lambda start, rows: _cells(array.slice(start, rows))


def encoded(cells: list[str]) -> Cells:
    """For cells that are JSON already."""
    array = pa.array(cells, _TEXT)
    return lambda start, rows: (array.slice(start, rows), "")


def write_lines(
    starts: Sequence[str], columns: Sequence[Cells], count: int, file: IO[bytes]
) -> None:
    """Writes each row as its cells, each after its column's start."""

    def lines(first: int) -> Any:
        pieces, closing = [], ""
        for start, column in zip(starts, columns, strict=True):
            cells, quote = column(first, _ROWS_AT_ONCE)
            pieces += [closing + start + quote, cells]
            closing = quote
        return _bytes_of(_join(*pieces, closing + "}\n"))

    # The kernels release the GIL.
    threads = min(4, os.cpu_count() or 1)
    firsts = range(0, count, _ROWS_AT_ONCE)
    with ThreadPoolExecutor(threads) as pool:
        for at in range(0, len(firsts), 4 * threads):
            for block in pool.map(lines, firsts[at : at + 4 * threads]):
                file.write(block)


def _to_arrow(column: Any) -> Any:
    if isinstance(column, pa.ChunkedArray):
        return column
    if not isinstance(column, list):
        if column.dtype.name.startswith("Sparse"):
            column = column.sparse.to_dense()
        if column.dtype.name not in ("object", "category"):
            return pa.array(column, from_pandas=True)
        if value_type(column).kind == "f":  # which as objects would be widened
            return _to_arrow(column.astype(value_type(column)))
        column = column.to_numpy(dtype=object)
    if isinstance(
        column[0], str
    ):  # Arrow refuses what is not text, with no further pass
        return pa.array(column, _TEXT, from_pandas=True)
    # Left to guess, Arrow would make one type of mixed values.
    gaps = {type(None), type(getattr(sys.modules.get("pandas"), "NA", None))}
    found = frozenset(map(type, column)) - gaps
    kind = _TYPES.get(found)
    return None if kind is None else pa.array(column, kind, from_pandas=True)


# Beside text or a bool, a float is NaN, or else Arrow refuses it.
_TYPES = {
    frozenset[type](): pa.null(),
    frozenset({str}): _TEXT,
    frozenset({str, float}): _TEXT,
    frozenset({bool}): pa.bool_(),
    frozenset({bool, float}): pa.bool_(),
    frozenset({int}): pa.int64(),
    frozenset({float}): pa.float64(),
}


def _numbers(array: Any) -> Any:
    """Floats with no NaN, and whole numbers if all are. None if any is very large."""
    array = pc.if_else(pc.is_nan(array), None, array)
    largest = pc.max(pc.abs(array)).as_py() or 0
    if largest >= (LARGEST_EXACT if pa.types.is_float64(array.type) else 2**24):
        return None
    if pc.all(pc.equal(array, pc.floor(array))).as_py():
        return array.cast(pa.int64())
    return array if largest < 1e9 else None  # which Arrow would give an exponent


def _is_text(kind: Any) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def _cells(array: Any) -> tuple[Any, str]:
    is_text = _is_text(array.type)
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    array = _as_text(array)
    if not is_text:
        return array.fill_null("null"), ""
    data = _bytes_of(array).to_pybytes()
    if len(data.translate(None, _NEED_ESCAPES)) < len(data):
        return pa.array(map(json.dumps, array.to_pylist()), _TEXT), ""
    if array.null_count == 0:
        return array, '"'
    return _join('"', array, '"').fill_null("null"), ""


def _as_text(array: Any) -> Any:
    if pa.types.is_boolean(array.type):  # in half the time of a cast
        return pc.if_else(array, pa.scalar("true", _TEXT), pa.scalar("false", _TEXT))
    # To print a float is slow, and most judges give few different scores.
    if (
        pa.types.is_floating(array.type)
        and len(array[:_SAMPLE].unique()) < _SAMPLE // 2
    ):
        distinct = array.dictionary_encode()
        return distinct.dictionary.cast(_TEXT).take(distinct.indices)
    return array.cast(_TEXT)


def _join(*pieces: Any) -> Any:
    typed = [pa.scalar(p, _TEXT) if isinstance(p, str) else p for p in (*pieces, "")]
    return pc.binary_join_element_wise(*typed)


def _bytes_of(texts: Any) -> Any:
    """All the texts of an array, one after another."""
    _, offsets, data = texts.buffers()
    ends = memoryview(offsets).cast("B").cast("q")
    return (data or pa.py_buffer(b""))[
        ends[texts.offset] : ends[texts.offset + len(texts)]
    ]
