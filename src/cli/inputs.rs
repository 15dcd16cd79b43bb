//! The inputs of `filter` and `stats`: files of one puzzle, read in order.

use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::time::Duration;

use super::console::Console;
use super::options::{Recognition, Threads, duration, open, refuse_rereading};
use crate::api::{Detected, Options, PuzzleKind, Registered, with_puzzle};
use crate::engine::{Settings, Summary};
use crate::error::Error;
use crate::puzzle::{Measure, Size};
use crate::tasks::{Describe, Facts};

#[derive(clap::Args)]
pub(super) struct Inputs {
    /// Inputs of one puzzle; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub recognition: Recognition,
    #[command(flatten)]
    threads: Threads,
    /// Report bad scenarios and go on; the exit code is still 2
    #[arg(long)]
    keep_going: bool,
    /// Make a scenario that takes longer than this an error
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time_limit: Option<Duration>,
}

/// Takes an input's name, a scenario's number in it, and the scenario's facts.
pub(super) type Visit<'a> = dyn FnMut(&str, u64, Facts) -> Result<(), Error> + 'a;

impl Inputs {
    /// Describes the scenarios of each file up to number `last_wanted`.
    pub fn describe(
        &self,
        task: &Describe<Options>,
        last_wanted: u64,
        visit: &mut Visit,
    ) -> Result<(PuzzleKind, Summary), Error> {
        refuse_rereading(&self.files)?;
        let (pool, mut console) = (self.threads.pool(), Console::with_progress(None));
        let settings = Settings {
            keep_going: self.keep_going,
            time_limit: self.time_limit,
            last_wanted,
            status: Some(console.status()),
            ..Settings::default()
        };
        let (mut puzzle, mut total) = (None, Summary::default());
        let ending = self.files.iter().try_for_each(|path| {
            let input = Detected::new(open(path)?, &self.recognition.reading())?;
            let (name, first) = (input.name.clone(), *puzzle.get_or_insert(input.kind));
            if input.kind != first {
                return Err(Error::Invalid(format!("{name} holds {}, but the files before it hold {}", input.kind.name(), first.name())));
            }
            let options = &task.conditions.options;
            options.check_for(first).map_err(Error::Invalid)?;
            #[allow(clippy::unit_arg, reason = "two puzzles have no options")]
let summary = with_puzzle!(input.kind, P => {
                P::check_sizes(&possible(&task.conditions.sizes, P::SIZES), P::SIZES)?;
                input.run::<P, _>(task.with_options(Clone::clone(P::options(options))), &pool, &settings, &mut console, &mut |batch| {
                    batch.into_iter().try_for_each(|(number, facts)| visit(&name, number, facts)).map(ControlFlow::Continue)
                })
            })?;
            console.finish_input(summary.bytes(), summary.scenarios());
            total.absorb(summary);
            Ok(())
        });
        console.close();
        ending.map(|()| (puzzle.expect("clap gives at least one file"), total))
    }
}

/// The ranges cut to their limits, where that leaves anything. So `5..1000` passes for "at least 5".
fn possible(
    sizes: &[(Size, RangeInclusive<usize>)],
    limits: &[(Size, RangeInclusive<usize>)],
) -> Vec<(Size, RangeInclusive<usize>)> {
    let cut = |(size, range): &(Size, RangeInclusive<usize>)| {
        let limit = limits.iter().find(|(known, _)| known == size).map_or(range, |(_, limit)| limit);
        let shared = *range.start().max(limit.start())..=*range.end().min(limit.end());
        (*size, if shared.is_empty() { range.clone() } else { shared })
    };
    sizes.iter().map(cut).collect()
}
