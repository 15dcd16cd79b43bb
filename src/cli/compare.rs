//! `throughway compare`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::exit::{Failure, NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{Threads, byte_size, duration, is_stdin};
use super::output::{Output, print_verdict, refuse_overwriting, refuse_sharing};
use crate::harness::{Limits, Program, Race, Table};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway compare boards.in --cmd ./bfs --cmd 'python3 astar.py'
  throughway compare mazes.in --cmd ./mine -j 1 --runs 10 --export-markdown race.md")]
pub(super) struct Arguments {
    /// Inputs; each program gets each on its standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// A program with its arguments, split as a shell would split it, but run without one
    #[arg(long = "cmd", value_name = "COMMAND", allow_hyphen_values = true)]
    commands: Vec<String>,
    /// Timed runs of each program
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Untimed runs after the one that checks the answers
    #[arg(long, value_name = "N", default_value_t = 1)]
    warmup: u32,
    /// The wall time that one run may take
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "60s")]
    time_limit: Duration,
    /// The resident memory that one run may take, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = byte_size)]
    memory_limit: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    export_json: Option<PathBuf>,
    /// Write the results as CSV
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,
    /// Write the results as a Markdown table
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let exports = [
            (&self.export_json, Table::to_json as fn(&Table) -> String),
            (&self.export_csv, Table::to_csv),
            (&self.export_markdown, Table::to_markdown),
        ];
        let exports: Vec<_> =
            exports.into_iter().filter_map(|(path, render)| Some((path.as_deref()?, render))).collect();
        refuse_overwriting(self.files.iter().map(PathBuf::as_path), exports.iter().map(|&(path, _)| path))?;
        refuse_sharing(exports.iter().map(|&(path, _)| path))?;
        // Opened now, so that a bad path does not cost the race.
        let outputs =
            exports.iter().map(|&(path, _)| Output::open(Some(path))).collect::<Result<Vec<_>, _>>()?;
        let shows_table = !exports.iter().any(|&(path, _)| is_stdin(path));

        let limits = Limits { time: self.time_limit, memory_bytes: self.memory_limit, output_bytes: 1 << 20 };
        let race = Race { entrants: self.entrants()?, warmups: self.warmup, runs: self.runs, limits };
        let mut table = Table::default();
        for (index, file) in self.files.iter().enumerate() {
            let text = table.add(&race.run(file)?);
            if shows_table {
                print_verdict(&format!("{}{text}", if index > 0 { "\n" } else { "" }), SUCCESS)?;
            }
        }
        for (mut output, (_, render)) in outputs.into_iter().zip(exports) {
            output.write(render(&table).as_bytes())?;
            output.commit(true)?;
        }
        Ok(if table.all_are_right() { SUCCESS } else { NEGATIVE_VERDICT })
    }

    fn entrants(&self) -> Result<Vec<(String, Program)>, Failure> {
        let own_arguments = self.threads.threads.map_or("solve".into(), |count| format!("solve -j {count}"));
        let own = std::iter::once(std::env::current_exe()?.into())
            .chain(own_arguments.split(' ').map(OsString::from));
        let mut entrants = vec![(format!("throughway {own_arguments}"), Program(own.collect()))];
        for command in &self.commands {
            let words = shlex::split(command).filter(|words| !words.is_empty());
            let words = words.ok_or_else(|| {
                Failure::Message(format!("--cmd {command:?} is empty or has an open quote"))
            })?;
            entrants.push((command.clone(), Program(words.into_iter().map(OsString::from).collect())));
        }
        Ok(entrants)
    }
}
