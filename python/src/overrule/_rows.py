"""Reads the columns and rows of whatever holds a table."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from overrule._values import is_instance, text
from overrule.exceptions import InputError


def is_frame(data: object) -> bool:
    return is_instance(data, "pandas", "DataFrame")


def is_dataset(data: object) -> bool:
    return is_instance(data, "datasets", "Dataset")


def frame_columns(frame: Any) -> dict[str, Any]:
    """A frame's series by name. The named levels of its index are columns too."""
    if frame.columns.nlevels > 1:
        raise InputError(
            "the frame has several levels of column names: flatten them, "
            'as with frame.columns = ["_".join(name) for name in frame.columns]'
        )
    columns: dict[str, Any] = {}
    for position, label in enumerate(frame.columns):
        name, series = text(label), frame.iloc[:, position]
        if columns.setdefault(name, series) is not series and not series.equals(
            columns[name]
        ):
            raise InputError(
                f"the frame has two different columns named {name!r}: "
                "rename or drop one"
            )
    for level, label in enumerate(frame.index.names):
        if label is not None and text(label) not in columns:
            columns[text(label)] = frame.index.get_level_values(level).to_series()
    return columns


def arrow_columns(table: Any, features: Mapping[str, Any]) -> dict[str, Any]:
    """A table's columns by name.

    A dataset's classes go by their names, since class 1 need not be the pass.
    """
    if len(set(table.column_names)) < table.num_columns:
        raise InputError("the table has two columns of one name: rename or drop one")
    columns = dict(zip(table.column_names, table.columns, strict=True))
    for name, column in columns.items():
        if _holds_json(column.type):
            columns[name] = [_decoded(v, column.type) for v in values(column)]
    for name, feature in features.items():
        if name in columns and is_instance(feature, "datasets", "ClassLabel"):
            columns[name] = [
                None if number is None or number < 0 else feature.names[number]
                for number in columns[name].to_pylist()
            ]
    return columns


def _holds_json(kind: Any) -> bool:
    """Whether it has values as JSON text, which is how a dataset keeps mixed types."""
    return "arrow.json" in str(kind)


def _decoded(value: Any, kind: Any) -> Any:
    if value is None or not _holds_json(kind):
        return value
    if isinstance(value, dict):
        return {k: _decoded(item, kind.field(k).type) for k, item in value.items()}
    if isinstance(value, list):
        return [_decoded(item, kind.value_type) for item in value]
    return json.loads(value) if isinstance(value, str) else value


def values(column: Any) -> list[Any]:
    """A column as a list. Narrow floats stay numpy's, which know their own digits."""
    if isinstance(column, list):
        return column
    if hasattr(column, "to_pylist"):
        if is_instance(column.type, "pyarrow", "DictionaryType"):
            column = column.cast(column.type.value_type)
        is_narrow = str(column.type) in ("float", "halffloat")
        return list(column.to_numpy() if is_narrow else column.to_pylist())
    dtype = value_type(column)
    if dtype.kind == "f" and dtype.itemsize < 8:
        return list(column.astype(dtype).to_numpy())
    return list(column.tolist())


def value_type(series: Any) -> Any:
    """The dtype of a series' values, also where it is nullable, sparse or of categories."""
    dtype = series.dtype
    if dtype.name == "category":
        dtype = dtype.categories.dtype
    elif is_instance(dtype, "pandas", "SparseDtype"):
        dtype = dtype.subtype
    return getattr(dtype, "numpy_dtype", dtype)


def rows(data: Any) -> Iterator[Mapping[Any, Any]]:
    """Each row of a frame, a dataset or a list of dicts."""
    if is_frame(data):
        return _zipped(frame_columns(data))
    if is_instance(data, "datasets", "Dataset", "IterableDataset"):
        return _dataset_rows(data)
    if is_instance(data, "datasets", "DatasetDict", "IterableDatasetDict"):
        splits = [str(split) for split in data]
        raise InputError(
            f"this is a DatasetDict of the splits {', '.join(splits)}: "
            f"give one of them, as in data[{splits[-1] if splits else 'test'!r}]"
        )
    if is_instance(data, "pyarrow", "Table"):
        return _zipped(arrow_columns(data, {}))
    if is_instance(data, "polars", "DataFrame"):
        return _checked(data.iter_rows(named=True))
    if isinstance(data, Mapping | str | bytes) or not isinstance(data, Iterable):
        raise InputError(
            "give a pandas frame, a Hugging Face dataset, a list of dicts or a path, "
            f"not a {type(data).__name__}"
        )
    return _checked(data)


def _zipped(columns: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for cells in zip(*map(values, columns.values()), strict=True):
        yield dict(zip(columns, cells, strict=True))


def as_arrow(dataset: Any) -> Any:
    """The dataset as it is stored, in which images keep their bytes."""
    if is_dataset(dataset) and dataset.format["type"] == "custom":
        raise InputError(
            "the dataset has a transform, so it shows other values than it stores: "
            "apply that with data.map, or drop it with data.with_format(None)"
        )
    return dataset.with_format("arrow")


def _dataset_rows(dataset: Any) -> Iterator[dict[str, Any]]:
    if dataset.features is None:  # a stream, whose rows need not fit one Arrow type
        yield from dataset.with_format(None)
        return
    for table in as_arrow(dataset).iter(batch_size=256):
        yield from _zipped(arrow_columns(table, dataset.features))


def _checked(items: Iterable[Any]) -> Iterator[Mapping[Any, Any]]:
    for position, item in enumerate(items):
        if not isinstance(item, Mapping):
            raise InputError(f"row {position} is a {type(item).__name__}, not a dict")
        yield item
