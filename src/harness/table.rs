//! The results of races, for the terminal and as JSON, CSV and Markdown.

use serde::Serialize;

use super::program::Verdict;
use super::race::{Heat, Lane};
use crate::diagnostic::push_escaped;
use crate::sys::Usage;
use crate::text::counted;

/// The version of the exported fields. Fields may be added under it, but none changes or goes.
const FORMAT: u32 = 1;

const HEADINGS: [&str; 8] =
    ["rank", "command", "verdict", "wall s", "cpu s", "peak MiB", "scenarios/s", "ratio"];

#[derive(Serialize)]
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

#[derive(Serialize)]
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
    fn new(heat: &Heat, lane: &Lane) -> Self {
        let samples = if lane.verdict == Verdict::Accepted { &lane.samples[..] } else { &[] };
        let wall_seconds = Spread::of(samples, |usage| usage.wall.as_secs_f64());
        Self {
            file: heat.file.clone(),
            command: lane.label.clone(),
            verdict: lane.verdict.code(),
            detail: lane.detail.clone(),
            rank: None,
            scenarios: heat.scenarios,
            runs: samples.len(),
            scenarios_per_second: wall_seconds.as_ref().map(|wall| heat.scenarios as f64 / wall.median),
            wall_seconds,
            cpu_seconds: Spread::of(samples, |usage| usage.cpu.as_secs_f64()),
            peak_memory_bytes: samples.iter().map(|usage| usage.peak_bytes).max(),
            ratio: None,
        }
    }

    fn wall(&self) -> f64 {
        self.wall_seconds.as_ref().map_or(f64::INFINITY, |wall| wall.median)
    }

    fn cells(&self) -> [String; HEADINGS.len()] {
        let time = |spread: &Spread| format!("{:.4} ({:.4}-{:.4})", spread.median, spread.min, spread.max);
        [
            self.rank.map(|rank| rank.to_string()),
            Some(printable(&self.command)),
            Some(self.verdict.into()),
            self.wall_seconds.as_ref().map(time),
            self.cpu_seconds.as_ref().map(time),
            self.peak_memory_bytes.map(|bytes| format!("{:.1}", bytes as f64 / f64::from(1 << 20))),
            self.scenarios_per_second.map(|rate| format!("{rate:.0}")),
            self.ratio.map(|ratio| format!("{ratio:.2}")),
        ]
        .map(|cell| cell.unwrap_or("-".into()))
    }
}

fn printable(text: &str) -> String {
    let mut printable = String::new();
    push_escaped(&mut printable, text.as_bytes(), usize::MAX);
    printable
}

/// Keeps Markdown from reading anything into a text.
fn inert_in_markdown(text: &str) -> String {
    let escape = |character: char| {
        "\\`*_[]<>|&~$!#@:".contains(character).then_some('\\').into_iter().chain([character])
    };
    text.chars().flat_map(escape).collect()
}

/// Keeps a spreadsheet from running a text as a formula.
fn inert_in_spreadsheets(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// The rows of each input, fastest first.
#[derive(Default)]
pub(crate) struct Table(Vec<Vec<Row>>);

impl Table {
    /// Adds a heat, and returns its rows as the terminal shows them.
    pub fn add(&mut self, heat: &Heat) -> String {
        let mut rows: Vec<_> = heat.lanes.iter().map(|lane| Row::new(heat, lane)).collect();
        rows.sort_by(|a, b| a.wall().total_cmp(&b.wall()));
        let fastest = rows[0].wall();
        for (rank, row) in (1..).zip(&mut rows).filter(|(_, row)| row.wall().is_finite()) {
            (row.rank, row.ratio) = (Some(rank), Some(row.wall() / fastest));
        }

        let grid: Vec<_> =
            std::iter::once(HEADINGS.map(String::from)).chain(rows.iter().map(Row::cells)).collect();
        let width = |column: usize| grid.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
        let mut text = format!("{}: {}\n", heat.file, counted(heat.scenarios as usize, "scenario"));
        for cells in &grid {
            let padded: Vec<_> =
                cells.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column))).collect();
            text = text + padded.join("  ").trim_end() + "\n";
        }
        for row in rows.iter().filter(|row| row.rank.is_none()) {
            text += &format!("{} {}: {}\n", row.verdict, printable(&row.command), row.detail);
        }
        self.0.push(rows);
        text
    }

    pub fn all_are_right(&self) -> bool {
        self.0.iter().flatten().all(|row| row.rank.is_some())
    }

    pub fn to_json(&self) -> String {
        format!(
            "{:#}\n",
            serde_json::json!({ "format": FORMAT, "results": self.0.iter().flatten().collect::<Vec<_>>() })
        )
    }

    pub fn to_csv(&self) -> String {
        fn cell(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let headings = "file,command,verdict,detail,rank,scenarios,runs,wall_median,wall_min,wall_max,\
            cpu_median,cpu_min,cpu_max,peak_memory_bytes,scenarios_per_second,ratio\n";
        let mut writer = csv::Writer::from_writer(headings.as_bytes().to_vec());
        for row in self.0.iter().flatten() {
            let spread = |spread: &Option<Spread>| {
                [0, 1, 2].map(|at| cell(spread.as_ref().map(|it| [it.median, it.min, it.max][at])))
            };
            let record =
                ([&*row.file, &row.command, row.verdict, &row.detail].map(inert_in_spreadsheets).into_iter())
                    .chain([cell(row.rank), row.scenarios.to_string(), row.runs.to_string()])
                    .chain(spread(&row.wall_seconds))
                    .chain(spread(&row.cpu_seconds))
                    .chain([cell(row.peak_memory_bytes), cell(row.scenarios_per_second), cell(row.ratio)]);
            writer.write_record(record).expect("rows of one length, written to memory");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    pub fn to_markdown(&self) -> String {
        let mut text =
            format!("| file | {} |\n|{}\n", HEADINGS.join(" | "), "---|".repeat(HEADINGS.len() + 1));
        for row in self.0.iter().flatten() {
            let cells = row.cells().map(|cell| inert_in_markdown(&cell));
            text += &format!("| {} | {} |\n", inert_in_markdown(&row.file), cells.join(" | "));
        }
        text
    }
}
