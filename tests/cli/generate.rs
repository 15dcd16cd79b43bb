//! `gen`.

use crate::support::{PUZZLES, Scratch};

/// What a seed means is a promise: a line of this file may be added, but never changed.
#[test]
fn the_same_arguments_give_the_same_bytes_in_every_release() {
    let scratch = Scratch::new();
    let pins = [
        include_str!("pinned-corpora.txt"),
        include_str!("pinned-orders.txt"),
        include_str!("pinned-deep.txt"),
    ];
    for line in pins.into_iter().flat_map(str::lines) {
        let (checksum, arguments) = line.split_once(": ").unwrap();
        for threads in [1, 3] {
            assert_eq!(
                scratch
                    .run(&format!("throughway gen {arguments} -j {threads} | cksum"))
                    .exits(0)
                    .stdout
                    .trim(),
                checksum,
                "{arguments}"
            );
        }
    }
}

#[test]
fn every_profile_is_valid_judge_input() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        for profile in ["random", "hard", "edge", "adversarial"] {
            let script = format!(
                "throughway gen {puzzle} --seed 8 --count 60 --profile {profile} | throughway \
                 validate"
            );
            assert_eq!(scratch.ok(&script), "valid: 60 scenarios\n");
        }
    }
}

#[test]
fn a_fresh_seed_is_printed_and_repeats_the_run() {
    let scratch = Scratch::new();
    let ran = scratch.run("throughway gen maze --count 3").exits(0);
    let seed = ran.stderr.strip_prefix("seed: ").unwrap().trim();
    assert_eq!(scratch.ok(&format!("throughway gen maze --count 3 --seed {seed}")), ran.stdout);
}

#[test]
fn solvable_and_unsolvable_are_honoured() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        for profile in ["random", "edge", "adversarial"] {
            for (flag, field) in
                [("--solvable", "\"solvable\":true"), ("--unsolvable", "\"solvable\":false")]
            {
                let script = format!(
                    "throughway gen {puzzle} --seed 2 --count 20 --profile {profile} {flag} | \
                     throughway solve --format jsonl"
                );
                assert_eq!(scratch.ok(&script).matches(field).count(), 20, "{script}");
            }
        }
    }
}

#[test]
fn sizes_are_honoured() {
    let scratch = Scratch::new();
    for profile in ["random", "hard", "edge", "adversarial"] {
        let count_fitting = |arguments: &str, height: usize, fits: &dyn Fn(&[&str]) -> bool| {
            let text = scratch
                .ok(&format!("throughway gen {arguments} --seed 1 --count 10 --profile {profile}"));
            text.lines()
                .collect::<Vec<_>>()
                .chunks_exact(height)
                .filter(|lines| fits(lines))
                .count()
        };
        assert_eq!(
            count_fitting("traffic --vehicles 11..12", 7, &|board| ["11", "12"]
                .contains(&board[0])),
            10
        );
        assert_eq!(
            count_fitting("maze --dimensions 3 --paths 17", 20, &|maze| maze[0] == "3"
                && maze[19] == "-1"),
            10
        );
        assert_eq!(
            count_fitting("mari --instructions 4", 8, &|room| room[0].split_whitespace().count()
                == 4),
            10
        );
    }
    assert_eq!(
        scratch
            .ok("throughway gen mari --seed 1 --count 3 --instructions 10 | throughway validate"),
        "valid: 3 scenarios\n"
    );
}

#[test]
fn hard_boards_take_thirty_moves_and_differ() {
    let script =
        "throughway gen traffic --seed 1 --count 200 --profile hard -o in --answers answers
        awk '$4 >= 30' answers | wc -l; paste - - - - - - - < in | tr a-w o | sort -u | wc -l";
    let counts: Vec<usize> =
        Scratch::new().ok(script).split_whitespace().map(|count| count.parse().unwrap()).collect();
    assert!(counts[0] == 200 && counts[1] > 180, "{counts:?}");
}

#[test]
fn a_request_that_cannot_be_met_ends_with_a_message() {
    let scratch = Scratch::new();
    for (arguments, message) in [
        ("traffic --vehicles 1 --unsolvable", "found no scenario 1"),
        ("traffic --vehicles 3 --profile hard", "found no scenario 1"),
        ("traffic --unsolvable --profile hard", "found no scenario 1"),
        ("traffic --vehicles 19", "from 1 to 18"),
        ("maze --vehicles 3", "does not apply"),
        ("maze --answers ./out", "two outputs"),
    ] {
        scratch.run(&format!("throughway gen {arguments} --seed 1 -o out")).exits(2).says(message);
        assert!(scratch.listing().is_empty());
    }
}

