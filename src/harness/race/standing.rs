//! One program's figures on one input of `compare`.

use serde::Serialize;
use serde_json::{Map, Value};

use super::measure::{Figures, Measure, Measures};
use super::rounds::{Race, RaceResult};
use super::statistics::{Ratio, Spread};
use crate::harness::run::case::Case;
use crate::harness::run::verdict::Verdict;
use crate::text::printable;

/// A program's result on one scenario that had a process of its own. The figures are medians over the rounds.
pub(super) struct Part {
    pub verdict: Verdict,
    pub figures: Figures,
}

impl Part {
    pub fn is_solved(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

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
    pub solved: u64,
    pub input_bytes: u64,
    input_digest: String,
    /// What the solved scenarios took in each round. A program that was wrong or crashed has none.
    samples: Vec<Figures>,
    /// The figure that ranks it, in each round. It is empty if that is missing.
    pub scores: Vec<f64>,
    par2_seconds: Option<f64>,
    /// Its score over that of the reference, or with none over that of the best program.
    pub ratio: Option<f64>,
    pub interval: Option<Ratio>,
    pub is_reference: bool,
    pub parts: Vec<Part>,
    /// Its wall seconds on an input that takes no search.
    start_up: Option<f64>,
    /// What its moves cost, and the optimum.
    costs: Option<(u64, u64)>,
}

/// One timed run.
#[derive(Serialize)]
struct Sample {
    wall_seconds: f64,
    cpu_seconds: f64,
    peak_memory_bytes: Option<u64>,
    counters: Map<String, Value>,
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
    input_digest: &'a str,
    solved: u64,
    par2_seconds: Option<f64>,
    counters: Map<String, Value>,
    samples: Vec<Sample>,
}

/// A count as a whole number, if it is one.
fn count_value(count: f64) -> Value {
    if count.fract() == 0.0 && count.abs() < 9e15 { (count as i64).into() } else { count.into() }
}

pub(super) fn spell_count(count: f64) -> String {
    count_value(count).to_string()
}

/// The counters by name, with `null` for one that is missing.
pub(super) fn named_counts(figures: &Figures, measures: &Measures) -> Map<String, Value> {
    let entry = |counter| {
        (measures.name(counter).into(), figures.get(counter).map_or(Value::Null, count_value))
    };
    measures.each_counter().map(entry).collect()
}

fn spread(samples: &[Figures], measure: Measure) -> Option<Spread> {
    Spread::of(samples.iter().map(|it| it.get(measure)).collect::<Option<Vec<_>>>()?.into_iter())
}

/// The median of each figure, and the greatest peak of memory.
fn typical(samples: &[Figures], measures: &Measures) -> Figures {
    let median = |measure| spread(samples, measure).map(|it| it.median);
    Figures {
        wall: median(Measure::Wall).unwrap_or_default(),
        cpu: median(Measure::Cpu).unwrap_or_default(),
        peak_bytes: samples.iter().filter_map(|it| it.peak_bytes).reduce(f64::max),
        counts: measures.each_counter().map(median).collect(),
    }
}

impl Standing {
    pub fn new(case: &Case, entrant: usize, result: &RaceResult, race: &Race) -> Self {
        let RaceResult { attempt, samples, .. } = result;
        let part = |index: usize| {
            let last = &attempt.parts[index];
            let is_timed =
                last.verdict == Verdict::Accepted && result.is_running() && !samples.is_empty();
            let runs = if is_timed { &samples[..] } else { std::slice::from_ref(attempt) };
            let figures: Vec<_> = runs
                .iter()
                .map(|run| Figures::new(&run.parts[index].usage, &run.parts[index].counts))
                .collect();
            Part { verdict: last.verdict, figures: typical(&figures, &race.measures) }
        };
        let parts: Vec<_> = (0..attempt.parts.len()).map(part).collect();
        let mut detail = attempt.detail.clone();
        if attempt.verdict.is_over_limit()
            && let Some(index) =
                parts.iter().position(|it| !it.is_solved() && !it.verdict.is_over_limit())
        {
            detail += &format!("; scenario {} is {}", index + 1, parts[index].verdict.code());
        }
        let par2 = Spread::of(result.scores(race.measures.clock(), race).into_iter());
        Self {
            file: case.name.clone(),
            name: result.name.clone(),
            command: result.command.clone(),
            entrant,
            verdict: attempt.verdict,
            detail,
            rank: None,
            scenarios: case.scenarios,
            solved: attempt.right,
            input_bytes: case.bytes,
            input_digest: case.digest.clone(),
            samples: result.figures(race),
            scores: result.scores(race.measures.ranking, race),
            par2_seconds: par2.filter(|_| !parts.is_empty()).map(|it| it.median),
            ratio: None,
            interval: None,
            is_reference: false,
            parts,
            start_up: result.start_up,
            costs: case
                .optimum()
                .filter(|_| attempt.verdict == Verdict::Accepted)
                .map(|optimum| (attempt.spending.cost, optimum)),
        }
    }

    pub fn has_figures(&self) -> bool {
        !self.samples.is_empty()
    }

    pub fn median_score(&self) -> Option<f64> {
        Spread::of(self.scores.iter().copied()).map(|it| it.median)
    }

    pub fn spread(&self, measure: Measure) -> Option<Spread> {
        spread(&self.samples, measure).filter(|_| self.solved > 0 || self.scenarios == 0)
    }

