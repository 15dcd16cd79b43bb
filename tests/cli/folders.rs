//! Where programs run: in the current folder as they do by hand, or in a whole copy of a
//! submission.

use crate::support::Scratch;

#[test]
fn a_program_reaches_its_parent_and_keeps_what_it_writes() {
    let scratch = Scratch::new();
    scratch.ok("mkdir work; echo 'throughway solve' > right");
    scratch.write("work/run", "[ -e cache ] || echo cold >> log; touch cache; exec sh ../right");
    scratch.ok("cd work; throughway compare ../data/maze.in --runs 3 --cmd 'sh run'");
    assert_eq!(scratch.read("work/log"), "cold\n");
}

/// The first two runs wait for each other, and so both print the one file. Later runs do not wait.
const SHARER: &str = "throughway solve > own$$; mv own$$ shared; echo >> started
    until [ $(wc -l < started) -ge 2 ]; do sleep 0.01; done; cat shared";

#[test]
fn runs_that_share_a_file_are_judged_alone_with_one_warning() {
    for job in [
        "grade data/maze.in data/traffic.in data/mari.in --cmd 'sh sharer'",
        "stress maze --seed 1 --profile hard --duration 3s --time-limit 1m -- sh sharer",
    ] {
        let scratch = Scratch::new();
        scratch.write("sharer", SHARER);
        let (name, options) = job.split_once(' ').unwrap();
        let ran = scratch.run(&format!("throughway {name} -j 2 {options}")).exits(0);
        let warnings = ran.stderr.matches("one input at a time").count();
        // Two random inputs may have the same answers.
        assert!(warnings == 1 || name == "stress" && warnings == 0, "{}", ran.stderr);
    }
}

#[test]
fn two_commands_never_run_at_once() {
    let scratch = Scratch::new();
    scratch.write("run", "echo $1 >> order; sleep 0.05; echo $1 >> order; throughway solve");
    scratch.ok(
        "throughway grade data/maze.in data/mari.in data/traffic.in -j 2 --cmd 'sh run a' --cmd \
         'sh run b'",
    );
    assert_eq!(scratch.ok("uniq order"), "a\nb\n");
}

#[test]
fn each_run_of_a_submission_has_a_whole_private_copy() {
    let scratch = Scratch::new();
    scratch.ok("mkdir -p tmp class/a/.cache class/a/real; echo kept | tee outside class/a/.cache/o > class/a/real/n; cd class/a
        ln -s real/n near; ln -s $PWD/real far; ln -s real/new dangling; ln -s ../../outside away");
    let program =
        "set -e; [ $(cat .cache/o near far/n | uniq) = kept -a ! -e real/new -a ! -e ../up -a ! -e away ]
        echo lost | tee .cache/o near far/n dangling ../up > away; grep -q lost real/new
        [ -z \"$(find $TMPDIR -mindepth 1 -maxdepth 1 -perm /077 2>&-)\" ]; throughway solve $1";
    scratch.write("class/a/run", program);
    let grade = "umask 022; TMPDIR=$PWD/tmp throughway grade data/maze.in data/mari.in -j 1 \
        --submissions class --cmd 'sh run {input}'";
    scratch.run(grade).exits(0).shows("away is not copied");
    assert_eq!(scratch.ok("cat outside class/a/.cache/o class/a/real/* | uniq; ls tmp"), "kept\n");
}

#[test]
fn a_submission_that_is_too_large_is_refused_in_its_own_row() {
    let scratch = Scratch::new();
    scratch.ok("mkdir -p class/huge class/small; truncate -s 600M class/huge/video");
    let ran = scratch
        .run("throughway grade data/maze.in --submissions class --cmd 'throughway solve'")
        .exits(1);
    ran.shows("refused huge: it holds more than 512 MiB").shows("small    1/1");
}

#[test]
fn shell_syntax_and_wrong_answer_files_are_refused_before_any_run() {
    let scratch = Scratch::new();
    for command in ["touch ran < in", "touch ran | cat", "N=1 touch ran"] {
        scratch
            .run(&format!("throughway grade data/maze.in --cmd '{command}'"))
            .exits(2)
            .says("sh -c");
    }
    scratch.ok("throughway gen maze --seed 1 --solvable --files 2 --out-dir t; sed -i \
        s/can/cannot/ t/2.ans");
    scratch.run("throughway grade t --cmd 'touch ran'").exits(2).says("t/2.ans:1");
    assert!(!scratch.path("ran").exists());
}
