"""Reads a function's compiled code.

A notebook may lack the source, and an editor may have changed it since the import.
"""

from __future__ import annotations

import bisect
import dis
import types
from typing import Any

# These depend on where lines break, and on whether a module that is called was imported
# in the same cell.
_INCIDENTAL = {"NOP", "EXTENDED_ARG", "PUSH_NULL"}
_SAME_AS = {"LOAD_METHOD": "LOAD_ATTR"}


def describe(code: types.CodeType) -> object:
    """What the code does, without its comments, layout and line numbers."""
    kept = [i for i in dis.get_instructions(code) if i.opname not in _INCIDENTAL]
    offsets = [instruction.offset for instruction in kept]

    def place(offset: int) -> int:
        return bisect.bisect_left(offsets, offset)

    def argument(instruction: dis.Instruction) -> object:
        if instruction.opcode in dis.hasjrel or instruction.opcode in dis.hasjabs:
            return place(instruction.argval)
        if instruction.opcode in dis.hasconst:
            return _constant(code.co_consts[instruction.arg or 0])
        if instruction.opcode in dis.hasname:
            return instruction.argval
        return instruction.arg

    handlers = [
        (place(entry.start), place(entry.end), place(entry.target))
        for entry in getattr(dis.Bytecode(code), "exception_entries", ())
    ]
    steps = [(_SAME_AS.get(i.opname, i.opname), argument(i)) for i in kept]
    return steps, handlers, code.co_varnames, code.co_freevars


def _constant(value: Any) -> object:
    if isinstance(value, frozenset):  # whose order differs in each process
        return sorted(map(repr, value))
    return describe(value) if isinstance(value, types.CodeType) else value


def global_names(code: types.CodeType) -> list[str]:
    return _names(code, "LOAD_GLOBAL", "LOAD_NAME")


def attribute_names(code: types.CodeType) -> list[str]:
    return _names(code, "LOAD_ATTR", "LOAD_METHOD")


def assigned_names(code: types.CodeType) -> list[str]:
    """The variables and attributes outside the function that it may assign."""
    return _names(code, "STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR")


def _names(code: types.CodeType, *operations: str) -> list[str]:
    names = [i.argval for i in dis.get_instructions(code) if i.opname in operations]
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            names += _names(constant, *operations)
    return list(dict.fromkeys(names))
