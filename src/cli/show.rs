//! `throughway show`

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use super::console::{Console, say};
use super::exit::{Failure, Outcome, SUCCESS};
use super::options::{Recognition, Threads, duration, open, refuse_rereading};
use super::output::{Outputs, print, refuse_other_image};
use crate::api::{Registered, Run, Solver, draw_play, with_puzzle};
use crate::error::Error;
use crate::picture::Picture;
use crate::puzzle::Explain;

use crate::text::{Diagnostic, Severity, counted};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway show boards.in --scenario 3
  throughway show rooms.in --svg room.svg
  throughway show Rushhour9x9_4.csv --moves output.csv
  throughway show room.in --moves my-sets.txt
  throughway show boards.in --start --svg worksheet.svg")]
pub(super) struct Arguments {
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The scenario's number; those before it are read but not solved
    #[arg(
        long,
        value_name = "K",
        default_value_t = 1,
        value_parser = clap::value_parser!(u64).range(1..)
    )]
    scenario: u64,
    /// Draw the start alone, with no caption, and solve nothing
    #[arg(long)]
    start: bool,
    /// Draw the moves for a board or the sets for a room in FILE, up to an illegal one, in place of
    /// a solution
    #[arg(long, value_name = "FILE", conflicts_with = "start")]
    moves: Option<PathBuf>,
    /// Write a picture to OUT, and nothing to the terminal
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// The wall time for solving the scenario
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    recognition: Recognition,
    #[command(flatten)]
    threads: Threads,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        refuse_other_image(self.svg.as_deref())?;
        let inputs: Vec<_> = std::iter::once(&self.file).chain(&self.moves).collect();
        refuse_rereading(&inputs)?;
        let target = Outputs::beside(inputs).claim(self.svg.as_deref())?;
        // Scenarios are numbered as `solve --keep-going` numbers them, and only this one's faults
        // matter.
        let solver = self
            .threads
            .solver()
            .reading_as(self.recognition.reading())
            .keep_going(true)
            .up_to(self.scenario);
        let run = solver.open(open(&self.file)?)?;
        let picture =
            with_puzzle!(run.puzzle(), P => self.draw::<P>(&self.chosen::<P>(run)?, &solver))?;
        let title = if self.start { String::new() } else { format!("Scenario {}", self.scenario) };
        match &self.svg {
            Some(_) => target.open()?.write_whole(picture.to_svg(&title).as_bytes())?,
            None => print(&picture.to_text(&title))?,
        }
        Ok(SUCCESS)
    }

    fn draw<P: Explain>(
        &self,
        scenario: &P::Scenario,
        solver: &Solver,
    ) -> Result<Picture, Failure> {
        if self.start {
            return Ok(P::draw_start(scenario));
        }
        if let Some(path) = &self.moves {
            return Ok(draw_play::<P>(scenario, open(path)?)?);
        }
        let console = Console::with_status();
        let picture = solver
            .clone()
            .time_limit(self.time_limit)
            .showing(console.status())
            .draw::<P>(scenario);
        console.close();
        picture.map_err(|error| Failure::Message(format!("cannot draw the scenario: {error}")))
    }

    fn chosen<P: Registered>(&self, run: Run) -> Result<P::Scenario, Failure> {
        let mut wanted = None;
        let mut fault = None;
        let mut last = 0;
        let listen = |message: Diagnostic| match message.severity() {
            _ if message.scenario() != Some(self.scenario) => {}
            Severity::Error => fault = Some(message),
            Severity::Warning => say(message),
        };
        run.observed_by(listen).batches::<P>(&mut |batch| {
            for (number, scenario) in batch {
                last = number;
                if number == self.scenario {
                    wanted = Some(scenario);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        match (wanted, fault) {
            (Some(scenario), _) => Ok(scenario),
            (None, Some(fault)) => Err(Error::Input(Box::new(fault)).into()),
            (None, None) => Err(Failure::Message(format!(
                "there is no scenario {}: the input has {}",
                self.scenario,
                counted(last as usize, "scenario")
            ))),
        }
    }
}
