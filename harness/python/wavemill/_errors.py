"""An exception for each of the command line's exit codes, and its warnings."""

import os
import sys
import warnings
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._run import Run


class Error(Exception):
    """Any failure of wavemill's. Its text is the command line's message."""

    exit_code: int


class FileError(Error, OSError):
    """A file could not be read or written."""

    exit_code = 1


class ClusterError(Error):
    """A cluster gave up on a task, because its workers kept dying."""

    exit_code = 1


class InputError(Error, ValueError):
    """Bad input or usage."""

    exit_code = 2


class NoMapError(Error):
    """No map was found, or a batch reached its cap before it had accepted enough."""

    exit_code = 3
    run: "Run | None" = None
    """What such a batch did find."""


class ImpossibleError(NoMapError):
    """It was proved that no map exists."""

    exit_code = 4


class WavemillWarning(UserWarning):
    """What the command line prints as a warning."""


def warn(text: str) -> None:
    """Warns at the first line that is not this package's."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, WavemillWarning, stacklevel=level)
