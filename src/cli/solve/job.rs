//! Solves one input as the command line asked.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use crate::cli::options::{Shard, open};
use crate::engine::{Observer, Recognised, Settings, Workers};
use crate::puzzle::with_puzzle;
use crate::tasks::{JsonLines, JudgeText};
use crate::{Error, PuzzleKind, Summary};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// What the judge expects
    Judge,
    /// One JSON object a scenario
    Jsonl,
}

pub(super) struct Job {
    pub puzzle: Option<PuzzleKind>,
    pub workers: Arc<Workers>,
    pub settings: Settings,
    pub format: Format,
    pub witness: bool,
    pub shard: Option<Shard>,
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
            let part = shard.of(open(path)?.text_length()?);
            settings.shard = part.start..if shard.is_last() { u64::MAX } else { part.end };
        }
        let input = open(path)?;
        let input = Recognised::new(if self.no_mmap { input.never_mapped() } else { input }, self.puzzle)?;
        let consume = |text: Vec<u8>| write(&text).map(ControlFlow::Continue);
        let (workers, settings) = (&self.workers, &settings);
        with_puzzle!(input.kind, P => match (self.format, self.witness) {
            (Format::Judge, _) => input.run::<P, _>(JudgeText, workers, settings, observer, consume),
            (Format::Jsonl, false) => {
                input.run::<P, _>(JsonLines::<false>, workers, settings, observer, consume)
            }
            (Format::Jsonl, true) => {
                input.run::<P, _>(JsonLines::<true>, workers, settings, observer, consume)
            }
        })
    }
}
