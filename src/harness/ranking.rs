//! The results of races, fastest first.

use serde_json::json;

use super::case::Case;
use super::race::RaceResult;
use super::table::{Export, aligned, csv_document, csv_text, json_document, markdown_table};
use super::verdict::Verdict;
use crate::diagnostic::printable;
use crate::sys::Usage;
use crate::text::counted;

const HEADINGS: [&str; 8] =
    ["rank", "command", "verdict", "wall s", "cpu s", "peak MiB", "scenarios/s", "ratio"];

struct Spread {
    median: f64,
    min: f64,
    max: f64,
}

impl Spread {
    fn of(samples: &[Usage], measure: fn(&Usage) -> f64) -> Option<Self> {
        let mut values: Vec<_> = samples.iter().map(measure).collect();
        values.sort_by(f64::total_cmp);
        let (min, max) = (*values.first()?, *values.last()?);
        Some(Self { median: values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]), min, max })
    }
}

struct Row {
    file: String,
    command: String,
    verdict: &'static str,
    detail: String,
    rank: Option<usize>,
    scenarios: u64,
    runs: usize,
    wall_seconds: Option<Spread>,
    cpu_seconds: Option<Spread>,
    peak_memory_bytes: Option<u64>,
    scenarios_per_second: Option<f64>,
    /// Median wall time over that of the fastest right program.
    ratio: Option<f64>,
}

impl Row {
    fn new(case: &Case, result: RaceResult) -> Self {
        let samples = if result.attempt.verdict == Verdict::Accepted { &result.samples[..] } else { &[] };
        let wall_seconds = Spread::of(samples, |usage| usage.wall.as_secs_f64());
        Self {
            file: case.name.clone(),
            command: result.label,
            verdict: result.attempt.verdict.code(),
            detail: result.attempt.detail,
            rank: None,
            scenarios: case.scenarios,
            runs: samples.len(),
            scenarios_per_second: wall_seconds.as_ref().map(|wall| case.scenarios as f64 / wall.median),
            wall_seconds,
            cpu_seconds: Spread::of(samples, |usage| usage.cpu.as_secs_f64()),
            peak_memory_bytes: samples.iter().map(|usage| usage.peak_bytes).max(),
            ratio: None,
        }
    }

    fn wall(&self) -> f64 {
        self.wall_seconds.as_ref().map_or(f64::INFINITY, |wall| wall.median)
    }

    fn cells(&self) -> Vec<String> {
        let time = |spread: &Spread| format!("{:.4} ({:.4}-{:.4})", spread.median, spread.min, spread.max);
        let cells = [
            self.rank.map(|rank| rank.to_string()),
            Some(printable(&self.command)),
            Some(self.verdict.into()),
            self.wall_seconds.as_ref().map(time),
            self.cpu_seconds.as_ref().map(time),
            self.peak_memory_bytes.map(|bytes| format!("{:.1}", bytes as f64 / f64::from(1 << 20))),
            self.scenarios_per_second.map(|rate| format!("{rate:.0}")),
            self.ratio.map(|ratio| format!("{ratio:.2}")),
        ];
        cells.map(|cell| cell.unwrap_or("-".into())).into()
    }
}

#[derive(Default)]
pub(crate) struct Ranking(Vec<Row>);

impl Ranking {
    /// Adds the results on one input, and returns them as the terminal shows them.
    pub fn add(&mut self, case: &Case, results: Vec<RaceResult>) -> String {
        let mut rows: Vec<_> = results.into_iter().map(|result| Row::new(case, result)).collect();
        rows.sort_by(|a, b| a.wall().total_cmp(&b.wall()));
        let fastest = rows[0].wall();
        for (rank, row) in (1..).zip(&mut rows).filter(|(_, row)| row.wall().is_finite()) {
            (row.rank, row.ratio) = (Some(rank), Some(row.wall() / fastest));
        }
        let grid: Vec<_> =
            std::iter::once(HEADINGS.map(String::from).into()).chain(rows.iter().map(Row::cells)).collect();
        let mut text =
            format!("{}: {}\n{}", case.name, counted(case.scenarios as usize, "scenario"), aligned(&grid));
        for row in rows.iter().filter(|row| row.rank.is_none()) {
            text += &format!("{} {}: {}\n", row.verdict, printable(&row.command), row.detail);
        }
        self.0.extend(rows);
        text
    }

    pub fn all_are_right(&self) -> bool {
        self.0.iter().all(|row| row.rank.is_some())
    }
}

impl Export for Ranking {
    fn to_json(&self) -> String {
        let spread = |spread: &Option<Spread>| {
            spread.as_ref().map(|it| json!({ "median": it.median, "min": it.min, "max": it.max }))
        };
        let object = |row: &Row| {
            json!({
                "file": row.file, "command": row.command, "verdict": row.verdict, "detail": row.detail,
                "rank": row.rank, "scenarios": row.scenarios, "runs": row.runs,
                "wall_seconds": spread(&row.wall_seconds), "cpu_seconds": spread(&row.cpu_seconds),
                "peak_memory_bytes": row.peak_memory_bytes, "scenarios_per_second": row.scenarios_per_second,
                "ratio": row.ratio,
            })
        };
        json_document(&self.0.iter().map(object).collect::<Vec<_>>())
    }

    fn to_csv(&self) -> String {
        fn cell(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let headings = "file,command,verdict,detail,rank,scenarios,runs,wall_median,wall_min,wall_max,\
            cpu_median,cpu_min,cpu_max,peak_memory_bytes,scenarios_per_second,ratio";
        let spread = |spread: &Option<Spread>| {
            [0, 1, 2].map(|at| cell(spread.as_ref().map(|it| [it.median, it.min, it.max][at])))
        };
        let record = |row: &Row| {
            ([&*row.file, &row.command, row.verdict, &row.detail].map(csv_text).into_iter())
                .chain([cell(row.rank), row.scenarios.to_string(), row.runs.to_string()])
                .chain(spread(&row.wall_seconds))
                .chain(spread(&row.cpu_seconds))
                .chain([cell(row.peak_memory_bytes), cell(row.scenarios_per_second), cell(row.ratio)])
                .collect()
        };
        csv_document(headings, self.0.iter().map(record))
    }

    fn to_markdown(&self) -> String {
        let heading = ["file"].into_iter().chain(HEADINGS).map(String::from).collect();
        let rows = self.0.iter().map(|row| [vec![row.file.clone()], row.cells()].concat());
        markdown_table(&std::iter::once(heading).chain(rows).collect::<Vec<_>>())
    }
}
