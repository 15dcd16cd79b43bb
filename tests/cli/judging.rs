//! `validate` and `check`.

use crate::support::{Scratch, room, sample};

#[test]
fn validate_locates_what_solve_would_forgive() {
    let scratch = Scratch::new();
    let traffic = sample("traffic").0;
    let maze = sample("maze").0;
    for (text, finding) in [
        (
            traffic.replace("ff", "gg"),
            "in:7:5: error: scenario 1: found `g`; expected letters in sequence",
        ),
        (traffic.replacen('7', "6", 1), "in:1:1: error: scenario 1: the count is 6"),
        (traffic.to_uppercase(), "in:2:1: error: scenario 1: found `AA..B.`"),
        (traffic.replace('\n', "\r\n"), "in:1:2: error: scenario 1: found a carriage return"),
        (traffic.trim_end().into(), "found no line end"),
        (format!("\u{feff}{traffic}"), "in:1:1: error"),
        (format!("Sample Input\n{traffic}"), "in:1:1: error: found a heading"),
        (format!("{traffic}\n"), "in:30:1: error"),
        (format!("{traffic}\0"), "in:30:1: error"),
        (traffic[2..44].into(), "no vehicle count"),
        (
            scratch.ok("throughway gen traffic --seed 1 --vehicles 11"),
            "in:1:1: error: scenario 1: found 11 vehicles",
        ),
        (
            maze.replace("1 2 2 2", "1 2 3 2"),
            "in:14:1: error: scenario 1: found a path between points that are not adjacent",
        ),
        (maze.replace("-1", "?"), "in:15:1"),
        (maze.replace("0 0 4 2", "0 0  4 2"), "in:2:5"),
        (maze.replace("-1\n0\n", "-1\n"), "without its final 0"),
        (maze.replace("4 2\n", "4 12\n"), "expected a coordinate"),
        (room(" p1 nop bk", "1.E.."), "in:1:1: error: scenario 1: found several solutions"),
        (room(" p2", "1E..."), "found no solution"),
        (String::new(), "an empty input"),
    ] {
        scratch.write("in", text);
        scratch.run("throughway validate in").exits(1).says(finding).shows("invalid");
    }
    scratch.write("in", room(" p1", "1E...") + "\n" + &room(" p2", "1.E.."));
    assert_eq!(
        scratch.ok("throughway validate in; throughway validate < data/maze.in"),
        "valid: 2 scenarios\nvalid: 3 scenarios\n"
    );
    scratch.run("throughway validate missing").exits(2);
}

#[test]
fn check_names_the_first_wrong_scenario_and_forgives_white_space() {
    let scratch = Scratch::new();
    let answers = sample("traffic").1;
    let check = |output: &str| {
        scratch.write("out", output);
        scratch.run("throughway check data/traffic.in out")
    };
    for fine in [
        answers.replace('\n', " \t\r\n"),
        answers.replace('\n', "\r"),
        answers.trim_end().into(),
        format!("{answers}\n \n"),
    ] {
        check(&fine).exits(0).shows("ok: 4 scenarios");
    }
    let wrong = check(&answers.replace(" 2 moves", " 3 moves").replace("30", "31")).exits(1).stdout;
    assert_eq!(
        wrong,
        "out:2: scenario 2 is wrong\n  expected: `Scenario #2 requires 2 moves.`\n  found:    \
         `Scenario #2 requires 3 moves.`\n"
    );
    check(&answers[..60]).exits(1).shows("scenario 3").shows("the end of the output");
    check(&format!("{answers}bye\n")).exits(1).shows("out:5").shows("`bye`");
    check(&format!(" {answers}")).exits(1);
    scratch.run("throughway check data/traffic.in missing").exits(2);
    scratch.run("throughway check data/traffic.out data/traffic.out").exits(2);
    scratch.run("throughway check data/traffic.in /dev/zero").exits(1);
}

