"""Python's values as the sources and the JSON options that the extension reads."""

import json
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._errors import InputError

Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Path | Mapping[str, Any] | ArrayLike | Sequence[Path | ArrayLike]

_DRAWINGS = ("source", "paint", "mask", "negative", "guide", "from")
# These name tiles of the source, which the indices in a `Map` do not.
_TAKE_MAPS = ("paint", "guide", "from")
_REPEATED = ("source", "negative")
_FILE_NAME = re.compile(r".+\.(txt|csv|png|tm[xj]|ts[xj]|json|vox|midi?|toml|xml)", re.IGNORECASE)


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
    if isinstance(source, Mapping):
        return Given("<dict>.toml", _options(source, arrays), arrays)
    name = "<samples>.toml" if _is_several(source) else "<array>.toml"
    return Given(name, _options({"source": source}, arrays), arrays)


def _is_several(value: object) -> bool:
    """Whether this lists files or arrays. Any other list holds the cells, rows or layers of one array."""
    if not isinstance(value, list | tuple) or not value:
        return False
    if any(isinstance(item, os.PathLike) or getattr(item, "ndim", 0) >= 2 for item in value):
        return True
    texts = [item for item in value if isinstance(item, str)]
    if any(_FILE_NAME.fullmatch(text) for text in texts):
        return True
    # As tiles, `.` and `/` are no folders.
    return len(texts) == len(value) and all(text.strip("./\\ ") and os.path.isdir(text) for text in texts)


def _array(value: Any, role: str) -> _arrays.Array:
    try:
        array: _arrays.Array = np.asanyarray(value)
        return array
    except ValueError as error:
        cure = "give all rows the same number of cells; of several samples, make each a NumPy array"
        raise InputError(f"{role}: {error}\nhelp: {cure}") from None


def _alike(drawn: dict[int, _arrays.Array], role: str) -> dict[int, _arrays.Array]:
    """The arrays with one dtype if they hold numbers, so that a map can hold the values of any."""
    if len({array.ndim for array in drawn.values()}) > 1:
        raise InputError(f"{role}: the arrays differ in their number of axes\nhelp: give arrays of one kind")
    if len(drawn) < 2 or any(_arrays.is_picture(array) or array.dtype.kind not in "biuf" for array in drawn.values()):
        return drawn
    dtype = np.result_type(*drawn.values())
    return {index: array.astype(dtype) for index, array in drawn.items()}


def _areas(chosen: _arrays.Array) -> list[str]:
    """The true cells as areas: one for each run of them in a row."""
    if chosen.dtype != bool or not 1 <= chosen.ndim <= 3 or not chosen.any():
        cure = 'give booleans in the shape of the level, true where it is to change, or an area such as "16..,.."'
        raise InputError(f"--redo: the array marks no cells\nhelp: {cure}")
    rows = np.atleast_2d(np.ma.filled(chosen, False))
    areas = []
    for row in np.ndindex(rows.shape[:-1]):
        ends = np.flatnonzero(np.diff(rows[row], prepend=False, append=False))
        for first, after in ends.reshape(-1, 2):
            areas.append(",".join([f"{first}..{after - 1}", *map(str, reversed(row))]))
    return areas


def _options(options: Mapping[str, Any], arrays: dict[str, _arrays.Cells]) -> str:
    """The options as JSON. Arrays among them are put in `arrays`, and their names take their place."""
    # `from` is a word of Python's own.
    options = {"from" if key == "from_" else key: value for key, value in options.items()}
    if isinstance(options.get("redo"), np.ndarray):
        options["redo"] = _areas(options["redo"])
    for role in _DRAWINGS:
        if (value := options.get(role)) is None or is_path(value):
            continue
        if role == "negative" and isinstance(value, list) and not value:
            continue
        if role not in _REPEATED and _is_several(value) and all(map(is_path, value)):
            # Files for `compare` to span.
            continue
        if role in _TAKE_MAPS and hasattr(value, "_tile_names"):
            value = value._tile_names()
        items = list(value) if role in _REPEATED and _is_several(value) else [value]
        drawn = {index: _array(item, role) for index, item in enumerate(items) if not is_path(item)}
        for index, array in _alike(drawn, role).items():
            name, content = _arrays.pack(array, role)
            items[index] = name.replace(">", f" {index + 1}>") if index else name
            # A keyword's drawing lies over a recipe's, and must keep its name.
            arrays.setdefault(items[index], content)
            if role == "source" and not _arrays.is_picture(array):
                options = {"axes": array.ndim, **options}
        options[role] = items if len(items) > 1 else items[0]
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
