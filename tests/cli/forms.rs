//! Input as people have it: what is read without comment, and what with a warning.

use std::io::Write;

use crate::support::{PUZZLES, Scratch, sample, without_terminator};

type Respelling = fn(&str) -> String;

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn is_grid_row(line: &str) -> bool {
    line.len() >= 5 && !line.contains(' ')
}

const RESPELLINGS: [(&str, Respelling); 12] = [
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("CR", |text| text.replace('\n', "\r")),
    ("mixed", |text| {
        text.lines()
            .zip(["\n", "\r\n", "\r"].iter().cycle())
            .map(|(line, end)| format!("{line}{end}"))
            .collect()
    }),
    ("blank lines", |text| text.replace('\n', "\n \t\n\n")),
    ("trailing", |text| text.replace('\n', " \t\n")),
    ("upper case", str::to_uppercase),
    ("lower case", str::to_lowercase),
    ("tabs", |text| text.replace(' ', "\t")),
    ("no-break spaces", |text| text.replace(' ', "\u{a0} ")),
    ("commas", |text| text.replace(' ', ", ")),
    ("indented rows", |text| {
        each_line(text, |line| format!("{}{line}", if is_grid_row(line) { "   " } else { "" }))
    }),
    ("spaced rows", |text| {
        each_line(text, |line| {
            if is_grid_row(line) {
                line.chars().flat_map(|tile| [tile, ' ']).collect()
            } else {
                line.into()
            }
        })
    }),
];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

#[test]
fn respelled_text_gives_the_clean_answers_alone_and_deep_in_a_file() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        let (clean, answers) = sample(puzzle);
        let (bulk, _) = scratch.bulk(puzzle);
        let deep = |middle: &str| format!("{bulk}{middle}{clean}");
        scratch.write("deep", deep(without_terminator(&clean)));
        let deep_answers = scratch.ok("throughway solve deep");
        for (name, respell) in RESPELLINGS {
            let ran = scratch.solve(respell(&clean), "");
            assert_eq!(
                (ran.stdout, ran.stderr),
                (answers.clone(), String::new()),
                "{puzzle}, {name}"
            );
            scratch.write("deep", deep(&respell(without_terminator(&clean))));
            assert!(scratch.ok("throughway solve -j 2 deep") == deep_answers, "{puzzle}, {name}");
        }
        scratch.write("deep", deep(&format!("\u{feff}{}", without_terminator(&clean))));
        assert!(
            scratch.ok("throughway solve deep") == deep_answers,
            "{puzzle}, a byte-order mark where files were joined"
        );
    }
}

#[test]
#[ignore = "it takes long"]
fn encodings_archives_and_padding_are_undone() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        for text in [sample(puzzle).0, scratch.bulk(puzzle).0 + &sample(puzzle).0] {
            scratch.write("clean", &text);
            let answers = scratch.ok("throughway solve clean");
            let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
                text.encode_utf16().flat_map(order).collect::<Vec<_>>()
            };
            let bytes = text.as_bytes();
            let marked = format!("\u{feff}{text}");
            let (front, back) = bytes.split_at(bytes.len() / 2);
            let forms = [
                marked.as_bytes().to_vec(),
                text.trim_end().into(),
                [text.trim_end().as_bytes(), b"\x1a"].concat(),
                [bytes, b"\x1a\r\n", &[0; 100_000]].concat(),
                utf16(&marked, u16::to_le_bytes),
                utf16(&marked, u16::to_be_bytes),
                utf16(&text, u16::to_le_bytes),
                [gzip(front), gzip(back), vec![0; 512]].concat(),
                [zstd(front), zstd(back)].concat(),
                gzip(&utf16(&marked, u16::to_le_bytes)),
            ];
            for (index, form) in forms.into_iter().enumerate() {
                scratch.write("in", form);
                assert!(
                    scratch.ok("throughway solve in; cat in | throughway solve -j 1")
                        == answers.repeat(2),
                    "{puzzle}, form {index}"
                );
            }
        }
    }
}

#[test]
fn a_cut_off_archive_is_never_a_success() {
    let scratch = Scratch::new();
    for text in [scratch.bulk("mari").0, sample("maze").0, sample("traffic").0 + "more text\n"] {
        for archive in [gzip(text.as_bytes()), zstd(text.as_bytes())] {
            for length in [10, archive.len() / 2, archive.len() - 1] {
                scratch.solve(&archive[..length], "").exits(2).says("archive is cut off");
            }
        }
    }
}

