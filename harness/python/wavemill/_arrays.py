"""Arrays as the extension takes them, and maps as arrays in their sample's own values.

An array's dtype stands in the name that it goes by, so a stored run still knows it.
"""

import functools
import json
import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import InputError

Array = NDArray[Any]

_SAMPLE_NAME = re.compile(r"<(\w+) source>\.\w+")
_CHANNELS = {"rgb": 3, "rgba": 4}
_MAX_NAMES = 65_535
_HEIGHT_STEPS = 10_000


@dataclass
class Cells:
    """An array's sides, x first, and its cells: 16-bit indices into `names`, or with no names RGBA pixels."""

    size: tuple[int, ...]
    packed: bytes
    names: list[str] | None = None


def is_picture(array: Array) -> bool:
    return array.dtype == np.uint8 and array.ndim == 3 and array.shape[2] in _CHANNELS.values()


def pack(array: Array, role: str) -> tuple[str, Cells]:
    """The name and the cells of an array for the option `role`, such as `source` or `mask`."""
    if array.dtype == object and all(isinstance(cell, str) for cell in array.flat):
        array = array.astype(str)
    if not 1 <= array.ndim <= 3 or array.size == 0 or array.dtype.kind not in "biufU":
        raise InputError(
            f"{role}: an array of shape {array.shape} and dtype {array.dtype} is no map\n"
            "help: give it one to three axes, and fill it with numbers, booleans or strings"
        )
    if role == "source" and np.ma.is_masked(array):
        raise InputError("source: the array has masked cells\nhelp: give them a tile, with its method `filled`")
    if is_picture(array):
        height, width, channels = array.shape
        pixels = np.full((height, width, 4), 255, np.uint8)
        pixels[..., :channels] = array
        # A masked pixel is transparent: free in paint, and outside a mask.
        pixels[np.ma.getmaskarray(array).any(axis=2)] = 0
        return f"<{'rgba'[:channels]} {role}>.png", Cells((width, height, 1), pixels.tobytes())

    is_masked = np.ma.getmaskarray(array)
    values, indices = np.unique(np.ma.getdata(array)[~is_masked], return_inverse=True)
    if len(values) > _MAX_NAMES and role == "guide" and array.dtype.kind != "U":
        values, merged = np.unique(_rounded_heights(values), return_inverse=True)
        indices = merged[indices]
    if len(values) > _MAX_NAMES:
        raise InputError(f"{role}: the array has more than {_MAX_NAMES:,} different values\nhelp: round them to fewer")
    cells = np.full(array.shape, len(values), np.uint16)
    cells[~is_masked] = indices
    names = [*map(name_of, values.tolist()), "void" if role == "mask" else "?"]
    size = (*reversed(array.shape), 1, 1)[:3]
    dtype = "str" if array.dtype.kind == "U" else array.dtype.name
    return f"<{dtype} {role}>.array", Cells(size, cells.tobytes(), names)


def _rounded_heights(heights: Array) -> Array:
    """The heights in equal steps from the lowest to the highest, few enough to have a name each."""
    heights = heights.astype(float)
    finite = heights[np.isfinite(heights)]
    steps: Array = np.round((heights - finite.min()) / np.ptp(finite) * _HEIGHT_STEPS)
    return steps


def name_of(value: object) -> str:
    """The name of the tile that a value stands for."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


class Form:
    """What a source's maps share: their shape, and what their tiles are called and stand for."""

    def __init__(self, rules: _native.Rules) -> None:
        self.rules = rules
        form = json.loads(rules.form())
        self.size = "x".join(map(str, form["size"]))
        self.shape: tuple[int, ...] = tuple(reversed(form["size"]))
        self.cells: int = math.prod(self.shape)
        self.names: list[str] = form["names"]
        self._values: Array | None = None
        self._places: Array | None = None
        if sample := _SAMPLE_NAME.fullmatch(form["sample"]):
            self._values = _values(self.names, sample[1])
            # In rising order, so that a sample of 0 to n indexes the names as it stands.
            if self._values.ndim == 1 and self._values.dtype != object:
                order = np.argsort(self._values)
                self.names = [self.names[tile] for tile in order]
                self._places = np.argsort(order).astype(np.uint16)

    @functools.cached_property
    def packed(self) -> bytes:
        """The recipe with all its files."""
        return self.rules.to_bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_form, (self.packed,)

    def tiles(self, packed: bytearray) -> Array:
        """Maps along the first axis, in the sample's own values if that was an array."""
        return self._decode(packed, self._values)

    def indices(self, packed: bytearray) -> Array:
        """Maps along the first axis, as indices into the names."""
        return self._decode(packed, self._places)

    def with_edits(self, packed: bytearray, tiles: Array, indices: Array) -> bytes:
        """One packed map, with each cell that differs in `tiles` or in `indices`."""
        before = self._decode(packed, None).ravel()
        after = before.copy()
        for name, cells, table in ("tiles", tiles, self._values), ("indices", indices, self._places):
            table = np.arange(len(self.names)) if table is None else table
            cells = np.asarray(cells)
            if cells.shape != self.shape + table.shape[1:]:
                raise InputError(f"`{name}` now has the shape {cells.shape}\nhelp: a map must keep its shape")
            cells = cells.reshape(self.cells, *table.shape[1:])
            # The second test leaves alone a NaN that was there before.
            differs = (cells != table[before]) & ((cells == cells) | (table == table)[before])
            tile_of = {_hashable(value): tile for tile, value in enumerate(table.tolist())}
            for site in np.flatnonzero(differs.reshape(self.cells, -1).any(axis=1)):
                [value] = cells[site : site + 1].tolist()
                if (tile := tile_of.get(_hashable(value))) is None:
                    raise InputError(f"`{name}` holds {value!r}, which is no tile\nhelp: see `names` for the tiles")
                if after[site] not in (before[site], tile):
                    raise InputError("`tiles` and `indices` were edited differently\nhelp: edit only one of them")
                after[site] = tile
        return after.tobytes()

    def _decode(self, packed: bytearray, table: Array | None) -> Array:
        tiles = np.frombuffer(packed, np.uint16).reshape(-1, *self.shape)
        return tiles if table is None else table[tiles]


@functools.lru_cache(maxsize=4)
def _unpickle_form(packed: bytes) -> Form:
    """Maps of one source that arrive one by one compile its rules once."""
    return Form(_native.Rules(packed))


def _hashable(value: object) -> object:
    """A cell's value as a dict's key. A colour is a list, and NaN equals nothing."""
    return tuple(value) if isinstance(value, list) else value if value == value else "nan"


def _values(names: list[str], dtype: str) -> Array:
    """The value of each tile. If one has no value of this dtype, as a mask's void, it keeps its name."""
    if dtype in _CHANNELS:
        colours = [name[1:] + "ff" if re.fullmatch("#[0-9a-f]{6,8}", name) else "00000000" for name in names]
        return np.array([list(bytes.fromhex(colour)[: _CHANNELS[dtype]]) for colour in colours], np.uint8)
    if dtype == "str":
        return np.array(names)

    def value(name: str) -> object:
        try:
            return {"true": True, "false": False}[name] if dtype == "bool" else np.array(name).astype(dtype).item()
        except (KeyError, ValueError, OverflowError):
            return name

    values = [value(name) for name in names]
    return np.array(values, object if any(isinstance(each, str) for each in values) else dtype)
