//! Seeded damage to valid inputs. However a text is read and cut, the result must be that of one
//! serial pass.

use std::ops::ControlFlow;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use throughway::internals::{by_lines_only, corpus, with_chunks};
use throughway::traffic::Format;
use throughway::{Input, PuzzleKind, Scenario, Solver};

const FRAGMENTS: [&[u8]; 22] = [
    b"\n",
    b"\n\n",
    b"\r",
    b"\r\n",
    b" ",
    b",",
    b"0",
    b"1",
    b"9",
    b"\n0\n",
    b"\n1\n",
    b"\n2\n",
    b"\n-1\n",
    b"?",
    b"x",
    b".",
    b"#",
    b" p1",
    b"\0",
    b"\x1a",
    b"\xc2\xa0",
    b"\xef\xbb\xbf",
];

/// The output, and everything said.
fn outcome(solver: &Solver, input: Input) -> (String, Vec<String>) {
    let (sender, received) = std::sync::mpsc::channel();
    let mut output = Vec::new();
    let ending = solver
        .clone()
        .on_warning(move |message| sender.send(message.to_string()).unwrap())
        .solve(input, &mut output);
    let mut said: Vec<_> = received.try_iter().collect();
    assert!(!matches!(ending, Err(throughway::Error::Worker(_))), "a panic");
    said.push(ending.map_or_else(
        |error| error.to_string(),
        |summary| format!("{:?}", (summary.scenarios(), summary.failed(), summary.warnings())),
    ));
    (String::from_utf8(output).unwrap(), said)
}

/// Hands out a few bytes a read, as a slow pipe does.
struct Trickle(std::io::Cursor<Vec<u8>>);

impl std::io::Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let most = buffer.len().min(1 + self.0.position() as usize % 13);
        self.0.read(&mut buffer[..most])
    }
}

fn damaged(mut text: Vec<u8>, below: &mut impl FnMut(usize) -> usize) -> Vec<u8> {
    for _ in 0..below(5) {
        let at = below(text.len() + 1);
        let line_start = |from: usize| {
            text[..from.min(text.len())]
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(0, |end| end + 1)
        };
        let bytes = at..text.len().min(at + below(3));
        let lines = line_start(at)..line_start(at + below(30));
        match below(9) {
            0 => text.truncate(at),
            1 | 2 => drop(text.drain(lines)),
            3 => drop(text.splice(lines.start..lines.start, text[lines].to_vec())),
            4 => drop(text.drain(bytes)),
            _ => drop(text.splice(bytes, FRAGMENTS[below(FRAGMENTS.len())].iter().copied())),
        }
    }
    text
}

/// A corpus in each format.
fn originals(count: u64) -> Vec<Vec<u8>> {
    let counted = String::from_utf8(corpus(PuzzleKind::Traffic, false, Some(5), count)).unwrap();
    let lines: Vec<_> = counted.lines().collect();
    let boards = |format: fn(&[&str]) -> String| {
        lines.chunks_exact(7).map(|board| format(&board[1..])).collect::<String>().into_bytes()
    };
    vec![
        boards(|rows| rows.join("\n") + "\n"),
        boards(|rows| rows.join("\n") + "\n\n"),
        boards(|rows| format!("1 {}\n", rows.concat().replace('x', "A").replace('a', "Z"))),
        counted.clone().into_bytes(),
        counted.replace('\n', "\r\n").into_bytes(),
        corpus(PuzzleKind::Mari, false, Some(3), count),
        corpus(PuzzleKind::Maze, false, Some(5), count),
        "1\n0 2\n0 1\n1 2\n-1\n2\n0 0 1 1\n0 0 0 1\n5 5 0 1\n0 1 1 1\n-1\n"
            .repeat(count as usize)
            .into_bytes(),
    ]
}

/// A corpus in each format of larger boards.
fn large_originals(count: u64) -> Vec<Vec<u8>> {
    let six = "....a.\nxx..a.\n......\n......\n......\n......\n\n";
    let boards = [
        "....a..\nxx..a..\n.......\n.bb..#.\n\n",
        &format!("{six}....a\nxx..a\n.....\n.....\n\n"),
        "1 oooBAAoBoooooooo 0\nooooBoAAooBooooooooooooooooooooooooo\n",
        "4 4\n1\n K\nAA..\n....\n.P..\n.P..\n3 4\n1\n ....\nKA.PP\n A...\n",
        "car,orientation,col,row,length\nX,H,1,2,2\nAB,V,4,1,2\n",
        "Jam\n4\n1 0 v 2\n0 3 h 2\n.\n",
    ];
    boards.iter().map(|text| text.repeat(count as usize).into_bytes()).collect()
}

