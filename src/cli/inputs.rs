//! The inputs of `filter` and `stats`: files of one puzzle, read in order.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use super::console::Console;
use super::options::{Recognition, Threads, duration, open, refuse_rereading};
use crate::detect::{Detected, with_detected};
use crate::engine::{Settings, Summary};
use crate::error::Error;
use crate::puzzle::{Generate, Puzzle};
use crate::registry::PuzzleKind;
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
        task: &Describe,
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
            let summary = with_detected!(input, P => {
                if let Some((size, _)) = task.conditions.sizes.iter().find(|(size, _)| P::SIZES.iter().all(|(known, _)| known != size)) {
                    return Err(Error::Invalid(format!("{} does not apply to {}", size.flag(), P::NAME)));
                }
                input.run::<P, _>(task.clone(), &pool, &settings, &mut console, &mut |batch| {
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
