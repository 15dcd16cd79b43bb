//! Scoring replies and posing scenarios, through the library's public interface.

use std::ops::ControlFlow;

use throughway::mari::{Room, RoomInPlay};
use throughway::maze::Maze;
use throughway::traffic::{Format, Position};
use throughway::{
    Corpus, Input, Limits, Metric, PuzzleKind, Scenario, Score, Size, Solver, Status,
};

const NONE: &Limits = &Limits::NONE;
const BOARD: &str = "...a...\nxx.a...\n.......\n.....#.";
const ROOM: &str = " p2 tl p1\n1...E\n#####\n#####\n#####\n#####\n#####\n#####\n";
const MAZE: &str = "2\n0 0 1 1\n0 0 0 1\n1 1 0 1\n0 0 1 0\n-1\n";

fn score(scenario: &Scenario, reply: &str) -> Score {
    match scenario {
        Scenario::Traffic(board) => board.score(reply, Metric::Moves, NONE),
        Scenario::Mari(room) => RoomInPlay::from(room.clone()).score(reply, NONE),
        Scenario::Maze(maze) => maze.score(reply, NONE),
        _ => unreachable!(),
    }
    .unwrap()
}

fn assert_statuses(text: &str, status: Status, replies: &[&str]) {
    let scenario = Solver::new().parse(text).unwrap();
    let wrong: Vec<_> = replies
        .iter()
        .map(|reply| (reply, score(&scenario, reply)))
        .filter(|(_, scored)| scored.status != status)
        .collect();
    assert!(wrong.is_empty(), "expected {status:?}: {wrong:#?}");
}

#[test]
fn a_right_answer_is_found_however_it_is_written() {
    assert_statuses(
        BOARD,
        Status::Optimal,
        &[
            "**Final Answer:** `a+2`, `x+5`",
            "**Answer**:\n\na+2\nx+5\n\nThis takes 2 moves.",
            "Answer: a+2 x+5\nThat is all.",
            "### Final answer:\n1. a+2\n\n2. x+5",
            "The moves are: a+2\nx+5",
            "x+5 alone fails.\na+2 x+5",
            "**Moves**\n- a+2\n- x+5",
            "Step 1: Slide car a down two squares\nStep 2: Move the red car x 5 spaces to the \
             right",
            "* aD2\n* xR5",
            "a↓2 → x→5",
            "a: down 2, then x: right 5.",
            "(a, +2), (x, +5)",
            "$$\\boxed{\\text{a+2} \\rightarrow \\text{x+5}}$$",
            "\\boxed{a+2}, \\boxed{x+5}",
            "```json\n{\n \"moves\": [\n  {\"distance\": 2, \"car\": \"a\"},\n  {\"distance\": 5, \
             \"car\": \"x\"}\n ]\n}\n```",
            "```csv\ncar,move\na,2\nx,5\n```",
            "```\na+2 x+5\n```\nIt ends like this:\n```\n. . . . . x x\n. . . a . # .\n```",
            "<answer>\n```\na+2 x+5\n```\n</answer>",
            "<answer>a+2 x+5</answer> That is \\boxed{2} moves. <answer>",
            "so <answer>x+5</answer></think>a+2 x+5",
            "<|channel|>analysis<|message|>x+5<|end|><|start|>assistant<|channel|>final<|message|>a+2 \
             x+5<|return|>",
            "a+2 x+5<think>Answer: x+5",
            "Not x+5.\r\n\r\na+2\r\nx+5\r\n",
        ],
    );
    assert_statuses(
        ROOM,
        Status::Optimal,
        &[
            "Set 1: p1\nSet 2: p1, p2",
            "[[\"p1\"], [\"p2\", \"p1\"]]",
            "[['p1'], ['p2', 'p1']]",
            "['p1', 'p2 p1']",
            "The answer is: p1 -> p1 p2.",
            "```\n1. p1\n2. p1 p2\n```",
        ],
    );
    assert_statuses(
        MAZE,
        Status::Optimal,
        &[
            "0 0\n0 1\n1 1",
            "1. (0, 0)\n2. (0, 1)\n3. (1, 1)",
            "Route: (0,1) → (1,1)",
            "(0, 0) - (0, 1) - (1, 1)",
            "{\"answer\": [[0,0],[0,1],[1,1]]}",
        ],
    );
    assert_statuses(
        "2\n0 0 1 1\n-1\n",
        Status::Optimal,
        &[
            "There is no route.",
            "[]",
            "Nothing joins them.\n**cannot be traveled**",
            "```\nUnsolvable.\n```",
        ],
    );
}