fn rounds(quick: u32) -> u32 {
    quick * std::env::var("THROUGHWAY_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

#[test]
fn every_chunk_size_and_thread_count_gives_the_serial_result() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    let solvers = [1, 2, 7].map(|threads| Solver::new().threads(threads));
    for original in [originals(6), large_originals(5)].concat() {
        for _ in 0..rounds(250) {
            let text = damaged(original.clone(), &mut below);
            let keep_going = below(2) == 0;
            let strict = below(4) == 0;
            let cutting = |solver: &Solver, bytes| {
                with_chunks(solver.clone().keep_going(keep_going), bytes, strict)
            };
            let whole = || {
                // A random name could look like a size, which a CSV would take.
                let folder = tempfile::tempdir().unwrap();
                let file = folder.path().join("in");
                std::fs::write(&file, &text).unwrap();
                let (output, said) =
                    outcome(&cutting(&solvers[0], 1 << 20), Input::open(&file).unwrap());
                (
                    output,
                    said.iter()
                        .map(|message| message.replace(file.to_str().unwrap(), "in"))
                        .collect::<Vec<_>>(),
                )
            };
            let serial = whole();
            let shown = text.escape_ascii();
            for (solver, bytes) in solvers.iter().zip([1, 1 + below(2) * below(60), 1 + below(200)])
            {
                assert_eq!(
                    outcome(&cutting(solver, bytes), Input::from_bytes("in", text.clone())),
                    serial,
                    "{bytes} bytes: {shown}"
                );
            }
            let trickle = Input::from_reader("in", Trickle(std::io::Cursor::new(text.clone())));
            assert_eq!(
                outcome(&cutting(&solvers[0], 1 << 20), trickle),
                serial,
                "trickled: {shown}"
            );
        }
    }
}

/// The scenarios of a text, and everything said about it.
fn read(solver: &Solver, text: &[u8]) -> (Vec<Scenario>, Vec<String>) {
    let (sender, received) = std::sync::mpsc::channel();
    let solver = solver.clone().on_warning(move |said| sender.send(said.to_string()).unwrap());
    let mut scenarios = Vec::new();
    let ending = solver.read(Input::from_bytes("in", text), |_, scenario| {
        scenarios.push(scenario);
        ControlFlow::Continue(())
    });
    let error = ending.err().map(|error| error.to_string());
    (scenarios, received.try_iter().chain(error).collect())
}

/// A text as each of several programs would print it.
fn spellings(text: &[u8]) -> Vec<Vec<u8>> {
    let text = str::from_utf8(text).unwrap();
    let spaced_row = |line: &str| {
        let is_row = line.len() == 6 && !line.contains(' ');
        let squares: Vec<_> = line.chars().map(String::from).collect();
        if is_row { squares.join(" ") + " \n" } else { format!("{line}\n") }
    };
    let respelled = [
        text.into(),
        text.replace('\n', " \n"),
        text.replace('\n', "\t \r\n"),
        text.replace('\n', "      \r\n"),
        text.replace(' ', "\t"),
        text.replace(' ', ","),
        text.replace("\n5\n", "\n\n5\n"),
        text.lines().map(spaced_row).collect(),
    ];
    respelled.map(String::into_bytes).into()
}

fn originals_of_every_format(count: u64) -> Vec<Vec<u8>> {
    let (boards, _) = read(&Solver::new(), &corpus(PuzzleKind::Traffic, false, None, count));
    let written = |&format: &Format| {
        let text = |board: &Scenario| match board {
            Scenario::Traffic(board) => board.to_text(format).unwrap(),
            _ => unreachable!(),
        };
        boards.iter().map(text).collect::<String>().into_bytes()
    };
    let written = Format::ALL.iter().map(written).collect();
    [originals(count), large_originals(count), written].concat()
}

#[test]
fn the_fast_paths_read_and_say_what_reading_by_lines_does() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    let mut scenarios = 0;
    for original in originals_of_every_format(5).iter().flat_map(|text| spellings(text)) {
        for _ in 0..rounds(60) {
            let text = damaged(original.clone(), &mut below);
            let solver = Solver::new().threads(1).keep_going(true);
            let strict = below(4) == 0;
            let plain = read(&by_lines_only(with_chunks(solver.clone(), 1 << 20, strict)), &text);
            for bytes in [1 << 20, 1 + below(200)] {
                let fast = read(&with_chunks(solver.clone(), bytes, strict), &text);
                assert_eq!(fast, plain, "{bytes} bytes: {}", text.escape_ascii());
            }
            scenarios += plain.0.len();
        }
    }
    assert!(scenarios > 20_000);
}