    pub fn peak_bytes(&self) -> Option<Spread> {
        Spread::of(self.samples.iter().filter_map(|it| it.peak_bytes))
    }

    fn scenarios_per_second(&self) -> Option<f64> {
        self.spread(Measure::Wall).map(|wall| self.solved as f64 / wall.median)
    }

    pub fn headings(measures: &Measures, is_per_scenario: bool) -> Vec<String> {
        let mut headings = vec!["rank", "program", "verdict"];
        if is_per_scenario {
            headings.extend(["solved", "PAR-2 s"]);
        }
        headings.extend(["wall s", "cpu s", "peak MiB", "scenarios/s"]);
        headings.extend(measures.counters.iter().map(String::as_str));
        headings.push("ratio");
        headings.into_iter().map(String::from).collect()
    }

    pub fn cells(&self, measures: &Measures, is_per_scenario: bool) -> Vec<String> {
        let time =
            |spread: Spread| format!("{:.4} ({:.4}-{:.4})", spread.median, spread.min, spread.max);
        let interval = self
            .interval
            .filter(|it| !it.is_exact())
            .map(|it| format!(" ({:.2}-{:.2})", it.low, it.high));
        let remark =
            if self.is_reference { " (reference)".into() } else { interval.unwrap_or_default() };
        let costs =
            self.costs.map(|(cost, optimum)| format!(" {optimum}/{cost}")).unwrap_or_default();
        let mut cells = vec![
            self.rank.map(|rank| rank.to_string()),
            Some(self.name.clone()),
            Some(format!("{}{costs}", self.verdict.code())),
        ];
        if is_per_scenario {
            cells.push(self.has_figures().then(|| format!("{}/{}", self.solved, self.scenarios)));
            cells.push(self.par2_seconds.map(|seconds| format!("{seconds:.4}")));
        }
        cells.extend([
            self.spread(Measure::Wall).map(time),
            self.spread(Measure::Cpu).map(time),
            self.peak_bytes().map(|bytes| format!("{:.1}", bytes.max / f64::from(1 << 20))),
            self.scenarios_per_second()
                .map(|rate| format!("{rate:.*}", if rate < 10.0 { 2 } else { 0 })),
        ]);
        cells.extend(
            measures
                .each_counter()
                .map(|counter| self.spread(counter).map(|it| spell_count(it.median))),
        );
        cells.push(self.ratio.map(|ratio| format!("{ratio:.2}{remark}")));
        cells.into_iter().map(|cell| cell.unwrap_or("-".into())).collect()
    }

    /// How it compares with the reference, in words.
    pub fn comparison(&self, measures: &Measures) -> Option<String> {
        let ratio = self.interval?;
        let (unit, better, worse) = if measures.ranks_by_time() {
            ("time", "faster", "slower")
        } else {
            (measures.name(measures.ranking), "lower", "higher")
        };
        let finding = if !ratio.is_within_noise() {
            format!("{} than the reference", if ratio.estimate < 1.0 { better } else { worse })
        } else if ratio.is_exact() {
            "equal to the reference".into()
        } else {
            "the difference from the reference is within the noise".into()
        };
        let [estimate, low, high] = [ratio.estimate, ratio.low, ratio.high]
            .map(|it| format!("{:+.1}%", 100.0 * (it - 1.0)));
        let certainty = if ratio.is_exact() {
            "the same in every run".into()
        } else {
            format!("95% interval: {low} to {high}")
        };
        Some(format!("{}: {finding}: {estimate} {unit} ({certainty})\n", printable(&self.name)))
    }

    /// A sentence, if starting its processes took most of its time.
    pub fn start_up_note(&self) -> Option<String> {
        let start_up = self.start_up?;
        let share = start_up * self.solved as f64 / self.spread(Measure::Wall)?.median;
        (share > 0.5).then(|| {
            format!(
                "note on {}: start-up, {:.1} ms a run, is {:.0}% of its time; a counter or one run for the whole input shows its search\n",
                printable(&self.name),
                1e3 * start_up,
                100.0 * share.min(1.0)
            )
        })
    }

    pub fn row(&self, measures: &Measures) -> Row<'_> {
        let sample = |it: &Figures| Sample {
            wall_seconds: it.wall,
            cpu_seconds: it.cpu,
            peak_memory_bytes: it.peak_bytes.map(|bytes| bytes as u64),
            counters: named_counts(it, measures),
        };
        Row {
            file: &self.file,
            command: &self.command,
            verdict: self.verdict,
            detail: &self.detail,
            rank: self.rank,
            scenarios: self.scenarios,
            runs: self.samples.len(),
            name: &self.name,
            samples: self.samples.iter().map(sample).collect(),
            wall_seconds: self.spread(Measure::Wall),
            cpu_seconds: self.spread(Measure::Cpu),
            peak_memory_bytes: self.peak_bytes().map(|it| it.max as u64),
            scenarios_per_second: self.scenarios_per_second(),
            ratio: self.ratio,
            ratio_low: self.interval.map(|it| it.low),
            ratio_high: self.interval.map(|it| it.high),
            within_noise: self.interval.map(Ratio::is_within_noise),
            is_reference: self.is_reference,
            input_bytes: self.input_bytes,
            input_digest: &self.input_digest,
            cost: self.costs.map(|it| it.0),
            optimum: self.costs.map(|it| it.1),
            solved: self.solved,
            par2_seconds: self.par2_seconds,
            counters: named_counts(&typical(&self.samples, measures), measures),
        }
    }
}
