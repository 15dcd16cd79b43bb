//! Corpora to order, `filter`, `stats` and `census`.

use serde_json::Value;

use crate::support::Scratch;

fn stats(scratch: &Scratch, source: &str) -> Value {
    serde_json::from_str(&scratch.ok(&format!("{source} | throughway stats --format json")))
        .unwrap()
}

fn depths(stats: &Value) -> Vec<(u64, u64)> {
    let entry = |bin: &Value| (bin["value"].as_u64().unwrap(), bin["count"].as_u64().unwrap());
    stats["depth"]["histogram"].as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn depths_are_as_ordered_and_scenarios_distinct() {
    let scratch = Scratch::new();
    for (arguments, low, high) in [
        ("traffic --moves 12..19", 12, 19),
        ("traffic --moves 33..36", 33, 36),
        ("traffic --moves 5..8 --walls 2", 5, 8),
        ("maze --route 20..23", 20, 23),
        ("mari --sets 2..3", 2, 3),
    ] {
        let stats =
            stats(&scratch, &format!("throughway gen {arguments} --distinct --count 160 --seed 5"));
        assert_eq!([&stats["distinct"], &stats["solvable"]], [160, 160], "{arguments}");
        assert_eq!(
            depths(&stats).iter().map(|bin| bin.0).collect::<Vec<_>>(),
            (low..=high).collect::<Vec<_>>(),
            "{arguments}"
        );
    }
}

#[test]
fn a_larger_count_extends_a_smaller_one_and_shards_make_the_whole() {
    let scratch = Scratch::new();
    for arguments in [
        "traffic --moves 10..35 --distinct",
        "traffic --vehicles 1..2 --distinct",
        "maze --route 3..9",
        "traffic --size 8x8",
    ] {
        let generate =
            |options: &str| scratch.ok(&format!("throughway gen {arguments} --seed 2 {options}"));
        let whole = generate("--count 300");
        assert!(whole.starts_with(generate("--count 70").trim_end_matches("0\n")), "{arguments}");
        assert_eq!(
            (1..=3)
                .map(|shard| generate(&format!("--count 300 --shard {shard}/3")))
                .collect::<String>(),
            whole,
            "{arguments}"
        );
    }
}

#[test]
fn an_impossible_order_is_refused_with_the_most_possible() {
    let scratch = Scratch::new();
    scratch.run("throughway gen traffic --moves 60").exits(2).says("the most is 47 moves");
    scratch
        .run("throughway gen traffic --moves 46 --distinct --count 100000000")
        .exits(2)
        .says("distinct");
    scratch
        .run("throughway gen traffic --vehicles 1 --distinct --count 100 --seed 1")
        .exits(2)
        .says("distinct");
}

#[test]
fn numbered_files_come_with_their_answers() {
    let scratch = Scratch::new();
    scratch.ok("throughway gen mari --seed 1 --out-dir rooms --files 10 && throughway gen maze \
        --seed 1 --count 3 --out-dir mazes --files 2");
    assert_eq!(scratch.ok("throughway validate rooms/*.in mazes/*.in").lines().count(), 12);
    assert_eq!(
        scratch.ok(
            "throughway check rooms/10.in rooms/10.ans; throughway check mazes/2.in mazes/2.ans"
        ),
        "ok: 1 scenario\nok: 3 scenarios\n"
    );
}

#[test]
fn filter_keeps_what_meets_every_condition() {
    let scratch = Scratch::new();
    for puzzle in ["traffic", "maze", "mari"] {
        let text =
            scratch.ok(&format!("throughway gen {puzzle} --count 200 --seed 3 | tee {puzzle}"));
        assert_eq!(scratch.ok(&format!("sed 's/$/\\r/' {puzzle} | throughway filter")), text);
        let distinct = stats(&scratch, &format!("cat {puzzle}"))["distinct"].clone();
        assert_eq!(
            stats(&scratch, &format!("throughway filter --distinct {puzzle} {puzzle}"))["scenarios"],
            distinct
        );
        assert_eq!(
            stats(&scratch, &format!("throughway filter --scenario 2,7..9 {puzzle}"))["scenarios"],
            4
        );
        let costliest =
            |threads| scratch.ok(&format!("throughway filter --costliest 5 -j {threads} {puzzle}"));
        assert_eq!(costliest(1), costliest(3));
        assert_eq!(
            stats(&scratch, &format!("throughway filter --costliest 5 {puzzle}"))["scenarios"],
            5
        );
    }
    let all = depths(&stats(&scratch, "cat traffic"));
    let expected: Vec<_> = all.into_iter().filter(|bin| (2..=3).contains(&bin.0)).collect();
    assert_eq!(depths(&stats(&scratch, "throughway filter --moves 2..3 traffic")), expected);
    assert_eq!(stats(&scratch, "throughway filter --unsolvable maze")["solvable"], 0);
    scratch.run("throughway filter --moves 2 maze").exits(2).says("does not apply");
    scratch.run("throughway filter traffic maze").exits(2).says("holds maze");
}

#[test]
fn the_costliest_board_is_the_deep_one() {
    let scratch = Scratch::new();
    let deep = scratch.ok("throughway gen traffic --seed 1 --profile hard | tee deep");
    scratch.ok("throughway gen traffic --seed 1 --vehicles 2..4 --count 50 > easy");
    assert_eq!(scratch.ok("throughway filter --costliest 1 easy deep easy"), deep);
}

#[test]
fn conversions_keep_the_answers() {
    let scratch = Scratch::new();
    let answers = scratch.ok(
        "throughway gen traffic --count 50 --seed 4 --moves 3..20 | tee boards | throughway solve",
    );
    for format in ["grid", "line", "csv", "exit-grid", "jams"] {
        assert_eq!(
            scratch.ok(&format!(
                "throughway filter boards --to {format} -o 6x6 && throughway filter 6x6 | \
                 throughway solve"
            )),
            answers
        );
    }
    scratch
        .run("throughway gen traffic --seed 1 --walls 1 | throughway filter --to judge")
        .exits(2)
        .says("the judge format has no way to write walls")
        .says("--to line");
}

#[test]
fn json_can_carry_the_file_and_the_text() {
    let scratch = Scratch::new();
    scratch.write("a \"b\".in", "1\n0 1\n0 1\n-1\n0\n");
    let object: Value = serde_json::from_str(
        &scratch.ok("throughway solve --format jsonl --with-file --with-text a*.in"),
    )
    .unwrap();
    assert_eq!([&object["file"], &object["text"]], ["a \"b\".in", "1\n0 1\n0 1\n-1\n"]);
}

#[test]
fn the_census_does_not_depend_on_threads_or_shards() {
    let scratch = Scratch::new();
    let census = |options: &str| {
        scratch.run(&format!("throughway census --vehicles 1..5 {options}")).exits(0)
    };
    let whole = census("-j 1").says("in all: 5267376 positions, 1429 minimal puzzles");
    assert_eq!(census("-j 3").stdout, whole.stdout);
    assert_eq!(
        (1..=3).map(|shard| census(&format!("--shard {shard}/3")).stdout).collect::<String>(),
        whole.stdout
    );
}

#[test]
fn filter_sorts_by_depth_and_keeps_minimal_boards() {
    let scratch = Scratch::new();
    let depths = |options| {
        scratch.ok(&format!(
            "throughway filter {options} | throughway solve | cut -d ' ' -f 4 | xargs"
        ))
    };
    assert_eq!(depths("--sort data/traffic.in"), "2 5 30 in\n");
    // The first board has a spare car, the second a spare wall, and the last is trapped.
    let boards = [
        "xx.a...|...a...|.bb....",
        "xx.a...|...a...|#......",
        "...#...|xx.a...|...a...|...bb..|.......",
        "xx.#...|.......",
    ];
    scratch.write(
        "in",
        boards.map(|board| board.replace('|', "\n") + "\n.......\n\n").concat()
            + "xx.a...\n...a...\n.......\n",
    );
    assert_eq!(
        scratch.ok("throughway filter --minimal --to grid in"),
        "xx.a...\n...a...\n.......\n\n"
    );
}

/// Users store fleets, so these never change.
#[test]
fn a_fleet_ignores_letters_moves_and_mirroring() {
    let scratch = Scratch::new();
    let boards = [
        "xx.a...|...a...|.bb...#",
        "..xxq..|....q..|.bb...#",
        "..cc..#|...Z...|xx.Z...",
        ".xx....|...a...|bb.a..#",
    ];
    scratch.write("in", boards.map(|board| board.replace('|', "\n") + "\n\n").concat());
    let fleets = scratch.ok("throughway solve --format jsonl --with-fleet in data/traffic.in | \
        head -n 5 | cut -d '\"' -f 14 | xargs");
    assert_eq!(
        fleets,
        "3x7-357d00b50f9a722d 3x7-75c2ccd507f28c72 3x7-357d00b50f9a722d 3x7-357d00b50f9a722d \
         6x6-01e09ceb288ddaa0\n"
    );
    assert!(scratch.ok("throughway stats in").contains("fleets      2\n"));
    scratch
        .run("throughway solve --format jsonl --with-fleet data/maze.in")
        .exits(2)
        .says("only to traffic");
}

#[test]
fn one_per_group_keeps_one_scenario_of_each_group() {
    let scratch = Scratch::new();
    let groups = |command: &str| {
        let rows =
            scratch.run(&format!("{command} | throughway solve --format dataset")).exits(0).stdout;
        let group = |row: &str| {
            serde_json::from_str::<serde_json::Value>(row).unwrap()["group"].to_string()
        };
        let all: Vec<_> = rows.lines().map(group).collect();
        (all.len(), all.iter().collect::<std::collections::BTreeSet<_>>().len())
    };
    assert_eq!(
        groups(
            "throughway gen traffic --seed 1 --count 289 --moves 37..40 --vehicles 1..18 \
             --one-per-group"
        ),
        (289, 289)
    );
    assert_eq!(
        groups("throughway gen traffic --seed 1 --count 60 --vehicles 2 --one-per-group"),
        (60, 60)
    );
    assert_eq!(
        groups("throughway gen maze --seed 1 --count 30 --dimensions 2 --paths 1 --one-per-group"),
        (30, 30)
    );
    let many = "throughway gen traffic --seed 1 --count 900 --moves 37..40 --vehicles 1..18";
    let (_, distinct) = groups(many);
    assert_eq!(
        groups(&format!("{many} | throughway filter --one-per-group")),
        (distinct, distinct)
    );
    scratch
        .run(
            "throughway gen traffic --seed 1 --count 290 --moves 37..40 --vehicles 1..18 \
            --one-per-group",
        )
        .exits(2)
        .says("the most is 289");
    scratch
        .run("throughway gen traffic --seed 1 --count 99 --vehicles 1 --one-per-group")
        .exits(2)
        .says("no more than 6 groups");
}

#[test]
fn depths_that_run_short_are_named() {
    let ran = Scratch::new()
        .run(
            "throughway gen traffic --seed 1 --count 3000 --moves 45..47 --vehicles 1..18 \
            --distinct",
        )
        .exits(0);
    ran.says("warning: some depths ran short").says("654 of 47");
}

#[test]
fn filter_writes_the_inputs_own_format_if_judge_text_cannot_hold_it() {
    let scratch = Scratch::new();
    scratch.ok("throughway gen traffic --seed 1 --count 50 --to line -o plain; throughway gen \
        traffic --seed 1 --count 9 --walls 1 -o walled");
    scratch.ok("cat plain walled > both; throughway filter both | cmp - both; cat both | \
        throughway filter | cmp - both");
    scratch.ok("throughway filter --sort walled | sort | cmp - <(sort walled)");
    assert!(scratch.ok("cat plain | throughway filter").ends_with("\n0\n"));
}
