//! The results of races, fastest first.

use serde_json::{Value, json};

use super::chart::chart;
use super::rounds::RaceResult;
use super::standing::{HEADINGS, Standing};
use super::statistics::Ratio;
use crate::harness::report::table::{Export, aligned, csv_document, json_document, markdown_table};
use crate::harness::run::case::Case;
use crate::harness::run::verdict::Verdict;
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

/// The results on one input.
struct Table {
    rows: Vec<Standing>,
    /// By scenario, if the scenarios are listed.
    hardness: Vec<Hardness>,
}

#[derive(Default)]
pub(crate) struct Ranking {
    tables: Vec<Table>,
    has_reference: bool,
    /// Whether the exports have a row for each scenario.
    lists_scenarios: bool,
}

impl Ranking {
    /// A reference is the first entrant of each race.
    pub fn new(has_reference: bool, lists_scenarios: bool) -> Self {
        Self { tables: Vec::new(), has_reference, lists_scenarios }
    }

    /// Adds the results on one input, and returns them as the terminal shows them.
    pub fn add(&mut self, case: &Case, results: Vec<RaceResult>, hardness: Vec<Hardness>) -> String {
        let mut rows: Vec<_> =
            results.into_iter().enumerate().map(|(entrant, it)| Standing::new(case, entrant, it)).collect();
        let reference = self.has_reference.then(|| rows[0].walls.clone());
        rows.sort_by(|a, b| a.median_wall().total_cmp(&b.median_wall()));
        let fastest = rows[0].median_wall();
        for (rank, row) in (1..).zip(&mut rows).filter(|(_, row)| row.wall.is_some()) {
            (row.rank, row.is_reference) = (Some(rank), self.has_reference && row.entrant == 0);
            row.interval =
                reference.as_ref().filter(|_| !row.is_reference).and_then(|it| Ratio::paired(&row.walls, it));
            row.ratio = Some(if self.has_reference {
                row.interval.map_or(1.0, |it| it.estimate)
            } else {
                row.median_wall() / fastest
            });
        }
        let grid: Vec<_> = std::iter::once(HEADINGS.map(String::from).into())
            .chain(rows.iter().map(Standing::cells))
            .collect();
        let mut text =
            format!("{}: {}\n{}", case.name, counted(case.scenarios as usize, "scenario"), aligned(&grid));
        text.extend(rows.iter().filter_map(Standing::comparison));
        for row in rows.iter().filter(|row| row.rank.is_none()) {
            text += &format!("{} {}: {}\n", row.verdict.code(), printable(&row.command), row.detail);
        }
        self.tables.push(Table { rows, hardness });
        text
    }

    /// Lists each program's slowest scenarios of the last input. `extraction` gives the command that extracts some.
    pub fn slowest(&self, count: usize, extraction: &dyn Fn(&[usize]) -> String) -> String {
        let Some(Table { rows, hardness }) = self.tables.last() else { return String::new() };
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
            format!("\nslowest for {}:\n{lines}  {}\n", printable(&row.command), extraction(&numbers))
        };
        rows.iter().filter(|row| !row.parts.is_empty()).map(list).collect()
    }

    fn rows(&self) -> impl Iterator<Item = &Standing> {
        self.tables.iter().flat_map(|table| &table.rows)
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
                printable(&row.command),
                row.file
            ))
        };
        self.rows().filter_map(line).collect()
    }

    pub fn to_svg(&self) -> String {
        chart(&self.tables.iter().map(|table| &table.rows[..]).collect::<Vec<_>>())
    }

    fn scenario_rows(&self) -> impl Iterator<Item = Value> {
        self.tables.iter().flat_map(|Table { rows, hardness }| {
            rows.iter().flat_map(move |row| {
                (1..).zip(row.parts.iter().zip(hardness)).map(|(number, ((verdict, seconds), hardness))| {
                    json!({
                        "file": row.file, "command": row.command, "scenario": number, "verdict": verdict.code(),
                        "wall_seconds": seconds, "size": hardness.size, "depth": hardness.depth,
                    })
                })
            })
        })
    }
}

const SCENARIO_HEADINGS: &str = "file,command,scenario,verdict,wall_seconds,size,depth";

impl Export for Ranking {
    fn to_json(&self) -> String {
        let mut document = json!({ "results": self.rows().map(Standing::to_json).collect::<Vec<_>>() });
        if self.lists_scenarios {
            document["scenarios"] = self.scenario_rows().collect();
        }
        json_document(document)
    }

    fn to_csv(&self) -> String {
        if self.lists_scenarios {
            return csv_document(SCENARIO_HEADINGS, self.scenario_rows());
        }
        let mut headings = String::from(
            "file,command,verdict,detail,rank,scenarios,runs,wall_median,wall_min,wall_max,\
            cpu_median,cpu_min,cpu_max,peak_memory_bytes,scenarios_per_second,ratio",
        );
        headings += if self.has_reference { ",ratio_low,ratio_high,within_noise,is_reference" } else { "" };
        headings +=
            if self.rows().any(|row| !row.to_json()["cost"].is_null()) { ",cost,optimum" } else { "" };
        let flattened = |mut row: Value| {
            for (clock, part) in ["wall", "cpu"]
                .into_iter()
                .flat_map(|clock| ["median", "min", "max"].map(|part| (clock, part)))
            {
                row[format!("{clock}_{part}")] =
                    row[format!("{clock}_seconds")].get(part).cloned().unwrap_or_default();
            }
            row
        };
        csv_document(&headings, self.rows().map(Standing::to_json).map(flattened))
    }

    fn to_markdown(&self) -> String {
        let heading = ["file"].into_iter().chain(HEADINGS).map(String::from).collect();
        let rows = self.rows().map(|row| [vec![row.file.clone()], row.cells()].concat());
        let table = markdown_table(&std::iter::once(heading).chain(rows).collect::<Vec<_>>());
        if !self.lists_scenarios {
            return table;
        }
        let cell =
            |value: &Value| value.as_str().map_or_else(|| value.to_string().replace("null", "-"), printable);
        let rows = self
            .scenario_rows()
            .map(|row| SCENARIO_HEADINGS.split(',').map(|name| cell(&row[name])).collect());
        let heading = SCENARIO_HEADINGS.split(',').map(String::from).collect();
        table + "\n" + &markdown_table(&std::iter::once(heading).chain(rows).collect::<Vec<_>>())
    }
}
