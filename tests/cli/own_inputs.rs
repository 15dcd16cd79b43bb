//! What `stress` and `suite` take from their user: a generator, saved finds and tests.

use crate::support::Scratch;

const STRESS: &str = "throughway stress maze --seed 5 --duration 10m --time-limit 1m --skip traps";

#[test]
fn a_generators_input_is_tested_and_shrunk() {
    let scratch = Scratch::new();
    let generator = "--gen 'throughway gen maze --seed {seed} --count 9 --solvable'";
    scratch
        .run(&format!("{STRESS} {generator} -- contestant maze one-way"))
        .exits(1)
        .shows("shrunk to 1 scenario of 1 path")
        .shows("The generator made it with seed 5.");
}

#[test]
fn an_invalid_input_is_the_generators_fault() {
    let scratch = Scratch::new();
    scratch.write(
        "far.sh",
        "if [ $1 -lt 7 ]; then cat data/maze.in; else printf '1\\n0 5\\n0 5\\n-1\\n0\\n'; fi",
    );
    for (generator, message) in [
        ("sh far.sh {seed}", "the generator is at fault with seed 7: its output is not valid"),
        ("echo {seed} x", "the generator is at fault with seed 5"),
        ("true {seed}", "the generator is at fault with seed 5"),
        ("false {seed}", "the generator is at fault with seed 5: it ended with"),
        ("true", "needs {seed}"),
    ] {
        let ran = scratch
            .run(&format!("{STRESS} --gen '{generator}' -- throughway solve"))
            .exits(2)
            .says(message);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
#[ignore = "it takes long"]
fn saved_finds_are_replayed_first_and_graded_by_puzzle() {
    let scratch = Scratch::new();
    scratch
        .run("throughway stress traffic --time-limit 1m -- contestant traffic third-row")
        .exits(1);
    scratch.run(&format!("{STRESS} -- contestant maze one-way")).exits(1);
    let saved = scratch.ok("ls throughway-finds");
    scratch
        .run(&format!("{STRESS} -- contestant maze one-way"))
        .exits(1)
        .says("WA in run 1 (saved find throughway-finds/maze-wa-1.in)");
    assert_eq!(scratch.ok("ls throughway-finds"), saved);
    scratch
        .run("throughway stress maze --duration 1ns -- contestant maze")
        .exits(0)
        .shows("covered: 1 saved find, 0 of");
    scratch
        .run("throughway grade throughway-finds --puzzle maze --cmd 'contestant maze'")
        .exits(0)
        .shows("1/1");
    scratch
        .run("throughway grade throughway-finds --puzzle mari --cmd true")
        .exits(2)
        .says("no .in file of mari");
}

#[test]
fn a_packages_identity_follows_from_its_tests() {
    let scratch = Scratch::new();
    scratch.ok("for n in 1 2; do throughway gen mari --seed $n --count 1 -o $n.in; done");
    let settings = |options: &str, folder: &str| {
        scratch.ok(&format!(
            "throughway suite mari --kattis {options} --out-dir {folder}; cat {folder}/problem.yaml"
        ))
    };
    let both = settings("--add *.in", "a");
    assert_eq!(both, settings("--add 1.in --add 2.in", "b"));
    assert_ne!(both, settings("--add 1.in", "c"));
    assert!(!both.contains("throughway"), "{both}");
    scratch
        .run("throughway suite mari --kattis --out-dir My-Rooms")
        .exits(0)
        .says("rename My-Rooms");
}
