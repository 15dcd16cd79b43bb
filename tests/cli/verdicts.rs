//! No failure passes, and nobody is blamed for a guess.

use crate::support::Scratch;

/// Fails in the first two runs, which wait for each other so that they overlap. `state` is the
/// folder in which it counts its runs.
fn fails_beside_another(state: &str) -> String {
    format!(
        "if mkdir {state}/first 2> /dev/null; then
             until [ -d {state}/second ]; do sleep 0.01; done
         elif mkdir {state}/second 2> /dev/null; then
             :
         else
             exec throughway solve
         fi
         exit 3"
    )
}

#[test]
fn a_failure_is_forgiven_only_if_a_file_in_the_current_folder_has_changed() {
    let grade = "throughway grade data/maze.in data/traffic.in -j 2 --cmd 'sh flaky.sh' \
        --export-csv all.csv";
    let elsewhere = Scratch::new();
    let scratch = Scratch::new();
    scratch.write("flaky.sh", fails_beside_another(&elsewhere.path("").display().to_string()));
    scratch.run(grade).exits(1).shows("0/2").shows("unsteady").shows("-j 1");

    let elsewhere = Scratch::new();
    let script = fails_beside_another(&elsewhere.path("").display().to_string());
    scratch.write("flaky.sh", format!("echo > shared.tmp\n{script}"));
    scratch.run(grade).exits(0).says("shared.tmp has changed");
}

#[test]
fn a_submissions_failure_is_never_forgiven() {
    let scratch = Scratch::new();
    scratch.ok("mkdir -p class/ann state");
    scratch.write(
        "class/ann/main.sh",
        fails_beside_another(&scratch.path("state").display().to_string()),
    );
    let grade =
        "throughway grade data/maze.in data/traffic.in -j 2 --submissions class --cmd 'sh main.sh'";
    scratch.run(grade).exits(1).shows("0/2");
}

#[test]
fn a_closed_pipe_changes_no_verdict_and_costs_no_export() {
    let scratch = Scratch::new();
    // The reader has gone before the command starts.
    let closed =
        |command: &str| scratch.run(&format!("exec 3> >(:); wait $!; throughway {command} >&3"));
    for command in ["grade", "compare --runs 1"] {
        for (program, code) in [("true", 1), ("'throughway solve'", 0)] {
            closed(&format!(
                "{command} data/maze.in --cmd {program} --export-json - --export-csv all.csv"
            ))
            .exits(code);
            scratch.ok("grep -q maze.in all.csv; rm all.csv");
        }
    }
    closed("check data/maze.in data/traffic.out").exits(1);
    closed("stress maze -- true").exits(1);
    assert_eq!(closed("solve data/maze.in").exits(0).stderr, "");
}

#[test]
fn compressed_tests_are_graded_and_hidden_files_are_not() {
    let scratch = Scratch::new();
    scratch.ok(
        "mkdir -p tests/__MACOSX; cp data/maze.in tests; gzip < data/traffic.in > tests/b.in.gz",
    );
    scratch.write("tests/__MACOSX/._maze.in", b"\0\x05\x16\x07");
    scratch.run("throughway grade tests --cmd 'cat data/maze.out'").exits(1).shows("1/2");
    scratch.write("tests/c.in.xz", b"\xfd7zXZ\0");
    scratch.run("throughway grade tests --cmd true").exits(2).says("c.in.xz");
}

#[test]
fn a_list_of_moves_among_the_boards_is_left_out() {
    let scratch = Scratch::new();
    scratch.ok("mkdir boards");
    scratch.write("boards/one6x6.csv", "car,orientation,col,row,length\nX,H,1,3,2\n");
    scratch.write("boards/output6x6.csv", "car,move\nX,4\n");
    scratch
        .run("throughway grade --moves boards --cmd 'echo X+6'")
        .exits(0)
        .says("it is a list of moves");
}

