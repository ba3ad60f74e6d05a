"""Turns the values of frames, datasets and dicts into those of JSON.

No library is imported here: a value can only be of one that is loaded already.
"""

from __future__ import annotations

import base64
import dataclasses
import datetime
import decimal
import enum
import io
import json
import math
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from overrule.exceptions import InputError

# Beyond this a float cannot tell one whole number from the next.
LARGEST_EXACT = 2**53

_IMAGE_STARTS = {
    b"\x89PNG": "png",
    b"\xff\xd8\xff": "jpeg",
    b"GIF8": "gif",
    b"RIFF": "webp",
}
_IMAGE_ENDINGS = {".png", ".jpg", ".jpeg", ".gif", ".webp"}


def is_instance(value: object, module: str, *classes: str) -> bool:
    """isinstance, for a library that need not be installed."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(
        value, tuple(getattr(loaded, name, ()) for name in classes)
    )


def plain(value: Any, *, lossy: bool = False) -> Any:
    """The value as JSON has it. NaN, NA and NaT are None, and an image is a data: URL.

    With `lossy`, an image or an unknown object is only the name of its type.
    """
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if isinstance(value, Mapping):
        if _is_stored_image(value):
            return plain(value["bytes"] or Path(value["path"]), lossy=lossy)
        return {text(key): plain(item, lossy=lossy) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, lossy=lossy) for item in value]
    if is_instance(value, "numpy", "generic", "ndarray"):
        return plain(_from_numpy(value), lossy=lossy)
    if isinstance(value, bytes | os.PathLike) or is_instance(
        value, "PIL.Image", "Image"
    ):
        return _from_binary(value, lossy)
    return _from_object(value, lossy)


def cell(value: Any, *, lossy: bool = False) -> Any:
    """As `plain`, but 7.0 is 7: a gap turns a column of ids or of 0 and 1 into floats."""
    value = plain(value, lossy=lossy)
    if type(value) is float and value.is_integer() and abs(value) < LARGEST_EXACT:
        return int(value)
    return value


def text(value: Any) -> str:
    """The text that the program reads in a cell with this value."""
    value = cell(value, lossy=True)
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _is_stored_image(value: Mapping[Any, Any]) -> bool:
    """Whether this is an image as a Hugging Face dataset stores it."""
    if value.keys() != {"bytes", "path"}:
        return False
    if isinstance(value["bytes"], bytes):
        return _image_format(value["bytes"]) is not None
    return isinstance(value["path"], str) and _names_image(value["path"])


def _from_numpy(value: Any) -> Any:
    kind, size = value.dtype.kind, value.dtype.itemsize
    if kind == "M":
        return value.astype("datetime64[us]").tolist()
    if kind == "f" and size != 8 and not is_instance(value, "numpy.ma", "MaskedArray"):
        # Widened, a float32 of 0.7 is 0.699999988, which fails a threshold of 0.7.
        return value.astype(str).astype(float).tolist()
    return value.tolist()


def _from_object(value: Any, lossy: bool) -> Any:
    pandas = sys.modules.get("pandas")
    if pandas is not None and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, enum.Enum):
        return plain(value.value, lossy=lossy)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, decimal.Decimal):
        is_whole = value.is_finite() and value == value.to_integral()
        return int(value) if is_whole else plain(float(value))
    if isinstance(value, set | frozenset):
        return sorted((plain(item, lossy=lossy) for item in value), key=text)
    if isinstance(value, str | int):
        return str(value) if isinstance(value, str) else int(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = dataclasses.fields(value)
        return plain({f.name: getattr(value, f.name) for f in fields}, lossy=lossy)
    if is_instance(value, "torch", "Tensor"):
        value = value.detach().cpu()
        is_narrow = value.is_floating_point() and value.element_size() < 8
        return plain((value.float() if is_narrow else value).numpy(), lossy=lossy)
    for method in ("model_dump", "tolist", "as_py"):  # pydantic, pandas, pyarrow
        if hasattr(type(value), method):
            return plain(getattr(value, method)(), lossy=lossy)
    if any("__str__" in vars(cls) for cls in type(value).__mro__[:-1]):  # as a UUID has
        return str(value)
    if lossy:
        return f"<{type(value).__name__}>"
    raise InputError(
        f"a value of type {type(value).__name__} cannot be stored: "
        "turn it into text, a number, a list or a dict"
    )


def _from_binary(value: Any, lossy: bool) -> str:
    if isinstance(value, os.PathLike):
        path = os.fsdecode(value)
        return read_image(path) if _names_image(path) and not lossy else path
    if isinstance(value, bytes) and _image_format(value) is None:
        try:
            return value.decode()
        except UnicodeDecodeError:
            return "<bytes>" if lossy else base64.b64encode(value).decode()
    if lossy:
        return "<image>"
    return _data_url(value if isinstance(value, bytes) else _encode(value))


def read_image(path: str) -> str:
    """The file as a data: URL."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"the image {path} cannot be read: {error.strerror}") from None
    if _image_format(data) is None:
        raise InputError(f"{path} is not a PNG, JPEG, GIF or WebP image")
    return _data_url(data)


def _names_image(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in _IMAGE_ENDINGS


def _image_format(data: bytes) -> str | None:
    for start, name in _IMAGE_STARTS.items():
        if data.startswith(start) and (name != "webp" or data[8:12] == b"WEBP"):
            return name
    return None


def _data_url(data: bytes) -> str:
    return f"data:image/{_image_format(data)};base64,{base64.b64encode(data).decode()}"


def _encode(image: Any) -> bytes:
    if image.mode not in ("1", "L", "LA", "P", "RGB", "RGBA"):
        image = image.convert("RGB")
    encoded = io.BytesIO()
    image.save(encoded, "PNG", compress_level=1)
    return encoded.getvalue()
