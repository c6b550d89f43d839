"""Rules that are compiled once, for a loop that wants map after map."""

import operator
from collections.abc import Iterator
from typing import Any, SupportsIndex

import numpy as np

from . import _functions, _inputs, _native
from ._arrays import Array, Form
from ._errors import InputError
from ._map import Map

_MAX_SEED = 2**64 - 1
# Where the keywords belong that say which maps are wanted, and not how they are made.
_OTHER_PLACES = {
    "seed": "a call, or to `stream`",
    "jobs": "`stream`",
    "require": "`stream`",
    "rank": "`wavemill.batch`",
}


class Generator:
    """A source, compiled once. Call it with a seed, or `stream` its maps. Threads can share it, and it pickles.

    The options are those of `generate`, but for `seed`.
    """

    def __init__(self, source: _inputs.Source, **options: Any) -> None:
        for key, place in _OTHER_PLACES.items():
            if options.get(key) is not None:
                raise InputError(f"--{key}: a Generator does not take it\nhelp: give it to {place}")
        options, self._functions = _functions.extract(options)
        [given], keywords = _inputs.encode([source], options)
        self._native = _native.Generator(given, keywords, _functions.measurers(self._functions))
        self._form = Form(self._native.rules())

    @property
    def names(self) -> list[str]:
        """The name of each tile."""
        return list(self._form.names)

    @property
    def shape(self) -> tuple[int, ...]:
        """The sides of its maps, rows first."""
        return self._form.shape

    def __call__(self, seed: SupportsIndex = 0, *, pin: Any = None, paint: Any = None, legend: Any = None) -> Map:
        """The map of a seed. `pin`, `paint` and `legend` are as for `generate`, and hold for this call alone."""
        pins = None
        if pin is not None or paint is not None or legend is not None:
            pins = _inputs.encode_options({"pin": pin, "paint": paint, "legend": legend})
        return Map(self._native.call(_checked(seed), pins), self._form)

    def stream(
        self, size: int, *, seed: int = 0, jobs: float | None = None, require: Any = None, threads: int | None = None
    ) -> Iterator[tuple[Array, Array]]:
        """`(seeds, maps)` of `size` maps each, from `seed` on, made on all cores.

        It is endless unless `jobs` limits the seeds. Those with no map, or whose map fails `require`, are left out.
        """
        options = {"size": size, "seed": seed, "jobs": jobs, "require": require, "threads": threads}
        options, functions = _functions.extract(options, self._functions)
        keywords, _ = _inputs.encode_options(options)
        return self._arrays(self._native.stream(keywords, _functions.measurers(functions)))

    def _arrays(self, stream: _native.Stream) -> Iterator[tuple[Array, Array]]:
        while True:
            seeds, tiles = stream.next()
            if not seeds:
                return
            yield np.frombuffer(seeds, np.uint64), self._form.tiles(tiles)

    def __getstate__(self) -> dict[str, Any]:
        compiled = self._native
        return {**vars(self), "_form": None, "_native": (self._form.packed, compiled.threads, compiled.quiet)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        rules, threads, quiet = state["_native"]
        self._native = _native.Generator.restore(rules, _functions.measurers(self._functions), threads, quiet)
        self._form = Form(self._native.rules())

    def __repr__(self) -> str:
        return f"<wavemill.Generator {self._form.size}, {len(self._form.names)} tiles>"


def _checked(seed: SupportsIndex) -> int:
    try:
        number = operator.index(seed)
    except TypeError:
        number = -1
    if not 0 <= number <= _MAX_SEED:
        raise InputError(f"--seed: {seed!r} is no seed\nhelp: give a whole number from 0 to {_MAX_SEED}")
    return number
