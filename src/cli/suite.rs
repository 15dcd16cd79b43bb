//! `throughway suite`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::exit::{Failure, Outcome, SUCCESS};
use super::options::{PuzzleName, duration, one_of};
use super::output::Outputs;
use crate::api::{Registered, Solver, with_puzzle};
use crate::cli::console::say;
use crate::harness::{PackageFormat, Suite, is_package_file, is_test_file, package};
use crate::input::{Input, display_name};
use crate::puzzle::StressTest;

const USUAL_TIME_LIMIT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway suite traffic --out-dir tests
  throughway suite maze --kattis --out-dir mazes
  throughway suite traffic --kattis=2025-09 --seed 7 --add slow.in --time-limit 3s --out-dir jam")]
pub(super) struct Arguments {
    /// The puzzle
    puzzle: PuzzleName,
    /// Where to write NAME.in and NAME.ans for each test
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    /// Add random tests, which this seed decides
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Add an input of your own, which must pass `validate`
    #[arg(long, value_name = "FILE")]
    add: Vec<PathBuf>,
    /// Write a problem package in this format; name DIR with lower-case letters and digits only
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "legacy")]
    #[arg(value_parser = one_of(PackageFormat::ALL, PackageFormat::name))]
    kattis: Option<PackageFormat>,
    /// The package's time limit [default: 5s]
    #[arg(long, value_name = "DURATION", value_parser = duration, requires = "kattis")]
    time_limit: Option<Duration>,
    /// Replace the files that an earlier run left in DIR
    #[arg(long)]
    force: bool,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        with_puzzle!(self.puzzle.0, P => self.write::<P>())
    }

    fn write<P: StressTest + Registered>(&self) -> Outcome {
        let added =
            self.add.iter().map(|path| self.valid_scenarios::<P>(path)).collect::<Result<Vec<_>, _>>()?;
        let is_ours = |path: &str| is_test_file(path) || is_package_file(path);
        let mut folder = Outputs::beside(&self.add).folder(&self.out_dir, self.force, 3, &is_ours)?;
        let suite = Suite::new::<P>(self.seed, &added);
        let files = match self.kattis {
            Some(format) => package::<P>(suite, format, self.time_limit.unwrap_or(USUAL_TIME_LIMIT)),
            None => suite.into_files(),
        };
        files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
        Ok(SUCCESS)
    }

    /// The file may be saved in any way, since it is written anew. Its scenarios must be within the statement.
    fn valid_scenarios<P: StressTest + Registered>(&self, path: &Path) -> Result<Vec<P::Scenario>, Failure> {
        let solver = Solver::new().puzzle(self.puzzle.0).on_warning(say);
        let refusal = || Failure::Message(format!("{} is not within the statement", display_name(path)));
        let mut scenarios = Vec::new();
        solver.open(Input::open(path)?)?.batches::<P>(&mut |batch| {
            scenarios.extend(batch.into_iter().map(|(_, scenario)| scenario));
            Ok(ControlFlow::Continue(()))
        })?;
        let mut text = Vec::new();
        scenarios
            .iter()
            .try_for_each(|it| P::write(it, &P::Options::default(), &mut text))
            .map_err(|_| refusal())?;
        text.extend_from_slice(P::terminator(&P::Options::default()));
        let summary = solver.open(Input::from_bytes(display_name(path), text))?.validate(None)?;
        if summary.failed() > 0 || summary.warnings() > 0 || scenarios.is_empty() {
            Err(refusal())
        } else {
            Ok(scenarios)
        }
    }
}
