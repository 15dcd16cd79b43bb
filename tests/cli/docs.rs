//! The manual's examples, and the help that is built in.

use crate::support::{ROOT, Scratch};

const SUBCOMMANDS: [&str; 14] = [
    "census",
    "filter",
    "stats",
    "grade",
    "suite",
    "solve",
    "show",
    "gen",
    "validate",
    "check",
    "stress",
    "compare",
    "completions",
    "man",
];

fn visible_lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// Each `$ command` of a `console` block must print the lines below it, on either stream.
#[test]
fn console_examples_print_what_they_show() {
    let pages =
        std::fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for page in pages
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain([format!("{ROOT}/README.md").into()])
    {
        let (scratch, text) = (Scratch::new(), std::fs::read_to_string(&page).unwrap());
        for block in
            text.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0)
        {
            for example in block.split("\n$ ").skip(1) {
                let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
                let printed = scratch.run(&format!("exec 2>&1; {command}")).stdout;
                assert_eq!(visible_lines(&printed), visible_lines(expected), "{page:?}: {command}");
                examples += 1;
            }
        }
    }
    assert!(examples >= 10);
}

#[test]
fn every_subcommand_has_examples_completions_and_a_section_of_the_man_page() {
    let scratch = Scratch::new();
    let (completions, page) = (
        scratch.ok("throughway completions bash | tee script; bash -n script"),
        scratch.ok("throughway man"),
    );
    let help = scratch.ok("throughway --help");
    for name in SUBCOMMANDS {
        let about =
            scratch.ok(&format!("throughway {name} --help")).lines().next().unwrap().to_owned();
        assert!(help.contains(&format!("\n  {name:<13}{about}\n")), "{name}: {about}");
        assert!(
            scratch.ok(&format!("throughway {name} --help")).contains("Examples:\n  "),
            "{name}"
        );
        assert!(
            completions.contains(name)
                && page.contains(&format!(".SH \"THROUGHWAY {}\"", name.to_uppercase())),
            "{name}"
        );
    }
    assert!(completions.contains("--keep-going") && page.contains("keep\\-going"));
    assert_eq!(
        scratch.ok("throughway --version"),
        format!("throughway {}\n", env!("CARGO_PKG_VERSION"))
    );
}
