"""Reads the columns and rows of whatever holds a table."""

from __future__ import annotations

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


def series_values(series: Any) -> list[Any]:
    """A series as a list. Narrow floats stay numpy's, which know their own digits."""
    dtype = getattr(series.dtype, "numpy_dtype", series.dtype)
    if getattr(dtype, "kind", "") == "f" and dtype.itemsize < 8:
        return list(series.to_numpy(dtype=dtype, na_value=float("nan")))
    return list(series.tolist())


def dataset_table(dataset: Any) -> Any:
    """A dataset's rows as Arrow, after any select, filter or shuffle."""
    return dataset.with_format("arrow")[:]


def class_names(dataset: Any) -> dict[str, list[str]]:
    """The names of each ClassLabel column, whose numbers need not mean pass and fail."""
    return {
        column: list(feature.names)
        for column, feature in dataset.features.items()
        if is_instance(feature, "datasets", "ClassLabel")
    }


def arrow_values(column: Any, names: list[str] | None = None) -> list[Any]:
    """An Arrow column as a list, with classes by name."""
    if str(column.type) in ("float", "halffloat"):
        return list(column.to_numpy())
    values: list[Any] = column.to_pylist()
    if names is None:
        return values
    return [None if n is None or n < 0 else names[n] for n in values]


def rows(data: Any) -> Iterator[Mapping[Any, Any]]:
    """Each row of a frame, a dataset or a list of dicts."""
    if is_frame(data):
        columns = frame_columns(data)
        return _zipped({name: series_values(c) for name, c in columns.items()})
    if is_dataset(data):
        return _dataset_rows(data)
    if is_instance(data, "datasets", "DatasetDict", "IterableDatasetDict"):
        splits = [str(split) for split in data]
        raise InputError(
            f"this is a DatasetDict of the splits {', '.join(splits)}: "
            f"give one of them, as in data[{splits[-1] if splits else 'test'!r}]"
        )
    if is_instance(data, "pyarrow", "Table"):
        return _zipped({n: arrow_values(data[n]) for n in data.column_names})
    if is_instance(data, "polars", "DataFrame"):
        return iter(data.iter_rows(named=True))
    if isinstance(data, Mapping | str | bytes) or not isinstance(data, Iterable):
        raise InputError(
            "give a pandas frame, a Hugging Face dataset, a list of dicts or a path, "
            f"not a {type(data).__name__}"
        )
    return _checked(data)


def _zipped(columns: Mapping[str, list[Any]]) -> Iterator[dict[str, Any]]:
    for values in zip(*columns.values(), strict=True):
        yield dict(zip(columns, values, strict=True))


def _dataset_rows(dataset: Any) -> Iterator[dict[str, Any]]:
    # Read as Arrow, images keep the bytes that they were stored with.
    names = class_names(dataset)
    for table in dataset.with_format("arrow").iter(batch_size=256):
        yield from _zipped(
            {n: arrow_values(table[n], names.get(n)) for n in table.column_names}
        )


def _checked(items: Iterable[Any]) -> Iterator[Mapping[Any, Any]]:
    for position, item in enumerate(items):
        if not isinstance(item, Mapping):
            raise InputError(f"row {position} is a {type(item).__name__}, not a dict")
        yield item
