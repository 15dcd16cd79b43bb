//! `throughway validate`

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::console::say;
use super::exit::{NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{Recognition, Threads, open};
use super::output::{Output, print_verdict};
use super::protocol::{KATTIS_ACCEPT, KATTIS_REJECT, Protocol, TESTLIB_FAIL};
use crate::detect::Detected;
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::Settings;
use crate::error::Error;
use crate::registry::with_puzzle;
use crate::tasks::Validate;
use crate::text::counted;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway validate boards.in
  throughway validate --kattis --puzzle maze < secret/1.in")]
pub(super) struct Arguments {
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    recognition: Recognition,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    protocol: Protocol,
    /// Passed to testlib validators. The overview lists named bounds, and there are none.
    #[arg(long = "testOverviewLogFileName", hide = true, requires = "testlib")]
    overview: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        match self.validate() {
            Err(failure) if self.protocol.testlib => {
                failure.report();
                Ok(TESTLIB_FAIL)
            }
            outcome => outcome,
        }
    }

    fn validate(&self) -> Outcome {
        let mut tell = |mut finding: Diagnostic| {
            finding.severity = Severity::Error;
            say(finding);
        };
        let settings = Settings { strict: true, keep_going: true, ..Settings::default() };
        let (pool, mut proceed) = (self.threads.pool(), |()| Ok(ControlFlow::Continue(())));
        let input = open(&self.file).and_then(|input| Detected::new(input, self.recognition.kind()));
        let result = input.and_then(|input| {
            with_puzzle!(input.kind, P => {
                input.run::<P, _>(Validate, &pool, &settings, &mut tell, &mut proceed)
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
        if let Some(path) = &self.overview {
            Output::write_whole(Some(path), b"")?;
        }
        match verdict {
            Ok(_) if self.protocol.testlib => Ok(SUCCESS),
            Err(reason) if self.protocol.testlib => {
                say(format_args!("FAIL {reason}"));
                Ok(TESTLIB_FAIL)
            }
            Ok(count) => print_verdict(
                &format!("valid: {count}\n"),
                if self.protocol.kattis { KATTIS_ACCEPT } else { SUCCESS },
            ),
            Err(reason) => print_verdict(
                &format!("invalid: {reason}\n"),
                if self.protocol.kattis { KATTIS_REJECT } else { NEGATIVE_VERDICT },
            ),
        }
    }
}