#[test]
fn bare_grids_and_one_line_boards_are_read() {
    let scratch = Scratch::new();
    let counted = scratch.bulk("traffic").0;
    let answers = scratch.solve(counted.clone() + "0\n", "").stdout;
    assert_eq!(answers.lines().count(), 4000);
    let grids: Vec<Vec<&str>> =
        counted.lines().collect::<Vec<_>>().chunks(7).map(|lines| lines[1..].to_vec()).collect();
    let one_line =
        |rows: &Vec<&str>| rows.concat().replace('a', "z").replace('x', "a").to_uppercase();
    for text in [
        grids.iter().map(|rows| rows.join("\n") + "\n").collect::<String>(),
        grids.iter().map(|rows| rows.join("\r\n").to_uppercase() + "\r\n\r\n").collect(),
        grids.iter().map(|rows| one_line(rows) + "\n").collect(),
        grids.iter().map(|rows| format!("99 {} 7\n", one_line(rows).replace('.', "o"))).collect(),
    ] {
        let ran = scratch.solve(text, "").exits(0);
        assert!(ran.stdout == answers && ran.stderr.is_empty());
    }
    let walls =
        "ooxooo ooBooo AABooo ooxooo oooooo oooooo\nooxooo ooBooo AABooo oooooo oooooo oooooo\n"
            .replace(' ', "");
    assert_eq!(
        scratch.solve(walls, "").stdout,
        "You are trapped in scenario #1.\nScenario #2 requires 2 moves.\n"
    );
    let both_cases = "..a.A.\nxxa.A.\n......\n......\n......\n......\n";
    assert_eq!(scratch.solve(both_cases, "").stdout, "Scenario #1 requires 3 moves.\n");
}

#[test]
fn every_spelling_of_the_maze_terminator_is_read() {
    let scratch = Scratch::new();
    let (text, answers) = sample("maze");
    for spelling in ["?", "?1", "\u{2013}1", "\u{2212}1"] {
        assert_eq!(scratch.solve(text.replace("-1", spelling), "").exits(0).stdout, answers);
    }
}

#[test]
fn a_heading_is_a_warning_but_a_damaged_first_line_is_an_error() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        let (text, answers) = sample(puzzle);
        for heading in
            ["Sample Input", "Sample", "Input:\n------", "# test 1", "Example 1.", "样例输入"]
        {
            assert_eq!(
                scratch
                    .solve(format!("{heading}\n{text}"), "")
                    .exits(0)
                    .says("in:1:1: warning")
                    .stdout,
                answers
            );
        }
        let damaged = format!("seven\n{}", text.split_once('\n').unwrap().1);
        assert_eq!(
            scratch.solve(damaged, "").exits(2).says("in:1:1: error: scenario 1").stdout,
            ""
        );
    }
    let grid = "xx....\n".to_owned() + &"......\n".repeat(5);
    assert_eq!(
        scratch.solve(format!("Puzzle\n{grid}"), "").exits(0).says("in:1:1: warning").stdout,
        "Scenario #1 requires 1 moves.\n"
    );
    scratch.solve(format!("aabbc\n{}", &grid[..35]), "").exits(2).says("in:1:6: error");
}

#[test]
#[ignore = "it takes long"]
fn the_final_zero_is_remarked_on_and_nothing_after_it_is_answered() {
    let scratch = Scratch::new();
    for puzzle in ["traffic", "maze"] {
        let bulk = scratch.bulk(puzzle).0;
        let lines = bulk.lines().count();
        let answers = scratch.solve(format!("{bulk}0\n"), "").stdout;
        assert!(
            scratch.solve(&bulk, "").exits(0).says(&format!("in:{lines}:")).says("final 0").stdout
                == answers
        );
        let ran = scratch
            .solve(format!("{bulk}0\n\n{bulk}garbage\n{bulk}"), "")
            .exits(2)
            .says(&format!("in:{}:1: error", lines + 3));
        assert!(ran.stdout == answers && ran.stderr.matches("in:").count() == 1);
    }
    assert_eq!(scratch.ok("echo 0 | throughway solve"), "");
    scratch.run("(cat data/maze.in; yes) | throughway solve").exits(0).says("after the final 0");
}

#[test]
fn warnings_come_in_order_a_few_of_a_kind_and_then_a_count() {
    let scratch = Scratch::new();
    let miscounted = "3\nxx....\n".to_owned() + &"......\n".repeat(5);
    for (puzzle, odd, line, answer) in [
        ("traffic", &*miscounted, 1, "requires 1 moves.\n"),
        ("maze", "1\n0 5\n0 5\n-1\n", 3, "can be travelled\n"),
    ] {
        let bulk = scratch.bulk(puzzle).0;
        let ran =
            scratch.solve(format!("{bulk}{}0\n", odd.repeat(40)), "").exits(0).says("35 more");
        let named: Vec<usize> =
            ran.stderr.lines().filter_map(|line| line.split(':').nth(1)?.parse().ok()).collect();
        assert_eq!(
            named,
            (0..5)
                .map(|index| bulk.lines().count() + line + index * odd.lines().count())
                .collect::<Vec<_>>()
        );
        assert!(ran.stdout.ends_with(answer));
    }
}
