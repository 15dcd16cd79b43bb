//! `throughway filter`

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use ahash::AHashSet;

use super::console::say;
use super::exit::{ERROR, Outcome, SUCCESS};
use super::inputs::Inputs;
use super::options::{Measures, one_of, size_range};
use super::output::{Output, refuse_overwriting};
use crate::error::Error;
use crate::puzzle::WriteText;
use crate::registry::{Options, Registered, with_puzzle};
use crate::tasks::Describe;
use crate::traffic::options::{BoardOptions, Format};

/// Text is written in pieces of about this size.
const PIECE: usize = 64 << 10;

#[derive(clap::Args)]
#[command(after_help = "\
A scenario must meet every condition. With none, filter writes the whole input as clean text.

Examples:
  throughway filter boards.in --moves 20..40 --distinct -o deep.in
  throughway filter boards.in --scenario 3,10..12
  throughway filter rooms.in --costliest 5
  throughway filter Rushhour9x9_4.csv --to exit-grid")]
pub(super) struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Write to FILE, replacing it only when the run completes
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format to write; all but judge are for boards
    #[arg(long, value_name = "FORMAT", default_value = "judge", value_parser = one_of(Format::ALL, Format::name))]
    to: Format,
    /// Scenarios by their number in each file: K or LOW..HIGH, parted by commas
    #[arg(long, value_name = "RANGES", value_delimiter = ',', value_parser = size_range)]
    scenario: Vec<RangeInclusive<usize>>,
    #[command(flatten)]
    measures: Measures,
    /// Drop a scenario that is like an earlier one, even under other letters or in another order
    #[arg(long)]
    distinct: bool,
    /// Keep the N that take throughway the most work, in their order
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    costliest: Option<u64>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        refuse_overwriting(
            self.inputs.files.iter().map(PathBuf::as_path),
            [self.output.as_deref().unwrap_or(Path::new("-"))],
        )?;
        let mut output = Output::open(self.output.as_deref())?;
        let traffic = BoardOptions { format: Some(self.to), ..BoardOptions::default() };
        let task = Describe {
            conditions: self.measures.request().with_options(Options { traffic, ..Options::default() }),
            text: true,
            identity: self.distinct,
            depth: false,
            cost: self.costliest.is_some(),
        };
        let last_wanted = self.scenario.iter().map(|range| *range.end() as u64).max().unwrap_or(u64::MAX);
        let (mut pending, mut seen, mut costliest, mut kept) =
            (Vec::new(), AHashSet::new(), BinaryHeap::new(), 0u64);
        let (puzzle, summary) = self.inputs.describe(&task, last_wanted, &mut |name, number, facts| {
            let is_chosen = self.scenario.is_empty()
                || self.scenario.iter().any(|range| range.contains(&(number as usize)));
            if !is_chosen || self.distinct && !seen.insert(facts.identity) {
                return Ok(());
            }
            let unwritable =
                |reason| Error::Invalid(format!("{name}: cannot write scenario {number}: {reason}"));
            let text = facts.text.map_err(unwritable)?;
            kept += 1;
            if let Some(count) = self.costliest {
                // The cheapest is on top, and among equals the latest.
                costliest.push((Reverse(facts.cost), kept, text));
                if kept > count {
                    costliest.pop();
                }
                return Ok(());
            }
            pending.extend(text);
            if pending.len() >= PIECE { output.write(&std::mem::take(&mut pending)) } else { Ok(()) }
        })?;
        let mut costliest = costliest.into_vec();
        costliest.sort_unstable_by_key(|&(_, place, _)| place);
        pending.extend(costliest.into_iter().flat_map(|(_, _, text)| text));
        if kept == 0 {
            say("warning: no scenario meets the conditions");
        }
        pending.extend(with_puzzle!(puzzle, P => P::terminator(P::options(&task.conditions.options))));
        output.write(&pending)?;
        output.commit(true)?;
        Ok(if summary.failed() > 0 { ERROR } else { SUCCESS })
    }
}