#[test]
fn a_draft_behind_any_open_mark_earns_nothing() {
    let draft = "maybe <answer>a+2 x+5</answer> but";
    for mark in [
        "<|channel>thought\n",
        "<|START_THINKING|>",
        "◁think▷",
        "<|ponder|>",
        "<｜ponder｜>",
        "<|ponder>",
        "<|channel|>commentary",
        "<|ponder|><think></think>",
        "<reasoning>",
        "<acme:muse>",
        "[REASONING]",
        " analysis",
    ] {
        assert_statuses(BOARD, Status::Unreadable, &[&format!("{mark}{draft}")]);
    }
    assert_statuses(
        BOARD,
        Status::Optimal,
        &[
            "<|channel>thought\nx+5?<channel|>a+2 x+5<turn|>",
            "<|START_THINKING|>x+5?<|END_THINKING|><|START_RESPONSE|>a+2 x+5<|END_RESPONSE|>",
            "<think>x+5?<|ponder|></think>a+2 x+5<end_of_turn>",
            "<reasoning>x+5?</reasoning><answer>a+2 x+5</answer>",
            "<answer>a+2 x+5</answer><reasoning>It wins.</reasoning>",
            "Write <name><distance>.<br>[NOTE] <answer>a+2 x+5</answer><|ponder|>",
        ],
    );
}

#[test]
fn an_answer_is_read_whole_or_not_at_all() {
    assert_statuses(
        BOARD,
        Status::Illegal,
        &["\\boxed{a+2 x+5}\nAnswer: x+5", "1. Move a right 2\n2. Move x right 5", "a↓2 x←5"],
    );
    assert_statuses(
        BOARD,
        Status::Unreadable,
        &[
            "<think>Answer: a+2 x+5</think>",
            "[THINK]\\boxed{a+2 x+5}",
            "analysisSo <answer>a+2 x+5</answer>",
            "<answer>a+2\nwho knows\nx+5</answer>",
            "a+2 x+5 <answer></answer>",
            "<answer>a+2 x+5",
            "\\boxed{a+2 x+5",
            "a+2 x+5 or x+5",
            "Let me try a+2",
            "Answer: a+2 x+5 in 2 moves",
            "1. a+1 (a down 1)\n2. x+5",
            "1. Clear the way\n2. x+5",
            "| a | +2 |\n| x | +5 |",
            "<answer>a+2 x+5.5</answer>",
            "<answer>~~a+2~~ x+5</answer>",
            "[{\"car\": \"a\", \"distance\": 2, \"legal\": false}]",
        ],
    );
    assert_statuses("xx.#...\n.......", Status::Unfinished, &["", " \n"]);
    assert_statuses(
        "xx.#...\n.......",
        Status::Unreadable,
        &[
            "It is not trapped.",
            "trapped?",
            "It is not possible for me to say.",
            "None",
            "null",
            "No",
            "{\"answer\": null}",
            "[\"\"]",
            "car,move",
            "x+1\ntrapped",
            "Answer: trapped\nx+1",
        ],
    );
    assert_statuses(
        MAZE,
        Status::Illegal,
        &["(0,0) (-1,0)", "(0,0) (0,0) (0,1) (1,1)", "(0,0) (0,11)"],
    );
    assert_statuses(MAZE, Status::Unreadable, &["(0,0) (0,1,1) (1,1)", "0 0 0 1 1", "(0,1) 1 1"]);
}

