//! The index that says where each shard of an input can start, so that no shard reads the text
//! before its own.

use std::ops::ControlFlow;

use super::registry::with_puzzle;
use super::run::Run;
use super::shard::Shard;
use crate::engine::{Checkpoint, Observer};
use crate::error::Error;
use crate::tasks::JudgeText;
use crate::text::Diagnostic;

/// A shard reads about this much text that is not its own.
const CHECKPOINT_BYTES: usize = 16 << 10;

/// A line of an index. The length of the text guards against the index of another file.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    checkpoint: Checkpoint,
    text_length: u64,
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

impl Observer for &mut Indexer {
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

impl Run<'_> {
    /// Keeps the run to one shard of a text of this length.
    pub fn shard(
        mut self,
        shard: Shard,
        start: Option<Start>,
        text_length: u64,
    ) -> Result<Self, Error> {
        let part = shard.of(text_length);
        if start.is_some_and(|start| {
            start.text_length != text_length || start.checkpoint.bytes > part.start
        }) {
            return Err(Error::Invalid(
                "‹start› is from the index of another file, or for another shard".into(),
            ));
        }
        self.settings.start = start.map(|start| start.checkpoint).unwrap_or_default();
        self.settings.shard = part.start..if shard.is_last() { u64::MAX } else { part.end };
        Ok(self)
    }

    /// One line for each shard of a text of this length.
    pub fn index(mut self, shards: u64, text_length: u64) -> Result<String, Error> {
        let mut indexer =
            Indexer { shards, text_length, last: Checkpoint::default(), starts: Vec::new() };
        // No scenario is in this shard, so all are read and none is solved.
        self.settings.shard = u64::MAX - 1..u64::MAX;
        self.settings.chunk_bytes = Some(CHECKPOINT_BYTES);
        let run = self.observed_by(&mut indexer);
        let mut discard = |_| Ok(ControlFlow::Continue(()));
        match with_puzzle!(run.puzzle(), P => run.perform::<P, _>(JudgeText, &mut discard)) {
            // After a fault the later shards start above it, and meet it as they would with no
            // index.
            Ok(_) | Err(Error::Input(_)) => indexer.starts.resize(shards as usize, indexer.last),
            Err(error) => return Err(error),
        }
        let line = |start: &Checkpoint| {
            format!("{}:{}:{}:{text_length}\n", start.bytes, start.lines, start.scenarios)
        };
        Ok(indexer.starts.iter().map(line).collect())
    }
}
