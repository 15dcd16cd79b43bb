//! `throughway validate`

use std::io::{self, Write};

use std::path::{Path, PathBuf};

use super::console::say;
use super::exit::{ERROR, NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{PuzzleName, Threads, refuse_rereading};
use super::output::{Outputs, print_verdict};
use super::protocol::{KATTIS_ACCEPT, KATTIS_REJECT, Protocol, TESTLIB_FAIL};
use crate::api::Solver;
use crate::error::Error;
use crate::input::display_name;

use crate::text::{Diagnostic, Severity, counted};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway validate tests/*.in
  throughway validate --kattis --puzzle maze < secret/1.in")]
pub(super) struct Arguments {
    /// Inputs; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Read the input as this puzzle, whatever it looks like
    #[arg(long)]
    puzzle: Option<PuzzleName>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    protocol: Protocol,
    /// testlib's overview lists named bounds. We have none, so it is empty.
    #[arg(long = "testOverviewLogFileName", hide = true, requires = "testlib")]
    overview: Option<PathBuf>,
    /// Gets the input, with a mark before each scenario.
    #[arg(long = "testMarkupFileName", hide = true, requires = "testlib")]
    markup: Option<PathBuf>,
    /// The scenario to extract.
    #[arg(
        long = "testCase",
        hide = true,
        requires = "testlib",
        value_parser = clap::value_parser!(u32).range(1..)
    )]
    case: Option<u32>,
    #[arg(long = "testCaseFileName", hide = true, requires = "testlib")]
    case_file: Option<PathBuf>,
}

/// To a validator, every finding is an error.
fn tell(mut finding: Diagnostic) {
    finding.severity = Severity::Error;
    say(finding);
}

impl Arguments {
    pub fn run(self) -> Outcome {
        refuse_rereading(&self.files)?;
        let mut solver = self.threads.solver().on_warning(tell);
        if let Some(name) = self.puzzle {
            solver = solver.puzzle(name.0);
        }
        let mut worst = SUCCESS;
        for path in &self.files {
            worst =
                worst.max(self.validate(path, &solver).unwrap_or_else(|failure| failure.report()));
        }
        Ok(match worst {
            SUCCESS if self.protocol.kattis => KATTIS_ACCEPT,
            NEGATIVE_VERDICT if self.protocol.kattis => KATTIS_REJECT,
            NEGATIVE_VERDICT | ERROR if self.protocol.testlib => TESTLIB_FAIL,
            code => code,
        })
    }

    fn validate(&self, path: &Path, solver: &Solver) -> Outcome {
        let mut texts = Vec::new();
        let keeps_texts = self.markup.is_some() || self.case.is_some();
        let run = self.protocol.open(path).and_then(|input| solver.open(input));
        let verdict = match run.and_then(|run| run.validate(keeps_texts.then_some(&mut texts))) {
            Ok(summary) => match summary.failed() + summary.warnings() {
                0 if summary.scenarios() > 0 => {
                    Ok(counted(summary.scenarios() as usize, "scenario"))
                }
                0 => Err("no scenario before the final 0 on line 1".into()),
                findings => Err(counted(findings as usize, "finding")),
            },
            Err(Error::Input(finding)) => {
                tell(*finding);
                Err("it cannot be read to its end".into())
            }
            Err(error) => return Err(error.into()),
        };
        let name =
            if self.files.len() > 1 { format!("{}: ", display_name(path)) } else { String::new() };
        match verdict {
            Ok(_) if self.protocol.testlib => {
                Ok(self.write_testlib_logs(&texts).map(|()| SUCCESS)?)
            }
            Err(reason) if self.protocol.testlib => {
                say(format_args!("FAIL {name}{reason}"));
                Ok(NEGATIVE_VERDICT)
            }
            Ok(count) => print_verdict(&format!("{name}valid: {count}\n"), SUCCESS),
            Err(reason) => print_verdict(&format!("{name}invalid: {reason}\n"), NEGATIVE_VERDICT),
        }
    }

    /// testlib writes these only for a valid input.
    fn write_testlib_logs(&self, scenarios: &[Vec<u8>]) -> Result<(), Error> {
        let write = |path: &Path, bytes: &[u8]| match path.to_str() {
            Some("stdout") => Outputs::beside(&self.files).open(None)?.write_whole(bytes),
            Some("stderr") => io::stderr().write_all(bytes).map_err(Error::Write),
            _ => Outputs::beside(&self.files).open(Some(path))?.write_whole(bytes),
        };
        if let Some(path) = &self.overview {
            write(path, b"")?;
        }
        if let Some(path) = &self.markup {
            // The markup escapes `!` and `\`, but no valid input has either.
            let marked = (1..)
                .zip(scenarios)
                .map(|(number, text)| [format!("!c{number};").as_bytes(), text].concat());
            write(
                path,
                &[b"MU\xF3\x01".into()].into_iter().chain(marked).collect::<Vec<_>>().concat(),
            )?;
        }
        if let Some(text) = self.case.and_then(|number| scenarios.get(number as usize - 1)) {
            write(self.case_file.as_deref().unwrap_or(Path::new("stdout")), text)?;
        }
        Ok(())
    }
}
