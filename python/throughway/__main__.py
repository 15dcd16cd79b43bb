"""The `throughway` command."""

import glob
import os
import signal
import sys
import time

from . import _native

# `compare` starts this to time throughway. The current folder must not be on the path, since a user's
# `signal.py` would hide the standard one.
_TIMED = """
import sys
sys.path = [*filter(None, sys.path), sys.argv.pop(1)]
from throughway.__main__ import timed
timed()
"""


def main() -> int:
    _open_standard_streams()
    # Python changes these at its start, and the command and the programs that it runs expect the defaults.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    packages = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    return _native.main([sys.executable, "-c", _TIMED, packages], ["throughway", *_arguments()])


def timed() -> None:
    """Runs the command, and prints its wall and CPU seconds without those of Python's start."""
    wall = time.perf_counter()
    cpu = time.process_time()
    code = main()
    print(time.perf_counter() - wall, time.process_time() - cpu, file=sys.stderr)
    sys.exit(code)


def _open_standard_streams() -> None:
    """A closed stream's number would go to the next file that is opened, and messages with it."""
    for number in range(3):
        try:
            os.fstat(number)
        except OSError:
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)


def _arguments() -> list[str]:
    """Windows leaves it to the program to expand `*.in`."""
    if sys.platform != "win32":
        return sys.argv[1:]
    return [name for word in sys.argv[1:] for name in sorted(glob.glob(word.replace("[", "[[]"))) or [word]]


if __name__ == "__main__":
    sys.exit(main())
