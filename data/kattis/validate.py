"""Checks the format of a test's input or answer. It exits with 42 if that is valid, and with 43 if not."""

import re
import sys
from typing import Callable, Iterator

INSTRUCTION = "(p1|p2|tl|tr|zl|zr|x2|uk|bk|nop)"
MOST_SCENARIOS = 70_000
MOST_PATHS = 600_000


def require(condition: object) -> None:
    if not condition:
        raise ValueError("not valid")


def take(lines: Iterator[str], pattern: str) -> str:
    line = next(lines, "")
    require(re.fullmatch(pattern, line))
    return line


def read_traffic(lines: Iterator[str]) -> None:
    vehicles = int(take(lines, "[1-9]|10"))
    scenarios = 0
    while vehicles:
        scenarios += 1
        require(scenarios <= MOST_SCENARIOS)
        squares = "".join(take(lines, "[.a-ix]{6}") for _ in range(6))
        letters = "xabcdefghi"[:vehicles]
        require(set(squares) == set(letters + "."))
        for letter in letters:
            places = [at for at, square in enumerate(squares) if square == letter]
            steps = {after - before for before, after in zip(places, places[1:])}
            is_horizontal = steps == {1} and places[0] // 6 == places[-1] // 6
            require(len(places) in (2, 3) and (is_horizontal or steps == {6} and letter != "x"))
        vehicles = int(take(lines, "[0-9]|10"))


def read_maze(lines: Iterator[str]) -> None:
    dimensions = int(take(lines, "[1-9]|10"))
    mazes = paths = 0
    while dimensions:
        mazes += 1
        pair = " ".join(["[0-9]"] * 2 * dimensions)
        take(lines, pair)
        while (line := take(lines, pair + "|-1")) != "-1":
            paths += 1
            digits = [int(digit) for digit in line[::2]]
            require(sum(abs(a - b) for a, b in zip(digits, digits[dimensions:])) == 1)
        dimensions = int(take(lines, "[0-9]|10"))
    require(mazes <= MOST_SCENARIOS and paths <= MOST_PATHS)


def read_mari(lines: Iterator[str]) -> None:
    take(lines, f" ?{INSTRUCTION}( {INSTRUCTION}){{0,9}}")
    tiles = " ".join(take(lines, "[.#0-3EGkdr]{5}") for _ in range(7))
    require(len(re.findall("[0-3]", tiles)) == 1 and "E" in tiles and tiles.count("k") <= 1)
    require(re.findall("[dr]+", tiles) in ([], ["ddr"], ["rdd"]))


def take_all(lines: Iterator[str], pattern: str) -> None:
    """Takes one line or more. An `N` in the pattern stands for the line's number."""
    take(lines, pattern.replace("N", "1"))
    for number, line in enumerate(lines, 2):
        require(re.fullmatch(pattern.replace("N", str(number)), line))


def read_traffic_answer(lines: Iterator[str]) -> None:
    take_all(lines, r"Scenario #N requires [1-9][0-9]* moves\.|You are trapped in scenario #N\.")


def read_maze_answer(lines: Iterator[str]) -> None:
    take_all(lines, "Maze #N can(not)? be travelled")


def read_mari_answer(lines: Iterator[str]) -> None:
    take_all(lines, f"{INSTRUCTION}( {INSTRUCTION}){{0,9}}")


def main(read: Callable[[Iterator[str]], None]) -> None:
    try:
        *whole_lines, rest = sys.stdin.buffer.read().decode("ascii").split("\n")
        lines = iter(whole_lines)
        read(lines)
        require(not list(lines) and not rest)
    except ValueError:
        sys.exit(43)
    sys.exit(42)