#[test]
fn one_unknown_character_anywhere_makes_an_optimal_answer_unreadable() {
    for scenario in PuzzleKind::ALL.iter().copied().flat_map(corpus) {
        let answer = scenario.record(1, Metric::Moves, NONE).answer.unwrap();
        let mut spellings = vec![answer.clone()];
        if matches!(scenario, Scenario::Traffic(_)) && answer != "trapped" {
            spellings.push(answer.replace(' ', "\n"));
            spellings.push(
                (1..)
                    .zip(answer.split(' '))
                    .map(|(number, step)| format!("{number}. {step}\n\n"))
                    .collect::<String>()
                    .trim_end()
                    .into(),
            );
        }
        for spelling in spellings {
            for (at, unknown) in (0..=spelling.len().min(120)).zip("÷§?%中é@=&".chars().cycle())
            {
                let damaged = format!("{}{unknown}{}", &spelling[..at], &spelling[at..]);
                let forms = [
                    ("<answer>", "</answer>"),
                    ("\\boxed{", "}"),
                    ("Answer:\n", ""),
                    ("So it goes.\n", ""),
                    ("", ""),
                ];
                for (before, after) in forms {
                    assert_eq!(
                        score(&scenario, &format!("{before}{spelling}{after}")).status,
                        Status::Optimal,
                        "{before}{spelling}"
                    );
                    let reply = format!("{before}{damaged}{after}");
                    assert_eq!(score(&scenario, &reply).status, Status::Unreadable, "{reply}");
                }
            }
        }
    }
}

/// Each board is drawn under many letterings, with both marks for space.
#[test]
fn a_line_and_a_grid_of_the_same_marks_give_one_answer_or_a_refusal() {
    let distance =
        |text: &str| Some(text.parse::<Position>().ok()?.distance(Metric::Moves, NONE).unwrap());
    let mut compared = 0;
    for (index, scenario) in corpus(PuzzleKind::Traffic).iter().enumerate() {
        let Scenario::Traffic(board) = scenario else { unreachable!() };
        let squares = board.to_text(Format::Grid).unwrap().replace('\n', "");
        for letters in [
            "AxBCDEFGHI",
            "ABxcdefghi",
            "AbxCDEFGHI",
            "RxBCDEFGHI",
            "XBxCDEFGHI",
            "xABCDEFGHI",
            "xbAcdefghi",
            "rxbcdefghi",
            "aBxCDEFGHI",
        ] {
            let space = if index % 2 == 0 { '.' } else { 'o' };
            let mark = |square| {
                "xabcdefghi".find(square).map_or(space, |at| char::from(letters.as_bytes()[at]))
            };
            let line: String = squares.chars().map(mark).collect();
            let grid: String = (0..6).map(|row| format!("{}\n", &line[6 * row..][..6])).collect();
            if let Some((as_line, as_grid)) = distance(&line).zip(distance(&grid)) {
                assert_eq!(as_line, as_grid, "{grid}");
                compared += 1;
            }
        }
    }
    assert!(compared > 150, "{compared}");
    assert_eq!(distance("bb.......x..AA.x...................."), None);
    assert_eq!(distance("bboooooooxooAAoxoooooooooooooooooooo"), Some(None));
}

#[test]
fn credit_falls_from_optimal_over_longer_and_progress_to_nothing() {
    let maze = Solver::new().parse(MAZE).unwrap();
    let replies = [
        "(0,1) (1,1)",
        "(1,0) (0,0) (0,1) (1,1)",
        "(0,1)",
        "(0,1) (0,2)",
        "(1,0)",
        "It can be travelled",
        "?",
    ];
    assert_eq!(
        replies.map(|reply| score(&maze, reply).credit()),
        [1.0, 0.75, 0.25, 0.25, 0.0, 0.0, 0.0]
    );
}

fn corpus(puzzle: PuzzleKind) -> Vec<Scenario> {
    let solver = Solver::new();
    let mut scenarios = Vec::new();
    for is_solvable in [true, false] {
        let mut text = Vec::new();
        solver.generate(&Corpus::new(puzzle, 4, 40).solvable(is_solvable), &mut text).unwrap();
        let collect = |_, scenario| {
            scenarios.push(scenario);
            ControlFlow::Continue(())
        };
        solver.read(Input::from_bytes("corpus", text), collect).unwrap();
    }
    scenarios
}

#[test]
fn a_record_has_an_answer_that_scores_one_and_a_prompt_that_scores_nothing() {
    for scenario in
        [PuzzleKind::Traffic, PuzzleKind::Mari, PuzzleKind::Maze].into_iter().flat_map(corpus)
    {
        let record = scenario.record(1, Metric::Moves, NONE);
        let answer = record.answer.unwrap();
        for reply in [
            answer.clone(),
            format!("Let me see.\n<answer>{answer}</answer>"),
            format!("Answer: {answer}"),
        ] {
            let found = score(&scenario, &reply);
            assert_eq!(
                (found.status, found.optimum),
                (Status::Optimal, record.depth),
                "{reply}\n{}",
                record.text
            );
        }
        assert_eq!(score(&scenario, &record.prompt).credit(), 0.0, "{}", record.prompt);
        assert_eq!(
            Solver::new().parse(&record.text).unwrap().record(1, Metric::Moves, NONE).prompt,
            record.prompt
        );
    }
}

