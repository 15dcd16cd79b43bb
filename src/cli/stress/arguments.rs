//! The options of `stress`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::driver::Driver;
use crate::api::{PuzzleKind, Registered, Solver, with_puzzle};
use crate::cli::commands::words_of;
use crate::cli::console::say;
use crate::cli::exit::{Failure, Outcome};
use crate::cli::options::{
    BOARDS, Measures, PuzzleName, Threads, counter_name, duration, one_of, profile_name,
    seed_or_fresh,
};
use crate::cli::programs::{MemoryLimits, OutputFile};
use crate::harness::{
    Exchange, FindsFolder, Generator, JudgeExchange, MoveExchange, Program, Rounds, SlowestRequest,
    Stress, Tester, Verdict,
};
use crate::puzzle::{Explain, Generate, Profile, Request, Size, StressTest};
use crate::traffic::options::{BoardOptions, Format, Metric, parse_size};
use crate::traffic::puzzle::Traffic;

const USUAL_TIME_LIMIT: Duration = Duration::from_secs(2);
const TIME_LIMIT_FOR_SLOWEST: Duration = Duration::from_secs(10);
const DURATION_FOR_SLOWEST: Duration = Duration::from_secs(60);
const USUALLY_KEPT: u32 = 3;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway stress traffic -- ./my-solution
  throughway stress maze --duration 1m --memory-limit 128M -- python3 maze.py
  throughway stress traffic --skip TLE,own-truck --keep-going -- python3 bfs.py
  throughway stress maze --gen 'python3 gen.py {seed}' -- ./my-solution
  throughway stress traffic --from failing.in -- ./my-solution
  throughway stress traffic --prints-moves --to csv --size 9x9 -- python3 main.py {input}
  throughway stress mari --slowest --instructions 6 -- ./my-solution
  throughway stress traffic --slowest --measure nodes --keep 100 -- ./my-solution")]
#[command(
    mut_arg("walls", |walls| walls.requires("prints_moves").help("Walls on a board; needs --prints-moves"))
)]
pub(in crate::cli) struct Arguments {
    /// The puzzle that the program solves
    puzzle: PuzzleName,
    /// Decides the random inputs after the traps [default: a fresh one, printed on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How long to look [default: until the traps are done, and at least 10s; with --slowest, 60s]
    #[arg(long, value_parser = duration)]
    duration: Option<Duration>,
    /// The CPU time for one run of a program; a large trap gets more [default: 2s, and slowness is
    /// reported last; with --slowest, 10s]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    memory: MemoryLimits,
    /// Use only random inputs of this profile, and no traps
    #[arg(long, value_name = "NAME", value_parser = profile_name())]
    profile: Option<Profile>,
    #[command(flatten)]
    measures: Measures,
    /// Take the inputs after the traps from this command, which has {seed} in it
    #[arg(
        long = "gen",
        value_name = "COMMAND",
        conflicts_with_all = ["Measures", "profile", "from", "slowest"]
    )]
    generator: Option<String>,
    /// Pass over a verdict such as TLE, a trap such as own-truck, or all `traps`
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    skip: Vec<String>,
    /// Go on after a failure, and list each different one
    #[arg(long)]
    keep_going: bool,
    /// Shrink this failing input, and look for no other
    #[arg(long, value_name = "FILE", conflicts_with_all = ["Measures", "profile", "keep_going"])]
    from: Option<PathBuf>,
    /// Look for the scenarios that take the program the most CPU time, and save them
    #[arg(long, conflicts_with_all = ["from", "keep_going"])]
    slowest: bool,
    /// Save this many of the costliest, each of another group, such as a board of another fleet
    /// [default: 3]
    #[arg(
        long,
        value_name = "N",
        requires = "slowest",
        value_parser = clap::value_parser!(u32).range(1..=100_000)
    )]
    keep: Option<u32>,
    /// Climb on the last NAME=NUMBER that the program writes to standard error [default: cpu]
    #[arg(long, value_name = "NAME", requires = "slowest", value_parser = counter_name)]
    measure: Option<String>,
    /// How long to shrink a failing input
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "30s")]
    shrink_time: Duration,
    /// Where to save what is found; the failures that are there are replayed first
    #[arg(long, value_name = "DIR", default_value = "throughway-finds")]
    save: PathBuf,
    #[command(flatten)]
    output_file: OutputFile,
    #[command(flatten)]
    moves: MoveOptions,
    #[command(flatten)]
    threads: Threads,
    /// The program and its arguments; no shell is used, and {input} and {output} stand for files
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

#[derive(clap::Args)]
struct MoveOptions {
    /// The program reads one board, and prints moves as `check --moves` reads them
    #[arg(long, help_heading = BOARDS)]
    prints_moves: bool,
    /// Also reject moves that cost more than the optimum
    #[arg(long, requires = "prints_moves", help_heading = BOARDS)]
    optimal: bool,
    /// The format that the program reads [default: judge, or another that holds the boards]
    #[arg(
        long,
        value_name = "FORMAT",
        value_parser = one_of(Format::ALL, Format::name),
        requires = "prints_moves",
        help_heading = BOARDS
    )]
    to: Option<Format>,
    /// Give it boards of this size
    #[arg(
        long,
        value_name = "ROWSxCOLUMNS",
        value_parser = parse_size,
        requires = "prints_moves",
        help_heading = BOARDS
    )]
    size: Option<(usize, usize)>,
    /// The own car's row, from 1
    #[arg(
        long,
        value_name = "ROW",
        value_parser = clap::value_parser!(u8).range(1..),
        requires = "prints_moves",
        help_heading = BOARDS
    )]
    row: Option<u8>,
    /// What the cost of its moves counts [default: moves]
    #[arg(
        long,
        value_parser = one_of(Metric::ALL, Metric::name),
        requires = "prints_moves",
        help_heading = BOARDS
    )]
    metric: Option<Metric>,
}

