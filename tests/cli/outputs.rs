//! No run loses a file, or mixes its files with those of an earlier run.

use crate::support::Scratch;

#[test]
fn an_output_is_never_an_input_a_program_or_another_output() {
    let scratch = Scratch::new();
    scratch.ok("cp data/maze.in in; ln in hard; ln -s new dangling; echo 'throughway solve' > p.sh; touch old; ln old twin");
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
        scratch.ok("cmp in data/maze.in; grep -qx 'throughway solve' p.sh; test ! -e new -a ! -s old");
    }
    scratch.run("throughway check --testlib in data/maze.out data/maze.out hard").exits(3);
    scratch.run("throughway gen traffic --seed 1 --size 7x7 --to csv -o 9x9.csv").exits(2).says("misread");
}

#[test]
fn a_folder_with_an_earlier_runs_files_needs_force_which_spares_all_others() {
    let scratch = Scratch::new();
    for (index, [first, second]) in [
        ["gen maze --seed 1 --files 12", "gen maze --seed 2 --files 2"],
        ["gen traffic --seed 1 --count 5 --to csv", "filter data/traffic.in --to grid"],
        ["suite mari", "suite traffic"],
        ["suite mari --kattis", "suite traffic --kattis"],
    ]
    .into_iter()
    .enumerate()
    {
        let [used, fresh] = [format!("used{index}"), format!("fresh{index}")];
        scratch.ok(&format!(
            "throughway {first} --out-dir {used}; echo mine > {used}/notes.in; cp -r {used} copy{index}"
        ));
        scratch.run(&format!("throughway {second} --out-dir {used}")).exits(2).says("--force");
        scratch.ok(&format!(
            "diff -r {used} copy{index}; throughway {second} --out-dir {used} --force; rm {used}/notes.in"
        ));
        scratch.ok(&format!("throughway {second} --out-dir {fresh}; find {used} -type d -empty -delete; diff -r {used} {fresh}"));
    }
    scratch
        .run("throughway filter fresh1/* --to grid --out-dir fresh1 --force")
        .exits(2)
        .says("another folder");
    scratch.ok("for part in 2 1; do throughway gen maze --seed 2 --files 2 --shard $part/2 --out-dir parts; done; diff -r parts fresh0");
}

#[test]
fn every_scenario_gets_a_json_line_and_its_moves_fit_its_text() {
    let scratch = Scratch::new();
    for (puzzle, count) in [("traffic", 4), ("mari", 3), ("maze", 3)] {
        let ran = scratch
            .run(&format!("throughway solve data/{puzzle}.in --keep-going --time-limit 1ns --format jsonl"))
            .exits(2);
        assert_eq!(ran.stdout.matches("\"undecided\":true").count(), count, "{}", ran.stdout);
    }
    scratch.write("named8x8.csv", "car,orientation,col,row,length\nX,H,1,3,2\nAB,V,4,3,2\nA,V,5,1,3\n");
    scratch.write("red", "AA....\n...B..\nRR.B..\n......\n......\n......\n");
    for file in ["named8x8.csv", "red"] {
        let line = scratch.ok(&format!("throughway solve {file} --format jsonl --witness --with-text"));
        let object: serde_json::Value = serde_json::from_str(&line).unwrap();
        scratch.write("text", object["text"].as_str().unwrap());
        scratch.write("moves", object["witness"].to_string());
        scratch.ok("throughway check --moves --optimal text moves");
    }
}

#[test]
fn no_run_sees_or_leaves_a_file() {
    let scratch = Scratch::new();
    scratch.ok("mkdir -p work/results; cd work; echo old > output.csv; cp ../data/maze.in ../outside.in; echo 'throughway solve' > ../right");
    let program = "test ! -e new -a ! -e results/new && grep -qx old output.csv && touch new results/new && echo x > output.csv && sh $1";
    scratch.write("work/program", program);
    scratch.ok("cd work; throughway grade ../outside.in ../data/maze.in ../data/traffic.in -j 2 --cmd 'sh program ../right'");
    assert_eq!(
        scratch.ok("cd work; find . -type f | sort; cat output.csv"),
        "./output.csv\n./program\nold\n"
    );
}