#[test]
fn a_lone_text_is_parsed_as_the_engine_reads_it_by_lines() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    let solver = Solver::new().threads(1);
    let mut accepted = 0;
    for original in originals_of_every_format(1).iter().flat_map(|text| spellings(text)) {
        for _ in 0..rounds(60) {
            let text = String::from_utf8_lossy(&damaged(original.clone(), &mut below)).into_owned();
            let mut scenarios = Vec::new();
            let input = Input::from_bytes("<text>", text.clone());
            let ending = by_lines_only(solver.clone()).read(input, |_, scenario| {
                scenarios.push(scenario);
                ControlFlow::Continue(())
            });
            let expected =
                if ending.is_ok() && scenarios.len() == 1 { scenarios.pop() } else { None };
            assert_eq!(solver.parse(&text).ok(), expected, "{text:?}");
            accepted += usize::from(expected.is_some());
        }
    }
    assert!(accepted > 1000);
}

/// The readers of clean text look at the next line, to see that it starts a scenario and is no
/// surplus row.
#[test]
fn a_line_that_nearly_starts_a_scenario_is_read_alike_at_every_chunk_size() {
    let board = "1\n......\n......\nxx....\n......\n......\n......\n";
    let room = "p1\n.....\n.....\n.....\n.....\n.....\n..E..\n..0..\n";
    let solver = Solver::new().threads(1).keep_going(true);
    for (clean, header, row) in
        [(board, "1", "......"), (board, "10", "......"), (room, "p1", ".....")]
    {
        for (byte, place) in (0..=u8::MAX).flat_map(|byte| [(byte, 0), (byte, header.len())]) {
            let mut text = format!("{clean}{header}\n{row}\n{clean}{clean}").into_bytes();
            text.insert(clean.len() + place, byte);
            let [whole, cut] = [1 << 20, 1].map(|bytes| {
                outcome(
                    &with_chunks(solver.clone(), bytes, false),
                    Input::from_bytes("in", text.clone()),
                )
            });
            assert_eq!(whole, cut, "{}", text.escape_ascii());
        }
    }
}

#[test]
fn from_str_accepts_exactly_the_texts_in_which_the_engine_finds_one_scenario() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    let mut accepted = 0;
    for original in [originals(1), large_originals(1)].concat() {
        for round in 0..rounds(300) {
            let heading = ["", "", "Sample input\n", "nop\n", "abc...\n"][round as usize % 5];
            let text = heading.to_owned()
                + &String::from_utf8_lossy(&damaged(original.clone(), &mut below));

            for (kind, parses) in [
                (PuzzleKind::Traffic, text.parse::<throughway::traffic::Position>().is_ok()),
                (PuzzleKind::Mari, text.parse::<throughway::mari::Room>().is_ok()),
                (PuzzleKind::Maze, text.parse::<throughway::maze::Maze>().is_ok()),
            ] {
                let solved = Solver::new()
                    .threads(1)
                    .puzzle(kind)
                    .solve(Input::from_bytes("in", text.clone()), Vec::new());
                assert_eq!(
                    parses,
                    solved.is_ok_and(|summary| summary.scenarios() == 1),
                    "{text:?}"
                );
                accepted += usize::from(parses);
            }
        }
    }
    assert!(accepted > 200);
}

#[test]
fn a_mapped_file_gives_what_a_stream_does() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    let solver = Solver::new().threads(2);
    let file = tempfile::NamedTempFile::new().unwrap();
    for original in originals(1500) {
        for _ in 0..rounds(20) {
            let text = damaged(original.clone(), &mut below);
            std::fs::write(&file, &text).unwrap();
            let solver = solver.clone().keep_going(below(2) == 0);
            let streamed = outcome(&solver, Input::from_bytes(file.path().to_str().unwrap(), text));
            assert!(
                outcome(&solver, Input::open_mapped(&file).unwrap()) == streamed,
                "{:?}",
                streamed.1
            );
        }
    }
}
