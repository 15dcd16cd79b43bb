//! The results of races, best first.

use std::cmp::Reverse;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::chart::{Abscissa, chart};
use super::depths::{self, Hardness};
use super::measure::Measures;
use super::rounds::{Race, RaceResult};
use super::standing::{Standing, named_counts};
use super::statistics::Ratio;
use crate::harness::report::table::{Export, Table, aligned, json_document};
use crate::harness::run::case::Case;
use crate::harness::run::verdict::Verdict;
use crate::sys::Machine;
use crate::text::{counted, printable};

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
    cpu_seconds: f64,
    peak_memory_bytes: Option<u64>,
    counters: Map<String, Value>,
}

/// The results on one input.
#[derive(Default)]
struct Results {
    rows: Vec<Standing>,
    /// By scenario, if anything needs it.
    hardness: Vec<Hardness>,
    /// Each program's figures in the baseline, if there is one.
    baseline: Vec<Vec<f64>>,
}

pub(crate) struct Ranking {
    race: Race,
    is_per_scenario: bool,
    /// Whether the exports have a row for each scenario.
    lists_scenarios: bool,
    planned_inputs: usize,
    finished: Vec<Results>,
    /// The input whose rounds are under way.
    current: Results,
    /// What is missing, if the comparison has ended early.
    partial_note: Option<String>,
}

impl Ranking {
    pub fn new(
        race: Race,
        is_per_scenario: bool,
        lists_scenarios: bool,
        planned_inputs: usize,
    ) -> Self {
        Self {
            race,
            is_per_scenario,
            lists_scenarios,
            planned_inputs,
            finished: Vec::new(),
            current: Results::default(),
            partial_note: None,
        }
    }

    fn measures(&self) -> &Measures {
        &self.race.measures
    }

    pub fn start_input(&mut self, hardness: Vec<Hardness>, baseline: Vec<Vec<f64>>) {
        self.current = Results { rows: Vec::new(), hardness, baseline };
    }

    /// Ranks the programs on the current input by their rounds so far: by the scenarios solved, and then by the measure.
    pub fn update(&mut self, case: &Case, results: &[RaceResult]) {
        let race = &self.race;
        let mut rows: Vec<_> = results
            .iter()
            .enumerate()
            .map(|(entrant, it)| Standing::new(case, entrant, it, race))
            .collect();
        let reference = race.has_reference.then(|| rows[0].scores.clone());
        let score = |row: &Standing| row.median_score().unwrap_or(f64::INFINITY);
        rows.sort_by(|a, b| score(a).total_cmp(&score(b)));
        rows.sort_by_key(|row| Reverse(row.median_score().map(|_| row.solved)));
        let best = score(&rows[0]);
        for (rank, row) in (1..).zip(&mut rows).filter(|(_, row)| !row.scores.is_empty()) {
            row.rank = Some(rank);
            row.is_reference = race.has_reference && row.entrant == 0;
            // A count over some of the scenarios cannot be held against one over others.
            if row.solved < row.scenarios && !race.measures.ranks_by_time() {
                continue;
            }
            let baseline = self.current.baseline.get(row.entrant);
            row.interval = match (&reference, baseline) {
                (Some(reference), _) if !row.is_reference => {
                    Ratio::paired(&row.scores, reference, race.looks())
                }
                (_, Some(baseline)) => Ratio::unpaired(&row.scores, baseline),
                _ => None,
            };
            row.ratio = if row.is_reference
                || reference.is_none() && baseline.is_none() && score(row) == best
            {
                Some(1.0)
            } else if reference.is_some() || baseline.is_some() {
                row.interval.map(|it| it.estimate)
            } else {
                Some(score(row) / best).filter(|it| it.is_finite())
            };
        }
        self.current.rows = rows;
    }

