//! `grade` on a class: folders of submissions, names, different failures, and the pages that go
//! back.

use crate::support::Scratch;

const GRADE: &str =
    "throughway grade --moves boards --submissions class --cmd 'sh main.sh {input}'";

fn class() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("mkdir -p boards class/José class/mixed class/empty class/.git; for size in 6 12; do
        throughway gen traffic --seed 1 --count 4 --size $size --moves 2..9 --to csv --out-dir $size; mv $size/* boards; done");
    scratch.write(
        "class/José/main.sh",
        "throughway solve --format csv $1 > output.csv; cat output.csv",
    );
    scratch.write(
        "class/mixed/main.sh",
        "case $1 in *12x12*) echo '``` <b>Oops' >&2; exit 3;; esac; echo X+9",
    );
    scratch
}

#[test]
fn each_different_failure_is_listed_once_with_the_smallest_input_first() {
    let scratch = class();
    let text = scratch
        .run(&format!("{GRADE} --export-csv grades.csv --export-json grades.json"))
        .exits(1)
        .stdout;
    let failures: Vec<_> = text.lines().filter(|line| line.contains(" mixed on ")).collect();
    assert!(
        failures[0].starts_with("WA mixed on boards/Rushhour6x6")
            && failures[1].starts_with("RE mixed on boards/Rushhour12x12"),
        "{text}"
    );
    assert!(
        failures.len() == 2 && failures[1].contains("and 3 more inputs") && !text.contains(".git"),
        "{text}"
    );
    assert!(
        text.lines().next().unwrap().ends_with("worst CPU") && text.contains("José     8/8"),
        "{text}"
    );
    assert!(!scratch.path("class/José/output.csv").exists());
    assert!(
        scratch.read("grades.csv").starts_with("\u{FEFF}command,")
            && scratch.read("grades.csv").contains(",José\n")
    );
    let json: serde_json::Value = serde_json::from_str(&scratch.read("grades.json")).unwrap();
    assert_eq!(
        [&json["programs"][0]["name"], &json["programs"][0]["command"]],
        ["José", "sh main.sh {input}"]
    );
}

#[test]
fn a_page_has_its_own_programs_failures_as_text_and_no_solution() {
    let scratch = class();
    scratch.run(&format!("{GRADE} --feedback pages")).exits(1);
    let page = scratch.read("pages/mixed.md");
    for part in ["is illegal", "car,orientation", "X+9", "````text\n``` <b>Oops\n````"] {
        assert!(page.contains(part), "{part}: {page}");
    }
    assert!(!page.contains("José") && !scratch.read("pages/José.md").contains("##"));
    scratch.run(&format!("{GRADE} --feedback pages")).exits(2).says("--force");

    scratch
        .run(
            "throughway grade data/mari.in --per-scenario --cmd 'echo zr' --name ../zr --feedback \
            rooms",
        )
        .exits(1);
    let page = scratch.read("rooms/zr.md");
    assert!(
        page.contains("short of the exit")
            && page.contains("#rddE")
            && !page.contains("p1 zr p1 uk`"),
        "{page}"
    );
}

#[test]
fn a_name_belongs_to_the_command_before_it() {
    let scratch = Scratch::new();
    let run =
        |job: &str, options: &str| scratch.run(&format!("throughway {job} data/maze.in {options}"));
    for job in ["grade", "compare --runs 1"] {
        run(job, "--cmd 'cat data/maze.out' --cmd false --name broken")
            .exits(1)
            .shows("cat data/maze.out")
            .shows("RE broken");
        run(job, "--name early --cmd true").exits(2).says("must follow");
        run(job, "--cmd true --name twin --cmd true --name twin").exits(2).says("one --name");
    }
}
