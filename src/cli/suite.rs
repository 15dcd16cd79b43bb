//! `throughway suite`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::exit::{Failure, Outcome, SUCCESS};
use super::folder::{Folder, names_in};
use super::options::{PuzzleName, duration, one_of};
use super::output::Outputs;
use crate::api::{Registered, Solver, with_puzzle};
use crate::cli::console::say;
use crate::harness::{
    PackageFormat, Suite, breach_of_statement, earlier_test_files, excess_over_package,
    is_package_file, package,
};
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
    /// Add inputs of your own, which must pass `validate`
    #[arg(long, value_name = "FILE", num_args = 1..)]
    add: Vec<PathBuf>,
    /// Write a problem package in this format; name DIR with lower-case letters and digits only
    #[arg(
        long,
        value_name = "FORMAT",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "legacy"
    )]
    #[arg(value_parser = one_of(PackageFormat::ALL, PackageFormat::name))]
    kattis: Option<PackageFormat>,
    /// The time limit that the package sets for submissions [default: 5s]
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
        let added = self
            .add
            .iter()
            .map(|path| self.valid_scenarios::<P>(path))
            .collect::<Result<Vec<_>, _>>()?;
        let suite = Suite::new::<P>(self.seed, &added);
        let files = match self.kattis {
            Some(format) => {
                package::<P>(suite, format, self.time_limit.unwrap_or(USUAL_TIME_LIMIT))
            }
            None => suite.into_files(),
        };
        let listing = names_in(&self.out_dir, 3)?;
        let mut names = match self.kattis {
            Some(_) => listing.into_iter().filter(|name| is_package_file(name)).collect(),
            None => earlier_test_files(&listing),
        };
        names.extend(files.iter().map(|(name, _)| name.clone()));
        let mut folder =
            Folder::claim(Outputs::beside(&self.add), &self.out_dir, self.force, &names)?;
        files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
        folder.commit()?;
        if self.kattis.is_some() {
            warn_of_forbidden_name(&self.out_dir);
        }
        Ok(SUCCESS)
    }

    /// The file may be saved in any way, since it is written anew. Its scenarios must be within the
    /// statement.
    fn valid_scenarios<P: StressTest + Registered>(
        &self,
        path: &Path,
    ) -> Result<Vec<P::Scenario>, Failure> {
        let solver = Solver::new().puzzle(self.puzzle.0).on_warning(say);
        let name = display_name(path);
        let scenarios = solver.open(Input::open(path)?)?.collect::<P>()?;
        if self.kattis.is_some()
            && let Some(excess) = excess_over_package::<P>(&scenarios)
        {
            return Err(Failure::Message(format!("{name} has {excess}")));
        }
        match breach_of_statement::<P>(&name, &scenarios)? {
            Some(breach) => {
                Err(Failure::Message(format!("{name} is not within the statement: {breach}")))
            }
            None => Ok(scenarios),
        }
    }
}

/// The package format takes a problem's short name from its folder.
fn warn_of_forbidden_name(folder: &Path) {
    let Some(name) = folder.canonicalize().ok().and_then(|path| Some(path.file_name()?.to_owned()))
    else {
        return;
    };
    if !name
        .as_encoded_bytes()
        .iter()
        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    {
        say(format_args!(
            "warning: the format allows only lower-case letters and digits in a package's name, so \
             rename {}",
            display_name(Path::new(&name))
        ));
    }
}
