"""Turns a row into a run in the program's own format, with nothing left on disk.

The program reads the messages. Only what JSON cannot hold is dealt with here.
"""

from __future__ import annotations

import base64
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from overrule._command import warn
from overrule._rows import rows
from overrule._tables import check_ids
from overrule._values import cell, plain, read_image, text
from overrule.exceptions import InputError

Run = dict[str, Any]

_PLACES_OF_AN_IMAGE = ("image", "image_url", "url", "path", "source", "data", "base64")


def to_run(row: Mapping[Any, Any]) -> Run:
    """The row as JSON has it, with its images, screenshots and files inside it."""
    run: Run = {}
    for key, value in row.items():
        try:
            run[text(key)] = _files(value) if key == "files" else cell(value)
        except InputError as error:
            raise InputError(f"column {key}: {error}") from None
    for step in _dicts(run.get("steps")):
        for key in {"screenshot", "screenshots"} & step.keys():
            step[key] = _screenshots(step[key])
    return run


def write_runs(
    data: Any,
    file: IO[bytes],
    *,
    images: str | None,
    message_keys: Sequence[str],
    ids: Sequence[str],
) -> None:
    """Writes the rows as a file for `import`. `images` is a column to show the judge."""
    unseen: dict[str, None] = {}
    position = -1
    for position, row in enumerate(rows(data)):
        try:
            run = whole_run(row, images, message_keys)
            check_ids({text(key): [value] for key, value in row.items()}, ids)
        except InputError as error:
            raise InputError(f"row {position}: {error}") from None
        unseen.update(dict.fromkeys(drop_unseen_images(run)))
        file.write(encode(run))
    if position < 0:
        raise InputError("there are no runs to add")
    for message in unseen:
        warn(message)


def whole_run(
    row: Mapping[Any, Any],
    images: str | None,
    message_keys: Sequence[str] = ("messages",),
) -> Run:
    """As `to_run`, with the column of images and the folder of files put in as well."""
    run = to_run(row)
    if images is None and empty_image_parts(run, message_keys):
        images = next((key for key in ("images", "image") if key in run), None)
    if images is not None:
        if images not in run:
            raise InputError(f"there is no column {images!r} of images")
        place_images(run, run.pop(images), message_keys)
    if isinstance(run.get("files"), str) and "steps" in run:
        run["files"] = _files(Path(run["files"]))
    return run


def drop_unseen_images(run: Run) -> list[str]:
    """Takes out the columns of images, and returns a warning for each."""
    unseen = [key for key, value in run.items() if holds_images(value)]
    for key in unseen:
        del run[key]
    return [
        f"the column {key} holds images, which no judge will see: "
        f"to show them with the task, give images={key!r}"
        for key in unseen
    ]


def encode(value: Any) -> bytes:
    """One line of JSON. It is ASCII, so that half a surrogate pair gets through."""
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def holds_images(value: Any) -> bool:
    """Whether a value of a run is an image, or a list of them."""
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, str) and first.startswith("data:image/")


def empty_image_parts(run: Run, keys: Sequence[str]) -> list[dict[str, Any]]:
    """The parts {"type": "image"} of the messages under those keys, in order."""
    return [
        part
        for key in keys
        for message in _dicts(run.get(key))
        for part in _dicts(message.get("content"))
        if part.get("type") == "image"
        and not any(part.get(place) for place in _PLACES_OF_AN_IMAGE)
    ]


def place_images(run: Run, images: Any, keys: Sequence[str] = ("messages",)) -> None:
    """Puts images that are kept beside a run where a judge sees them.

    They fill the empty image parts of the messages under `keys`, as in TRL's datasets.
    With no such part they go with the first message of the user, or before the steps.
    """
    images = _screenshots(plain(images))
    images = [i for i in (images if isinstance(images, list) else [images]) if i]
    if empty := empty_image_parts(run, keys):
        if len(empty) != len(images):
            raise InputError(
                f"the messages have places for {len(empty)} images, "
                f"and the run has {len(images)}"
            )
        for part, image in zip(empty, images, strict=True):
            part["image"] = image
    elif images:
        _add_to_request(run, images, keys)


def _add_to_request(run: Run, images: list[str], keys: Sequence[str]) -> None:
    parts = [{"type": "image", "image": image} for image in images]
    first = run.get(keys[0])
    if isinstance(first, str) and len(keys) > 1:
        run[keys[0]] = [{"role": "user", "content": first}]
    messages = [message for key in keys for message in _dicts(run.get(key))]
    for message in messages:
        if message.get("role") == "user" and "content" in message:
            content = message["content"] or []
            if isinstance(content, str):
                content = [{"type": "text", "text": content}]
            message["content"] = parts + content
            return
    if any("content" in message for message in messages):
        run[keys[0]] = [{"role": "user", "content": parts}, *_dicts(first)]
        return
    key = keys[0] if first else "steps"
    if not isinstance(run.get(key) or [], list):
        raise InputError(f"images cannot be added to {key}, which is not a list")
    run[key] = [{"role": "user", "screenshots": images}, *(run.get(key) or [])]


def _dicts(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        yield from (item for item in value if isinstance(item, dict))


def _screenshots(value: Any) -> Any:
    if isinstance(value, list):
        return [_screenshots(item) for item in value]
    if isinstance(value, str) and value and not _is_url(value):
        return read_image(value)
    return value


def _is_url(value: str) -> bool:
    return value.startswith(("data:", "http://", "https://"))


def _files(value: Any) -> Any:
    """Reads the files that are given as a Path. A str may be any column's text."""
    items = value if isinstance(value, list | tuple) else [value]
    if not any(isinstance(item, os.PathLike) for item in items):
        return plain(value)
    files: list[Any] = []
    for item in items:
        files += _read(Path(item)) if isinstance(item, os.PathLike) else [plain(item)]
    return files


def _read(path: Path) -> list[dict[str, str]]:
    if Path.cwd().is_relative_to(path.resolve()):
        raise InputError(
            f"{path} holds the current folder, which may show a judge the labels"
        )
    root, found = path.parent, [path]
    if path.is_dir():
        root = path
        found = sorted(p for p in path.rglob("*") if p.is_file() and not p.is_symlink())
    try:
        return [
            {
                "path": file.relative_to(root).as_posix(),
                "base64": base64.b64encode(file.read_bytes()).decode(),
            }
            for file in found
        ]
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}") from None
