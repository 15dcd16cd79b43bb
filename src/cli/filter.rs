//! `throughway filter`

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use ahash::AHashSet;

use super::board_files::{check_csv_name, number_in_name};
use super::console::say;
use super::exit::{ERROR, Outcome, SUCCESS};
use super::inputs::Inputs;
use super::options::{BOARDS, Measures, one_of, size_range};
use super::output::{Folder, Output, Outputs};
use crate::api::{Describe, Options, Registered, with_puzzle};
use crate::error::Error;
use crate::puzzle::Puzzle;
use crate::traffic::formats::table::board_file_name;
use crate::traffic::options::{BoardOptions, Format};
use crate::traffic::puzzle::Traffic;

/// Text is written in pieces of about this size.
const PIECE: usize = 64 << 10;

#[derive(clap::Args)]
#[command(after_help = "\
A scenario must meet every condition. With none, filter writes the whole input as clean text.

Examples:
  throughway filter boards.in --moves 20..40 --distinct --sort -o deep.in
  throughway filter boards.in --scenario 3,10..12
  throughway filter rooms.in --costliest 5
  throughway filter Rushhour9x9_4.csv --to exit-grid")]
pub(super) struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Write to FILE, replacing it only when the run completes
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write each board to a file of its own in DIR, with its size in the name
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
    /// Replace the files that an earlier run left in DIR
    #[arg(long, requires = "out_dir")]
    force: bool,
    /// The format to write; all but judge are for boards
    #[arg(long, value_name = "FORMAT", default_value = "judge", value_parser = one_of(Format::ALL, Format::name), help_heading = BOARDS)]
    to: Format,
    /// Scenarios by their number in each file: K or LOW..HIGH, parted by commas
    #[arg(long, value_name = "RANGES", value_delimiter = ',', value_parser = size_range)]
    scenario: Vec<RangeInclusive<usize>>,
    #[command(flatten)]
    measures: Measures,
    /// Drop a scenario that is like an earlier one, even under other letters or in another order
    #[arg(long)]
    distinct: bool,
    /// Only boards whose cost falls if any other vehicle, or any wall, is taken off
    #[arg(long, conflicts_with = "unsolvable", help_heading = BOARDS)]
    minimal: bool,
    /// Order by depth, the shallowest first and the unsolvable last
    #[arg(long)]
    sort: bool,
    /// Keep the N that take throughway the most work, in their order
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    costliest: Option<u64>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let mut outputs = Outputs::beside(&self.inputs.files);
        let is_ours = |name: &str| number_in_name(name).is_some();
        let mut kept = Kept {
            arguments: &self,
            output: outputs.open(self.output.as_deref())?,
            folder: self
                .out_dir
                .as_ref()
                .map(|path| outputs.folder(path, self.force, 1, &is_ours))
                .transpose()?,
            pending: Vec::new(),
            count: 0,
            has_warned: false,
        };
        let traffic =
            BoardOptions { format: Some(self.to), is_minimal: self.minimal, ..BoardOptions::default() };
        let task = Describe {
            conditions: self.measures.request().with_options(Options { traffic, ..Options::default() }),
            text: true,
            identity: self.distinct,
            depth: self.sort,
            cost: self.costliest.is_some(),
            fleet: false,
        };
        let last_wanted = self.scenario.iter().map(|range| *range.end() as u64).max().unwrap_or(u64::MAX);
        let mut seen = AHashSet::new();
        let mut held = BinaryHeap::new();
        let mut place = 0u64;
        let (puzzle, summary) = self.inputs.describe(&task, last_wanted, &mut |name, number, facts| {
            let is_chosen = self.scenario.is_empty()
                || self.scenario.iter().any(|range| range.contains(&(number as usize)));
            if !is_chosen || self.distinct && !seen.insert(facts.identity) {
                return Ok(());
            }
            let unwritable =
                |reason| Error::Invalid(format!("{name}: cannot write scenario {number}: {reason}"));
            let text = facts.text.map_err(unwritable)?;
            if !self.sort && self.costliest.is_none() {
                return kept.write(text, facts.grid_size);
            }
            place += 1;
            let depth = if self.sort { facts.depth.unwrap_or(usize::MAX) } else { 0 };
            // The cheapest is on top, and among equals the latest.
            held.push((Reverse(facts.cost), place, depth, text, facts.grid_size));
            if self.costliest.is_some_and(|count| place > count) {
                held.pop();
            }
            Ok(())
        })?;
        let mut held = held.into_vec();
        held.sort_unstable_by_key(|&(_, place, depth, ..)| (depth, place));
        held.into_iter().try_for_each(|(.., text, size)| kept.write(text, size))?;
        if kept.count == 0 {
            say("warning: no scenario meets the conditions");
        }
        if let Some(folder) = &mut kept.folder {
            folder.clear()?;
        } else {
            kept.pending
                .extend(with_puzzle!(puzzle, P => P::terminator(P::options(&task.conditions.options))));
        }
        kept.output.write(&kept.pending)?;
        kept.output.commit(true)?;
        Ok(if summary.failed() > 0 { ERROR } else { SUCCESS })
    }
}

/// Where the scenarios that meet the conditions go.
struct Kept<'a> {
    arguments: &'a Arguments,
    output: Output,
    folder: Option<Folder>,
    pending: Vec<u8>,
    count: u64,
    has_warned: bool,
}

impl Kept<'_> {
    fn write(&mut self, mut text: Vec<u8>, size: Option<(usize, usize)>) -> Result<(), Error> {
        let Arguments { to, output, .. } = self.arguments;
        self.count += 1;
        if let Some(folder) = &mut self.folder {
            let size = size.ok_or(Error::Invalid("--out-dir applies only to traffic".into()))?;
            text.extend(Traffic::terminator(&BoardOptions { format: Some(*to), ..BoardOptions::default() }));
            return folder.write(&board_file_name(size, &self.count.to_string(), *to), &text);
        }
        if let Some(size) = size.filter(|_| *to == Format::Csv) {
            check_csv_name(size, output.as_deref(), &mut self.has_warned)?;
        }
        self.pending.extend(text);
        if self.pending.len() >= PIECE {
            self.output.write(&std::mem::take(&mut self.pending))
        } else {
            Ok(())
        }
    }
}
