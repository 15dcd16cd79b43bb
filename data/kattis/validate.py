"""Checks the format of a test. It exits with 42 if the test is valid, and with 43 if not."""

import re
import sys
from typing import Callable, Iterator


def require(condition: object) -> None:
    if not condition:
        raise ValueError("not valid")


def take(lines: Iterator[str], pattern: str) -> str:
    line = next(lines)
    require(re.fullmatch(pattern, line))
    return line


def read_traffic(lines: Iterator[str]) -> None:
    count = int(take(lines, "[1-9]|10"))
    while count:
        squares = "".join(take(lines, "[.a-ix]{6}") for _ in range(6))
        letters = "xabcdefghi"[:count]
        require(set(squares) == set(letters + "."))
        for letter in letters:
            places = [at for at, square in enumerate(squares) if square == letter]
            steps = {after - before for before, after in zip(places, places[1:])}
            is_horizontal = steps == {1} and places[0] // 6 == places[-1] // 6
            require(len(places) in (2, 3) and (is_horizontal or steps == {6} and letter != "x"))
        count = int(take(lines, "[0-9]|10"))


def read_maze(lines: Iterator[str]) -> None:
    dimensions = int(take(lines, "[1-9]|10"))
    while dimensions:
        pair = " ".join(["[0-9]"] * 2 * dimensions)
        take(lines, pair)
        while (line := take(lines, pair + "|-1")) != "-1":
            digits = [int(digit) for digit in line[::2]]
            require(sum(abs(a - b) for a, b in zip(digits, digits[dimensions:])) == 1)
        dimensions = int(take(lines, "[0-9]|10"))


def read_mari(lines: Iterator[str]) -> None:
    instruction = "(p1|p2|tl|tr|zl|zr|x2|uk|bk|nop)"
    take(lines, f" ?{instruction}( {instruction}){{0,9}}")
    tiles = " ".join(take(lines, "[.#0-3EGkdr]{5}") for _ in range(7))
    require(len(re.findall("[0-3]", tiles)) == 1 and "E" in tiles and tiles.count("k") <= 1)
    require(re.findall("[dr]+", tiles) in ([], ["ddr"], ["rdd"]))


def main(read: Callable[[Iterator[str]], None]) -> None:
    try:
        lines = iter(sys.stdin.buffer.read().decode("ascii").split("\n"))
        read(lines)
        require(list(lines) == [""])
    except (ValueError, StopIteration):
        sys.exit(43)
    sys.exit(42)
