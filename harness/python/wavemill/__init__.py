"""Wave Function Collapse in bulk: mass-produce levels, measure rates, compare heuristics.

>>> import wavemill
>>> wavemill.generate("island", seed=3, size=(40, 20)).tiles.shape
(20, 40)
"""

import importlib
from typing import TYPE_CHECKING

from ._errors import ClusterError, Error, FileError, ImpossibleError, InputError, NoMapError, WavemillWarning
from ._native import GENERATOR_VERSION, VERSION

__version__ = VERSION
__all__ = [
    "GENERATOR_VERSION",
    "ClusterError",
    "Error",
    "FileError",
    "Generator",
    "ImpossibleError",
    "InputError",
    "Map",
    "NoMapError",
    "Run",
    "WavemillWarning",
    "batch",
    "compare",
    "generate",
    "open",
]

if TYPE_CHECKING:
    from ._api import batch, compare, generate, open
    from ._generator import Generator
    from ._map import Map
    from ._run import Run
else:
    # The `wavemill` command imports this package too, and should not wait for numpy.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'wavemill' has no attribute {name!r}")
        return getattr(importlib.import_module("._api", __name__), name)

    def __dir__():
        return [*__all__, "__version__"]
