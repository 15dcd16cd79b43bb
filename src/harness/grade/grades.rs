//! Runs each program once on each input, and tabulates the verdicts.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::harness::race::rounds::Entrant;
use crate::harness::report::table::{Export, aligned, csv_document, json_document, markdown_table};
use crate::harness::run::attempt::Attempt;
use crate::harness::run::case::Case;
use crate::harness::run::program::is_programs_fault;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::parallel::Pool;
use crate::sys::release_freed_memory;
use crate::text::printable;

/// Tests that do not fit in this many columns continue in a further table.
const PAGE_WIDTH: usize = 100;

pub(crate) struct Grades<'a> {
    entrants: &'a [Entrant],
    cases: &'a [Case],
    /// By entrant, then by case.
    attempts: Vec<Attempt>,
}

/// One program on one input, or on all of them if `file` is empty.
struct Row<'a> {
    command: &'a str,
    file: &'a str,
    scenarios: u64,
    has_moves: bool,
    optimum: Option<u64>,
    attempt: Attempt,
}

impl Row<'_> {
    /// The mean over the boards of the optimum over the cost, if programs print moves.
    fn credit(&self) -> Option<f64> {
        let spending = self.attempt.spending;
        (self.has_moves && !spending.has_unknown_credit)
            .then(|| spending.credit / self.scenarios.max(1) as f64)
    }

    fn cell(&self) -> String {
        let Attempt { verdict, right, spending, .. } = self.attempt;
        match self.optimum.zip(self.credit()) {
            Some((optimum, credit)) if credit > 0.0 => {
                format!("{} {optimum}/{} {credit:.2}", verdict.code(), spending.cost)
            }
            _ if !verdict.is_failure() => verdict.code().into(),
            _ => format!("{} {}", verdict.code(), percent(right, self.scenarios)),
        }
    }

    fn to_json(&self) -> Value {
        let Attempt { verdict, detail, usage, right, spending, .. } = &self.attempt;
        let mut object = json!({
            "command": self.command, "file": self.file, "verdict": verdict.code(), "detail": detail,
            "scenarios": self.scenarios, "scenarios_right": right,
            "cpu_seconds": usage.cpu.as_secs_f64(), "wall_seconds": usage.wall.as_secs_f64(),
            "peak_memory_bytes": usage.peak_bytes,
        });
        if self.has_moves {
            object["cost"] = (spending.credit > 0.0 || spending.cost > 0).then_some(spending.cost).into();
            (object["optimum"], object["credit"]) = (self.optimum.into(), self.credit().into());
        }
        object
    }
}

/// Rounded down, so that 100% means all.
fn percent(right: u64, all: u64) -> String {
    format!("{}%", (100 * right).checked_div(all).unwrap_or(100))
}

impl<'a> Grades<'a> {
    /// `on_run` is called after each run. An error is trouble of our own, and then no program gets a verdict.
    pub fn collect(
        entrants: &'a [Entrant],
        cases: &'a [Case],
        limits: RunLimits,
        pool: &Pool,
        on_run: &(dyn Fn() + Sync),
    ) -> io::Result<Self> {
        let attempts: Vec<_> = (0..entrants.len() * cases.len()).map(|_| OnceLock::new()).collect();
        let trouble = OnceLock::new();
        release_freed_memory();
        pool.start();
        pool.for_each(attempts.len(), &|index| {
            if trouble.get().is_none() {
                match cases[index % cases.len()].run(&entrants[index / cases.len()].program, limits) {
                    Ok(attempt) => _ = attempts[index].set(attempt),
                    Err(error) if is_programs_fault(&error) => {
                        _ = attempts[index].set(Attempt::new(Verdict::RuntimeError, error.to_string()));
                    }
                    Err(error) => _ = trouble.set(error),
                }
                on_run();
            }
        });
        let attempts = attempts.into_iter().filter_map(OnceLock::into_inner).collect();
        trouble.into_inner().map_or(Ok(Self { entrants, cases, attempts }), Err)
    }

    fn has_moves(&self) -> bool {
        self.cases[0].has_moves()
    }

    /// The first failure, or else whether any result is undecided.
    pub fn verdict(&self) -> Verdict {
        self.attempts.iter().map(|it| it.verdict).fold(Verdict::Accepted, Verdict::and)
    }

