"""The `throughway` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python changes these at its start, and the command and the programs that it runs expect the defaults.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return _native.main([sys.executable, "-m", "throughway"], ["throughway", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
