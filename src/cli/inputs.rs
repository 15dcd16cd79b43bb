//! The inputs of `filter` and `stats`: files of one puzzle, read in order.

use std::path::PathBuf;
use std::time::Duration;

use super::console::Console;
use super::options::{Recognition, Threads, duration, open, refuse_rereading};
use crate::api::{Describe, Facts, Options, PuzzleKind, Solver, Summary};
use crate::error::Error;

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
        let mut console = Console::with_progress(None);
        let solver = self.threads.solver().reading_as(self.recognition.reading()).keep_going(self.keep_going);
        let solver = self
            .time_limit
            .into_iter()
            .fold(solver, Solver::time_limit)
            .up_to(last_wanted)
            .showing(console.status());
        let mut puzzle = None;
        let mut total = Summary::default();
        let ending = self.files.iter().try_for_each(|path| {
            let run = solver.open(open(path)?)?.observed_by(console.clone());
            let name = run.name().to_owned();
            let first = *puzzle.get_or_insert(run.puzzle());
            if run.puzzle() != first {
                let message = format!(
                    "{name} holds {}, but the files before it hold {}",
                    run.puzzle().name(),
                    first.name()
                );
                return Err(Error::Invalid(message));
            }
            let summary = run.describe(task, &mut |number, facts| visit(&name, number, facts))?;
            console.finish_input(summary.bytes(), summary.scenarios());
            total.absorb(summary);
            Ok(())
        });
        console.close();
        ending.map(|()| (puzzle.expect("clap gives at least one file"), total))
    }
}