#[test]
#[ignore = "it takes long"]
fn deep_boards_have_every_depth_at_any_size_in_either_metric() {
    let scratch = Scratch::new();
    for (options, reading) in [
        ("--size 8x7 --profile hard --walls 1..2 --row 2", ""),
        ("--size 7x7 --profile hard --vehicles 9..12", ""),
        ("--size 9x9 --profile hard --metric steps", "--metric steps"),
        ("--metric steps", "--metric steps"),
        ("--row 1", ""),
    ] {
        let script = format!(
            "throughway gen traffic --seed 1 --count 4 --moves 10..13 {options} | throughway solve \
             {reading}"
        );
        assert_eq!(
            scratch.ok(&format!("{script} | cut -d ' ' -f 4 | sort | xargs")),
            "10 11 12 13\n",
            "{options}"
        );
    }
    let rows = "throughway gen traffic --seed 1 --count 9 --row 5 --to csv 2>&- | grep ^X | cut -d \
        , -f 4 | uniq";
    assert_eq!(scratch.ok(rows), "5\n");
}

#[test]
fn a_time_limit_keeps_a_prefix_of_the_corpus() {
    let scratch = Scratch::new();
    let script = "throughway gen traffic --seed 1 --size 7x7 --profile hard --moves 6";
    for attempt in 1.. {
        scratch
            .run(&format!("{script} --count 100000000 --time-limit {}ms -o part", 300 * attempt))
            .exits(2)
            .says("time limit");
        if let count @ 1.. = scratch.read("part").matches("\n\n").count() {
            return assert_eq!(
                scratch.read("part"),
                scratch.ok(&format!("{script} --count {count} -j 1"))
            );
        }
    }
}

#[test]
fn a_request_that_cannot_be_met_names_what_to_loosen() {
    let scratch = Scratch::new();
    for (options, advice) in [
        ("--size 4x4 --profile hard --moves 40", "fewer --moves"),
        ("--size 5x5 --moves 40", "--profile hard"),
        ("--size 9x9 --vehicles 2 --unsolvable", "more --vehicles"),
        ("--size 4x4 --vehicles 9", "cannot hold so many"),
        ("--size 16x16 --vehicles 70", "--to csv"),
        ("--minimal --moves 52", "from 1 to 51"),
        ("--minimal --unsolvable", "--unsolvable does not go"),
        ("--row 7", "from 1 to 6"),
        ("--walls 1 --to csv", "--to line"),
    ] {
        scratch.run(&format!("throughway gen traffic --seed 1 {options}")).exits(2).says(advice);
    }
    scratch.run("throughway gen maze --seed 1 --minimal").exits(2).says("only to traffic");
}

#[test]
fn boards_go_one_to_a_file_with_their_size_in_the_name() {
    let scratch = Scratch::new();
    let script = "throughway gen traffic --seed 1 --count 3 --size 16x16 --vehicles 70 --to csv";
    scratch.ok(&format!(
        "{script} --out-dir made; {script} -o all16x16.csv; throughway filter \
        all16x16.csv --to csv --out-dir split"
    ));
    assert_eq!(
        scratch.ok("ls made | xargs"),
        "Rushhour16x16_1.csv Rushhour16x16_2.csv Rushhour16x16_3.csv\n"
    );
    scratch.ok("diff -r made split; cat made/* | cmp - all16x16.csv");
    assert_eq!(scratch.ok("cut -d , -f 1 made/*_1.csv | sort -f | uniq -di"), "");
    scratch.run(&format!("{script} -o all.csv")).exits(0).says("put 16x16 in the file's name");
    scratch
        .run("throughway filter all16x16.csv --to csv")
        .exits(0)
        .says("put 16x16 in the file's name");
}

#[test]
fn naming_the_usual_size_or_row_loses_no_request() {
    let scratch = Scratch::new();
    for layout in ["--size 6x6", "--row 3", "--size 6x6 --row 3"] {
        let made = |options: &str| format!("throughway gen traffic --seed 1 {layout} {options}");
        scratch.run(&format!("{} -o deep", made("--moves 40"))).exits(0);
        scratch.run("throughway solve deep").exits(0).shows("requires 40 moves");
        for options in ["--profile edge", "--profile adversarial", "--vehicles 17"] {
            scratch.run(&made(options)).exits(0);
        }
    }
}

#[test]
fn help_groups_the_options_by_puzzle_and_hides_those_that_do_not_apply() {
    let scratch = Scratch::new();
    scratch
        .run("throughway gen maze --help")
        .exits(0)
        .shows("Traffic Jam:")
        .shows("Mazes:")
        .shows("M.A.R.I.:");
    assert!(!scratch.run("throughway validate --help").exits(0).stdout.contains("--metric"));
}
