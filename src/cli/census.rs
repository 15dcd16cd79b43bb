//! `throughway census`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::console::{Console, say};
use super::exit::{Outcome, SUCCESS};
use super::options::{Threads, size_range};
use super::output::Outputs;
use crate::api::Shard;

use crate::puzzle::{Measure, Size};
use crate::text::counted;
use crate::traffic::census::findings::{Cluster, Records};
use crate::traffic::census::fleets::ROW_FLEETS;
use crate::traffic::census::survey::Scope;
use crate::traffic::generate::request::SIZES_OF_SIX;
use crate::traffic::puzzle::Traffic;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway census --vehicles 1..7 -o small.txt
  throughway census --shard 3/16 -o part-3.txt")]
pub(super) struct Arguments {
    /// Vehicles on a board, with the own car: N or LOW..HIGH
    #[arg(long, value_name = "RANGE", value_parser = size_range, default_value = "1..18")]
    vehicles: RangeInclusive<usize>,
    /// The own car's row, from the top
    #[arg(
        long,
        value_name = "N",
        default_value_t = 3,
        value_parser = clap::value_parser!(u8).range(1..=6)
    )]
    row: u8,
    /// Write the puzzles to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the clusters of 20 moves or more that are not minimal to FILE
    #[arg(long, value_name = "FILE")]
    other_deep: Option<PathBuf>,
    /// Cover only part I of N; the parts' puzzles, concatenated, are the whole
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// Show no progress bar and no records
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        Traffic::check_sizes(&[(Size::Vehicles, self.vehicles.clone())], SIZES_OF_SIX)?;
        let solver = self.threads.solver();
        let mut outputs = Outputs::beside(None::<PathBuf>).compressing_with(&solver);
        let mut output = outputs.open(self.output.as_deref())?;
        let mut other_deep = outputs.open_optional(self.other_deep.as_deref())?;
        let parts = self.shard.unwrap_or(Shard::WHOLE).of(ROW_FLEETS);
        let console = if self.quiet {
            Console::default()
        } else {
            Console::with_steps(parts.end - parts.start)
        };

        let scope = Scope { own_row: usize::from(self.row) - 1, vehicles: self.vehicles };
        let records = solver.census(scope, parts, &mut |found| {
            console.step();
            console.clear_for(|| output.write(&lines(&found.minimal)))?;
            match &mut other_deep {
                Some(file) => file.write(&lines(&found.other_deep)),
                None => Ok(()),
            }
        });
        console.close();
        let records = records?;
        std::iter::once(output).chain(other_deep).try_for_each(|output| output.commit(true))?;
        if !self.quiet {
            say(describe(&records).trim_end());
        }
        Ok(SUCCESS)
    }
}

fn lines(clusters: &[Cluster]) -> Vec<u8> {
    let mut text = Vec::new();
    clusters.iter().for_each(|cluster| cluster.write(&mut text));
    text
}

fn describe(records: &[Records]) -> String {
    let totals = |positions: u64, minimal: u64| {
        format!(
            "{}, {}",
            counted(positions as usize, "position"),
            counted(minimal as usize, "minimal puzzle")
        )
    };
    let mut text = String::new();
    for (vehicles, found) in records.iter().enumerate().filter(|(_, found)| found.positions > 0) {
        text += &format!(
            "{}: {}\n",
            counted(vehicles, "vehicle"),
            totals(found.positions, found.minimal)
        );
        let named = [
            ("deepest", found.deepest),
            ("largest solvable", found.largest_solvable),
            ("largest trapped", found.largest_trapped),
        ];
        for (name, record) in named {
            if let Some(cluster) = record {
                text += &format!("  {name:17} {}", String::from_utf8_lossy(&lines(&[cluster])));
            }
        }
    }
    let positions = records.iter().map(|found| found.positions).sum();
    let minimal = records.iter().map(|found| found.minimal).sum();
    format!("{text}in all: {}", totals(positions, minimal))
}
