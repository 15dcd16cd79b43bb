#!/usr/bin/env python3
"""Measures how many wrong programs `stress` catches, by mutating the C solutions of examples/solutions.

Usage: mutants.py THROUGHWAY [EVERY]

It tries every EVERY-th mutant (default: all). It exits with 1 if a survivor is not explained in
scripts/equivalent-mutants.txt.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OPERATORS = {
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "&&": "||", "||": "&&",
    "+": "-", "-": "+", "*": "+", "/": "%", "%": "/", "+=": "-=", "^": "|",
}  # fmt: skip


def changes(line: str) -> Iterator[str]:
    """The line with one operator, constant or type changed, or with its statement dropped."""
    code = re.sub(r"\"[^\"]*\"|'[^']*'", lambda text: "_" * len(text[0]), line)

    def replaced(match: re.Match[str], text: str) -> str:
        return line[: match.start()] + text + line[match.end() :]

    for match in re.finditer(r"(?<= )[-<>=!&|+*/%^]+(?= )", code):
        if match[0] in OPERATORS:
            yield replaced(match, OPERATORS[match[0]])
    for match in re.finditer(r"(?<![\w\[])\d+\b", code):
        yield replaced(match, str(int(match[0]) + 1 if match[0] == "0" else int(match[0]) - 1))
    if not re.search(r"main\(|scanf|void \*", code) and (declared := re.search(r"\b(int|long long)\b", code)):
        narrower = ["unsigned char", "unsigned short"] if declared[0] == "int" else ["int"]
        yield from (replaced(declared, name) for name in narrower)
    if re.fullmatch(r" +(?!int |char |long |Game |return|else)[^{]*;", code):
        yield ";"


def mutants() -> Iterator[tuple[str, str, str]]:
    """Each mutant's puzzle, name and source."""
    for puzzle in ("traffic", "maze", "mari"):
        lines = (ROOT / "examples" / "solutions" / f"{puzzle}.c").read_text().splitlines()
        for index, line in enumerate(lines):
            for change in [] if line.startswith(("//", "#")) else changes(line):
                source = "\n".join([*lines[:index], change, *lines[index + 1 :]])
                yield puzzle, f"{puzzle}.c:{index + 1}: {change.strip()}", source


def verdict(binary: str, suites: str, puzzle: str, source: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        compiler = [
            "gcc",
            "-O1",
            "-w",
            "-Werror=incompatible-pointer-types",
            "-x",
            "c",
            "-o",
            f"{folder}/a",
            "-",
        ]
        if subprocess.run(compiler, input=source, text=True, capture_output=True, check=False).returncode:
            return "does not compile"
        limits = ["-j", "1", "--memory-limit", "1G", "--time-limit"]
        # A short stress test ends at the first failure. What passes it must still pass every trap.
        quick = [
            "--seed",
            "1",
            "--duration",
            "400ms",
            "--shrink-time",
            "1ms",
            "--save",
            folder,
            *limits,
            "200ms",
        ]
        for command in (
            [binary, "stress", puzzle, *quick, "--", f"{folder}/a"],
            [binary, "grade", f"{suites}/{puzzle}", *limits, "2s", "--cmd", f"{folder}/a"],
        ):
            run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if run.returncode == 1:
                return "caught at random" if "(profile" in run.stderr else "caught by a trap"
            if run.returncode != 0:
                sys.exit(run.stderr)
        return "survived"


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    chosen = list(mutants())[:: int(sys.argv[2]) if len(sys.argv) == 3 else 1]
    explained = set((ROOT / "scripts" / "equivalent-mutants.txt").read_text().splitlines())
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(2) as pool, tempfile.TemporaryDirectory() as suites:
        for puzzle in ("traffic", "maze", "mari"):
            subprocess.run([sys.argv[1], "suite", puzzle, "--out-dir", f"{suites}/{puzzle}"], check=True)
        results = pool.map(lambda mutant: verdict(sys.argv[1], suites, mutant[0], mutant[2]), chosen)
        for (_, name, _), result in zip(chosen, results, strict=True):
            result = "equivalent" if result == "survived" and name in explained else result
            counts[result] += 1
            if result.endswith(("survived", "at random")):
                print(f"{result}: {name}", flush=True)
    print(dict(sorted(counts.items())))
    sys.exit(counts["survived"] > 0)


if __name__ == "__main__":
    main()
