"""Finds the program that was installed with this package."""

import os
import shutil
import sys
from importlib import metadata
from pathlib import Path

_NAME = "overrule.exe" if sys.platform == "win32" else "overrule"


def find_binary() -> str:
    """Returns the program's absolute path, or raises FileNotFoundError.

    OVERRULE_BIN overrides it. PATH is not searched otherwise, since a program found
    there may be of another version than this package.
    """
    if override := os.environ.get("OVERRULE_BIN"):
        if found := shutil.which(os.path.expanduser(override)):
            return os.path.abspath(found)
        raise FileNotFoundError(
            f"OVERRULE_BIN is {override!r}, which is not a program that can be run"
        )
    for path in _installed_paths():
        if path.is_file():
            return str(path)
    raise FileNotFoundError(
        "the overrule program was not installed with this package: "
        "install the package again, or set OVERRULE_BIN to the program's path"
    )


def _installed_paths() -> list[Path]:
    # `pip install --target` moves the program after recording where it put it.
    paths = [Path(__file__).resolve().parent.parent / "bin" / _NAME]
    try:
        recorded = metadata.files("overrule") or []
    except metadata.PackageNotFoundError:
        recorded = []
    return paths + [
        Path(file.locate()).resolve() for file in recorded if file.name == _NAME
    ]
