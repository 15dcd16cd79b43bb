"""M.A.R.I., by backtracking. It answers one room, and prints the first solution that it finds."""

from __future__ import annotations

import sys

# A square is a complex number, so that a turn is a product. Each instruction has its name and its effect now.
Tiles = dict[complex, str]
Set = list[tuple[str, str]]
TURNS = {"tl": -1j, "zl": -1j, "tr": 1j, "zr": 1j}


def run(tiles: Tiles, robot: complex, facing: complex, ops: Set) -> tuple[complex, complex] | None:
    """Changes `tiles` and `ops`. Returns None if the robot fails."""
    times = 1
    for index, (name, effect) in enumerate(ops):
        if effect == "bk":
            break
        for _ in range(times):
            for _ in range({"p1": 1, "p2": 2}.get(effect, 0)):
                robot += facing
                if tiles.get(robot) == "G" and tiles.get(robot + facing) == ".":
                    tiles[robot], tiles[robot + facing] = ".", "G"
                if tiles.get(robot, "#") in "#dG":
                    return None
            facing *= TURNS.get(effect, 1)
            if effect == "uk":
                first, _middle, last = (square for square in tiles if tiles[square] in "dr")
                tiles[first], tiles[last] = tiles[last], tiles[first]
                if "k" in tiles.values() or "k" not in room.values() or tiles[robot] == "d":
                    return None
            if tiles[robot] == "k":
                tiles[robot] = "."
        ops[index] = (name, {"zl": "zr", "zr": "zl"}.get(effect, effect))
        times = 2 if effect == "x2" else 1
    return (robot, facing) if times == 1 else None


def search(tiles: Tiles, robot: complex, facing: complex, ops: Set, unused: list[str]) -> list[Set]:
    for name in sorted(set(unused)):
        rest = list(unused)
        rest.remove(name)
        for gap in range(len(ops) + 1):
            longer, after = [*ops[:gap], (name, name), *ops[gap:]], dict(tiles)
            if ("nop", "nop") in longer[:-1] or not (pose := run(after, robot, facing, longer)):
                continue
            if after[pose[0]] == "E" and "k" not in after.values():
                return [longer]
            if later := search(after, *pose, longer, rest):
                return [longer, *later]
    return []


header, *rows = sys.stdin.read().splitlines()
room = {complex(x, y): tile for y, row in enumerate(rows) for x, tile in enumerate(row)}
start = next(square for square in room if room[square].isdigit())
direction, room[start] = (-1j, 1 + 0j, 1j, -1 + 0j)[int(room[start])], "."
names, preloaded = header.split(), int(header[0] != " ")
for played in search(room, start, direction, [(name, name) for name in names[:preloaded]], names[preloaded:]):
    print(*(name for name, _ in played))