#[test]
fn check_replays_a_room_and_says_which_instruction_fails() {
    let scratch = Scratch::new();
    scratch.write("in", room(" p1 p2 tl nop bk uk", "1.E.#"));
    for (output, code, message) in [
        ("p2", 0, "ok"),
        ("p1/p1 nop", 0, "ok"),
        ("p1/p1 bk", 0, "ok"),
        ("p1/p1 p2", 1, "set 2, instruction 2: `p2` hits a wall"),
        ("tl/tl p1", 1, "set 2, instruction 2: `p1` leaves the room"),
        ("p1/p1 p1", 1, "`p1` is not among the unused instructions"),
        ("nop/nop p2", 1, "`nop` is not last"),
        ("uk", 1, "`uk` finds no door"),
        ("p1 p2", 1, "set 1 is not the set before it with one instruction inserted"),
        ("p1/p1 up", 1, "`up` is not an instruction"),
        ("p1", 1, "short of the exit"),
        ("p2/bk p2", 1, "set 2 follows the set that won"),
        ("No solution.", 1, "expected: `p2`"),
        ("", 1, "no answer"),
    ] {
        scratch.write("out", output.replace('/', "\n"));
        scratch.run("throughway check in out").exits(code).shows(message);
    }
    scratch.ok("throughway check data/mari.in data/mari.out");
    scratch
        .run("head -n -1 data/mari.out | throughway check data/mari.in -")
        .exits(1)
        .shows("scenario 3");
}

#[test]
fn the_testlib_protocol_is_spoken() {
    let scratch = Scratch::new();
    scratch.ok("cp data/maze.in in; cp data/maze.out ans; sed 's/cannot/<can>/' ans > wrong");
    let check = |arguments: &str| scratch.run(&format!("throughway check --testlib {arguments}"));
    check("--testset tests --group 1 in ans ans").exits(0).says("ok 3 scenarios");
    check("in wrong ans report").exits(1).says("wrong answer ");
    assert!(scratch.read("report").contains("scenario 2 is wrong"));
    check("in wrong ans report -appes").exits(1);
    assert!(
        scratch.read("report").contains("<result outcome = \"wrong-answer\">")
            && scratch.read("report").contains("&lt;can&gt;")
    );
    check("in missing ans").exits(2).says("wrong output format");
    for broken in ["in ans wrong", "wrong ans ans", "in ans", "in ans ans --nonsense"] {
        check(broken).exits(3);
    }
    scratch.ok("throughway validate --testlib --testset tests < in");
    scratch.run("head -n 3 in | throughway validate --testlib").exits(3).says("FAIL");
}

#[test]
fn the_kattis_protocol_is_spoken() {
    let scratch = Scratch::new();
    scratch.ok("mkdir feedback");
    let check = "throughway check --kattis data/maze.in /dev/null feedback/";
    scratch.run(&format!("{check} case_sensitive < data/maze.out")).exits(42);
    scratch.run(&format!("{check} < data/traffic.out")).exits(43);
    assert!(scratch.read("feedback/judgemessage.txt").contains("scenario 1 is wrong"));
    scratch.run("throughway check --kattis missing /dev/null feedback/").exits(2);
    scratch.run("throughway validate --kattis < data/maze.in").exits(42);
    scratch.run("throughway validate --kattis < data/maze.out").exits(43);
}

#[test]
fn a_judge_takes_bytes_as_they_are_and_needs_a_readable_answer() {
    let scratch = Scratch::new();
    scratch
        .ok("mkdir feedback; cp data/maze.in in; cp data/maze.out ans; gzip -k in ans; iconv -t \
        UTF-16 ans > wide");
    for (command, code) in [
        ("validate --testlib < in.gz", 3),
        ("validate --kattis < in.gz", 43),
        ("check --testlib in ans.gz ans", 1),
        ("check --testlib in wide ans", 1),
        ("check --kattis in ans feedback < ans.gz", 43),
        ("check --testlib in ans feedback", 3),
        ("check --testlib in ans ans.gz", 3),
        ("check --kattis in missing feedback < ans", 2),
        ("check --kattis in ans feedback float_tolerance 1e-6 --strict -1 -j x < ans", 42),
        ("validate --kattis --puzzle maze max=5 --limit 3 -x < in", 42),
        ("validate --kattis --puzzle traffic max=5 < in", 43),
        ("check in.gz ans.gz", 0),
        ("validate <(iconv -t UTF-16 in)", 1),
    ] {
        scratch.run(&format!("throughway {command}")).exits(code);
    }
}

