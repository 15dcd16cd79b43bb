//! `throughway compare`

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::exit::{NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{Threads, duration, reading_arguments};
use super::output::print_verdict;
use super::programs::{Exports, MemoryLimit, Programs};
use crate::harness::{Case, Entrant, Program, Race, Ranking};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway compare boards.in --cmd ./bfs --cmd 'python3 astar.py'
  throughway compare mazes.in --cmd ./mine -j 1 --runs 10 --export-markdown race.md")]
pub(super) struct Arguments {
    /// Inputs; each program gets each on its standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    programs: Programs,
    /// Timed runs of each program
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Untimed runs after the one that checks the answers
    #[arg(long, value_name = "N", default_value_t = 1)]
    warmup: u32,
    /// The CPU time that one run may take
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "60s")]
    time_limit: Duration,
    #[command(flatten)]
    memory: MemoryLimit,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    exports: Exports,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let exports = self.exports.open(&self.files)?;
        let race =
            Race { warmups: self.warmup, runs: self.runs, limits: self.memory.with_time(self.time_limit) };
        let mut ranking = Ranking::default();
        for (index, file) in self.files.iter().enumerate() {
            let others = self.programs.entrants()?;
            // Each input gets a new pool, whose threads end and free their tables before the race.
            let case = self.programs.prepare(file, &self.threads.pool())?;
            let entrants: Vec<_> = std::iter::once(self.own_entrant(&case)?).chain(others).collect();
            let text = ranking.add(&case, race.run(&entrants, &case)?);
            if !self.exports.take_stdout() {
                print_verdict(&format!("{}{text}", if index > 0 { "\n" } else { "" }), SUCCESS)?;
            }
        }
        exports.write(&ranking)?;
        Ok(if ranking.all_are_right() { SUCCESS } else { NEGATIVE_VERDICT })
    }

    fn own_entrant(&self, case: &Case) -> io::Result<Entrant> {
        let arguments = self.threads.threads.map_or("solve".into(), |count| format!("solve -j {count}"));
        let words = arguments.split(' ').map(String::from).chain(reading_arguments(&case.reading));
        let program = Program(
            std::iter::once(std::env::current_exe()?.into()).chain(words.map(OsString::from)).collect(),
        );
        Ok(Entrant { label: format!("throughway {arguments}"), program })
    }
}
