"""Describes what a function's answers depend on, as far as that can be seen.

It reads compiled code and not source, which a notebook may lack and an editor may have
changed since the import. Comments, layout and line numbers are therefore no part of it.
"""

from __future__ import annotations

import datetime
import decimal
import dis
import enum
import functools
import hashlib
import inspect
import os
import re
import sys
import sysconfig
import types
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from overrule._values import is_instance

#: Each thing that the function reaches, by the names that lead to it.
Description = dict[tuple[str, ...], str]

_SELF_DESCRIBING = (
    *(type(None), type(...), int, float, complex, str, bytes, range, slice),
    *(enum.Enum, decimal.Decimal, datetime.date, datetime.timedelta),
)
_CONTAINERS = (dict, list, set, deque, tuple, frozenset)
_READ = (*_CONTAINERS, type, types.ModuleType, functools.partial, property)
_DEEPEST = 100


class Survey(NamedTuple):
    """What a function reaches."""

    description: Description
    #: The id of each library's object, whose content cannot be seen.
    unseen: dict[tuple[str, ...], int]


def survey(function: object, *, with_containers: bool) -> Survey:
    """Follows the function's code, defaults, closure and globals through the user's code."""
    inner = inspect.unwrap(function) if callable(function) else function
    package = str(getattr(inner, "__module__", "")).partition(".")[0]
    walk = _Walk(package, with_containers)
    walk.add((), function)
    return Survey(walk.found, walk.unseen)


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


