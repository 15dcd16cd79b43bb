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
    let verdicts: Vec<_> = json["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["verdict"].as_str().unwrap())
        .collect();
    assert_eq!(verdicts, ["AC", "AC", "AC", "WA", "RE", "RE", "RE", "RE"]);
    assert!(scratch.read("grades.csv").contains("\n'=1+1,tests/a.in,RE,"));
    for text in [table, scratch.read("grades.json"), scratch.read("grades.csv")] {
        assert!(
            !text.contains(|character: char| character.is_control() && character != '\n'),
            "{text:?}"
        );
    }
    scratch.run("throughway grade tests --cmd 'throughway solve'").exits(0);
    scratch.run("mkdir empty; throughway grade empty --cmd true").exits(2).says("no .in file");
}

#[test]
fn programs_get_clean_judge_text_whatever_the_file_is() {
    let scratch = Scratch::new();
    scratch.ok("iconv -t UTF-16 data/traffic.in > wide; (echo Sample; tr a-z A-Z < data/traffic.in | sed 's/$/\\r/') | gzip > messy
        head -n 3 data/deep-boards.txt > lines; echo x..B..AA.B.......................... > walls");
    let strict =
        "--cmd \"sh -c 'cat > got; throughway validate got >&2 && contestant traffic < got'\"";
    for file in ["wide", "messy", "lines"] {
        scratch.run(&format!("throughway compare {file} --runs 1 --warmup 0 {strict}")).exits(0);
    }
    scratch
        .run("throughway compare walls --runs 1 --cmd 'throughway solve'")
        .exits(0)
        .says("as it is");
    scratch.ok("throughway grade lines --as-is --cmd \"sh -c 'tee got | throughway solve'\"; cmp \
        got lines");
}

#[test]
fn a_one_room_program_can_get_a_process_for_each_room() {
    let scratch = Scratch::new();
    let program = "--cmd \"sh -c 'head -n 8 | contestant mari'\"";
    for command in ["compare --runs 1", "grade"] {
        scratch.run(&format!("throughway {command} data/mari.in {program}")).exits(1).shows("WA");
        scratch
            .run(&format!("throughway {command} data/mari.in --per-scenario {program}"))
            .exits(0);
    }
}

#[test]
fn right_programs_with_odd_habits_are_accepted() {
    let scratch = Scratch::new();
    scratch.write(
        "reopens",
        "throughway solve | while read -r line; do echo \"$line\" > /dev/stdout; done",
    );
    scratch.write("waits", "sleep 0.5; throughway solve");
    scratch.write("signals", "[ -z \"$(trap -p XFSZ)\" ] && throughway solve");
    let forks = "$big = 'x'; $big x= 40e6; for (1..5) \
        { fork or do { select undef, undef, undef, 0.3; exit } } 1 until wait < 0; exec \
        'throughway solve'";
    scratch.write("forks", forks);
    scratch
        .ok("throughway grade data/maze.in --memory-limit 100M --cmd 'bash reopens' --cmd 'bash \
        signals' --cmd 'perl forks'");
    scratch.ok("throughway grade data/maze.in --time-limit 300ms --cmd 'bash waits'");
}

#[test]
fn a_time_out_says_which_limit_was_passed_and_shows_both_times() {
    let scratch = Scratch::new();
    let grade = |program: &str| {
        scratch
            .run(&format!("throughway grade data/maze.in --time-limit 200ms --cmd \"{program}\""))
            .exits(1)
    };
    grade("sh -c 'while :; do :; done & wait'")
        .shows("CPU time limit of 200ms")
        .shows("s CPU, ")
        .shows("s wall");
    grade("sleep 999").shows("TLE").shows("wall time limit");
}

#[test]
#[ignore = "it takes long"]
fn suites_are_valid_repeatable_and_passed_by_right_solutions() {
    for puzzle in PUZZLES {
        let scratch = Scratch::new();
        scratch.ok(&format!(
            "throughway suite {puzzle} --out-dir a; throughway suite {puzzle} --out-dir b; diff -r \
             a b"
        ));
        assert!(scratch.ok("throughway validate a/*.in").matches(".in: valid: ").count() >= 19);
        scratch.ok(&format!(
            "cc -O2 -w -o right {ROOT}/examples/solutions/{puzzle}.c; for name in \
            a/*.in; do ./right < $name | cmp - ${{name%.in}}.ans; done"
        ));
        scratch.ok("throughway grade a --time-limit 5m --cmd ./right");
    }
}

const TABLE: &str = "car,orientation,col,row,length\nX,H,1,2,2\nB,V,3,1,2\n";

#[test]
fn every_board_option_reaches_every_subcommand() {
    let scratch = Scratch::new();
    // Without --own there is no own car, and without --size the answer is 4 steps.
    scratch.write("board", TABLE.replace('X', "R"));
    scratch.write("out", "Scenario #1 requires 6 steps.\n");
    scratch.write("moves", "B+2 R+4\n");
    for (command, shown) in [
        ("solve board", "6 steps"),
        ("show board", "6 steps"),
        ("stats board", "steps  count\n    6"),
        ("filter board --moves 6", "..a...\nxxa...\n"),
        ("check board out", "ok"),
        ("check --moves board moves", "6 steps, which is optimal"),
        ("grade board --cmd 'cat out'", "AC"),
        ("grade board --as-is --cmd 'cat out'", "AC"),
        ("grade board --per-scenario --cmd 'cat out'", "AC"),
        ("grade board --moves --optimal --cmd 'cat moves'", "AC 6/6"),
        ("compare board --runs 1 --cmd 'cat out'", "AC"),
        ("compare board --runs 1 --per-scenario --slowest 1 --cmd 'cat out'", "6 steps"),
        ("compare board --runs 1 --moves --cmd 'cat moves'", "AC 6/6"),
    ] {
        scratch
            .run(&format!("throughway {command} --own R --size 6x6 --metric steps"))
            .exits(0)
            .shows(shown);
    }
    scratch
        .run("throughway check --kattis board out . --own R --size 6x6 --metric steps < out")
        .exits(42);
    scratch.run("throughway grade board --own R --size 6x6 --metric steps --cmd 'echo Scenario \\#1 requires 2 moves.'").exits(1);
}

#[test]
fn moves_earn_credit_and_programs_get_each_board_under_its_own_name() {
    let scratch = Scratch::new();
    scratch.ok("mkdir boards; echo 'These are the boards.' > boards/README");
    scratch.write("boards/a4x4.csv", TABLE);
    scratch.write("boards/b5x5.board", TABLE);
    scratch.write(
        "long",
        "case $1 in *4x4.csv) echo B+1 B+1 X+1 X+1 ;; *5x5.board) echo B+2 X+3 ;; esac > $2; echo \
         chatter",
    );
    let programs = "--cmd 'sh long {input} {output}' --cmd 'throughway solve --format csv {input}'";
    let grade = |options: &str| {
        scratch.run(&format!("throughway grade --moves boards {programs} {options}"))
    };
    grade("--export-json out.json --export-csv out.csv")
        .exits(0)
        .says("README")
        .shows("AC 2/4 0.50")
        .shows("0.750");
    let json: Value = serde_json::from_str(&scratch.read("out.json")).unwrap();
    assert_eq!(
        [&json["results"][0]["cost"], &json["results"][0]["optimum"], &json["programs"][0]["cost"]],
        [4, 2, 6]
    );
    assert_eq!([&json["programs"][0]["credit"], &json["programs"][1]["credit"]], [0.75, 1.0]);
    assert_eq!(scratch.read("out.csv").lines().count(), 1 + 4 + 2);
    grade("--optimal").exits(1).shows("too long: 4 moves; the optimum is 2");
    grade("--cmd true").exits(1).shows("put {output} in its command");
    grade("--cmd \"sh -c 'seq 5000 >&2; exit 3'\"").exits(1).shows("4998 / 4999 / 5000");
    scratch.ok("throughway stress maze --seed 1 --duration 300ms --time-limit 1m -- throughway \
        solve {input} -o {output}");
}

#[test]
fn the_stack_is_lifted_unless_it_is_limited() {
    let scratch = Scratch::new();
    let source = "#include <stdlib.h>\nlong down(long n) { volatile char pad[200]; pad[0] = 1; return n ? down(n - 1) + pad[0] : 0; }
        int main(int count, char **words) { down(atol(words[1])); return system(\"throughway solve\"); }";
    scratch.write("deep.c", source);
    scratch.ok("cc -o deep deep.c");
    let grade = |options: &str| {
        scratch.run(&format!(
            "ulimit -Ss 8192; throughway grade data/maze.in --time-limit 1m {options}"
        ))
    };
    grade("--cmd './deep 200000'").exits(0);
    grade("--cmd './deep 200000' --stack-limit 8M").exits(1).shows("RE").shows("stack overflow");
    grade("--cmd './deep -1'").exits(1).shows("RE").shows("stack overflow");
    grade("--cmd './deep -1' --memory-limit 64M").exits(1).shows("MLE");
    assert!(!grade("--cmd \"sh -c 'kill -SEGV \\$\\$'\"").exits(1).stdout.contains("overflow"));
}

#[test]
fn our_own_trouble_is_never_a_programs_verdict() {
    let scratch = Scratch::new();
    let grade = "exec throughway grade data/maze.in data/traffic.in data/mari.in -j 3 --cmd \
        'throughway solve'";
    scratch.ok(&format!("trap '' CHLD; {grade}"));
    // No run fits in this soft limit, so it must be lifted before the first one.
    scratch.ok(&format!("ulimit -Sn 8; {grade}"));
    scratch.ok(&format!("ulimit -n 16; {grade}"));
    for limit in 4..16 {
        let ran = scratch.run(&format!("ulimit -n {limit}; {grade}"));
        assert!(
            ran.code == 0
                || ran.code == 2 && ran.stdout.is_empty() && ran.stderr.contains("open files"),
            "{ran:?}"
        );
    }
    let ran = scratch
        .run("ulimit -t 1; throughway grade data/maze.in --cmd \"sh -c 'while :; do :; done'\"");
    assert_eq!(ran.exits(2).says("ulimit -t").stdout, "");
}

#[test]
fn orphans_count_against_the_limits_and_are_ended() {
    let scratch = Scratch::new();
    scratch.write("burn", "echo $$ >> pids; while :; do :; done");
    scratch.write("hold", "$big = 'x'; $big x= 200e6; sleep 999");
    let grade = |options: &str| scratch.run(&format!("throughway grade data/maze.in {options}"));
    for start in ["sh burn", "setsid sh burn"] {
        grade(&format!("--time-limit 300ms --cmd \"sh -c '({start} &) | cat'\""))
            .exits(1)
            .shows("CPU time limit");
    }
    grade("--time-limit 1m --memory-limit 100M --cmd \"sh -c '(perl hold &) | cat'\"")
        .exits(1)
        .shows("MLE");
    scratch.ok("for pid in $(cat pids); do test ! -e /proc/$pid; done");
}

#[test]
fn an_unsteady_failure_is_called_so() {
    let scratch = Scratch::new();
    scratch.write("flaky", "echo >> runs; [ $(($(wc -l < runs) % 4)) != 0 ] && throughway solve");
    scratch
        .run("throughway stress maze --seed 1 -j 1 -- sh flaky")
        .exits(1)
        .shows("unsteady: the input failed in");
    assert!(
        !scratch
            .run("throughway stress maze --seed 1 -- false")
            .exits(1)
            .stdout
            .contains("unsteady")
    );
}

#[test]
fn a_kattis_package_has_each_input_once_and_its_validator_reads_what_is_sent() {
    let scratch = Scratch::new();
    scratch.ok("throughway suite mari --kattis --out-dir mari");
    assert_eq!(scratch.ok("cksum mari/data/*/*.in | cut -d' ' -f1 | sort | uniq -d"), "");
    let validator = "python3 mari/output_validators/*/*.py in mari/data/sample/1.ans .";
    scratch.run(&format!("{validator} < mari/data/sample/1.ans")).exits(42);
    scratch.run(&format!("xargs < mari/data/sample/1.ans | {validator}")).exits(43);
    scratch.run("throughway validate --kattis data/maze.in < data/maze.out").exits(43);
    scratch.run("throughway validate --kattis data/maze.in").exits(42);
}
