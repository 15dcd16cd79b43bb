//! `throughway gen`

use std::cell::Cell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::console::Console;
use super::exit::{Failure, Outcome, SUCCESS};
use super::folder::{Folder, names_in};
use super::numbered_files::{check_csv_name, digits_in_name, unbroken_series};
use super::options::{
    BOARDS, Measures, PuzzleName, ROOMS, Threads, duration, one_of, profile_name, seed_or_fresh,
};
use super::output::{Output, Outputs};
use crate::api::{Corpus, Options, PuzzleKind, Selection, Shard, Solver, with_puzzle};
use crate::error::Error;
use crate::parallel::Cancel;
use crate::puzzle::{Profile, Puzzle, Request};
use crate::traffic::formats::table::board_file_name;
use crate::traffic::options::{BoardOptions, Format, Metric, USUAL_SIZE, parse_size};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway gen traffic --count 1000 --seed 1 --profile hard
  throughway gen traffic --count 1000 --seed 1 --moves 15..29 --distinct
  throughway gen traffic --size 9x9 --profile hard --moves 20..30 --count 11 --to csv --out-dir boards
  throughway gen mari --sets 4 --out-dir tests --files 20
  throughway gen maze --count 50 --dimensions 2..4 --paths 100 --unsolvable
  throughway gen mari --count 20 --seed 7 -o rooms.in --answers rooms.ans")]
