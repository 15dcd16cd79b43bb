"""N-Credible Mazes, by a search with a stack."""

import sys
from collections import defaultdict


def points(line: str) -> tuple[str, str]:
    digits = "".join(line.split())
    return digits[: len(digits) // 2], digits[len(digits) // 2 :]


lines, number = iter(sys.stdin), 0
while int(next(lines)):
    start, end = points(next(lines))
    neighbours = defaultdict(list)
    while (line := next(lines)).strip() != "-1":
        a, b = points(line)
        neighbours[a].append(b)
        neighbours[b].append(a)
    reached, stack = {start}, [start]
    while stack:
        fresh = set(neighbours[stack.pop()]) - reached
        reached |= fresh
        stack.extend(fresh)
    number += 1
    print(f"Maze #{number} {'can' if end in reached else 'cannot'} be travelled")
