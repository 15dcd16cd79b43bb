//! Scoring replies and posing scenarios, through the library's public interface.

use std::ops::ControlFlow;

use throughway::mari::{Room, RoomInPlay};
use throughway::maze::Maze;
use throughway::traffic::Position;
use throughway::{Corpus, Input, Limits, Metric, PuzzleKind, Scenario, Score, Solver, Status};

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
        .filter(|(_, it)| it.status != status)
        .collect();
    assert!(wrong.is_empty(), "expected {status:?}: {wrong:#?}");
}

#[test]
fn a_right_answer_is_found_however_it_is_written() {
    assert_statuses(
        BOARD,
        Status::Optimal,
        &[
            "I would say a+2 x+5.",
            "**Final Answer:** `a+2`, `x+5`",
            "**Answer**:\n\na+2\nx+5\n\nThis takes 2 moves.",
            "ANSWER: a+2 x+5 (2 moves)",
            "Answer: a+2, x+5, which is the shortest.",
            "The moves are: a+2\nx+5",
            "x+5 fails.\n\n1. **a+2** (move a down 2)\n\n2. **x+5** – slide x right 5",
            "Step 1: Slide car a down two squares to clear the way\nStep 2: Move the red car x 5 spaces to the right",
            "* aD2\n* xR5",
            "1) a +2 2) x +5",
            "$$\\boxed{\\text{a+2} \\rightarrow \\text{x+5}}$$",
            "```json\n{\n \"moves\": [\n  {\"distance\": 2, \"car\": \"a\"},\n  {\"distance\": 5, \"car\": \"x\"}\n ]\n}\n```",
            "```csv\ncar,move\na,2\nx,5\n```",
            "<answer>\n```\na+2 x+5\n```\n</answer>",
            "<answer>a+2 x+5",
            "so <answer>x+5</answer></think>a+2 x+5",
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
            "1. [p1]\n2. [p1, p2] (now on the exit)",
        ],
    );
    assert_statuses(
        MAZE,
        Status::Optimal,
        &[
            "0 0\n0 1\n1 1",
            "1. (0, 0)\n2. (0, 1)\n3. (1, 1)",
            "Go (0,1) → (1,1)",
            "{\"route\": [[0,0],[0,1],[1,1]]}",
        ],
    );
    assert_statuses(
        "2\n0 0 1 1\n-1\n",
        Status::Optimal,
        &["It can't be travelled.", "There is no route.", "[]", "Answer: No"],
    );
}

#[test]
fn only_the_final_answer_counts() {
    assert_statuses(
        BOARD,
        Status::Illegal,
        &[
            "Either\na+2 x+5\n\nx+5",
            "a+2 x+5 or x+5",
            "\\boxed{a+2 x+5}\nAnswer: x+5",
            "1. Move a right 2\n2. Move x right 5",
        ],
    );
    assert_statuses(
        BOARD,
        Status::Unreadable,
        &[
            "<think>Answer: a+2 x+5</think>",
            "<answer>a+2\nwho knows\nx+5</answer>",
            "a+2 x+5 <answer></answer>",
        ],
    );
    assert_statuses("xx.#...\n.......", Status::Unfinished, &["", " \n"]);
    assert_statuses(
        "xx.#...\n.......",
        Status::Unreadable,
        &["It is not trapped.", "Is it trapped?", "I wonder whether it is trapped"],
    );
    assert_statuses(MAZE, Status::Illegal, &["(0,0) (-1,0)", "(0,0) (0,0) (0,1) (1,1)", "(0,0) (0,11)"]);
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
    assert_eq!(replies.map(|reply| score(&maze, reply).credit()), [1.0, 0.75, 0.25, 0.25, 0.0, 0.0, 0.0]);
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
    for scenario in [PuzzleKind::Traffic, PuzzleKind::Mari, PuzzleKind::Maze].into_iter().flat_map(corpus) {
        let record = scenario.record(1, Metric::Moves, NONE);
        let answer = record.answer.unwrap();
        for reply in
            [answer.clone(), format!("Let me see.\n<answer>{answer}</answer>"), format!("Answer: {answer}")]
        {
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
        "<answer>", "<think>", "\\boxed{", "```", "answer:", "*:", " :", "(", "[", "a ", "1 ", "p1 (", "\n",
        "é-", "'",
    ] {
        let reply = piece.repeat(50_000);
        assert!(scenarios.iter().all(|scenario| score(scenario, &reply).credit() < 1.0), "{piece}");
    }
}
