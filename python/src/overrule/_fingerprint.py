"""Describes what a function's answers depend on, as far as that can be seen."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import pathlib
import sys
import sysconfig
import types
from collections.abc import Callable
from typing import Any

from overrule import _bytecode, _contents, _own_changes
from overrule._contents import Parts, attributes, digest, without_addresses
from overrule._values import is_instance

#: The names that lead from the function to something that it reaches.
Path = tuple[str, ...]

_PARTIALS = (functools.partial, functools.partialmethod)
_WRAPPERS = (
    *(types.MethodType, types.BuiltinMethodType),
    *(staticmethod, classmethod, property, functools.cached_property),
)
_READ = (type, types.ModuleType, types.SimpleNamespace, *_PARTIALS, *_WRAPPERS)
_DEEPEST = 100


class Survey:
    """Follows a function's code, defaults, closure and globals through the user's code."""

    def __init__(self, function: Callable[..., Any], *, with_containers: bool) -> None:
        self.description: dict[Path, str] = {}
        #: The objects of libraries, whose content cannot be seen.
        self.unseen: dict[Path, object] = {}
        #: What a judge may change as it works.
        self.readings: list[_own_changes.Reading] = []
        module = str(getattr(inspect.unwrap(function), "__module__", ""))
        self._package = module.partition(".")[0]
        self._with_containers = with_containers
        # Holding each object keeps its id from being used again.
        self._seen: dict[int, tuple[object, Path]] = {}
        self._modules: list[tuple[Path, types.ModuleType]] = []
        self._attribute_names: set[str] = set()
        self._assigned: set[str] = set()
        self._variable_readings: list[tuple[str, _own_changes.Reading]] = []
        self._is_own = functools.cache(self._is_users_module)
        self._add((), function)
        self._add_from_modules()
        # Only the user can have changed a variable that none of this code assigns.
        self.readings += [r for n, r in self._variable_readings if n in self._assigned]

    def _add(self, path: Path, value: Any) -> None:
        simple = _contents.simple(value)
        if simple is not None and not self._is_own(type(value).__module__):
            self.description[path] = simple
        elif id(value) in self._seen:
            self.description[path] = f"as {self._seen[id(value)][1]}"
        elif len(path) < _DEEPEST:
            if type(value) not in (tuple, frozenset):  # which Python may share
                self._seen[id(value)] = (value, path)
            self.description[path] = simple or self._name(value)
            if isinstance(value, types.ModuleType):
                if self._is_own(value.__name__):
                    self._modules.append((path, value))
                return
            if self._is_opaque(value):
                self.unseen[path] = value
            self.readings.append(
                _own_changes.reading(value, lambda: self._parts(value))
            )
            parts = dict(self.readings[-1].parts)
            if self._is_own_function(value):
                parts |= self._variables(value)
            for name, part in sorted(parts.items()):
                self._add((*path, name), part)

    def _add_from_modules(self) -> None:
        """Follows each attribute of the user's modules that any code reached may mean."""
        while due := [
            (path, module, name)
            for path, module in self._modules
            for name in sorted(self._attribute_names & vars(module).keys())
            if (*path, name) not in self.description
            and not name.startswith("__")
            and len(path) + 1 < _DEEPEST
        ]:
            for path, module, name in due:
                self._add((*path, name), self._global(vars(module), name).get(name))

    def _name(self, value: Any) -> str:
        """The user's own things go by their content, wherever they were defined."""
        if isinstance(value, types.ModuleType):
            return value.__name__
        is_named = inspect.isroutine(value) or inspect.isclass(value)
        named = value if is_named else type(value)
        module = getattr(named, "__module__", None)
        if self._is_own(module):
            return ""
        return f"{module}.{getattr(named, '__qualname__', '')}"

    def _is_opaque(self, value: Any) -> bool:
        return not (
            _contents.is_container(value)
            or isinstance(value, _READ)
            or inspect.isroutine(value)
            or inspect.isdatadescriptor(value)
            or self._has_state(value)
        )

    def _has_state(self, value: Any) -> bool:
        return (
            self._is_own(type(value).__module__)
            or isinstance(value, types.SimpleNamespace)
            or is_instance(value, "argparse", "Namespace")
        )

    def _is_own_function(self, value: Any) -> bool:
        # A library's decorator takes the name of the user's function, but not its globals.
        return inspect.isfunction(value) and self._is_own(
            value.__globals__.get("__name__", "__main__")
        )

    def _is_users_module(self, module: str | None) -> bool:
        if not isinstance(module, str) or module in sys.builtin_module_names:
            return False
        top = module.partition(".")[0]
        if top in (*sys.stdlib_module_names, __package__) and top != "__main__":
            return False
        file = getattr(sys.modules.get(module), "__file__", None)
        if top in (self._package, "__main__") or not file:
            return True
        return not _is_installed(file, module)

    def _parts(self, value: Any) -> Parts:
        if self._is_own_function(value):
            return {
                "<code>": digest(_bytecode.describe(value.__code__)),
                "<defaults>": value.__defaults__,
                "<doc>": value.__doc__,
                **(value.__kwdefaults__ or {}),
                **{f"<attribute {name}>": item for name, item in vars(value).items()},
            }
        if isinstance(value, _WRAPPERS):
            return attributes(value, "__func__", "__self__", "fget", "func")
        if isinstance(value, _PARTIALS):
            keywords = {f"{name}=": item for name, item in value.keywords.items()}
            return attributes(value, "func", "args") | keywords
        if isinstance(value, type):
            return _of_class(value) if self._is_own(value.__module__) else {}
        parts = _state(value) if self._has_state(value) else {}
        if _contents.is_container(value):
            is_read = self._with_containers or isinstance(value, tuple | frozenset)
            return parts | (_contents.items(value) if is_read else {})
        return parts or self._wrapped_by(value)

    def _wrapped_by(self, wrapper: Any) -> Parts:
        """The user's functions in a library's function or object, as in a decorator."""
        held = dict(getattr(wrapper, "__dict__", {}))
        if inspect.isfunction(wrapper):
            for name, cell in _cells(wrapper):
                held |= _in_cell(cell, name)
            if isinstance(held.get("registry"), types.MappingProxyType):
                for kind, function in vars(wrapper)["registry"].items():
                    held[repr(kind)] = function  # of functools.singledispatch
        return {
            name: item
            for name, item in held.items()
            if name == "__wrapped__" or self._is_own_function(item)
        }

    def _variables(self, function: Any) -> Parts:
        """The globals and the closure that a function reads."""
        code = function.__code__
        self._attribute_names.update(_bytecode.attribute_names(code))
        self._assigned.update(_bytecode.assigned_names(code))
        reached: Parts = {}
        for name in _bytecode.global_names(code):
            reached |= self._global(function.__globals__, name)
        for name, cell in _cells(function):
            reached |= self._variable(
                cell, name, functools.partial(_in_cell, cell, name)
            )
        return reached

    def _global(self, scope: dict[str, Any], name: str) -> Parts:
        return self._variable(
            scope, name, lambda: {name: scope[name]} if name in scope else {}
        )

    def _variable(self, holder: object, name: str, read: Callable[[], Parts]) -> Parts:
        reading = _own_changes.reading(holder, read)
        self._variable_readings.append((name, reading))
        return {name: reading.parts[name]} if name in reading.parts else {}


