"""The installed package, as its users call it."""

import doctest
import itertools
import json
import multiprocessing
import pickle
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import throughway
from throughway import Board, Maze, Move, Room

ROOT = Path(__file__).parents[2]
DATA = ROOT / "data"
COMMAND = Path(sys.executable).with_name("throughway")
EASY = Board.parse("...a...\nxx.a...\n.......\n.....#.")
HARD = [Board.parse(line.split()[2]) for line in (DATA / "hard-boards.txt").read_text().splitlines()]


def run(*arguments, **options):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=True, **options).stdout


def test_the_manual_and_the_docstrings_are_true(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/python.md").read_text().replace("```", "\n")
    manual = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0))
    assert manual.attempted > 10 and manual.failed == 0
    assert tuple(doctest.testmod(throughway)) == (0, 2)


def test_a_board_is_played_and_solved():
    assert [str(step) for step in EASY.solution()] == ["a+2", "x+7"]
    assert EASY.distance(metric="steps") == 7
    assert EASY.best_moves() == [Move("a+2")] and len(EASY.moves()) == 3
    assert EASY.play("a+2").play(Move("x+5")).is_solved and not EASY.is_solved
    assert EASY.play("a+1").fleet == EASY.fleet and "<svg" in EASY._repr_svg_()
    assert (EASY.size, EASY.walls, EASY.exit) == ((4, 7), ((3, 5),), ("east", 1))
    assert Board(EASY.size, EASY.vehicles, EASY.walls) == EASY == Board.parse(EASY.text("grid"))
    with pytest.raises(ValueError, match="would hit"):
        EASY.play("x+3")


@pytest.mark.parametrize("size", ["7x9", (7, 9)])
def test_own_and_size_are_those_of_the_command(size):
    assert (
        Board.parse("car,orientation,col,row,length\nR,H,1,3,2", own="R", size=size).distance(metric="steps")
        == 7
    )


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("a+2 x+7", ("optimal", 2, 2, 2, 0)),
        ([Move("a+1"), Move("a+1"), Move("x+5")], ("longer", 3, 2, 3, 0)),
        ("a+2 a+9", ("illegal", 1, 2, 1, 1)),
        ("a+1", ("unfinished", 1, 2, 1, 2)),
        ("I would move a", ("unreadable", 0, 2, 0, 2)),
    ],
)
def test_a_score_has_what_a_reward_needs(answer, expected):
    assert EASY.score(answer)[:5] == expected


def test_no_text_makes_score_raise_or_ends_the_interpreter():
    parts = [
        "a",
        "x",
        "+",
        "-",
        "2",
        "9" * 30,
        str(2**63),
        " ",
        "\n",
        ",",
        "car,move",
        "\0",
        "\ud800",
        "é",
        "R",
        "[",
        "..",
        "#",
    ]
    rng, statuses = random.Random(1), set()
    for _ in range(20_000):
        text = "".join(rng.choices(parts, k=rng.randrange(9)))
        statuses.add(EASY.score(text).status)
        for kind in (Board, Room, Maze):
            try:
                kind.parse(text)
            except throughway.InputError as error:
                assert error.line >= 1
    assert statuses >= {"illegal", "unfinished", "unreadable"}


def test_bad_input_has_its_place_and_bad_options_are_named(tmp_path):
    with pytest.raises(ValueError) as caught:
        Maze.parse("1\n0 12\n-1\n")
    assert (caught.value.line, caught.value.column) == (2, 3)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    for call in (
        lambda: EASY.distance(metric="miles"),
        lambda: EASY.distance(time_limit=float("nan")),
        lambda: Board.parse("xx.", size=99),
        lambda: list(throughway.generate("maze", 1, seed=1, walls=2)),
        lambda: list(throughway.score([EASY], [])),
    ):
        with pytest.raises(ValueError):
            call()
    with pytest.raises(FileNotFoundError):
        list(throughway.solve(tmp_path / "absent"))


def test_the_own_car_is_found_as_the_command_finds_it(tmp_path, recwarn):
    text = "...B..\n...B..\nAA.B..\n......\nxx....\n......\n"
    (path := tmp_path / "board").write_text(text)
    assert (Board.parse(text, own="A").distance(), list(throughway.solve(path, own="A"))) == (2, [2])
    assert Board.parse(text).distance() == next(throughway.read(path)).distance() == 2
    assert list(throughway.solve(path)) == [2] and not recwarn


def test_a_message_names_keywords_and_no_flags():
    with pytest.raises(throughway.InputError, match="pass size=,"):
        Board.parse("car,orientation,col,row,length\nX,H,1,3,2")
    with pytest.raises(ValueError, match="^walls= does not apply"):
        list(throughway.generate("maze", 1, seed=1, walls=2))


def test_a_maze_warns_as_its_file_would():
    with pytest.warns(UserWarning, match="not adjacent"):
        assert Maze.parse("1\n0 5\n0 5\n-1\n").distance() == 1


def test_files_are_opened_by_the_call(tmp_path):
    (boards := tmp_path / "boards").write_text(str(EASY))
    (answers := tmp_path / "answers").write_text("a+2 x+7\n")
    results = throughway.solve(boards), throughway.score(boards, answers)
    boards.unlink()
    answers.unlink()
    assert (list(results[0]), next(results[1]).status) == ([2], "optimal")


def test_threads_that_share_an_iterator_each_get_their_own_results():
    for results in (throughway.solve([EASY] * 5000), throughway.generate("traffic", 5000, seed=1)):
        with ThreadPoolExecutor(4) as pool:
            assert sum(map(len, pool.map(list, [results] * 4))) == 5000


def test_the_command_ignores_modules_in_the_current_folder_and_a_closed_stderr(tmp_path):
    (tmp_path / "signal.py").write_text("raise SystemExit(9)")
    assert " AC " in run(
        "compare", DATA / "maze.in", "--runs=1", "--cmd", f"cat {DATA}/maze.out", cwd=tmp_path
    )
    subprocess.run(f"'{COMMAND}' gen traffic -o boards 2>&-", shell=True, cwd=tmp_path, check=True)
    assert "seed" not in (tmp_path / "boards").read_text()


def test_pickles_of_the_first_format_open():
    board, room, maze, step, score = pickle.loads((Path(__file__).parent / "values.pickle").read_bytes())
    assert (board, step, score) == (EASY, Move("a-1"), EASY.score("a+2 x+7"))
    assert (room, maze) == (next(throughway.read(DATA / "mari.in")), Maze.parse("1\n0 2\n0 1\n2 1\n-1\n"))


def test_an_undecided_board_holds_its_bounds(tmp_path):
    (path := tmp_path / "boards").write_text(HARD[0].text("line"))
    options = {"metric": "steps", "time_limit": 1e-6}
    for call in (
        lambda: HARD[0].distance(**options),
        lambda: list(throughway.solve(HARD, **options)),
        lambda: list(throughway.solve(path, **options)),
    ):
        with pytest.raises(throughway.UndecidedError) as caught:
            call()
        assert 0 <= caught.value.at_least <= 50 and caught.value.at_most is None
    results = list(throughway.solve(HARD, keep_going=True, **options))
    assert [type(it) for it in results] == [throughway.UndecidedError] * len(HARD)


def test_keep_going_reads_a_file_in_the_same_way(tmp_path):
    (path := tmp_path / "boards").write_text("".join(it.text("line") for it in HARD[:2]) + "AA?\n")
    results = throughway.solve(path, metric="steps", time_limit=1e-6, keep_going=True)
    assert [type(next(results)), type(next(results))] == [throughway.UndecidedError] * 2
    with pytest.raises(throughway.InputError):
        next(results)
    for keep_going in (False, True):
        with pytest.raises(throughway.InputError, match="applies only to traffic"):
            list(throughway.solve(DATA / "maze.in", metric="steps", keep_going=keep_going))


def test_values_are_immutable_hashable_and_picklable():
    west = Board.parse("2 3\n0\nK.PP\n ...")
    scenarios = [next(throughway.read(DATA / f"{name}.in")) for name in ("traffic", "mari", "maze")]
    for value in [*scenarios, EASY, west, west.play("P-3"), Move("a-1"), EASY.score("a+1")]:
        assert {value: 1}[pickle.loads(pickle.dumps(value))] == 1
        with pytest.raises(AttributeError):
            value.size = 1


def test_rooms_and_mazes_are_solved_and_checked():
    room, maze = next(throughway.read(DATA / "mari.in")), Maze.parse("1\n0 2\n0 1\n2 1\n-1\n")
    assert room.solution() == ["zr", "p1 zr", "p1 zr uk", "p1 zr p1 uk"]
    assert room.check("\n".join(room.solution())) and "wall" in room.check("zr\nzr p1").message
    assert maze.solution() == [(0,), (1,), (2,)]
    assert maze.check("Maze #1 can be travelled") and not maze.check("Maze #1 cannot be travelled")


@pytest.mark.parametrize(
    ("puzzle", "field", "flags", "options"),
    [
        ("traffic", "moves", "", {}),
        (
            "traffic",
            "moves",
            "--walls 1 --moves 5..9 --minimal --row 2",
            {"walls": 1, "moves": range(5, 10), "minimal": True, "row": 1},
        ),
        ("traffic", "moves", "--size 3x6", {"size": (3, 6)}),
        ("traffic", "moves", "--size 7", {"size": 7}),
        ("mari", "sets", "--instructions 3..4", {"instructions": (3, 4)}),
        ("maze", "solvable", "--profile edge", {"profile": "edge"}),
    ],
)
def test_batches_agree_with_the_command(tmp_path, puzzle, field, flags, options):
    path = tmp_path / "corpus"
    run("gen", puzzle, "--seed=3", "--count=300", "-o", path, *flags.split())
    expected = [json.loads(line)[field] for line in run("solve", "--format=jsonl", path).splitlines()]
    scenarios = list(throughway.generate(puzzle, 300, seed=3, **options))
    assert scenarios == list(throughway.read(path))
    assert list(throughway.solve(path)) == list(throughway.solve(iter(scenarios), threads=3)) == expected


def test_results_come_before_an_error_and_from_endless_sources(tmp_path):
    (boards := tmp_path / "boards").write_text(str(EASY) * 2 + "xx.a...\n...?...\n")
    (answers := tmp_path / "answers").write_text("a+2 x+7\n\nx+1\n")
    for results, expected in [
        (throughway.solve(boards), [2, 2]),
        ((it.status for it in throughway.score(boards, answers)), ["optimal", "unfinished"]),
    ]:
        assert [next(results), next(results)] == expected
        with pytest.raises(throughway.InputError):
            next(results)
    assert next(throughway.solve(itertools.repeat(str(EASY)))) == 2
    assert next(throughway.solve(throughway.generate("traffic", 2**60, seed=1, moves=7))) == 7


def test_a_bad_text_or_item_ends_a_batch_after_all_results_before_it():
    for bad, error in [("xx.a...\n...?...\n", throughway.InputError), (7, TypeError)]:
        results = throughway.solve([str(EASY)] * 3000 + [bad, str(EASY)], threads=2)
        assert list(itertools.islice(results, 3000)) == [2] * 3000
        with pytest.raises(error):
            next(results)
        assert list(results) == []


def test_a_text_in_a_batch_gives_its_warnings():
    with pytest.warns(UserWarning, match="not adjacent"):
        assert list(throughway.solve(["1\n0 5\n0 5\n-1\n"])) == [True]


@pytest.mark.parametrize(
    "work",
    [
        lambda: list(throughway.solve(itertools.cycle(HARD), metric="steps")),
        lambda: list(throughway.generate("traffic", 2**60, seed=1, size=12, profile="hard")),
        lambda: [board.best_moves(metric="steps") for board in itertools.cycle(HARD)],
    ],
)
def test_ctrl_c_stops_the_work_and_other_threads_run_meanwhile(work):
    # A background job starts with this signal ignored, and Python then installs no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        work()


def solve_everything(seed):
    return list(throughway.solve(throughway.generate("traffic", 2000, seed=seed))), list(
        throughway.solve(DATA / "mari.in")
    )


def test_forked_workers_solve_after_the_parent_has():
    expected = [solve_everything(seed) for seed in range(4)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(solve_everything, range(4)).get(timeout=120) == expected


def test_the_command_has_its_exit_codes_and_can_start_itself():
    assert run("solve", input=(DATA / "maze.in").read_text()) == (DATA / "maze.out").read_text()
    assert subprocess.run([COMMAND, "solve"], input=b"?", capture_output=True).returncode == 2
    assert run("compare", DATA / "maze.in", "--runs=1", "--cmd", f"{COMMAND} solve -j 1").count(" AC ") == 2


def test_the_version_is_that_of_the_distribution():
    from importlib.metadata import version

    import throughway

    assert throughway.__version__ == version("throughway")
