//! `throughway gen`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::board_files::{board_file_name, warn_of_lost_size};
use super::console::Console;
use super::exit::{Failure, Outcome, SUCCESS};
use super::options::{
    Measures, PuzzleName, Shard, Threads, board_size, duration, one_of, profile_name, seed_or_fresh,
};
use super::output::{Output, create_folder, refuse_sharing};
use crate::api::{Corpus, Options, PuzzleKind, Selection, with_puzzle};
use crate::error::Error;
use crate::puzzle::{Profile, Request, WriteText};
use crate::traffic::options::{BoardOptions, Format, Metric};
use crate::traffic::solve::packed::board::SIDE;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway gen traffic --count 1000 --seed 1 --profile hard
  throughway gen traffic --count 1000 --seed 1 --moves 15..29 --distinct
  throughway gen traffic --size 9x9 --profile hard --moves 20..30 --count 11 --to csv --out-dir boards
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
    /// Write numbered .in and .ans files to DIR; with --to, one board a file, with its size in the name
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "answers"])]
    out_dir: Option<PathBuf>,
    /// The number of those files
    #[arg(long, value_name = "N", requires = "out_dir", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    files: u64,
    #[command(flatten)]
    measures: Measures,
    /// Make boards of this size, from 3x3 to 16x16
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = board_size)]
    size: Option<(usize, usize)>,
    /// The own car's row, from 1
    #[arg(long, value_name = "ROW", value_parser = clap::value_parser!(u8).range(1..))]
    row: Option<u8>,
    /// What --moves and the answers count: slides of any length, or single squares
    #[arg(long, default_value = "moves", value_parser = one_of(Metric::ALL, Metric::name))]
    metric: Metric,
    /// Make boards whose cost falls if any other vehicle, or any wall, is taken off
    #[arg(long)]
    minimal: bool,
    /// The format to write [default: judge, or another that holds the boards]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Format::ALL, Format::name))]
    to: Option<Format>,
    /// Stop after this long with exit code 2, and keep what was made
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time_limit: Option<Duration>,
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
        let traffic = BoardOptions {
            own_car: None,
            size: self.size,
            metric: self.metric,
            own_row: self.row.map(|row| usize::from(row) - 1),
            is_minimal: self.minimal,
            format: self.to,
        };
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
        if let Some(limit) = self.time_limit {
            let cancel = corpus.request.cancel[0].clone();
            std::thread::Builder::new().spawn(move || {
                std::thread::sleep(limit);
                cancel.cancel();
            })?;
        }
        let (shard, per_file) =
            (self.shard.unwrap_or(Shard::WHOLE), if self.board_format().is_some() { 1 } else { self.count });
        let (indices, per_file) = match self.out_dir {
            Some(_) => {
                let files = shard.of(corpus.count / per_file);
                (files.start * per_file..files.end * per_file, per_file)
            }
            None => (shard.of(self.count), u64::MAX),
        };
        let console = Console::with_steps(indices.end - indices.start);
        let progress = &|count| console.set_steps(count);
        let with_answers = self.answers.is_some() || self.out_dir.is_some() && self.board_format().is_none();
        let selection = Selection { indices, with_answers, per_file, progress };
        let ending = match &self.out_dir {
            Some(folder) => self.write_files(&corpus, selection, folder),
            None => self.write_stream(&corpus, selection, shard, &console),
        };
        console.close();
        match self.time_limit.filter(|_| is_cut_short(&corpus, &ending)) {
            Some(limit) => Err(Failure::Message(format!(
                "stopped at the time limit of {}; what was made is kept",
                humantime::format_duration(limit)
            ))),
            None => Ok(ending.map(|()| SUCCESS)?),
        }
    }

    /// The format of boards that go one to a file.
    fn board_format(&self) -> Option<Format> {
        self.to.filter(|&format| format != Format::Judge)
    }

    fn board_size(&self) -> (usize, usize) {
        self.size.unwrap_or((SIDE, SIDE))
    }

    fn write_stream(
        &self,
        corpus: &Corpus,
        selection: Selection,
        shard: Shard,
        console: &Console,
    ) -> Result<(), Error> {
        self.to.inspect(|&format| _ = warn_of_lost_size(format, self.board_size(), self.output.as_deref()));
        let mut input = Output::open(self.output.as_deref())?;
        let mut answers = self.answers.as_deref().map(|path| Output::open(Some(path))).transpose()?;
        let ending = corpus.stream(selection, &self.threads.pool(), &mut |text, answer_text, _| {
            console.clear_for(|| input.write(text))?;
            answers.iter_mut().try_for_each(|answers| answers.write(answer_text))
        });
        if ending.is_ok() && shard.is_last() {
            input.write(corpus.terminator())?;
        }
        if ending.is_ok() || is_cut_short(corpus, &ending) {
            std::iter::once(input).chain(answers).try_for_each(|output| output.commit(true))?;
        }
        ending
    }

    fn write_files(&self, corpus: &Corpus, selection: Selection, folder: &Path) -> Result<(), Error> {
        create_folder(folder)?;
        let (mut number, digits) = (
            selection.indices.start / selection.per_file + 1,
            (corpus.count / selection.per_file).to_string().len(),
        );
        let mut open = Vec::new();
        corpus.stream(selection, &self.threads.pool(), &mut |text, answers, ends_file| {
            if open.is_empty() {
                let number = format!("{number:0digits$}");
                let names = match self.board_format() {
                    Some(format) => vec![board_file_name(self.board_size(), &number, format)],
                    None => vec![format!("{number}.in"), format!("{number}.ans")],
                };
                open = names
                    .iter()
                    .map(|name| Output::open(Some(&folder.join(name))))
                    .collect::<Result<_, _>>()?;
            }
            open.iter_mut().zip([text, answers]).try_for_each(|(output, text)| output.write(text))?;
            if ends_file {
                number += 1;
                open[0].write(corpus.terminator())?;
                open.drain(..).try_for_each(|output| output.commit(false))?;
            }
            Ok(())
        })
    }
}

/// Whether the time limit ended the run.
fn is_cut_short(corpus: &Corpus, ending: &Result<(), Error>) -> bool {
    corpus.request.cancel[0].is_cancelled() && matches!(ending, Err(Error::Unsolved(_)))
}