def _cells(function: Any) -> list[tuple[str, types.CellType]]:
    names = function.__code__.co_freevars
    cells = zip(names, function.__closure__ or (), strict=True)
    # From Python 3.14, annotations hold all of their class, with its line number.
    return [(name, cell) for name, cell in cells if name != "__classdict__"]


def _in_cell(cell: types.CellType, name: str) -> Parts:
    try:
        return {name: cell.cell_contents}
    except ValueError:  # not assigned yet
        return {}


def _of_class(cls: type) -> Parts:
    members = dict(vars(cls))
    # A class that is the form of a model's answer is a part of its prompt.
    form = [members.get("__doc__"), members.get("__annotations__")]
    with contextlib.suppress(Exception):
        form.append(cls.model_json_schema())  # type: ignore[attr-defined]  # pydantic
    return {"<bases>": cls.__bases__, "<form>": without_addresses(form)} | {
        name: member
        for name, member in members.items()
        if not name.startswith(("__", "_abc_"))
        or inspect.isroutine(member)
        or name == "__call__"
    }


def _state(value: Any) -> Parts:
    slots = [
        name
        for cls in type(value).__mro__
        for name, member in vars(cls).items()
        if inspect.ismemberdescriptor(member) and "__slots__" in vars(cls)
        if not name.startswith("__") or name == "__pydantic_private__"
    ]
    state = dict(getattr(value, "__dict__", {}))
    return {"<class>": type(value), **state, **attributes(value, *slots)}


def _is_installed(file: str, module: str) -> bool:
    folders = {"site-packages", "dist-packages"}
    if folders & set(file.split(os.sep)):
        return True
    if file.startswith(sysconfig.get_path("stdlib") + os.sep):
        return True
    # pip install --target puts a package in any folder.
    depth = module.count(".") + os.path.basename(file).startswith("__init__.")
    parts = file.split(os.sep)
    return "/".join(parts[-depth - 1 :]) in _installed_in(
        os.sep.join(parts[: -depth - 1])
    )


@functools.cache
def _installed_in(folder: str) -> set[str]:
    """The files that installers have recorded there."""
    return {
        line.partition(",")[0]
        for record in pathlib.Path(folder).glob("*.dist-info/RECORD")
        for line in record.read_text("utf-8", "replace").splitlines()
    }
