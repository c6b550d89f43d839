"""A hash that changes when a function is edited, or when a value that it uses does.

It is a hint. Whether a run can be resumed is decided by measuring some of its maps again.
"""

import functools
import hashlib
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

# A function may hold a whole model or data set, of which a part will do.
_MAX_PARTS = 100_000


def of(function: object) -> str:
    digest = hashlib.sha256()
    module = getattr(function, "__module__", None)
    if isinstance(function, functools.partial):
        module = getattr(function.func, "__module__", None)
    waiting = [function]
    # The values are kept, so that no id is used twice.
    seen: dict[int, object] = {}
    while waiting and len(seen) < _MAX_PARTS:
        value = waiting.pop()
        if value is None or isinstance(value, bool | int | float | complex | str | bytes | np.generic):
            digest.update(repr(value).encode(errors="replace"))
        elif isinstance(value, np.ndarray) and value.dtype != object:
            digest.update(value.tobytes())
        elif id(value) not in seen:
            seen[id(value)] = value
            waiting.extend(_parts(value, module))
    return digest.hexdigest()[:16]


def _parts(value: Any, module: str | None) -> list[object]:
    """What a value is made of. The code of other modules counts by its name alone."""
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, FunctionType) and value.__module__ == module:
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *_captured(value)]
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if type(value).__module__ == module:
        methods = [member for member in vars(type(value)).values() if isinstance(member, FunctionType)]
        return [getattr(value, "__dict__", None), *methods]
    return [getattr(value, "__qualname__", type(value).__qualname__)]


def _captured(function: FunctionType) -> Iterator[object]:
    """The variables that a function reads from around it."""
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:
            continue
    for name in _names(function.__code__):
        yield function.__globals__.get(name)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
