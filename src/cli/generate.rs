//! `throughway gen`

use std::path::{Path, PathBuf};

use super::exit::{Failure, Outcome, SUCCESS};
use super::options::{Measures, PuzzleName, Shard, Threads, profile_name, seed_or_fresh};
use super::output::{Output, refuse_sharing};
use crate::corpus::Corpus;
use crate::puzzle::{Profile, Request};
use crate::registry::PuzzleKind;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway gen traffic --count 1000 --seed 1 --profile hard
  throughway gen maze --count 50 --dimensions 2..4 --paths 100 --unsolvable
  throughway gen mari --count 20 --seed 7 -o rooms.in --answers rooms.ans")]
pub(super) struct Arguments {
    /// The puzzle
    puzzle: PuzzleName,
    /// Scenarios to make
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Decides the scenarios [default: a fresh one, printed on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The kind of scenario
    #[arg(long, value_name = "NAME", default_value = "random", value_parser = profile_name())]
    profile: Profile,
    /// Write the input to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the judge's answers to FILE
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    measures: Measures,
    /// Allow rooms with several solutions, and rooms that depend on house rules
    #[arg(long)]
    unrestricted: bool,
    /// Make only part I of N; the parts, concatenated, are the whole
    #[arg(long, value_name = "I/N", value_parser = Shard::parse, requires = "seed")]
    shard: Option<Shard>,
    #[command(flatten)]
    threads: Threads,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        if self.unrestricted && self.puzzle.0 != PuzzleKind::Mari {
            return Err(Failure::Message("--unrestricted applies only to mari".into()));
        }
        refuse_sharing(
            [self.output.as_deref().unwrap_or(Path::new("-"))].into_iter().chain(self.answers.as_deref()),
        )?;
        let request =
            Request { profile: self.profile, unrestricted: self.unrestricted, ..self.measures.request() };
        let mut corpus = Corpus { kind: self.puzzle.0, count: self.count, request };
        corpus.check()?;
        corpus.request.seed = seed_or_fresh(self.seed);

        let mut input = Output::open(self.output.as_deref())?;
        let mut answers = self.answers.as_deref().map(|path| Output::open(Some(path))).transpose()?;
        let (shard, with_answers) = (self.shard.unwrap_or(Shard::WHOLE), answers.is_some());
        corpus.stream(shard.of(self.count), with_answers, &self.threads.pool(), &mut |part| {
            input.write(&part.input)?;
            answers.iter_mut().try_for_each(|answers| answers.write(&part.answers))
        })?;
        if shard.is_last() {
            input.write(corpus.terminator())?;
        }
        std::iter::once(input).chain(answers).try_for_each(|output| output.commit(true))?;
        Ok(SUCCESS)
    }
}
