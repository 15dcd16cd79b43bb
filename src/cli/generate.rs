//! `throughway gen`

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::exit::{Failure, Outcome, SUCCESS};
use super::options::{Measures, PuzzleName, Shard, Threads, board_size, profile_name, seed_or_fresh};
use super::output::{Output, create_folder, refuse_sharing};
use crate::corpus::{Corpus, Selection};
use crate::error::Error;
use crate::puzzle::{Profile, Request, WriteText};
use crate::registry::{Options, PuzzleKind, with_puzzle};
use crate::traffic::options::BoardOptions;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway gen traffic --count 1000 --seed 1 --profile hard
  throughway gen traffic --count 1000 --seed 1 --moves 15..29 --distinct
  throughway gen mari --sets 4 --out-dir tests --files 20
  throughway gen maze --count 50 --dimensions 2..4 --paths 100 --unsolvable
  throughway gen mari --count 20 --seed 7 -o rooms.in --answers rooms.ans")]
pub(super) struct Arguments {
    /// The puzzle
    puzzle: PuzzleName,
    /// Scenarios to make; with --files, in each file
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
    /// Write numbered .in and .ans files to DIR
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "answers"])]
    out_dir: Option<PathBuf>,
    /// The number of those files
    #[arg(long, value_name = "N", requires = "out_dir", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    files: u64,
    #[command(flatten)]
    measures: Measures,
    /// Make random boards of this size, from 3x3 to 16x16, and write bare grids
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = board_size)]
    size: Option<(usize, usize)>,
    /// Make no two scenarios alike, even under other letters or in another order
    #[arg(long)]
    distinct: bool,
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
        if self.out_dir.is_some() && self.count > 1 && !with_puzzle!(self.puzzle.0, P => P::IS_BATCHED) {
            return Err(Failure::Message(
                "a judge's file holds one room, so give their number with --files".into(),
            ));
        }
        let traffic = BoardOptions { size: self.size, ..BoardOptions::default() };
        let request = Request {
            profile: self.profile,
            unrestricted: self.unrestricted,
            is_distinct: self.distinct,
            ..self.measures.request().with_options(Options { traffic, ..Options::default() })
        };
        let mut corpus =
            Corpus { kind: self.puzzle.0, count: self.count.saturating_mul(self.files), request };
        corpus.check()?;
        corpus.request.seed = seed_or_fresh(self.seed);
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        match &self.out_dir {
            Some(folder) => self.write_files(&corpus, shard.of(self.files), folder)?,
            None => self.write_stream(&corpus, shard)?,
        }
        Ok(SUCCESS)
    }

    fn write_stream(&self, corpus: &Corpus, shard: Shard) -> Result<(), Error> {
        let mut input = Output::open(self.output.as_deref())?;
        let mut answers = self.answers.as_deref().map(|path| Output::open(Some(path))).transpose()?;
        let selection =
            Selection { indices: shard.of(self.count), with_answers: answers.is_some(), per_file: u64::MAX };
        corpus.stream(selection, &self.threads.pool(), &mut |text, answer_text, _| {
            input.write(text)?;
            answers.iter_mut().try_for_each(|answers| answers.write(answer_text))
        })?;
        if shard.is_last() {
            input.write(corpus.terminator())?;
        }
        std::iter::once(input).chain(answers).try_for_each(|output| output.commit(true))
    }

    fn write_files(&self, corpus: &Corpus, files: Range<u64>, folder: &Path) -> Result<(), Failure> {
        create_folder(folder)?;
        let indices = files.start.saturating_mul(self.count)..files.end.saturating_mul(self.count);
        let (mut number, digits, mut open) = (files.start + 1, self.files.to_string().len(), Vec::new());
        let selection = Selection { indices, with_answers: true, per_file: self.count };
        Ok(corpus.stream(selection, &self.threads.pool(), &mut |text, answers, ends_file| {
            for extension in &["in", "ans"][open.len()..] {
                open.push(Output::open(Some(&folder.join(format!("{number:0digits$}.{extension}"))))?);
            }
            open[0].write(text)?;
            open[1].write(answers)?;
            if ends_file {
                number += 1;
                open[0].write(corpus.terminator())?;
                open.drain(..).try_for_each(|output| output.commit(false))?;
            }
            Ok(())
        })?)
    }
}
