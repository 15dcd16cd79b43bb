//! The inputs of `filter` and `stats`: files of one puzzle, read in order.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use super::console::Console;
use super::options::{Recognition, Threads, duration, is_stdin, open, refuse_rereading};
use crate::api::{Describe, Facts, Options, PuzzleKind, Run, Solver, Summary};
use crate::error::Error;
use crate::input::Input;
use crate::sys::TempName;
use crate::traffic::Format;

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
    /// The wall time for solving one scenario; one that takes longer is an error
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time_limit: Option<Duration>,
}

/// Takes an input's name, a scenario's number in it, and the scenario's facts.
pub(super) type Visit<'a> = dyn FnMut(&str, u64, Facts) -> Result<(), Error> + 'a;

/// The first input, which has been opened, and the solver that opens the others.
pub(super) struct Opened {
    pub solver: Solver,
    first: Run<'static>,
    /// Holds the text of the first input, if that is a pipe and has to be read twice.
    _copy: Option<TempName>,
}

impl Inputs {
    /// Each file will be read up to the scenario with the number `last_wanted`.
    pub fn open_first(&self, last_wanted: u64) -> Result<Opened, Error> {
        refuse_rereading(&self.files)?;
        let solver = self.threads.solver().reading_as(self.recognition.reading());
        let solver =
            solver.keep_going(self.keep_going).time_limit(self.time_limit).up_to(last_wanted);
        Ok(Opened { first: solver.open(open(&self.files[0])?)?, solver, _copy: None })
    }

    /// The judge's format if that holds the first input's scenarios, and else that input's own.
    pub fn plainest_format(&self, opened: Opened) -> Result<(Format, Opened), Error> {
        let Some(own) = opened.first.board_format().filter(|&own| own != Format::Judge) else {
            return Ok((Format::Judge, opened));
        };
        let Opened { solver, first, .. } = opened;
        let name = first.name().to_owned();
        let mut copy = None;
        if is_stdin(&self.files[0]) || !self.files[0].is_file() {
            let (mut file, path) = TempName::create().map_err(Error::Write)?;
            first.copy_text(&mut file)?;
            copy = Some(path);
        }
        let path = copy.as_ref().map_or(&*self.files[0], TempName::path);
        let reopen =
            |solver: &Solver| solver.open(Input::from_file(name.clone(), File::open(path), true)?);
        let format = if reopen(&solver.clone().up_to(u64::MAX))?.fits_judge_text()? {
            Format::Judge
        } else {
            own
        };
        Ok((format, Opened { first: reopen(&solver)?, solver, _copy: copy }))
    }

    /// Describes the scenarios of each file.
    pub fn describe(
        &self,
        opened: Opened,
        task: &Describe<Options>,
        visit: &mut Visit,
    ) -> Result<(PuzzleKind, Summary), Error> {
        let mut console = Console::with_progress(None);
        let first = opened.first.puzzle();
        let mut total = Summary::default();
        let others = self.files[1..].iter().map(|path| opened.solver.open(open(path)?));
        let ending = std::iter::once(Ok(opened.first)).chain(others).try_for_each(|run| {
            let run = run?.showing(console.status()).observed_by(console.clone());
            let name = run.name().to_owned();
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
        ending.map(|()| (first, total))
    }
}
