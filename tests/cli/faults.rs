//! Input that is refused.

use crate::support::{Scratch, sample, without_terminator};

/// A puzzle, a damaged scenario with `/` for line ends, the line and column of the fault, and its
/// message.
const DAMAGED: &[(&str, &str, usize, usize, &str)] = &[
    (
        "traffic",
        "1/xx..../...../....../....../....../......",
        3,
        6,
        "a row of 5 squares; expected 6",
    ),
    ("traffic", "1/xx..../..#.../....../....../....../......", 3, 3, "`#`; expected a letter"),
    ("traffic", "1/xx..../....../....../....../......", 6, 7, "the grid has 5 rows; it needs 6"),
    ("traffic", "1/xx..../....../....../....../....../....../......", 8, 1, "a grid of 7 lines"),
    ("traffic", "xx..../....../....../....../....../......", 1, 1, "expected a vehicle count"),
    ("traffic", "1x/xx..../....../....../....../....../......", 1, 1, "expected a vehicle count"),
    ("traffic", "1/aa..../....../....../....../....../......", 2, 1, "no own car"),
    ("traffic", "1/.x..../.x..../....../....../....../......", 2, 2, "vertically"),
    ("traffic", "2/xx..../aa..../.a..../....../....../......", 4, 2, "out of line"),
    ("traffic", "3/xx..../aa.aa./....../....../....../......", 3, 4, "out of line"),
    ("traffic", "2/xx..../..aaaa/....../....../....../......", 3, 6, "on 4 squares"),
    ("traffic", "2/xx...a/....../....../....../....../......", 2, 6, "a single square"),
    ("traffic", "2/xx..../XX..../....../....../....../......", 3, 1, "out of line"),
    ("maze", "11/0 0/-1", 1, 1, "dimensions from 1 to 10"),
    ("maze", "2/0 0 1/-1", 2, 6, "3 numbers; expected 4"),
    ("maze", "2/0 0 1 1/0 0 0 1 1/-1", 3, 9, "5 numbers; expected 4"),
    ("maze", "2/0 0 1 1/0 0 0 1/0 10 0 9/0 0 0 1/0 x 0 0/-1", 4, 3, "`10`; expected a coordinate"),
    ("maze", "1/0 1/0 -1/-1", 3, 3, "`-1`; expected a coordinate"),
    ("maze", "1/0 1/0 \0/-1", 3, 3, "`\\0`"),
    ("maze", "3/0 0 0 0 0 1/-2", 3, 1, "or -1 to end the list"),
    ("maze", "3/0 0 0 0 0 1", 3, 2, "or -1 to end the list"),
    (
        "mari",
        " p1 p3/1E.../...../...../...../...../...../.....",
        1,
        5,
        "`p3`; expected an instruction",
    ),
    (
        "mari",
        "p1 p1 p1 p1 p1 p1 p1 p1 p1 p1 tl/1E.../...../...../...../...../...../.....",
        1,
        31,
        "11 instructions",
    ),
    ("mari", " p1/1E.../..?../...../...../...../...../.....", 3, 3, "`?`"),
    ("mari", " p1/1E.../...../...../...../...../.....", 7, 6, "the grid has 6 rows; it needs 7"),
    ("mari", " p1/1E..2/...../...../...../...../...../.....", 2, 5, "a second robot"),
    ("mari", " p1/1Ek.k/...../...../...../...../...../.....", 2, 5, "a second key"),
    ("mari", " p1/1Edrd/...../...../...../...../...../.....", 2, 3, "no door"),
    ("mari", " p1/1E.dd/r..../...../...../...../...../.....", 2, 4, "no door"),
    ("mari", " p1/1..../...../...../...../...../...../.....", 2, 1, "no exit"),
    ("mari", " p1/.E.../...../...../...../...../...../.....", 2, 1, "no robot"),
];

