//! `stress`, on the bugs of the `contestant` example and on programs that misbehave.

use std::process::Stdio;

use crate::support::{PUZZLES, Scratch, eventually, finish, in_some_attempt};

/// Limits so wide that a busy machine changes nothing. A find ends the run long before them.
const PATIENT: &str = "--seed 1 --duration 10m --time-limit 1m --save finds";

/// A puzzle, a bug, its verdict, and the most lines that its shrunk input may have.
const BUGS: [(&str, &str, &str, usize); 17] = [
    ("traffic", "8-bit-stamp", "wa", 1800),
    ("maze", "paths-stay", "wa", 9),
    ("maze", "8-bit-number", "wa", 1100),
    ("traffic", "stale-visited", "wa", 15),
    ("traffic", "zero-at-edge", "wa", 8),
    ("traffic", "short-own-car", "wa", 8),
    ("traffic", "third-row", "wa", 8),
    ("traffic", "counts-squares", "wa", 8),
    ("traffic", "depth-cap", "wa", 8),
    ("maze", "keys-32-bit", "wa", 4),
    ("maze", "base-nine", "wa", 6),
    ("maze", "one-way", "wa", 5),
    ("maze", "start-is-end", "wa", 4),
    ("maze", "hundred-points", "re", 105),
    ("mari", "zl-never-swaps", "wa", 8),
    ("mari", "key-not-needed", "wa", 8),
    ("mari", "gear-lost", "wa", 8),
];

#[test]
#[ignore = "it takes long"]
fn each_known_bug_is_found_early_shrunk_and_saved_so_that_it_replays() {
    for (puzzle, bug, verdict, max_lines) in BUGS {
        let scratch = Scratch::new();
        let ran = scratch
            .run(&format!("throughway stress {puzzle} {PATIENT} -- contestant {puzzle} {bug}"))
            .exits(1);
        assert!(ran.stderr.contains("(a trap)"), "{bug} was left to chance");
        let name = format!("finds/{puzzle}-{verdict}-1");
        let input = scratch.read(&format!("{name}.in"));
        assert!(input.lines().count() <= max_lines, "{bug}:\n{input}");
        scratch.ok(&format!(
            "throughway validate {name}.in; contestant {puzzle} < {name}.in | cmp - {name}.ans"
        ));
        assert_eq!(
            scratch.run(&format!("contestant {puzzle} {bug} < {name}.in")).stdout,
            scratch.read(&format!("{name}.out"))
        );
        scratch.run(ran.stdout.split_once("replay: ").unwrap().1).exits(1);
        if bug == "stale-visited" {
            assert_eq!(input.lines().step_by(7).collect::<Vec<_>>(), ["1", "1", "0"], "{input}");
        }
    }
}

#[test]
#[ignore = "it takes long"]
fn capacity_bugs_are_caught_and_the_report_gives_the_size() {
    for (program, size) in [
        ("traffic 16-bit-stamp", "--skip 16-bit-counter"),
        ("maze 16-bit-number", "65575 scenarios"),
        ("maze 1000-mazes", "1100 scenarios"),
        ("maze 10000-points", "16382 paths"),
        ("maze recursion", "5000 paths"),
    ] {
        let puzzle = program.split(' ').next().unwrap();
        Scratch::new()
            .run(&format!(
                "throughway stress {puzzle} {PATIENT} --shrink-time 1ms -- contestant {program}"
            ))
            .exits(1)
            .shows(size);
    }
}

#[test]
fn each_broken_rule_changes_the_answer_to_the_rooms_of_its_trap() {
    let scratch = Scratch::new();
    scratch.ok("throughway suite mari --out-dir suite");
    let source = include_str!("../../examples/contestant/mari_bugs.rs");
    let bugs: Vec<_> = source.lines().filter_map(|line| line.split('"').nth(1)).collect();
    assert!(bugs.len() > 50);
    for bug in bugs {
        let script = format!(
            "test -f suite/{bug}-1.in; for room in suite/{bug}-?.in; do contestant mari {bug} < \
             $room | throughway check $room - > /dev/null && exit 1; done; true"
        );
        scratch.ok(&script);
    }
}

#[test]
fn a_users_own_input_is_shrunk() {
    let scratch = Scratch::new();
    // Two points of this corridor of hundreds of paths share a key.
    scratch.ok("throughway gen maze --seed 1 --count 40 --profile hard --unsolvable | gzip > in");
    let program = "sh -c 'echo >> runs; exec contestant maze base-nine'";
    scratch
        .run(&format!("throughway stress maze --from in -- {program}"))
        .exits(1)
        .says("WA on in");
    assert!(scratch.read("throughway-finds/maze-wa-1.in").lines().count() <= 6);
    assert!(scratch.read("runs").len() < 300);
    scratch
        .run("throughway stress maze --from in -- contestant maze")
        .exits(0)
        .shows("nothing to shrink");
}

