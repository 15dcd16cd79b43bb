//! The Markdown page that goes back to a program's author. It holds nothing of another program,
//! and no solution.

use ahash::AHashSet;

use super::failures::Finding;
use crate::error::Error;
use crate::harness::report::excerpt::excerpt;
use crate::harness::report::table::{Table, markdown_text};
use crate::harness::run::entrant::Entrant;
use crate::harness::run::result::{Evidence, TestResult};
use crate::text::{counted, printable};

/// Enough for the largest board as a CSV.
const SHOWN_INPUT_LINES: usize = 140;

const STRAY_LINES: &str =
    "The output would pass without its stray lines. Print those to standard error.";

/// A fence that is longer than any run of backticks in the text keeps all of it text.
fn fenced(heading: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("\n{heading}\n\n{fence}text\n{text}{fence}\n")
}

/// A name for a program's page that is safe on every system.
fn file_stem(name: &str) -> String {
    let is_unsafe = |character: char| !character.is_alphanumeric() && !"-_".contains(character);
    let words: Vec<_> = name.split(is_unsafe).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("_").trim_start_matches('-').chars().take(50).collect();
    if stem.is_empty() { "program".into() } else { stem }
}

/// A different file name for each program, also where case is ignored.
pub(crate) fn page_names<'a>(programs: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = AHashSet::new();
    let mut names = Vec::new();
    for stem in programs.map(file_stem) {
        let mut name = format!("{stem}.md");
        let mut number = 1;
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}-{number}.md");
        }
        names.push(name);
    }
    names
}

/// The section on a submission that was never run.
fn unbuilt_section(failure: &TestResult) -> String {
    let fault = failure.evidence.as_ref().map_or(&failure.detail, |evidence| &evidence.fault);
    let mut text = format!("\n## {}\n", failure.verdict.code());
    text += &fenced("What is wrong:", &format!("{fault}\n"));
    if let Some(evidence) = &failure.evidence
        && !evidence.errors.is_empty()
    {
        text += &fenced("The compiler's message:", &evidence.errors);
    }
    text
}

fn failure_section(&Finding { input, result, alike }: &Finding) -> Result<String, Error> {
    let not_started =
        Evidence { fault: result.detail.clone(), output: excerpt(b"", 0), ..Evidence::default() };
    let evidence = result.evidence.as_deref().unwrap_or(&not_started);
    let mut text = format!("\n## {} on {}\n", result.verdict.code(), markdown_text(&input.name));
    if alike > 0 {
        text += &format!("\nIt fails in the same way on {}.\n", counted(alike, "more input"));
    }
    text += &fenced("What is wrong:", &(printable(&evidence.fault) + "\n"));
    if evidence.has_only_stray_lines {
        text += &format!("\n{STRAY_LINES}\n");
    }
    let heading = match evidence.scenario {
        Some(number) if input.scenarios > 1 => format!("Scenario {number} of the input:"),
        _ => "The input:".into(),
    };
    text += &fenced(&heading, &excerpt(&input.text_of(evidence.scenario)?, SHOWN_INPUT_LINES));
    text += &fenced("What the program printed:", &evidence.output);
    if !evidence.errors.is_empty() {
        text += &fenced("Its standard error:", &evidence.errors);
    }
    Ok(text)
}

pub(super) fn page(
    entrant: &Entrant,
    totals: &Table,
    results: &Table,
    findings: &[Finding],
) -> Result<String, Error> {
    let mut page = format!("# {}\n\n", markdown_text(&printable(&entrant.label.name)));
    if let Some(entry) = &entrant.label.entry {
        page += &format!("The program starts in {}.\n\n", markdown_text(&printable(entry)));
    }
    page += &format!("{}\n{}", totals.to_markdown(), results.to_markdown());
    if !entrant.omissions.is_empty() {
        page += &fenced("Left out of the folder:", &(entrant.omissions.join("\n") + "\n"));
    }
    if let Err(failure) = &entrant.runner {
        return Ok(page + &unbuilt_section(failure));
    }
    for finding in findings.iter().filter(|finding| finding.result.verdict.is_failure()) {
        page += &failure_section(finding)?;
    }
    Ok(page)
}
