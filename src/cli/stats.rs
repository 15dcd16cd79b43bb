//! `throughway stats`

use std::collections::BTreeMap;
use std::hash::Hash;

use ahash::AHashSet;
use serde_json::json;

use super::exit::{ERROR, Outcome, SUCCESS};
use super::inputs::Inputs;
use super::output::print;
use crate::api::{Describe, Registered, with_puzzle};
use crate::puzzle::{Likeness, Measure, Select};

/// A histogram with more values than this groups them.
const MAX_BARS: usize = 60;
const BAR_WIDTH: u64 = 40;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum ReportFormat {
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway stats boards.in
  throughway stats --format json tests/*.in")]
pub(super) struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// How to write the figures
    #[arg(long, default_value = "text")]
    format: ReportFormat,
}

/// How many scenarios have each value.
type Histogram = BTreeMap<usize, u64>;

/// Counts different values. They enter the set in bursts, so that the cache misses of a large set
/// overlap.
#[derive(Default)]
struct Distinct<T> {
    set: AHashSet<T>,
    waiting: Vec<T>,
}

impl<T: Eq + Hash> Distinct<T> {
    fn insert(&mut self, value: T) {
        self.waiting.push(value);
        if self.waiting.len() == 1024 {
            self.set.extend(self.waiting.drain(..));
        }
    }

    fn count(mut self) -> u64 {
        self.set.extend(self.waiting);
        self.set.len() as u64
    }
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let mut seen = Distinct::default();
        let mut depths = Histogram::new();
        let mut sizes = Histogram::new();
        let task = Describe {
            identity: Some(Likeness::Same),
            depth: true,
            fleet: true,
            ..Describe::default()
        };
        let mut fleets = Distinct::default();
        let (puzzle, summary) = self.inputs.describe(
            self.inputs.open_first(u64::MAX)?,
            &task,
            &mut |_, _, facts| {
                seen.insert(facts.identity);
                if let Some(fleet) = facts.fleet {
                    fleets.insert(fleet);
                }
                *sizes.entry(facts.size).or_default() += 1;
                if let Some(depth) = facts.depth {
                    *depths.entry(depth).or_default() += 1;
                }
                Ok(())
            },
        )?;
        let total: u64 = sizes.values().sum();
        let solvable: u64 = depths.values().sum();
        let distinct = seen.count();
        let mut counts = vec![
            ("scenarios", total),
            ("solvable", solvable),
            ("unsolvable", total - solvable),
            ("distinct", distinct),
            ("duplicates", total - distinct),
        ];
        if let count @ 1.. = fleets.count() {
            counts.push(("fleets", count));
        }
        let options = self.inputs.recognition.reading().options;
        let depth = with_puzzle!(puzzle, P => P::depth_name(P::options(&options)));
        let size = with_puzzle!(puzzle, P => P::MAIN_SIZE.name());
        let text = if self.format == ReportFormat::Json {
            let entries = |histogram: &Histogram| {
                histogram
                    .iter()
                    .map(|(value, count)| json!({ "value": value, "count": count }))
                    .collect::<Vec<_>>()
            };
            let mut report = json!({
                "format": 1,
                "puzzle": puzzle.name(),
                "depth": { "measure": depth, "histogram": entries(&depths) },
                "size": { "measure": size, "histogram": entries(&sizes) },
            });
            counts.into_iter().for_each(|(name, count)| report[name] = count.into());
            report.sort_all_objects();
            format!("{report}\n")
        } else {
            let lines = counts
                .iter()
                .map(|(name, count)| format!("{name:<12}{count}\n"))
                .collect::<String>();
            format!(
                "puzzle      {}\n{lines}{}{}",
                puzzle.name(),
                bars(depth, &depths),
                bars(size, &sizes)
            )
        };
        print(&text)?;
        Ok(if summary.failed() > 0 { ERROR } else { SUCCESS })
    }
}

fn bars(title: &str, histogram: &Histogram) -> String {
    let Some((&highest, _)) = histogram.last_key_value() else { return String::new() };
    let step = if histogram.len() <= MAX_BARS {
        1
    } else {
        10usize.pow((highest / MAX_BARS).max(1).ilog10() + 1)
    };
    let mut groups = Histogram::new();
    histogram
        .iter()
        .for_each(|(value, count)| *groups.entry(value / step * step).or_default() += count);
    let label =
        |low: usize| if step == 1 { low.to_string() } else { format!("{low}..{}", low + step - 1) };
    let most = groups.values().copied().max().unwrap_or(1);
    let width = label(highest).len().max(title.len());
    let digits = most.to_string().len().max(5);
    let line = |(&low, &count): (&usize, &u64)| {
        format!(
            "{:>width$}  {count:>digits$}  {}\n",
            label(low),
            "#".repeat((count * BAR_WIDTH).div_ceil(most) as usize)
        )
    };
    format!(
        "\n{title:>width$}  {:>digits$}\n{}",
        "count",
        groups.iter().map(line).collect::<String>()
    )
}
