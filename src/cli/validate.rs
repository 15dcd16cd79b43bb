//! `throughway validate`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::say;
use super::exit::{ERROR, NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{Recognition, Threads, refuse_rereading};
use super::output::{Output, print_verdict};
use super::protocol::{KATTIS_ACCEPT, KATTIS_REJECT, Protocol, TESTLIB_FAIL};
use crate::api::{Detected, with_puzzle};
use crate::engine::Settings;
use crate::error::Error;
use crate::input::display_name;
use crate::parallel::Pool;
use crate::puzzle::WriteText;
use crate::tasks::Validate;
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
    #[command(flatten)]
    recognition: Recognition,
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
    #[arg(long = "testCase", hide = true, requires = "testlib", value_parser = clap::value_parser!(u32).range(1..))]
    case: Option<u32>,
    #[arg(long = "testCaseFileName", hide = true, requires = "testlib")]
    case_file: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        refuse_rereading(&self.files)?;
        let (pool, mut worst) = (self.threads.pool(), SUCCESS);
        for path in &self.files {
            worst = worst.max(self.validate(path, &pool).unwrap_or_else(|failure| failure.report()));
        }
        Ok(match worst {
            SUCCESS if self.protocol.kattis => KATTIS_ACCEPT,
            NEGATIVE_VERDICT if self.protocol.kattis => KATTIS_REJECT,
            NEGATIVE_VERDICT | ERROR if self.protocol.testlib => TESTLIB_FAIL,
            code => code,
        })
    }

    fn validate(&self, path: &Path, pool: &Arc<Pool>) -> Outcome {
        let mut tell = |mut finding: Diagnostic| {
            finding.severity = Severity::Error;
            say(finding);
        };
        let settings = Settings { strict: true, keep_going: true, ..Settings::default() };
        let (task, mut texts) =
            (Validate { keeps_text: self.markup.is_some() || self.case.is_some() }, Vec::new());
        let input =
            self.protocol.open(path).and_then(|input| Detected::new(input, &self.recognition.reading()));
        let result = input.and_then(|input| {
            with_puzzle!(input.kind, P => {
                let summary = input.run::<P, _>(task, pool, &settings, &mut tell, &mut |batch| {
                    texts.extend(batch);
                    Ok(ControlFlow::Continue(()))
                });
                if let Some(last) = texts.last_mut() {
                    last.extend_from_slice(P::terminator(&Default::default()));
                }
                summary
            })
        });
        let verdict = match result {
            Ok(summary) => match summary.failed() + summary.warnings() {
                0 if summary.scenarios() > 0 => Ok(counted(summary.scenarios() as usize, "scenario")),
                0 => Err("no scenario before the final 0 on line 1".into()),
                findings => Err(counted(findings as usize, "finding")),
            },
            Err(Error::Input(finding)) => {
                tell(*finding);
                Err("it cannot be read to its end".into())
            }
            Err(error) => return Err(error.into()),
        };
        let name = if self.files.len() > 1 { format!("{}: ", display_name(path)) } else { String::new() };
        match verdict {
            Ok(_) if self.protocol.testlib => Ok(self.write_testlib_logs(&texts).map(|()| SUCCESS)?),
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
            Some("stdout") => Output::write_whole(None, bytes),
            Some("stderr") => io::stderr().write_all(bytes).map_err(Error::Write),
            _ => Output::write_whole(Some(path), bytes),
        };
        if let Some(path) = &self.overview {
            write(path, b"")?;
        }
        if let Some(path) = &self.markup {
            // The markup escapes `!` and `\`, but no valid input has either.
            let marked =
                (1..).zip(scenarios).map(|(number, text)| [format!("!c{number};").as_bytes(), text].concat());
            write(path, &[b"MU\xF3\x01".into()].into_iter().chain(marked).collect::<Vec<_>>().concat())?;
        }
        if let Some(text) = self.case.and_then(|number| scenarios.get(number as usize - 1)) {
            write(self.case_file.as_deref().unwrap_or(Path::new("stdout")), text)?;
        }
        Ok(())
    }
}
