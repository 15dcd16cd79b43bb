#!/usr/bin/env python3
"""Hill-climbs toward the M.A.R.I. rooms of 10 instructions that cost the solver the most states.

Usage: slowest_rooms.py THROUGHWAY SEED SECONDS

Prints the worst room of each climb: states, seconds, and the room on one line.
"""

import random
import re
import subprocess
import sys
import time

INSTRUCTIONS = ["p1", "p1", "p2", "tl", "tr", "zl", "zr", "x2", "bk", "nop", "uk"]
WIDTH, HEIGHT = 5, 7
PATIENCE = 150
TIMED_OUT = 10**12

Room = tuple[list[str], list[str]]


def text(room: Room) -> str:
    instructions, tiles = room
    rows = ("".join(tiles[at : at + WIDTH]) for at in range(0, len(tiles), WIDTH))
    return "\n".join([" " + " ".join(instructions), *rows, ""])


def cost(binary: str, room: Room) -> tuple[int, float]:
    """States and seconds on one thread. An illegal room costs -1."""
    started = time.perf_counter()
    command = [binary, "solve", "-j", "1", "--stats", "--time-limit", "60s"]
    said = subprocess.run(command, input=text(room), capture_output=True, text=True, check=False).stderr
    found = re.search(r"states expanded: (\d+)", said)
    states = int(found[1]) if found else TIMED_OUT if "time limit" in said else -1
    return states, time.perf_counter() - started


def fresh(rng: random.Random) -> Room:
    tiles = ["."] * (WIDTH * HEIGHT)
    free = list(range(len(tiles)))
    if rng.random() < 0.5:
        first = rng.randrange(HEIGHT) * WIDTH + rng.randrange(WIDTH - 2)
        tiles[first : first + 3] = rng.choice(["ddr", "rdd"])
        del free[first : first + 3]
    things = "0E" + "k" * rng.randrange(2) + "G" * rng.randrange(12) + "#" * rng.randrange(4)
    for at, thing in zip(rng.sample(free, len(things)), things, strict=True):
        tiles[at] = thing
    return rng.sample(INSTRUCTIONS, 10), tiles


def mutated(rng: random.Random, room: Room) -> Room:
    instructions, tiles = list(room[0]), list(room[1])
    for _ in range(rng.choice([1, 1, 2, 3])):
        here, there, kind = rng.randrange(len(tiles)), rng.randrange(len(tiles)), rng.random()
        if kind < 0.25:
            instructions[rng.randrange(10)] = rng.choice(INSTRUCTIONS)
        elif kind < 0.6:
            tiles[here], tiles[there] = tiles[there], tiles[here]
        else:
            tiles[here] = rng.choice("0123" if tiles[here].isdigit() else "...GGG#k")
    return instructions, tiles


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    binary, rng, end = sys.argv[1], random.Random(int(sys.argv[2])), time.monotonic() + float(sys.argv[3])
    while time.monotonic() < end:
        worst, room = max((cost(binary, room), room) for room in (fresh(rng) for _ in range(10)))
        failures = 0
        while failures < PATIENCE and worst[0] < TIMED_OUT and time.monotonic() < end:
            candidate = mutated(rng, room)
            measured = cost(binary, candidate)
            failures += 1
            if measured[0] > worst[0]:
                worst, room, failures = measured, candidate, 0
        print(f"{worst[0]} {worst[1]:.2f}", text(room).replace("\n", "/"), flush=True)


if __name__ == "__main__":
    main()
