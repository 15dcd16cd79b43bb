//! Runs each program once on each input, and tabulates the verdicts.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use serde::Serialize;
use serde_json::json;

use super::failures::{Finding, different_failures};
use super::feedback::page;
use crate::error::Error;
use crate::harness::report::table::{Export, Table, json_document};
use crate::harness::run::attempt::Attempt;
use crate::harness::run::case::Case;
use crate::harness::run::entrant::Entrant;
use crate::harness::run::turns::is_programs_fault;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::parallel::Pool;
use crate::sys::{Machine, release_freed_memory};
use crate::text::{counted, printable};

/// The table has a column for each test only if it then fits in this width.
const PAGE_WIDTH: usize = 100;

pub(crate) struct Grades<'a> {
    entrants: &'a [Entrant],
    cases: &'a [Case],
    /// By entrant, then by case.
    attempts: Vec<Attempt>,
}

/// One program on one input, or on all of them if `file` is empty.
#[derive(Serialize)]
struct Row<'a> {
    command: &'a str,
    file: &'a str,
    verdict: Verdict,
    detail: String,
    scenarios: u64,
    scenarios_right: u64,
    cpu_seconds: f64,
    wall_seconds: f64,
    peak_memory_bytes: u64,
    /// Only if programs print moves.
    #[serde(flatten)]
    costs: Option<Costs>,
    name: &'a str,
}

#[derive(Clone, Copy, Serialize)]
struct Costs {
    cost: Option<u64>,
    optimum: Option<u64>,
    /// The mean over the boards of the optimum over the cost.
    credit: Option<f64>,
}

impl<'a> Row<'a> {
    /// `attempt` covers all the `cases`.
    fn new(entrant: &'a Entrant, file: &'a str, cases: &[Case], attempt: &Attempt) -> Self {
        let scenarios: u64 = cases.iter().map(|case| case.scenarios).sum();
        let spending = attempt.spending;
        let costs = cases[0].has_moves().then(|| Costs {
            cost: (spending.credit > 0.0 || spending.cost > 0).then_some(spending.cost),
            optimum: cases.iter().map(Case::optimum).sum(),
            credit: (!spending.has_unknown_credit)
                .then(|| spending.credit / scenarios.max(1) as f64),
        });
        Self {
            command: &entrant.command,
            name: &entrant.name,
            file,
            verdict: attempt.verdict,
            detail: attempt.detail.clone(),
            scenarios,
            scenarios_right: attempt.right,
            cpu_seconds: attempt.usage.cpu.as_secs_f64(),
            wall_seconds: attempt.usage.wall.as_secs_f64(),
            peak_memory_bytes: attempt.usage.peak_bytes,
            costs,
        }
    }

    fn cell(&self) -> String {
        let code = self.verdict.code();
        match self.costs {
            Some(Costs { cost: Some(cost), optimum: Some(optimum), credit: Some(credit) })
                if credit > 0.0 =>
            {
                format!("{code} {optimum}/{cost} {credit:.2}")
            }
            _ if !self.verdict.is_failure() => code.into(),
            _ => format!("{code} {}", percent(self.scenarios_right, self.scenarios)),
        }
    }
}

/// Rounded down, so that 100% means all.
fn percent(right: u64, all: u64) -> String {
    format!("{}%", (100 * right).checked_div(all).unwrap_or(100))
}