#[test]
fn a_fault_is_located_and_explained_after_the_answers_before_it() {
    let scratch = Scratch::new();
    for &(puzzle, damaged, line, column, message) in DAMAGED {
        let (text, answers) = sample(puzzle);
        let before = without_terminator(&text);
        let count = if puzzle == "traffic" { 4 } else { 3 };
        let input = format!("{before}{}\n{text}", damaged.replace('/', "\n"));
        let place = format!(
            "in:{}:{column}: error: scenario {}: ",
            before.lines().count() + line,
            count + 1
        );
        assert_eq!(
            scratch.solve(&input, "").exits(2).says(&place).says(message).says("^").stdout,
            answers,
            "{damaged}"
        );

        let ran = scratch.solve(&input, "--keep-going --format jsonl").exits(2).says(&place);
        let numbers: Vec<_> = ran
            .stdout
            .lines()
            .map(|line| line[12..line.find(',').unwrap()].parse::<usize>().unwrap())
            .collect();
        assert_eq!(
            numbers,
            (1..=2 * count + 1).filter(|&number| number != count + 1).collect::<Vec<_>>(),
            "{damaged}"
        );
        assert_eq!(ran.stderr.matches("error").count(), 1, "{}", ran.stderr);
    }
}

#[test]
fn a_fault_deep_in_a_file_has_the_numbers_of_the_whole_file() {
    let scratch = Scratch::new();
    for index in [0, 16, 21] {
        let (puzzle, damaged, line, column, _) = DAMAGED[index];
        let (bulk, count) = scratch.bulk(puzzle);
        let place =
            format!("in:{}:{column}: error: scenario {}:", bulk.lines().count() + line, count + 1);
        let ran = scratch
            .solve(format!("{bulk}{}\n{bulk}", damaged.replace('/', "\n")), "")
            .exits(2)
            .says(&place);
        assert!(
            ran.stdout.lines().count() >= count && ran.stdout == scratch.solve(bulk, "").stdout
        );
    }
}

#[test]
fn a_bare_grid_that_lost_a_row_does_not_shift_the_others() {
    let grid = "xx....\n".to_owned() + &"......\n".repeat(5);
    let ran = Scratch::new()
        .solve(format!("{grid}\n{}\n{grid}\n{grid}", &grid[..35]), "--keep-going")
        .exits(2)
        .says("in:12:7");
    assert_eq!(
        ran.stdout,
        [1, 3, 4].map(|number| format!("Scenario #{number} requires 1 moves.\n")).concat()
    );
}

#[test]
fn an_ambiguous_one_line_board_is_refused() {
    Scratch::new()
        .solve(format!("aa.......xx{}\n", ".".repeat(25)), "")
        .exits(2)
        .says("in:1:10")
        .says("could be a vehicle");
}

#[test]
fn what_is_no_input_at_all_is_refused_by_name() {
    let scratch = Scratch::new();
    for empty in ["", "\n \r\n", "\u{feff}", "\0\0\0\0\0"] {
        scratch.solve(empty, "").exits(2).says("in:1:1").says("an empty input");
    }
    scratch.solve("Dear reader\n", "").exits(2).says("in:1:1").says("expected Traffic Jam");
    scratch.solve("PK\x03\x04....", "").exits(2).says("a zip archive");
    scratch.run("throughway solve missing").exits(2).says("cannot read missing");
    scratch.run("throughway solve data").exits(2).says("cannot read data");
    scratch.run("throughway solve -j 0").exits(2);
}

#[test]
fn excerpts_are_short_and_harmless() {
    let ran = Scratch::new()
        .solve(format!("1\n0 1\n{}\x1b[2J\u{202e}{}\n", "0 ".repeat(2000), "y".repeat(5000)), "")
        .exits(2);
    assert!(
        ran.stderr.len() < 400 && ran.stderr.is_ascii() && !ran.stderr.contains('\x1b'),
        "{}",
        ran.stderr
    );
    ran.says("in:3:4001").says("\\u{1b}[2J");
}

#[test]
#[ignore = "it takes long"]
fn endless_garbage_on_a_pipe_ends_in_an_error() {
    let scratch = Scratch::new();
    for (source, message) in [
        ("tr '\\0' 7 < /dev/zero", "a line of more than 65536 bytes"),
        ("cat /dev/zero", "a line of more than 65536 bytes"),
        ("head -n -1 data/maze.in; tr '\\0' ' ' < /dev/zero", "a line of more than 65536 bytes"),
        ("head -n -1 data/traffic.in; yes ''", "more than 8 MiB"),
    ] {
        scratch.run(&format!("({source}) | throughway solve --keep-going")).exits(2).says(message);
    }
}