#[test]
#[ignore = "it takes long"]
fn the_user_can_steer() {
    let scratch = Scratch::new();
    let stress = |rest: &str| {
        scratch.run(&format!("throughway stress traffic --seed 1 --duration 1s {rest}"))
    };
    stress("--skip own-truck -- contestant traffic short-own-car")
        .exits(0)
        .shows("left out by the options");
    stress("--skip RE -- false").exits(0).shows("ended in RE, which was skipped");
    stress("--skip nonsense -- false").exits(2).says("own-truck");
    stress("--vehicles 3..4 -j 1 -- sh -c 'tee -a seen | throughway solve'").exits(0);
    let counts = scratch.ok("grep -x '[0-9]*' seen | sort -u | xargs");
    assert!(["0 3\n", "0 4\n", "0 3 4\n"].contains(&&*counts), "{counts}");
    stress("--profile hard -- contestant traffic counts-squares")
        .exits(1)
        .says("run 1 (profile hard)");
    scratch
        .run("throughway stress maze --seed 1 --duration 1ns -- contestant maze")
        .exits(0)
        .shows("time ran out before these traps");
    let script = format!(
        "throughway stress mari {PATIENT} --keep-going --shrink-time 1ms -- contestant mari \
         gear-is-wall"
    );
    assert!(
        scratch
            .run(&script)
            .exits(1)
            .shows("different failures")
            .stdout
            .matches("replay: ")
            .count()
            > 1
    );
}

#[test]
#[ignore = "it takes long"]
fn a_replay_gives_the_same_verdict_until_the_bug_is_mended() {
    for (bug, verdict) in [("exit 3", "RE"), ("while :; do :; done", "TLE")] {
        let scratch = Scratch::new();
        scratch.write("it's mine", format!("throughway solve; {bug}"));
        let script = "throughway stress maze --seed 1 --save=-d --time-limit 300ms --shrink-time \
            1ms -- sh \"it's mine\"";
        let ran = scratch.run(script).exits(1);
        let replay = ran.stdout.split_once("replay: ").unwrap().1;
        scratch.run(replay).exits(1).shows(verdict);
        scratch.write("it's mine", "throughway solve");
        scratch.run(replay).exits(0);
    }
}

#[test]
fn an_interrupt_that_was_inherited_as_ignored_stays_ignored() {
    let script = "trap '' INT; throughway stress maze --seed 1 --duration 1ms -- sh -c 'kill -INT \
        $PPID; sleep 0.2; throughway solve'";
    Scratch::new().run(script).exits(0).shows("AC");
}

#[test]
#[ignore = "it takes long"]
fn a_right_program_is_not_accused() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        let script = format!(
            "throughway stress {puzzle} --seed 5 --duration 1s --time-limit 1m --memory-limit 1G \
             -- contestant {puzzle}"
        );
        assert!(scratch.ok(&script).starts_with("AC: "));
    }
    assert!(scratch.listing().is_empty());
}

#[test]
fn earlier_finds_are_kept_and_no_shell_sees_the_command() {
    let scratch = Scratch::new();
    scratch.run(&format!("throughway stress maze {PATIENT} -- contestant maze one-way")).exits(1);
    for _ in 0..2 {
        scratch
            .run(&format!("throughway stress maze {PATIENT} -- echo '$(touch x); touch y'"))
            .exits(1)
            .shows("`$(touch x); touch y`");
    }
    assert_eq!(
        scratch.ok("ls . finds | xargs"),
        ".: data finds finds: maze-wa-1.ans maze-wa-1.in maze-wa-1.out maze-wa-2.ans maze-wa-2.in \
         maze-wa-2.out\n"
    );
    scratch.run("throughway stress maze -- ./missing").exits(2).says("cannot run ./missing");
}

#[test]
#[ignore = "it takes long"]
fn misbehaving_programs_get_their_verdicts() {
    let scratch = Scratch::new();
    let stress =
        |rest: &str| scratch.run(&format!("throughway stress traffic {PATIENT} {rest}")).exits(1);
    stress("-- true").shows("WA").shows("the end of the output");
    stress("-- yes").shows("WA").shows("wrote more than");
    stress("-- sh -c 'echo oops >&2; kill -SEGV $$'").shows("RE").shows("SIGSEGV").shows("oops");
    stress("-- sh -c 'throughway solve; exit 3'").shows("RE").shows("exit status: 3");
    stress(
        "--memory-limit 32M -- sh -c 'head -c 90M /dev/zero | tail -n 1 > /dev/null; throughway \
        solve'",
    )
    .shows("MLE");
}

