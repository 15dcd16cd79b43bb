//! The results of races, fastest first.

use serde::Serialize;
use serde_json::json;

use super::chart::{Abscissa, chart};
use super::rounds::{Clock, RaceResult};
use super::standing::{HEADINGS, Standing};
use super::statistics::Ratio;
use crate::harness::report::table::{Export, Table, aligned, json_document};
use crate::harness::run::case::Case;
use crate::harness::run::verdict::Verdict;
use crate::sys::Machine;
use crate::text::{counted, printable};

/// What makes a scenario hard.
#[derive(Clone)]
pub(crate) struct Hardness {
    pub size: usize,
    /// `None` if it has no solution.
    pub depth: Option<usize>,
    /// Both in words.
    pub words: String,
}

/// One program on one scenario, as it is exported.
#[derive(Serialize)]
struct ScenarioRow<'a> {
    file: &'a str,
    command: &'a str,
    scenario: u64,
    verdict: Verdict,
    wall_seconds: f64,
    size: usize,
    depth: Option<usize>,
    name: &'a str,
}

/// The results on one input.
struct Race {
    rows: Vec<Standing>,
    /// By scenario, if the scenarios are listed.
    hardness: Vec<Hardness>,
}

#[derive(Default)]
pub(crate) struct Ranking {
    races: Vec<Race>,
    has_reference: bool,
    clock: Clock,
    /// Whether the exports have a row for each scenario.
    lists_scenarios: bool,
}

impl Ranking {
    /// A reference is the first entrant of each race.
    pub fn new(has_reference: bool, clock: Clock, lists_scenarios: bool) -> Self {
        Self { races: Vec::new(), clock, has_reference, lists_scenarios }
    }

    /// Adds the results on one input, whose scenarios may be described, and returns them as the terminal shows them.
    pub fn add(&mut self, case: &Case, results: Vec<RaceResult>, hardness: Vec<Hardness>) -> String {
        let mut rows: Vec<_> = results
            .into_iter()
            .enumerate()
            .map(|(entrant, it)| Standing::new(case, entrant, it, self.clock))
            .collect();
        let reference = self.has_reference.then(|| rows[0].times.clone());
        rows.sort_by(|a, b| a.median_time().total_cmp(&b.median_time()));
        let fastest = rows[0].median_time();
        for (rank, row) in (1..).zip(&mut rows).filter(|(_, row)| row.wall.is_some()) {
            row.rank = Some(rank);
            row.is_reference = self.has_reference && row.entrant == 0;
            row.interval =
                reference.as_ref().filter(|_| !row.is_reference).and_then(|it| Ratio::paired(&row.times, it));
            row.ratio = Some(if self.has_reference {
                row.interval.map_or(1.0, |it| it.estimate)
            } else {
                row.median_time() / fastest
            });
        }
        let grid = Table::of_texts(HEADINGS.map(String::from).into(), rows.iter().map(Standing::cells));
        let mut text =
            format!("{}: {}\n{}", case.name, counted(case.scenarios as usize, "scenario"), grid.to_text());
        text.extend(rows.iter().filter_map(Standing::comparison));
        for row in rows.iter().filter(|row| row.rank.is_none()) {
            text += &format!("{} {}: {}\n", row.verdict.code(), printable(&row.name), row.detail);
        }
        self.races.push(Race { rows, hardness });
        text
    }

    /// Lists each program's slowest scenarios of the last input. `extraction` gives the command that extracts some.
    pub fn slowest(&self, count: usize, extraction: &dyn Fn(&[usize]) -> String) -> String {
        let Some(Race { rows, hardness }) = self.races.last() else { return String::new() };
        let list = |row: &Standing| {
            let mut numbers: Vec<_> = (1..=row.parts.len()).collect();
            numbers.sort_by(|a, b| row.parts[b - 1].1.total_cmp(&row.parts[a - 1].1));
            numbers.truncate(count);
            let line = |&number: &usize| {
                let (verdict, seconds) = row.parts[number - 1];
                let verdict = if verdict == Verdict::Accepted { "" } else { verdict.code() };
                vec![
                    format!("  scenario {number}"),
                    format!("{seconds:.4} s"),
                    hardness[number - 1].words.clone(),
                    verdict.into(),
                ]
            };
            let lines = aligned(&numbers.iter().map(line).collect::<Vec<_>>());
            numbers.sort_unstable();
            format!("\nslowest for {}:\n{lines}  {}\n", printable(&row.name), extraction(&numbers))
        };
        rows.iter().filter(|row| !row.parts.is_empty()).map(list).collect()
    }

