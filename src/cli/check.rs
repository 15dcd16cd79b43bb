//! `throughway check`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::console::say;
use super::options::{Recognition, Threads, is_stdin, open};
use super::output::{Output, announce};
use super::protocol::{KATTIS_ACCEPT, KATTIS_REJECT, Protocol, TESTLIB_FAIL, TESTLIB_PRESENTATION_ERROR};
use super::{Failure, NEGATIVE_VERDICT, Outcome, SUCCESS};
use crate::contest::Judge;
use crate::engine::{Recognised, Settings};
use crate::harness::Transcript;
use crate::puzzle::with_puzzle;
use crate::tasks::Expect;
use crate::text::counted;
use crate::{Diagnostic, Error};

#[derive(clap::Args)]
#[command(
    override_usage = "\
throughway check [OPTIONS] INPUT OUTPUT
       throughway check --testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
       throughway check --kattis INPUT ANSWER FEEDBACK_DIR [ARGUMENT]... < OUTPUT",
    after_help = "\
Examples:
  throughway check boards.in boards.out
  ./my-solution < rooms.in | throughway check rooms.in -"
)]
pub(super) struct Arguments {
    /// INPUT and OUTPUT, where - is standard input; or the protocol's arguments
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    recognition: Recognition,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    protocol: Protocol,
    /// Write testlib's report as XML.
    #[arg(long, hide = true, requires = "testlib")]
    appes: bool,
}

enum Finding {
    Right(String),
    Wrong(String),
    /// The output cannot be opened or decoded.
    Unreadable(Error),
}

impl Arguments {
    pub fn run(self) -> Outcome {
        match &self.files[..] {
            _ if self.protocol.testlib => Ok(self.speak_testlib()),
            [input, _answer, feedback, ..] if self.protocol.kattis => {
                let (message, code) = match self.judge(input, Path::new("-"))? {
                    Finding::Right(message) => (message, KATTIS_ACCEPT),
                    Finding::Wrong(message) => (message, KATTIS_REJECT),
                    Finding::Unreadable(error) => (error.to_string(), KATTIS_REJECT),
                };
                Output::write_whole(
                    Some(&feedback.join("judgemessage.txt")),
                    format!("{message}\n").as_bytes(),
                )?;
                Ok(code)
            }
            [input, output] if !self.protocol.kattis => match self.judge(input, output)? {
                Finding::Right(message) => announce(&format!("ok: {message}\n"), SUCCESS),
                Finding::Wrong(message) => announce(&format!("{message}\n"), NEGATIVE_VERDICT),
                Finding::Unreadable(error) => Err(error.into()),
            },
            _ => Err(Failure::Refused(format!(
                "expected {}",
                if self.protocol.kattis { "INPUT ANSWER FEEDBACK_DIR" } else { "INPUT OUTPUT" }
            ))),
        }
    }

    fn speak_testlib(&self) -> u8 {
        let judge_both = || {
            let ([input, output, answer] | [input, output, answer, _]) = &self.files[..] else {
                return Err(Failure::Refused("expected INPUT OUTPUT ANSWER [REPORT [-appes]]".into()));
            };
            // The jury's answer is not needed, but a wrong one is the jury's failure and must not pass unseen.
            if answer.metadata()?.len() > 0
                && let Finding::Wrong(message) = self.judge(input, answer)?
            {
                return Err(Failure::Refused(format!("the jury's answer is wrong: {message}")));
            }
            self.judge(input, output)
        };
        let (code, prefix, outcome, message) = match judge_both() {
            Ok(Finding::Right(message)) => (SUCCESS, "ok", "accepted", message),
            Ok(Finding::Wrong(message)) => (NEGATIVE_VERDICT, "wrong answer", "wrong-answer", message),
            Ok(Finding::Unreadable(error)) => {
                (TESTLIB_PRESENTATION_ERROR, "wrong output format", "presentation-error", error.to_string())
            }
            Err(failure) => (TESTLIB_FAIL, "FAIL", "fail", failure.to_string()),
        };
        let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
        let report = if self.appes {
            let text = message.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!(
                "<?xml version=\"1.0\" encoding=\"utf-8\"?><result outcome = \"{outcome}\">{text}</result>\n"
            )
        } else {
            message.clone()
        };
        if let [_, _, _, path] = &self.files[..]
            && let Err(error) = Output::write_whole(Some(path), report.as_bytes())
        {
            say(format_args!("FAIL {error}"));
            return TESTLIB_FAIL;
        }
        say(format_args!("{prefix} {message}"));
        code
    }

    fn judge(&self, input: &Path, output: &Path) -> Result<Finding, Failure> {
        if is_stdin(input) && is_stdin(output) {
            return Err(Failure::Refused("standard input can be read only once".into()));
        }
        let input = Recognised::new(open(input)?, self.recognition.kind())?;
        let (name, reader) = match open(output).and_then(crate::Input::into_reader) {
            Ok(opened) => opened,
            Err(error) => return Ok(Finding::Unreadable(error)),
        };
        let mut transcript = Transcript::new(reader);
        let finding = with_puzzle!(input.kind, P => self.compare::<P>(input, &name, &mut transcript))?;
        Ok(transcript.failure.map_or(finding, |source| Finding::Unreadable(Error::Read { name, source })))
    }

    fn compare<P: Judge>(
        &self,
        input: Recognised,
        name: &str,
        transcript: &mut Transcript,
    ) -> Result<Finding, Error> {
        let mut wrong = None;
        // A protocol's caller reads standard error as the verdict.
        let mut warn = |warning: Diagnostic| {
            if !self.protocol.testlib {
                say(warning);
            }
        };
        let summary =
            input.run::<P, _>(Expect, &self.threads.workers(), &Settings::default(), &mut warn, |batch| {
                wrong = batch.iter().find_map(|(number, expected)| {
                    P::judge(expected, *number, transcript)
                        .err()
                        .map(|mismatch| (format!("scenario {number} is wrong"), mismatch))
                });
                Ok(if wrong.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        let count = counted(summary.scenarios() as usize, "scenario");
        Ok(
            match wrong.or_else(|| {
                transcript
                    .expect_end()
                    .err()
                    .map(|surplus| (format!("text follows the answers to {count}"), surplus))
            }) {
                Some((what, mismatch)) => {
                    Finding::Wrong(format!("{name}:{}: {what}\n{mismatch}", mismatch.line))
                }
                None => Finding::Right(count),
            },
        )
    }
}
