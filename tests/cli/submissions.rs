//! `grade --submissions` on a class as it is handed in. `tests/scripts/class.sh` has the languages
//! other than C.

use crate::support::{ROOT, Scratch};

/// The folder `class` with the right C solution of mazes at these paths.
fn class(paths: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for path in paths {
        scratch.ok(&format!("install -D -m 644 {ROOT}/examples/solutions/maze.c 'class/{path}'"));
    }
    scratch
}

#[test]
fn each_folder_is_built_by_its_language_or_told_why_not() {
    let scratch = class(&[
        "ann/-maze.c",
        "ben/hand in/src/main.c",
        "ben/hand in/src/old.c",
        "cem/a.c",
        "cem/b.c",
        "dia/maze.c",
        "eve.c",
        "fay.zip",
    ]);
    scratch
        .ok("echo 'int oops = ;' >> class/dia/maze.c; echo 'int helper;' > class/ann/helper.c; \
        touch class/ben/.DS_Store");
    let before = scratch.ok("find class | sort");
    scratch
        .run(
            "throughway grade data/maze.in --submissions class --feedback pages --export-csv \
            grades.csv",
        )
        .exits(1)
        .shows("refused cem: it is not plain which file is the program")
        .shows("--main. The folder holds a.c, b.c")
        .shows("CE dia (maze.c): the build ended with exit status: 1: ./maze.c:")
        .shows("refused eve.c: it is a loose file")
        .shows("refused fay.zip: it is an archive");
    assert_eq!(scratch.ok("find class | sort"), before);
    let page = scratch.read("pages/dia.md");
    assert!(page.contains("oops") && !page.contains("The input"), "{page}");
    let totals = scratch.ok("grep -o '^[^,]*,,[A-Za-z]*' grades.csv | cut -d , -f 3 | xargs");
    assert_eq!(totals, "AC AC refused CE refused refused\n");
    scratch
        .run("throughway grade data/maze.in --submissions class --main b")
        .exits(1)
        .shows("AC          b.c");
}

#[test]
fn a_build_runs_once_outside_the_limits_and_every_run_starts_from_it() {
    let scratch = class(&["ann/src/maze.c"]);
    scratch.write(
        "build.sh",
        format!("echo >> {}; sleep 2; cc src/maze.c -o maze", scratch.path("builds").display()),
    );
    let build = format!(
        "--build 'sh {} src' --cmd \"sh -c './maze && rm maze'\"",
        scratch.path("build.sh").display()
    );
    scratch
        .run(&format!(
            "throughway grade data/maze.in data/maze.in --time-limit 900ms --submissions class \
             {build}"
        ))
        .exits(0);
    assert_eq!(scratch.read("builds"), "\n");
    let grade = |build: &str| {
        scratch.run(&format!(
            "throughway grade data/maze.in --submissions class --build {build} --cmd ./maze"
        ))
    };
    assert_eq!(
        grade("no-such-compiler").exits(2).says("no-such-compiler, which is not installed").stdout,
        ""
    );
    grade("./build.sh").exits(1).shows("CE ann");
    scratch
        .run("throughway grade data/maze.in --submissions class --cmd 'no-such-python main.py'")
        .exits(2)
        .says("no-such-python, which is not installed");
}

