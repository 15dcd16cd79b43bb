//! `throughway census`

use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use super::console::{Console, say};
use super::exit::{Outcome, SUCCESS};
use super::options::{Threads, size_range};
use super::output::Outputs;
use crate::api::Shard;
use crate::parallel::{JOBS_PER_THREAD, map_in_order};
use crate::puzzle::{Measure, Size};
use crate::text::counted;
use crate::traffic::census::findings::{Cluster, Findings, Records};
use crate::traffic::census::fleets::ROW_FLEETS;
use crate::traffic::census::survey::{Scope, survey};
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
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=6))]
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
        let thresholds = Default::default();
        let mut records = Findings::default().records;
        let mut write = |found: Findings| {
            records.iter_mut().zip(&found.records).for_each(|(all, part)| all.absorb(part));
            console.step();
            console.clear_for(|| output.write(&lines(&found.minimal)))?;
            other_deep.iter_mut().try_for_each(|file| file.write(&lines(&found.other_deep)))
        };
        // Parts differ a lot in cost, so many wait behind a slow one.
        let failure = map_in_order(
            solver.shared_pool(),
            8 * JOBS_PER_THREAD,
            parts,
            move |part| survey(&scope, part, &thresholds),
            |found| write(found).map_or_else(ControlFlow::Break, ControlFlow::Continue),
        );
        console.close();
        failure?.map_or(Ok(()), Err)?;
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
    for (vehicles, it) in records.iter().enumerate().filter(|(_, it)| it.positions > 0) {
        text +=
            &format!("{}: {}\n", counted(vehicles, "vehicle"), totals(it.positions, it.minimal));
        for (name, record) in [
            ("deepest", it.deepest),
            ("largest solvable", it.largest_solvable),
            ("largest trapped", it.largest_trapped),
        ] {
            text.extend(record.map(|cluster| {
                format!("  {name:17} {}", String::from_utf8_lossy(&lines(&[cluster])))
            }));
        }
    }
    text + "in all: "
        + &totals(
            records.iter().map(|it| it.positions).sum(),
            records.iter().map(|it| it.minimal).sum(),
        )
}
