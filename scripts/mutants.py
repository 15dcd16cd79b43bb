#!/usr/bin/env python3
"""Measures how many wrong programs `stress` catches, by mutating the C solutions of examples/solutions.

Usage: mutants.py THROUGHWAY [EVERY]

It tries every EVERY-th mutant (default: all). It exits with 1 if a survivor is not explained in
scripts/equivalent-mutants.txt, or if `stress` catches a mutant that `suite` does not.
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


# Whole kinds of bug, each as its puzzle, its name, and pairs of a text and its replacement.
Bug = tuple[str, str, list[tuple[str, str]]]
MOVES = "for (int step = -1; step <= 1; step += 2) {"
STAMP = "if (stamp[next] == scenario) continue;\n                    stamp[next] = scenario;"
TRAPPED = "    return 0;\n}"
INSERT = "Game *game = &played[turn];"
DOUBLING = "!perform(game, index + 1)"
PUSH = "'G';\n        game->tiles[game->row][game->column] = '.';"
RUN = "            unused[op]--;"


def hashed_point(base: int, modulus: int) -> Bug:
    return (
        "maze",
        f"a point's key is its hash in base {base} modulo {modulus}",
        [("key * 10 + digit", f"(key * {base}ULL + digit) % {modulus}LL")],
    )


def never_moved(condition: str) -> Bug:
    return "traffic", f"a vehicle stands still if {condition}", [(MOVES, f"if (!({condition})) {MOVES}")]


def state_key(name: str, term: str, modulus: int) -> Bug:
    """The key is a fold of `term` over the squares `at` that vehicle `u` covers."""
    squares = "for (int u = 0; u < vehicles; u++) for (int k = 0; k < length[u]; k++)"
    key = f"{squares} {{ int at = square(u, next / weight[u] % 5 + k); key = {term}; }}"
    mark = f"if (stamp[key % {modulus}] == scenario) continue; stamp[key % {modulus}] = scenario;"
    code = f"unsigned long long key = 0; {key} {mark}"
    return "traffic", name, [(STAMP, code), ("stamp[start] = scenario;", "")]


def memo_without(part: str, forget: str) -> Bug:
    tiles = "for (char *t = (char *)key.tiles; t < (char *)key.tiles + 35; t++)"
    code = f"""static Game seen[1 << 20]; static int count;
        Game key = *game; int at = 0; {forget.format(tiles)};
        while (at < count && memcmp(&key, &seen[at], sizeof key)) at++;
        if (at < count) continue; seen[count++] = key;"""
    return "mari", f"a memo lacks {part}", [(RUN, code + RUN)]


def board_cache(lacks: str, mark: str) -> Bug:
    """Answers are remembered under the `mark` of each square `at`."""
    code = f"""static unsigned long long keys[1 << 22]; static int known[1 << 22]; unsigned long long key = 1;
        for (int at = 0; at < 36; at++) key = (key ^ key >> 29 ^ ({mark})) * 0x9E3779B97F4A7C15ULL;
        if (keys[key >> 42] != key) known[key >> 42] = fewest_moves(start);
        keys[key >> 42] = key; int moves = known[key >> 42];"""
    return "traffic", f"a cache lacks {lacks}", [("int moves = fewest_moves(start);", code)]


def maze_cache(lacks: str, is_counted: str) -> Bug:
    code = f"""static unsigned long long keys[1 << 22]; static int known[1 << 22];
        unsigned long long key = 16 * count + dimensions;
        for (int end = 0; end < count; end++)
            key = (key ^ key >> 29 ^ ({is_counted} ? ends[end] : 0)) * 0x9E3779B97F4A7C15ULL;
        if (keys[key >> 42] != key) known[key >> 42] = can_be_travelled();
        keys[key >> 42] = key; maze++;"""
    return (
        "maze",
        f"a cache lacks {lacks}",
        [("maze++;", code), ("can_be_travelled() ?", "known[key >> 42] ?")],
    )


def room_for(most: int, name: str, condition: str) -> Bug:
    code = (
        f"int kind = 0; for (int v = 0; v < vehicles; v++) kind += {condition}; if (kind > {most}) return 1;"
    )
    return "traffic", f"there is room for {most} {name}", [("scenario++;", code + "scenario++;")]


def wrapping_distance(mask: int) -> Bug:
    counting = ("seen[point] = 1;", "seen[point] = seen[queue[head]] + 1;")
    return (
        "maze",
        f"a distance wraps at {mask + 1}",
        [counting, ("seen[number(1)];", f"seen[number(1)] & {mask};")],
    )


MIX = """static unsigned long long mix(unsigned long long key) {
    key *= 0x9E3779B97F4A7C15ULL; return (key ^ key >> 29) * 0xBF58476D1CE4E5B9ULL;
}"""


def board_cache_of_lanes(lanes: str, at: str) -> Bug:
    """Answers are remembered under the sum of the hashes of the lanes, where `at` is square `k` of `lane`."""
    code = f"""static unsigned long long keys[1 << 22]; static int known[1 << 22]; unsigned long long key = 0;
        for (int lane = 0; lane < 6; lane++) {{
            unsigned long long one = 1;
            for (int k = 0; k < 6; k++) one = mix(one ^ grid[{at}]);
            key += mix(one);
        }}
        if (keys[key >> 42] != key) known[key >> 42] = fewest_moves(start);
        keys[key >> 42] = key; int moves = known[key >> 42];"""
    edits = [("int moves = fewest_moves(start);", code), ("int main", MIX + "int main")]
    return "traffic", f"a cache forgets the order of the {lanes}", edits


def maze_cache_of_sum(parts: str, term: str) -> Bug:
    code = f"""static unsigned long long keys[1 << 22]; static int known[1 << 22];
        unsigned long long key = mix(dimensions);
        for (int end = 0; end < count; end++) key += {term};
        if (keys[key >> 42] != key) known[key >> 42] = can_be_travelled();
        keys[key >> 42] = key; maze++;"""
    edits = [
        ("maze++;", code),
        ("can_be_travelled() ?", "known[key >> 42] ?"),
        ("int main", MIX + "int main"),
    ]
    return "maze", f"a cache forgets the order of the {parts}", edits


def shallow_union_find(weight: str, growth: str, depth: int) -> Bug:
    """Union by `weight`, whose search for a root gives up after `depth` steps."""
    code = f"""static int *parent, *weight;
        static int root(int at) {{ for (int k = 0; k < {depth}; k++) at = parent[at]; return at; }}
        static int joins(void) {{
            parent = realloc(parent, 2 * count * sizeof *parent); weight = parent + count;
            for (int at = 0; at < count; at++) parent[at] = at, weight[at] = 1;
            for (int end = 2; end < count; end += 2) {{
                int a = root(number(end)), b = root(number(end + 1));
                if (weight[a] < weight[b]) {{ int other = a; a = b; b = other; }}
                if (a != b) parent[b] = a, weight[a] += {growth};
            }}
            return root(number(0)) == root(number(1));
        }}"""
    edits = [("can_be_travelled() ?", "joins() ?"), ("int main", code + "int main")]
    return "maze", f"union by {weight} follows {depth} links at most", edits


def point_table(places: int, probes: int) -> Bug:
    """A point is lost if `probes` places in a row are taken."""
    code = f"""static long long table[{places}]; static int stamp[{places}], lost; lost = 0;
        for (int end = 0; end < count; end++) {{
            int at = (mix(ends[end]) >> 20) % {places}, tries = 0;
            while (stamp[at] == maze + 1 && table[at] != ends[end] && tries++ < {probes})
                at = (at + 1) % {places};
            lost |= tries > {probes}; stamp[at] = maze + 1; table[at] = ends[end];
        }}
        maze++;"""
    edits = [("maze++;", code), ("can_be_travelled() ?", "!lost && can_be_travelled() ?")]
    return (
        "maze",
        f"a table of {places} places is probed {probes} times",
        [*edits, ("int main", MIX + "int main")],
    )


def tile_left_behind(name: str, code: str) -> Bug:
    """`code` changes the tile `*left` as the robot steps off it."""
    step = "game->row += DOWN[game->facing];"
    return "mari", name, [(step, f"char *left = &game->tiles[game->row][game->column]; {code} {step}")]


def pruned(name: str, reach: str) -> Bug:
    """A play ends if the exit is beyond `reach`. All instructions walk `steps`, and `turns` are left."""
    code = f"""int turns = -1, steps = 0, way = 99, doubling = 2 * unused[X2];
        for (int k = P1; k <= NOP; k++)
            turns += unused[k], steps += (unused[k] - (k == op)) * (k <= P2 ? k + 1 : 0);
        for (int k = 0; k < game->size; k++)
            steps += game->set[k] <= P2 ? game->set[k] + 1 : 0, doubling += 2 * (game->set[k] == X2);
        for (int at = 0; at < 35; at++) {{
            int far = __builtin_abs(at / 5 - game->row) + __builtin_abs(at % 5 - game->column);
            if (tile(game, at / 5, at % 5) == 'E' && far < way) way = far;
        }}
        if (way > {reach}) continue;"""
    return "mari", f"a bound {name}", [(RUN, code + RUN)]


def split_at(puzzle: str, size: int, stop: str) -> Bug:
    """A number ends where a buffer of `size` bytes does. `stop` is the first of its two bytes."""
    code = f"""static long taken;
        static int next(void) {{ taken++; return getchar(); }}
        static int scan(const char *format, void *to) {{
            int byte = next(), sign = 1, value = 0;
            while (byte == ' ' || byte == '\\n') byte = next();
            if (byte < 0) return -1;
            if (format[0] == ' ') return *(char *)to = byte, 1;
            for (; byte > ' '; byte = next()) {{
                if (byte == '-') sign = -1; else value = 10 * value + byte - '0';
                if (taken == {size} && byte == '{stop}' && ungetc(getchar(), stdin) > ' ') break;
            }}
            return *(int *)to = sign * value, 1;
        }}"""
    edits = [("scanf(", "scan("), ("#include <stdio.h>\n", "#include <stdio.h>\n" + code + "\n")]
    return puzzle, f"a number that starts with {stop} is split after {size} bytes", edits


def output_buffer(puzzle: str) -> Bug:
    code = "static long total;\n#define printf(...) (total < 4 << 20 && (total += printf(__VA_ARGS__)))\n"
    return puzzle, "the output has room for 4 MiB", [("int main", code + "int main")]


def unordered_threads(puzzle: str, work: str) -> Bug:
    """Two threads take 500 scenarios at a time, and print each lot when it is done.

    A clock would make the result vary, so a lot's time is the `work` that it has counted.
    """
    code = """static char lots[2][1 << 16]; static int used[2], count_in_lot, lot; static long work[2];
        static void deliver(void) {
            int first = lot == 2 && work[0] > 4 * work[1];
            fwrite(lots[first], 1, used[first], stdout); fwrite(lots[!first], 1, used[!first], stdout);
            used[0] = used[1] = lot = work[0] = work[1] = 0;
        }
        static void printed(int length) {
            used[lot] += length;
            if (++count_in_lot % 500 == 0 && ++lot == 2) deliver();
        }
        #define printf(...) printed(sprintf(lots[lot] + used[lot], __VA_ARGS__))
        """
    edits = [
        ("#include <stdio.h>\n", "#include <stdio.h>\n#include <stdlib.h>\n" + code),
        ("int main(void) {", "int main(void) { atexit(deliver);"),
        (work, "work[lot]++; " + work),
    ]
    return puzzle, "threads deliver out of order", edits


def table_without_wrap(places: int) -> Bug:
    """A point is lost if its probe runs off the end of the table."""
    code = f"""static long long table[{places}]; static int stamp[{places}], lost; lost = 0;
        for (int end = 0; end < count && !lost; end++) {{
            int at = (mix(ends[end]) >> 20) % {places};
            while (at < {places} && stamp[at] == maze + 1 && table[at] != ends[end]) at++;
            if (at == {places}) lost = 1; else stamp[at] = maze + 1, table[at] = ends[end];
        }}
        maze++;"""
    edits = [
        ("maze++;", code),
        ("can_be_travelled() ?", "!lost && can_be_travelled() ?"),
        ("int main", MIX + "int main"),
    ]
    return "maze", f"a probe runs off the end of {places} places", edits


def failing_filler(op: str) -> Bug:
    """`op` is not tried behind a bk, unless it has run in an earlier gap."""
    skip = f"""int is_behind = 0;
        for (int k = 0; k < gap; k++) is_behind |= played[turn - 1].set[k] == BK;
        if (op == {op} && is_behind && !has_run) break;"""
    edits = [
        ("op <= NOP; op++) {", "op <= NOP; op++) { int has_run = 0;"),
        (INSERT, skip + INSERT),
        ("if (!run(game)) continue;", "if (!run(game)) continue; has_run = 1;"),
    ]
    return "mari", f"a {op} that fails is no filler behind a bk", edits


AXIS = "grid[at] == 'x' ? 3 : grid[at] == '.' ? 0 : 1 + is_horizontal[grid[at] - 'a' + 1]"
SEARCH = "int last = search(1);"
KEY_TILE = "if (*here == 'k')"
LOSE_LAST_GEARS = "if (*here == 'G' && 5 * row + column > 31) *here = '.';"

KINDS: list[Bug] = [
    *(split_at("traffic", size, "1") for size in (1 << 12, 1 << 16, 1 << 20)),
    *(split_at("maze", size, stop) for size in (1 << 12, 1 << 17, 1 << 20) for stop in "1-"),
    *(output_buffer(puzzle) for puzzle in ("traffic", "maze")),
    unordered_threads("traffic", "head++;"),
    unordered_threads("maze", "ends[count++] = key;"),
    board_cache("which vehicle of a lane is the truck", AXIS),
    *(table_without_wrap(places) for places in (1 << 19, 1_000_003, 1 << 20)),
    *(failing_filler(op) for op in ("P1", "P2", "UK")),
    ("mari", "uk is dropped with no key", [(SEARCH, "unused[UK] *= room_has_key;" + SEARCH)]),
    memo_without("the last gears", "{} if (*t == 'G' && t >= (char *)key.tiles + 32) *t = '.'"),
    ("mari", "the last gears are lost", [(KEY_TILE, LOSE_LAST_GEARS + KEY_TILE)]),
    ("mari", "a rail takes a gear", [("!= '.') return", "!= '.' && tile(game, row, column) != 'r') return")]),
    board_cache_of_lanes("rows", "6 * lane + k"),
    board_cache_of_lanes("columns", "6 * k + lane"),
    maze_cache_of_sum("lines", "end % 2 ? 0 : mix(mix(ends[end] + 1) ^ ends[end + 1])"),
    maze_cache_of_sum("paths' points", "mix(ends[end] + 1) * (end < 2 ? 3 + 2 * end : 1)"),
    shallow_union_find("size", "weight[b]", 16),
    shallow_union_find("rank", "weight[a] == weight[b]", 16),
    *(point_table(places, 1000) for places in (500_009, 1 << 19)),
    tile_left_behind("an exit is floor once it is left", "if (*left == 'E') *left = '.';"),
    tile_left_behind("a key is gone once it is passed", "if (*left == 'k') *left = '.';"),
    tile_left_behind("a rail is floor once it is left", "if (*left == 'r') *left = '.';"),
    tile_left_behind("floor takes no gear once it is left", "if (*left == '.') *left = ',';"),
    ("mari", "a gear's square takes no gear again", [(PUSH, PUSH.replace("'.'", "','"))]),
    pruned("is strict", "turns * (steps + doubling) - 1"),
    pruned("forgets x2", "turns * steps"),
    pruned("lets each instruction run once more", "steps + doubling"),
    pruned("allows 7 squares a set", "7 * turns"),
    *(board_cache(f"row {row}", f"at / 6 == {row} ? 0 : grid[at]") for row in (0, 5)),
    *(board_cache(f"column {column}", f"at % 6 == {column} ? 0 : grid[at]") for column in (0, 5)),
    board_cache("the last square", "at == 35 ? 0 : grid[at]"),
    board_cache("which vehicle covers a square", "grid[at] == 'x' ? 2 : grid[at] != '.'"),
    maze_cache("the paths", "end < 2"),
    maze_cache("the last path", "end < 2 || end < count - 2"),
    maze_cache("the end", "end != 1"),
    room_for(9, "trucks", "length[v] == 3"),
    room_for(9, "horizontal vehicles", "is_horizontal[v]"),
    room_for(8, "vertical vehicles", "!is_horizontal[v]"),
    ("traffic", "there is room for 200,000 states", [("tail++;", "if (++tail > 200000) return 1;")]),
    *(wrapping_distance(mask) for mask in (255, 65535)),
    ("mari", "uk runs in a room with no key", [("return room_has_key && ", "return ")]),
    ("mari", "a doubled uk runs once", [(DOUBLING, "game->set[index + 1] != UK && " + DOUBLING)]),
    *(hashed_point(base, modulus) for base in (31, 131, 1_000_003) for modulus in (2**32, 10**9 + 7)),
    never_moved("v > 0 && is_horizontal[v] && lane[v] == lane[0]"),
    never_moved("!is_horizontal[v] && lane[v] < position[0]"),
    never_moved("is_horizontal[v] && length[v] == 3 && lane[v] == 5"),
    never_moved("v == 9"),
    state_key("a state's key is its covered squares", "key | 1ULL << at", 9_765_607),
    state_key("a state's key is a hash of 20 bits", "key * 131 + at", 1_000_003),
    (
        "traffic",
        "the marks of a large trapped board survive",
        [(TRAPPED, "if (tail > 50000) for (int at = 0; at < tail; at++) stamp[queue[at]]++;" + TRAPPED)],
    ),
    memo_without("the row", "key.row = 0"),
    memo_without("the column", "key.column = 0"),
    memo_without("the direction", "key.facing = 0"),
    memo_without("the key", "key.needs_key = 0; {} if (*t == 'k') *t = '.'"),
    memo_without("the gears", "{} if (*t == 'G') *t = '.'"),
    memo_without("the door", "{} if (*t == 'd') *t = 'r'"),
    memo_without("the phases", "memset(key.swapped, 0, sizeof key.swapped)"),
    memo_without("the set", "memset(key.set, 0, sizeof key.set)"),
    (
        "mari",
        "nothing is inserted behind a bk",
        [(INSERT, "if (gap && played[turn - 1].set[gap - 1] == BK) break; " + INSERT)],
    ),
    ("mari", "a rail blocks the robot", [("here == 'd')", "here == 'd' || here == 'r')")]),
]  # fmt: skip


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
    for puzzle, name, edits in KINDS:
        source = (ROOT / "examples" / "solutions" / f"{puzzle}.c").read_text()
        for old, new in edits:
            if old not in source:
                sys.exit(f"{puzzle}.c lacks {old!r}")
            source = source.replace(old, new)
        yield puzzle, f"{puzzle}.c: {name}", source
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
        fails_at_random = False
        for command in (
            [binary, "stress", puzzle, *quick, "--", f"{folder}/a"],
            [binary, "grade", f"{suites}/{puzzle}", *limits, "2s", "--cmd", f"{folder}/a"],
        ):
            run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if run.returncode not in (0, 1):
                sys.exit(run.stderr)
            if run.returncode == 1 and "(profile" not in run.stderr:
                return "caught by a trap"
            fails_at_random |= run.returncode == 1
        return "caught only at random" if fails_at_random else "survived"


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
            if result.endswith(("survived", "at random")) or ".c: " in name:
                print(f"{result}: {name}", flush=True)
    print(dict(sorted(counts.items())))
    sys.exit(counts["survived"] + counts["caught only at random"] > 0)


if __name__ == "__main__":
    main()
