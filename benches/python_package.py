"""Times the Python package against the command, and against reasoning-gym's scorer if that is installed.

Usage: python benches/python_package.py target/release/throughway
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import throughway
from throughway import Board


def race(*works: Callable[[], object]) -> list[float]:
    """The median wall seconds of each, over rounds in which they take turns."""

    def timed(work: Callable[[], object]) -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return [statistics.median(times) for times in zip(*(map(timed, works) for _ in range(9)), strict=True)]


def run(*arguments: str | Path) -> object:
    return subprocess.run([sys.argv[1], *arguments], stdout=subprocess.DEVNULL, check=True)


def words(board: Board) -> str:
    """An optimal answer that stops at the edge, as reasoning-gym wants it."""
    *moves, last = board.solution()
    return " ".join([*map(str, moves), f"{last.name}+{last.distance - board.vehicles[0].length}"])


def single_answers(folder: Path, low: int, high: int) -> None:
    pairs = [(str(it), words(it)) for it in throughway.generate("traffic", 1000, seed=1, moves=(low, high))]
    (folder / "board").write_text(pairs[0][0])
    (folder / "moves").write_text(pairs[0][1])
    calls, processes = race(
        lambda: [Board.parse(text).score(answer) for text, answer in pairs],
        lambda: [run("check", "--moves", folder / "board", folder / "moves") for _ in range(20)],
    )
    call, process = calls / len(pairs), processes / 20
    print(
        f"{low} to {high} moves: {call * 1e6:.1f} µs a call; {process / call:.0f} times as fast as a process"
    )


def whole_replies() -> None:
    boards = list(throughway.generate("traffic", 1000, seed=1, moves=(11, 25)))
    lists = [words(board) for board in boards]
    prose = "First: the truck (B) must go down by 2, since it blocks the exit.\n" * 30
    forms = {
        "tagged": prose + "<answer>{}</answer>",
        "announced": prose + "Answer: {}",
        "unmarked": prose + "{}",
    }

    def scoring(form: str) -> Callable[[], object]:
        pairs = [(board, form.format(moves)) for board, moves in zip(boards, lists, strict=True)]
        return lambda: [board.score(reply) for board, reply in pairs]

    bare, *others = race(scoring("{}"), *map(scoring, forms.values()))
    for name, seconds in zip(forms, others, strict=True):
        print(f"a long {name} reply: {seconds / bare:.2f} times a bare list's {bare * 1e3:.1f} µs")


def batch(path: Path, options: str) -> None:
    run("gen", *options.split(), "--seed=1", "-o", path)
    function, command = race(lambda: list(throughway.solve(path)), lambda: run("solve", path))
    print(f"{options}: {function:.3f} s, {function / command:.2f} times the command")


def reasoning_gym() -> None:
    try:
        from reasoning_gym import create_dataset  # type: ignore[import-not-found]
    except ImportError:
        print("reasoning-gym is not installed")
        return
    dataset, cases = create_dataset("rush_hour", size=1000, seed=1), []
    for entry in dataset:
        # The letters of `board_config` differ from those of the question, which the scorer uses.
        board = Board.parse(text := entry["question"].partition("Board:")[2], own="A")
        right, step = words(board), board.moves()[0]
        answers = {
            "right": right,
            "long": f"{step} {step.name}{-step.distance:+} {right}",
            "short": right.rpartition(" ")[0],
            "illegal": f"{step.name}-5 {right}",
            "prose": f"The answer is {right}",
            "driven off": " ".join(map(str, board.solution())),
        }
        cases += [(kind, text, answer, entry) for kind, answer in answers.items()]
    verdicts = Counter(
        (kind, Board.parse(text, own="A").score(answer).status, dataset.score_answer(answer, entry))
        for kind, text, answer, entry in cases
    )
    for (kind, ours, theirs), count in verdicts.items():
        print(f"{count} {kind} answers: {ours} here, {theirs} there")
    here, there = race(
        lambda: [Board.parse(text, own="A").score(answer) for _, text, answer, _ in cases],
        lambda: [dataset.score_answer(answer, entry) for _, _, answer, entry in cases],
    )
    print(f"{here / len(cases) * 1e6:.1f} µs an answer; reasoning-gym takes {there / here:.2f} times as long")


with tempfile.TemporaryDirectory() as scratch:
    for depths in [(2, 10), (11, 25), (26, 40)]:
        single_answers(Path(scratch), *depths)
    whole_replies()
    for corpus in [
        "traffic --count 1000000",
        "traffic --count 30000 --moves 15..40",
        "maze --count 100000",
        "mari --count 5000",
    ]:
        batch(Path(scratch, "corpus"), corpus)
    reasoning_gym()
