//! Solves one input as the command line asked.

use std::path::Path;

use crate::api::{AnswerFormat, JsonLines, Observer, Shard, Solver, Start, Summary};
use crate::cli::options::open;
use crate::error::Error;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum OutputFormat {
    /// What the judge expects
    Judge,
    /// One JSON object a scenario
    Jsonl,
    /// One JSON object a scenario, with its prompt and answer; the same keys for every puzzle
    Dataset,
    /// The moves of each board, under the header car,move
    Csv,
}

pub(super) struct SolveRequest {
    pub solver: Solver,
    pub keep_going: bool,
    pub format: OutputFormat,
    pub witness: bool,
    pub with_file: bool,
    pub with_text: bool,
    pub with_fleet: bool,
    pub shard: Option<Shard>,
    pub start: Option<Start>,
    pub no_mmap: bool,
}

impl SolveRequest {
    pub fn solve(
        &self,
        path: &Path,
        observer: impl Observer,
        write: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        let length = self.shard.map(|_| open(path)?.text_length()).transpose()?;
        let input = open(path)?;
        let mut run = self
            .solver
            .open(if self.no_mmap { input.never_mapped() } else { input })?
            .observed_by(observer);
        if let Some((shard, length)) = self.shard.zip(length) {
            run = run.shard(shard, self.start, length)?;
        }
        let format = match self.format {
            OutputFormat::Judge => AnswerFormat::Judge,
            OutputFormat::Dataset => AnswerFormat::Dataset,
            OutputFormat::Csv => AnswerFormat::MoveTables,
            OutputFormat::Jsonl => AnswerFormat::Json(JsonLines {
                witness: self.witness,
                file: self.with_file.then(|| run.name().into()),
                with_text: self.with_text,
                with_fleet: self.with_fleet,
            }),
        };
        run.write_answers(format, write)
    }
}
