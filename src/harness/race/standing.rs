//! One program's figures on one input of `compare`.

use serde::Serialize;

use super::rounds::{Clock, RaceResult};
use super::statistics::{Ratio, Spread};
use crate::harness::run::attempt::Attempt;
use crate::harness::run::case::Case;
use crate::harness::run::verdict::Verdict;
use crate::text::printable;

pub(super) const HEADINGS: [&str; 8] =
    ["rank", "program", "verdict", "wall s", "cpu s", "peak MiB", "scenarios/s", "ratio"];

pub(super) struct Standing {
    pub file: String,
    pub name: String,
    pub command: String,
    /// Its place among the commands, as they were given.
    pub entrant: usize,
    pub verdict: Verdict,
    pub detail: String,
    pub rank: Option<usize>,
    pub scenarios: u64,
    pub input_bytes: u64,
    /// The seconds of each round, by the clock that ranks. A program that is not AC has none.
    pub times: Vec<f64>,
    samples: Vec<Sample>,
    pub wall: Option<Spread>,
    pub cpu: Option<Spread>,
    pub peak_bytes: Option<Spread>,
    /// Its time over that of the reference, or with none over that of the fastest right program.
    pub ratio: Option<f64>,
    pub interval: Option<Ratio>,
    pub is_reference: bool,
    /// The verdict and the median wall seconds of each scenario, if each had a process.
    pub parts: Vec<(Verdict, f64)>,
    /// What its moves cost, and the optimum.
    costs: Option<(u64, u64)>,
}

/// One timed run.
#[derive(Serialize)]
struct Sample {
    wall_seconds: f64,
    cpu_seconds: f64,
    peak_memory_bytes: Option<u64>,
}

/// A standing as it is exported.
#[derive(Serialize)]
pub(super) struct Row<'a> {
    file: &'a str,
    command: &'a str,
    verdict: Verdict,
    detail: &'a str,
    rank: Option<usize>,
    scenarios: u64,
    runs: usize,
    wall_seconds: Option<Spread>,
    cpu_seconds: Option<Spread>,
    peak_memory_bytes: Option<u64>,
    scenarios_per_second: Option<f64>,
    ratio: Option<f64>,
    ratio_low: Option<f64>,
    ratio_high: Option<f64>,
    within_noise: Option<bool>,
    is_reference: bool,
    input_bytes: u64,
    pub cost: Option<u64>,
    optimum: Option<u64>,
    name: &'a str,
    samples: &'a [Sample],
}

impl Standing {
    pub fn new(case: &Case, entrant: usize, result: RaceResult, clock: Clock) -> Self {
        let RaceResult { name, command, attempt, samples } = result;
        let samples = if attempt.verdict == Verdict::Accepted { &samples[..] } else { &[] };
        let spread = |measure: &dyn Fn(&Attempt) -> f64| Spread::of(samples.iter().map(measure));
        let part = |(index, &(verdict, time)): (usize, &(Verdict, std::time::Duration))| {
            (
                verdict,
                spread(&|it| it.parts[index].1.as_secs_f64()).map_or(time.as_secs_f64(), |it| it.median),
            )
        };
        Self {
            file: case.name.clone(),
            name,
            command,
            entrant,
            verdict: attempt.verdict,
            rank: None,
            scenarios: case.scenarios,
            input_bytes: case.bytes,
            times: clock.times(samples),
            samples: samples
                .iter()
                .map(|Attempt { usage, .. }| Sample {
                    wall_seconds: usage.wall.as_secs_f64(),
                    cpu_seconds: usage.cpu.as_secs_f64(),
                    peak_memory_bytes: Some(usage.peak_bytes).filter(|&it| it > 0),
                })
                .collect(),
            wall: spread(&|it| it.usage.wall.as_secs_f64()),
            cpu: spread(&|it| it.usage.cpu.as_secs_f64()),
            peak_bytes: Spread::of(
                samples.iter().map(|it| it.usage.peak_bytes as f64).filter(|&it| it > 0.0),
            ),
            ratio: None,
            interval: None,
            is_reference: false,
            parts: attempt.parts.iter().enumerate().map(part).collect(),
            costs: case
                .optimum()
                .filter(|_| attempt.verdict == Verdict::Accepted)
                .map(|optimum| (attempt.spending.cost, optimum)),
            detail: attempt.detail,
        }
    }

    pub fn median_time(&self) -> f64 {
        Spread::of(self.times.iter().copied()).map_or(f64::INFINITY, |time| time.median)
    }

    fn scenarios_per_second(&self) -> Option<f64> {
        self.wall.map(|wall| self.scenarios as f64 / wall.median)
    }

    pub fn cells(&self) -> Vec<String> {
        let time = |spread: Spread| format!("{:.4} ({:.4}-{:.4})", spread.median, spread.min, spread.max);
        let interval = self.interval.map(|it| format!(" ({:.2}-{:.2})", it.low, it.high));
        let remark = if self.is_reference { " (reference)".into() } else { interval.unwrap_or_default() };
        let costs = self.costs.map(|(cost, optimum)| format!(" {optimum}/{cost}")).unwrap_or_default();
        let cells = [
            self.rank.map(|rank| rank.to_string()),
            Some(self.name.clone()),
            Some(format!("{}{costs}", self.verdict.code())),
            self.wall.map(time),
            self.cpu.map(time),
            self.peak_bytes.map(|bytes| format!("{:.1}", bytes.max / f64::from(1 << 20))),
            self.scenarios_per_second().map(|rate| format!("{rate:.*}", if rate < 10.0 { 2 } else { 0 })),
            self.ratio.map(|ratio| format!("{ratio:.2}{remark}")),
        ];
        cells.map(|cell| cell.unwrap_or("-".into())).into()
    }

    /// How it compares with the reference, in words.
    pub fn comparison(&self) -> Option<String> {
        let Ratio { estimate, low, high } = self.interval?;
        let percent = |ratio: f64| format!("{:+.1}%", 100.0 * (ratio - 1.0));
        let finding = match self.interval?.is_within_noise() {
            true => "the difference from the reference is within the noise",
            false if estimate < 1.0 => "faster than the reference",
            false => "slower than the reference",
        };
        let command = printable(&self.name);
        let [estimate, low, high] = [estimate, low, high].map(percent);
        Some(format!("{command}: {finding}: {estimate} time (95% interval: {low} to {high})\n"))
    }

    pub fn row(&self) -> Row<'_> {
        Row {
            file: &self.file,
            command: &self.command,
            verdict: self.verdict,
            detail: &self.detail,
            rank: self.rank,
            scenarios: self.scenarios,
            runs: self.times.len(),
            name: &self.name,
            samples: &self.samples,
            wall_seconds: self.wall,
            cpu_seconds: self.cpu,
            peak_memory_bytes: self.peak_bytes.map(|it| it.max as u64),
            scenarios_per_second: self.scenarios_per_second(),
            ratio: self.ratio,
            ratio_low: self.interval.map(|it| it.low),
            ratio_high: self.interval.map(|it| it.high),
            within_noise: self.interval.map(Ratio::is_within_noise),
            is_reference: self.is_reference,
            input_bytes: self.input_bytes,
            cost: self.costs.map(|it| it.0),
            optimum: self.costs.map(|it| it.1),
        }
    }
}