    fn rows(&self) -> impl Iterator<Item = &Standing> {
        self.races.iter().flat_map(|race| &race.rows)
    }

    /// The first failure, or else whether any result is undecided.
    pub fn verdict(&self) -> Verdict {
        self.rows().map(|row| row.verdict).fold(Verdict::Accepted, Verdict::and)
    }

    /// A line for each result that is slower than the reference by more than this share, beyond the noise.
    pub fn slower_by(&self, share: f64) -> String {
        let line = |row: &Standing| {
            let least = 100.0 * (row.interval.filter(|it| it.is_slower_by(share))?.low - 1.0);
            Some(format!(
                "too slow: {} takes at least {least:.1}% longer than the reference on {}\n",
                printable(&row.name),
                row.file
            ))
        };
        self.rows().filter_map(line).collect()
    }

    /// A line for each result that may be on either side of that limit.
    pub fn open_at(&self, share: f64) -> String {
        let line = |row: &Standing| {
            row.interval.filter(|it| it.straddles(share))?;
            Some(format!(
                "cannot tell: after {} the interval of {} on {} still holds the limit\n",
                counted(row.times.len(), "round"),
                printable(&row.name),
                row.file
            ))
        };
        self.rows().filter_map(line).collect()
    }

    /// Any axis but the bytes and the scenarios needs the scenarios described.
    pub fn to_svg(&self, axis: Abscissa) -> String {
        let mean = |values: Vec<usize>| values.iter().sum::<usize>() as f64 / values.len().max(1) as f64;
        let place = |Race { rows, hardness }: &Race| match axis {
            Abscissa::Bytes => rows[0].input_bytes as f64,
            Abscissa::Scenarios => rows[0].scenarios as f64,
            Abscissa::Depth => mean(hardness.iter().filter_map(|it| it.depth).collect()),
            Abscissa::Size => mean(hardness.iter().map(|it| it.size).collect()),
        };
        chart(
            &self.races.iter().map(|race| (place(race), &race.rows[..])).collect::<Vec<_>>(),
            axis,
            self.clock,
        )
    }

    fn scenario_rows(&self) -> impl Iterator<Item = ScenarioRow<'_>> {
        self.races.iter().flat_map(|Race { rows, hardness }| {
            rows.iter().flat_map(move |row| {
                (1..).zip(row.parts.iter().zip(hardness)).map(
                    |(scenario, (&(verdict, wall_seconds), hardness))| ScenarioRow {
                        file: &row.file,
                        command: &row.command,
                        scenario,
                        verdict,
                        wall_seconds,
                        size: hardness.size,
                        depth: hardness.depth,
                        name: &row.name,
                    },
                )
            })
        })
    }
}

impl Export for Ranking {
    fn to_json(&self) -> String {
        let mut document = json!({ "machine": Machine::this(), "measure": self.clock.name(), "results": self.rows().map(Standing::row).collect::<Vec<_>>() });
        if self.lists_scenarios {
            document["scenarios"] = json!(self.scenario_rows().collect::<Vec<_>>());
        }
        json_document(document)
    }

    fn to_csv(&self) -> String {
        if self.lists_scenarios {
            return Table::of(self.scenario_rows()).to_csv();
        }
        let has_costs = self.rows().any(|standing| standing.row().cost.is_some());
        let mut table = Table::of(self.rows().map(Standing::row)).select(|_, heading| match heading {
            "ratio_low" | "ratio_high" | "within_noise" | "is_reference" => self.has_reference,
            "cost" | "optimum" => has_costs,
            "input_bytes" | "samples" => false,
            _ => true,
        });
        table.split_column("wall_seconds", "wall_", &["median", "min", "max"]);
        table.split_column("cpu_seconds", "cpu_", &["median", "min", "max"]);
        table.to_csv()
    }

    fn to_markdown(&self) -> String {
        let headings = ["file"].into_iter().chain(HEADINGS).map(String::from).collect();
        let rows = self.rows().map(|row| [vec![row.file.clone()], row.cells()].concat());
        let results = Table::of_texts(headings, rows).to_markdown();
        if self.lists_scenarios {
            results + "\n" + &Table::of(self.scenario_rows()).to_markdown()
        } else {
            results
        }
    }
}