    /// Ends the current input, and returns its results as the terminal shows them.
    pub fn finish_input(&mut self) -> String {
        let results = std::mem::take(&mut self.current);
        let rows = &results.rows;
        let grid = Table::of_texts(
            self.headings(),
            rows.iter().map(|row| row.cells(self.measures(), self.is_per_scenario)),
        );
        let gap = if self.finished.is_empty() { "" } else { "\n" };
        let mut text = format!(
            "{gap}{}: {}\n{}",
            rows[0].file,
            counted(rows[0].scenarios as usize, "scenario"),
            grid.to_text()
        );
        text.extend(rows.iter().filter_map(|row| row.comparison(self.measures())));
        for row in rows.iter().filter(|row| row.verdict != Verdict::Accepted) {
            text += &format!("{} {}: {}\n", row.verdict.code(), printable(&row.name), row.detail);
        }
        for row in
            rows.iter().filter(|row| row.has_figures() && row.solved > 0 && row.scores.is_empty())
        {
            text += &format!(
                "note on {}: it is not ranked, since it does not always report {}\n",
                printable(&row.name),
                self.measure_name()
            );
        }
        text.extend(rows.iter().filter_map(Standing::start_up_note));
        if let Some(table) = self.table_by_depth(&results) {
            text += &format!("\n{}", table.to_text());
        }
        self.finished.push(results);
        text
    }

    /// Ends the comparison early, and returns what the terminal has yet to show. `None` if there are no results at all.
    pub fn mark_partial(&mut self) -> Option<String> {
        let whole = self.finished.len();
        let has_rounds = self.current.rows.iter().any(Standing::has_figures);
        let text = if has_rounds { self.finish_input() } else { String::new() };
        let more = if has_rounds { ", and some rounds on the next" } else { "" };
        let note = format!(
            "These results are partial: they cover {whole} of {}{more}.",
            counted(self.planned_inputs, "input")
        );
        (!self.finished.is_empty()).then(|| format!("{text}\n{}\n", self.partial_note.insert(note)))
    }

    fn measure_name(&self) -> &str {
        self.measures().name(self.measures().ranking)
    }

    fn headings(&self) -> Vec<String> {
        Standing::headings(self.measures(), self.is_per_scenario)
    }

    fn table_by_depth(&self, Results { rows, hardness, .. }: &Results) -> Option<Table> {
        self.is_per_scenario
            .then(|| depths::table(rows, hardness, self.measures()))
            .filter(|table| !table.rows.is_empty())
    }

