//! Runs each program once on each input, and tabulates the verdicts.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use serde_json::json;

use super::case::{Attempt, Case};
use super::race::Entrant;
use super::table::{Export, aligned, csv_document, csv_text, json_document, markdown_table};
use super::verdict::{Limits, Verdict};
use crate::diagnostic::printable;
use crate::parallel::Pool;
use crate::sys::release_freed_memory;

/// Tests that do not fit in this many columns continue in a further table.
const PAGE_WIDTH: usize = 100;

pub(crate) struct Grades<'a> {
    entrants: &'a [Entrant],
    cases: &'a [Case],
    /// By entrant, then by case.
    attempts: Vec<Attempt>,
}

/// Rounded down, so that 100% means all.
fn percent(right: u64, all: u64) -> String {
    format!("{}%", (100 * right).checked_div(all).unwrap_or(100))
}

impl<'a> Grades<'a> {
    /// `on_run` is called after each run.
    pub fn collect(
        entrants: &'a [Entrant],
        cases: &'a [Case],
        limits: Limits,
        pool: &Pool,
        on_run: &(dyn Fn() + Sync),
    ) -> Self {
        let attempts: Vec<_> = (0..entrants.len() * cases.len()).map(|_| OnceLock::new()).collect();
        release_freed_memory();
        pool.start();
        pool.for_each(attempts.len(), &|index| {
            let attempt = cases[index % cases.len()].run(&entrants[index / cases.len()].program, limits);
            attempts[index].get_or_init(|| {
                attempt.unwrap_or_else(|error| Attempt::new(Verdict::RuntimeError, error.to_string()))
            });
            on_run();
        });
        Self { entrants, cases, attempts: attempts.into_iter().filter_map(OnceLock::into_inner).collect() }
    }

    pub fn all_are_right(&self) -> bool {
        self.attempts.iter().all(|attempt| attempt.verdict == Verdict::Accepted)
    }

    fn by_entrant(&self) -> impl Iterator<Item = (&Entrant, &[Attempt])> {
        self.entrants.iter().zip(self.attempts.chunks(self.cases.len()))
    }

    fn results(&self) -> impl Iterator<Item = (&Entrant, &Case, &Attempt)> {
        self.by_entrant().flat_map(|(entrant, attempts)| {
            self.cases.iter().zip(attempts).map(move |(case, it)| (entrant, case, it))
        })
    }

    /// A row for each program: its name, its totals, and a cell for each test.
    fn grid(&self) -> Vec<Vec<String>> {
        let row = |(entrant, attempts): (&Entrant, &[Attempt])| {
            let passed = attempts.iter().filter(|it| it.verdict == Verdict::Accepted).count();
            let right = percent(
                attempts.iter().map(|it| it.right).sum(),
                self.cases.iter().map(|it| it.scenarios).sum(),
            );
            let cells = attempts.iter().zip(self.cases).map(|(attempt, case)| match attempt.verdict {
                Verdict::Accepted => "AC".into(),
                other => format!("{} {}", other.code(), percent(attempt.right, case.scenarios)),
            });
            [printable(&entrant.label), format!("{passed}/{}", attempts.len()), right]
                .into_iter()
                .chain(cells)
                .collect()
        };
        let heading =
            ["program", "tests", "scenarios"].map(String::from).into_iter().chain(self.short_names());
        std::iter::once(heading.collect()).chain(self.by_entrant().map(row)).collect()
    }

    /// The tests' names, without their folder if they share one.
    fn short_names(&self) -> Vec<String> {
        let paths: Vec<_> = self.cases.iter().map(|case| Path::new(&case.name)).collect();
        let folder =
            paths[0].parent().filter(|&folder| paths.iter().all(|path| path.parent() == Some(folder)));
        paths
            .iter()
            .map(|&path| {
                folder.and_then(|it| path.strip_prefix(it).ok()).unwrap_or(path).display().to_string()
            })
            .collect()
    }

    /// The table, and each program's first failure.
    pub fn to_text(&self) -> String {
        let (grid, mut text, mut first) = (self.grid(), String::new(), 1);
        let band = |columns: Range<usize>| {
            aligned(&grid.iter().map(|row| [&row[..1], &row[columns.clone()]].concat()).collect::<Vec<_>>())
        };
        while first < grid[0].len() {
            let fits = |&end: &usize| band(first..end).lines().all(|line| line.chars().count() <= PAGE_WIDTH);
            let shortest = grid[0].len().min(first + 3);
            let end = (shortest..=grid[0].len()).take_while(fits).last().unwrap_or(shortest);
            text = text + if first > 1 { "\n" } else { "" } + &band(first..end);
            first = end;
        }
        let failures = self.by_entrant().filter_map(|(entrant, attempts)| {
            let (attempt, case) =
                attempts.iter().zip(self.cases).find(|(it, _)| it.verdict != Verdict::Accepted)?;
            Some(format!(
                "{} {} on {}: {}\n",
                attempt.verdict.code(),
                printable(&entrant.label),
                case.name,
                attempt.detail
            ))
        });
        let failures: String = failures.collect();
        if failures.is_empty() { text } else { format!("{text}\n{failures}") }
    }
}

impl Export for Grades<'_> {
    fn to_json(&self) -> String {
        let object = |(entrant, case, attempt): (&Entrant, &Case, &Attempt)| {
            json!({
                "command": entrant.label, "file": case.name, "verdict": attempt.verdict.code(), "detail": attempt.detail,
                "scenarios": case.scenarios, "scenarios_right": attempt.right,
                "cpu_seconds": attempt.usage.cpu.as_secs_f64(), "wall_seconds": attempt.usage.wall.as_secs_f64(),
                "peak_memory_bytes": attempt.usage.peak_bytes,
            })
        };
        json_document(&self.results().map(object).collect::<Vec<_>>())
    }

    fn to_csv(&self) -> String {
        let record = |(entrant, case, attempt): (&Entrant, &Case, &Attempt)| {
            let texts = [&printable(&entrant.label), &case.name, attempt.verdict.code(), &attempt.detail]
                .map(csv_text);
            let counts = [case.scenarios, attempt.right].map(|count| count.to_string());
            let times = [attempt.usage.cpu, attempt.usage.wall].map(|time| time.as_secs_f64().to_string());
            [&texts[..], &counts, &times, &[attempt.usage.peak_bytes.to_string()]].concat()
        };
        let headings = "command,file,verdict,detail,scenarios,scenarios_right,cpu_seconds,wall_seconds,peak_memory_bytes";
        csv_document(headings, self.results().map(record))
    }

    fn to_markdown(&self) -> String {
        markdown_table(&self.grid())
    }
}
