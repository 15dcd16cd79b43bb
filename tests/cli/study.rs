//! `compare` as a study of searches: time-outs, counters, baselines and partial results.

use serde_json::Value;

use crate::support::Scratch;

/// Three small boards, and a right program that reports the number in the file `nodes`.
fn study() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("throughway gen traffic --seed 1 --count 3 --moves 2..9 -o b.in; echo 100 > nodes");
    scratch
        .write("counts.sh", "throughway solve; echo nodes=1 >&2; echo \"nodes: $(cat nodes)\" >&2");
    scratch
}

fn document(scratch: &Scratch, name: &str) -> Value {
    serde_json::from_str(&scratch.read(name)).unwrap()
}

#[test]
fn a_program_that_is_sometimes_out_of_time_is_ranked_and_a_wrong_one_is_not() {
    let scratch = study();
    scratch.ok("throughway solve b.in | grep -o 'requires.*' | head -n 1 > hard");
    scratch.write(
        "slow.sh",
        "answer=$(throughway solve); echo $answer | grep -qf hard && while :; do :; done; echo \
         $answer",
    );
    let script = "throughway compare b.in --per-scenario --runs 1 --warmup 0 --time-limit 1s \
        --cmd 'sh slow.sh' --cmd 'echo 1' --export-json r.json --export-svg r.svg";
    scratch.run(script).exits(1).shows("PAR-2").shows("depth");
    let rows = &document(&scratch, "r.json")["results"];
    assert_eq!(
        (&rows[1]["verdict"], &rows[1]["rank"], &rows[1]["solved"]),
        (&"TLE".into(), &2.into(), &2.into())
    );
    assert!(rows[1]["par2_seconds"].as_f64() > Some(2.0));
    assert!(rows[2]["rank"].is_null() && rows[2]["par2_seconds"].is_null());
    assert!(scratch.read("r.svg").contains("solved"));
}

#[test]
fn a_counter_is_the_last_one_written_and_a_missing_one_is_not_zero() {
    let scratch = study();
    let script = "throughway compare b.in --per-scenario --runs 1 --counter nodes --counter states \
        --cmd 'sh counts.sh' --export-json r.json";
    scratch.run(script).exits(0);
    let rows = document(&scratch, "r.json")["results"].as_array().unwrap().clone();
    let counters =
        |name: &str| rows.iter().find(|row| row["name"] == name).unwrap()["counters"].clone();
    assert_eq!(counters("sh counts.sh")["nodes"], 300);
    assert!(
        counters("sh counts.sh")["states"].is_null()
            && counters("throughway solve")["nodes"].is_null()
    );
    assert!(counters("throughway solve")["states"].is_u64());
}

#[test]
fn a_steady_counter_gates_after_two_runs() {
    let scratch = study();
    scratch.write("more.sh", "throughway solve; echo nodes=105 >&2");
    let gate = |limit: &str| {
        scratch.run(&format!(
            "throughway compare b.in --reference 'sh counts.sh' --cmd 'sh more.sh' --measure nodes \
             --fail-slower {limit} --export-json r.json"
        ))
    };
    gate("4%").exits(1);
    gate("6%").exits(0);
    assert_eq!(document(&scratch, "r.json")["results"][0]["runs"], 2);
}

#[test]
fn a_baseline_gates_the_program_of_its_name_on_the_same_input_alone() {
    let scratch = study();
    let compare = |rest: &str| {
        scratch.run(&format!("throughway compare b.in --cmd 'sh counts.sh' --name mine {rest}"))
    };
    compare("--counter nodes --runs 3 --export-json main.json").exits(0);
    let gate = "--baseline main.json --measure nodes --fail-slower 0%";
    compare(gate).exits(0);
    scratch.write("nodes", "101");
    compare(gate).exits(1);

    // A file of an earlier release has no digest and no counters.
    let mut old = document(&scratch, "main.json");
    for row in old["results"].as_array_mut().unwrap() {
        row.as_object_mut()
            .unwrap()
            .retain(|key, _| !["input_digest", "counters", "solved"].contains(&&**key));
    }
    scratch.write("old.json", old.to_string());
    compare("--baseline old.json --runs 3").exits(0);
    old["machine"]["processor"] = "another".into();
    scratch.write("far.json", old.to_string());
    compare("--baseline far.json --runs 3").exits(2).says("machine");

    scratch.ok("throughway gen traffic --seed 2 --count 3 --moves 2..9 -o b.in");
    compare(gate).exits(2).says("b.in");
}

#[test]
fn what_has_finished_is_kept_under_another_name() {
    let scratch = study();
    scratch.write("r.json", "complete");
    scratch.write("broken.in", "3\nnonsense\n");
    scratch
        .run("throughway compare b.in broken.in --runs 1 --export-json r.json")
        .exits(2)
        .says("r.partial.json");
    scratch.write(
        "stop.sh",
        "tee seen | throughway solve; if grep -q '^-1' seen; then kill -INT $PPID; sleep 999; fi",
    );
    let ran = scratch.run(
        "throughway compare b.in data/maze.in --runs 1 --cmd 'sh stop.sh' --export-json r.json",
    );
    ran.says("r.partial-2.json");
    for name in ["r.partial.json", "r.partial-2.json"] {
        let partial = document(&scratch, name);
        assert_eq!(
            (&partial["partial"], &partial["results"][0]["file"]),
            (&true.into(), &"b.in".into())
        );
    }
    assert_eq!(scratch.read("r.json"), "complete");
}

#[test]
fn the_textbook_searches_answer_small_boards_and_refuse_the_rest() {
    let scratch = Scratch::new();
    scratch
        .ok("throughway gen traffic --seed 1 --count 300 --vehicles 14 -o b.in; throughway gen \
        traffic --seed 1 --count 1 --size 7x7 -o 7.in");
    for search in ["bfs", "bidirectional"] {
        assert_eq!(
            scratch.ok(&format!("throughway solve b.in --search {search}")),
            scratch.ok("throughway solve b.in")
        );
        for (file, reason) in [("7.in", "only 6x6 boards"), ("data/maze.in", "only to traffic")] {
            scratch
                .run(&format!("throughway solve {file} --search {search}"))
                .exits(2)
                .says(reason);
        }
    }
}