    /// The first warning about each program's outputs that pass.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.by_entrant().filter_map(|(entrant, attempts)| {
            let (remark, case) =
                attempts.iter().zip(self.cases).find_map(|(it, case)| Some((it.remark?, case)))?;
            Some(format!("{} on {}: {remark}", printable(&entrant.label), case.name))
        })
    }

    fn by_entrant(&self) -> impl Iterator<Item = (&Entrant, &[Attempt])> {
        self.entrants.iter().zip(self.attempts.chunks(self.cases.len()))
    }

    fn results(&self) -> impl Iterator<Item = Row<'_>> {
        self.by_entrant().flat_map(|(entrant, attempts)| {
            self.cases.iter().zip(attempts).map(move |(case, attempt)| Row {
                command: &entrant.label,
                file: &case.name,
                scenarios: case.scenarios,
                has_moves: case.has_moves(),
                optimum: case.optimum(),
                attempt: attempt.clone(),
            })
        })
    }

    /// A row for each program over all inputs. It has the first failure, and the worst times and memory.
    fn summaries(&self) -> impl Iterator<Item = Row<'_>> {
        self.by_entrant().map(|(entrant, attempts)| {
            let verdict = attempts.iter().map(|it| it.verdict).fold(Verdict::Accepted, Verdict::and);
            let mut total = Attempt::new(verdict, String::new());
            for Attempt { usage, right, spending, .. } in attempts {
                total.right += right;
                total.spending.add(*spending);
                (total.usage.cpu, total.usage.wall) =
                    (total.usage.cpu.max(usage.cpu), total.usage.wall.max(usage.wall));
                total.usage.peak_bytes = total.usage.peak_bytes.max(usage.peak_bytes);
            }
            let (scenarios, optimum) =
                (self.cases.iter().map(|it| it.scenarios).sum(), self.cases.iter().map(Case::optimum).sum());
            Row {
                command: &entrant.label,
                file: "",
                scenarios,
                has_moves: self.has_moves(),
                optimum,
                attempt: total,
            }
        })
    }

    /// A row for each program: its name, its totals, and a cell for each test.
    fn grid(&self) -> Vec<Vec<String>> {
        let results: Vec<_> = self.results().collect();
        let row = |(total, results): (Row, &[Row])| {
            let passed = results.iter().filter(|it| it.attempt.verdict == Verdict::Accepted).count();
            let mut cells = vec![
                printable(total.command),
                format!("{passed}/{}", results.len()),
                percent(total.attempt.right, total.scenarios),
            ];
            cells.extend(
                total.has_moves.then(|| total.credit().map_or("-".into(), |credit| format!("{credit:.3}"))),
            );
            cells.push(format!("{:.2} s", total.attempt.usage.cpu.as_secs_f64()));
            cells.into_iter().chain(results.iter().map(Row::cell)).collect()
        };
        let totals = ["program", "tests", "scenarios"]
            .into_iter()
            .chain(self.has_moves().then_some("credit"))
            .chain(["worst CPU"]);
        let heading = totals.map(String::from).chain(self.short_names()).collect();
        std::iter::once(heading)
            .chain(self.summaries().zip(results.chunks(self.cases.len())).map(row))
            .collect()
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
        if self.has_moves() {
            text += "\nA cell gives the verdict, the optimum over the cost, and the credit.\n";
        }
        let failures: String = failures.collect();
        if failures.is_empty() { text } else { format!("{text}\n{failures}") }
    }
}

impl Export for Grades<'_> {
    fn to_json(&self) -> String {
        let [results, programs] = [self.results().collect::<Vec<_>>(), self.summaries().collect()]
            .map(|rows| rows.iter().map(Row::to_json).collect::<Vec<_>>());
        json_document(json!({ "results": results, "programs": programs }))
    }

    fn to_csv(&self) -> String {
        let headings = "command,file,verdict,detail,scenarios,scenarios_right,cpu_seconds,wall_seconds,peak_memory_bytes";
        let (more, summaries) = if self.has_moves() { (",cost,optimum,credit", usize::MAX) } else { ("", 0) };
        csv_document(
            &format!("{headings}{more}"),
            self.results().chain(self.summaries().take(summaries)).map(|row| row.to_json()),
        )
    }

    fn to_markdown(&self) -> String {
        markdown_table(&self.grid())
    }
}