class _Walk:
    def __init__(self, package: str, with_containers: bool) -> None:
        self.package = package
        self.with_containers = with_containers
        self.found: Description = {}
        self.unseen: dict[tuple[str, ...], int] = {}
        # Holding each object keeps its id from being used again.
        self.seen: dict[int, tuple[object, tuple[str, ...]]] = {}

    def add(self, path: tuple[str, ...], value: Any) -> None:
        if (simple := _simple(value)) is not None:
            self.found[path] = simple
        elif id(value) in self.seen:
            self.found[path] = f"as {self.seen[id(value)][1]}"
        elif len(path) < _DEEPEST:
            if not isinstance(value, tuple | frozenset):  # which Python may share
                self.seen[id(value)] = (value, path)
            self.found[path] = self._name(value)
            if self._is_opaque(value):
                self.unseen[path] = id(value)
            for name, part in self._parts(value):
                self.add((*path, name), part)

    def _name(self, value: Any) -> str:
        """The user's own things go by their content, wherever they were defined."""
        if isinstance(value, types.ModuleType):
            return value.__name__
        named = (
            value if inspect.isroutine(value) or inspect.isclass(value) else type(value)
        )
        module = getattr(named, "__module__", None)
        if self._is_own(module):
            return ""
        return f"{module}.{getattr(named, '__qualname__', '')}"

    def _is_opaque(self, value: Any) -> bool:
        is_read = isinstance(value, _READ) or inspect.isroutine(value)
        return not is_read and not self._is_own(type(value).__module__)

    def _is_own(self, module: str | None) -> bool:
        if module is None or module in sys.builtin_module_names:
            return False
        top = module.partition(".")[0]
        if top in sys.stdlib_module_names and top != "__main__":
            return False
        file = getattr(sys.modules.get(module), "__file__", None)
        return top in (self.package, "__main__") or not file or not _is_installed(file)

    def _parts(self, value: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(value, types.FunctionType):
            yield from self._parts_of_function(value)
        elif isinstance(value, types.MethodType | types.BuiltinMethodType):
            yield from _attributes(value, "__func__", "__self__")
        elif isinstance(value, functools.partial):
            yield from _attributes(value, "func", "args")
            yield from value.keywords.items()
        elif isinstance(value, staticmethod | classmethod | property):
            yield from _attributes(value, "__func__", "fget")
        elif isinstance(value, type):
            yield from self._parts_of_class(value)
        elif isinstance(value, _CONTAINERS):
            if self.with_containers or isinstance(value, tuple | frozenset):
                yield from _items(value)
        elif not isinstance(value, types.ModuleType):
            yield from self._parts_of_object(value)

    def _parts_of_function(self, function: Any) -> Iterator[tuple[str, Any]]:
        code = function.__code__
        # A library's decorator takes the name of the user's function, but not its globals.
        if not self._is_own(function.__globals__.get("__name__", "__main__")):
            yield from _attributes(function, "__wrapped__")
            return
        yield "<code>", digest(_compiled(code))
        yield "<defaults>", function.__defaults__
        yield from (function.__kwdefaults__ or {}).items()
        reached = {
            name: function.__globals__[name]
            for name in _names(code, "LOAD_GLOBAL", "LOAD_NAME")
            if name in function.__globals__
        }
        for name, cell in zip(
            code.co_freevars, function.__closure__ or (), strict=True
        ):
            try:
                reached[name] = cell.cell_contents
            except ValueError:  # not assigned yet
                continue
        for name, value in reached.items():
            yield name, value
            if isinstance(value, types.ModuleType) and self._is_own(value.__name__):
                for attribute in _names(code, "LOAD_ATTR", "LOAD_METHOD"):
                    if attribute in vars(value):
                        yield f"{name}.{attribute}", vars(value)[attribute]

    def _parts_of_class(self, cls: type) -> Iterator[tuple[str, Any]]:
        if not self._is_own(cls.__module__):
            return
        yield "<bases>", cls.__bases__
        for name, value in vars(cls).items():
            if not name.startswith("__") or isinstance(value, types.FunctionType):
                yield name, value

    def _parts_of_object(self, value: Any) -> Iterator[tuple[str, Any]]:
        is_settings = isinstance(value, types.SimpleNamespace) or is_instance(
            value, "argparse", "Namespace"
        )
        state = getattr(value, "__dict__", {})
        if self._is_own(type(value).__module__) or is_settings:
            yield "<class>", type(value)
            yield from list(state.items())
            yield from _attributes(value, *getattr(type(value), "__slots__", ()))
        elif "__wrapped__" in state:  # such as functools.cache
            yield "__wrapped__", state["__wrapped__"]


def _simple(value: Any) -> str | None:
    if isinstance(value, re.Pattern):  # whose repr is cut short
        return repr((value.pattern, value.flags))
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    if is_instance(value, "numpy", "generic"):
        return repr(value.item())
    if is_instance(value, "numpy", "ndarray") and not value.dtype.hasobject:
        content = hashlib.sha256(value.tobytes()).hexdigest()
        return f"{value.dtype} {value.shape} {content}"
    return repr(value) if isinstance(value, _SELF_DESCRIBING) else None


def _items(container: Any) -> list[tuple[str, Any]]:
    if isinstance(container, Mapping):
        return [
            (_simple(key) or f"#{position}", item)
            for position, (key, item) in enumerate(list(container.items()))
        ]
    items = list(container)
    if isinstance(container, set | frozenset):  # whose order differs in each process
        items.sort(key=lambda item: _simple(item) or repr(item))
    return [(str(position), item) for position, item in enumerate(items)]


def _attributes(value: object, *names: str) -> list[tuple[str, Any]]:
    return [(name, getattr(value, name)) for name in names if hasattr(value, name)]


def _compiled(value: Any) -> object:
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if not isinstance(value, types.CodeType):
        return value
    return (
        value.co_code,
        getattr(value, "co_exceptiontable", b""),
        value.co_names,
        value.co_varnames,
        [_compiled(constant) for constant in value.co_consts],
    )


def _names(code: types.CodeType, *operations: str) -> list[str]:
    names = [i.argval for i in dis.get_instructions(code) if i.opname in operations]
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            names += _names(constant, *operations)
    return list(dict.fromkeys(names))


def _is_installed(file: str) -> bool:
    folders = {"site-packages", "dist-packages"}
    return bool(folders & set(file.split(os.sep))) or file.startswith(
        sysconfig.get_path("stdlib") + os.sep
    )
