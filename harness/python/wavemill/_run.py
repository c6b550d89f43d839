"""A batch's results, read from its folder when they are asked for."""

import json
import operator
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np

from . import _inputs, _native
from ._arrays import Array, Form
from ._errors import FileError, InputError
from ._map import Map

if TYPE_CHECKING:
    import pandas

_CELLS_PER_PIECE = 1 << 22


class Run:
    """A run folder. A temporary one is removed by `close`, by the end of a `with` block, or with this object."""

    folder: Path
    """Where its files are."""

    def __init__(self, folder: _inputs.Path | None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="wavemill-") if folder is None else folder).absolute()
        self._remove = weakref.finalize(self, _remove, self.folder, os.getpid()) if folder is None else None
        self._indexed: tuple[object, _native.Index] | None = None

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What `batch --json` prints."""
        summary: dict[str, Any] = json.loads(self._open().summary())
        return summary

    @cached_property
    def jobs(self) -> "pandas.DataFrame":
        """A row for each job, with the columns of jobs.csv."""
        import pandas

        path = self._open().jobs_file()
        # Only from 3.1 does pandas read a float exactly without being asked.
        if tuple(map(int, pandas.__version__.split(".")[:2])) >= (3, 1):
            return pandas.read_csv(path)
        return pandas.read_csv(path, float_precision="round_trip")

    @cached_property
    def best(self) -> list[Map]:
        """The winners, best first. There are none unless `require`, `accept`, `rank` or `top` was given."""
        return [Map(level, self._form) for level in self._open().winners()]

    @property
    def names(self) -> list[str]:
        """The name of each tile."""
        return list(self._form.names)

    @cached_property
    def maps(self) -> Array:
        """Every accepted map in seed order, along the first axis of one array."""
        tiles = bytearray()
        for _, more in self._read(None):
            tiles += more
        return self._form.tiles(tiles)

    @cached_property
    def seeds(self) -> Array:
        """The seed of each of `maps`."""
        return np.frombuffer(bytearray().join(seeds for seeds, _ in self._read(None)), np.uint64)

    def pieces(self, size: int | None = None) -> Iterator[tuple[Array, Array]]:
        """`seeds` and `maps` in pieces of `size` maps, by default about four million cells."""
        if size is not None and size < 1:
            raise InputError("a piece must hold 1 map or more")
        for seeds, tiles in self._read(size):
            yield np.frombuffer(bytearray(seeds), np.uint64), self._form.tiles(bytearray(tiles))

    def __iter__(self) -> Iterator[Map]:
        """Each accepted map in seed order."""
        levels = self._open().levels()
        while level := levels.next():
            yield Map(level, self._form)

    def __len__(self) -> int:
        """How many maps were accepted."""
        return self._index().maps

    @overload
    def __getitem__(self, place: SupportsIndex) -> Map: ...
    @overload
    def __getitem__(self, place: slice) -> list[Map]: ...
    def __getitem__(self, place: SupportsIndex | slice) -> Map | list[Map]:
        """The accepted map at this place in seed order, which is not its seed."""
        index = self._index()
        if isinstance(place, slice):
            return [self[each] for each in range(index.maps)[place]]
        place = operator.index(place)
        level = index.get(place % index.maps) if -index.maps <= place < index.maps else None
        if level is None:
            raise IndexError(f"there is no map {place} among the run's {index.maps}")
        return Map(level, self._form)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy reads the same folder, and never removes it."""
        return Run, (self.folder,)

    def save(self, folder: _inputs.Path) -> None:
        """Copies the run to a folder that does not exist yet."""
        try:
            shutil.copytree(self.folder, folder)
        except OSError as error:
            raise FileError(str(error)) from None

    def close(self) -> None:
        """Removes the folder if it is a temporary one. What has been read from it stays usable."""
        if self._remove:
            self._remove()

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        try:
            told = "{source} at {size}: {jobs:,} jobs, {solved:,} solved, {accepted:,} accepted"
            return f"<wavemill.Run {told.format_map(self.summary)}>"
        except InputError:
            return f"<wavemill.Run in {self.folder}, unfinished>"

    @cached_property
    def _form(self) -> Form:
        return Form(self._open().rules())

    def _open(self) -> _native.Run:
        """Opens it anew each time, for the run may have been resumed since."""
        if self._remove and not self._remove.alive:
            raise InputError("the run is closed, and its temporary folder is gone\nhelp: keep it with `out` or `save`")
        return _native.Run(self.folder)

    def _index(self) -> _native.Index:
        """Where the maps lie, found again whenever their file has changed."""
        try:
            status = (self.folder / "maps.bin").stat()
        except OSError:
            return self._open().index()
        stamp = (status.st_size, status.st_mtime_ns)
        if self._indexed is None or self._indexed[0] != stamp:
            self._indexed = stamp, self._open().index()
        return self._indexed[1]

    def _read(self, size: int | None) -> Iterator[tuple[bytes, bytes]]:
        levels = self._open().levels()
        while (piece := levels.read(size or max(1, _CELLS_PER_PIECE // self._form.cells)))[0]:
            yield piece


def _remove(folder: Path, owner: int) -> None:
    # A forked child has a copy of the run, but the folder is not the child's.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
