//! `throughway check`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::check_moves::MoveCheck;
use super::console::{say, with_flags};
use super::exit::{Failure, NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{Recognition, Threads, refuse_rereading};
use super::output::{Outputs, print_verdict};
use super::protocol::{
    KATTIS_ACCEPT, KATTIS_REJECT, Protocol, TESTLIB_FAIL, TESTLIB_PRESENTATION_ERROR,
};

use crate::api::{CheckError, Judge};
use crate::error::Error;
use crate::input::display_name;

#[derive(clap::Args)]
#[command(
    override_usage = "\
throughway check [OPTIONS] INPUT OUTPUT
       throughway check --moves [--optimal] BOARDS MOVES
       throughway check --testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
       throughway check --kattis INPUT ANSWER FEEDBACK_DIR [ARGUMENT]... < OUTPUT",
    after_help = "\
Examples:
  throughway check boards.in boards.out
  throughway check --moves --optimal Rushhour9x9_4.csv output.csv
  ./my-solution < rooms.in | throughway check rooms.in -"
)]
pub(super) struct Arguments {
    /// INPUT and OUTPUT, where - is standard input; or the protocol's arguments
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    move_check: MoveCheck,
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
            _ if self.protocol.testlib => Ok(self.run_as_testlib()),
            [boards, moves] if self.move_check.moves => {
                refuse_rereading(&self.files)?;
                let reading = self.recognition.reading();
                let metric = reading.options.traffic.metric;
                self.move_check.run(
                    &self.threads.solver().reading_as(reading),
                    metric,
                    boards,
                    moves,
                )
            }
            [input, answer, feedback] if self.protocol.kattis => {
                // The answer is not needed, but one that cannot be read is the jury's failure.
                is_empty(answer)?;
                let (message, code) = match self.judge(input, Path::new("-"))? {
                    Finding::Right(message) => (message, KATTIS_ACCEPT),
                    Finding::Wrong(message) => (message, KATTIS_REJECT),
                    Finding::Unreadable(error) => (error.to_string(), KATTIS_REJECT),
                };
                let report = Outputs::beside([input, answer])
                    .open(Some(&feedback.join("judgemessage.txt")))?;
                report.write_whole(format!("{message}\n").as_bytes())?;
                Ok(code)
            }
            [input, output] if !self.protocol.kattis => match self.judge(input, output)? {
                Finding::Right(message) => print_verdict(&format!("ok: {message}\n"), SUCCESS),
                Finding::Wrong(message) => print_verdict(&format!("{message}\n"), NEGATIVE_VERDICT),
                Finding::Unreadable(error) => Err(error.into()),
            },
            _ if self.protocol.kattis => {
                Err(Failure::Message("expected INPUT ANSWER FEEDBACK_DIR".into()))
            }
            _ => Err(Failure::Message("expected INPUT OUTPUT".into())),
        }
    }

    fn run_as_testlib(&self) -> u8 {
        let judge_both = || {
            let ([input, output, answer] | [input, output, answer, _]) = &self.files[..] else {
                return Err(Failure::Message(
                    "expected INPUT OUTPUT ANSWER [REPORT [-appes]]".into(),
                ));
            };
            // The jury's answer is not needed, but a wrong one is the jury's failure and must not
            // pass unseen.
            if !is_empty(answer)? {
                match self.judge(input, answer)? {
                    Finding::Right(_) => {}
                    Finding::Wrong(message) => {
                        return Err(Failure::Message(format!(
                            "the jury's answer is wrong: {message}"
                        )));
                    }
                    Finding::Unreadable(error) => return Err(error.into()),
                }
            }
            self.judge(input, output)
        };
        let (code, prefix, outcome, message) = match judge_both() {
            Ok(Finding::Right(message)) => (SUCCESS, "ok", "accepted", message),
            Ok(Finding::Wrong(message)) => {
                (NEGATIVE_VERDICT, "wrong answer", "wrong-answer", message)
            }
            Ok(Finding::Unreadable(error)) => (
                TESTLIB_PRESENTATION_ERROR,
                "wrong output format",
                "presentation-error",
                error.to_string(),
            ),
            Err(failure) => (TESTLIB_FAIL, "FAIL", "fail", with_flags(failure)),
        };
        let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
        let report = if self.appes {
            let text = message.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!(
                "<?xml version=\"1.0\" encoding=\"utf-8\"?><result outcome = \
                 \"{outcome}\">{text}</result>\n"
            )
        } else {
            message.clone()
        };
        if let [_, _, _, path] = &self.files[..]
            && let Err(error) = Outputs::beside(&self.files[..3])
                .open(Some(path))
                .and_then(|file| file.write_whole(report.as_bytes()))
        {
            say(format_args!("FAIL {error}"));
            return TESTLIB_FAIL;
        }
        say(format_args!("{prefix} {message}"));
        code
    }

    fn judge(&self, input: &Path, output: &Path) -> Result<Finding, Failure> {
        refuse_rereading(&[input, output])?;
        let solver = self.threads.solver().reading_as(self.recognition.reading());
        // testlib's caller reads standard error as the verdict.
        let solver = if self.protocol.testlib { solver.on_warning(drop) } else { solver };
        let run = solver.open(self.protocol.open(input)?)?;
        // testlib skips a byte-order mark in the output, and Kattis does not.
        let allows_byte_order_mark = !self.protocol.kattis;
        let output = self.protocol.open(output).map_err(CheckError::Output);
        match output.and_then(|output| Judge::stream_sentences(run, output, allows_byte_order_mark))
        {
            Ok(judgement) if judgement.is_accepted() => Ok(Finding::Right(judgement.to_string())),
            Ok(judgement) => Ok(Finding::Wrong(judgement.to_string())),
            Err(CheckError::Output(error)) => Ok(Finding::Unreadable(error)),
            Err(CheckError::Input(error)) => Err(error.into()),
        }
    }
}

/// Whether the jury's answer is empty. One that cannot be read is the jury's failure.
fn is_empty(answer: &Path) -> Result<bool, Error> {
    if answer.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        // Reading from a pipe would use up its first byte.
        return Ok(true);
    }
    let count = File::open(answer).and_then(|mut file| file.read(&mut [0]));
    Ok(count.map_err(|source| Error::Read { name: display_name(answer), source })? == 0)
}