#[test]
fn testlibs_logs_and_single_cases_are_written() {
    let scratch = Scratch::new();
    let first = "1\n0 0\n-1\n";
    let second = "1\n0 1\n-1\n0\n";
    scratch.write("in", format!("{first}{second}"));
    let validate = "throughway validate --testlib < in --testOverviewLogFileName stderr";
    scratch.ok(&format!(
        "{validate} --testMarkupFileName markup --testCase 2 --testCaseFileName case"
    ));
    assert_eq!(scratch.listing(), ["case", "in", "markup"]);
    assert_eq!(scratch.read("case"), second);
    assert_eq!(
        std::fs::read(scratch.path("markup")).unwrap(),
        [b"MU\xF3\x01", format!("!c1;{first}!c2;{second}").as_bytes()].concat()
    );
    assert_eq!(scratch.ok(&format!("{validate} --testCase 1")), first);
}

#[test]
fn validate_takes_many_files_and_check_refuses_endless_blank_lines() {
    let scratch = Scratch::new();
    let ran = scratch.run("throughway validate data/maze.in data/mari.in data/traffic.in").exits(1);
    assert_eq!(
        ran.stdout,
        "data/maze.in: valid: 3 scenarios\ndata/mari.in: invalid: 1 finding\ndata/traffic.in: \
         valid: 4 scenarios\n"
    );
    scratch
        .run("(cat data/maze.out; yes '') | throughway check data/maze.in -")
        .exits(1)
        .shows("blank lines");
}

#[test]
#[ignore = "it takes long"]
fn a_suite_gains_seeded_tests_and_the_setters_own() {
    let scratch = Scratch::new();
    scratch.ok(
        "sed 's/$/\\r/' data/traffic.in > own.in; throughway gen traffic --seed 1 --vehicles 12 -o \
         large.in",
    );
    let suite = |options: &str| scratch.run(&format!("throughway suite traffic {options}"));
    suite("--seed 1 --add own.in --out-dir one").exits(0);
    suite("--seed 2 --kattis=2025-09 --time-limit 1500ms --out-dir two").exits(0);
    scratch.ok("throughway validate one/*.in; cmp one/added-1.ans data/traffic.out");
    scratch.run("cmp one/random-1.in two/data/secret/*-random-1.in").exits(1);
    assert!(scratch.read("two/problem.yaml").contains("time_limit: 1.5\n"));
    suite("--add large.in --out-dir three").exits(2).says("not within the statement");
    assert!(!scratch.path("three").exists());
    for puzzle in ["traffic", "mari", "maze"] {
        scratch.ok(&format!("throughway suite {puzzle} --kattis --force --out-dir two"));
        assert!(
            !scratch.read("two/problem.txt").contains(['\\', '$', '{'])
                && !scratch.path("two/statement/problem.en.tex").exists()
        );
    }
}

#[test]
#[ignore = "it takes long"]
fn a_package_keeps_the_limits_of_its_statement() {
    let scratch = Scratch::new();
    scratch.write("many.in", "1\n0 0\n-1\n".repeat(70_001) + "0\n");
    scratch.write("long.in", format!("1\n0 0\n{}-1\n0\n", "0 1\n".repeat(600_001)));
    scratch.ok("throughway suite maze --kattis --out-dir package");
    for file in ["many.in", "long.in"] {
        scratch
            .run(&format!("throughway suite maze --kattis --add {file} --out-dir p"))
            .exits(2)
            .says("at most");
        scratch.run(&format!("python3 package/input_validators/validate.py < {file}")).exits(43);
    }
}
