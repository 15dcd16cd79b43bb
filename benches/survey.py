"""Times every subcommand that works on a corpus, and every Python call, on all three puzzles.

Usage: python benches/survey.py target/release/throughway [SEED]

Each figure is CPU time on one thread: microseconds for each scenario of a large input, and in brackets
milliseconds for a whole input of one scenario.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import throughway

BINARY = sys.argv[1]
SEED = int(sys.argv[2]) if len(sys.argv) > 2 else 1
COUNTS: dict[Literal["traffic", "maze", "mari"], int] = {"traffic": 200_000, "maze": 20_000, "mari": 4_000}
COMMANDS = [
    "gen {puzzle} --seed {seed} --count {count}",
    "solve {input}",
    "solve {input} --format jsonl --witness",
    "solve {input} --format dataset",
    "check {input} {input}.out",
    "validate {input}",
    "filter {input}",
    "filter {input} --distinct",
    "filter {input} --costliest 10",
    "filter {input} -o {input}.zst --force",
    "filter {input} -o {input}.gz --force",
    "stats {input}",
    "show {input} --scenario {count}",
]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def median_seconds(clock: Callable[[], float], work: Callable[[], object]) -> float:
    def once() -> float:
        started = clock()
        work()
        return clock() - started

    return statistics.median(once() for _ in range(3))


def run(command: str, **fields: object) -> None:
    words = [word.format(**fields) for word in command.split()]
    # `validate` refuses a file of several rooms with exit code 1, but reads it all.
    done = subprocess.run([BINARY, *words, "-j", "1"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if done.returncode > 1:
        sys.exit(done.stderr.decode())


def time_commands(folder: str) -> None:
    cells: dict[str, list[str]] = {command: [] for command in COMMANDS}
    for puzzle, many in COUNTS.items():
        seconds = {}
        for count in (many, 1):
            fields = {"puzzle": puzzle, "seed": SEED, "count": count, "input": f"{folder}/{puzzle}{count}"}
            run(COMMANDS[0] + " -o {input} --answers {input}.out", **fields)
            for command in COMMANDS:
                seconds[command, count] = median_seconds(children_seconds, partial(run, command, **fields))
        for command, row in cells.items():
            row.append(f"{seconds[command, many] / many * 1e6:.2f} ({seconds[command, 1] * 1e3:.1f})")
    for command, row in cells.items():
        print("|", " | ".join([command, *row]), "|")


def python_calls(scenarios: list[Any]) -> dict[str, Callable[[], object]]:
    rows = list(throughway.records(scenarios))
    texts = [row["text"] for row in rows]
    answers = [row["answer"] for row in rows]
    first_moves = [(scenario, moves[0]) for scenario in scenarios if (moves := scenario.moves())]
    calls: dict[str, Callable[[], object]] = {
        "solve(scenarios)": lambda: list(throughway.solve(scenarios, threads=1)),
        "solve(texts)": lambda: list(throughway.solve(texts, threads=1)),
        "score(texts, answers)": lambda: list(throughway.score(texts, answers, threads=1)),
        "records(texts)": lambda: list(throughway.records(texts, threads=1)),
        "parse(text)": lambda: [throughway.parse(text) for text in texts],
        "str()": lambda: [str(scenario) for scenario in scenarios],
        ".group": lambda: [scenario.group for scenario in scenarios],
        ".play(move)": lambda: [scenario.play(move) for scenario, move in first_moves],
        ".score(answer)": lambda: [one.score(answer) for one, answer in zip(scenarios, answers, strict=True)],
    }

    def call_on_each(name: str) -> object:
        return [getattr(scenario, name)() for scenario in scenarios]

    for name in ("moves", "distance", "solution", "best_moves", "prompt", "svg"):
        calls[f".{name}()"] = partial(call_on_each, name)
    return calls


def time_python() -> None:
    count = 2_000
    cells: dict[str, list[str]] = {}
    for puzzle in COUNTS:
        for name, call in python_calls(list(throughway.generate(puzzle, count, seed=SEED))).items():
            seconds = median_seconds(time.process_time, call)
            cells.setdefault(name, []).append(f"{seconds / count * 1e6:.1f}")
    for name, row in cells.items():
        print("|", " | ".join([name, *row]), "|")


print("| | boards | mazes | rooms |")
with tempfile.TemporaryDirectory() as scratch:
    time_commands(scratch)
time_python()
