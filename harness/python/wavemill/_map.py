"""One finished map."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _inputs, _native
from ._arrays import Array, Form


class Map:
    """A finished map. It shows as a picture in a notebook, and `print` gives it as text."""

    def __init__(self, level: _native.Level, form: Form) -> None:
        self._level, self._form = level, form

    @cached_property
    def tiles(self) -> Array:
        """The cells, as `[y, x]` or `[z, y, x]`: indices into `names`, or an array sample's own values."""
        tiles: Array = self._form.tiles(self._level.tiles())[0]
        return tiles

    @cached_property
    def indices(self) -> Array:
        """The cells as indices into `names`, whatever the source."""
        indices: Array = self._form.indices(self._level.tiles())[0]
        return indices

    @property
    def names(self) -> list[str]:
        """The name of each tile."""
        return list(self._form.names)

    @property
    def seed(self) -> int:
        """The seed that gives this map."""
        return self._level.seed

    @cached_property
    def metrics(self) -> dict[str, float]:
        """What was measured on it, by name."""
        return dict(self._level.metrics())

    @property
    def markers(self) -> list[tuple[str, tuple[int, ...]]]:
        """The name and the `(x, y)` or `(x, y, z)` of the start, the goal and other things placed on it."""
        return [(name, tuple(place[: len(self._form.shape)])) for name, place in self._level.markers()]

    def save(self, path: _inputs.Path, *, overwrite: bool = False) -> None:
        """Writes the map, with any edits to its cells, in the format that the extension names.

        `overwrite` lets it replace an edited file of markers beside `path`.
        """
        self._current().save(Path(path), overwrite)

    def _current(self) -> _native.Level:
        """The level, with what has been written to `tiles` and `indices` since."""
        generated = self._level.tiles()
        edited = self._form.with_edits(generated, self.tiles, self.indices)
        return self._level if edited == generated else self._level.edited(edited)

    def _tile_names(self) -> Array:
        """The name of each cell's tile, with any edits."""
        names: Array = np.array(self._form.names)[self._form.indices(self._current().tiles())[0]]
        return names

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Any:
        return np.array(self.tiles, dtype) if copy else np.asarray(self.tiles, dtype)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_level": self._level.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._level = self._form.rules.level(state["_level"])

    def __str__(self) -> str:
        return self._current().text().removesuffix("\n")

    def __repr__(self) -> str:
        return f"<wavemill.Map {self._form.size}, seed {self.seed}>"

    def _repr_png_(self) -> bytes:
        return self._current().picture()
