//! Solves one input as the command line asked.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::index::Start;
use crate::api::{Detected, PuzzleKind, Reading, with_puzzle};
use crate::cli::options::{Shard, open};
use crate::engine::{Observer, Settings, Summary};
use crate::error::Error;
use crate::parallel::Pool;
use crate::tasks::{JsonLines, JudgeText, MoveTables};
use crate::traffic::puzzle::Traffic;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// What the judge expects
    Judge,
    /// One JSON object a scenario
    Jsonl,
    /// The moves of each board, under the header car,move
    Csv,
}

pub(super) struct Job {
    pub reading: Reading,
    pub pool: Arc<Pool>,
    pub settings: Settings,
    pub format: Format,
    pub witness: bool,
    pub with_file: bool,
    pub with_text: bool,
    pub with_fleet: bool,
    pub shard: Option<Shard>,
    pub start: Option<Start>,
    pub no_mmap: bool,
}

impl Job {
    pub fn solve(
        &self,
        path: &Path,
        observer: &mut dyn Observer,
        write: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        let mut settings = self.settings.clone();
        if let Some(shard) = self.shard {
            let length = open(path)?.text_length()?;
            let part = shard.of(length);
            if self
                .start
                .is_some_and(|start| start.text_length != length || start.checkpoint.bytes > part.start)
            {
                return Err(Error::Invalid(
                    "--start is from the index of another file, or for another shard".into(),
                ));
            }
            settings.start = self.start.map(|start| start.checkpoint).unwrap_or_default();
            settings.shard = part.start..if shard.is_last() { u64::MAX } else { part.end };
        }
        let input = open(path)?;
        let input = Detected::new(if self.no_mmap { input.never_mapped() } else { input }, &self.reading)?;
        let consume = &mut |text: Vec<u8>| write(&text).map(ControlFlow::Continue);
        let (pool, settings) = (&self.pool, &settings);
        match self.format {
            Format::Judge => {
                with_puzzle!(input.kind, P => input.run::<P, _>(JudgeText, pool, settings, observer, consume))
            }
            Format::Jsonl if self.with_fleet && input.kind != PuzzleKind::Traffic => {
                Err(Error::Invalid("--with-fleet applies only to traffic".into()))
            }
            Format::Jsonl => {
                let task = JsonLines {
                    witness: self.witness,
                    file: self.with_file.then(|| input.name.clone()),
                    with_text: self.with_text,
                    with_fleet: self.with_fleet,
                };
                with_puzzle!(input.kind, P => input.run::<P, _>(task, pool, settings, observer, consume))
            }
            Format::Csv if input.kind == PuzzleKind::Traffic => {
                input.run::<Traffic, _>(MoveTables, pool, settings, observer, consume)
            }
            Format::Csv => Err(Error::Invalid("--format csv applies only to traffic".into())),
        }
    }
}