impl MoveOptions {
    fn request(&self, request: &Request) -> Request<BoardOptions> {
        let options = BoardOptions {
            size: self.size,
            metric: self.metric.unwrap_or_default(),
            own_row: self.row.map(|row| usize::from(row) - 1),
            format: self.to,
            ..BoardOptions::default()
        };
        // The boards of a course can all be solved, and its programs count on that.
        let solvable = match self.to {
            Some(Format::Csv) => request.solvable.or(Some(true)),
            _ => request.solvable,
        };
        Request { solvable, ..request.with_options(options) }
    }
}

fn verdict_named(name: &str) -> Option<Verdict> {
    Verdict::FAILURES.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(name))
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let seed = if self.from.is_some() { 0 } else { seed_or_fresh(self.seed) };
        let request = Request { seed, ..self.measures.request() };
        if !self.moves.prints_moves {
            return with_puzzle!(self.puzzle.0, P => self.test_answers::<P>(&request));
        } else if self.puzzle.0 != PuzzleKind::Traffic {
            return Err(Failure::Message("--prints-moves applies only to traffic".into()));
        }
        let request = self.moves.request(&request);
        let options = Traffic::writing_options(&request);
        if request.range(Size::Walls).is_some()
            && matches!(options.format, Some(Format::Judge | Format::Csv | Format::Jams))
        {
            return Err(Failure::Message(
                "that format has no walls; use --to grid, line or exit-grid".into(),
            ));
        }
        self.test::<Traffic>(
            request,
            Box::new(MoveExchange { options, needs_optimum: self.moves.optimal }),
        )
    }

    /// Tests a program that reads and answers as the statement says.
    fn test_answers<P: StressTest + Explain + Registered>(&self, request: &Request<()>) -> Outcome {
        self.test::<P>(request.with_options(P::Options::default()), Box::new(JudgeExchange))
    }

    fn test<P: StressTest + Explain + Registered>(
        &self,
        request: Request<P::Options>,
        exchange: Box<dyn Exchange<P>>,
    ) -> Outcome {
        let slowest = if self.slowest { Some(self.slowest_request()?) } else { None };
        let mut solver = self.threads.solver().puzzle(self.puzzle.0);
        if let Some((rows, columns)) = self.moves.size {
            solver = solver.board_size(rows, columns);
        }
        let finds = FindsFolder { path: &self.save, warn: say };
        let program = self.output_file.program(
            self.command.clone(),
            "the program",
            std::slice::from_ref(&self.save),
        );
        let usual_limit = if self.slowest { TIME_LIMIT_FOR_SLOWEST } else { USUAL_TIME_LIMIT };
        let limits = self.memory.with_time(self.time_limit.unwrap_or(usual_limit));
        let stress = Stress::<P> {
            rounds: self.rounds(request, &*exchange, &finds, &solver)?,
            tester: Tester { exchange, runner: Arc::new(program.clone()), limits },
            duration: self.duration,
            skipped_verdicts: self.skip.iter().filter_map(|name| verdict_named(name)).collect(),
            threads: solver.shared_pool().threads(),
        };
        let driver = Driver { stress, program, shrink_time: self.shrink_time, finds };
        match (&self.from, slowest) {
            (Some(path), _) => driver.shrink_file(path, &solver),
            (None, Some(request)) => driver.find_slowest(&request),
            (None, None) => driver.search(self.keep_going, self.time_limit.is_none()),
        }
    }

    fn rounds<P: StressTest + Registered>(
        &self,
        request: Request<P::Options>,
        exchange: &dyn Exchange<P>,
        finds: &FindsFolder,
        solver: &Solver,
    ) -> Result<Rounds<P>, Failure> {
        let skipped_traps: Vec<_> = self
            .skip
            .iter()
            .map(String::as_str)
            .filter(|name| verdict_named(name).is_none())
            .collect();
        let mut rounds = Rounds::new(request, self.profile, &skipped_traps, exchange)?;
        if self.from.is_none() && !self.slowest {
            let failures = finds.failures(&rounds, exchange, &solver.clone().on_warning(drop));
            rounds.replay_first(failures, exchange.is_batched());
        }
        if let Some(command) = &self.generator {
            let program = Program::in_current_folder(
                words_of(command)?,
                "the generator",
                std::slice::from_ref(&self.save),
                say,
            );
            rounds.generator =
                Some(Generator::new(program, solver.clone(), !self.moves.prints_moves)?);
        }
        Ok(rounds)
    }

    fn slowest_request(&self) -> Result<SlowestRequest, Failure> {
        let counter = match self.measure.as_deref() {
            None | Some("cpu") => None,
            Some(name @ ("wall" | "memory")) => {
                return Err(format!(
                    "--slowest cannot climb on {name}; --measure takes cpu or a counter's name"
                )
                .into());
            }
            Some(name) => Some(name.into()),
        };
        let keep = self.keep.unwrap_or(USUALLY_KEPT) as usize;
        Ok(SlowestRequest {
            duration: self.duration.unwrap_or(DURATION_FOR_SLOWEST),
            keep,
            counter,
        })
    }
}
