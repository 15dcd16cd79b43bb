//! Runs each program once on each input, and tabulates the verdicts.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use serde_json::{Value, json};

use super::failures::{Finding, different_failures};
use super::feedback::page;
use crate::error::Error;
use crate::harness::report::table::{Export, Table, json_document};
use crate::harness::run::counters::Counters;
use crate::harness::run::entrant::{Entrant, Label};
use crate::harness::run::interference::is_programs_fault;
use crate::harness::run::result::{Sample, TestResult};
use crate::harness::run::test_case::TestCase;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::parallel::Pool;
use crate::sys::{Machine, release_freed_memory};
use crate::text::{counted, printable};

/// The table has a column for each test only if it then fits in this width.
const PAGE_WIDTH: usize = 100;

pub(crate) struct Grades<'a> {
    entrants: &'a [Entrant],
    cases: &'a [TestCase],
    /// By entrant, and then by case.
    results: Vec<TestResult>,
}

/// Rounded down, so that 100% means all.
fn percent(right: u64, all: u64) -> String {
    format!("{}%", (100 * right).checked_div(all).unwrap_or(100))
}

fn scenarios_in(cases: &[TestCase]) -> u64 {
    cases.iter().map(|case| case.input.scenarios).sum()
}

/// The mean over the boards of the optimum over the cost. `None` if that is not known.
fn credit(result: &TestResult, scenarios: u64) -> Option<f64> {
    (!result.earnings.is_open).then(|| result.earnings.credit / scenarios.max(1) as f64)
}

/// A result as the table shows it.
fn cell(result: &TestResult, case: &TestCase) -> String {
    let code = result.verdict.code();
    let scenarios = case.input.scenarios;
    match credit(result, scenarios) {
        Some(credit) if credit > 0.0 => {
            format!("{code} {}/{} {credit:.2}", result.earnings.optimum, result.earnings.cost)
        }
        _ if result.verdict.is_failure() => format!("{code} {}", percent(result.right, scenarios)),
        _ => code.into(),
    }
}

/// One program's result over all inputs. It has the first failure, and the worst times and memory.
fn summary(results: &[TestResult]) -> TestResult {
    let mut total = TestResult::default();
    let mut worst = Sample::default();
    for result in results {
        total.verdict = total.verdict.and(result.verdict);
        total.right += result.right;
        total.earnings.add(result.earnings);
        for sample in &result.samples {
            worst.cpu_seconds = worst.cpu_seconds.max(sample.cpu_seconds);
            worst.wall_seconds = worst.wall_seconds.max(sample.wall_seconds);
            worst.peak_bytes = worst.peak_bytes.max(sample.peak_bytes);
        }
    }
    TestResult { samples: vec![worst], ..total }
}

/// A program's name, with its entry if it has one.
fn full_name(label: &Label) -> String {
    match &label.entry {
        Some(entry) => printable(format!("{} ({entry})", label.name)),
        None => printable(&label.name),
    }
}

impl<'a> Grades<'a> {
    /// Programs run side by side only if they `are_isolated`, since two commands in one folder
    /// could print each other's answers. An error is trouble of our own, and then nobody gets a
    /// verdict.
    pub fn collect(
        entrants: &'a [Entrant],
        cases: &'a [TestCase],
        limits: RunLimits,
        are_isolated: bool,
        pool: &Pool,
        on_run: &(dyn Fn() + Sync),
    ) -> io::Result<Self> {
        let trouble = OnceLock::new();
        let run = |&(entrant, case): &(&Entrant, &TestCase)| {
            if trouble.get().is_some() {
                return TestResult::default();
            }
            let result = case.run(entrant, limits, &Counters::default(), &TestResult::default());
            on_run();
            result.unwrap_or_else(|error| {
                let failure = TestResult::without_run(Verdict::RuntimeError, error.to_string());
                if !is_programs_fault(&error) {
                    let _ = trouble.set(error);
                }
                failure
            })
        };
        release_freed_memory();
        let mut results = Vec::new();
        for group in entrants.chunks(if are_isolated { usize::MAX } else { 1 }) {
            let pairs: Vec<_> = group
                .iter()
                .flat_map(|entrant| cases.iter().map(move |case| (entrant, case)))
                .collect();
            results.extend(pool.map(&pairs, run));
        }
        match trouble.into_inner() {
            Some(error) => Err(error),
            None => Ok(Self { entrants, cases, results }),
        }
    }

