//! Takes `stress` through its steps: find, shrink, report and save.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ahash::AHashSet;

use super::report;
use crate::api::{Registered, Solver};
use crate::cli::console::{Console, say};
use crate::cli::exit::{Failure, NEGATIVE_VERDICT, Outcome, SUCCESS};
use crate::cli::options::open;
use crate::cli::output::{print_unless_closed, print_verdict, save_numbered};
use crate::error::Error;
use crate::harness::{
    Batch, Coverage, Examined, Find, FindsFolder, Interruption, Origin, Program, Progress,
    Signature, SlowestRequest, Stress, Verdict,
};
use crate::picture::Picture;
use crate::puzzle::{Explain, Puzzle, StressTest};
use crate::text::counted;

/// The index of a round, and what failed in it.
type FailedRound<P> = (usize, Find<<P as Puzzle>::Scenario>);

/// `--keep-going` stops after this many failures, counting those that shrink to an earlier one.
const MAX_FAILURES: usize = 12;

/// A longer picture goes to a file.
const SHOWN_PICTURE_LINES: usize = 32;

pub(super) struct Driver<'a, P: StressTest> {
    pub stress: Stress<P>,
    pub program: Program,
    pub shrink_time: Duration,
    pub finds: FindsFolder<'a>,
}

impl<P: StressTest + Explain + Registered> Driver<'_, P> {
    /// With `defers_slowness`, the first time-out is put aside while the search goes on for
    /// something worse.
    pub fn search(&self, keeps_going: bool, defers_slowness: bool) -> Outcome {
        let rounds = &self.stress.rounds;
        let mut coverage = Coverage::default();
        let mut listed = AHashSet::new();
        let mut deferred = None;
        let mut failures_left = if keeps_going { MAX_FAILURES } else { 1 };
        while failures_left > 0
            && let Some((round, find)) = self.next_failure(&mut coverage)?
        {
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
        if let Some((round, find)) = deferred {
            if listed.is_empty() {
                print_unless_closed(&format!(
                    "No wrong answer was found.\n{}\n",
                    report::coverage(rounds, &coverage)
                ))?;
            } else if !keeps_going {
                let name = report::round_name(rounds, round, true);
                return print_verdict(
                    &format!("\nIt was also too slow in {name}.\n"),
                    NEGATIVE_VERDICT,
                );
            }
            self.report_round(round, find, &mut listed)?;
        }
        if listed.is_empty() {
            return print_verdict(&report::accepted(rounds, &coverage), SUCCESS);
        }
        if keeps_going {
            let failures = counted(listed.len(), "different failure");
            print_unless_closed(&format!(
                "\n{failures} in {}\n",
                counted(coverage.next_round, "run")
            ))?;
        }
        Ok(NEGATIVE_VERDICT)
    }

    fn next_failure(&self, coverage: &mut Coverage) -> Result<Option<FailedRound<P>>, Failure> {
        let console = Console::with_status();
        let failed = self.stress.find_failure(coverage, &|round, progress| {
            let name = report::round_name(&self.stress.rounds, round, true);
            match progress {
                Progress::Started => console.set_status(name),
                Progress::Waiting => {
                    console.clear_for(|| say(format_args!("waiting for the program in {name}")));
                }
            }
        });
        console.close();
        Ok(failed?)
    }

    /// Shrinks the failure of a round, and reports it unless one like it is listed already.
    fn report_round(
        &self,
        round: usize,
        find: Find<P::Scenario>,
        listed: &mut AHashSet<Signature>,
    ) -> Result<(), Failure> {
        let rounds = &self.stress.rounds;
        let verdict = find.run.verdict;
        say(format_args!(
            "{} in {}; shrinking",
            verdict.code(),
            report::round_name(rounds, round, verdict.is_over_limit())
        ));
        let examined = self.stress.examine(find, self.shrink_time)?;
        if !listed.insert(self.stress.signature(&examined.find)) {
            return Ok(());
        }
        if listed.len() > 1 {
            print_unless_closed("\n----\n\n")?;
        }
        let origin = match rounds.origin(round) {
            Origin::Saved(path) => format!("\nThe saved find {path} still fails.\n"),
            Origin::Trap(trap) => {
                report::trap_line(trap, &examined.find, self.stress.cause(trap, &examined.find)?)
            }
            Origin::Generator(seed) => format!("\nThe generator made it with seed {seed}.\n"),
            Origin::Profile(_) => String::new(),
        };
        self.show(&examined, &origin)
    }

    pub fn shrink_file(&self, path: &Path, solver: &Solver) -> Outcome {
        let exchange = &self.stress.tester.exchange;
        let run = solver.open(open(path)?)?;
        let name = run.name().to_owned();
        let mut scenarios = Vec::new();
        for (number, scenario) in (1..).zip(run.collect::<P>()?) {
            let given = exchange.as_given(&scenario);
            scenarios.push(given.ok_or_else(|| {
                format!("the program's format cannot hold scenario {number} of {name}")
            })?);
        }
        for batch in scenarios.chunks(if exchange.is_batched() { usize::MAX } else { 1 }) {
            if let Some(find) = self.stress.try_input(batch)? {
                say(format_args!("{} on {name}; shrinking", find.run.verdict.code()));
                let examined = self.stress.examine(find, self.shrink_time)?;
                self.show(
                    &examined,
                    &report::scope_line::<P>(&examined.find, &self.stress.rounds.request),
                )?;
                return Ok(NEGATIVE_VERDICT);
            }
        }
        let count = counted(scenarios.len(), "scenario");
        print_verdict(&format!("AC: {count} of {name}; there is nothing to shrink\n"), SUCCESS)
    }

    pub fn find_slowest(&self, request: &SlowestRequest) -> Outcome {
        let console = Console::with_status();
        console.set_status("looking for slow scenarios");
        let ending = self.stress.find_slowest(request);
        console.close();
        let slowest = match ending {
            Ok(slowest) => slowest,
            Err(Interruption::Trouble(error)) => return Err(error.into()),
            Err(Interruption::Failure(find)) => {
                say(format_args!("{} while timing; shrinking", find.run.verdict.code()));
                self.show(&self.stress.examine(*find, self.shrink_time)?, "")?;
                return Ok(NEGATIVE_VERDICT);
            }
        };
        let mut paths = Vec::new();
        for found in &slowest.found {
            let batch = self.stress.tester.batch(vec![found.scenario.clone()]);
            paths.push(self.save(&batch, "slow", &[])?.swap_remove(0));
        }
        print_verdict(&report::slowest(&slowest, &paths, request), SUCCESS)
    }

    /// Saves an input under a name with this label and a number. Its answers and other files go
    /// beside it, by their extensions. If the folder has that input, only its path is returned.
    fn save(
        &self,
        batch: &Batch<P::Scenario>,
        label: &str,
        others: &[(&str, &[u8])],
    ) -> Result<Vec<PathBuf>, Error> {
        if let Some(earlier) = self.finds.path_of(&batch.input) {
            return Ok(vec![earlier]);
        }
        let name = self.stress.tester.exchange.file_name(&batch.scenarios, label);
        let (stem, extension) = name.rsplit_once('.').expect("a name that we have made");
        let answers = batch.judge.model_output();
        let files = [&[(extension, &batch.input[..]), ("ans", &answers)], others].concat();
        save_numbered(self.finds.path, stem, &files)
    }

    /// The title and the picture of the scenario at fault. It shows the program's own play if its
    /// output is one, and else the expected answer.
    fn picture(&self, find: &Find<P::Scenario>) -> Result<(String, Picture), Error> {
        let index = find.suspect().unwrap_or(find.scenarios().len() - 1);
        let scenario = &find.scenarios()[index];
        let prints_play = P::ANSWER_IS_PLAY || find.batch.judge.expects_moves();
        if prints_play
            && find.run.verdict == Verdict::WrongAnswer
            && find.run.has_ended_well()
            && let Ok(picture) = P::draw_play(scenario, &find.run.output)
        {
            return Ok(("The program's own play".into(), picture));
        }
        Ok((format!("Scenario {}", index + 1), Solver::new().threads(1).draw::<P>(scenario)?))
    }

    fn show(&self, examined: &Examined<P::Scenario>, origin: &str) -> Result<(), Failure> {
        let find = &examined.find;
        let (title, picture) = self.picture(find)?;
        let drawing = picture.to_text(&title);
        let is_long = drawing.lines().count() > SHOWN_PICTURE_LINES;
        let drawing = if is_long { String::new() } else { format!("\n{drawing}") };
        // The case is shown first, so that it is not lost if it cannot be saved.
        print_unless_closed(&format!("{}{drawing}{origin}", report::describe::<P>(examined)))?;

        let mut others = vec![("out", &find.run.output[..])];
        if !find.run.errors.is_empty() {
            others.push(("err", &find.run.errors));
        }
        let svg = is_long.then(|| picture.to_svg(&title));
        if let Some(svg) = &svg {
            others.push(("svg", svg.as_bytes()));
        }
        let paths = self.save(&find.batch, &find.run.verdict.code().to_lowercase(), &others)?;
        let options = self.stress.tester.exchange.grade_options(find.scenarios());
        Ok(print_unless_closed(&report::saved(&paths, &self.program, find.limits, options))?)
    }
}