fn assert_all_ended(scratch: &Scratch) {
    let pids = scratch.read("pids");
    assert!(!pids.trim().is_empty(), "the program never started its child");
    for pid in pids.lines() {
        eventually(|| scratch.run(&format!("ps -o stat= -p {pid} | grep -qv Z")).code != 0);
    }
}

#[test]
#[ignore = "it takes long"]
fn a_time_out_and_a_normal_end_both_end_the_whole_process_group() {
    let scratch = Scratch::new();
    let script = "throughway stress maze --seed 1 --time-limit 200ms -- sh -c 'sleep 999 & echo $! \
        >> pids; wait'";
    scratch.run(script).exits(1).shows("TLE on 1 scenario");
    let script = "throughway stress maze --seed 1 --duration 200ms --time-limit 1m -- sh -c 'sleep \
        999 & echo $! >> pids; throughway solve'";
    scratch.ok(script);
    assert_all_ended(&scratch);
}

#[test]
fn a_time_out_that_does_not_repeat_is_not_reported() {
    let once = "mkdir slept 2>&- && sleep 999; throughway solve";
    Scratch::new()
        .run(&format!(
            "throughway stress maze --seed 1 --duration 1ms --time-limit 500ms -j 1 -- sh -c \
             '{once}'"
        ))
        .exits(0)
        .shows("AC");
}

#[test]
fn an_interrupt_ends_the_program_too() {
    let scratch = Scratch::new();
    let script = format!(
        "exec throughway stress maze {PATIENT} -- sh -c 'sleep 999 & echo $! >> pids; wait'"
    );
    let child = scratch.command(&script).stdout(Stdio::null()).spawn().unwrap();
    eventually(|| scratch.path("pids").exists() && scratch.read("pids").ends_with('\n'));
    scratch.ok(&format!("kill -INT {}", child.id()));
    assert!(!finish(child).status.success());
    assert_all_ended(&scratch);
}

#[test]
#[ignore = "it takes long"]
fn a_cause_is_named_only_if_the_program_is_right_without_it() {
    let stress = |program: &str| {
        Scratch::new()
            .run(&format!("throughway stress traffic {PATIENT} -- {program}"))
            .exits(1)
            .stdout
    };
    assert!(
        stress("contestant traffic third-row")
            .contains("Likely cause: how it handles an own car outside the third row")
    );
    let other = stress("contestant traffic counts-squares");
    assert!(
        other.starts_with("WA, shrunk to") && !other.contains("cause") && !other.contains("--skip"),
        "{other}"
    );
}

#[test]
fn a_crash_shows_both_ends_of_its_errors_and_saves_them_all() {
    let scratch = Scratch::new();
    scratch.write(
        "crash",
        "echo java.lang.StackOverflowError; yes '\tat Main.walk' | head -n 1000; echo last; exit 1",
    );
    let ran =
        scratch.run(&format!("throughway stress maze {PATIENT} -- sh -c 'sh crash >&2'")).exits(1);
    let ran =
        ran.shows("StackOverflowError\n at Main.walk\n(999 lines repeated)\nlast").shows("-Xss");
    assert!(ran.stdout.lines().count() < 50);
    assert_eq!(scratch.read("finds/maze-re-1.err").lines().count(), 1002);
}

#[test]
#[ignore = "it takes long"]
fn slowness_hides_no_wrong_answer_unless_a_limit_is_given() {
    let scratch = Scratch::new();
    // It answers the first room, waits on its next two runs, and is wrong from then on.
    scratch.write(
        "slow",
        "echo >> runs; case $(wc -l < runs) in 1) throughway solve;; 2|3) sleep 999;; esac",
    );
    let stress = |options: &str| {
        let options = format!("--seed 1 -j 1 --shrink-time 1ms {options}");
        scratch.run(&format!("rm -f runs; throughway stress mari {options} -- sh slow")).exits(1)
    };
    stress("").says("looking on").shows("WA").shows("also too slow");
    assert!(stress("--time-limit 300ms").stdout.starts_with("TLE"));
}

#[test]
#[ignore = "it takes long"]
fn programs_that_print_moves_get_their_own_format_and_a_find_replays() {
    let scratch = Scratch::new();
    let stress = |options: &str, program: &str| {
        scratch.run(&format!(
            "throughway stress traffic --prints-moves --seed 1 --time-limit 1m {options} -- \
             {program}"
        ))
    };
    let right = "throughway solve --format csv {input}";
    for options in [
        "--to csv",
        "--to csv --size 9x9",
        "--size 5x7 --walls 1..3 --row 1",
        "--to jams",
        "--to line --walls 2",
        "--to exit-grid",
        "",
    ] {
        stress(&format!("--duration 500ms --optimal {options}"), right).exits(0).shows("AC: ");
    }
    let longer = "throughway solve --format csv --metric steps {input}";
    stress("--duration 300ms --to csv --size 7x7", longer).exits(0);
    let ran = stress("--duration 10m --optimal --to csv --size 7x7", longer)
        .exits(1)
        .shows("WA, shrunk")
        .shows("too long");
    assert!(
        scratch
            .read("throughway-finds/Rushhour7x7_wa-1.csv")
            .lines()
            .any(|line| line.starts_with("X,H,") && line.ends_with(",4,2"))
    );
    scratch.run(ran.stdout.split_once("replay: ").unwrap().1).exits(1).shows("too long");
    scratch.run("throughway stress maze --prints-moves -- true").exits(2).says("only to traffic");
}

