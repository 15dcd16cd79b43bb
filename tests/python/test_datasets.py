"""Playing, scoring and tabulating all three puzzles."""

import json
import pickle
import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import throughway
from throughway import Board, Maze, Move, Room

COMMAND = Path(sys.executable).with_name("throughway")
HARD = (Path(__file__).parents[2] / "data/hard-boards.txt").read_text().split()[2]
BOARD = Board.parse("...a...\nxx.a...\n.......\n.....#.")
ROOM = Room.parse(" p2 p1\n1...E\n" + "#####\n" * 6)
MAZE = Maze.parse("1\n0 2\n0 1\n2 1\n-1\n")


def scenarios():
    for puzzle in ("traffic", "mari", "maze"):
        for solvable in (True, False):
            yield from throughway.generate(puzzle, 15, seed=5, solvable=solvable)


def test_a_solution_survives_json_and_scores_one():
    for scenario in scenarios():
        solution = pickle.loads(pickle.dumps(scenario.solution()))
        assert scenario.score(solution).credit == scenario.score(json.dumps(solution)).credit == 1
        assert (solution == []) == (scenario.distance() is None)
        assert {scenario.score(it).status for it in ([], (), [""], [[]])} == {"unreadable"}
        assert isinstance(scenario, Board) or scenario.check(solution)
        assert scenario.score(None).status == "unreadable"
        assert scenario.score(" \n").status == "unfinished"
        assert "<svg" in scenario.svg()


def test_scenarios_in_play_are_values():
    for scenario in (BOARD, ROOM, MAZE):
        after = scenario.play(scenario.best_moves()[0])
        assert after != scenario and {after: 1}[pickle.loads(pickle.dumps(after))] == 1
        assert after.distance() == scenario.distance() - 1
        assert eval(repr(after)) == after


def test_a_move_keeps_its_direction():
    wrong_way = pickle.loads(pickle.dumps(Move("a Right 2")))
    assert wrong_way == Move("a+2") and (wrong_way.name, wrong_way.distance) == ("a", 2)
    assert BOARD.score([wrong_way, Move("x+5")]).status == "illegal"


def test_chats_stand_for_their_last_assistant_message_and_other_types_are_refused():
    chat = [
        {"role": "assistant", "content": "x+5"},
        {"role": "assistant", "content": [{"type": "text", "text": "a+2 x+5"}]},
        {"role": "user", "content": "Answer: a+1"},
    ]
    answers = [chat, chat[2:], None, [{"role": "assistant", "content": None}]]
    assert [it.credit for it in throughway.score([BOARD] * 4, answers)] == [1, 0, 0, 0]
    for answer in (b"a+2 x+5", 2, {"a": 2}, [b"a+2"], [None], float("nan")):
        with pytest.raises(TypeError):
            BOARD.score(answer)


def test_a_message_is_any_object_with_a_role_and_content():
    parts = [
        SimpleNamespace(type="reasoning", text="Answer: x+5"),
        SimpleNamespace(type="text", text="a+2 x+5"),
    ]
    message = SimpleNamespace(role="assistant", content=parts)
    assert (
        BOARD.score([SimpleNamespace(role="user", content="?"), message]).credit
        == BOARD.score(message).credit
        == 1
    )


def test_a_reply_that_never_ends_its_reasoning_has_no_answer():
    replies = ["Perhaps <answer>a+2 x+5</answer>", "x+5? No.<end>a+2 x+5", "a+2 x+5<end>", ["a+2", "x+5"]]
    assert [it.credit for it in throughway.score([BOARD] * 4, replies, reasoning_end="<end>")] == [0, 1, 0, 1]
    assert MAZE.score("(1) (2)", reasoning_end="<end>").status == "unreadable"


def test_a_message_whose_reasoning_stands_apart_needs_no_end_of_it():
    def status(**fields):
        return next(
            throughway.score([BOARD], [[{"role": "assistant", **fields}]], reasoning_end="</think>")
        ).status

    parts = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "a+2 x+5"}]
    assert status(content=parts) == "optimal"
    for name in ("reasoning_content", "reasoning"):
        assert status(content="a+2 x+5", **{name: "hm"}) == "optimal"
        assert status(content="a+2 x+5", **{name: None}) == "unreadable"
        assert status(content="a+2 x+5", **{name: ""}) == "unreadable"
        assert status(content="", **{name: "<answer>a+2 x+5</answer>"}) == "unreadable"


def test_rows_in_either_metric_score_their_own_answers():
    boards = list(throughway.generate("traffic", 200, seed=1))
    rows = [*throughway.records(boards, metric="steps"), *throughway.records([*boards, ROOM, MAZE])]
    text, answer, metric = ([row[key] for row in rows] for key in ("text", "answer", "metric"))
    assert {it.credit for it in throughway.score(text, answer, metric=metric)} == {1}


def test_one_per_group_gives_each_group_once():
    groups = [it.group for it in throughway.generate("traffic", 20, seed=1, moves=38, one_per_group=True)]
    assert len(set(groups)) == 20


def test_the_batch_takes_any_puzzle_and_any_text():
    parts = [
        "<answer>",
        "</think>",
        "```",
        "Answer:",
        "\\boxed{",
        "p1",
        "(0",
        ",",
        "1)",
        "\n",
        "\ud800",
        "a+2",
        "[",
    ]
    rng = random.Random(2)
    replies = ["".join(rng.choices(parts, k=rng.randrange(9))) for _ in range(3000)]
    scores = list(throughway.score([str(BOARD), ROOM, str(MAZE)] * 1000, replies))
    assert {it.status for it in scores} >= {"illegal", "unfinished", "unreadable"}
    assert all(0 <= it.credit <= 1 for it in scores)


def dataset(text, *options):
    command = [COMMAND, "solve", "--format=dataset", "--keep-going", *options]
    return subprocess.run(command, input=text, capture_output=True, text=True).stdout


def corpus(puzzle, count):
    command = [COMMAND, "gen", puzzle, "--seed=2", f"--count={count}"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("puzzle", ["traffic", "mari", "maze"])
def test_python_gives_the_records_of_the_command(puzzle):
    rows = [json.loads(line) for line in dataset(corpus(puzzle, 200)).splitlines()]
    shards = (throughway.generate(puzzle, 200, seed=2, shard=(part, 3)) for part in (1, 2, 3))
    assert [row for shard in shards for row in throughway.records(shard)] == rows
    assert len({row["id"] for row in rows}) == 200
    for row in rows:
        scenario = throughway.parse(row["text"])
        assert (scenario.prompt(), scenario.group, scenario.distance()) == (
            row["prompt"],
            row["group"],
            row["depth"],
        )
        assert scenario.score(row["answer"]).credit == 1 and row["prompt"] == row["prompt"].strip()


def test_one_file_of_all_puzzles_loads_as_one_table(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets
    import pandas
    import pyarrow.json

    parts = [dataset(corpus(*order)) for order in [("traffic", 15_000), ("mari", 20), ("maze", 20)]]
    (path := tmp_path / "all.jsonl").write_text("".join(parts) + dataset(HARD, "--time-limit=1us"))
    assert path.stat().st_size > 11 << 20
    table = pyarrow.json.read_json(path)
    assert [str(it) for it in table.schema.types] == ["string"] * 4 + ["bool", "int64"] + ["string"] * 3
    assert table.num_rows == len(pandas.read_json(path, lines=True)) == 15_041
    loaded = datasets.Dataset.from_json(str(path), cache_dir=str(tmp_path / "cache"))
    assert loaded[-1] == table.to_pylist()[-1] and loaded[-1]["solvable"] is None
