//! The Markdown page that goes back to a program's author. It holds nothing of another program, and no solution.

use std::fmt::Write;

use super::failures::Finding;
use crate::error::Error;
use crate::harness::report::excerpt::excerpt;
use crate::harness::report::table::{Table, markdown_text};
use crate::harness::run::attempt::Evidence;
use crate::harness::run::entrant::Entrant;
use crate::text::{counted, printable};

/// Enough for the largest board as a CSV.
const SHOWN_INPUT_LINES: usize = 140;

/// A fence that is longer than any run of backticks in the text keeps all of it text.
fn fenced(heading: &str, text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("\n{heading}\n\n{fence}text\n{text}{fence}\n")
}

/// A name for a program's page that is safe on every system.
fn file_stem(name: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "-_".contains(it);
    let words: Vec<_> = name.split(|it| !is_plain(it)).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("_").trim_start_matches('-').chars().take(50).collect();
    if stem.is_empty() { "program".into() } else { stem }
}

/// A different file name for each program, also where case is ignored.
pub(crate) fn page_names<'a>(programs: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut names = Vec::<String>::new();
    for stem in programs.map(file_stem) {
        let mut candidates = std::iter::once(format!("{stem}.md"))
            .chain((2..).map(|number| format!("{stem}-{number}.md")));
        names
            .extend(candidates.find(|name| {
                names.iter().all(|other| other.to_lowercase() != name.to_lowercase())
            }));
    }
    names
}

pub(super) fn page(
    entrant: &Entrant,
    totals: &Table,
    results: &Table,
    findings: &[Finding],
) -> Result<String, Error> {
    let mut page = format!(
        "# {}\n\n{}\n{}",
        markdown_text(&printable(&entrant.name)),
        totals.to_markdown(),
        results.to_markdown()
    );
    if !entrant.omissions().is_empty() {
        page += &fenced("Left out of the folder:", &(entrant.omissions().join("\n") + "\n"));
    }
    if let Some(failure) = &entrant.failure {
        let _ = writeln!(page, "\n## {}", failure.verdict.code());
        let fault = failure.evidence.as_ref().map_or(&failure.detail, |evidence| &evidence.fault);
        page += &fenced("What is wrong:", &format!("{fault}\n"));
        let message = failure.evidence.iter().map(|it| &it.errors).filter(|it| !it.is_empty());
        page.extend(message.map(|message| fenced("The compiler's message:", message)));
        return Ok(page);
    }
    for Finding { case, attempt, alike } in
        findings.iter().filter(|it| it.attempt.verdict.is_failure())
    {
        let unrun = Evidence {
            fault: attempt.detail.clone(),
            output: excerpt(b"", 0),
            ..Evidence::default()
        };
        let evidence = attempt.evidence.as_deref().unwrap_or(&unrun);
        let _ = writeln!(page, "\n## {} on {}", attempt.verdict.code(), markdown_text(&case.name));
        if *alike > 0 {
            let _ =
                writeln!(page, "\nIt fails in the same way on {}.", counted(*alike, "more input"));
        }
        page += &fenced("What is wrong:", &(printable(&evidence.fault) + "\n"));
        page.extend(evidence.near_miss.map(|sentence| format!("\n{sentence}\n")));
        let scenario = evidence.scenario.filter(|_| case.scenarios > 1);
        let heading = scenario
            .map_or("The input:".into(), |number| format!("Scenario {number} of the input:"));
        page += &fenced(&heading, &excerpt(&case.text_of(evidence.scenario)?, SHOWN_INPUT_LINES));
        page += &fenced("What the program printed:", &evidence.output);
        if !evidence.errors.is_empty() {
            page += &fenced("Its standard error:", &evidence.errors);
        }
    }
    Ok(page)
}
