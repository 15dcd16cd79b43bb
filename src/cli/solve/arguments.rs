//! The options of `solve`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::files::{Entry, FileSolver};

use super::request::{OutputFormat, SolveRequest};
use super::stats;
use crate::api::{Shard, Start};
use crate::cli::console::{Console, say};
use crate::cli::exit::{ERROR, Failure, Outcome, SUCCESS};
use crate::cli::options::{BOARDS, Recognition, Threads, duration, is_stdin, one_of, open};
use crate::cli::output::{Outputs, create_folder};
use crate::traffic::options::Search;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway solve boards.in
  zcat mazes.in.gz | throughway solve --stats
  throughway solve --format jsonl --witness boards.in
  throughway solve --format csv Rushhour9x9_4.csv -o output.csv
  throughway solve --keep-going --out-dir answers tests/*.in
  throughway solve --shard 2/8 corpus.in -o part-2.out")]
pub(in crate::cli) struct Arguments {
    /// Inputs, each numbered from 1: text, gzip or zstd; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    recognition: Recognition,
    #[command(flatten)]
    threads: Threads,
    /// Write to FILE, replacing it only when the run completes
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write DIR/NAME.out for each input NAME.in
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
    /// How to write the answers
    #[arg(long, default_value = "judge")]
    format: OutputFormat,
    /// Add the moves or the route to each JSON object
    #[arg(long)]
    witness: bool,
    /// Add the input's name to each JSON object
    #[arg(long)]
    with_file: bool,
    /// Add the scenario's text to each JSON object
    #[arg(long)]
    with_text: bool,
    /// Add a name for what no move changes to each board's JSON object
    #[arg(long)]
    with_fleet: bool,
    /// Answer 6x6 boards by one textbook search alone
    #[arg(
        long,
        default_value = "auto",
        value_parser = one_of(Search::ALL, Search::name),
        help_heading = BOARDS
    )]
    search: Search,
    /// Report bad scenarios and go on; the exit code is still 2
    #[arg(long)]
    keep_going: bool,
    /// The wall time for solving one scenario; one that takes longer is an error
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Answer only part I of N, with the whole file's scenario numbers
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// Solve nothing, and write a line for each of N shards to give to --start
    #[arg(
        long,
        value_name = "N",
        conflicts_with_all = ["shard", "out_dir"],
        value_parser = clap::value_parser!(u64).range(1..=10_000_000)
    )]
    index: Option<u64>,
    /// The shard's line of the index; it spares reading the text before the shard
    #[arg(long, value_name = "LINE", requires = "shard", value_parser = Start::parse)]
    start: Option<Start>,
    /// Read files as streams
    #[arg(long)]
    no_mmap: bool,
    /// Print counts, rates and states expanded on standard error
    #[arg(long)]
    stats: bool,
    /// Show no progress bar
    #[arg(short, long)]
    quiet: bool,
    /// For tests: the output is the same for every size
    #[arg(long, hide = true, value_name = "BYTES")]
    chunk_bytes: Option<usize>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let started = Instant::now();
        self.check_combination()?;
        let mut reading = self.recognition.reading();
        reading.options.traffic.search = self.search;
        let solver = self.threads.solver().reading_as(reading);
        let mut outputs = Outputs::beside(&self.files).compressing_with(&solver);
        let shared_output = outputs.claim(self.output.as_deref())?;
        let entries = Entry::list(&self.files, self.out_dir.as_deref(), &mut outputs)?;
        if let Some(shards) = self.index {
            let length = open(&self.files[0])?.text_length()?;
            let lines = solver.open(open(&self.files[0])?)?.index(shards, length)?;
            return Ok(shared_output.open()?.write_whole(lines.as_bytes()).map(|()| SUCCESS)?);
        }
        if let Some(folder) = &self.out_dir {
            create_folder(folder)?;
        }

        let output = shared_output.open()?;
        let console = if self.quiet {
            Console::default()
        } else {
            Console::with_progress(entries.iter().map(|entry| entry.size).sum())
        };
        let solver = solver
            .keep_going(self.keep_going)
            .chunk_bytes(self.chunk_bytes)
            .showing(console.status());
        let request = Arc::new(SolveRequest {
            solver: solver.time_limit(self.time_limit),
            keep_going: self.keep_going,
            format: self.format,
            witness: self.witness,
            with_file: self.with_file,
            with_text: self.with_text,
            with_fleet: self.with_fleet,
            shard: self.shard,
            start: self.start,
            no_mmap: self.no_mmap,
        });
        // The pool is leaked on purpose. Dropping it would wake every thread to end it, which
        // delays the exit of the process.
        std::mem::forget(Arc::clone(request.solver.shared_pool()));
        let mut files = FileSolver::new(request, output, console.clone());
        let ending = files.solve_all(entries);
        console.close();
        ending?;
        if !files.has_failed_input {
            files.output.commit(true)?;
        }
        if self.stats {
            say(stats::describe(&files.summary, started.elapsed()));
        }
        Ok(if files.has_failed_input || files.summary.failed() > 0 { ERROR } else { SUCCESS })
    }

    fn check_combination(&self) -> Result<(), Failure> {
        let from_stdin = self.files.iter().filter(|path| is_stdin(path)).count();
        let conflict = if self.witness && self.format != OutputFormat::Jsonl {
            "--witness needs --format jsonl"
        } else if (self.with_file || self.with_text) && self.format != OutputFormat::Jsonl {
            "--with-file and --with-text need --format jsonl"
        } else if self.with_fleet && self.format != OutputFormat::Jsonl {
            "--with-fleet needs --format jsonl"
        } else if (self.shard.is_some() || self.index.is_some())
            && (self.files.len() > 1 || from_stdin > 0)
        {
            "--shard or --index needs exactly one file, given by name"
        } else if from_stdin > 1 {
            "standard input can be read only once"
        } else if from_stdin > 0 && self.out_dir.is_some() {
            "--out-dir needs files with names; for standard input use -o"
        } else {
            return Ok(());
        };
        Err(Failure::Message(conflict.into()))
    }
}
