//! `compare`.

use serde_json::Value;

use crate::support::Scratch;

fn rows(scratch: &Scratch) -> Vec<Value> {
    serde_json::from_str::<Value>(&scratch.read("race.json")).unwrap()["results"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn only_right_programs_are_ranked() {
    let scratch = Scratch::new();
    let script = "gzip -c data/maze.in > in.gz; throughway compare in.gz --runs 3 --time-limit 3s \
        --export-json race.json --cmd 'contestant maze' --cmd 'contestant maze one-way' --cmd \
        'sleep 999' --cmd false";
    scratch.run(script).exits(1).shows("in.gz: 3 scenarios").shows("scenario 3 is wrong");
    let rows = rows(&scratch);
    assert_eq!(
        rows.iter().map(|row| row["verdict"].as_str().unwrap()).collect::<Vec<_>>(),
        ["AC", "AC", "WA", "TLE", "RE"]
    );
    assert_eq!(
        rows.iter().map(|row| row["rank"].as_u64()).collect::<Vec<_>>(),
        [Some(1), Some(2), None, None, None]
    );
    assert_eq!(
        (&rows[0]["ratio"], &rows[0]["runs"], &rows[0]["scenarios"]),
        (&1.0.into(), &3.into(), &3.into())
    );
    let wall = |name: &str| rows[1]["wall_seconds"][name].as_f64().unwrap();
    assert!(
        wall("min") <= wall("median")
            && wall("median") <= wall("max")
            && rows[1]["peak_memory_bytes"] != 0
    );
}

#[test]
fn runs_are_interleaved_and_every_one_is_checked() {
    let scratch = Scratch::new();
    let entrant =
        |name: &str| format!("--cmd \"sh -c 'printf {name} >> order; throughway solve'\"");
    scratch.ok(&format!(
        "throughway compare data/mari.in --runs 2 --warmup 1 {} {}",
        entrant("a"),
        entrant("b")
    ));
    assert_eq!(scratch.read("order"), "ababbaab");
    let right_once = "--cmd \"sh -c 'mkdir ran && throughway solve; true'\"";
    scratch.run(&format!("throughway compare data/mari.in {right_once}")).exits(1).shows("WA");
    scratch.run("throughway compare data/mari.out --cmd true").exits(2);
}

#[test]
fn exports_keep_a_command_as_text() {
    let scratch = Scratch::new();
    let command = "\"=1+1,<b>|*x*\" \"\n`y`\"";
    scratch.ok("ln -s \"$(type -P true)\" '=1+1,<b>|*x*'");
    let name = "=1+1,<b>|*x*\n`y`";
    let exports = "--export-json race.json --export-csv race.csv --export-markdown race.md";
    scratch
        .run(&format!(
            "PATH=$PATH:$PWD throughway compare data/maze.in --runs 1 --cmd '{command}' \
            --name '{name}' {exports}"
        ))
        .exits(1);
    assert_eq!(rows(&scratch)[1]["command"], command);
    let record = csv::Reader::from_path(scratch.path("race.csv"))
        .unwrap()
        .records()
        .nth(1)
        .unwrap()
        .unwrap();
    assert_eq!([&record[1], &record[record.len() - 1]], [command, &format!("'{name}")]);
    assert!(
        scratch.read("race.md").contains(r"| =1+1,\<b\>\|\*x\*\\n\`y\` | WA |"),
        "{}",
        scratch.read("race.md")
    );
}

#[test]
fn a_reference_takes_the_place_of_throughway_and_bad_gates_are_refused() {
    let scratch = Scratch::new();
    let compare = |options: &str| {
        scratch.run(&format!("throughway compare data/maze.in --cmd 'cat data/maze.out' {options}"))
    };
    compare("--reference 'contestant maze' --runs 3 --export-json race.json")
        .exits(0)
        .shows("95% interval");
    let mut rows = rows(&scratch);
    rows.sort_by_key(|row| row["is_reference"].as_bool());
    let figure = |name: &str| rows[0][name].as_f64().unwrap();
    assert!(figure("ratio_low") <= figure("ratio") && figure("ratio") <= figure("ratio_high"));
    assert_eq!(
        (rows.len(), &rows[1]["ratio"], &rows[1]["command"]),
        (2, &1.0.into(), &"contestant maze".into())
    );
    compare("--reference true --fail-slower ten").exits(2).says("such as 10%");
    compare("--reference true --fail-slower -5%").exits(2).says("such as 10%");
    compare("--fail-slower 10%").exits(2).says("--reference");
    compare("--reference true --runs 2").exits(2).says("--runs 3");
    compare("--reference true").exits(2).says("the reference must be AC");
}

#[test]
fn the_slowest_scenarios_come_with_the_command_that_extracts_them() {
    let scratch = Scratch::new();
    scratch.ok("throughway gen traffic --size 7x7 --count 4 --seed 1 -o 'my boards'");
    let options =
        "--per-scenario --slowest 2 --runs 1 --warmup 0 --export-scenarios --export-csv rows.csv";
    let text = scratch.ok(&format!("throughway compare 'my boards' {options}"));
    assert_eq!(text.matches("  scenario ").count(), 2);
    assert_eq!(
        scratch.ok(&format!("{} | throughway solve", text.lines().last().unwrap())).lines().count(),
        2
    );
    assert_eq!(scratch.read("rows.csv").lines().count(), 1 + 4);
}

#[test]
fn charts_keep_a_command_as_text() {
    let scratch = Scratch::new();
    scratch.ok("throughway gen maze --seed 1 --count 50 -o large.in");
    for (files, part) in
        [("data/maze.in", "median"), ("data/maze.in large.in", "size of the input")]
    {
        scratch.ok(&format!(
            "throughway compare {files} --runs 1 --cmd 'env \"A=<b>&\" throughway solve' \
             --export-svg out.svg"
        ));
        let picture = scratch.read("out.svg");
        assert!(
            picture.contains(part)
                && picture.contains("A=&lt;b&gt;&amp;")
                && !picture.contains("NaN"),
            "{picture}"
        );
    }
    scratch.run("throughway compare data/maze.in --export-svg out.png").exits(2).says(".svg");
}

#[test]
fn a_study_has_its_samples_its_machine_and_an_axis_of_its_choice() {
    let scratch = Scratch::new();
    scratch.ok("for moves in 5 15; do throughway gen traffic --seed 1 --count 20 --moves $moves \
        --vehicles 9 -o $moves.in; done");
    let study = "throughway compare 5.in 15.in --runs 2 --measure cpu --export-json race.json \
        --export-svg race.svg";
    scratch.ok(study);
    assert!(!scratch.read("race.svg").contains("<polyline"));
    scratch.ok(&format!("{study} --axis depth"));
    assert!(
        ["<polyline", "mean depth", "CPU time"]
            .iter()
            .all(|part| scratch.read("race.svg").contains(part))
    );
    assert!(!scratch.read("race.svg").contains("exponent"));
    let json: serde_json::Value = serde_json::from_str(&scratch.read("race.json")).unwrap();
    assert!(
        json["machine"]["cores"].as_u64() > Some(0)
            && json["machine"]["version"] == env!("CARGO_PKG_VERSION")
    );
    let result = &json["results"][0];
    let samples: Vec<_> =
        result["samples"].as_array().unwrap().iter().map(|sample| &sample["cpu_seconds"]).collect();
    assert!(samples.len() == 2 && samples.contains(&&result["cpu_seconds"]["max"]));
}
