//! What `compare` and `stress` offer someone who is making a solver faster.

use serde_json::{Value, json};

use crate::support::{Scratch, in_some_attempt, room};

/// A right program that reports its first argument as a counter, in JSON.
const COUNTING: &str = r#"echo "{\"nodes\": $1}" >&2; exec throughway solve"#;

fn results(scratch: &Scratch) -> Vec<Value> {
    let export: Value = serde_json::from_str(&scratch.read("race.json")).unwrap();
    export["results"].as_array().unwrap().clone()
}

#[test]
fn parameters_keep_their_order_and_give_the_speed_up_over_the_first() {
    let scratch = Scratch::new();
    scratch.write("count.sh", COUNTING);
    scratch.ok(
        "throughway compare data/maze.in --runs 2 --measure nodes --cmd 'sh count.sh {size}' \
         --name 'size {size}' -L size 20,40,10 --export-json race.json --export-csv race.csv \
         --export-svg race.svg",
    );
    let rows = results(&scratch);
    let column = |name: &str| Value::from_iter(rows.iter().map(|row| row[name].clone()));
    assert_eq!(column("parameters"), json!([{"size": "20"}, {"size": "40"}, {"size": "10"}]));
    assert_eq!(column("speed_up"), json!([1.0, 0.5, 2.0]));
    assert_eq!(column("rank"), json!([2, 3, 1]));
    assert!(scratch.read("race.csv").lines().next().unwrap().contains("size"));
    assert!(scratch.read("race.svg").contains("nodes"));
}

#[test]
fn a_value_of_a_parameter_stays_one_word() {
    let scratch = Scratch::new();
    scratch.write("log.sh", "echo $# $1 >> log; exec throughway solve");
    let compare = "throughway compare data/maze.in --runs 1 --warmup 0 --cmd 'sh log.sh {v}'";
    scratch.run(&format!("{compare} -L v \"a b,it's\"; {compare} -P v 9 10")).exits(0);
    assert_eq!(scratch.ok("LC_ALL=C sort -u log"), "1 10\n1 9\n1 a b\n1 it's\n");
    scratch.run(&format!("{compare} -P v 3 2")).exits(2);
    scratch.run(&format!("{compare} -L unused 1,2")).exits(2).says("unused");
}

#[test]
fn each_band_of_depth_is_one_batch() {
    let scratch = Scratch::new();
    scratch.write("count.sh", "tee input | throughway solve; echo nodes=$(grep -c x input) >&2");
    scratch.ok("throughway gen traffic --seed 1 --count 30 --moves 3..5 -o boards.in");
    scratch
        .run(
            "throughway compare boards.in --per-depth --runs 1 --measure nodes \
             --cmd 'sh count.sh' --export-json race.json --export-svg race.svg",
        )
        .exits(0)
        .shows("depth");
    let rows = results(&scratch);
    let own_rows = rows.iter().filter(|row| row["command"] == "sh count.sh");
    let sizes: Vec<_> = own_rows.map(|row| row["scenarios"].as_u64().unwrap()).collect();
    assert_eq!((sizes.len(), sizes.iter().sum()), (3, 30));
    assert!(scratch.read("race.svg").contains("depth"));
}

#[test]
fn the_markdown_of_a_gate_gives_its_limit_its_result_and_the_baseline() {
    let scratch = Scratch::new();
    scratch.write("count.sh", COUNTING);
    let compare = "throughway compare data/maze.in --measure nodes --runs 2";
    scratch.run(&format!("{compare} --cmd 'sh count.sh 10' --name mine --export-json old.json"));
    let gate = "--baseline old.json --fail-slower 5% --export-markdown gate.md";
    scratch.run(&format!("{compare} --cmd 'sh count.sh 12' --name mine {gate}")).exits(1);
    let page = scratch.read("gate.md");
    for part in ["The gate failed", "5%", "baseline"] {
        assert!(page.contains(part), "no {part:?} in {page}");
    }
    let named = "--reference 'sh count.sh 10' --name old --cmd 'sh count.sh 9' --name new";
    scratch.run(&format!("{compare} {named} --fail-slower 0%")).exits(0).shows(" old ");
}

#[test]
#[ignore = "it takes long"]
fn a_climb_on_a_counter_keeps_the_costliest_of_different_fleets() {
    let scratch = Scratch::new();
    let climb = "throughway stress traffic --slowest --seed 1 --duration 1s --keep 2 --measure";
    in_some_attempt(|| {
        scratch.ok("rm -rf throughway-finds");
        scratch.run(&format!("{climb} states -- throughway solve -j 1 --stats")).exits(0);
        scratch.path("throughway-finds/traffic-slow-2.in").exists()
    });
    let groups = scratch
        .ok("for find in throughway-finds/*.in; do throughway solve --format dataset $find; done \
         | grep -o '\"group\":\"[^\"]*' | sort -u | wc -l");
    assert_eq!(groups, "2\n");
    scratch.run(&format!("{climb} nodes -- throughway solve")).exits(2).says("nodes");
}

#[test]
fn a_wrong_play_of_a_room_is_drawn_up_to_the_obstacle() {
    let scratch = Scratch::new();
    let obstacle = "pushes a gear on to an exit";
    scratch.write("room.in", room(" p1 p2", "1GE.."));
    scratch.write("sets", "p1\n");
    scratch.run("throughway show room.in --moves sets").shows("set 1 fails").shows(obstacle);
    scratch
        .run("throughway stress mari --seed 1 --time-limit 60s -- contestant mari gear-on-exit")
        .exits(1)
        .shows("The program's own play")
        .shows(obstacle);
}

#[test]
fn a_program_that_answers_only_the_first_room_gets_a_hint() {
    Scratch::new()
        .run(
            "throughway gen mari --seed 1 --count 3 -o rooms.in
             throughway grade rooms.in --cmd 'sh -c \"head -n 8 | throughway solve\"'",
        )
        .exits(1)
        .shows("--per-scenario");
}