fn attempt(entrant: &Entrant, case: &Case, limits: RunLimits) -> io::Result<Attempt> {
    if let Some(failure) = &entrant.failure {
        return Ok(failure.clone());
    }
    match case.run(&entrant.program, limits) {
        Err(error) if is_programs_fault(&error) => {
            Ok(Attempt::new(Verdict::RuntimeError, error.to_string()))
        }
        result => result,
    }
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
        let mut done = 0;
        // Two commands in one folder could print each other's answers, so only submissions run side by side.
        for group in
            entrants.chunk_by(|_, next| next.program.submission.is_some() || next.failure.is_some())
        {
            pool.for_each(group.len() * cases.len(), &|index| {
                if trouble.get().is_none() {
                    match attempt(&group[index / cases.len()], &cases[index % cases.len()], limits)
                    {
                        Ok(attempt) => _ = attempts[done + index].set(attempt),
                        Err(error) => _ = trouble.set(error),
                    }
                    on_run();
                }
            });
            done += group.len() * cases.len();
        }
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
            Some(format!("{} on {}: {remark}", printable(&entrant.name), case.name))
        })
    }

    fn by_entrant(&self) -> impl Iterator<Item = (&Entrant, &[Attempt])> {
        self.entrants.iter().zip(self.attempts.chunks(self.cases.len()))
    }

    fn results(&self) -> impl Iterator<Item = Row<'_>> {
        self.by_entrant().flat_map(|(entrant, attempts)| {
            self.cases.iter().zip(attempts).map(|(case, attempt)| {
                Row::new(entrant, &case.name, std::slice::from_ref(case), attempt)
            })
        })
    }

    /// A row for each program over all inputs. It has the first failure, and the worst times and memory.
    fn summaries(&self) -> impl Iterator<Item = Row<'_>> {
        self.by_entrant().map(|(entrant, attempts)| {
            let verdict =
                attempts.iter().map(|it| it.verdict).fold(Verdict::Accepted, Verdict::and);
            let mut total = Attempt::new(verdict, String::new());
            for Attempt { usage, right, spending, .. } in attempts {
                total.right += right;
                total.spending.add(*spending);
                total.usage.cpu = total.usage.cpu.max(usage.cpu);
                total.usage.wall = total.usage.wall.max(usage.wall);
                total.usage.peak_bytes = total.usage.peak_bytes.max(usage.peak_bytes);
            }
            Row::new(entrant, "", self.cases, &total)
        })
    }

    /// A row for each program: its name, its totals, and a cell for each test.
    fn grid(&self) -> Table {
        let results: Vec<_> = self.results().collect();
        let row = |(total, results): (Row, &[Row])| {
            let passed = results.iter().filter(|it| it.verdict == Verdict::Accepted).count();
            let mut cells = vec![
                total.name.into(),
                format!("{passed}/{}", results.len()),
                percent(total.scenarios_right, total.scenarios),
            ];
            cells.extend(
                total
                    .costs
                    .map(|costs| costs.credit.map_or("-".into(), |credit| format!("{credit:.3}"))),
            );
            cells.push(format!("{:.2} s", total.cpu_seconds));
            cells.into_iter().chain(results.iter().map(Row::cell)).collect()
        };
        let totals = ["program", "tests", "scenarios"]
            .into_iter()
            .chain(self.has_moves().then_some("credit"))
            .chain(["worst CPU"]);
        let heading = totals.map(String::from).chain(self.short_names()).collect();
        Table::of_texts(heading, self.summaries().zip(results.chunks(self.cases.len())).map(row))
    }

    /// The tests' names, without their folder if they share one.
    fn short_names(&self) -> Vec<String> {
        let paths: Vec<_> = self.cases.iter().map(|case| Path::new(&case.name)).collect();
        let folder = paths[0]
            .parent()
            .filter(|&folder| paths.iter().all(|path| path.parent() == Some(folder)));
        paths
            .iter()
            .map(|&path| {
                folder
                    .and_then(|it| path.strip_prefix(it).ok())
                    .unwrap_or(path)
                    .display()
                    .to_string()
            })
            .collect()
    }

    fn totals(&self, grid: &Table) -> Table {
        grid.select(|column, _| column < grid.headings.len() - self.cases.len())
    }

    /// The table, and each program's different failures.
    pub fn to_text(&self) -> String {
        let grid = self.grid();
        let mut text = grid.to_text();
        if text.lines().any(|line| line.chars().count() > PAGE_WIDTH) {
            text = self.totals(&grid).to_text();
        } else if self.has_moves() {
            text += "\nA cell gives the verdict, the optimum over the cost, and the credit.\n";
        }
        let mut failures = String::new();
        for (entrant, attempts) in self.by_entrant() {
            for omission in entrant.omissions() {
                failures += &format!("note on {}: {omission}\n", printable(&entrant.name));
            }
            if let Some(Attempt { verdict, detail, .. }) = &entrant.failure {
                failures += &format!("{} {}: {detail}\n", verdict.code(), printable(&entrant.name));
                continue;
            }
            for Finding { case, attempt, alike } in different_failures(self.cases, attempts) {
                let others = if alike > 0 {
                    format!(" and {}", counted(alike, "more input"))
                } else {
                    String::new()
                };
                failures += &format!(
                    "{} {} on {}{others}: {}\n",
                    attempt.verdict.code(),
                    printable(&entrant.name),
                    case.name,
                    attempt.detail
                );
            }
        }
        if failures.is_empty() { text } else { format!("{text}\n{failures}") }
    }

    /// A Markdown page for each program.
    pub fn feedback(&self) -> Result<Vec<String>, Error> {
        let totals = self.totals(&self.grid()).select(|column, _| column > 0);
        let results: Vec<_> = self.results().collect();
        let names = self.short_names();
        let heading = if self.has_moves() { "verdict, optimum/cost, credit" } else { "verdict" };
        let mut pages = Vec::new();
        for (index, ((entrant, attempts), rows)) in
            self.by_entrant().zip(results.chunks(self.cases.len())).enumerate()
        {
            let totals =
                Table { headings: totals.headings.clone(), rows: vec![totals.rows[index].clone()] };
            let lines = names.iter().zip(rows).map(|(name, row)| vec![name.clone(), row.cell()]);
            let results = Table::of_texts(vec!["input".into(), heading.into()], lines);
            pages.push(page(
                entrant,
                &totals,
                &results,
                &different_failures(self.cases, attempts),
            )?);
        }
        Ok(pages)
    }
}

impl Export for Grades<'_> {
    fn to_json(&self) -> String {
        let results: Vec<_> = self.results().collect();
        let programs: Vec<_> = self.summaries().collect();
        json_document(
            json!({ "machine": Machine::this(), "results": results, "programs": programs }),
        )
    }

    fn to_csv(&self) -> String {
        Table::of(self.results().chain(self.summaries())).to_csv()
    }

    fn to_markdown(&self) -> String {
        self.grid().to_markdown()
    }
}
