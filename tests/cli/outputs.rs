//! No run loses a file, or mixes its files with those of an earlier run.

use crate::support::Scratch;

#[test]
fn an_output_is_never_an_input_a_program_or_another_output() {
    let scratch = Scratch::new();
    scratch.ok("cp data/maze.in in; ln in hard; ln -s new dangling; echo 'throughway solve' > \
        p.sh; touch old; ln old twin");
    for command in [
        "solve in -o hard",
        "show in --svg hard",
        "gen maze --seed 1 -o new --answers dangling",
        "gen maze --seed 1 -o old --answers twin",
        "gen maze --seed 1 --answers old >> twin",
        "census --vehicles 1 -o dangling --other-deep ./new",
        "grade in --cmd 'sh p.sh' --export-csv p.sh",
        "grade in --cmd \"sh -c 'sh ./p.sh | cat'\" --export-json p.sh",
        "grade in --cmd true --export-csv old >> old",
        "compare in --reference 'sh p.sh' --cmd true --export-markdown p.sh",
    ] {
        scratch.run(&format!("throughway {command}")).exits(2);
        scratch
            .ok("cmp in data/maze.in; grep -qx 'throughway solve' p.sh; test ! -e new -a ! -s old");
    }
    scratch.run("throughway check --testlib in data/maze.out data/maze.out hard").exits(3);
    scratch
        .run("throughway gen traffic --seed 1 --size 7x7 --to csv -o 9x9.csv")
        .exits(2)
        .says("misread");
}

#[test]
#[ignore = "it takes long"]
fn a_folder_with_an_earlier_runs_files_needs_force_which_spares_all_others() {
    let scratch = Scratch::new();
    for (index, [first, second]) in [
        ["gen maze --seed 1 --files 12", "gen maze --seed 2 --files 2"],
        ["gen traffic --seed 1 --count 5 --to csv", "filter data/traffic.in --to csv"],
        ["suite mari", "suite traffic"],
        ["suite mari --kattis", "suite traffic --kattis"],
    ]
    .into_iter()
    .enumerate()
    {
        let [used, fresh] = [format!("used{index}"), format!("fresh{index}")];
        scratch.ok(&format!(
            "throughway {first} --out-dir {used}; echo mine > {used}/notes.in; cp -r {used} \
             copy{index}"
        ));
        scratch.run(&format!("throughway {second} --out-dir {used}")).exits(2).says("--force");
        scratch.ok(&format!(
            "diff -r {used} copy{index}; throughway {second} --out-dir {used} --force; rm \
             {used}/notes.in"
        ));
        scratch.ok(&format!(
            "throughway {second} --out-dir {fresh}; find {used} -type d -empty \
            -delete; diff -r {used} {fresh}"
        ));
    }
    scratch
        .run("throughway filter fresh1/* --to csv --out-dir fresh1 --force")
        .exits(2)
        .says("another folder");
    scratch.ok("for part in 2 1; do throughway gen maze --seed 2 --files 2 --shard $part/2 \
        --out-dir parts; done; diff -r parts fresh0");
}

#[test]
fn every_scenario_gets_a_json_line_and_its_moves_fit_its_text() {
    let scratch = Scratch::new();
    for (puzzle, count) in [("traffic", 4), ("mari", 3), ("maze", 3)] {
        let ran = scratch
            .run(&format!(
                "throughway solve data/{puzzle}.in --keep-going --time-limit 1ns --format jsonl"
            ))
            .exits(2);
        assert_eq!(ran.stdout.matches("\"undecided\":true").count(), count, "{}", ran.stdout);
    }
    scratch.write(
        "named8x8.csv",
        "car,orientation,col,row,length\nX,H,1,3,2\nAB,V,4,3,2\nA,V,5,1,3\n",
    );
    scratch.write("red", "AA....\n...B..\nRR.B..\n......\n......\n......\n");
    for file in ["named8x8.csv", "red"] {
        let line =
            scratch.ok(&format!("throughway solve {file} --format jsonl --witness --with-text"));
        let object: serde_json::Value = serde_json::from_str(&line).unwrap();
        scratch.write("text", object["text"].as_str().unwrap());
        scratch.write("moves", object["witness"].to_string());
        scratch.ok("throughway check --moves --optimal text moves");
    }
}

#[test]
#[ignore = "it takes long"]
fn a_failed_run_with_force_leaves_the_old_files() {
    let scratch = Scratch::new();
    scratch.ok(
        "throughway gen traffic --seed 1 --count 3 --to csv --out-dir d; throughway suite maze --out-dir d
        throughway gen traffic --seed 1 --files 3 --out-dir d; cp -r d old; head -n 10 data/traffic.in > bad",
    );
    for command in [
        "ulimit -f 1; throughway gen traffic --seed 2 --count 500 --files 3",
        "ulimit -f 9; throughway suite traffic",
        "throughway filter bad --to csv",
        "throughway gen traffic --seed 2 --size 16x16 --profile hard --moves 45 --time-limit 1ns",
    ] {
        scratch.run(&format!("{command} --out-dir d --force")).exits(2);
        scratch.ok("diff -r d old");
    }
}

#[test]
#[ignore = "it takes long"]
fn force_removes_only_an_unbroken_series_of_the_commands_own_names() {
    let scratch = Scratch::new();
    let mine = "2024.in 2024.ans 4.in Rushhour9x9_1.csv problem.yaml added-2.in added-2.ans";
    scratch
        .ok(&format!("throughway gen traffic --seed 1 --files 3 --out-dir d; cd d; touch {mine}"));
    scratch
        .ok("throughway gen traffic --seed 1 --count 2 --to csv --out-dir d --force; ls d/3.ans");
    scratch.ok(
        "throughway gen traffic --seed 2 --out-dir d --force; test ! -e d/2.in -a ! -e d/3.ans",
    );
    scratch.ok(&format!("throughway suite traffic --out-dir d --force; cd d; ls {mine}"));
    scratch.ok("mkdir e; echo mine > e/Rushhour6x6_2.csv");
    scratch.run("throughway filter data/traffic.in --to csv --out-dir e").exits(2).says("--force");
    assert_eq!(scratch.read("e/Rushhour6x6_2.csv"), "mine\n");
}

#[test]
fn a_page_and_an_export_never_share_a_file() {
    let script = "mkdir pages; throughway grade data/maze.in --cmd true --name ann --feedback \
        pages --export-csv pages/ann.md";
    Scratch::new().run(script).exits(2).says("two outputs");
}