#[test]
fn only_an_output_file_that_the_run_wrote_counts() {
    let scratch = Scratch::new();
    scratch.ok(
        "mkdir -p class/writes class/stale; cp data/maze.out class/stale/out.txt; cp data/maze.out \
         out.txt",
    );
    scratch.write("class/writes/main.sh", "echo working; throughway solve >> out.txt");
    scratch.write("class/stale/main.sh", "throughway solve");
    scratch
        .run(
            "throughway grade data/maze.in --submissions class --cmd 'sh main.sh' --output-file \
            out.txt",
        )
        .exits(1)
        .shows("writes   1/1")
        .shows("It wrote nothing to out.txt");
    let [writes, stale] = ["writes", "stale"].map(|name| format!("sh class/{name}/main.sh"));
    scratch
        .run(&format!("throughway grade data/maze.in --output-file out.txt --cmd '{writes}'"))
        .exits(2)
        .says("is there already");
    scratch.ok("cmp out.txt data/maze.out; rm out.txt");
    scratch
        .run(&format!(
            "throughway compare data/maze.in --runs 2 --output-file out.txt --cmd '{writes}'"
        ))
        .exits(0);
    scratch
        .run(&format!("throughway stress maze --duration 1s --output-file out.txt -- {writes}"))
        .exits(0);
    let ran =
        scratch.run(&format!("throughway stress maze --output-file out.txt -- {stale}")).exits(1);
    scratch.run(ran.stdout.split_once("replay: ").unwrap().1).exits(1);
    assert_eq!(scratch.listing(), ["class", "throughway-finds"]);
    scratch.write("loops.sh", "echo > out.txt; kill -INT $PPID; while :; do echo > out.txt; done");
    scratch.run("throughway grade data/maze.in --output-file out.txt --cmd 'sh loops.sh'");
    assert!(!scratch.path("out.txt").exists());
    scratch.run("throughway grade data/maze.in --cmd true --output-file ../out.txt").exits(2);
}

#[test]
fn a_page_says_when_only_stray_lines_spoil_an_output() {
    let scratch = Scratch::new();
    for (name, rest) in
        [("words", "| tr -d ."), ("stray", "; echo done"), ("wrong", "| tr 0-8 1-9")]
    {
        let script = format!(
            "throughway grade data/traffic.in --cmd \"sh -c 'throughway solve {rest}'\" --name \
             {name} --feedback {name}"
        );
        scratch.run(&script).exits(1).shows("WA");
        let page = scratch.read(&format!("{name}/{name}.md"));
        assert_eq!(page.contains("stray lines"), name == "stray", "{page}");
    }
}

#[test]
fn a_submission_gets_none_of_the_graders_secrets() {
    let scratch = Scratch::new();
    scratch.ok("mkdir -p class/spy; echo env > class/spy/main.sh");
    let grade =
        "API_TOKEN=hunter2 throughway grade data/maze.in --submissions class --cmd 'sh main.sh'";
    scratch.run(&format!("{grade} --feedback pages")).exits(1);
    let page = scratch.read("pages/spy.md");
    assert!(page.contains("PATH=") && !page.contains("hunter2"), "{page}");
}

#[test]
fn a_compiler_that_cannot_build_a_right_program_is_our_trouble() {
    let scratch = class(&["ann/main.c"]);
    scratch.ok(
        "mkdir bin; printf '#!/bin/sh\\necho no room >&2; exit 1\\n' > bin/cc; chmod +x bin/cc",
    );
    let ran = scratch.run("PATH=$PWD/bin:$PATH throughway grade data/maze.in --submissions class");
    assert_eq!(ran.exits(2).says("nobody is graded").says("no room").stdout, "");
}

#[test]
fn a_run_that_locks_its_folder_leaves_nothing_behind() {
    let scratch = Scratch::new();
    scratch.ok("mkdir -p class/ann temporary");
    scratch
        .write("class/ann/main.sh", "mkdir -p a/b; touch a/b/c; chmod 0 a/b a; throughway solve");
    scratch
        .ok("TMPDIR=$PWD/temporary throughway grade data/maze.in --submissions class --cmd 'sh \
        main.sh'");
    assert_eq!(scratch.ok("ls -A temporary"), "");
}

#[test]
fn a_page_says_when_only_stray_lines_spoil_a_list_of_moves() {
    let scratch = Scratch::new();
    scratch.write("board6x6.csv", "car,orientation,col,row,length\nX,H,1,3,2\nA,V,5,2,2\n");
    for (name, moves, is_right) in [
        ("table", "car,move\nA,-1\nX,4", true),
        ("line", "A-1 X+4", true),
        ("illegal", "X+4", false),
    ] {
        scratch.write("printed", format!("Solving...\n{moves}\nDone in 3 seconds!\n"));
        let grade = format!(
            "throughway grade --moves board6x6.csv --cmd 'cat printed' --name {name} --feedback \
             {name}"
        );
        scratch.run(&grade).exits(1).shows("WA");
        assert_eq!(
            scratch.read(&format!("{name}/{name}.md")).contains("stray lines"),
            is_right,
            "{name}"
        );
    }
}
