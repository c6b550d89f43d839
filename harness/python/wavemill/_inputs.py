"""Python's values as the sources and the JSON options that the extension reads."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._errors import InputError

Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Path | Mapping[str, Any] | ArrayLike

_DRAWINGS = ("source", "paint", "mask")


@dataclass
class Given:
    """A source: its name, its recipe as JSON if that is on no disk, and its arrays by name."""

    name: str
    recipe: str | None = None
    arrays: dict[str, _arrays.Cells] = field(default_factory=dict)


def encode(sources: Iterable[Source], keywords: Mapping[str, Any]) -> tuple[list[Given], str]:
    options, arrays = encode_options(keywords)
    return [_given(source, dict(arrays)) for source in sources], options


def encode_options(keywords: Mapping[str, Any]) -> tuple[str, dict[str, _arrays.Cells]]:
    """The keywords as JSON, and the arrays among them by the names that stand for them there."""
    arrays: dict[str, _arrays.Cells] = {}
    return _options(keywords, arrays), arrays


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _given(source: Source, arrays: dict[str, _arrays.Cells]) -> Given:
    if isinstance(source, str | os.PathLike):
        return Given(os.fspath(source), arrays=arrays)
    name, recipe = ("<dict>.toml", source) if isinstance(source, Mapping) else ("<array>.toml", {"source": source})
    return Given(name, _options(recipe, arrays), arrays)


def _options(options: Mapping[str, Any], arrays: dict[str, _arrays.Cells]) -> str:
    """The options as JSON. Arrays among them are put in `arrays`, and their names take their place."""
    options = dict(options)
    for role in _DRAWINGS:
        if (value := options.get(role)) is None or is_path(value):
            continue
        try:
            array = np.asanyarray(value)
        except ValueError as error:
            raise InputError(f"{role}: {error}\nhelp: give all rows the same number of cells") from None
        name, content = _arrays.pack(array, role)
        # A keyword's drawing lies over a recipe's, and must keep its name.
        arrays.setdefault(name, content)
        options[role] = name
        if role == "source" and not _arrays.is_picture(array):
            options = {"axes": array.ndim, **options}
    return json.dumps(_plain(options))


def _plain(value: Any) -> Any:
    if value is None or type(value) is int or type(value) is str and value.isascii():
        return value
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, float):
        # So that 1e6 is a number of jobs.
        return str(value) if not math.isfinite(value) else int(value) if value.is_integer() else value
    if isinstance(value, int):
        return value
    if isinstance(value, str | bytes | os.PathLike):
        text = os.fsdecode(value)
        try:
            text.encode()
        except UnicodeEncodeError:
            raise InputError(f"{text!r}: this name is not UTF-8\nhelp: rename it, or use a name that is") from None
        return text
    if isinstance(value, Mapping):
        return {_key(key): _plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=str)
    if isinstance(value, Iterable):
        return [_plain(item) for item in value]
    raise InputError(f"{value!r} cannot be an option's value\nhelp: use text, numbers, paths, lists and dicts")


def _key(key: object) -> str:
    """A tile's name, or a cell written as a tuple."""
    return ",".join(map(_key, key)) if isinstance(key, tuple) else _arrays.name_of(_plain(key))
