//! `throughway show`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::console::{Console, say};
use super::exit::{Failure, Outcome, SUCCESS};
use super::options::{Recognition, Threads, duration, open};
use super::output::{Output, print, refuse_other_image, refuse_overwriting};
use crate::api::{Detected, Registered, with_puzzle};
use crate::engine::Settings;
use crate::error::Error;
use crate::parallel::{Budget, Pool};
use crate::picture::Picture;
use crate::puzzle::Explain;
use crate::tasks::Collect;
use crate::text::{Diagnostic, Severity, counted};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway show boards.in --scenario 3
  throughway show rooms.in --svg room.svg
  throughway show boards.in --start --svg worksheet.svg")]
pub(super) struct Arguments {
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The scenario's number; those before it are read but not solved
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    scenario: u64,
    /// Draw the start alone, and solve nothing
    #[arg(long)]
    start: bool,
    /// Write a picture to OUT, and nothing to the terminal
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// Give up if solving takes longer than this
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
        refuse_overwriting([self.file.as_path()], [self.svg.as_deref().unwrap_or(Path::new("-"))])?;
        let input = Detected::new(open(&self.file)?, &self.recognition.reading())?;
        let pool = self.threads.pool();
        let picture = with_puzzle!(input.kind, P => self.draw::<P>(input, &pool))?;
        let title = format!("Scenario {}", self.scenario);
        match &self.svg {
            Some(path) => Output::write_whole(Some(path), picture.to_svg(&title).as_bytes())?,
            None => print(&picture.to_text(&title))?,
        }
        Ok(SUCCESS)
    }

    fn draw<P: Explain + Registered>(&self, input: Detected, pool: &Arc<Pool>) -> Result<Picture, Failure> {
        // Scenarios are numbered as `solve --keep-going` numbers them, and only this one's faults matter.
        let settings = Settings { keep_going: true, last_wanted: self.scenario, ..Settings::default() };
        let (mut wanted, mut fault, mut last) = (None, None, 0);
        let mut listen = |message: Diagnostic| match message.severity() {
            _ if message.scenario() != Some(self.scenario) => {}
            Severity::Error => fault = Some(message),
            Severity::Warning => say(message),
        };
        input.run::<P, _>(Collect, pool, &settings, &mut listen, &mut |batch| {
            last = batch.last().map_or(last, |&(number, _)| number);
            wanted = wanted.take().or(batch.into_iter().find(|&(number, _)| number == self.scenario));
            Ok(ControlFlow::Continue(()))
        })?;
        match (wanted, fault) {
            (Some((_, scenario)), _) if self.start => Ok(P::draw_start(&scenario)),
            (Some((_, scenario)), _) => {
                let console = Console::with_status();
                let picture = P::draw(
                    &scenario,
                    &mut Budget::new(pool, self.time_limit).showing(Some(&console.status())),
                );
                console.close();
                picture.map_err(|error| {
                    Failure::Message(format!("cannot draw the scenario: {}", error.describe(self.time_limit)))
                })
            }
            (None, Some(fault)) => Err(Error::Input(Box::new(fault)).into()),
            (None, None) => Err(Failure::Message(format!(
                "there is no scenario {}: the input has {}",
                self.scenario,
                counted(last as usize, "scenario")
            ))),
        }
    }
}
