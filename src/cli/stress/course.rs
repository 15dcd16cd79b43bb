//! The course of `stress`: find, shrink, report and save.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ahash::AHashSet;

use super::{finds, report};
use crate::api::{Registered, Solver};
use crate::cli::console::{Console, say};
use crate::cli::exit::{Failure, NEGATIVE_VERDICT, Outcome, SUCCESS};
use crate::cli::options::open;
use crate::cli::output::print_verdict;
use crate::error::Error;
use crate::harness::{Coverage, Examined, Find, Interruption, Origin, Progress, Stress, Verdict};
use crate::puzzle::{Explain, StressTest};
use crate::text::counted;

/// `--keep-going` stops after this many failures, counting those that shrink to an earlier one.
const MAX_FAILURES: usize = 12;

pub(super) struct Course<'a, P: StressTest> {
    pub stress: Stress<P>,
    pub shrink_time: Duration,
    pub save: &'a Path,
}

/// The verdict and the input of each failure that has been reported.
type Listed = AHashSet<(Verdict, Vec<u8>)>;

impl<P: StressTest + Explain + Registered> Course<'_, P> {
    /// With `defers_slowness`, the first time-out is put aside while the search goes on for something worse.
    pub fn search(&self, keeps_going: bool, defers_slowness: bool) -> Outcome {
        let rounds = &self.stress.rounds;
        let mut coverage = Coverage::default();
        let mut listed = Listed::new();
        let mut deferred = None;
        let mut failures_left = if keeps_going { MAX_FAILURES } else { 1 };
        while failures_left > 0 {
            let console = Console::with_status();
            let failed = self.stress.find_failure(&mut coverage, &|round, progress| {
                let name = report::round_name(rounds, round, true);
                match progress {
                    Progress::Started => console.set_status(name),
                    Progress::Waiting => {
                        console
                            .clear_for(|| say(format_args!("waiting for the program in {name}")));
                    }
                }
            });
            console.close();
            let Some((round, find)) = failed? else { break };
            // A program that cannot answer the very first input has nothing more to show.
            if defers_slowness && find.run.verdict == Verdict::TimeLimit && round != rounds.saved {
                say(format_args!(
                    "TLE in {}; looking on for wrong answers",
                    report::round_name(rounds, round, true)
                ));
                self.stress.put_aside(round, &find, &mut coverage);
                deferred = Some((round, find));
            } else {
                self.report_round(round, find, &mut listed)?;
                failures_left -= 1;
            }
        }
        match deferred {
            Some((round, _)) if !keeps_going && !listed.is_empty() => {
                let text = format!(
                    "\nIt was also too slow in {}.\n",
                    report::round_name(rounds, round, true)
                );
                return print_verdict(&text, NEGATIVE_VERDICT);
            }
            Some((round, find)) => {
                if listed.is_empty() {
                    print_verdict(
                        &format!(
                            "No wrong answer was found.\n{}\n",
                            report::coverage(rounds, &coverage)
                        ),
                        NEGATIVE_VERDICT,
                    )?;
                }
                self.report_round(round, find, &mut listed)?;
            }
            None => {}
        }
        match listed.len() {
            0 => print_verdict(&report::accepted(rounds, &coverage), SUCCESS),
            count if keeps_going => {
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

    /// Shrinks the failure of a round, and reports it unless it is listed already.
    fn report_round(
        &self,
        round: usize,
        find: Find<P::Scenario>,
        listed: &mut Listed,
    ) -> Result<(), Failure> {
        let rounds = &self.stress.rounds;
        let verdict = find.run.verdict;
        say(format_args!(
            "{} in {}; shrinking",
            verdict.code(),
            report::round_name(rounds, round, verdict.is_over_limit())
        ));
        let examined = self.stress.examine(find, self.shrink_time)?;
        if !listed.insert((examined.find.run.verdict, examined.find.text.input.clone())) {
            return Ok(());
        } else if listed.len() > 1 {
            print_verdict("\n----\n\n", NEGATIVE_VERDICT)?;
        }
        let origin = match rounds.origin(round) {
            Origin::Saved(path) => format!("\nThe saved find {path} still fails.\n"),
            Origin::Trap(trap) => {
                report::trap_line(trap, &examined.find, self.stress.cause(trap, &examined.find)?)
            }
            Origin::Generator(seed) => format!("\nThe generator made it with seed {seed}.\n"),
            Origin::Profile(_) => String::new(),
        };
        self.show(&examined, &origin).map(drop)
    }

    pub fn shrink_file(&self, path: &Path, solver: Solver) -> Outcome {
        let exchange = &self.stress.tester.exchange;
        let run = solver.open(open(path)?)?;
        let name = run.name().to_owned();
        let mut scenarios = Vec::new();
        run.batches::<P>(&mut |batch| {
            for (number, scenario) in batch {
                let unfit = || {
                    Error::Invalid(format!(
                        "the program's format cannot hold scenario {number} of {name}"
                    ))
                };
                scenarios.push(exchange.as_given(&scenario).ok_or_else(unfit)?);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        for batch in scenarios.chunks(if exchange.is_batched() { usize::MAX } else { 1 }) {
            if let ControlFlow::Break(find) = self.stress.try_input(batch)? {
                say(format_args!("{} on {name}; shrinking", find.run.verdict.code()));
                return self.show(&self.stress.examine(find, self.shrink_time)?, "");
            }
        }
        print_verdict(
            &format!(
                "AC: {} of {name}; there is nothing to shrink\n",
                counted(scenarios.len(), "scenario")
            ),
            SUCCESS,
        )
    }

    pub fn find_slowest(&self, duration: Duration) -> Outcome {
        let console = Console::with_status();
        console.set_status("looking for slow scenarios");
        let ending = self.stress.find_slowest(duration);
        console.close();
        let slowest = match ending {
            Ok(slowest) => slowest,
            Err(Interruption::Trouble(error)) => return Err(error.into()),
            Err(Interruption::Failure(find)) => {
                say(format_args!("{} while timing; shrinking", find.run.verdict.code()));
                return self.show(&self.stress.examine(*find, self.shrink_time)?, "");
            }
        };
        let mut paths = Vec::new();
        for found in &slowest.found {
            let batch = std::slice::from_ref(&found.scenario);
            let text = self.stress.tester.exchange.text(batch);
            paths.push(
                self.save(batch, "slow", &text.input, &[("ans", &text.answers)])?.swap_remove(0),
            );
        }
        print_verdict(
            &report::slowest::<P>(&slowest, &paths, self.stress.tester.limits.cpu.as_secs_f64()),
            SUCCESS,
        )
    }

    /// Saves an input under a name with this label, and other files beside it by their extensions.
    fn save(
        &self,
        batch: &[P::Scenario],
        label: &str,
        input: &[u8],
        others: &[(&str, &[u8])],
    ) -> Result<Vec<PathBuf>, Error> {
        finds::save(self.save, &self.stress.tester.exchange.file_name(batch, label), input, others)
    }

    fn show(&self, examined: &Examined<P::Scenario>, origin: &str) -> Outcome {
        let find = &examined.find;
        let index = self.stress.suspect(find).unwrap_or(find.batch.len() - 1);
        let picture =
            Solver::new().threads(1).draw::<P>(&find.batch[index]).map_err(Error::from)?;
        let title = format!("Scenario {}", index + 1);
        let drawing = picture.to_text(&title);
        let is_long = drawing.lines().count() > report::SHOWN_PICTURE_LINES;
        // The case is shown first, so that it is not lost if it cannot be saved.
        let drawing = if is_long { String::new() } else { format!("\n{drawing}") };
        print_verdict(
            &format!("{}{drawing}{origin}", report::describe::<P>(examined)),
            NEGATIVE_VERDICT,
        )?;

        let svg = is_long.then(|| picture.to_svg(&title));
        let mut others = vec![("ans", &find.text.answers[..]), ("out", &find.run.output)];
        others.extend((!find.run.errors.is_empty()).then_some(("err", &find.run.errors[..])));
        others.extend(svg.as_ref().map(|svg| ("svg", svg.as_bytes())));
        let paths = self.save(
            &find.batch,
            &find.run.verdict.code().to_lowercase(),
            &find.text.input,
            &others,
        )?;
        let tester = &self.stress.tester;
        print_verdict(
            &report::saved(
                &paths,
                &tester.program,
                find.limits,
                tester.exchange.grade_options(&find.batch),
            ),
            NEGATIVE_VERDICT,
        )
    }
}