#[command(mut_arg("solvable", |solvable| {
    solvable.help("Only scenarios that can be solved, as rooms are by default")
}))]
pub(super) struct Arguments {
    /// The puzzle
    puzzle: PuzzleName,
    /// Scenarios to make; with --files, in each file
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1,
        value_parser = clap::value_parser!(u64).range(1..)
    )]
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
    /// Write numbered .in and .ans files to DIR; with --to, one board a file, with its size in the
    /// name
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "answers"])]
    out_dir: Option<PathBuf>,
    /// Replace the files that an earlier run left in DIR
    #[arg(long, requires = "out_dir")]
    force: bool,
    /// The number of those files
    #[arg(
        long,
        value_name = "N",
        requires = "out_dir",
        default_value_t = 1,
        value_parser = clap::value_parser!(u64).range(1..)
    )]
    files: u64,
    #[command(flatten)]
    measures: Measures,
    /// Make boards of this size, from 3x3 to 16x16
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = parse_size, help_heading = BOARDS)]
    size: Option<(usize, usize)>,
    /// The own car's row, from 1
    #[arg(
        long,
        value_name = "ROW",
        value_parser = clap::value_parser!(u8).range(1..),
        help_heading = BOARDS
    )]
    row: Option<u8>,
    /// What --moves and the answers count: slides of any length, or single squares
    #[arg(
        long,
        default_value = "moves",
        value_parser = one_of(Metric::ALL, Metric::name),
        help_heading = BOARDS
    )]
    metric: Metric,
    /// Make boards whose cost falls if any other vehicle, or any wall, is taken off
    #[arg(long, help_heading = BOARDS)]
    minimal: bool,
    /// The format to write [default: judge, or another that holds the boards]
    #[arg(
        long,
        value_name = "FORMAT",
        value_parser = one_of(Format::ALL, Format::name),
        help_heading = BOARDS
    )]
    to: Option<Format>,
    /// The wall time for the whole run; after it, stop with exit code 2 and keep what was made
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Make no two scenarios alike, even under other letters or in another order
    #[arg(long)]
    distinct: bool,
    /// Make no two scenarios of one group, such as two boards of one fleet
    #[arg(long)]
    one_per_group: bool,
    /// Allow rooms with several solutions, and rooms that depend on house rules
    #[arg(long, help_heading = ROOMS)]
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
        if self.out_dir.is_some()
            && self.count > 1
            && !with_puzzle!(self.puzzle.0, P => P::IS_BATCHED)
        {
            return Err(Failure::Message(
                "a judge's file holds one room, so give their number with --files".into(),
            ));
        }
        let traffic = BoardOptions {
            size: self.size,
            metric: self.metric,
            own_row: self.row.map(|row| usize::from(row) - 1),
            is_minimal: self.minimal,
            format: self.to,
            ..BoardOptions::default()
        };
        let request = Request {
            profile: self.profile,
            unrestricted: self.unrestricted,
            is_distinct: self.distinct,
            is_one_per_group: self.one_per_group,
            ..self.measures.request().with_options(Options { traffic, ..Options::default() })
        };
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let mut corpus = Corpus {
            kind: self.puzzle.0,
            count: self.count.saturating_mul(self.files),
            request,
            shard,
        };
        corpus.check()?;
        let (indices, per_file) = self.selected(&corpus);
        let solver = self.threads.solver();
        let mut destination = self.destination(&corpus, &indices, per_file, &solver)?;
        corpus.request.seed = seed_or_fresh(self.seed);

        let cancel = self.cancel_at_time_limit()?;
        let solver = solver.cancelled_by(&cancel);
        let console = Console::with_steps(indices.end - indices.start);
        let made = Cell::new(0);
        let progress = &|count| {
            made.set(count);
            console.set_steps(count);
        };
        let with_answers =
            self.answers.is_some() || self.out_dir.is_some() && self.board_format().is_none();
        let selection = Selection { indices, with_answers, per_file, progress };
        let ending = match &mut destination {
            Destination::Folder(folder) => self.write_files(&solver, &corpus, selection, folder),
            Destination::Streams(outputs) => {
                write_streams(&solver, &corpus, selection, outputs, &console)
            }
        };
        console.close();

        let is_cut_short = cancel.is_cancelled() && matches!(ending, Err(Error::Unsolved(_)));
        // A run that has made nothing must not take the place of an earlier one.
        let least_kept = if self.out_dir.is_some() { per_file } else { 1 };
        if ending.is_ok() || is_cut_short && made.get() >= least_kept {
            match destination {
                Destination::Folder(folder) => folder.commit()?,
                Destination::Streams(outputs) => {
                    outputs.into_iter().try_for_each(|output| output.commit(true))?;
                }
            }
        }
        match self.time_limit.map(humantime::format_duration) {
            Some(limit) if is_cut_short => Err(Failure::Message(format!(
                "stopped at the time limit of {limit}; what was made is kept"
            ))),
            _ => Ok(ending.map(|()| SUCCESS)?),
        }
    }

    /// The indices of the scenarios to make, and how many of them go into one file.
    fn selected(&self, corpus: &Corpus) -> (Range<u64>, u64) {
        if self.out_dir.is_none() {
            return (corpus.shard.of(corpus.count), u64::MAX);
        }
        let per_file = if self.board_format().is_some() { 1 } else { self.count };
        let files = corpus.shard.of(corpus.count / per_file);
        (files.start * per_file..files.end * per_file, per_file)
    }

    fn destination(
        &self,
        corpus: &Corpus,
        indices: &Range<u64>,
        per_file: u64,
        solver: &Solver,
    ) -> Result<Destination, Error> {
        let mut outputs = Outputs::beside(None::<&Path>).compressing_with(solver);
        if let Some(path) = &self.out_dir {
            let files = corpus.count / per_file;
            let listing = names_in(path, 1)?;
            let mut names = unbroken_series(&listing, |digits| {
                Some(self.file_names(digits))
                    .filter(|all| all.iter().all(|file| listing.binary_search(file).is_ok()))
            });
            // The index of the first scenario in a file that this run or another of its shards
            // writes.
            let first_index = |name: &String| {
                let number = digits_in_name(name)?
                    .parse()
                    .ok()
                    .filter(|number| (1..=files).contains(number))?;
                self.file_names(&padded(number, files))
                    .contains(name)
                    .then(|| (number - 1) * per_file)
            };
            names.retain(|name| first_index(name).is_none());
            names.extend(
                listing
                    .iter()
                    .filter(|name| first_index(name).is_some_and(|index| indices.contains(&index)))
                    .cloned(),
            );
            return Folder::claim(outputs, path, self.force, &names)
                .map(|folder| Destination::Folder(folder.into()));
        }
        if self.to == Some(Format::Csv) {
            check_csv_name(self.board_size(), self.output.as_deref(), &mut false)?;
        }
        let input = outputs.open(self.output.as_deref())?;
        let answers = outputs.open_optional(self.answers.as_deref())?;
        Ok(Destination::Streams(std::iter::once(input).chain(answers).collect()))
    }

    fn cancel_at_time_limit(&self) -> std::io::Result<Cancel> {
        let cancel = Cancel::new();
        if let Some(limit) = self.time_limit {
            let switch = cancel.clone();
            std::thread::Builder::new().spawn(move || {
                std::thread::sleep(limit);
                switch.cancel();
            })?;
        }
        Ok(cancel)
    }

    /// The format of boards that go one to a file.
    fn board_format(&self) -> Option<Format> {
        self.to.filter(|&format| format != Format::Judge)
    }

    fn board_size(&self) -> (usize, usize) {
        self.size.unwrap_or(USUAL_SIZE)
    }

    /// The names of the input with this number, and of its answers if it has a file of them.
    fn file_names(&self, number: &str) -> Vec<String> {
        match self.board_format() {
            Some(format) => vec![board_file_name(self.board_size(), number, format)],
            None => vec![format!("{number}.in"), format!("{number}.ans")],
        }
    }

    fn write_files(
        &self,
        solver: &Solver,
        corpus: &Corpus,
        selection: Selection,
        folder: &mut Folder,
    ) -> Result<(), Error> {
        let files = corpus.count / selection.per_file;
        let mut number = selection.indices.start / selection.per_file + 1;
        let mut open = Vec::new();
        solver.stream(corpus, selection, &mut |text, answers, ends_file| {
            if open.is_empty() && !text.is_empty() {
                open = self
                    .file_names(&padded(number, files))
                    .iter()
                    .map(|name| folder.open(name))
                    .collect::<Result<_, _>>()?;
            }
            open.iter_mut()
                .zip([text, answers])
                .try_for_each(|(output, text)| output.write(text))?;
            if ends_file {
                number += 1;
                open[0].write(corpus.terminator())?;
                open.drain(..).try_for_each(|output| output.commit(false))?;
            }
            Ok(())
        })
    }
}

/// A file's number, with as many digits as the last of `files` has.
fn padded(number: u64, files: u64) -> String {
    format!("{number:0digits$}", digits = files.to_string().len())
}

enum Destination {
    Folder(Box<Folder>),
    /// The input, and then its answers if they are wanted.
    Streams(Vec<Output>),
}

fn write_streams(
    solver: &Solver,
    corpus: &Corpus,
    selection: Selection,
    outputs: &mut [Output],
    console: &Console,
) -> Result<(), Error> {
    solver.stream(corpus, selection, &mut |text, answers, _| {
        console.clear_for(|| {
            outputs
                .iter_mut()
                .zip([text, answers])
                .try_for_each(|(output, text)| output.write(text))
        })
    })?;
    outputs[0].write(if corpus.shard.is_last() { corpus.terminator() } else { b"" })
}
