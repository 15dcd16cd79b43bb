//! The manual's examples, and the help that is built in.

use std::path::{Path, PathBuf};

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

fn visible_lines(text: &str) -> Vec<String> {
    text.trim_end().lines().map(|line| line.trim_end().into()).collect()
}

/// The lines with a wildcard for whatever depends on the machine's speed: the figures, their units,
/// the order of the rows, and notes on short times.
fn without_times(text: &str) -> Vec<String> {
    let wildcard = |word: &str| {
        let starts_with_digit =
            word.trim_start_matches(['(', '+', '-']).starts_with(char::is_numeric);
        let is_time = starts_with_digit || ["s", "ms", "µs"].contains(&word);
        if is_time { "*".into() } else { word.to_owned() }
    };
    let mut lines: Vec<_> = text
        .trim_end()
        .lines()
        .filter(|line| !line.starts_with("note on "))
        .map(|line| line.split_whitespace().map(wildcard).collect::<Vec<_>>().join(" "))
        .collect();
    lines.sort();
    lines
}

fn pages() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(format!("{ROOT}/docs")).unwrap();
    let mut pages: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.extend(["README.md", "CHANGELOG.md"].map(|name| Path::new(ROOT).join(name)));
    pages
}

/// Each `$ command` of a `console` block must print the lines below it, on either stream. In a
/// block that is marked `console timed`, the figures may differ. A block of C is saved under the name
/// that follows its language.
#[test]
fn console_examples_print_what_they_show() {
    let mut examples = 0;
    for page in pages() {
        let scratch = Scratch::new();
        std::os::unix::fs::symlink(format!("{ROOT}/examples"), scratch.path("examples")).unwrap();
        let text = std::fs::read_to_string(&page).unwrap();
        for rest in text.split("```c ").skip(1) {
            let (name, source) = rest.split_once("\n```").unwrap().0.split_once('\n').unwrap();
            scratch.write(name, source);
        }
        for rest in text.split("```console").skip(1) {
            let block = rest.split_once("\n```").unwrap().0;
            let lines = if block.starts_with(" timed") { without_times } else { visible_lines };
            for example in block.split("\n$ ").skip(1) {
                let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
                let printed = scratch.run(&format!("exec 2>&1; {command}")).stdout;
                assert_eq!(lines(&printed), lines(expected), "{page:?}: {command}\n{printed}");
                examples += 1;
            }
        }
    }
    assert!(examples >= 10);
}

/// The name by which a link reaches a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |character: &char| character.is_alphanumeric() || " -_".contains(*character);
    let kept: String = heading.to_lowercase().chars().filter(is_kept).collect();
    kept.trim().replace(' ', "-")
}

#[test]
fn every_link_of_the_manual_resolves() {
    let mut links = 0;
    for page in pages() {
        for rest in std::fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let link = rest.split_once(')').unwrap().0;
            if link.starts_with("https://") {
                continue;
            }
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?}: {link}");
            if !wanted.is_empty() {
                let text = std::fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|heading| anchor(heading) == wanted), "{page:?}: {link}");
            }
            links += 1;
        }
    }
    assert!(links >= 30);
}

#[test]
fn the_short_help_has_only_the_common_options() {
    let scratch = Scratch::new();
    for (name, common, rare) in
        [("solve", "--witness", "--no-mmap"), ("compare", "--runs", "--axis")]
    {
        let short = scratch.ok(&format!("throughway {name} -h"));
        assert!(short.contains(common) && !short.contains(rare), "{short}");
        assert!(scratch.ok(&format!("throughway {name} --help")).contains(rare));
    }
    assert!(!scratch.ok("throughway filter --help").contains("by default"));
    scratch.run("throughway stress maze --seed 1 -- false -h").exits(1).shows("RE");
}

#[test]
fn every_subcommand_has_examples_completions_and_a_section_of_the_man_page() {
    let scratch = Scratch::new();
    let completions = scratch.ok("throughway completions bash | tee script; bash -n script");
    let page = scratch.ok("throughway man");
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