    fn has_moves(&self) -> bool {
        self.cases[0].judge.expects_moves()
    }

    /// The first failure, or else whether any result is undecided.
    pub fn verdict(&self) -> Verdict {
        summary(&self.results).verdict
    }

    /// The first warning about each program's outputs that pass.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.by_entrant().filter_map(|(entrant, results)| {
            let index = results.iter().position(|result| result.remark.is_some())?;
            let name = printable(&entrant.label.name);
            Some(format!("{name} on {}: {}", self.cases[index].input.name, results[index].remark?))
        })
    }

    fn by_entrant(&self) -> impl Iterator<Item = (&Entrant, &[TestResult])> {
        self.entrants.iter().zip(self.results.chunks(self.cases.len()))
    }

    /// A result on these cases as it is exported. `file` is empty for a summary.
    fn exported(
        &self,
        label: &Label,
        file: &str,
        cases: &[TestCase],
        result: &TestResult,
    ) -> Value {
        let scenarios = scenarios_in(cases);
        let sample = result.samples.first().cloned().unwrap_or_default();
        let mut row = json!({
            "command": label.command,
            "file": file,
            "verdict": result.verdict,
            "detail": result.detail,
            "scenarios": scenarios,
            "scenarios_right": result.right,
            "cpu_seconds": sample.cpu_seconds,
            "wall_seconds": sample.wall_seconds,
            "peak_memory_bytes": sample.peak_bytes.unwrap_or(0),
        });
        if self.has_moves() {
            let earnings = result.earnings;
            row["cost"] = json!(earnings.has_any.then_some(earnings.cost));
            row["optimum"] =
                json!(cases.iter().map(|case| case.judge.total_optimum()).sum::<Option<u64>>());
            row["credit"] = json!(credit(result, scenarios));
            row["optimum_of_won"] =
                json!((earnings.has_any && !earnings.is_open).then_some(earnings.optimum));
        }
        if self.entrants.iter().any(|entrant| entrant.label.entry.is_some()) {
            row["entry"] = json!(label.entry);
        }
        row["name"] = json!(label.name);
        row
    }

    fn exported_results(&self) -> Vec<Value> {
        let mut rows = Vec::new();
        for (entrant, results) in self.by_entrant() {
            for (case, result) in self.cases.iter().zip(results) {
                rows.push(self.exported(
                    &entrant.label,
                    &case.input.name,
                    std::slice::from_ref(case),
                    result,
                ));
            }
        }
        rows
    }

    fn exported_summaries(&self) -> Vec<Value> {
        self.by_entrant()
            .map(|(entrant, results)| {
                self.exported(&entrant.label, "", self.cases, &summary(results))
            })
            .collect()
    }

    fn total_headings(&self) -> Vec<String> {
        let credit = if self.has_moves() { &["credit"][..] } else { &[] };
        [&["tests", "scenarios"], credit, &["worst CPU"]]
            .concat()
            .into_iter()
            .map(String::from)
            .collect()
    }

    fn total_cells(&self, results: &[TestResult]) -> Vec<String> {
        let total = summary(results);
        let scenarios = scenarios_in(self.cases);
        let passed = results.iter().filter(|result| result.is_accepted()).count();
        let mut cells =
            vec![format!("{passed}/{}", results.len()), percent(total.right, scenarios)];
        if self.has_moves() {
            cells.push(
                credit(&total, scenarios).map_or("-".into(), |credit| format!("{credit:.3}")),
            );
        }
        cells.push(format!("{:.2} s", total.samples[0].cpu_seconds));
        cells
    }

    /// A row for each program, with its totals and, if `with_tests`, a cell for each test.
    fn table(&self, with_tests: bool) -> Table {
        let has_entries = self.entrants.iter().any(|entrant| entrant.label.entry.is_some());
        let mut headings = [vec!["program".into()], self.total_headings()].concat();
        if with_tests {
            headings.extend(self.short_names());
        }
        if has_entries {
            headings.push("entry".into());
        }
        let row = |(entrant, results): (&Entrant, &[TestResult])| {
            let mut cells = [vec![entrant.label.name.clone()], self.total_cells(results)].concat();
            if with_tests {
                cells.extend(
                    results.iter().zip(self.cases).map(|(result, case)| cell(result, case)),
                );
            }
            if has_entries {
                cells.push(entrant.label.entry.clone().unwrap_or("-".into()));
            }
            cells
        };
        Table::of_texts(headings, self.by_entrant().map(row))
    }

    /// The tests' names, without their folder if they share one.
    fn short_names(&self) -> Vec<String> {
        let paths: Vec<_> = self.cases.iter().map(|case| Path::new(&case.input.name)).collect();
        let shares_folder = paths.iter().all(|path| path.parent() == paths[0].parent());
        let shorten = |path: &&Path| match path.file_name() {
            Some(name) if shares_folder => name.display().to_string(),
            _ => path.display().to_string(),
        };
        paths.iter().map(shorten).collect()
    }

    fn failure_lines(&self, entrant: &Entrant, results: &[TestResult]) -> String {
        let name = full_name(&entrant.label);
        let mut text: String = entrant
            .omissions
            .iter()
            .map(|omission| format!("note on {name}: {omission}\n"))
            .collect();
        if let Err(failure) = &entrant.runner {
            return text + &format!("{} {name}: {}\n", failure.verdict.code(), failure.detail);
        }
        for Finding { input, result, alike } in different_failures(self.cases, results) {
            let others = if alike > 0 {
                format!(" and {}", counted(alike, "more input"))
            } else {
                String::new()
            };
            text += &format!(
                "{} {name} on {}{others}: {}\n",
                result.verdict.code(),
                input.name,
                result.detail
            );
        }
        text
    }

    /// The table, and each program's different failures.
    pub fn to_text(&self) -> String {
        let mut text = self.table(true).to_text();
        if text.lines().any(|line| line.chars().count() > PAGE_WIDTH) {
            text = self.table(false).to_text();
        } else if self.has_moves() {
            text += "\nA cell gives the verdict, the optimum over the cost of the boards won, and \
                the credit.\n";
        }
        let failures: String = self
            .by_entrant()
            .map(|(entrant, results)| self.failure_lines(entrant, results))
            .collect();
        if failures.is_empty() { text } else { format!("{text}\n{failures}") }
    }

    /// A Markdown page for each program.
    pub fn feedback(&self) -> Result<Vec<String>, Error> {
        let names = self.short_names();
        let heading = if self.has_moves() { "verdict, optimum/cost, credit" } else { "verdict" };
        let mut pages = Vec::new();
        for (entrant, results) in self.by_entrant() {
            let totals = Table::of_texts(self.total_headings(), [self.total_cells(results)]);
            let row = |index: usize| {
                vec![names[index].clone(), cell(&results[index], &self.cases[index])]
            };
            let by_test =
                Table::of_texts(vec!["input".into(), heading.into()], (0..results.len()).map(row));
            pages.push(page(entrant, &totals, &by_test, &different_failures(self.cases, results))?);
        }
        Ok(pages)
    }
}

impl Export for Grades<'_> {
    fn to_json(&self) -> String {
        json_document(json!({
            "machine": Machine::this(),
            "results": self.exported_results(),
            "programs": self.exported_summaries(),
        }))
    }

    fn to_csv(&self) -> String {
        Table::of([self.exported_results(), self.exported_summaries()].concat()).to_csv()
    }

    fn to_markdown(&self) -> String {
        self.table(true).to_markdown()
    }
}