/// The command writes its rows by a faster way than the library's records take.
#[test]
fn the_rows_of_the_command_are_the_records_of_the_library() {
    let folder = tempfile::tempdir().unwrap();
    let boards = Corpus::new(PuzzleKind::Traffic, 2, 300);
    let others = [PuzzleKind::Mari, PuzzleKind::Maze].map(|puzzle| Corpus::new(puzzle, 2, 40));
    let kinds = [
        boards.clone().size(Size::Vehicles, 1..=18),
        boards.clone().size(Size::Walls, 0..=2),
        boards.board_size(7, 8),
    ];
    for corpus in kinds.into_iter().chain(others) {
        let path = folder.path().join("corpus");
        Solver::new().generate(&corpus, std::fs::File::create(&path).unwrap()).unwrap();
        let mut records = Vec::new();
        let collect = |number, scenario: Scenario| {
            scenario.record(number, Metric::Moves, NONE).write_json(&mut records);
            ControlFlow::Continue(())
        };
        Solver::new().read(Input::open(&path).unwrap(), collect).unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_throughway"));
        let rows = command.args(["solve", "--format=dataset"]).arg(&path).output().unwrap().stdout;
        // Two optimal answers may differ.
        let without_answer = |row: &str| {
            let mut row: serde_json::Value = serde_json::from_str(row).unwrap();
            row["answer"].take();
            row.to_string()
        };
        let [rows, records] = [rows, records].map(|text| {
            String::from_utf8(text).unwrap().lines().map(without_answer).collect::<Vec<_>>()
        });
        assert!(rows == records && rows.len() >= 40, "{corpus:?}");
    }
}

#[test]
fn a_prompt_states_only_the_house_rules_that_can_come_up() {
    let prompt = |instructions| {
        RoomInPlay::from(ROOM.replace("p2 tl p1", instructions).parse::<Room>().unwrap()).prompt()
    };
    assert!(prompt("x2 x2 p1").contains("four times") && !prompt("x2 p1").contains("four times"));
    assert!(prompt("nop bk").contains("even behind") && !prompt("nop p1").contains("bk"));
}

/// Users store these names.
#[test]
fn groups_are_pinned_and_shared_by_mirror_images_and_reorderings() {
    let room = |text: &str| text.parse::<Room>().unwrap().group();
    let maze = |text: &str| text.parse::<Maze>().unwrap().group();
    assert_eq!(
        [room(ROOM), maze(MAZE), BOARD.parse::<Position>().unwrap().fleet()],
        ["room-06879a60d6b877b8", "maze-ff977797bd030b5c", "4x7-5f4463678f34a747"]
    );
    assert_eq!(room(ROOM), room(" p1 p2 tr\n#####\n#####\n#####\n#####\n#####\n#####\nE...3\n"));
    assert_ne!(room(ROOM), room(&ROOM.replace("1...E", ".1..E")));
    assert_eq!(maze(MAZE), maze("2\n9 0 8 1\n8 0 9 0\n9 1 8 1\n9 0 9 1\n-1\n"));
    assert_ne!(maze(MAZE), maze(&MAZE.replace("0 0 1 0\n", "")));
}

#[test]
fn long_hostile_replies_are_scored() {
    let scenarios = [BOARD, ROOM, MAZE].map(|text| Solver::new().parse(text).unwrap());
    for piece in [
        "<answer>",
        "<think>",
        "\\boxed{",
        "```",
        "answer:",
        "*:",
        " :",
        "(",
        "[",
        "a ",
        "1 ",
        "p1 (",
        "\n",
        "é-",
        "'",
        "<|",
        "<reason>",
        "\\boxed{1} ",
        "a+1 a-1 x ",
        "\n\n- ",
    ] {
        let reply = piece.repeat(50_000);
        assert!(scenarios.iter().all(|scenario| score(scenario, &reply).credit() < 1.0), "{piece}");
    }
}
