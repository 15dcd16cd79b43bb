//! `throughway filter`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use ahash::AHashMap;

use super::console::say;
use super::exit::{ERROR, Outcome, SUCCESS};
use super::folder::{Folder, names_in};
use super::inputs::Inputs;
use super::numbered_files::{check_csv_name, digits_in_name, unbroken_series};
use super::options::{BOARDS, Measures, one_of, size_range};
use super::output::{Output, Outputs};
use crate::api::{Chosen, Describe, Options, Registered, Selector, with_puzzle};
use crate::error::Error;
use crate::puzzle::{Puzzle, Request};
use crate::traffic::formats::table::{board_file_name, size_in_name};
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
    /// The format to write [default: judge, or the first input's own if judge text cannot hold its
    /// boards]
    #[arg(
        long,
        value_name = "FORMAT",
        value_parser = one_of(Format::ALL, Format::name),
        help_heading = BOARDS
    )]
    to: Option<Format>,
    /// Scenarios by their number in each file: K or LOW..HIGH, parted by commas
    #[arg(long, value_name = "RANGES", value_delimiter = ',', value_parser = size_range)]
    scenario: Vec<RangeInclusive<usize>>,
    #[command(flatten)]
    measures: Measures,
    /// Drop a scenario that is like an earlier one, even under other letters or in another order
    #[arg(long)]
    distinct: bool,
    /// Drop a scenario of the same group as an earlier one, such as a board of the same fleet
    #[arg(long)]
    one_per_group: bool,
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
        let drops_repeats = self.distinct || self.one_per_group;
        let mut selector = Selector::new(&self.scenario, drops_repeats, self.sort, self.costliest);
        let opened = self.inputs.open_first(selector.last_wanted())?;
        let (format, opened) = match self.to {
            Some(format) => (format, opened),
            None => self.inputs.plainest_format(opened)?,
        };
        let mut outputs = Outputs::beside(&self.inputs.files).compressing_with(&opened.solver);
        let mut kept = Kept {
            format,
            path: self.output.as_deref(),
            output: outputs.open(self.output.as_deref())?,
            folder: self
                .out_dir
                .as_deref()
                .map(|path| self.claim_folder(outputs, path, format))
                .transpose()?,
            pending: Vec::new(),
            count: 0,
            has_warned: false,
        };
        let task = self.task(format);
        let (puzzle, summary) =
            self.inputs.describe(opened, &task, &mut |name, number, facts| match selector
                .offer(number, facts)
            {
                Ok(Some(chosen)) => kept.write(chosen),
                Ok(None) => Ok(()),
                Err(reason) => {
                    Err(Error::Invalid(format!("{name}: cannot write scenario {number}: {reason}")))
                }
            })?;
        for chosen in selector.finish() {
            kept.write(chosen)?;
        }
        if kept.count == 0 {
            say("warning: no scenario meets the conditions");
        }
        if let Some(folder) = kept.folder {
            folder.commit()?;
        } else {
            kept.pending.extend(
                with_puzzle!(puzzle, P => P::terminator(P::options(&task.conditions.options))),
            );
        }
        kept.output.write(&kept.pending)?;
        kept.output.commit(true)?;
        Ok(if summary.failed() > 0 { ERROR } else { SUCCESS })
    }

    /// What must be found out about each scenario.
    fn task(&self, format: Format) -> Describe<Options> {
        let traffic = BoardOptions {
            format: Some(format),
            is_minimal: self.minimal,
            ..BoardOptions::default()
        };
        let repeats = Request::<()> {
            is_distinct: self.distinct,
            is_one_per_group: self.one_per_group,
            ..Request::default()
        };
        Describe {
            conditions: self
                .measures
                .request()
                .with_options(Options { traffic, ..Options::default() }),
            text: true,
            identity: repeats.likeness(),
            depth: self.sort,
            cost: self.costliest.is_some(),
            fleet: false,
        }
    }

    /// An earlier run's files are in this run's format, and may have any sizes.
    fn claim_folder(&self, outputs: Outputs, path: &Path, format: Format) -> Result<Folder, Error> {
        let listing = names_in(path, 1)?;
        let mut by_number = AHashMap::<_, Vec<String>>::new();
        for name in &listing {
            if let Some((size, digits)) = size_in_name(name).zip(digits_in_name(name))
                && board_file_name(size, digits, format) == *name
            {
                by_number.entry(digits).or_default().push(name.clone());
            }
        }
        let earlier = unbroken_series(&listing, |digits| by_number.get(digits).cloned());
        Folder::claim(outputs, path, self.force, &earlier)
    }
}

/// Where the scenarios that meet the conditions go.
struct Kept<'a> {
    format: Format,
    path: Option<&'a Path>,
    output: Output,
    folder: Option<Folder>,
    pending: Vec<u8>,
    count: u64,
    has_warned: bool,
}

impl Kept<'_> {
    fn write(&mut self, chosen: Chosen) -> Result<(), Error> {
        let Chosen { mut text, grid_size: size } = chosen;
        self.count += 1;
        if let Some(folder) = &mut self.folder {
            let size = size.ok_or(Error::Invalid("--out-dir applies only to traffic".into()))?;
            text.extend(Traffic::terminator(&BoardOptions {
                format: Some(self.format),
                ..BoardOptions::default()
            }));
            return folder
                .write(&board_file_name(size, &self.count.to_string(), self.format), &text);
        }
        if self.format == Format::Csv
            && let Some(size) = size
        {
            check_csv_name(size, self.path, &mut self.has_warned)?;
        }
        self.pending.extend(text);
        if self.pending.len() >= PIECE {
            self.output.write(&std::mem::take(&mut self.pending))
        } else {
            Ok(())
        }
    }
}