#[test]
#[ignore = "it takes long"]
fn the_slowest_inputs_are_saved_and_a_wrong_answer_is_still_reported() {
    let scratch = Scratch::new();
    for (puzzle, size) in
        [("traffic", "--vehicles 3..5"), ("maze", "--paths 5..30"), ("mari", "--instructions 3..4")]
    {
        let script = format!(
            "throughway stress {puzzle} --slowest --seed 1 --duration 1s {size} -- contestant \
             {puzzle}"
        );
        let name = format!("throughway-finds/{puzzle}-slow-1");
        // Only a scenario that is slower than the median is saved, and noise can hide that.
        in_some_attempt(|| {
            scratch.run(&script).exits(0).shows("the median takes");
            scratch.path(&format!("{name}.in")).exists()
        });
        scratch.ok(&format!(
            "throughway validate {name}.in; throughway filter {size} {name}.in | \
            throughway solve | cmp - {name}.ans"
        ));
    }
    scratch.run("throughway stress traffic --slowest --seed 1 --duration 10m -- contestant traffic counts-squares").exits(1).shows("WA");
}

#[test]
#[ignore = "it takes long"]
fn a_loop_on_a_large_trap_gets_only_the_time_that_the_programs_pace_earns() {
    let scratch = Scratch::new();
    scratch.write(
        "loops",
        "cat > in$$; [ $(wc -l < in$$) -gt 400000 ] && while :; do :; done; exec throughway solve \
         in$$",
    );
    let ran = scratch
        .run("throughway stress traffic --seed 1 --time-limit 1s --shrink-time 1ms -- sh loops")
        .exits(1);
    let ran = ran.says("waiting for the program in run").shows("TLE on 65575 scenarios");
    let limit = ran.stdout.split_once("--time-limit ").unwrap().1.split_once('s').unwrap().0;
    assert!(limit.parse::<u32>().unwrap() < 10, "{limit}");
}

#[test]
#[ignore = "it takes long"]
fn a_loop_on_a_long_trap_is_not_met_again_on_each_longer_one() {
    let scratch = Scratch::new();
    scratch.write(
        "loops",
        "cat > in$$; [ $(wc -l < in$$) -gt 100000 ] && while :; do :; done; exec throughway solve \
         in$$",
    );
    let ran =
        scratch.run("throughway stress maze --seed 1 -j 1 --shrink-time 1ms -- sh loops").exits(1);
    ran.says("looking on")
        .shows("follow a long one that timed out")
        .shows("not covered: 1 run that ended in TLE");
}

#[test]
#[ignore = "it takes long"]
fn timing_a_scenario_many_times_over_raises_no_limit() {
    let scratch = Scratch::new();
    scratch.write(
        "loops",
        "cat > in$$; [ $(wc -l < in$$) -gt 8 ] && ulimit -t 20 && while :; do \
        :; done; exec throughway solve in$$",
    );
    // A run that got a longer limit would end at the `ulimit`, as an RE.
    let script =
        "throughway stress traffic --slowest --seed 1 --duration 1s --time-limit 15s -- sh loops";
    scratch.run(script).exits(0).shows("the median takes");
}

#[test]
#[ignore = "it takes long"]
fn the_traps_split_their_token_at_every_usual_size_of_buffer_and_pass_4_mib_of_output() {
    let scratch = Scratch::new();
    scratch.ok("for puzzle in traffic maze; do throughway suite $puzzle --out-dir $puzzle; done");
    let splits =
        [("traffic/split-count", "10"), ("maze/split-dimensions", "10"), ("maze/split-end", "-1")];
    for (name, token) in splits {
        let text = scratch.read(&format!("{name}.in"));
        for power in 12..=20 {
            assert_eq!(text[(1 << power) - 2..][..4], format!("\n{token}\n"), "{name}, {power}");
        }
    }
    for puzzle in ["traffic", "maze"] {
        assert!(scratch.read(&format!("{puzzle}/long-output.ans")).len() > 4 << 20);
    }
    let answers = scratch.ok("throughway solve traffic/truck-and-car.in | sed 's/#[0-9]*//'");
    assert!(answers.lines().collect::<Vec<_>>().chunks(2).all(|pair| pair[0] != pair[1]));
}
