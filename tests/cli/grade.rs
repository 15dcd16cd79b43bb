//! `grade` and `suite`, and what all runs of other programs share.

use serde_json::Value;

use crate::support::{PUZZLES, ROOT, Scratch};

#[test]
fn a_class_is_graded_and_a_missing_binary_fails_its_own_row_alone() {
    let scratch = Scratch::new();
    let script = "mkdir -p tests/more; cp data/maze.in tests/a.in; printf '1\\n0 0\\n-1\\n0\\n' > $'tests/more/\\e[2J.in'
        throughway grade tests --export-json grades.json --export-csv grades.csv --cmd 'contestant maze' \
            --cmd 'contestant maze start-is-end' --cmd $'./missing\\e[1m\\x7f' --cmd '=1+1'";
    let table = scratch
        .run(script)
        .exits(1)
        .shows("2/2    100%")
        .shows("1/2    75%")
        .shows("WA 0%")
        .shows("cannot run")
        .stdout;
    let json: Value = serde_json::from_str(&scratch.read("grades.json")).unwrap();
    let verdicts: Vec<_> =
        json["results"].as_array().unwrap().iter().map(|it| it["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["AC", "AC", "AC", "WA", "RE", "RE", "RE", "RE"]);
    assert!(scratch.read("grades.csv").contains("\n'=1+1,tests/a.in,RE,"));
    for text in [table, scratch.read("grades.json"), scratch.read("grades.csv")] {
        assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{text:?}");
    }
    scratch.run("throughway grade tests --cmd 'throughway solve'").exits(0);
    scratch.run("mkdir empty; throughway grade empty --cmd true").exits(2).says("no .in file");
}

#[test]
fn programs_get_clean_judge_text_whatever_the_file_is() {
    let scratch = Scratch::new();
    scratch.ok("iconv -t UTF-16 data/traffic.in > wide; (echo Sample; tr a-z A-Z < data/traffic.in | sed 's/$/\\r/') | gzip > messy
        head -n 3 data/deep-boards.txt > lines; echo x..B..AA.B.......................... > walls");
    let strict = "--cmd \"sh -c 'cat > got; throughway validate got >&2 && contestant traffic < got'\"";
    for file in ["wide", "messy", "lines"] {
        scratch.run(&format!("throughway compare {file} --runs 1 --warmup 0 {strict}")).exits(0);
    }
    scratch.run("throughway compare walls --runs 1 --cmd 'throughway solve'").exits(0).says("as it is");
    scratch.ok("throughway grade lines --as-is --cmd \"sh -c 'tee got | throughway solve'\"; cmp got lines");
}

#[test]
fn a_one_room_program_can_get_a_process_for_each_room() {
    let (scratch, program) = (Scratch::new(), "--cmd \"sh -c 'head -n 8 | contestant mari'\"");
    for command in ["compare --runs 1", "grade"] {
        scratch.run(&format!("throughway {command} data/mari.in {program}")).exits(1).shows("WA");
        scratch.run(&format!("throughway {command} data/mari.in --per-scenario {program}")).exits(0);
    }
}

#[test]
fn right_programs_with_odd_habits_are_accepted() {
    let scratch = Scratch::new();
    scratch.write("reopens", "throughway solve | while read -r line; do echo \"$line\" > /dev/stdout; done");
    scratch.write("waits", "sleep 0.5; throughway solve");
    scratch.write("signals", "[ -z \"$(trap -p XFSZ)\" ] && throughway solve");
    let forks = "$big = 'x'; $big x= 40e6; for (1..5) { fork or do { select undef, undef, undef, 0.3; exit } } 1 until wait < 0; exec 'throughway solve'";
    scratch.write("forks", forks);
    scratch.ok("throughway grade data/maze.in --memory-limit 100M --cmd 'bash reopens' --cmd 'bash signals' --cmd 'perl forks'");
    scratch.ok("throughway grade data/maze.in --time-limit 300ms --cmd 'bash waits'");
}

#[test]
fn a_time_out_says_which_limit_was_passed_and_shows_both_times() {
    let scratch = Scratch::new();
    let grade = |program: &str| {
        scratch.run(&format!("throughway grade data/maze.in --time-limit 200ms --cmd \"{program}\"")).exits(1)
    };
    grade("sh -c 'while :; do :; done & wait'")
        .shows("CPU time limit of 200ms")
        .shows("s CPU, ")
        .shows("s wall");
    grade("sleep 999").shows("TLE").shows("wall time limit");
}

#[test]
fn suites_are_valid_repeatable_and_passed_by_right_solutions() {
    for puzzle in PUZZLES {
        let scratch = Scratch::new();
        scratch.ok(&format!(
            "throughway suite {puzzle} --out-dir a; throughway suite {puzzle} --out-dir b; diff -r a b"
        ));
        assert!(scratch.ok("throughway validate a/*.in").matches(".in: valid: ").count() >= 19);
        scratch.ok(&format!("cc -O2 -w -o right {ROOT}/examples/solutions/{puzzle}.c; for name in a/*.in; do ./right < $name | cmp - ${{name%.in}}.ans; done"));
        scratch.ok("throughway grade a --time-limit 5m --cmd ./right");
    }
}
