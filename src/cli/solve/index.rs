//! `solve --index`: finds where each shard can start, so that no shard reads the text before its own.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use crate::api::{Detected, Reading, with_puzzle};
use crate::cli::options::{Shard, open};
use crate::engine::{Checkpoint, Observer, Settings};
use crate::error::Error;
use crate::parallel::Pool;
use crate::tasks::JudgeText;
use crate::text::Diagnostic;

/// A shard reads about this much text that is not its own.
const CHECKPOINT_BYTES: usize = 16 << 10;

/// A line of an index. The length of the text guards against the index of another file.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub checkpoint: Checkpoint,
    pub text_length: u64,
}

impl Start {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        match text.trim().split(':').map(str::parse).collect::<Result<Vec<u64>, _>>().as_deref() {
            Ok(&[bytes, lines, scenarios, text_length])
                if lines.max(scenarios) <= bytes && bytes <= text_length =>
            {
                Ok(Self { checkpoint: Checkpoint { bytes, lines, scenarios }, text_length })
            }
            _ => Err("expected a line that `solve --index` wrote"),
        }
    }
}

struct Indexer {
    shards: u64,
    text_length: u64,
    last: Checkpoint,
    starts: Vec<Checkpoint>,
}

impl Observer for Indexer {
    fn report(&mut self, _: Diagnostic) {}

    fn pass(&mut self, next: Checkpoint) {
        while let index = self.starts.len() as u64 + 1
            && index <= self.shards
            && (Shard { index, count: self.shards }).of(self.text_length).start < next.bytes
        {
            self.starts.push(self.last);
        }
        self.last = next;
    }
}

/// One line for each shard.
pub(super) fn index(path: &Path, shards: u64, reading: &Reading, pool: &Arc<Pool>) -> Result<String, Error> {
    let (text_length, input) = (open(path)?.text_length()?, Detected::new(open(path)?, reading)?);
    let mut indexer = Indexer { shards, text_length, last: Checkpoint::default(), starts: Vec::new() };
    // No scenario is in this shard, so all are read and none is solved.
    let settings = Settings {
        shard: u64::MAX - 1..u64::MAX,
        chunk_bytes: Some(CHECKPOINT_BYTES),
        ..Settings::default()
    };
    match with_puzzle!(input.kind, P => input.run::<P, _>(JudgeText, pool, &settings, &mut indexer, &mut |_| Ok(ControlFlow::Continue(()))))
    {
        // The later shards then start above the fault, and meet it as they would with no index.
        Ok(_) | Err(Error::Input(_)) => indexer.starts.resize(shards as usize, indexer.last),
        Err(error) => return Err(error),
    }
    Ok(indexer
        .starts
        .iter()
        .map(|it| format!("{}:{}:{}:{text_length}\n", it.bytes, it.lines, it.scenarios))
        .collect())
}
