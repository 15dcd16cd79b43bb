//! The answers themselves.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{PUZZLES, Scratch, finish, room, sample};

#[test]
fn the_samples_give_their_answers_from_a_file_and_from_standard_input() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        for way in [
            "solve F",
            "solve < F",
            "solve - < F",
            "solve --no-mmap F",
            &format!("solve --puzzle {puzzle} F"),
        ] {
            assert_eq!(
                scratch
                    .ok(&format!("throughway {}", way.replace('F', &format!("data/{puzzle}.in")))),
                sample(puzzle).1
            );
        }
    }
    scratch.run("throughway solve --puzzle maze data/traffic.in").exits(2).says("traffic.in:2:1");
}

#[test]
fn an_independent_solution_agrees_on_every_profile() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        for (profile, count) in [("random", 100), ("edge", 100), ("hard", 8), ("adversarial", 5)] {
            scratch.ok(&format!(
                "throughway gen {puzzle} --seed 3 --count {count} --profile {profile} -o in \
                 --answers answers"
            ));
            let expected = scratch.ok(&format!("contestant {puzzle} < in"));
            assert!(expected.lines().count() >= count, "{puzzle} {profile}");
            assert_eq!(scratch.ok("throughway solve in"), expected, "{puzzle} {profile}");
            assert_eq!(scratch.read("answers"), expected);
        }
    }
}

#[test]
fn threads_and_chunk_sizes_never_change_the_output() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        scratch.write("in", scratch.bulk(puzzle).0 + if puzzle == "mari" { "" } else { "0\n" });
        let serial = scratch.ok("throughway solve -j 1 --chunk-bytes 4000000 in");
        assert!(serial.lines().count() >= 900);
        for (threads, bytes) in [(1, 1), (2, 1), (7, 1), (2, 333), (7, 5000)] {
            assert!(
                scratch.ok(&format!("throughway solve -j {threads} --chunk-bytes {bytes} in"))
                    == serial
            );
        }
    }
}

#[test]
fn the_house_rules_hold() {
    let scratch = Scratch::new();
    for (instructions, rows, expected) in [
        // Each run of a doubled instruction can pick up the key, but `p2` passes over it.
        ("x2 p1", "1kE..", "x2 p1\n"),
        (" p2", "1kE..", "No solution.\n"),
        ("p1 x2 x2", "1...E", "No solution.\n"),
        ("x2 x2 p1", "1.E..", "x2 p1\n"),
        // `nop` stays last, and lets the set run once more.
        (" p1 nop", "1.E..", "p1\np1 nop\n"),
        (" p1 nop nop", "1..E.", "No solution.\n"),
        // A `uk` that finds no door can still hide behind a `bk`.
        (" p1 uk", "1kE..", "No solution.\n"),
        (" p1 uk bk", "1k.E.", "p1\np1 bk\np1 bk uk\n"),
        // A gear is never pushed on to the exit.
        (" p1 p1", "1G.E.", "No solution.\n"),
        // Of two solutions with as many sets, the text that sorts first wins.
        (" p1 tr nop bk", "1.E..", "p1\np1 bk\n"),
    ] {
        assert_eq!(
            scratch.solve(room(instructions, rows), "").exits(0).stdout,
            expected,
            "{instructions}"
        );
    }
}

#[test]
fn stats_go_to_standard_error() {
    let ran = Scratch::new().run("throughway solve --stats data/traffic.in").exits(0);
    assert_eq!(ran.stdout, sample("traffic").1);
    ran.says("scenarios: 4 in").says("scenarios/s").says("MB/s").says("states expanded: ");
}

#[test]
fn answers_leave_a_pipe_before_its_input_ends() {
    let scratch = Scratch::new();
    for threads in [1, 2] {
        let mut command = scratch.command(&format!("throughway solve -j {threads}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all("1\n0 1\n0 1\n-1\n".repeat(5).as_bytes()).unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "Maze #1 can be travelled");
        input.write_all(b"0\n").unwrap();
        drop(input);
        assert_eq!(lines.count(), 4);
        assert!(finish(child).status.success());
    }
}

#[test]
fn a_giant_maze_is_joined_across_chunks() {
    let scratch = Scratch::new();
    for (flag, expected) in [
        ("--solvable", "Maze #1 can be travelled\n"),
        ("--unsolvable", "Maze #1 cannot be travelled\n"),
    ] {
        scratch.ok(&format!(
            "throughway gen maze --seed 1 --profile hard --dimensions 6 --paths 600000 {flag} -o in"
        ));
        assert_eq!(
            scratch.ok("throughway solve -j 4 in; cat in | throughway solve -j 1"),
            expected.repeat(2)
        );
    }
}