#[test]
fn one_list_for_two_boards_earns_nothing_from_check_and_from_grade() {
    let scratch = Scratch::new();
    scratch.write("two.txt", "ooooooooooooAAoooooooooooooooooooooo\n".repeat(2));
    scratch.write("list", "A+6\n");
    let flaw = "found 1 list of moves for 2 boards";
    scratch.run("throughway check --moves two.txt list").exits(1).shows(flaw);
    scratch
        .run("throughway grade --moves two.txt --cmd 'cat list'")
        .exits(1)
        .shows(flaw)
        .shows("WA 0%");
    scratch.write("list", "A+6\nA+1\n");
    scratch.run("throughway grade --moves two.txt --cmd 'cat list'").exits(1).shows("WA 1/1 0.50");
}

#[test]
fn a_bad_feedback_path_is_refused_before_any_run() {
    let scratch = Scratch::new();
    scratch.write("file", "");
    scratch.run("throughway grade data/maze.in --cmd 'touch ran' --feedback file/pages").exits(2);
    assert_eq!(scratch.listing(), ["file"]);
}

#[test]
fn a_replaced_file_keeps_its_rights() {
    let scratch = Scratch::new();
    let grade = "throughway grade data/maze.in --cmd 'throughway solve' --name ann --feedback \
        pages --force";
    scratch.ok(&format!(
        "{grade}; echo > out; chmod 600 pages/ann.md out; {grade}; throughway \
        solve data/maze.in -o out"
    ));
    assert_eq!(scratch.ok("ls -l out pages/ann.md | cut -c 1-10"), "-rw-------\n".repeat(2));
}

#[test]
fn saved_times_are_shown_but_not_gated() {
    let scratch = Scratch::new();
    let compare = "throughway compare data/maze.in --cmd 'throughway solve' --runs 2";
    scratch.ok(&format!("{compare} --export-json old.json"));
    assert!(!scratch.ok(&format!("{compare} --baseline old.json")).contains("interval"));
    scratch
        .run(&format!("{compare} --baseline old.json --fail-slower 10%"))
        .exits(2)
        .says("--reference");
}

#[test]
#[ignore = "it takes long"]
fn a_plain_stress_test_replays_no_find_beyond_the_statement() {
    let scratch = Scratch::new();
    scratch.ok("mkdir throughway-finds");
    scratch.ok("throughway gen traffic --seed 1 --count 1 --vehicles 12 -o \
        throughway-finds/traffic-wa-1.in");
    scratch
        .run("throughway stress traffic -- true")
        .exits(1)
        .says("not replayed: it has 12 vehicles");
    scratch
        .run("throughway stress traffic --vehicles 12 -- true")
        .exits(1)
        .shows("traffic-wa-1.in still fails");
}

#[test]
fn a_find_from_a_file_says_when_it_rests_on_a_house_rule() {
    let scratch = Scratch::new();
    scratch.write("jump.in", "1\n0 5\n0 5\n-1\n0\n");
    scratch.write(
        "neighbours.sh",
        "grep -q '0 5' && echo 'Maze #1 cannot be travelled' && exit; exit 9",
    );
    let ran =
        scratch.run("throughway stress maze --from jump.in --shrink-time 1ns -- sh neighbours.sh");
    ran.exits(1).shows("house rule").shows("not adjacent");
    assert!(
        !scratch
            .run("throughway stress maze --from data/maze.in -- true")
            .exits(1)
            .stdout
            .contains("house rule")
    );
}

#[test]
fn a_board_that_reaches_the_time_limit_is_among_the_costliest() {
    let scratch = Scratch::new();
    scratch.ok("throughway gen traffic --size 9x9 --seed 5 --count 200 --to line -o boards");
    let ran = scratch.run("throughway filter boards --costliest 200 --time-limit 1ns --keep-going");
    assert_eq!(ran.stdout, scratch.read("boards"));
}