    /// Lists each program's slowest scenarios of the last input. `extraction` gives the command that extracts some.
    pub fn slowest(&self, count: usize, extraction: &dyn Fn(&[usize]) -> String) -> String {
        let Some(Results { rows, hardness, .. }) = self.finished.last() else {
            return String::new();
        };
        let list = |row: &Standing| {
            let mut numbers: Vec<_> = (1..=row.parts.len()).collect();
            numbers.sort_by(|a, b| {
                row.parts[b - 1].figures.wall.total_cmp(&row.parts[a - 1].figures.wall)
            });
            numbers.truncate(count);
            let line = |&number: &usize| {
                let verdict = row.parts[number - 1].verdict;
                let seconds = row.parts[number - 1].figures.wall;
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
        self.finished.iter().flat_map(|results| &results.rows)
    }

    /// The first failure, or else whether any result is undecided.
    pub fn verdict(&self) -> Verdict {
        self.rows().map(|row| row.verdict).fold(Verdict::Accepted, Verdict::and)
    }

    /// A line for each result that is worse than the reference by more than this share, beyond the noise.
    pub fn slower_by(&self, share: f64) -> String {
        let excess = if self.measures().ranks_by_time() {
            "longer".into()
        } else {
            format!("more {}", self.measure_name())
        };
        let line = |row: &Standing| {
            let least = 100.0 * (row.interval.filter(|it| it.is_slower_by(share))?.low - 1.0);
            Some(format!(
                "too slow: {} takes at least {least:.1}% {excess} than the reference on {}\n",
                printable(&row.name),
                row.file
            ))
        };
        self.rows().filter_map(line).collect()
    }

    /// A line for each result that may be on either side of that limit.
    pub fn open_at(&self, share: f64) -> String {
        let line = |row: &Standing| {
            let name = printable(&row.name);
            match row.interval {
                None => Some(format!(
                    "cannot tell: {name} or its reference has no {} on {}\n",
                    self.measure_name(),
                    row.file
                )),
                Some(interval) => interval.straddles(share).then(|| {
                    format!(
                        "cannot tell: after {} the interval of {name} on {} still holds the limit\n",
                        counted(row.scores.len(), "round"),
                        row.file
                    )
                }),
            }
        };
        self.rows()
            .filter(|row| row.verdict == Verdict::Accepted && !row.is_reference)
            .filter_map(line)
            .collect()
    }

    /// Any axis but the bytes and the scenarios needs the scenarios described.
    pub fn to_svg(&self, axis: Option<Abscissa>) -> String {
        let inputs: Vec<_> =
            self.finished.iter().map(|it| (&it.rows[..], &it.hardness[..])).collect();
        chart(
            &inputs,
            axis.unwrap_or(Abscissa::Bytes),
            self.measures(),
            self.partial_note.as_deref(),
        )
    }

    fn scenario_rows(&self) -> Vec<ScenarioRow<'_>> {
        let mut all = Vec::new();
        for Results { rows, hardness, .. } in &self.finished {
            for row in rows {
                all.extend((1..).zip(row.parts.iter().zip(hardness)).map(
                    |(scenario, (part, hardness))| ScenarioRow {
                        file: &row.file,
                        command: &row.command,
                        scenario,
                        verdict: part.verdict,
                        wall_seconds: part.figures.wall,
                        size: hardness.size,
                        depth: hardness.depth,
                        name: &row.name,
                        cpu_seconds: part.figures.cpu,
                        peak_memory_bytes: part.figures.peak_bytes.map(|bytes| bytes as u64),
                        counters: named_counts(&part.figures, self.measures()),
                    },
                ));
            }
        }
        all
    }

    /// The table with a column for each counter, in place of the one that holds them all.
    fn with_counter_columns(&self, mut table: Table) -> Table {
        let names: Vec<_> = self.measures().counters.iter().map(String::as_str).collect();
        table.split_column("counters", "counter_", &names);
        table
    }
}

impl Export for Ranking {
    fn to_json(&self) -> String {
        let results: Vec<_> = self.rows().map(|row| row.row(self.measures())).collect();
        let mut document = json!({
            "machine": Machine::this(),
            "measure": self.measure_name(),
            "per_scenario": self.is_per_scenario,
            "partial": self.partial_note.is_some(),
            "results": results,
        });
        if self.lists_scenarios {
            document["scenarios"] = json!(self.scenario_rows());
        }
        json_document(document)
    }

    fn to_csv(&self) -> String {
        if self.lists_scenarios {
            return self.with_counter_columns(Table::of(self.scenario_rows())).to_csv();
        }
        let rows: Vec<_> = self.rows().map(|row| row.row(self.measures())).collect();
        let has_costs = rows.iter().any(|row| row.cost.is_some());
        let has_reference =
            self.race.has_reference || self.finished.iter().any(|it| !it.baseline.is_empty());
        let mut table = Table::of(rows).select(|_, heading| match heading {
            "ratio_low" | "ratio_high" | "within_noise" | "is_reference" => has_reference,
            "cost" | "optimum" => has_costs,
            "solved" | "par2_seconds" => self.is_per_scenario,
            "input_bytes" | "input_digest" | "samples" => false,
            _ => true,
        });
        table.split_column("wall_seconds", "wall_", &["median", "min", "max"]);
        table.split_column("cpu_seconds", "cpu_", &["median", "min", "max"]);
        self.with_counter_columns(table).to_csv()
    }

    fn to_markdown(&self) -> String {
        let cells = |row: &Standing| {
            [vec![row.file.clone()], row.cells(self.measures(), self.is_per_scenario)].concat()
        };
        let mut parts = vec![
            Table::of_texts(
                [vec!["file".into()], self.headings()].concat(),
                self.rows().map(cells),
            )
            .to_markdown(),
        ];
        parts.extend(
            self.finished
                .iter()
                .filter_map(|results| self.table_by_depth(results))
                .map(|table| table.to_markdown()),
        );
        if self.lists_scenarios {
            parts.push(self.with_counter_columns(Table::of(self.scenario_rows())).to_markdown());
        }
        parts.extend(self.partial_note.iter().map(|note| format!("{note}\n")));
        parts.join("\n")
    }
}
