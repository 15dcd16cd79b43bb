//! Solves one input as the command line asked.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use crate::cli::options::{Shard, open};
use crate::detect::{Detected, Reading, with_detected};
use crate::engine::{Observer, Settings, Summary};
use crate::error::Error;
use crate::parallel::Pool;
use crate::tasks::{JsonLines, JudgeText};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// What the judge expects
    Judge,
    /// One JSON object a scenario
    Jsonl,
}

pub(super) struct Job {
    pub reading: Reading,
    pub pool: Arc<Pool>,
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
        let input = Detected::new(if self.no_mmap { input.never_mapped() } else { input }, &self.reading)?;
        let consume = &mut |text: Vec<u8>| write(&text).map(ControlFlow::Continue);
        let (pool, settings) = (&self.pool, &settings);
        with_detected!(input, P => match self.format {
            Format::Judge => input.run::<P, _>(JudgeText, pool, settings, observer, consume),
            Format::Jsonl => input.run::<P, _>(JsonLines { witness: self.witness }, pool, settings, observer, consume),
        })
    }
}
