"""Compares the output line by line, and forgives white space at the end of a line or of the output."""

import sys
from pathlib import Path

ACCEPTED, WRONG = 42, 43


def lines(text: bytes) -> list[bytes]:
    return [line.rstrip() for line in text.rstrip().splitlines()]


if lines(sys.stdin.buffer.read()) == lines(Path(sys.argv[2]).read_bytes()):
    sys.exit(ACCEPTED)
Path(sys.argv[3], "judgemessage.txt").write_text("The lines differ from those of the only solution.\n")
sys.exit(WRONG)
