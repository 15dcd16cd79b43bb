//! The options of `stress`, and its course: find, shrink, report.

use std::ffi::OsString;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ahash::AHashSet;

use super::report;
use crate::api::{Registered, read_all, with_puzzle};
use crate::cli::console::{Console, say};
use crate::cli::exit::{NEGATIVE_VERDICT, Outcome, SUCCESS};
use crate::cli::options::{Measures, PuzzleName, Threads, duration, open, profile_name, seed_or_fresh};
use crate::cli::output::{print_verdict, save_numbered};
use crate::cli::programs::MemoryLimits;

use crate::error::Error;
use crate::harness::{Coverage, Find, Program, Replays, Rounds, Stress, Tester, Verdict, Workspace};
use crate::puzzle::{Explain, Profile, Request, StressTest};
use crate::text::counted;

/// `--keep-going` stops after this many failures, counting those that shrink to an earlier one.
const MAX_FAILURES: usize = 12;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway stress traffic -- ./my-solution
  throughway stress maze --duration 1m --memory-limit 128M -- python3 maze.py
  throughway stress traffic --skip TLE,own-truck --keep-going -- python3 bfs.py
  throughway stress traffic --from failing.in -- ./my-solution")]
// The judge's format has no walls.
#[command(mut_arg("walls", |walls| walls.hide(true)))]
pub(in crate::cli) struct Arguments {
    /// The puzzle that the program solves
    puzzle: PuzzleName,
    /// Decides the random inputs after the traps [default: a fresh one, printed on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How long to look for a failure [default: until the traps are done, and at least 10s]
    #[arg(long, value_parser = duration)]
    duration: Option<Duration>,
    /// The CPU time that one run may take; a large trap gets more
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "2s")]
    time_limit: Duration,
    #[command(flatten)]
    memory: MemoryLimits,
    /// Use only random inputs of this profile, and no traps
    #[arg(long, value_name = "NAME", value_parser = profile_name())]
    profile: Option<Profile>,
    #[command(flatten)]
    measures: Measures,
    /// Pass over a verdict such as TLE, a trap such as own-truck, or all `traps`
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    skip: Vec<String>,
    /// Go on after a failure, and list each different one
    #[arg(long)]
    keep_going: bool,
    /// Shrink this failing input, and look for no other
    #[arg(long, value_name = "FILE", conflicts_with_all = ["Measures", "profile", "keep_going"])]
    from: Option<PathBuf>,
    /// How long to shrink a failing input
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "30s")]
    shrink_time: Duration,
    /// Where to save a failing case
    #[arg(long, value_name = "DIR", default_value = "throughway-finds")]
    save: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// The program and its arguments; no shell is used, and {input} and {output} stand for files
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

fn verdict_named(name: &str) -> Option<Verdict> {
    Verdict::FAILURES.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(name))
}

impl Arguments {
    pub fn run(self) -> Outcome {
        with_puzzle!(self.puzzle.0, P => self.test::<P>())
    }

    fn test<P: StressTest + Explain + Registered>(&self) -> Outcome {
        let seed = if self.from.is_some() { 0 } else { seed_or_fresh(self.seed) };
        let traps: Vec<_> =
            self.skip.iter().map(String::as_str).filter(|name| verdict_named(name).is_none()).collect();
        let stress = Stress::<P> {
            tester: Tester {
                program: Program::new(self.command.clone(), &Workspace::current()?),
                limits: self.memory.with_time(self.time_limit),
            },
            rounds: Rounds::new(Request { seed, ..self.measures.request() }, self.profile, &traps)?,
            duration: self.duration,
            skipped_verdicts: self.skip.iter().filter_map(|name| verdict_named(name)).collect(),
            threads: self.threads.solver().shared_pool().threads(),
        };
        match &self.from {
            Some(path) => self.shrink_file(&stress, path),
            None => self.search(&stress, seed),
        }
    }

    fn search<P: StressTest + Explain>(&self, stress: &Stress<P>, seed: u64) -> Outcome {
        let mut coverage = Coverage::default();
        let mut listed = AHashSet::new();
        for _ in 0..if self.keep_going { MAX_FAILURES } else { 1 } {
            let console = Console::with_status();
            let failed = stress.find_failure(&mut coverage, &|round| {
                console.set_status(report::round_name(&stress.rounds, round));
            });
            console.close();
            let Some((round, find)) = failed? else { break };
            say(format_args!(
                "{} in {}; shrinking",
                find.run.verdict.code(),
                report::round_name(&stress.rounds, round)
            ));
            let origin = stress.rounds.trap(round).map(|trap| report::trap_line::<P>(trap, &find.batch));
            let (find, replays) = stress.shrink_and_replay(find, self.shrink_time)?;
            if listed.insert((find.run.verdict, find.text.input.clone())) {
                let separator = if listed.len() > 1 { "\n----\n\n" } else { "" };
                self.show(stress, &find, replays, &format!("{separator}{}", origin.unwrap_or_default()))?;
            }
        }
        match listed.len() {
            0 => print_verdict(&report::accepted(&stress.rounds, &coverage, seed), SUCCESS),
            count if self.keep_going => {
                let text = format!(
                    "\n{} in {}\n",
                    counted(count, "different failure"),
                    counted(coverage.next_round, "run")
                );
                print_verdict(&text, NEGATIVE_VERDICT)
            }
            _ => Ok(NEGATIVE_VERDICT),
        }
    }

    fn shrink_file<P: StressTest + Explain + Registered>(&self, stress: &Stress<P>, path: &Path) -> Outcome {
        let run = self.threads.solver().puzzle(self.puzzle.0).open(open(path)?)?;
        let name = run.name().to_owned();
        let mut scenarios = Vec::new();
        run.batches::<P>(&mut |batch| {
            for (number, scenario) in batch {
                // The program gets the judge's names, so shrinking must start from those.
                let mut text = Vec::new();
                P::write(&scenario, &P::Options::default(), &mut text).map_err(|_| {
                    Error::Invalid(format!("the judge's format cannot hold scenario {number} of {name}"))
                })?;
                scenarios.extend(read_all::<P>(&text, &P::Options::default())?);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        for batch in scenarios.chunks(if P::IS_BATCHED { usize::MAX } else { 1 }) {
            if let ControlFlow::Break(find) = stress.try_input(batch)? {
                say(format_args!("{} on {name}; shrinking", find.run.verdict.code()));
                let (find, replays) = stress.shrink_and_replay(find, self.shrink_time)?;
                return self.show(stress, &find, replays, "");
            }
        }
        print_verdict(
            &format!("AC: {} of {name}; there is nothing to shrink\n", counted(scenarios.len(), "scenario")),
            SUCCESS,
        )
    }

    fn show<P: StressTest + Explain>(
        &self,
        stress: &Stress<P>,
        find: &Find<P::Scenario>,
        replays: Replays,
        origin: &str,
    ) -> Outcome {
        // The case is shown first, so that it is not lost if it cannot be saved.
        print_verdict(&format!("{origin}{}", report::describe::<P>(find, replays)), NEGATIVE_VERDICT)?;
        let stem = format!("{}-{}", P::NAME, find.run.verdict.code().to_lowercase());
        let files = [("in", &find.text.input[..]), ("ans", &find.text.answers), ("out", &find.run.output)];
        let paths = save_numbered(&self.save, &stem, &files)?;
        print_verdict(&report::saved(&paths[0], &stress.tester.program, find.limits), NEGATIVE_VERDICT)
    }
}
