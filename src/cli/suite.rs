//! `throughway suite`

use std::path::PathBuf;

use super::exit::{Outcome, SUCCESS};
use super::options::PuzzleName;
use super::output::Outputs;
use crate::api::with_puzzle;
use crate::harness::{is_suite_file, kattis_package, plain_suite};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway suite traffic --out-dir tests
  throughway suite maze --kattis --out-dir mazes")]
pub(super) struct Arguments {
    /// The puzzle
    puzzle: PuzzleName,
    /// Where to write NAME.in and NAME.ans for each trap
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    /// Write a Kattis problem package; name DIR with lower-case letters and digits only
    #[arg(long)]
    kattis: bool,
    /// Replace the files that an earlier run left in DIR
    #[arg(long)]
    force: bool,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let mut folder =
            Outputs::beside(None::<PathBuf>).folder(&self.out_dir, self.force, 3, &is_suite_file)?;
        let files = with_puzzle!(self.puzzle.0, P => if self.kattis { kattis_package::<P>() } else { plain_suite::<P>() });
        files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
        Ok(SUCCESS)
    }
}
