"""The `wavemill` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Ctrl-C is the command's to handle. Python's own handler would only note it for later.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
