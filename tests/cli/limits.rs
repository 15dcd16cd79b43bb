//! Time limits, memory that runs out, and output files that cannot simply be renamed.

use crate::support::{Scratch, in_some_attempt, sample};

#[test]
fn an_easy_room_is_not_charged_for_the_hard_rooms_around_it() {
    let scratch = Scratch::new();
    scratch.ok("head -n 8 data/mari-slow.in > slow; throughway gen mari --seed 1 --count 3 --instructions 7 --unsolvable > easy
        for _ in 1 2 3 4 5; do cat easy slow; done > in");
    in_some_attempt(|| {
        let ran = scratch
            .run("throughway solve -j 2 --keep-going --time-limit 200ms --format jsonl in")
            .exits(2);
        ran.stdout.matches("solvable").count() == 15
            && ran.stderr.matches("time limit").count() == 5
    });
}

#[test]
fn a_route_obeys_the_time_limit() {
    let script =
        "throughway gen maze --seed 1 --profile hard --dimensions 8 --paths 300000 --solvable -o in
        throughway solve --format jsonl --witness --time-limit 1ms in";
    Scratch::new().run(script).exits(2).says("time limit").shows("\"undecided\":true");
}

#[test]
#[cfg(target_os = "linux")]
fn little_memory_gives_smaller_tables_and_unmapped_files() {
    let scratch = Scratch::new();
    let limited = "tail -n 8 data/mari-slow.in > in; ulimit -v 90000; throughway solve -j 2 in";
    assert_eq!(scratch.ok(limited), "No solution.\n");
    let (bulk, count) = scratch.bulk("maze");
    scratch.write("in", bulk.repeat(45) + "0\n");
    assert_eq!(
        scratch.ok("ulimit -v 130000; throughway solve -j 2 in | wc -l"),
        format!("{}\n", 45 * count)
    );
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it takes long"]
fn running_out_of_memory_is_an_error_that_keeps_earlier_answers_and_the_old_file() {
    let scratch = Scratch::new();
    let start = "head -n -1 data/maze.in; echo 10; echo 0 0 0 0 0 0 0 0 0 0 9 9 9 9 9 9 9 9 9 9";
    let endless = format!("({start}; seq -w 0 999999999 | sed 's/./& /g; s/.*/&0 &1/') 2>&-");
    let run = |command: &str| {
        scratch
            .run(&format!("{endless} | (ulimit -v 100000; throughway {command} -j 2)"))
            .exits(2)
            .says("out of memory")
    };
    assert_eq!(run("solve --keep-going").stdout, sample("maze").1);
    run("show --scenario 4");
    scratch.write("out", "old");
    run("solve --format jsonl --witness -o out");
    scratch
        .run(
            "ulimit -v 400000; throughway gen maze --seed 1 --dimensions 10 --paths 50000000 -o \
            out",
        )
        .exits(2)
        .says("out of memory");
    assert_eq!((scratch.read("out"), scratch.listing()), ("old".into(), vec!["out".into()]));
}

#[test]
fn an_output_keeps_its_links_and_what_the_shell_wrote() {
    let scratch = Scratch::new();
    let answers = sample("maze").1;
    scratch.ok(
        "seq 1000 > out; ln out alias; throughway solve data/maze.in -o out; test out -ef alias",
    );
    assert_eq!(scratch.read("alias"), answers);
    scratch.run("throughway solve data/maze.out -o out").exits(2);
    assert_eq!(scratch.read("alias"), answers);
    scratch.ok("{ echo before; throughway solve data/maze.in -o /dev/stdout; echo after; } > log");
    scratch.ok("throughway solve data/maze.in -o /dev/fd/3 3>> log");
    assert_eq!(scratch.read("log"), format!("before\n{answers}after\n{answers}"));
    let said = scratch
        .run("throughway solve data/maze.in -o missing/x")
        .exits(2)
        .says("missing/x: No such")
        .stderr;
    assert!(!said.contains(".throughway"), "{said}");
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_keeps_its_owner_and_may_lie_in_a_read_only_folder() {
    let scratch = Scratch::new();
    let is_root = scratch.ok("id -u") == "0\n";
    // Root may write anywhere, unless it gives up that right.
    let as_user = if is_root { "setpriv --bounding-set=-dac_override,-chown" } else { "" };
    scratch.ok(&format!(
        "mkdir locked; echo old > locked/out; chmod a-w locked; {as_user} \
        throughway solve data/maze.in -o locked/out; chmod u+w locked"
    ));
    assert_eq!(scratch.read("locked/out"), sample("maze").1);
    for runner in ["", as_user].into_iter().filter(|_| is_root) {
        let script = format!(
            "echo old > out; chown 123:456 out; chmod 666 out; {runner} throughway solve \
             data/maze.in -o out; stat -c %u:%g out"
        );
        assert_eq!(
            (scratch.ok(&script), scratch.read("out")),
            ("123:456\n".into(), sample("maze").1)
        );
    }
}
